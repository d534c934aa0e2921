package dev.throng.internal.cluster;

import static dev.throng.examples.arena.ArenaSchema.INVENTORY;
import static dev.throng.examples.arena.ArenaSchema.NOVA;
import static dev.throng.examples.arena.ArenaSchema.PARTNER;
import static dev.throng.examples.arena.ArenaSchema.REPAIR_KIT;
import static dev.throng.examples.arena.ArenaSchema.SLOT;
import static dev.throng.examples.arena.ArenaSchema.TRADE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.client.Mirror;
import dev.throng.examples.arena.Arena;
import dev.throng.internal.cluster.map.TileShape;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Two players trade across a frontier while one of them flies over it. Each run has one fault, before another step. */
@Tag("slow")
class InterruptionTest {
    private static final long SEED = Long.getLong("throng.seed", 1);
    private static final int[] KITS = {REPAIR_KIT, REPAIR_KIT, REPAIR_KIT, REPAIR_KIT, REPAIR_KIT, REPAIR_KIT};
    private static final int[] NOVAS = {NOVA, NOVA, NOVA, NOVA, NOVA, NOVA};

    /** With little scenery, since there are so many runs. */
    private static final Arena ARENA = new Arena().withExtent(80);

    enum Fault {
        KILL(machine -> machine.isDead = true),
        STOP_PAST_THE_LEASE(machine -> machine.pauseFor(SimulatedCluster.LEASE.plusSeconds(2))),
        STOP_FOR_A_SECOND(machine -> machine.pauseFor(Duration.ofSeconds(1))),
        CUT_OFF(machine -> machine.isCutOff = true),
        LOSE_THE_DATABASE(machine -> machine.lacksDatabase = true),
        LOSE_THE_PLAYERS(machine -> machine.isDeafToPlayers = true);

        @SuppressWarnings("ImmutableEnumChecker")
        final Consumer<SimulatedNode> strike;

        Fault(Consumer<SimulatedNode> strike) {
            this.strike = strike;
        }
    }

    @ParameterizedTest
    @EnumSource(Fault.class)
    void noItemIsDoubledOrLostWhicheverStepItComesAt(Fault fault) throws SQLException {
        Set<List<Byte>> outcomes = new HashSet<>();
        int step = 0;
        for (boolean wasInTime = true; wasInTime; step++) {
            for (int victim = 0; victim < 2; victim++) {
                try (var run = new Run()) {
                    wasInTime = run.play(fault, victim, step);
                    outcomes.add(run.cluster.storedItems());
                } catch (AssertionError | RuntimeException failure) {
                    throw new AssertionError("seed " + SEED + ", step " + step + ", victim " + victim, failure);
                }
            }
        }

        assertThat(step).isGreaterThan(30);
        if (fault == Fault.KILL) {
            assertThat(outcomes)
                    .as("some runs with the trade, and some without")
                    .hasSize(2);
        }
    }

    private static final class Run implements AutoCloseable {
        final SimulatedCluster cluster = new SimulatedCluster(ARENA, TileShape.HEXAGONS, 2, SEED);
        private final List<SimulatedNode> pair;
        private final double[] frontier;
        private final List<SimulatedPlayer> rovers = new ArrayList<>();
        private final List<String> answers = new ArrayList<>();
        private int stepCount;

        Run() {
            boolean firstIsWest = cluster.frontierBetween(cluster.machines.get(0), cluster.machines.get(1)) != null;
            pair = List.copyOf(firstIsWest ? cluster.machines : cluster.machines.reversed());
            frontier = cluster.frontierBetween(pair.get(0), pair.get(1));
            for (int side = 0; side < 2; side++) {
                SimulatedPlayer rover = cluster.join(side + 1L, pair.get(side));
                rover.moveTo(frontier[0] + (side == 0 ? -9 : 9), frontier[1], pair.get(side));
                rover.avatar().set(INVENTORY, side == 0 ? KITS : NOVAS);
                rovers.add(rover);
            }
            cluster.runTicks(25);
        }

        /** Returns false if the trade and the crossing were over before that step. */
        boolean play(Fault fault, int victim, int step) throws SQLException {
            SimulatedPlayer mover = rovers.getFirst();
            long shipId = mover.id();
            mover.gaps.clear();
            cluster.beforeStep = () -> {
                if (stepCount++ == step) {
                    fault.strike.accept(pair.get(victim));
                }
            };
            offer(mover, rovers.getLast());
            offer(rovers.getLast(), mover);
            mover.avatar().moveTo(frontier[0] + 8, frontier[1]);
            cluster.runUntil(() -> stepCount > step || (answers.size() == 2 && !mover.gaps.isEmpty()));
            boolean wasInTime = stepCount > step;
            cluster.beforeStep = () -> {};
            for (int tick = 0; tick < 7 * SimulatedCluster.TICK_RATE; tick++) {
                cluster.runTicks(1);
                cluster.ownerOf(shipId);
                if (tick % 10 == 0) {
                    assertAllThere(cluster.storedItems());
                }
            }
            if (fault == Fault.STOP_FOR_A_SECOND || !wasInTime) {
                assertThat(rovers).allMatch(rover -> rover.ending == null);
                assertThat(mover.machine()).isSameAs(pair.get(1));
            }
            recover();
            return wasInTime;
        }

        private void offer(SimulatedPlayer from, SimulatedPlayer to) {
            Mirror.Call call = from.world().request(TRADE);
            call.fields().set(SLOT, 0).set(PARTNER, to.id());
            call.send(_ -> answers.add("traded"), answers::add);
        }

        /** Whoever was sent away comes back. Then the players have what the database has, and a trade that they were told of is in it. */
        private void recover() throws SQLException {
            for (SimulatedNode machine : pair) {
                machine.isCutOff = machine.lacksDatabase = machine.isDeafToPlayers = false;
            }
            SimulatedNode entrance =
                    pair.stream().filter(SimulatedNode::isRunning).findFirst().orElseThrow();
            cluster.runTicks(25);
            cluster.runUntil(() -> {
                rovers.replaceAll(
                        rover -> rover.ending == null ? rover : new SimulatedPlayer(cluster, rover.clientId, entrance));
                return rovers.stream()
                        .allMatch(rover ->
                                rover.hasAvatar() && cluster.ownerOf(rover.id()).isPresent());
            });
            cluster.runTicks(25);
            List<Byte> held = rovers.stream()
                    .flatMap(rover -> IntStream.range(0, 6)
                            .mapToObj(slot -> (byte) rover.world().avatar().get(INVENTORY, slot)))
                    .toList();
            assertAllThere(held);
            assertThat(cluster.storedItems()).isEqualTo(held);
            if (answers.contains("traded")) {
                assertThat(held.getFirst()).isEqualTo((byte) NOVA);
            }
        }

        private static void assertAllThere(List<Byte> items) {
            assertThat(items).hasSize(12).filteredOn(item -> item == NOVA).hasSize(6);
        }

        @Override
        public void close() {
            cluster.close();
        }
    }
}
