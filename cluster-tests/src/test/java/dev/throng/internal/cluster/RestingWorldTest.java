package dev.throng.internal.cluster;

import static dev.throng.internal.cluster.SimulatedCluster.TICK_RATE;
import static dev.throng.internal.cluster.ZonedGame.BEAST;
import static dev.throng.internal.cluster.ZonedGame.CRATE;
import static dev.throng.internal.cluster.ZonedGame.SECRET;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.throng.game.Entity;
import dev.throng.game.Player;
import dev.throng.internal.cluster.map.TileShape;
import dev.throng.internal.server.tick.scene.HostedScene;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Counts the entities that two servers visit, in a world where nearly all are at rest. */
class RestingWorldTest {
    private static final int CRATE_COUNT = 4000;

    @AutoClose
    private SimulatedCluster cluster;

    private SimulatedNode west;
    private SimulatedNode east;
    private double x;
    private double y;

    @BeforeEach
    void startAmongCrates() {
        var game = new ZonedGame();
        game.onCreate = world -> {
            for (int i = 0; i < CRATE_COUNT; i++) {
                world.scene()
                        .spawn(CRATE, i % 80 * 2.49 - 99, Math.floorDiv(i, 80) * 3.99 - 99)
                        .setHeading(i);
            }
        };
        cluster = new SimulatedCluster(game, TileShape.HEXAGONS, 2, 1);
        boolean firstIsWest = cluster.frontierBetween(cluster.machines.get(0), cluster.machines.get(1)) != null;
        west = cluster.machines.get(firstIsWest ? 0 : 1);
        east = cluster.machines.get(firstIsWest ? 1 : 0);
        double[] frontier = cluster.frontierBetween(west, east);
        x = frontier[0];
        y = frontier[1];
        cluster.register.assignTiles(west.shard, west.node.view().map().owners());
        cluster.runTicks(5 * TICK_RATE);
    }

    @Test
    void restingEntitiesAndGhostsAreNotVisited() {
        for (SimulatedNode machine : cluster.machines) {
            assertThat(ghostIdsOf(machine)).hasSizeGreaterThan(CRATE_COUNT / 20);
            assertThat(machine.world().scene().all(CRATE)).hasSizeGreaterThan(CRATE_COUNT / 4);
        }

        assertThat(visitsIn(5 * TICK_RATE)).isZero();
    }

    @Test
    void aChangedFieldCostsOneVisitOnEachServer() {
        Entity crate = west.world().scene().spawn(CRATE, x - 10, y);
        cluster.runTicks(2 * TICK_RATE);

        crate.set(SECRET, 7);

        assertThat(visitsIn(TICK_RATE)).isEqualTo(2);
        assertThat(east.world().scene().get(crate.id()).get(SECRET)).isEqualTo(7);
    }

    @Test
    void aWalkerAndItsGhostAreVisitedOnlyUntilTheyRest() {
        Entity beast = west.world().scene().spawn(BEAST, x - 12, y);
        beast.travelTo(x - 2, y, 0, 5);
        cluster.runTicks(5);

        // Each server visits it for the frame and as a possible stray, and one to export it or to move its ghost.
        assertThat(visitsIn(TICK_RATE)).isEqualTo(6 * TICK_RATE);
        assertThat(east.world().scene().get(beast.id()).x()).isCloseTo(beast.x(), within(1.0));
        cluster.runTicks(3 * TICK_RATE);
        assertThat(visitsIn(TICK_RATE)).isZero();
    }

    @Test
    void aRestingStrayIsVisitedUntilItsServerCanTakeIt() {
        west.isBacklogged = true;
        long id = west.world().scene().spawn(CRATE, x + 10, y).id();
        cluster.runTicks(2 * TICK_RATE);

        assertThat(visitsIn(TICK_RATE)).isEqualTo(TICK_RATE);
        assertThat(cluster.ownerOf(id)).contains(west);
        west.isBacklogged = false;
        cluster.runTicks(2 * TICK_RATE);

        assertThat(cluster.ownerOf(id)).contains(east);
        assertThat(visitsIn(TICK_RATE)).isZero();
    }

    @Test
    void aRestingEntityIsHandedOffOnceItHasNoOwner() {
        cluster.join(1, west).moveTo(x - 10, y, west);
        Player player = west.world().players().getFirst();
        Entity crate = west.world().scene().spawn(CRATE, x + 10, y);
        crate.setOwner(player);
        cluster.runTicks(2 * TICK_RATE);
        assertThat(visitsIn(TICK_RATE)).isZero();
        assertThat(cluster.ownerOf(crate.id())).contains(west);

        crate.setOwner(null);
        cluster.runTicks(4);

        assertThat(cluster.ownerOf(crate.id())).contains(east);
        cluster.runTicks(2 * TICK_RATE);
        assertThat(ghostIdsOf(west)).contains(crate.id());
    }

    @Test
    void restingGhostsGoWithABrokenPipeAndComeBackWithTheNext() {
        List<Long> ghostIds = ghostIdsOf(east);

        west.wires.breakPipes();
        cluster.runUntil(() -> ghostIdsOf(east).isEmpty());
        cluster.runTicks(TICK_RATE);

        assertThat(ghostIdsOf(east)).isEqualTo(ghostIds);
        assertThat(visitsIn(TICK_RATE)).isZero();
    }

    @Test
    void aServerWithNoLeaseVisitsOnlyWhatItsGameSpawns() {
        west.isCutOff = true;
        cluster.runUntil(() -> west.world().scene().all(CRATE).isEmpty());
        assertThat(ghostIdsOf(west)).isEmpty();
        long visitCount = visitCountOf(west);

        Entity beast = west.world().scene().spawn(BEAST, x, y);
        cluster.runTicks(TICK_RATE);

        assertThat(beast.exists()).isFalse();
        assertThat(visitCountOf(west) - visitCount).isBetween(1L, 2L);
    }

    private long visitsIn(int tickCount) {
        long before = visitCountOf(west) + visitCountOf(east);
        cluster.runTicks(tickCount);
        return visitCountOf(west) + visitCountOf(east) - before;
    }

    private static List<Long> ghostIdsOf(SimulatedNode machine) {
        return machine.world().scene().near(0, 0, 0, 1000, new ArrayList<>()).stream()
                .filter(Entity::isGhost)
                .map(Entity::id)
                .sorted()
                .toList();
    }

    private static long visitCountOf(SimulatedNode machine) {
        return ((HostedScene) machine.world().scene()).visitCount();
    }
}
