package dev.throng.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.examples.arena.Arena;
import dev.throng.game.GameProvider;
import dev.throng.game.JoinRequest;
import dev.throng.game.PersistentGame;
import dev.throng.game.Player;
import dev.throng.game.SceneGame;
import dev.throng.game.World;
import dev.throng.internal.cli.local.FreePorts;
import dev.throng.internal.server.db.DatabaseUrl;
import dev.throng.token.ServerKey;
import dev.throng.world.Schema;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The warm-up of a real server, which every other test turns off. */
@Tag("full")
@EnabledOnOs(OS.LINUX)
public class WarmupIT {
    @TempDir
    Path folder;

    /** A game that prints whenever it is made, or meets a player. */
    public static final class PrintingGame implements GameProvider.Ticked {
        @Override
        public String name() {
            return "printing";
        }

        @Override
        public int saveVersion() {
            return 1;
        }

        @Override
        public Schema schema() {
            return new Arena().schema();
        }

        @Override
        public Rules create(World world) {
            System.out.println("game: made");
            return new Rules();
        }
    }

    static final class Rules implements PersistentGame, SceneGame {
        @Override
        public void onJoinRequest(JoinRequest request) {
            System.out.println("game: asked to join");
            request.accept();
        }

        @Override
        public void onJoin(Player player, byte[] saved) {}

        @Override
        public byte[] onSave(Player player) {
            return new byte[1];
        }
    }

    @Test
    void theGameItsSavesAndItsMetricsSeeNothingOfIt() throws Exception {
        try (Product server = serve("--warmup 5s --admin-port 0 --log-level debug")) {
            String metrics = get(server.awaitAdmin().resolve("metrics"));
            server.awaitOutput("the warm-up had \\d+ logins and [1-9]\\d* ticks");
            server.signal("TERM");

            assertThat(metrics.lines())
                    .contains(
                            "throng_ready 1.0",
                            "throng_connections 0.0",
                            "throng_received_bytes_total 0.0",
                            "throng_sent_bytes_total 0.0")
                    .noneMatch(line -> line.matches("throng_drops_total.* [1-9].*") && !line.contains("tick_skipped"));
            assertThat(server.exitCode()).as(server.output()).isZero();
            assertThat(server.output().lines().filter(line -> line.startsWith("game: ")))
                    .containsExactly("game: made");
        }
        try (Connection connection = DriverManager.getConnection(
                        DatabaseUrl.sqlite(folder.resolve("saves/throng.db")).jdbc());
                Statement sql = connection.createStatement();
                ResultSet rows = sql.executeQuery("SELECT * FROM throng_saves")) {
            assertThat(rows.next()).isFalse();
        }
    }

    @Test
    void aServerIsHealthyButNotReadyDuringItAndStopsWithoutWaitingForIt() throws Exception {
        int adminPort = FreePorts.next(InetAddress.getLoopbackAddress());
        URI admin = URI.create("http://127.0.0.1:" + adminPort + "/");
        try (Product server = serve("--warmup 60s --log-level debug --admin-port " + adminPort)) {
            server.awaitOutput("saves are in");
            while (!get(admin.resolve("ready")).contains("warming up")) {
                assertThat(server.output()).doesNotContain("ready game=");
                Thread.sleep(50);
            }
            // A pause stands in for a machine that the warm-up keeps too busy.
            server.signal("STOP");
            Thread.sleep(300);
            server.signal("CONT");
            Thread.sleep(500);
            assertThat(get(admin.resolve("metrics")).lines())
                    .contains("throng_healthy 1.0", "throng_ready 0.0", "throng_stalls_total{cause=\"process\"} 0.0");

            server.signal("TERM");

            assertThat(server.exitCode()).as(server.output()).isZero();
            assertThat(server.output()).contains("stopped").doesNotContain("ready game=", "the warm-up failed");
        }
    }

    private Product serve(String flags) throws IOException {
        ServerKey.generate().writeNew(folder.resolve("key"));
        Path services = Files.createDirectories(folder.resolve("META-INF/services"));
        Files.writeString(services.resolve(GameProvider.class.getName()), PrintingGame.class.getName());
        return Product.start(
                Product.NATIVE,
                "serve --game printing --port 0 --max-clients 9 --clock-skew 0s " + flags
                        + " --key-file " + folder.resolve("key")
                        + " --data-dir " + folder.resolve("saves")
                        + " --class-path " + folder + ":" + Product.ROOT.resolve("cli/target/test-classes"));
    }

    private static String get(URI uri) throws IOException, InterruptedException {
        try (var http = HttpClient.newHttpClient()) {
            return http.send(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString())
                    .body();
        }
    }
}
