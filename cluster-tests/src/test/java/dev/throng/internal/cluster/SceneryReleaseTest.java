package dev.throng.internal.cluster;

import static dev.throng.internal.cluster.SimulatedCluster.TICK_RATE;
import static dev.throng.internal.cluster.Woodland.COLLAR;
import static dev.throng.internal.cluster.Woodland.IS_FELLED;
import static dev.throng.internal.cluster.Woodland.NUMBER;
import static dev.throng.internal.cluster.Woodland.TREE;
import static dev.throng.internal.cluster.Woodland.WOLF;
import static dev.throng.internal.cluster.Woodland.release;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.game.Entity;
import dev.throng.game.World;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Servers with one scenery are replaced by servers with another. */
class SceneryReleaseTest {
    @AutoClose
    private Woodland wood;

    @ParameterizedTest
    @CsvSource({"2000, 20, 2500, 30", "2500, 30, 2000, 20"})
    @Tag("slow")
    void aRollAndThenACrashLeaveTheNewScenery(int oldTrees, int oldWolves, int newTrees, int newWolves) {
        wood = new Woodland(3, 1, release(oldTrees, oldWolves));
        wood.stopWolves();
        wood.assertEachExistsOnce(oldTrees, oldWolves);

        wood.rollTo(release(newTrees, newWolves));
        wood.comeToRest();
        wood.assertEachExistsOnce(newTrees, newWolves);

        wood.servers().getFirst().isDead = true;
        wood.comeToRest();
        wood.assertEachExistsOnce(newTrees, newWolves);
    }

    @Test
    @Tag("slow")
    void unchangedPiecesKeepTheirIdsAndStateThroughARollAndItsRollback() {
        wood = new Woodland(2, 1, release(100, 10));
        wood.cluster.runTicks(3 * TICK_RATE);
        wood.stopWolves();
        wood.find(TREE, 5).set(IS_FELLED, true);
        wood.find(TREE, 6).despawn();
        wood.find(COLLAR, 7).despawn();
        wood.find(WOLF, 7).despawn();
        List<Long> treeIds = wood.idsOf(TREE);
        List<Long> wolfIds = wood.idsOf(WOLF);

        wood.rollTo(release(120, 15));
        wood.stopWolves();
        assertThat(wood.idsOf(TREE)).hasSize(119).containsAll(treeIds);
        assertThat(wood.idsOf(WOLF)).hasSize(14).containsAll(wolfIds);

        wood.rollTo(release(100, 10));
        wood.comeToRest();
        assertThat(wood.idsOf(TREE)).isEqualTo(treeIds);
        assertThat(wood.idsOf(WOLF)).isEqualTo(wolfIds);
        assertThat(wood.find(TREE, 5).get(IS_FELLED)).isTrue();
        assertThat(wood.all(COLLAR))
                .hasSize(9)
                .allMatch(collar -> collar.parent().get(NUMBER) == collar.get(NUMBER));
    }

    @Test
    void aPieceThatTheReleaseMovesOrChangesIsReplaced() {
        wood = new Woodland(2, 1, release(20, 2));
        long keptId = wood.find(TREE, 2).id();
        double x = -wood.find(TREE, 0).x();

        wood.rollTo(release(20, 2).andThen(inPlains(world -> {
            world.scene().all(TREE).get(0).jumpTo(x, 3);
            world.scene().all(TREE).get(1).set(IS_FELLED, true);
            world.scene().all(COLLAR).get(0).attachTo(world.scene().all(WOLF).get(0), 0, 2, 0);
        })));
        wood.stopWolves();

        wood.assertEachExistsOnce(20, 2);
        assertThat(wood.find(TREE, 0).x()).isEqualTo(x);
        assertThat(wood.find(TREE, 1).get(IS_FELLED)).isTrue();
        assertThat(wood.find(TREE, 2).id()).isEqualTo(keptId);
        assertThat(wood.find(COLLAR, 0).parent()).isEqualTo(wood.find(WOLF, 0));
        assertThat(wood.find(COLLAR, 0).distanceTo(wood.find(WOLF, 0))).isBetween(1.7, 2.3);
    }

    @Test
    void equalPiecesAreCountedAndWhatTheGameSpawnsLaterIsLeftAlone() {
        wood = new Woodland(1, 1, stack(3));
        Entity planted = wood.servers().getFirst().world().scene().spawn(TREE, 1, 1);
        long plantedId = planted.id();

        wood.rollTo(stack(5));
        assertThat(wood.idsOf(TREE)).hasSize(6).contains(plantedId);
        wood.rollTo(stack(2));
        assertThat(wood.idsOf(TREE)).hasSize(3).contains(plantedId);
    }

    @Test
    void aPieceThatAPlayerOwnsStaysWithThem() {
        wood = new Woodland(1, 1, stack(2));
        SimulatedNode old = wood.servers().getFirst();
        wood.cluster.join(1, old);
        Entity carried = wood.all(TREE).getFirst();
        carried.setOwner(old.world().players().getFirst());
        long carriedId = carried.id();

        SimulatedNode next = wood.start(stack(0));
        old.isDeafToPlayers = true;
        wood.giveAllTilesTo(next);
        wood.cluster.runTicks(TICK_RATE);

        assertThat(wood.idsOf(TREE)).containsExactly(carriedId);
    }

    private static Consumer<World> stack(int count) {
        return inPlains(world -> {
            for (int i = 0; i < count; i++) {
                world.scene().spawn(TREE, 1, 1);
            }
        });
    }

    private static Consumer<World> inPlains(Consumer<World> create) {
        return world -> {
            if (world.atlas().zone().equals("plains")) {
                create.accept(world);
            }
        };
    }
}
