package dev.throng.internal.cluster;

import static dev.throng.examples.arena.ArenaSchema.DRONE;
import static dev.throng.examples.arena.ArenaSchema.FIRE;
import static dev.throng.examples.arena.ArenaSchema.HULL;
import static dev.throng.examples.arena.ArenaSchema.HULL_MAX;
import static dev.throng.examples.arena.ArenaSchema.INVENTORY;
import static dev.throng.examples.arena.ArenaSchema.NAME;
import static dev.throng.examples.arena.ArenaSchema.NOVA;
import static dev.throng.examples.arena.ArenaSchema.REPAIR_KIT;
import static dev.throng.examples.arena.ArenaSchema.SAY;
import static dev.throng.examples.arena.ArenaSchema.SCORE;
import static dev.throng.examples.arena.ArenaSchema.SHIP;
import static dev.throng.examples.arena.ArenaSchema.TEXT;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.throng.client.Mirror;
import dev.throng.client.RemoteEntity;
import dev.throng.examples.arena.Arena;
import dev.throng.examples.arena.ArenaBots;
import dev.throng.internal.cluster.map.TileShape;
import dev.throng.net.EndReason;
import dev.throng.world.EntityType;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The arena, on several servers. */
class SeamlessTest {
    @AutoClose
    private SimulatedCluster cluster;

    private SimulatedNode west;
    private SimulatedNode east;
    private double x;
    private double y;

    private void startTwo() {
        cluster = new SimulatedCluster(new Arena(), TileShape.HEXAGONS, 2, 1);
        boolean firstIsWest = cluster.frontierBetween(cluster.machines.get(0), cluster.machines.get(1)) != null;
        west = cluster.machines.get(firstIsWest ? 0 : 1);
        east = cluster.machines.get(firstIsWest ? 1 : 0);
        x = cluster.frontierBetween(west, east)[0];
        y = cluster.frontierBetween(west, east)[1];
    }

    private SimulatedPlayer joinAt(long clientId, double offset) {
        SimulatedPlayer rover = cluster.join(clientId, west);
        rover.moveTo(x + offset, y, offset < 0 ? west : east);
        return rover;
    }

    @Test
    void aPlayerSeesShootsAndIsHeardAcrossAFrontier() {
        startTwo();
        SimulatedPlayer hunter = joinAt(1, -15);
        SimulatedPlayer prey = joinAt(2, 6);
        hunter.avatar().setHeading(0);
        assertThat(hunter.world().find(prey.id()).get(NAME)).isEqualTo("rover 2");
        assertThatThrownBy(() -> west.world().scene().get(prey.id()).set(HULL, 1))
                .hasMessageContaining("ghost");

        hunter.world().input().set(FIRE, true);
        cluster.runTicks(2);
        hunter.world().input().set(FIRE, false);
        Mirror.Call say = hunter.world().request(SAY);
        say.fields().set(TEXT, "got you");
        say.send(_ -> {}, Assertions::fail);
        cluster.runTicks(20);

        assertThat(List.of(
                        prey.avatar().get(HULL), hunter.world().find(prey.id()).get(HULL)))
                .containsOnly(HULL_MAX - 1L);
        assertThat(prey.events).singleElement().returns("got you", event -> event.get(TEXT));
    }

    @Test
    void aShipThatCrossesKeepsItsStateAndStaysTheSameShipToAll() {
        startTwo();
        SimulatedPlayer walker = joinAt(1, -20);
        SimulatedPlayer watcher = joinAt(2, 25);
        RemoteEntity own = walker.world().avatar();
        RemoteEntity seen = watcher.world().find(own.id());
        walker.avatar().set(SCORE, 77).set(INVENTORY, NOVA, NOVA, NOVA, NOVA, NOVA, REPAIR_KIT);
        walker.avatar().setVelocity(20, 0);
        walker.gaps.clear();
        walker.leftIds.clear();
        watcher.leftIds.clear();

        double lastX = own.x();
        for (int tick = 0; tick < 40; tick++) {
            cluster.runTicks(1);
            assertThat(own.x() - lastX).isBetween(-0.3, 2.3);
            lastX = own.x();
        }

        assertThat(walker.machine()).isSameAs(east);
        assertThat(walker.avatar().x()).isCloseTo(x + 20, within(2.1));
        assertThat(walker.world().avatar()).isSameAs(own);
        assertThat(List.of(own.get(SCORE), (long) own.size(INVENTORY))).containsExactly(77L, 6L);
        assertThat(watcher.world().find(own.id())).isSameAs(seen);
        assertThat(walker.leftIds).doesNotContain(own.id(), watcher.id());
        assertThat(walker.gaps).singleElement().isIn(1L, 2L);
    }

    @Test
    void oneWhoLingersAtAFrontierIsNotPassedToAndFro() {
        startTwo();
        SimulatedPlayer rover = joinAt(1, -10);
        rover.gaps.clear();

        for (int i = 0; i < 20; i++) {
            rover.avatar().moveTo(x + (i % 2 == 0 ? 2 : -2), y);
            cluster.runTicks(5);
        }

        assertThat(rover.gaps).isEmpty();
        assertThat(rover.handoffClient.connectionCount()).isEqualTo(2);
    }

    @ParameterizedTest
    @EnumSource(TileShape.class)
    void roamingBotsKeepToTheirConnectionsAndNothingIsDoubledOrLost(TileShape shape) {
        cluster = new SimulatedCluster(new Arena().withExtent(160), shape, 6, 2);
        long droneCount = countOwn(DRONE);
        List<SimulatedPlayer> rovers = addPilots(20);
        cluster.loss = 0.05;

        for (int tick = 0; tick < 600; tick++) {
            cluster.runTicks(1);
            for (SimulatedPlayer rover : rovers) {
                assertThat(rover.ending).isNull();
                assertThat(rover.world().entities().stream()
                                .filter(entity -> entity.is(SHIP))
                                .map(ship -> ship.get(NAME)))
                        .doesNotHaveDuplicates();
                cluster.ownerOf(rover.id());
            }
        }

        assertThat(rovers.stream().flatMap(rover -> rover.gaps.stream())).hasSizeGreaterThan(60);
        assertThat(rovers.stream().mapToInt(rover -> rover.connectionsMax).max().orElseThrow())
                .isBetween(3, shape.cornerCount);
        assertThat(droneCount).isEqualTo(5);
        cluster.runUntil(() -> countOwn(DRONE) == droneCount && countOwn(SHIP) == rovers.size());
    }

    @Test
    void aNewServerTakesLoadAndADrainingOneGivesAllAway() {
        cluster = new SimulatedCluster(new Arena(), TileShape.HEXAGONS, 1, 3);
        SimulatedNode old = cluster.machines.getFirst();
        long droneCount = countOwn(DRONE);
        List<SimulatedPlayer> rovers = addPilots(24);

        SimulatedNode young = cluster.start("1", List.of("main"));
        cluster.runUntil(() -> young.world().players().size() >= 8);
        old.isDraining = true;
        cluster.runUntil(() -> young.world().players().size() == rovers.size()
                && young.world().scene().all(DRONE).size() == droneCount);

        assertThat(old.node.view().map().owners()).containsOnly(young.node.number());
        assertThat(rovers).allMatch(rover -> rover.ending == null);
    }

    @Test
    void aServerThatLosesItsLeaseGivesUpItsPlayersBeforeItsTilesAreTaken() {
        startTwo();
        SimulatedPlayer rover = joinAt(1, -20);
        SimulatedPlayer watcher = joinAt(2, 20);
        long shipId = rover.id();
        int number = west.node.number();

        west.isCutOff = true;
        cluster.runUntil(() -> IntStream.of(east.node.view().map().owners()).noneMatch(owner -> owner == number));

        assertThat(rover.ending.text()).contains("lost its place");
        assertThat(west.world().scene().all(DRONE)).isEmpty();
        cluster.runTicks(5);
        assertThat(watcher.world().find(shipId)).isNull();
        west.isCutOff = false;
        cluster.runUntil(() -> IntStream.of(east.node.view().map().owners()).anyMatch(owner -> owner > 2));
    }

    @Test
    void whileTheDatabaseIsAwayAPlayerStaysOnTheirServer() {
        startTwo();
        SimulatedPlayer rover = joinAt(1, -20);
        west.lacksDatabase = true;
        cluster.runTicks(30);

        rover.avatar().moveTo(x + 20, y);
        cluster.runTicks(60);
        assertThat(rover.machine()).isSameAs(west);
        west.lacksDatabase = false;
        cluster.runTicks(20);

        assertThat(rover.machine()).isSameAs(east);
    }

    private List<SimulatedPlayer> addPilots(int count) {
        List<SimulatedPlayer> rovers = IntStream.range(0, count)
                .mapToObj(i -> cluster.join(i + 1L, cluster.machines.get(i % cluster.machines.size())))
                .toList();
        rovers.forEach(rover -> rover.bot = new ArenaBots().create(0, cluster.random.split()));
        return rovers;
    }

    private long countOwn(EntityType type) {
        return cluster.machines.stream()
                .mapToLong(machine -> machine.world().scene().all(type).size())
                .sum();
    }

    @Test
    void aSecondLoginElsewhereEndsTheFirstAndLosesNothing() {
        startTwo();
        SimulatedPlayer first = joinAt(1, -20);
        first.avatar().set(SCORE, 5);
        long startNs = cluster.clock.nowNs();

        SimulatedPlayer second = cluster.join(1, east);

        assertThat(first.ending.reason()).isEqualTo(EndReason.REPLACED);
        assertThat(second.world().avatar().get(SCORE)).isEqualTo(5);
        assertThat(cluster.clock.nowNs() - startNs).isLessThan(SECONDS.toNanos(1));
    }

    @Test
    void oneWhoCannotReachTheNextServerIsToldInTheEnd() {
        startTwo();
        SimulatedPlayer rover = joinAt(1, -20);
        east.isDeafToPlayers = true;

        rover.avatar().moveTo(x + 20, y);
        cluster.run(Duration.ofSeconds(20));
        assertThat(rover.ending).isNull();
        cluster.runUntil(() -> rover.ending != null);

        assertThat(rover.ending.text()).contains("could not be taken");
    }

    @Test
    void aClientThatNeverSaysItIsReadyCannotStayOnAnotherServersTile() {
        startTwo();
        var shirker = new SimulatedPlayer(cluster, 1, west, true);
        cluster.runUntil(() -> !west.world().players().isEmpty());
        west.world().scene().avatarOf(west.world().players().getFirst()).moveTo(x + 40, y);

        cluster.run(Duration.ofSeconds(29));
        assertThat(shirker.ending).isNull();
        cluster.run(Duration.ofSeconds(3));

        assertThat(shirker.ending.reason()).isEqualTo(EndReason.OVERLOADED);
    }
}
