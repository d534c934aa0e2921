package dev.throng.internal.cluster;

import static dev.throng.internal.cluster.SimulatedCluster.TICK_RATE;
import static dev.throng.internal.cluster.ZonedGame.BRAND;
import static dev.throng.internal.cluster.ZonedGame.CARGO;
import static dev.throng.internal.cluster.ZonedGame.CART;
import static dev.throng.internal.cluster.ZonedGame.COLOUR;
import static dev.throng.internal.cluster.ZonedGame.SECRET;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.client.RemoteEntity;
import dev.throng.game.Entity;
import dev.throng.game.Scene;
import dev.throng.internal.cluster.handoff.ClusterCounter;
import dev.throng.internal.cluster.map.TileShape;
import dev.throng.world.Values;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Rows and bytes in ghosts and handoffs. */
class FrontierListsTest {
    private final ZonedGame game = new ZonedGame();
    private final SplittableRandom random = new SplittableRandom(1);

    @AutoClose
    private final SimulatedCluster cluster = new SimulatedCluster(game, TileShape.HEXAGONS, 2, 1);

    private SimulatedNode west;
    private SimulatedNode east;
    private double x;
    private double y;

    @BeforeEach
    void findTheFrontier() {
        boolean firstIsWest = cluster.frontierBetween(cluster.machines.get(0), cluster.machines.get(1)) != null;
        west = cluster.machines.get(firstIsWest ? 0 : 1);
        east = cluster.machines.get(firstIsWest ? 1 : 0);
        x = cluster.frontierBetween(west, east)[0];
        y = cluster.frontierBetween(west, east)[1];
    }

    @Test
    void aGhostIsSentOnlyTheRowsThatChange() {
        Entity cart = spawnFullCart(east.world().scene(), x + 10);
        cluster.runTicks(2 * TICK_RATE);
        long formerBytes = east.wires.sentBytes;
        for (int tick = 0; tick < 20; tick++) {
            cart.moveTo(x + 10 + 3 * (tick % 2), y);
            cart.set(COLOUR, tick).row(CARGO, 50 * tick).set(SECRET, tick + 1);
            cluster.runTicks(1);
        }
        cluster.runTicks(3);

        assertThat(cargoOf(west.world().scene().get(cart.id()))).isEqualTo(cargoOf(cart));
        // The cargo alone is 2,500 bytes.
        assertThat(east.wires.sentBytes - formerBytes).isLessThan(2500);
    }

    @Test
    void ghostsAndViewersKeepUpThroughHandoffsAndBacklogs() {
        SimulatedPlayer watcher = cluster.join(1, west);
        watcher.moveTo(x - 8, y, west);
        cluster.loss = 0.05;
        long id = spawnFullCart(east.world().scene(), x + 8).id();
        for (int round = 0; round < 10; round++) {
            east.isBacklogged = round % 3 == 2;
            for (int tick = 0; tick < 15; tick++) {
                cluster.runTicks(1);
                cluster.ownerOf(id).ifPresent(owner -> change(owner.own(id)));
            }
            east.isBacklogged = false;
            cluster.runTicks(2 * TICK_RATE);

            Entity one = west.world().scene().get(id);
            Entity other = east.world().scene().get(id);
            assertThat(cargoOf(one))
                    .isEqualTo(cargoOf(other))
                    .isEqualTo(cargoOf(watcher.world().find(id)));
            assertThat(one.get(BRAND)).isEqualTo(other.get(BRAND));
        }
        assertThat(west.countOf(ClusterCounter.ENTITY_SENT)).isGreaterThan(3);

        cluster.ownerOf(id).orElseThrow().own(id).moveTo(x + 8, y);
        cluster.runTicks(2 * TICK_RATE);
        RemoteEntity seen = watcher.world().find(id);
        east.own(id).resize(CARGO, 1).row(CARGO, 0).set(COLOUR, 7).set(SECRET, 8);
        east.own(id).despawn();
        cluster.runTicks(TICK_RATE);
        assertThat(cargoOf(seen)).containsExactly(List.of(7L, 8L));
    }

    @Test
    void anAvatarKeepsItsRowsAndStaysInViewAsItsPlayerCrosses() {
        SimulatedPlayer player = cluster.join(1, west);
        player.moveTo(x - 8, y, west);
        Entity cart = spawnFullCart(west.world().scene(), x - 8);
        west.world().scene().setAvatar(player.avatar().owner(), cart);
        long id = cart.id();
        List<List<Long>> cargo = cargoOf(cart);
        cluster.runUntil(() -> player.id() == id);
        cluster.loss = 0.1;
        player.bot = world -> assertThat(cargoOf(world.find(id))).isEqualTo(cargo);

        player.moveTo(x + 8, y, east);
        cluster.runTicks(2 * TICK_RATE);
        player.bot = _ -> {};
        east.own(id).removeRow(CARGO, 990);
        cluster.runTicks(2 * TICK_RATE);

        assertThat(player.leftIds).doesNotContain(id);
        assertThat(cargoOf(player.world().avatar())).hasSize(999).isEqualTo(cargoOf(east.own(id)));
    }

    private Entity spawnFullCart(Scene scene, double atX) {
        Entity cart = scene.spawn(CART, atX, y);
        while (cart.size(CARGO) < CARGO.countMax()) {
            cart.addRow(CARGO).set(COLOUR, random.nextInt(1000)).set(SECRET, random.nextInt(1000));
        }
        return cart;
    }

    private void change(Entity cart) {
        switch (random.nextInt(5)) {
            case 0 -> cart.moveTo(cart.x() > x ? x - 8 : x + 8, y);
            case 1 -> cart.resize(CARGO, random.nextInt(900, 1001));
            case 2 -> {
                byte[] brand = new byte[random.nextInt(BRAND.bytesMax())];
                random.nextBytes(brand);
                cart.set(BRAND, brand);
            }
            default -> cart.row(CARGO, random.nextInt(900)).set(COLOUR, random.nextInt(1000));
        }
    }

    private static List<List<Long>> cargoOf(Values cart) {
        return IntStream.range(0, cart.size(CARGO))
                .mapToObj(index -> cart.row(CARGO, index))
                .map(row -> List.of(row.get(COLOUR), row.get(SECRET)))
                .toList();
    }
}
