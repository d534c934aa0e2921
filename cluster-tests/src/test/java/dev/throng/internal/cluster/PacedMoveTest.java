package dev.throng.internal.cluster;

import static dev.throng.internal.cluster.SimulatedCluster.TICK_RATE;
import static dev.throng.internal.cluster.Woodland.NUMBER;
import static dev.throng.internal.cluster.Woodland.TREE;
import static dev.throng.internal.cluster.Woodland.release;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.game.Entity;
import dev.throng.game.Scene;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A server has many ticks' work of scenery in the south, whose turn comes before that of a few pieces in the middle. */
@Tag("slow")
class PacedMoveTest {
    private static final int TREE_COUNT = 48_000;
    private static final int NEAR_COUNT = 20;

    @AutoClose
    private final Woodland wood = new Woodland(1, 1, release(TREE_COUNT, 0).andThen(world -> {
        for (Entity tree : world.scene().all(TREE)) {
            if (tree.get(NUMBER) < NEAR_COUNT) {
                tree.jumpTo(tree.x() / 10, tree.y() / 10);
            } else {
                tree.jumpTo(tree.x(), tree.y() / 4 - 70);
            }
        }
    }));

    private final SimulatedNode giver = wood.servers().getFirst();

    @Test
    void aLoginWaitsForTheFirstScenery() {
        List<Integer> treeCounts = new ArrayList<>();
        wood.game.onJoin = (world, _) -> treeCounts.add(world.scene().all(TREE).size());
        assertThat(giver.node.lacksScenery()).isTrue();

        wood.cluster.join(1, giver);

        assertThat(treeCounts).containsExactly(TREE_COUNT);
    }

    @Test
    void aMoveIsSpreadOverTicksAndAPlayerSeesNoneOfIt() {
        SimulatedPlayer player = wood.cluster.join(1, giver);
        SimulatedNode taker = wood.start(wood.game.onCreate);
        wood.giveAllTilesTo(giver);
        wood.cluster.runTicks(TICK_RATE);
        List<Long> ids = wood.idsOf(TREE);
        Scene scene = giver.world().scene();

        wood.giveAllTilesTo(taker);
        for (int tick = 0; tick < 6 * TICK_RATE; tick++) {
            long sentBytes = giver.wires.sentBytes;
            int treeCount = scene.all(TREE).size();
            wood.cluster.runTicks(1);
            assertThat(treeCount - scene.all(TREE).size()).isLessThanOrEqualTo(2048);
            assertThat(giver.wires.sentBytes - sentBytes).isLessThan(400_000);
        }

        assertThat(taker.world().scene().all(TREE).size()).isEqualTo(TREE_COUNT);
        assertThat(wood.idsOf(TREE).equals(ids)).isTrue();
        assertThat(player.machine()).isEqualTo(taker);
        assertThat(player.world().entities()).hasSize(NEAR_COUNT + 1);
        assertThat(player.leftIds).isEmpty();
    }
}
