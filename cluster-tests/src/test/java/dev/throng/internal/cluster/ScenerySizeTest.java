package dev.throng.internal.cluster;

import static dev.throng.internal.cluster.SimulatedCluster.TICK_RATE;
import static dev.throng.internal.cluster.Woodland.TREE;
import static dev.throng.internal.cluster.Woodland.release;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.game.Entity;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Two servers have more scenery than a tick settles, and four tiles have more each than a record reports. */
@Tag("slow")
class ScenerySizeTest {
    private static final int TREE_COUNT = 6000;

    @AutoClose
    private final Woodland wood = new Woodland(2, 1, release(TREE_COUNT, 0).andThen(world -> {
        for (Entity tree : world.scene().all(TREE)) {
            tree.jumpTo(Math.signum(tree.x()) * 70, Math.signum(tree.y()) * 70);
        }
    }));

    private final SimulatedNode first = wood.servers().getFirst();
    private final SimulatedNode second = wood.servers().getLast();

    @BeforeEach
    void settle() {
        wood.giveAllTilesTo(first);
        wood.cluster.runTicks(8 * TICK_RATE);
    }

    @Test
    void aDeadServersShareIsSpawnedOverSeveralTicks() {
        first.isDead = true;
        wood.giveAllTilesTo(second);

        for (int tick = 0; tick < 8 * TICK_RATE; tick++) {
            int before = second.world().scene().all(TREE).size();
            wood.cluster.runTicks(1);
            assertThat(second.world().scene().all(TREE).size() - before).isBetween(0, 2048);
        }
        wood.assertEachExistsOnce(TREE_COUNT, 0);
    }

    @Test
    void piecesThatCannotBeHandedOffAreNotSpawnedAgainAndCostNothingWhileTheyWait() {
        List<Long> ids = wood.idsOf(TREE);
        first.isBacklogged = true;
        wood.giveAllTilesTo(second);
        wood.cluster.runTicks(5 * TICK_RATE);
        long sentBytes = first.wires.sentBytes + second.wires.sentBytes;

        wood.cluster.runTicks(7 * TICK_RATE);

        assertThat(first.wires.sentBytes + second.wires.sentBytes - sentBytes).isLessThan(2000);
        assertThat(first.world().scene().all(TREE).size()).isEqualTo(TREE_COUNT);
        assertThat(wood.idsOf(TREE).equals(ids)).isTrue();
    }
}
