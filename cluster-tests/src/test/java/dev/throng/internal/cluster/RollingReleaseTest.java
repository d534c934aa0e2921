package dev.throng.internal.cluster;

import static dev.throng.internal.cluster.PatchedGame.CHEST;
import static dev.throng.internal.cluster.PatchedGame.FIRST_GOLD;
import static dev.throng.internal.cluster.PatchedGame.GOLD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.game.Entity;
import dev.throng.game.Storage;
import dev.throng.internal.cluster.map.TileShape;
import dev.throng.net.Ending;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Three servers are replaced one by one, while players walk, trade, and drop, fill and pick up chests. An even seed's
 * patch adds to the schema, and an odd one's also raises the save version. {@code -Dthrong.seeds=N} runs N seeds.
 */
@Tag("slow")
class RollingReleaseTest {
    private static final int PLAYER_COUNT = 8;
    private static final double RANGE = 90;
    private static final double REACH = 25;

    private final PatchedGame first = new PatchedGame(false, 1);
    private final List<Walker> walkers = new ArrayList<>();
    private final List<Ending> endings = new ArrayList<>();

    @AutoClose
    private SimulatedCluster cluster;

    private SplittableRandom random;
    private PatchedGame patch;
    private boolean isPlaying = true;
    private int tradeCount;

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("throng.seeds", 2));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aRollDisconnectsNobodyAndKeepsAllTheGold(long seed) {
        start(seed);

        for (SimulatedNode old : List.copyOf(cluster.machines)) {
            startPatched();
            old.stop();
        }
        settle();

        assertThat(endings).isEmpty();
        assertThat(walkers).noneMatch(walker -> walker.rover.world().avatar().has(PatchedGame.RANK));
        assertNothingIsLostOrDoubled();
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void norDoesOneThatStopsEachServerBeforeItsSuccessorStarts(long seed) {
        start(seed);
        for (SimulatedNode old : List.copyOf(cluster.machines)) {
            old.stop();
            cluster.runTicks(random.nextInt(100));
            startPatched();
        }
        settle();

        assertThat(endings).isEmpty();
        assertNothingIsLostOrDoubled();
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void crashesDuringARollLoseAndDoubleNothing(long seed) {
        start(seed);

        for (SimulatedNode old : List.copyOf(cluster.machines)) {
            SimulatedNode started = startPatched();
            SimulatedNode victim = random.nextBoolean() ? old : started;
            cluster.clock.at(
                    cluster.clock.nowNs() + random.nextLong(20 * SimulatedCluster.TICK_NS), () -> victim.isDead = true);
            old.isDraining = true;
            cluster.run(Duration.ofSeconds(1 + random.nextInt(6)));
            if (victim.equals(started)) {
                startPatched();
                old.stop();
            }
        }
        settle();

        assertNothingIsLostOrDoubled();
    }

    private void start(long seed) {
        cluster = new SimulatedCluster(first, TileShape.HEXAGONS, 3, seed);
        random = new SplittableRandom(seed);
        patch = new PatchedGame(true, 1 + (int) (seed % 2));
        IntStream.rangeClosed(1, PLAYER_COUNT).forEach(clientId -> walkers.add(new Walker(clientId)));
        cluster.every(cluster.clock.nowNs(), SimulatedCluster.TICK_NS, () -> walkers.forEach(Walker::step));
        cluster.run(Duration.ofSeconds(5));
    }

    private SimulatedNode startPatched() {
        SimulatedNode started = cluster.start(patch);
        cluster.runUntil(() -> started.node.unreadiness() == null);
        cluster.runTicks(20 + random.nextInt(120));
        return started;
    }

    private void settle() {
        cluster.run(Duration.ofSeconds(3));
        isPlaying = false;
        cluster.run(Duration.ofSeconds(8));
        cluster.runUntil(() -> walkers.stream().allMatch(walker -> walker.server() != null) && isNoChestOnItsWay());
    }

    /** The balancer may move a tile at any time, and a chest that is being handed off is a ghost wherever it is. */
    private boolean isNoChestOnItsWay() {
        return running()
                .flatMap(server -> server.world().scene().near(0, 0, 0, 2 * RANGE, new ArrayList<>()).stream())
                .allMatch(entity ->
                        !entity.is(CHEST) || cluster.ownerOf(entity.id()).isPresent());
    }

    private void assertNothingIsLostOrDoubled() {
        Stream<Entity> chests = running().flatMap(server -> server.world().scene().all(CHEST).stream());
        long total = Stream.concat(chests, walkers.stream().map(walker -> walker.rover.avatar()))
                .mapToLong(entity -> entity.get(GOLD))
                .sum();

        assertThat(total).isEqualTo(PLAYER_COUNT * FIRST_GOLD * patch.unit());
        for (PatchedGame release : List.of(first, patch)) {
            assertThat(release.misread).isEmpty();
            assertThat(release.outcomes)
                    .filteredOn(Storage.Outcome.DURABLE::equals)
                    .hasSizeGreaterThan(20);
        }
    }

    private Stream<SimulatedNode> running() {
        return cluster.machines.stream().filter(SimulatedNode::isRunning);
    }

    private <T> T anyOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** A player who logs in again, at any server, a second after they are disconnected. */
    private final class Walker {
        private final long clientId;
        private SimulatedPlayer rover;
        private int ticksAway;
        private double goalX;
        private double goalY;

        Walker(long clientId) {
            this.clientId = clientId;
            rover = cluster.join(clientId, anyOf(cluster.machines));
        }

        /** Null unless the player is playing. */
        SimulatedNode server() {
            SimulatedNode server = rover.ending == null && rover.hasAvatar()
                    ? cluster.ownerOf(rover.id()).orElse(null)
                    : null;
            return server == null || server.own(rover.id()).owner() == null ? null : server;
        }

        void step() {
            SimulatedNode server = server();
            if (rover.ending != null && ++ticksAway >= SimulatedCluster.TICK_RATE) {
                endings.add(rover.ending);
                ticksAway = 0;
                rover = new SimulatedPlayer(cluster, clientId, anyOf(running().toList()));
            } else if (server != null && isPlaying) {
                walk(rover.avatar());
                if (random.nextInt(12) == 0
                        && !server.world().storage().isTrading(rover.avatar().owner())) {
                    act(server, rover.avatar());
                }
            }
        }

        private void walk(Entity avatar) {
            double distance = Math.hypot(goalX - avatar.x(), goalY - avatar.y());
            if (distance < 1) {
                goalX = random.nextDouble(-RANGE, RANGE);
                goalY = random.nextDouble(-RANGE, RANGE);
            } else {
                avatar.moveTo(
                        avatar.x() + (goalX - avatar.x()) / distance, avatar.y() + (goalY - avatar.y()) / distance);
            }
        }

        private void act(SimulatedNode server, Entity avatar) {
            PatchedGame game = PatchedGame.of(server);
            List<Entity> chests = new ArrayList<>();
            server.world().scene().near(avatar.x(), avatar.y(), 0, REACH, chests);
            chests.removeIf(entity -> !entity.is(CHEST));
            chests.sort(Comparator.comparingLong(Entity::id));
            switch (random.nextInt(chests.isEmpty() ? 2 : 4)) {
                case 0 -> game.drop(server.world(), avatar);
                case 1 -> pay(anyOf(walkers));
                case 2 -> game.deposit(server.world(), avatar, anyOf(chests));
                default -> game.pickUp(server.world(), avatar, anyOf(chests));
            }
        }

        private void pay(Walker other) {
            SimulatedNode there = other.server();
            if (!other.equals(this)
                    && there != null
                    && rover.avatar().get(GOLD) > 0
                    && !there.world().storage().isTrading(other.rover.avatar().owner())) {
                String id = "trade-" + tradeCount++;
                PatchedGame.of(server()).pledge(server().world(), rover.avatar(), id, -1);
                PatchedGame.of(there).pledge(there.world(), other.rover.avatar(), id, 1);
            }
        }
    }
}
