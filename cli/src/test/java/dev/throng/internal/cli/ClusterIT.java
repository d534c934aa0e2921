package dev.throng.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.client.Bot;
import dev.throng.client.RemoteEntity;
import dev.throng.examples.arena.ArenaBots;
import dev.throng.examples.arena.ArenaSchema;
import dev.throng.internal.cli.command.ExitCode;
import dev.throng.internal.server.spi.ClusterStatus;
import java.nio.file.Path;
import java.time.Duration;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real servers, etcd and PostgreSQL on loopback.  docs/measuring/performance.md has the options for a full run. */
@Tag("full")
@Timeout(value = 30, unit = TimeUnit.MINUTES)
class ClusterIT {
    private static final int BOT_COUNT = Integer.getInteger("throng.bots", 150);
    private static final int CROSSING_COUNT = Integer.getInteger("throng.crossings", 100);

    /** For the crowd to scatter. While all of it shoots in one place, two cores cannot keep up. */
    private static final Duration WARM_UP = Duration.ofSeconds(Integer.getInteger("throng.warmup", 0));

    private static final double CROWD_RADIUS = 70;

    @TempDir
    Path folder;

    private final SplittableRandom random = new SplittableRandom();

    /** A bot keeps to a place of its own in a crowd, until it is let go. Then it flies flat out, and fires once a second. */
    private boolean roams;

    @Test
    void aCrowdIsSpreadBotsCrossAndADrainLosesNobody() throws Exception {
        try (var cluster = new TestCluster(null, " --tile-size 40");
                var swarm = new Swarm()) {
            cluster.start(0);
            for (int id = 1; id <= BOT_COUNT; id++) {
                swarm.add(cluster.tokenFor(id), newBot());
            }
            swarm.playUntil(swarm::hasJoined);
            spreadCrowd(cluster, swarm);
            roam(swarm);

            Product leaver = cluster.servers.remove(0).product();
            leaver.signal("TERM");
            swarm.playUntil(() -> !leaver.process.isAlive());

            assertThat(leaver.exitCode()).as(leaver.output()).isZero();
            swarm.playUntil(() -> playersOf(cluster.status(1)).getSum() == BOT_COUNT
                    && cluster.status(1).servers().size() == 2);
            assertThat(cluster.get(1, "metrics"))
                    .contains(
                            "throng_cluster_servers 2.0",
                            "throng_cluster_etcd_up 1.0",
                            "throng_cluster_events_total{event=\"player_received\"}");
            assertThat(cluster.output()).doesNotContain("ERROR");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"udp", "tcp"})
    void theLoadGeneratorsBotsCrossFrontiersWithNoProxyAndLoseNothing(String transport) throws Exception {
        try (var cluster = new TestCluster(null, " --tile-size 40")) {
            cluster.start(0, 1);
            awaitTwoOwners(cluster);

            Product.assertLosesNothing(
                    Product.NATIVE,
                    "load 127.0.0.1:" + cluster.servers.get(0).address().getPort() + " --transport " + transport
                            + " --scenario gather --warmup 1s --duration 10s --key-file " + cluster.keyFile(),
                    60,
                    12_000,
                    folder);

            // All log in at the first server, so one that it received has crossed there and back.
            assertThat(cluster.status(0).counts().get("player_received")).isPositive();
            assertThat(cluster.status(1).counts().get("player_received")).isPositive();
            assertThat(cluster.output()).doesNotContain("ERROR");
        }
    }

    @Test
    void aProxyHidesTheServersFromTheLoadGeneratorAndAStrangerIsTurnedAway() throws Exception {
        try (var cluster = new TestCluster(null, " --tiles rectangles")) {
            Product proxy = cluster.launch(2, " --proxy");
            cluster.start(0, 1);
            Product stranger = cluster.launch(3, " --tick-rate 30");
            awaitTwoOwners(cluster);

            Product.assertLosesNothing(
                    Product.NATIVE,
                    "load 127.0.0.1:" + proxy.awaitPort() + " --scenario arena --warmup 1s --duration 4s --key-file "
                            + cluster.keyFile(),
                    40,
                    3200,
                    folder);

            assertThat(cluster.status(0).counts().get("player_received")
                            + cluster.status(1).counts().get("player_received"))
                    .isPositive();
            assertThat(stranger.exitCode()).isEqualTo(ExitCode.USAGE);
            assertThat(stranger.output()).contains("has tick rate 20");
        }
    }

    @Test
    void oneCommandRunsAClusterWithBotsAndLeavesNothingBehind() throws Exception {
        try (Product command = Product.start(Product.NATIVE, "cluster --servers 2 --clients 20 --duration 3s")) {
            Path logs = Path.of(
                    command.awaitOutput("^ready: the logs are in (\\S+) ").group(1));
            List<ProcessHandle> children = command.process.children().toList();

            assertThat(command.exitCode()).as(command.output()).isZero();
            assertThat(command.output()).contains("20 bots are playing");
            assertThat(children).hasSize(4).noneMatch(ProcessHandle::isAlive);
            assertThat(logs).doesNotExist();
        }
    }

    private static void awaitTwoOwners(TestCluster cluster) throws Exception {
        while (cluster.status(0).servers().stream()
                        .filter(server -> server.tiles() > 0)
                        .count()
                < 2) {
            Thread.sleep(100);
        }
    }

    private void spreadCrowd(TestCluster cluster, Swarm swarm) throws Exception {
        swarm.playUntil(() -> cluster.status(0).tiles().stream()
                        .filter(tile -> Math.hypot(
                                        tile.outline().get(0) - 100,
                                        tile.outline().get(1))
                                < CROWD_RADIUS + 50)
                        .mapToInt(ClusterStatus.Tile::players)
                        .sum()
                > 0.9 * BOT_COUNT);
        List<Product> helpers = List.of(cluster.launch(1, ""), cluster.launch(2, ""));
        swarm.playUntil(() -> helpers.get(0).output().contains("ready ")
                && helpers.get(1).output().contains("ready "));
        cluster.await(1, helpers.get(0));
        cluster.await(2, helpers.get(1));
        long startNs = System.nanoTime();
        swarm.playUntil(() -> playersOf(cluster.status(0)).getMax() <= 1.5 * BOT_COUNT / 3);
        long tookNs = System.nanoTime() - startNs;
        swarm.play(Duration.ofMillis(10L * BOT_COUNT));
        System.out.printf(
                Locale.ROOT,
                "a crowd of %d was spread within %.1f s of two more servers being ready: %s%n",
                BOT_COUNT,
                tookNs / 1e9,
                cluster.status(0).servers().stream()
                        .map(ClusterStatus.Server::players)
                        .toList());
    }

    private void roam(Swarm swarm) throws Exception {
        roams = true;
        swarm.play(WARM_UP);
        swarm.forgetTimes();
        for (long count = 0; count < CROSSING_COUNT; count = swarm.gapTicks.getTotalCount()) {
            long before = count;
            swarm.playUntil(() -> swarm.gapTicks.getTotalCount() > before);
        }
        System.out.printf(
                Locale.ROOT,
                "%d crossings; the gap in ticks: %s; in ms: %s; between other snapshots, in ms: %s%n",
                swarm.gapTicks.getTotalCount(),
                spreadOf(swarm.gapTicks),
                spreadOf(swarm.gapMs),
                spreadOf(swarm.intervalMs));
        assertThat(swarm.connectionsMax).isBetween(2, 3);
    }

    private Bot newBot() {
        double angle = random.nextDouble(Math.TAU);
        double distance = CROWD_RADIUS * Math.sqrt(random.nextDouble());
        Bot pilot = new ArenaBots().create(0, random.split());
        return world -> {
            RemoteEntity ship = world.avatar();
            if (roams) {
                pilot.onTick(world);
                world.input().set(ArenaSchema.THRUST, true);
            } else {
                double course = Math.atan2(
                        distance * Math.sin(angle) - ship.y() - ship.velocityY(),
                        100 + distance * Math.cos(angle) - ship.x() - ship.velocityX());
                double offCourse = Math.IEEEremainder(course - ship.heading(), Math.TAU);
                world.input()
                        .set(ArenaSchema.TURN, Math.clamp(Math.round(offCourse * 2), -1, 1))
                        .set(ArenaSchema.THRUST, Math.abs(offCourse) < 0.6);
            }
        };
    }

    private static IntSummaryStatistics playersOf(ClusterStatus status) {
        return status.servers().stream().mapToInt(ClusterStatus.Server::players).summaryStatistics();
    }

    private static String spreadOf(Histogram values) {
        return "p50 " + values.getValueAtPercentile(50) + ", p99 " + values.getValueAtPercentile(99) + ", max "
                + values.getMaxValue();
    }
}
