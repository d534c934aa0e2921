package dev.throng.internal.cli;

import static dev.throng.internal.cli.Product.NATIVE;
import static dev.throng.internal.cli.Product.WINE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.throng.internal.cli.command.ExitCode;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The product on a Windows JDK under Wine, against the product on Linux. */
@Tag("full")
class WineIT {
    private static final String LOAD = " --warmup 1s --duration 2s --rate 2 --transport ";

    @TempDir
    static Path folder;

    /** The Windows JDK makes it, so that its way of writing a secret runs too. */
    private String keyFlag() throws Exception {
        Path key = folder.resolve("key");
        if (Files.notExists(key)) {
            try (Product token = Product.start(WINE, "token --new-key", key)) {
                assertThat(token.exitCode()).as(token.output()).isZero();
            }
        }
        return " --key-file " + key;
    }

    @ParameterizedTest
    @CsvSource({"tick-echo, echo, 1000", "ping, ping, 200"})
    void aServerOnIocpLosesNothingAndStopsOnCtrlC(String game, String scenario, int clients) throws Exception {
        try (Product server = Product.startInterruptible(WINE, "serve --port 0 --game " + game + keyFlag())) {
            String load = "load 127.0.0.1:" + server.awaitPort() + " --scenario " + scenario + keyFlag() + LOAD;
            for (String transport : List.of("udp", "tcp")) {
                Product.assertLosesNothing(NATIVE, load + transport, clients, 4 * clients, folder);
            }

            // Wine turns SIGINT into Ctrl-C.
            server.signal("INT");
            assertThat(server.exitCode()).isZero();
            assertThat(server.output()).contains("io=iocp", "socket-buffers=zero", "stopped");
        }
    }

    /** A Ctrl-C that was passed on to HotSpot hung some stops, so one stop is not enough to show that it works. */
    @RepeatedTest(5)
    void ctrlCStopsAServerThatHasJustStarted() throws Exception {
        try (Product server = Product.startInterruptible(WINE, "serve --port 0 --game tick-echo")) {
            server.awaitPort();

            server.signal("INT");

            assertThat(server.exitCode()).isZero();
            assertThat(server.output()).contains("stopped");
        }
    }

    @Test
    void theSelfTestPassesWithThrongsOwnLibsodium() throws Exception {
        try (Product doctor = Product.start(WINE, "doctor --self-test")) {
            assertThat(doctor.awaitSuccess())
                    .contains("driver: iocp", "cipher: libsodium, Throng's own copy", "self-test passed")
                    .contains(
                            "ok   UDP runs, zero buffers", "ok   TCP, 64 KiB, zero buffers", "ok   UDP, system buffers")
                    .doesNotContain("\\", "127.0.0.1");
        }
    }

    @Test
    void theRealmServesBots() throws Exception {
        try (Product server =
                Product.startInterruptible(WINE, "serve --port 0 --max-clients 50 --game realm" + keyFlag())) {
            String load = "load 127.0.0.1:" + server.awaitPort() + " --scenario realm --clients 5" + keyFlag();
            try (Product bots =
                    Product.start(NATIVE, load + " --warmup 1s --duration 2s --timeout 20s --out", folder)) {
                assertThat(bots.exitCode()).as(bots.output()).isIn(ExitCode.OK, ExitCode.INVALID_RUN);
            }
            JsonNode summary = Product.readSummary(folder);
            assertThat(summary.get("clients_connected").asInt()).isEqualTo(5);
            assertThat(summary.get("received").asInt()).isPositive();

            server.signal("INT");
            assertThat(server.awaitSuccess()).contains("io=iocp", "cipher=libsodium", "stopped");
        }
    }

    @Test
    void theGeneratorRefusesMoreClientsThanWindowsHasPorts() throws Exception {
        try (var target = new DatagramSocket(0, InetAddress.getLoopbackAddress());
                Product load = Product.start(
                        WINE,
                        "load 127.0.0.1:" + target.getLocalPort() + " --scenario echo --clients 17000 --out",
                        folder)) {
            assertThat(load.exitCode()).as(load.output()).isEqualTo(ExitCode.USAGE);
            assertThat(load.output()).contains("but there are 16384", "netsh int ipv4 set dynamicport udp");
        }
    }

    @Test
    void theGeneratorRunsOnIocp() throws Exception {
        try (Product server = Product.start(NATIVE, "serve --port 0 --max-clients 200 --game ping" + keyFlag())) {
            Product.assertLosesNothing(
                    WINE,
                    "load 127.0.0.1:" + server.awaitPort() + " --io iocp --scenario ping" + keyFlag() + LOAD + "tcp",
                    100,
                    400,
                    folder);
        }
    }

    @Test
    void aKeyCanBeMadeForAServicesAccount() throws Exception {
        Path key = folder.resolve("service.key");
        try (Product token = Product.start(WINE, "token --reader SYSTEM --new-key", key)) {
            token.awaitSuccess();
        }

        assertThat(Files.readString(key)).matches("[0-9a-f]{64}\\n");
    }

    @Test
    void theWindowsLauncherFindsItsJdkAndPassesOnArgumentsAndExitCodes() throws Exception {
        String script = """
                source "$0/.ci/wine/env"
                cd "$0"
                JAVA_HOME="Z:$wine_home/jdk/Library/lib/jvm" exec "${wine[@]}" cmd /c throng.cmd serve --game echo --io epoll
                """;
        try (var launcher = new Product(NATIVE, List.of("bash", "-c", script, Product.ROOT.toString()))) {
            assertThat(launcher.exitCode()).as(launcher.output()).isEqualTo(2);
            assertThat(launcher.output()).contains("throng: the epoll driver does not run on Windows");
        }
    }
}
