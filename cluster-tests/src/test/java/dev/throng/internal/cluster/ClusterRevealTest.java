package dev.throng.internal.cluster;

import static dev.throng.internal.cluster.SimulatedCluster.TICK_RATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.throng.client.LeaveReason;
import dev.throng.client.RemoteEntity;
import dev.throng.game.Entity;
import dev.throng.game.Game;
import dev.throng.game.GameProvider;
import dev.throng.game.Player;
import dev.throng.game.Scene;
import dev.throng.game.SceneGame;
import dev.throng.game.Views;
import dev.throng.game.World;
import dev.throng.internal.cluster.map.TileGrid;
import dev.throng.internal.cluster.map.TileShape;
import dev.throng.world.EntityType;
import dev.throng.world.EventType;
import dev.throng.world.Field;
import dev.throng.world.Replication;
import dev.throng.world.Schema;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Reveals, group fields and events for viewers on three servers, each of which has a third of a wide world. */
@Tag("slow")
class ClusterRevealTest {
    private static final double WEST = -450;
    private static final double EAST = 450;
    private static final Field.Whole NUMBER = new Field.Whole("number", 0, 9999);
    private static final Field.Whole PLAN = new Field.Whole("plan", 0, 9999);
    private static final Field.Flag HIDDEN = new Field.Flag("hidden");
    private static final EntityType HERO = new EntityType("hero", new Replication.DeadReckoning(1, 1))
            .withFields(NUMBER)
            .withGroupFields(PLAN)
            .withServerFields(HIDDEN);
    private static final EntityType WEATHER = new EntityType("weather", new Replication.DeadReckoning(1, 1));
    private static final EventType DEED = EventType.reliable("deed", NUMBER);

    @AutoClose
    private final SimulatedCluster cluster = new SimulatedCluster(new WideGame(), TileShape.RECTANGLES, 3, 1);

    private final SimulatedNode west = cluster.machines.get(0);
    private final SimulatedNode middle = cluster.machines.get(1);
    private final SimulatedNode east = cluster.machines.get(2);
    private SimulatedPlayer friend;
    private SimulatedPlayer stranger;

    private static final class WideGame implements GameProvider.Ticked {
        @Override
        public String name() {
            return "wide";
        }

        @Override
        public Schema schema() {
            return new Schema(500, 0.25).withEntities(HERO, WEATHER).withEvents(DEED);
        }

        @Override
        public Views views() {
            return new Views(30).withFilter((_, _, entity) -> !(entity.is(HERO) && entity.get(HIDDEN)));
        }

        @Override
        public Game create(World world) {
            Scene scene = world.scene();
            scene.spawn(WEATHER, 0, 400).revealToAll();
            return new SceneGame() {
                @Override
                public void onJoin(Player player) {
                    if (scene.all(HERO).stream().noneMatch(hero -> player.equals(hero.owner()))) {
                        scene.setAvatar(player, scene.spawn(HERO, WEST, 0));
                    }
                }
            };
        }
    }

    @BeforeEach
    void divideTheWorldAndJoinInTheWest() {
        TileGrid grid = west.node.tileGrid();
        int[] owners = new int[grid.count()];
        for (int x = -500; x <= 500; x += 5) {
            for (int y = -500; y <= 500; y += 5) {
                owners[grid.tileAt(x, y)] = (x < -170 ? west : x < 170 ? middle : east).node.number();
            }
        }
        cluster.register.assignTiles(west.shard, owners);
        cluster.runTicks(5 * TICK_RATE);
        friend = cluster.join(1, west);
        stranger = cluster.join(2, west);
        west.world().atlas().subscribe(friend.avatar().owner(), "Zoë's party");
    }

    @Test
    void aFarServerHasAGhostOnlyWhileTheEntityIsRevealed() {
        Entity hero = east.world().scene().spawn(HERO, EAST, 0);
        cluster.runTicks(5);
        assertThat(west.world().scene().find(hero.id())).isNull();

        hero.revealTo(friend.avatar().owner());
        hero.set(NUMBER, 7);
        cluster.runTicks(5);
        assertThat(friend.world().find(hero.id()).get(NUMBER)).isEqualTo(7);
        assertThat(stranger.world().find(hero.id())).isNull();

        hero.set(HIDDEN, true);
        cluster.runTicks(5);
        assertThat(friend.world().find(hero.id())).isNull();

        hero.stopRevealingTo(friend.avatar().owner());
        cluster.runTicks(5);
        assertThat(west.world().scene().find(hero.id())).isNull();
    }

    @Test
    void sceneryThatIsRevealedToAllIsSeenOnceFromEverywhere() {
        stranger.moveTo(EAST, 0, east);

        assertThat(List.of(friend, stranger))
                .allSatisfy(player -> assertThat(player.world().entities())
                        .filteredOn(entity -> entity.is(WEATHER))
                        .hasSize(1));
    }

    @Test
    void aRevealAndAGroupHoldThroughHandoffsOfTheEntityAndOfThePlayer() {
        Entity hero = east.world().scene().spawn(HERO, EAST, 300);
        long id = hero.id();
        hero.revealTo("Zoë's party");
        hero.revealTo(stranger.avatar().owner());
        hero.setGroup("Zoë's party");
        cluster.runTicks(5);
        List<SimulatedNode> nodes = List.of(west, middle, east);
        int plan = 0;

        for (int place : new int[] {1, 0, 2}) {
            cluster.ownerOf(id).orElseThrow().own(id).jumpTo((place - 1) * EAST, 300);
            cluster.runTicks(TICK_RATE);
            nodes.get(place).own(id).set(PLAN, ++plan);
            int next = (place + 1) % 3;
            friend.moveTo((next - 1) * EAST, 0, nodes.get(next));
            stranger.moveTo((next - 1) * EAST, -300, nodes.get(next));
            cluster.runTicks(TICK_RATE);

            assertThat(friend.world().find(id).get(PLAN)).isEqualTo(plan);
            assertThat(friend.world().find(id).extrapolated().x()).isEqualTo((place - 1) * EAST);
            assertThat(stranger.world().find(id).get(PLAN)).isZero();
        }

        assertThat(List.of(friend, stranger))
                .allSatisfy(player -> assertThat(player.leftIds).doesNotContain(id));
        friend.machine().world().atlas().unsubscribe(friend.avatar().owner(), "Zoë's party");
        cluster.runTicks(5);
        assertThat(friend.world().find(id)).isNull();
    }

    @Test
    void anEventReachesAGhostsViewersFromItsFirstTickToItsDespawn() {
        Scene scene = east.world().scene();
        Entity hero = scene.spawn(HERO, EAST, 0);
        var numbers = new ArrayList<Long>();
        friend.onEvent = _ -> numbers.add(friend.world().find(hero.id()).get(NUMBER));

        hero.set(NUMBER, 1);
        announce(scene, hero, 1);
        hero.revealTo("Zoë's party");
        cluster.runTicks(5);
        RemoteEntity seen = friend.world().find(hero.id());
        hero.set(NUMBER, 2);
        announce(scene, hero, 2);
        hero.despawn();
        announce(scene, hero, 3);
        cluster.runTicks(10);

        assertThat(heardBy(friend)).containsExactly(1L, 2L, 3L);
        assertThat(numbers).containsExactly(1L, 2L, 2L);
        assertThat(seen.leaveReason()).isEqualTo(LeaveReason.DESPAWNED);
        assertThat(stranger.events).isEmpty();
    }

    @Test
    void anEventForAGhostsViewersReachesThoseOnBothSidesUnlessItIsHidden() {
        double[] frontier = cluster.frontierBetween(west, middle);
        friend.moveTo(frontier[0] - 12, frontier[1], west);
        stranger.moveTo(frontier[0] + 14, frontier[1], middle);
        Entity hero = middle.world().scene().spawn(HERO, frontier[0] + 12, frontier[1]);
        cluster.runTicks(5);
        Entity ghost = west.world().scene().get(hero.id());

        announce(west.world().scene(), ghost, 1);
        cluster.runTicks(5);
        announce(middle.world().scene(), hero, 2);
        cluster.runTicks(5);
        hero.set(HIDDEN, true);
        announce(middle.world().scene(), hero, 3);
        cluster.runTicks(5);

        assertThatThrownBy(ghost::revealToAll).hasMessageContaining("is a ghost");
        assertThat(heardBy(friend)).containsExactly(1L, 2L);
        assertThat(heardBy(stranger)).containsExactly(1L, 2L);
    }

    @Test
    void aPlayerWhoCrossesHearsNoEventTwiceAndMissesAtMostTheTicksOfTheCrossing() {
        double[] frontier = cluster.frontierBetween(west, middle);
        friend.moveTo(frontier[0] - 20, frontier[1], west);
        Entity hero = west.world().scene().spawn(HERO, WEST, 300);
        hero.revealToAll();
        cluster.runTicks(5);
        friend.gaps.clear();

        for (int tick = 0; tick < 160; tick++) {
            Entity avatar = cluster.ownerOf(friend.id())
                    .map(node -> node.own(friend.id()))
                    .orElse(null);
            if (avatar != null) {
                avatar.moveTo(frontier[0] + (tick / 40 % 2 == 0 ? 20 : -20), frontier[1]);
            }
            announce(west.world().scene(), hero, tick);
            cluster.runTicks(1);
        }
        cluster.runTicks(TICK_RATE);

        assertThat(friend.gaps).hasSize(4);
        assertThat(heardBy(friend)).doesNotHaveDuplicates().isSorted().hasSizeGreaterThanOrEqualTo(160 - 2 * 4);
        assertThat(heardBy(stranger)).hasSize(160);
    }

    private static void announce(Scene scene, Entity entity, long number) {
        Scene.Event event = scene.event(DEED);
        event.fields().set(NUMBER, number);
        event.sendToViewers(entity);
    }

    private static List<Long> heardBy(SimulatedPlayer player) {
        return player.events.stream().map(event -> event.get(NUMBER)).toList();
    }
}
