package dev.throng.internal.cluster;

import static dev.throng.examples.arena.ArenaSchema.CRATE;
import static dev.throng.examples.arena.ArenaSchema.ITEM;
import static dev.throng.examples.arena.ArenaSchema.NOVA;
import static dev.throng.examples.arena.ArenaSchema.OFFERED;
import static dev.throng.examples.arena.ArenaSchema.PARTNER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.client.LeaveReason;
import dev.throng.client.RemoteEntity;
import dev.throng.examples.arena.Arena;
import dev.throng.game.Entity;
import dev.throng.game.Scene;
import dev.throng.internal.cluster.map.TileShape;
import java.time.Duration;
import java.util.ArrayList;
import java.util.TreeSet;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a player is shown of another server's entities and events, and while crossing to that server. */
class FrontierOrderTest {
    @AutoClose
    private final SimulatedCluster cluster = new SimulatedCluster(new Arena(), TileShape.HEXAGONS, 2, 1);

    private SimulatedNode west;
    private SimulatedNode east;
    private SimulatedPlayer watcher;
    private double x;
    private double y;

    @BeforeEach
    void joinWestOfTheFrontier() {
        boolean firstIsWest = cluster.frontierBetween(cluster.machines.get(0), cluster.machines.get(1)) != null;
        west = cluster.machines.get(firstIsWest ? 0 : 1);
        east = cluster.machines.get(firstIsWest ? 1 : 0);
        x = cluster.frontierBetween(west, east)[0];
        y = cluster.frontierBetween(west, east)[1];
        watcher = cluster.join(1, west);
        watcher.moveTo(x - 15, y, west);
    }

    @Test
    void aGhostLeavesAfterItsLastEventWithItsReasonAndFinalFields() {
        Entity crate = east.world().scene().spawn(CRATE, x + 10, y + 10);
        cluster.runTicks(10);
        RemoteEntity seen = watcher.world().find(crate.id());
        var found = new ArrayList<RemoteEntity>();
        watcher.onEvent = event -> found.add(watcher.world().find(event.get(PARTNER)));

        crate.set(ITEM, NOVA);
        announce(east.world().scene(), crate);
        crate.despawn();
        cluster.runTicks(10);

        assertThat(found).containsExactly(seen);
        assertThat(seen.leaveReason()).isEqualTo(LeaveReason.DESPAWNED);
        assertThat(seen.get(ITEM)).isEqualTo(NOVA);
    }

    @Test
    void anEventFromATaskDoesNotOvertakeItsGhost() {
        var found = new ArrayList<Boolean>();
        watcher.onEvent = event -> found.add(watcher.world().find(event.get(PARTNER)) != null);
        Scene scene = east.world().scene();

        for (int i = 0; i < 10; i++) {
            east.world().post(() -> announce(scene, scene.spawn(CRATE, x + 10, y + 10)));
            cluster.runTicks(5);
        }

        assertThat(found).hasSize(10).containsOnly(true);
    }

    /** From 1, the jump crosses the frontier and hands the entity over. */
    @ParameterizedTest
    @CsvSource({"10, 16", "1, -6"})
    void aGhostsShortJumpIsNotDrawnOnTheWay(long from, long to) {
        Entity crate = east.world().scene().spawn(CRATE, x + from, y + 10);
        cluster.runTicks(10);
        RemoteEntity seen = watcher.world().find(crate.id());
        var drawn = new TreeSet<Long>();

        for (int frame = 0; frame < 60; frame++) {
            if (frame == 5) {
                crate.jumpTo(x + to, y + 10);
            }
            drawn.add(Math.round(seen.interpolated().x() - x));
            drawn.add(Math.round(seen.extrapolated().x() - x));
            cluster.run(Duration.ofMillis(16));
        }

        assertThat(drawn).containsExactlyInAnyOrder(from, to);
    }

    @ParameterizedTest
    @CsvSource({"0, 5", "0.1, 39"})
    void eventsFindTheirEntitiesThroughCrossingsAndDoNotWaitOutTheirTime(double loss, int lateTicksMax) {
        var lateTicks = new ArrayList<Double>();
        var missing = new ArrayList<Long>();
        watcher.onEvent = event -> {
            lateTicks.add(watcher.world().presentTick() - event.tick());
            if (watcher.world().find(event.get(PARTNER)) == null) {
                missing.add(event.tick());
            }
        };
        watcher.gaps.clear();
        cluster.loss = loss;
        int sentCount = 0;

        for (int tick = 0; tick < 400; tick++) {
            SimulatedNode node = cluster.ownerOf(watcher.id()).orElse(null);
            Entity ship = node == null ? null : node.own(watcher.id());
            if (ship != null && ship.owner() != null) {
                ship.moveTo(x + (tick / 40 % 2 == 0 ? 20 : -20), y);
                Entity crate = node.world().scene().spawn(CRATE, x + (node == east ? 10 : -10), y + 20);
                Scene.Event event = node.world().scene().event(OFFERED);
                event.fields().set(PARTNER, crate.id());
                event.sendTo(ship.owner());
                sentCount++;
            }
            cluster.runTicks(1);
        }
        cluster.runTicks(60);

        assertThat(watcher.gaps).hasSizeGreaterThan(7);
        assertThat(missing).isEmpty();
        assertThat(lateTicks).hasSize(sentCount).allMatch(late -> late <= lateTicksMax);
    }

    private static void announce(Scene scene, Entity entity) {
        Scene.Event event = scene.event(OFFERED);
        event.fields().set(PARTNER, entity.id());
        event.sendAround(entity.x(), entity.y(), 0, 60);
    }
}
