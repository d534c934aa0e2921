package dev.throng.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.client.ClientListener;
import dev.throng.client.GameClient;
import dev.throng.game.Game;
import dev.throng.game.GameProvider;
import dev.throng.game.PersistentGame;
import dev.throng.game.Player;
import dev.throng.game.SceneGame;
import dev.throng.game.Views;
import dev.throng.game.World;
import dev.throng.internal.cli.local.ChildProcess;
import dev.throng.internal.cli.local.LocalDatabases;
import dev.throng.internal.cli.local.ProcessGroup;
import dev.throng.internal.cli.serve.NotifyReceiver;
import dev.throng.token.ServerKey;
import dev.throng.token.TokenMinter;
import dev.throng.world.EntityType;
import dev.throng.world.Replication;
import dev.throng.world.Schema;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.MatchResult;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Signals to a real server whose instance has a player, with a real etcd and PostgreSQL on loopback. */
@Tag("full")
@Timeout(value = 5, unit = TimeUnit.MINUTES)
class DrainIT {
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    private record Node(ChildProcess child, int port, URI admin) {}

    /** Sends each new character to an instance, and prints what happens. */
    public static final class Dungeon implements GameProvider.Ticked {
        private static final EntityType PAWN = new EntityType("pawn", new Replication.FullState());

        @Override
        public String name() {
            return "dungeon";
        }

        @Override
        public Schema schema() {
            return new Schema(100, 0.25).withEntities(PAWN);
        }

        @Override
        public Views views() {
            return new Views(30);
        }

        @Override
        public List<String> instances() {
            return List.of("cave");
        }

        @Override
        public int saveVersion() {
            return 1;
        }

        @Override
        public Game create(World world) {
            return new Rules(world);
        }

        private record Rules(World world) implements SceneGame, PersistentGame {
            @Override
            public void onJoin(Player player, byte[] saved) {
                world.scene().setAvatar(player, world.scene().spawn(PAWN, 0, 0));
                System.out.println("joined " + world.atlas().zone());
                if (saved.length == 0) {
                    world.atlas().openInstance(List.of(player), "cave", new byte[0], (_, _) -> {});
                }
            }

            @Override
            public void onCross(Player player, byte[] saved) {}

            @Override
            public byte[] onSave(Player player) {
                return "seasoned".getBytes(UTF_8);
            }

            @Override
            public void onDrain(Duration timeLeft) {
                System.out.println(timeLeft.isZero() ? "time is up" : "hurry");
            }
        }
    }

    @AutoClose
    private final ProcessGroup processes = new ProcessGroup(null);

    @AutoClose
    private final HttpClient http = HttpClient.newHttpClient();

    /** Stands in for systemd, for the server that is stopped. */
    @AutoClose
    private final NotifyReceiver systemd = new NotifyReceiver(notifySocketOf("old"));

    private final ServerKey key = ServerKey.generate();

    DrainIT() throws IOException {}

    @Test
    void aStopWaitsForAnInstanceUntilASecondSignalAndDisconnectsNobody() throws Exception {
        List<String> command = serveCommand();
        Node old = start("old", command);
        var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), old.port());
        var minter = new TokenMinter(key, 0, List.of(address)).withTimeout(PATIENCE);
        var loginCount = new AtomicInteger();
        try (GameClient client = GameClient.builder(() -> minter.mint(loginCount.incrementAndGet(), new byte[0]))
                .start()) {
            Thread player = Thread.ofPlatform().daemon().start(() -> play(client));
            old.child().await("joined cave", PATIENCE);
            Node successor = start("new", command);
            await(old, "GET", "cluster", "\"number\":2");

            old.child().process().destroy();
            old.child().await("hurry", PATIENCE);

            assertThat(old.child().process().waitFor(12, TimeUnit.SECONDS)).isFalse();
            await(old, "DELETE", "drain", "200");
            await(old, "GET", "ready", "503 stopping");
            await(old, "GET", "health", "200");
            // This empties the queue, so the next two messages are sent deep into the drain.
            assertThat(Stream.generate(systemd::poll)
                            .takeWhile(Objects::nonNull)
                            .toList())
                    .startsWith("READY=1");
            assertThat(List.of(systemd.take(), systemd.take())).containsOnly("WATCHDOG=1");

            old.child().process().destroy();

            old.child().await("time is up", PATIENCE);
            assertThat(old.child().process().waitFor()).isZero();
            successor.child().await("joined main", PATIENCE);
            await(successor, "GET", "players", "\"total\":1,");
            assertThat(loginCount).hasValue(1);
            player.interrupt();
            player.join();
        }
    }

    private List<String> serveCommand() throws Exception {
        Path folder = processes.folder;
        key.writeNew(folder.resolve("key"));
        ServerKey.generate().writeNew(folder.resolve("cluster-key"));
        Path services = Files.createDirectories(folder.resolve("game/META-INF/services"));
        Files.writeString(services.resolve(GameProvider.class.getName()), Dungeon.class.getName());
        List<String> command = new ArrayList<>(ChildProcess.javaCommand(Main.class));
        command.addAll(List.of(
                "serve",
                "--game=dungeon",
                "--class-path=" + folder.resolve("game"),
                "--port=0",
                "--admin-port=0",
                "--io-threads=1",
                "--max-clients=99",
                "--clock-skew=0s",
                "--warmup=0s",
                "--lease=20s",
                "--key-file=" + folder.resolve("key"),
                "--cluster-key-file=" + folder.resolve("cluster-key"),
                "--etcd=" + LocalDatabases.startEtcd(processes, InetAddress.getLoopbackAddress()),
                "--database=" + LocalDatabases.startPostgres(processes, InetAddress.getLoopbackAddress())));
        return command;
    }

    private Node start(String name, List<String> command) throws Exception {
        ChildProcess child = processes.start(
                name,
                command,
                Map.of(
                        "THRONG_DATA_DIR",
                        processes.folder.resolve(name).toString(),
                        "NOTIFY_SOCKET",
                        notifySocketOf(name),
                        "WATCHDOG_USEC",
                        "1000000"));
        MatchResult ready = child.await("(?m)^ready .*address=\\S+:(\\d+) .*admin=(\\S+/)$", PATIENCE);
        return new Node(child, Integer.parseInt(ready.group(1)), URI.create(ready.group(2)));
    }

    private String notifySocketOf(String name) {
        return processes.folder.resolve(name + ".notify").toString();
    }

    private void await(Node node, String method, String path, String expected) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(node.admin().resolve(path))
                .method(method, HttpRequest.BodyPublishers.noBody())
                .build();
        while (true) {
            HttpResponse<String> response = http.send(request, HttpResponse.BodyHandlers.ofString());
            if ((response.statusCode() + " " + response.body()).contains(expected)) {
                return;
            }
            Thread.sleep(50);
        }
    }

    private static void play(GameClient client) {
        var deaf = new ClientListener() {};
        try {
            while (true) {
                client.poll(deaf, Duration.ofMillis(100));
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}
