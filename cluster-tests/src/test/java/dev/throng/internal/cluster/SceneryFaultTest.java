package dev.throng.internal.cluster;

import static dev.throng.internal.cluster.SimulatedCluster.LEASE;
import static dev.throng.internal.cluster.SimulatedCluster.TICK_RATE;
import static dev.throng.internal.cluster.Woodland.IS_FELLED;
import static dev.throng.internal.cluster.Woodland.TREE;
import static dev.throng.internal.cluster.Woodland.WOLF;
import static dev.throng.internal.cluster.Woodland.release;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever happens to the servers and their pipes, each piece of scenery exists once when they have come to rest. */
@Tag("slow")
class SceneryFaultTest {
    private static final long SEED = Long.getLong("throng.seed", 1);

    enum Fault {
        KILL(server -> server.isDead = true),
        BREAK_PIPES(server -> server.wires.breakPipes()),
        STOP_FOR_A_SECOND(server -> server.pauseFor(Duration.ofSeconds(1))),
        STOP_PAST_THE_LEASE(server -> server.pauseFor(LEASE.plusSeconds(2)));

        @SuppressWarnings("ImmutableEnumChecker")
        final Consumer<SimulatedNode> strike;

        Fault(Consumer<SimulatedNode> strike) {
            this.strike = strike;
        }
    }

    /** The steps run from when either server hears of the new map until the new owner has settled its tiles. */
    @ParameterizedTest
    @EnumSource(
            value = Fault.class,
            names = {"KILL", "BREAK_PIPES"})
    void aFaultAtAnyStepOfAMove(Fault fault) {
        int step = 0;
        for (boolean wasInTime = true; wasInTime; step++) {
            for (int victim = 0; victim < 2; victim++) {
                try (var wood = new Woodland(2, SEED, release(40, 4))) {
                    wasInTime = drainWithFault(wood, fault, victim, step);
                    wood.comeToRest();
                    wood.assertEachExistsOnce(40, 4);
                } catch (AssertionError | RuntimeException failure) {
                    throw new AssertionError("seed " + SEED + ", step " + step + ", victim " + victim, failure);
                }
            }
        }
        assertThat(step).isGreaterThan(15);
    }

    @Test
    void tilesThatMoveOnBeforeTheirPiecesArriveKeepThem() {
        try (var wood = new Woodland(3, SEED, release(200, 0))) {
            List<Long> ids = wood.idsOf(TREE);
            wood.servers().getFirst().wires.isStalled = true;
            wood.giveAllTilesTo(wood.servers().get(1));
            wood.cluster.runTicks(TICK_RATE);
            wood.giveAllTilesTo(wood.servers().get(2));
            wood.cluster.runTicks(TICK_RATE);
            wood.servers().getFirst().wires.isStalled = false;

            for (int tick = 0; tick < 10 * TICK_RATE; tick++) {
                wood.cluster.runTicks(1);
                assertThat(ids).containsAll(wood.idsOf(TREE));
            }
            assertThat(wood.idsOf(TREE)).isEqualTo(ids);
        }
    }

    @Test
    void piecesThatArriveAfterTheOwnerHasGivenUpReplaceTheirCopies() {
        try (var wood = new Woodland(2, SEED, release(200, 0))) {
            SimulatedNode silent = wood.servers().getFirst();
            silent.world().scene().all(TREE).get(0).set(IS_FELLED, true);
            silent.world().scene().all(TREE).get(1).despawn();
            List<Long> ids = wood.idsOf(TREE);

            silent.wires.isStalled = true;
            wood.giveAllTilesTo(wood.servers().getLast());
            wood.cluster.runTicks(12 * TICK_RATE);
            wood.assertEachExistsOnce(200, 0);
            silent.wires.isStalled = false;
            wood.cluster.runTicks(TICK_RATE);

            assertThat(wood.idsOf(TREE)).isEqualTo(ids);
            assertThat(wood.all(TREE)).filteredOn(tree -> tree.get(IS_FELLED)).hasSize(1);
        }
    }

    @Test
    void aCrashReplacesOnlyTheWolvesThatItsServerHad() {
        try (var wood = new Woodland(3, SEED, release(0, 60))) {
            for (int crash = 0; crash < 10; crash++) {
                wood.cluster.runTicks(5 * TICK_RATE);
                wood.stopWolves();
                wood.areWolvesRoaming = false;
                wood.servers().get(crash % 3).isDead = true;
                List<Long> survivorIds = wood.idsOf(WOLF);
                wood.start(release(0, 60));
                wood.comeToRest();

                wood.assertEachExistsOnce(0, 60);
                assertThat(wood.idsOf(WOLF)).containsAll(survivorIds);
            }
        }
    }

    @Test
    void anOutageOfEtcdReplacesNothing() {
        try (var wood = new Woodland(3, SEED, release(200, 20))) {
            wood.stopWolves();
            wood.find(TREE, 0).despawn();
            List<Long> treeIds = wood.idsOf(TREE);
            List<Long> wolfIds = wood.idsOf(WOLF);

            wood.cluster.register.stopEtcd();
            wood.cluster.runTicks(20 * TICK_RATE);
            wood.cluster.register.startEtcd();
            wood.comeToRest();

            assertThat(wood.idsOf(TREE)).isEqualTo(treeIds);
            assertThat(wood.idsOf(WOLF)).isEqualTo(wolfIds);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPartitionOfTheMeshLeavesOneOfEachOnceItHeals(boolean lacksEtcd) {
        try (var wood = new Woodland(3, SEED, release(200, 40))) {
            wood.cluster.runTicks(5 * TICK_RATE);
            wood.servers().forEach(server -> server.lacksEtcd = lacksEtcd);
            wood.servers().getFirst().wires.side = 1;
            wood.cluster.runTicks(20 * TICK_RATE);
            wood.servers().getFirst().wires.side = 0;
            wood.servers().forEach(server -> server.lacksEtcd = false);
            wood.comeToRest();

            wood.assertEachExistsOnce(200, 40);
        }
    }

    static LongStream seeds() {
        return LongStream.range(SEED, SEED + Long.getLong("throng.runs", 3));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void mixedFaultsAndReleases(long seed) {
        try (var wood = new Woodland(3, seed, release(200, 20))) {
            SimulatedCluster cluster = wood.cluster;
            for (int round = 0; round < 3; round++) {
                int treeCount = cluster.random.nextInt(150, 250);
                int wolfCount = cluster.random.nextInt(15, 25);
                List<SimulatedNode> old = wood.servers();
                for (int i = 0; i < 10; i++) {
                    SimulatedNode victim = wood.servers()
                            .get(cluster.random.nextInt(wood.servers().size()));
                    strikeAtRandom(cluster, victim);
                    if (wood.servers().stream().filter(each -> !each.isDraining).count() < 3) {
                        wood.start(release(treeCount, wolfCount));
                    }
                    cluster.runTicks(cluster.random.nextInt(2 * TICK_RATE));
                }
                wood.start(release(treeCount, wolfCount));
                old.forEach(server -> server.isDraining = true);
                cluster.runTicks(cluster.random.nextInt(3 * TICK_RATE));
                wood.servers().stream().filter(each -> each.isDraining).forEach(Fault.KILL.strike);
                cluster.runTicks(8 * TICK_RATE);
                wood.comeToRest();

                wood.assertEachExistsOnce(treeCount, wolfCount);
            }
        }
    }

    private static void strikeAtRandom(SimulatedCluster cluster, SimulatedNode victim) {
        long endNs = cluster.clock.nowNs() + cluster.random.nextLong(8 * TICK_RATE * SimulatedCluster.TICK_NS);
        switch (cluster.random.nextInt(8)) {
            case 0 -> victim.isDraining = true;
            case 1 -> {
                victim.wires.isStalled = true;
                cluster.clock.at(endNs, () -> victim.wires.isStalled = false);
            }
            case 2 -> {
                victim.isCutOff = true;
                cluster.clock.at(endNs, () -> victim.isCutOff = false);
            }
            case 3 -> {
                victim.isBacklogged = true;
                cluster.clock.at(endNs, () -> victim.isBacklogged = false);
            }
            default -> Fault.values()[cluster.random.nextInt(Fault.values().length)].strike.accept(victim);
        }
    }

    /** Returns whether the fault came before the move was over. */
    private static boolean drainWithFault(Woodland wood, Fault fault, int victim, int step) {
        List<SimulatedNode> pair = wood.servers();
        long revision = pair.getFirst().node.view().map().revision();
        int[] stepsLeft = {step};
        wood.cluster.beforeStep = () -> {
            if (pair.stream().anyMatch(server -> server.node.view().map().revision() > revision)
                    && stepsLeft[0]-- == 0) {
                // Between steps, since a pipe cannot be broken from within its own delivery.
                wood.cluster.clock.at(wood.cluster.clock.nowNs(), () -> fault.strike.accept(pair.get(victim)));
            }
        };
        pair.getFirst().isDraining = true;
        wood.cluster.runUntil(() -> stepsLeft[0] < 0
                || pair.stream().allMatch(server -> server.node.view().map().revision() > revision));
        wood.cluster.runTicks(5);
        wood.cluster.beforeStep = () -> {};
        return stepsLeft[0] < 0;
    }
}
