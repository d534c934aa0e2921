package dev.throng.internal.server;

import static dev.throng.internal.server.TestServer.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.client.Transport;
import dev.throng.game.Game;
import dev.throng.game.Player;
import dev.throng.internal.os.DriverKind;
import dev.throng.internal.server.admin.AdminServer;
import dev.throng.internal.server.admin.KeySource;
import dev.throng.internal.server.shared.DropReason;
import dev.throng.net.Channel;
import dev.throng.net.EndReason;
import dev.throng.net.Ending;
import dev.throng.net.Message;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.DoubleConsumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("slow")
class AdminTest {
    private static final String TOKEN = "0123456789abcdef";

    @AutoClose
    private final SecureRig rig = new SecureRig();

    @AutoClose
    private AdminServer admin;

    private volatile Runnable onTick = () -> {};
    private final List<String> announced = new CopyOnWriteArrayList<>();

    private void start(String token) throws IOException {
        rig.start(world -> {
            DoubleConsumer echoes = world.admin().counter("echoes", "Messages \"echoed\".");
            world.admin().gauge("weather", "Wind.").accept(-2.5);
            world.admin().command("double", "Doubles.", text -> {
                announced.add(text);
                return Integer.toString(2 * Integer.parseInt(text));
            });
            return new Game() {
                @Override
                public void onMessage(Player player, Channel channel, Message message) {
                    echoes.accept(1);
                    player.send(channel, message);
                }

                @Override
                public void onTick(long tick) {
                    onTick.run();
                }
            };
        });
        admin = new AdminServer(
                new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0),
                token,
                KeySource.KEY_FILE,
                rig.test.server,
                rig.test.config);
    }

    /** The status and the body. It is written by hand, since the JDK's client would not send every header. */
    private String ask(String request, String body, String... headers) {
        try (var socket =
                new Socket(admin.address().getAddress(), admin.address().getPort())) {
            String head = String.join(
                    "\r\n",
                    Stream.concat(
                                    Stream.of(request + " HTTP/1.0", "Content-Length: " + body.length()),
                                    Stream.of(headers))
                            .toList());
            socket.getOutputStream().write((head + "\r\n\r\n" + body).getBytes(UTF_8));
            String reply = new String(socket.getInputStream().readAllBytes(), UTF_8);
            return reply.substring(9, 13)
                    + reply.substring(reply.indexOf("\r\n\r\n")).strip();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private String get(String path) {
        return ask("GET " + path, "");
    }

    @ParameterizedTest
    @MethodSource("dev.throng.internal.os.DriverKind#available")
    void kernelDropsAreExportedOnlyWhereTheyAreCounted(DriverKind driver) throws IOException {
        rig.test.driver = driver;
        start(null);

        assertThat(get("/metrics").contains("throng_kernel_drops_total 0.0"))
                .isEqualTo(driver.toString().startsWith("epoll"));
    }

    @Test
    void metricsFollowTheServerAndTheGame() throws IOException {
        start(null);
        rig.join(1, Transport.UDP).assertEchoes();
        rig.join(2, Transport.TCP).assertEchoes();
        TestServer.send(rig.test.dial(), new byte[3]);
        await("a round trip", () -> get("/metrics").contains("throng_rtt_seconds{percentile=\"99\"}"));
        await("a drop", () -> get("/metrics").contains("throng_drops_total{reason=\"bad_packet\"} 1.0"));

        assertThat(get("/metrics"))
                .contains(
                        "throng_connections 2.0",
                        "throng_players{world=\"0\"} 2.0",
                        "throng_ready 1.0",
                        "throng_delayed_sends_total ")
                .contains(
                        "game_echoes_total{world=\"0\"} 2.0",
                        "game_weather{world=\"0\"} -2.5",
                        "jvm_gc_collection_seconds_sum")
                .contains("throng_ring_depth_bytes{direction=\"inbound\",io_thread=\"1\",tick_thread=\"0\"}")
                .containsPattern("throng_tick_duration_seconds_bucket\\{le=\"\\+Inf\"} [1-9]")
                .containsPattern("throng_thread_cpu_seconds_total\\{thread=\"throng-tick-0\"} \\d")
                .containsPattern("throng_sent_bytes_total [1-9]")
                .containsPattern("throng_io_wakeups_total [1-9]")
                .containsPattern("throng_received_bytes_total [1-9]");
        await("a sample", () -> get("/status").contains("\"clients\":2"));
        rig.test.server.close();
        assertThat(get("/metrics")).contains("throng_ready 0.0").doesNotContain("throng_ring_depth_bytes{");
    }

    @Test
    void playersAreListedByPageAndCanBeKicked() throws IOException {
        start(null);
        TestClient first = rig.join(-1, Transport.UDP);
        first.assertEchoes();
        rig.join(7, Transport.UDP).assertEchoes();

        assertThat(get("/players?limit=1"))
                .contains("\"total\":2", "\"18446744073709551615\"")
                .doesNotContain("\"id\":2");
        assertThat(get("/players?after=1")).contains("\"id\":2").doesNotContain("\"id\":1");
        assertThat(ask("POST /players/1/kick", "be nice")).isEqualTo("200 kicked");
        assertThat(first.awaitEnding()).isEqualTo(new Ending(EndReason.KICKED, "be nice"));
        assertThat(ask("POST /players/1/kick", "")).startsWith("404");
    }

    @Test
    void playersAreSearchedAndSortedBeforeTheyArePaged() throws IOException {
        start(null);
        for (long clientId : new long[] {-1, 70, 9}) {
            rig.join(clientId, Transport.UDP).assertEchoes();
        }

        assertThat(Stream.of(
                                "sort=clientId",
                                "sort=-clientId&offset=1&limit=1",
                                "sort=-id",
                                "sort=-name",
                                "search=%37%30",
                                "search=+3",
                                "search=7",
                                "search=1%26offset=0",
                                "offset=3")
                        .map(query -> Pattern.compile("\"id\":(\\d)")
                                .matcher(get("/players?" + query))
                                .results()
                                .map(id -> id.group(1))
                                .collect(Collectors.joining())))
                .containsExactly("321", "2", "321", "123", "2", "3", "", "", "");
        assertThat(get("/players?search=70")).contains("\"total\":3,\"matching\":1");
        assertThat(get("/players?sort=height")).startsWith("400").contains("rttMs");
        assertThat(get("/players?search=%zz")).startsWith("400");
    }

    @Test
    void aRequestThatNamesAnEarlierBootDoesNothing() throws IOException {
        start(null);
        TestClient player = rig.join(1, Transport.UDP);
        String earlier = boot();
        admin.close();
        admin = new AdminServer(
                new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0),
                null,
                KeySource.KEY_FILE,
                rig.test.server,
                rig.test.config);
        player.assertEchoes();

        assertThat(Stream.of("/players/1/kick", "/drain", "/commands/double")
                        .map(path -> ask("POST " + path + "?boot=" + earlier, "1")))
                .allMatch(reply -> reply.startsWith("409 the server has restarted"));

        player.assertEchoes();
        assertThat(get("/ready")).isEqualTo("200 ready");
        assertThat(announced).isEmpty();
        assertThat(ask("POST /players/1/kick?boot=" + boot(), "")).isEqualTo("200 kicked");
    }

    private String boot() {
        return get("/players").replaceFirst(".*\"boot\":\"([^\"]+).*", "$1");
    }

    @Test
    void aDrainKeepsThoseWhoAreHereAndCanBeEnded() throws IOException {
        start(null);
        TestClient resident = rig.join(1, Transport.UDP);

        assertThat(ask("POST /drain", "")).startsWith("200 draining");

        assertThat(List.of(get("/ready"), get("/health"))).containsExactly("503 draining", "200 healthy");
        assertThat(rig.open(2, builder -> builder).awaitEnding().reason()).isEqualTo(EndReason.SHUTDOWN);
        resident.assertEchoes();
        ask("DELETE /drain", "");
        assertThat(get("/ready")).isEqualTo("200 ready");
        rig.join(2, Transport.UDP).assertEchoes();
    }

    @Test
    void aGamesCommandRunsAndMistakesAreExplained() throws IOException {
        start(null);

        assertThat(get("/commands")).isEqualTo("200 [{\"name\":\"double\",\"help\":\"Doubles.\"}]");
        assertThat(ask("POST /commands/double", "21\r\n")).isEqualTo("200 42");
        assertThat(ask("POST /commands/double", "many")).startsWith("400").contains("many");
        assertThat(ask("POST /commands/treble", "")).startsWith("404").contains("[double]");
        assertThat(ask("POST /commands/double?world=1", "1")).startsWith("404");
        assertThat(ask("POST /commands/double", "1".repeat(65_537))).startsWith("413");
        assertThat(Stream.of("/drain", "/players?limit=0", "/players?after=x", "/map", "/nowhere", "/nowhere.js")
                        .map(path -> get(path).substring(0, 3)))
                .containsExactly("405", "400", "400", "404", "404", "404");
    }

    @Test
    void aPageOfAnotherOriginCanDoNothing() throws IOException {
        start(null);

        for (String header : List.of(
                "Origin: https://example.org",
                "Origin: null",
                "Origin: http://localhost:1",
                "Sec-Fetch-Site: same-site")) {
            assertThat(ask("POST /drain", "", "Host: localhost:2", header)).startsWith("403");
        }
        // A name of the page's own, which has come to mean loopback.
        assertThat(ask("POST /drain", "", "Host: 127.0.0.1.example.org", "Sec-Fetch-Site: same-origin"))
                .startsWith("403");

        assertThat(get("/ready")).startsWith("200");
        assertThat(ask("GET /", "", "Sec-Fetch-Site: cross-site")).startsWith("200");
        assertThat(ask("POST /drain", "", "Host: [::1]:2", "Origin: http://[::1]:2"))
                .startsWith("200");
    }

    @Test
    void aTokenGuardsAllButThePage() throws IOException {
        start(TOKEN);

        assertThat(Stream.of("/health", "/metrics", "/players", "/status", "/map")
                        .map(this::get))
                .allMatch(reply -> reply.startsWith("401"));
        assertThat(ask("POST /drain", "", "Authorization: Bearer " + TOKEN + "0"))
                .startsWith("401");
        assertThat(ask("GET /ready", "", "Host: game.example.org", "Authorization: bearer " + TOKEN))
                .isEqualTo("200 ready");
        assertThat(get("/")).startsWith("200 <!doctype");
    }

    @Test
    void aStuckTickFailsHealthAndRunsNoCommandLater() throws IOException {
        start(null);
        var stuck = new CompletableFuture<Void>();
        var freed = new CompletableFuture<Void>();
        onTick = () -> {
            stuck.complete(null);
            freed.join();
        };
        stuck.join();

        assertThat(ask("POST /commands/double", "1")).startsWith("503");
        await("bad health", () -> get("/health").startsWith("503 tick thread 0 has been stuck"));
        assertThat(get("/ready")).startsWith("503");
        freed.complete(null);

        assertThat(ask("POST /commands/double", "2")).isEqualTo("200 4");
        assertThat(announced).containsExactly("2");
        await("health", () -> get("/health").startsWith("200"));
    }

    @Test
    void aTickThatKeepsThrowingFailsHealthUntilItStops() throws IOException {
        start(null);

        onTick = () -> {
            throw new IllegalStateException("as the test asked");
        };
        await("bad health", () -> get("/health").startsWith("503 world 0 has thrown"));
        onTick = () -> {};

        await("health", () -> get("/health").startsWith("200"));
        assertThat(rig.test.dropped(DropReason.GAME_EXCEPTION)).isGreaterThanOrEqualTo(500);
    }

    @Test
    void aSlowTickTellsTheFlightRecorderWhereItsTimeWent() throws Exception {
        start(null);
        var slow = new CompletableFuture<RecordedEvent>();
        try (var stream = new RecordingStream()) {
            stream.setReuse(false);
            stream.onEvent("dev.throng.SlowTick", event -> {
                if (event.getDuration("game").toMillis() >= 25) {
                    slow.complete(event);
                }
            });
            stream.startAsync();
            onTick = () -> LockSupport.parkNanos(MILLISECONDS.toNanos(30));

            assertThat(slow.get().getDuration("total"))
                    .isGreaterThanOrEqualTo(slow.get().getDuration("game"));
            assertThat(slow.get().getThread().getJavaName()).isEqualTo("throng-tick-0");
        }
    }
}
