package dev.throng.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.internal.cli.settings.ValueParsers;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every mistake gets one line and exit code 2. */
class UsageTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            srve                                             | did you mean serve
            serve                                            | --game
            serve --game echo --prot 1                       | unknown argument '--prot'
            serve --game chess                               | [arena, echo, lockstep, ping, realm, repository, rts, tick-echo]
            serve --game echo --admin-bind 0.0.0.0 | needs --admin-token-file
            serve --game echo --admin-port 70000 | --admin-port must be from 0
            serve --game echo --admin-token-file pom.xml | from 16 to 512
            serve --game echo --database mysql://host/db | postgresql://USER
            serve --game echo --save-interval 0 | at least 100ms
            serve --game echo --log-format xml | [text, json]
            serve --game-jar pom.xml | is not a jar
            serve --config no/such.toml | no such file
            serve --game echo --port 70000                   | --port must be from 0 to 65535
            serve --game echo --port seven                   | 'seven'
            serve --game echo --io kqueue                    | [auto, epoll, epoll-jnr, iocp, nio]
            serve --game echo --io-threads 0                 | --io-threads must be from 1
            serve --game echo --tick-rate 0                  | --tick-rate must be from 1
            serve --game echo --max-clients 0                | --max-clients must be from 1
            serve --game echo --udp-buffer 4GB               | 4MiB
            serve --game echo --udp-segmentation no          | [on, off]
            serve --game echo --socket-buffers none          | [zero, system]
            serve --game echo --max-clients 9 --io nio --socket-buffers zero | needs the iocp driver
            serve --game echo --max-clients 9 --io nio --udp-buffer 0        | needs the iocp driver
            serve --game echo --max-clients 9 --io-threads 1 --pin-threads --bind [1 | neither an IP address
            load 127.0.0.1:7                                 | --scenario
            load 127.0.0.1:7 --scenario chess                | [arena, echo, gather, phoenix, ping, realm, rts, traders]
            load 127.0.0.1 --scenario echo                   | such as 127.0.0.1:7777
            load ::1:7 --scenario echo                       | [::1]:7777
            load 127.0.0.1:0 --scenario echo                 | the port must be from 1
            load 127.0.0.1:7 --scenario echo --transport quic | [udp, tcp]
            load 127.0.0.1:7 --scenario echo --clients 0     | --clients must be from 1
            load 127.0.0.1:7 --scenario echo --rate 0        | --rate must be above 0
            load 127.0.0.1:7 --scenario echo --rate NaN      | such as 20 or 0.5
            load 127.0.0.1:7 --scenario echo --rate 0,5      | such as 20 or 0.5
            load 127.0.0.1:7 --scenario echo --duration 10   | such as 500ms, 10s or 2m
            load 127.0.0.1:7 --scenario echo --duration 0s   | no message falls within
            load 127.0.0.1:7 --scenario echo --warmup 9999h  | longer than 30 days
            load 127.0.0.1:7 --scenario echo --timeout 2m    | at most 60s
            load 127.0.0.1:7 --scenario echo --size 4        | from 8 to 2048 over udp
            load 127.0.0.1:7 --scenario echo --size 9-8      | not 9-8
            load 127.0.0.1:7 --scenario echo --shape square  | [constant, poisson
            load 127.0.0.1:7 --scenario echo --burst-period 2s | need --shape bursts
            load 127.0.0.1:7 --scenario echo --churn 101     | at most --clients
            load 127.0.0.1:7 --scenario echo --packet-loss 5 | not a share such as 2%
            load 127.0.0.1:7 --scenario echo --packet-loss 100% | below 100%
            load 127.0.0.1:7 --scenario echo --packet-loss 5% --transport tcp | needs --transport udp
            load 127.0.0.1:7 --scenario echo --closed-loop 1 --rate 5 | no --rate
            load 127.0.0.1:7 --scenario echo --threads 1000  | cores; lower it
            load 127.0.0.1:7 --scenario echo --source ::1    | both be IPv4
            load 127.0.0.1:7 --scenario echo --source 192.0.2.1 | not an address of this machine
            load 127.0.0.1:7 --scenario echo --shard 0/2     | counts from 1
            load 127.0.0.1:7 --scenario echo --start-at 12:00 | Unix seconds
            load 127.0.0.1:7 --scenario echo --start-at 1000 | it is now
            load 127.0.0.1:7 --scenario echo --shard 1/2 --repeat 2 | for one run
            load 127.0.0.1:7 --scenario echo --find-capacity | needs a --threshold
            load 127.0.0.1:7 --scenario echo --rate 90000 --threads 1 | lower --timeout
            load --scenario-file no/such.toml                | no such file
            serve --game echo --max-clients 9 --port 0 --log-dir pom.xml | choose another --log-dir
            serve --game ping --bind 0.0.0.0                 | needs --key-file
            serve --game ping --key-file no/such/key         | no such file
            serve --game ping --key-file pom.xml             | 64 hex digits
            serve --game ping --old-key-file pom.xml         | needs --key-file
            serve --game echo --proxy                        | needs --etcd
            serve --game arena --shard north                 | --shard needs --etcd
            serve --game arena --release spring              | --release needs --etcd
            demo --size 100                                  | only for echo and ping
            play --protocol-id 5                             | needs a server
            serve --game echo --etcd http://localhost:1      | a game with a schema
            serve --game rts --etcd http://localhost:1       | runs on one server only
            serve --game echo --tiles triangles              | [hexagons, rectangles]
            serve --game echo --tile-size 1,5                | such as 200 or 62.5
            cluster --servers 0                              | from 1 to 16
            serve --game ping --public-address 0.0.0.0:1     | clients can reach
            serve --game ping --protocol-id -1               | such as 42 or 0x2a
            serve --game ping --clock-skew 500ms             | whole seconds
            serve --game ping --token-lifetime 2h            | to 1h
            serve --game ping --cipher rot13                 | auto, libsodium, libcrypto or jdk
            load 127.0.0.1:7 --scenario echo --first-client-id 1 | has no tokens
            load 127.0.0.1:7 --scenario ping --channel fast  | [unreliable, sequenced
            report                                           | 'DIR'
            report no/such/run                               | is not a folder
            report src                                       | summary.json does not exist
            report src --threshold p99<60                    | us, ms or s
            report --merge src target                        | --merge needs --out
            report src target --server-log src               | needs one run
            token 192.0.2.1:7777                             | needs --key-file
            token --reader nobody                            | needs --new-key
            token --new-key key --reader no/such             | no such account
            token --new-key=                                 | the path is empty
            serve --game echo --log-dir=                     | the path is empty
            serve --game echo --class-path=                  | the path is empty
            load 127.0.0.1:7 --scenario echo --out=          | the path is empty
            token --timeout 0s                               | from 1s
            token --new-key key --client-id 1                | no other argument
            serve --game arena --preset chess                | [crowd, phoenix]
            serve --game ping --preset crowd                 | nor any other
            serve --game arena --class-path no/such.jar      | does not exist
            impair                                           | HOST:PORT
            impair 0.0.0.0:7                                 | the address of one server
            impair 127.0.0.1:21777 --port 21777 --max-clients 9 | the relay itself
            impair 127.0.0.1:7 --profile dialup              | [clean, wifi, mobile, satellite]
            impair 127.0.0.1:7 --loss 0.02                   | such as 2% or 0.5%
            impair 127.0.0.1:7 --reorder 101%                | up to 100%
            impair 127.0.0.1:7 --delay 50                    | such as 500ms
            impair 127.0.0.1:7 --jitter 1m                   | longer than 10s
            impair 127.0.0.1:7 --bandwidth 5MB               | such as 256kbit
            impair 127.0.0.1:7 --bandwidth 0kbit             | from 1kbit
            impair 127.0.0.1:7 --queue 50ms                  | without --bandwidth
            impair 127.0.0.1:7 --burst-length 50ms           | without --burst
            impair 127.0.0.1:7 --burst 1% --burst-length 0   | above 0
            impair 127.0.0.1:7 --direction left              | [both, up, down]
            sample                                           | [lockstep, rts, repository, peer, relay, dis]
            sample lockstep --turns 0                        | from 1 to 1000000
            sample rts --loss-each-way 50%                   | at most 30%
            sample peer                                      | --interface
            sample peer --interface eth0                     | an IPv4 address
            sample relay --interface 192.0.2.1               | not an address of this machine
            sample relay --interface 127.0.0.1 --port 7780   | must differ
            sample dis --interface 127.0.0.1 --origin 43,5,1 | such as 43.56,1.47
            sample dis --interface 127.0.0.1 --origin 91,0   | from -90 to 90
            sample dis --interface 127.0.0.1 --exercise 0    | from 1 to 255
            play --name a-name-that-is-far-too-long          | 1 to 16
            demo --rate 99999999                             | at most 10000000
            """)
    void isRefused(String arguments, String expected) {
        var out = new StringWriter();
        var err = new StringWriter();
        int exitCode = Main.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(arguments.split(" ", -1));

        assertThat(exitCode).isEqualTo(2);
        assertThat(err.toString().lines())
                .singleElement()
                .asString()
                .startsWith("throng: ")
                .contains(expected);
        assertThat(out.toString()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"0, 0", "250ms, 250", "1.5s, 1500", "2m, 120000", "1h, 3600000"})
    void durationsHaveUnits(String text, long expectedMs) {
        assertThat(ValueParsers.duration(text)).isEqualTo(Duration.ofMillis(expectedMs));
    }

    @ParameterizedTest
    @CsvSource({"0, 0", "65536, 65536", "512KiB, 524288", "4m, 4194304"})
    void sizesMayHaveUnits(String text, int expectedBytes) {
        assertThat(ValueParsers.bytes("--size", text)).isEqualTo(expectedBytes);
    }

    @Test
    void noCommandListsTheCommands() {
        var err = new StringWriter();
        assertThat(Main.commandLine().setErr(new PrintWriter(err)).execute()).isEqualTo(2);
        assertThat(err.toString())
                .contains(
                        "[demo, serve, cluster, config, doctor, load, report, token, generate, play, impair, sample]");
    }

    @Test
    void theManualNamesEveryFlag() throws IOException {
        String manual = Files.readString(Product.ROOT.resolve("docs/reference/commands.md"));
        assertThat(Main.commandLine().getSubcommands().values().stream()
                        .flatMap(command ->
                                Stream.concat(Stream.of(command), command.getSubcommands().values().stream()))
                        .flatMap(command -> command.getCommandSpec().options().stream()))
                .allSatisfy(option -> assertThat(manual).contains("`" + option.longestName()));
    }
}
