package dev.throng.internal.cluster;

import static dev.throng.internal.cluster.TreasureGame.CHEST;
import static dev.throng.internal.cluster.TreasureGame.GOLD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.game.Entity;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * One chest slides over a frontier while players on both sides put gold in it, and both try to swap a second chest for
 * a new one. Each run has one fault, before another step.
 */
@Tag("slow")
class EntityInterruptionTest {
    private static final long SEED = Long.getLong("throng.seed", 1);
    private static final long TOTAL = 2 * TreasureGame.FIRST_GOLD + 50 + 20;

    /** Each step is tried with one fault and victim, unless all are asked for. */
    private static final int STRIDE = Boolean.getBoolean("throng.all") ? 1 : 2 * InterruptionTest.Fault.values().length;

    @ParameterizedTest
    @EnumSource(InterruptionTest.Fault.class)
    @SuppressWarnings("EnumOrdinal")
    void noGoldIsDoubledOrLostWhicheverStepItComesAt(InterruptionTest.Fault fault) {
        for (int victim = 0; victim < 2; victim++) {
            int step = (2 * fault.ordinal() + victim) % STRIDE;
            for (boolean wasInTime = true; wasInTime; step += STRIDE) {
                try (var site = new TreasureFrontier(SEED)) {
                    wasInTime = play(site, fault, victim == 0 ? site.west : site.east, step);
                } catch (AssertionError | RuntimeException failure) {
                    throw new AssertionError("seed " + SEED + ", step " + step + ", victim " + victim, failure);
                }
            }
            assertThat(step).isGreaterThan(30);
        }
    }

    /** Returns false if all was over before that step. */
    private static boolean play(TreasureFrontier site, InterruptionTest.Fault fault, SimulatedNode victim, int step) {
        SimulatedCluster cluster = site.cluster;
        TreasureGame game = site.game;
        Entity second = site.spawn(CHEST, 20);
        cluster.runTicks(10);
        var stepCount = new AtomicInteger();
        cluster.beforeStep = () -> {
            if (stepCount.getAndIncrement() == step) {
                fault.strike.accept(victim);
            }
        };
        site.moveEast(site.west.own(site.chestId));
        for (SimulatedPlayer rover : site.rovers) {
            game.transact(rover, second.id(), (transaction, chest) -> {
                transaction.despawn(chest);
                transaction.spawn(CHEST, chest.x(), chest.y(), 0).set(GOLD, 5);
                return chest.get(GOLD) - 5;
            });
            game.deposit(rover, site.chestId, 3);
        }
        cluster.runUntil(() -> stepCount.get() > step || game.outcomes.size() == 4);
        cluster.runTicks(stepCount.get() > step ? 0 : 5);
        boolean wasInTime = stepCount.get() > step;
        cluster.beforeStep = () -> {};
        cluster.run(Duration.ofSeconds(6));

        recover(site);

        assertThat(site.goldInChests()).hasSize(2);
        assertThat(site.goldOfPlayers()
                        + site.goldInChests().stream().mapToLong(gold -> gold).sum())
                .isEqualTo(TOTAL);
        return wasInTime;
    }

    /** Whoever was sent away comes back. */
    private static void recover(TreasureFrontier site) {
        SimulatedCluster cluster = site.cluster;
        cluster.machines.forEach(machine -> machine.isCutOff = machine.lacksDatabase = machine.isDeafToPlayers = false);
        SimulatedNode entrance = cluster.machines.stream()
                .filter(SimulatedNode::isRunning)
                .findFirst()
                .orElseThrow();
        cluster.run(Duration.ofSeconds(5));
        cluster.runUntil(() -> {
            site.rovers.replaceAll(
                    rover -> rover.ending == null ? rover : new SimulatedPlayer(cluster, rover.clientId, entrance));
            return site.rovers.stream()
                    .allMatch(rover ->
                            rover.hasAvatar() && cluster.ownerOf(rover.id()).isPresent());
        });
    }
}
