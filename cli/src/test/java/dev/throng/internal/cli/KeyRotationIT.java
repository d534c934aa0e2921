package dev.throng.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.client.Bot;
import dev.throng.examples.arena.ArenaBots;
import dev.throng.examples.arena.ArenaSchema;
import dev.throng.internal.cli.command.ExitCode;
import dev.throng.token.ServerKey;
import dev.throng.token.TokenMinter;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The steps of docs/operating/security.md, on real servers whose key files are replaced. */
@Tag("full")
@EnabledOnOs(OS.LINUX)
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class KeyRotationIT {
    private static final int PROXY = 2;

    @TempDir
    Path folder;

    private final ServerKey newPlayers = ServerKey.generate();
    private final ServerKey oldCluster = ServerKey.generate();
    private final ServerKey newCluster = ServerKey.generate();
    private final SplittableRandom random = new SplittableRandom();
    private long lastClientId;

    @Test
    void aServerWithNoOldKeyFileTakesANewKeyAndRetiresItsFirst() throws Exception {
        ServerKey old = ServerKey.generate();
        Path file = replace("key", old);
        try (Product server = Product.start(
                        Product.NATIVE, "serve --game arena --port 0 --admin-port 0 --clock-skew 0s --key-file", file);
                var swarm = new Swarm()) {
            var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), server.awaitPort());
            join(swarm, old, address);

            Files.writeString(file, "half a k");
            swarm.playUntil(() -> server.output().contains("keeps its present keys: cannot use --key-file"));
            join(swarm, old, address);

            replace("key", newPlayers, old);
            swarm.playUntil(() -> holds(server, "players'", newPlayers, old));
            join(swarm, old, address);
            join(swarm, newPlayers, address);

            replace("key", newPlayers);
            swarm.playUntil(() -> holds(server, "players'", newPlayers));
            join(swarm, newPlayers, address);
            swarm.add(tokenFor(old, address), newBot());
            while (swarm.faults.isEmpty()) {
                swarm.play(Duration.ofMillis(250));
            }
            assertThat(swarm.faults).singleElement().asString().contains("key and protocol id");
            assertThat(server.output()).doesNotContain(hex(old), hex(newPlayers));
        }
    }

    @Test
    void playersCrossBetweenServersAtEveryStepOfARotationOfBothKeys() throws Exception {
        try (var cluster = new TestCluster(null, " --tile-size 40");
                var swarm = new Swarm()) {
            ServerKey oldPlayers = cluster.key;
            for (int index = 0; index <= PROXY; index++) {
                cluster.await(
                        index,
                        launch(
                                cluster,
                                index,
                                List.of(oldPlayers),
                                List.of(oldCluster),
                                index == PROXY ? " --proxy" : ""));
            }
            for (int i = 0; i < 30; i++) {
                join(swarm, oldPlayers, cluster.servers.get(i % 3).address());
            }

            for (int index : List.of(0, PROXY, 1)) {
                step(cluster, swarm, index, List.of(newPlayers, oldPlayers), List.of(newCluster, oldCluster));
                join(swarm, oldPlayers, cluster.servers.get(PROXY).address());
            }
            for (int index : List.of(1, PROXY, 0)) {
                step(cluster, swarm, index, List.of(newPlayers), List.of(newCluster));
                join(swarm, newPlayers, cluster.servers.get(PROXY).address());
            }

            Product stale = launch(cluster, 3, List.of(newPlayers), List.of(oldCluster), "");
            Product newcomer = launch(cluster, 4, List.of(newPlayers), List.of(newCluster), "");
            swarm.playUntil(() -> !stale.process.isAlive() && newcomer.output().contains("ready "));
            assertThat(stale.exitCode()).isEqualTo(ExitCode.USAGE);
            assertThat(stale.output()).contains("another --cluster-key-file", oldCluster.fingerprint());
            cluster.await(4, newcomer);
            swarm.playUntil(() -> received(cluster, 4) > 0);
            assertThat(cluster.output()).doesNotContain("ERROR", hex(newPlayers), hex(newCluster));
        }
    }

    /** Changes one server's files, and plays until each server has taken players from the other since. */
    private void step(TestCluster cluster, Swarm swarm, int index, List<ServerKey> players, List<ServerKey> link)
            throws Exception {
        Product server = cluster.servers.get(index).product();
        ServerKey[] playerKeys = players.toArray(ServerKey[]::new);
        ServerKey[] linkKeys = link.toArray(ServerKey[]::new);
        replace("players" + index, playerKeys);
        replace("cluster" + index, linkKeys);
        swarm.playUntil(() -> holds(server, "players'", playerKeys) && holds(server, "cluster's", linkKeys));
        long first = received(cluster, 0);
        long second = received(cluster, 1);
        swarm.playUntil(() -> received(cluster, 0) > first + 3 && received(cluster, 1) > second + 3);
    }

    private Product launch(TestCluster cluster, int index, List<ServerKey> players, List<ServerKey> link, String flags)
            throws IOException {
        return cluster.launch(
                index,
                replace("players" + index, players.toArray(ServerKey[]::new)),
                replace("cluster" + index, link.toArray(ServerKey[]::new)),
                flags);
    }

    private void join(Swarm swarm, ServerKey key, InetSocketAddress address) throws Exception {
        swarm.add(tokenFor(key, address), newBot());
        swarm.playUntil(swarm::hasJoined);
    }

    private byte[] tokenFor(ServerKey key, InetSocketAddress address) {
        lastClientId++;
        return new TokenMinter(key, 0, List.of(address)).mint(lastClientId, ("bot " + lastClientId).getBytes(UTF_8));
    }

    private Bot newBot() {
        Bot pilot = new ArenaBots().create(0, random.split());
        return world -> {
            pilot.onTick(world);
            world.input().set(ArenaSchema.THRUST, true);
        };
    }

    /** As Kubernetes does: the name is a symbolic link, which is swapped. */
    private Path replace(String name, ServerKey... keys) throws IOException {
        Path contents = Files.createTempFile(folder, name, "");
        Files.writeString(contents, Stream.of(keys).map(key -> hex(key) + "\n").collect(joining()));
        return Files.move(
                Files.createSymbolicLink(folder.resolve("next"), contents), folder.resolve(name), ATOMIC_MOVE);
    }

    private static long received(TestCluster cluster, int index) throws Exception {
        return cluster.status(index).counts().get("player_received");
    }

    private static boolean holds(Product server, String whose, ServerKey... keys) throws IOException {
        return server.output()
                .contains(whose + " keys have the fingerprints "
                        + Stream.of(keys).map(ServerKey::fingerprint).toList());
    }

    private static String hex(ServerKey key) {
        return HexFormat.of().formatHex(key.toBytes());
    }
}
