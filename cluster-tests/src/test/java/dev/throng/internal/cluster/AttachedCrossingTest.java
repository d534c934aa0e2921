package dev.throng.internal.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.throng.client.RemoteEntity;
import dev.throng.game.Entity;
import dev.throng.game.Game;
import dev.throng.game.GameProvider;
import dev.throng.game.Player;
import dev.throng.game.Scene;
import dev.throng.game.SceneGame;
import dev.throng.game.Views;
import dev.throng.game.World;
import dev.throng.internal.cluster.map.TileShape;
import dev.throng.world.EntityType;
import dev.throng.world.Replication;
import dev.throng.world.Schema;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Entities that are attached, oriented or in pursuit, at a frontier. */
class AttachedCrossingTest {
    private static final EntityType HORSE = new EntityType("horse", new Replication.Goals(0.5)).withOrientation();
    private static final EntityType RIDER = new EntityType("rider", new Replication.DeadReckoning(0.5, 0.2))
            .inThreeDimensions()
            .attachable();

    @AutoClose
    private SimulatedCluster cluster;

    private Consumer<Scene> onCreate = _ -> {};
    private SimulatedNode west;
    private SimulatedNode east;
    private double x;
    private double y;

    @Test
    void aMountAndItsRiderChangeServersTogetherAndAreDrawnTogetherFromBothSides() {
        start();
        List<SimulatedPlayer> watchers = List.of(joinAt(1, -12), joinAt(2, 12));
        Entity horse = sceneOf(west).spawn(HORSE, x - 8, y);
        Entity rider = sceneOf(west).spawn(RIDER, 0, 0);
        horse.setOrientation(1, 0, 0, 1);
        rider.attachTo(horse, -6, 1, 0);
        cluster.runTicks(10);
        horse.travelTo(x + 16, y, 0, 10);

        for (int tick = 0; tick < 60; tick++) {
            cluster.runTicks(1);
            assertThat(cluster.ownerOf(rider.id())).isEqualTo(cluster.ownerOf(horse.id()));
            watchers.forEach(watcher -> assertDrawnApart(watcher, horse.id(), rider.id(), Math.hypot(6, 1)));
        }

        assertThat(east.own(rider.id()).parent()).isSameAs(east.own(horse.id()));
        assertThat(east.own(rider.id()).z()).isCloseTo(1, within(1e-9));
        assertThat(sceneOf(west).get(rider.id()).z()).isCloseTo(1, within(0.01));
        assertThat(watchers.getFirst().world().find(rider.id()).z()).isCloseTo(1, within(0.01));
    }

    @Test
    void aMountWaitsForThePlayerWhoRidesItAndCrossesWithThem() {
        start();
        SimulatedPlayer player = joinAt(1, -8);
        SimulatedPlayer watcher = joinAt(2, 12);
        long riderId = player.id();
        Entity horse = sceneOf(west).spawn(HORSE, x - 8, y);
        player.avatar().attachTo(horse, -4, 0, 0);
        cluster.runTicks(10);
        horse.travelTo(x + 20, y, 0, 10);

        for (int tick = 0; tick < 70; tick++) {
            cluster.runTicks(1);
            assertThat(cluster.ownerOf(riderId)).isEqualTo(cluster.ownerOf(horse.id()));
            assertDrawnApart(player, horse.id(), riderId, 4);
            assertDrawnApart(watcher, horse.id(), riderId, 4);
        }

        assertThat(player.machine()).isSameAs(east);
        assertThat(player.avatar().x()).isCloseTo(x + 16, within(0.01));
    }

    @Test
    void passengersCrossOneByOneAndStayOnBoard() {
        start();
        SimulatedPlayer bow = joinAt(1, -8);
        SimulatedPlayer stern = joinAt(2, -8);
        Entity ferry = sceneOf(west).spawn(HORSE, x - 10, y);
        bow.avatar().attachTo(ferry, 5, 0, 0);
        stern.avatar().attachTo(ferry, -5, 0, 0);
        cluster.runTicks(10);
        ferry.travelTo(x + 18, y, 0, 8);
        boolean wereApart = false;

        for (int tick = 0; tick < 90; tick++) {
            cluster.runTicks(1);
            wereApart |= east.own(bow.id()) != null && west.own(stern.id()) != null;
            assertDrawnApart(bow, bow.id(), stern.id(), 10);
            assertDrawnApart(stern, bow.id(), stern.id(), 10);
        }

        assertThat(wereApart).isTrue();
        assertThat(List.of(bow.avatar().parent(), stern.avatar().parent())).containsOnly(east.own(ferry.id()));
    }

    @Test
    void aRiderOnAGhostIsDetachedWhenItsMountIsDespawned() {
        start();
        Entity horse = sceneOf(east).spawn(HORSE, x + 5, y);
        Entity rider = sceneOf(west).spawn(RIDER, x - 5, y);
        cluster.runTicks(5);
        rider.attachTo(sceneOf(west).get(horse.id()), -10, 0, 0);
        cluster.runTicks(5);
        assertThat(sceneOf(east).get(rider.id()).parent()).isSameAs(horse);

        horse.despawn();
        cluster.runTicks(5);

        assertThat(rider.parent()).isNull();
        assertThat(sceneOf(east).get(rider.id()).parent()).isNull();
    }

    @Test
    void aCycleThatTwoServersMakeAtOnceIsBroken() {
        start();
        Entity one = sceneOf(west).spawn(RIDER, x - 5, y);
        Entity other = sceneOf(east).spawn(RIDER, x + 5, y);
        cluster.runTicks(5);

        one.attachTo(sceneOf(west).get(other.id()), -10, 1, 0);
        other.attachTo(sceneOf(east).get(one.id()), 10, 1, 0);
        cluster.runTicks(40);

        assertThat(one.parent() == null || other.parent() == null).isTrue();
        assertThat(List.of(one.y(), other.y())).allMatch(each -> Math.abs(each - y) < 5);
    }

    @Test
    void whatAGameAttachesAsItsWorldIsMadeStaysAttached() {
        onCreate = scene -> {
            Entity rider = scene.spawn(RIDER, 0, 0);
            rider.attachTo(scene.spawn(HORSE, 30, 30), 40, 0, 0);
        };
        start();

        List<Entity> riders = Stream.of(west, east)
                .flatMap(node -> sceneOf(node).all(RIDER).stream())
                .toList();

        assertThat(riders).hasSize(1);
        assertThat(riders.getFirst().parent().x()).isEqualTo(30);
    }

    @Test
    void aPursuerKeepsItsStoppingDistanceOnTheNextServer() {
        start();
        Entity prey = sceneOf(east).spawn(RIDER, x + 15, y);
        Entity hunter = sceneOf(west).spawn(HORSE, x - 5, y);
        cluster.runTicks(5);

        hunter.pursue(sceneOf(west).get(prey.id()), 10, 3);
        cluster.runTicks(50);

        assertThat(east.own(hunter.id()).distanceTo(prey)).isCloseTo(3, within(1e-3));
    }

    private void start() {
        cluster = new SimulatedCluster(new Riding(), TileShape.HEXAGONS, 2, 1);
        boolean firstIsWest = cluster.frontierBetween(cluster.machines.get(0), cluster.machines.get(1)) != null;
        west = cluster.machines.get(firstIsWest ? 0 : 1);
        east = cluster.machines.get(firstIsWest ? 1 : 0);
        double[] frontier = cluster.frontierBetween(west, east);
        x = frontier[0];
        y = frontier[1];
    }

    private SimulatedPlayer joinAt(long clientId, double offset) {
        SimulatedPlayer player = cluster.join(clientId, west);
        player.moveTo(x + offset, y, offset < 0 ? west : east);
        return player;
    }

    private static Scene sceneOf(SimulatedNode node) {
        return node.world().scene();
    }

    private static void assertDrawnApart(SimulatedPlayer player, long oneId, long otherId, double distance) {
        RemoteEntity one = player.world().find(oneId);
        RemoteEntity other = player.world().find(otherId);
        assertThat(one.extrapolated().distanceTo(other.extrapolated())).isCloseTo(distance, within(1e-6));
        assertThat(one.interpolated().distanceTo(other.interpolated())).isCloseTo(distance, within(1e-6));
    }

    private final class Riding implements GameProvider.Ticked {
        @Override
        public String name() {
            return "riding";
        }

        @Override
        public Schema schema() {
            return new Schema(200, 1.0 / 16).withEntities(HORSE, RIDER);
        }

        @Override
        public Views views() {
            return new Views(50);
        }

        @Override
        public Game create(World world) {
            onCreate.accept(world.scene());
            return new SceneGame() {
                @Override
                public void onJoin(Player player) {
                    world.scene().setAvatar(player, world.scene().spawn(RIDER, 0, 0));
                }
            };
        }
    }
}
