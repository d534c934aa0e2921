package dev.throng.internal.cluster;

import static dev.throng.internal.cluster.TreasureGame.CHEST;
import static dev.throng.internal.cluster.TreasureGame.DEPOSITS;
import static dev.throng.internal.cluster.TreasureGame.GOLD;
import static dev.throng.internal.cluster.TreasureGame.NUMBER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.game.Entity;
import dev.throng.game.Scene;
import dev.throng.game.Storage;
import dev.throng.internal.cluster.map.TileShape;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A hundred seeded chests in each zone, while servers come and go. */
class PersistentTilesTest {
    private static final List<Long> ALL = LongStream.range(0, 100).boxed().toList();

    private final TreasureGame game = new TreasureGame();

    @AutoClose
    private final SimulatedCluster cluster;

    PersistentTilesTest() {
        game.onCreate = world -> ALL.forEach(i -> world.scene()
                .spawn(CHEST, (double) (i % 10 * 20 - 90), (double) (i / 10 * 20 - 90))
                .set(NUMBER, i));
        cluster = new SimulatedCluster(game, TileShape.HEXAGONS, 2, 1);
        cluster.runTicks(20);
        assertEachOnceWith(0);
        chestsIn(0).forEach(chest -> chest.set(GOLD, 1));
        chestsIn(1).forEach(chest -> chest.set(GOLD, 1));
    }

    @Test
    void theyMoveWithTheirTilesToANewServerAndOffOneThatDrains() {
        List<Long> ids = chestsIn(0).stream().map(Entity::id).toList();
        SimulatedNode third = cluster.start("1", game.zones());

        cluster.machines.getFirst().isDraining = true;
        cluster.run(Duration.ofSeconds(12));

        assertThat(cluster.machines.getFirst().core.worlds())
                .allMatch(world -> world.scene().all(CHEST).isEmpty());
        assertThat(third.world().scene().all(CHEST)).isNotEmpty();
        assertThat(chestsIn(0)).map(Entity::id).containsExactlyInAnyOrderElementsOf(ids);
        assertEachOnceWith(1);
    }

    @Test
    void aDeadServersAreLoadedAsSoonAsItsTilesHaveMoved() {
        cluster.run(Duration.ofSeconds(2));

        cluster.machines.getFirst().isDead = true;
        cluster.run(SimulatedCluster.LEASE.plusSeconds(3));

        assertEachOnceWith(1);
    }

    @Test
    void whatWasSpawnedInACopyOfAZoneThatSavedNothingIsGoneOnceThatCopyServes() {
        for (int i = 0; i < 2; i++) {
            SimulatedNode standby = cluster.machines.get(i);
            Scene copy = standby.core.worlds().get(1).scene();
            if (copy.all(CHEST).isEmpty()) {
                copy.spawn(CHEST, 0, 0);
                cluster.run(Duration.ofSeconds(2));
                cluster.machines.get(1 - i).isDead = true;
            }
        }

        cluster.run(SimulatedCluster.LEASE.plusSeconds(3));

        assertEachOnceWith(1);
    }

    @Test
    void aServerThatWakesPastItsLeaseOverwritesNothing() {
        cluster.machines.getFirst().pauseFor(Duration.ofSeconds(8));
        cluster.run(Duration.ofSeconds(6));
        chestsIn(0).forEach(chest -> chest.set(GOLD, 2));
        chestsIn(1).forEach(chest -> chest.set(GOLD, 2));
        cluster.run(Duration.ofSeconds(6));

        cluster.machines.getLast().isDead = true;
        cluster.run(Duration.ofSeconds(8));

        assertEachOnceWith(2);
    }

    @Test
    void whenEveryLeaseIsLostTheyAreSavedAndLoadedAgain() {
        cluster.machines.forEach(machine -> machine.isCutOff = true);
        cluster.run(SimulatedCluster.LEASE.plusSeconds(1));
        assertThat(chestsIn(0)).isEmpty();

        cluster.machines.forEach(machine -> machine.isCutOff = false);
        cluster.run(Duration.ofSeconds(8));

        assertEachOnceWith(1);
    }

    @Test
    @Tag("slow")
    void aStopLosesNoChangeThatWasStillToBeWritten() {
        cluster.machines.getFirst().stop();
        cluster.run(Duration.ofSeconds(3));

        assertEachOnceWith(1);
    }

    @Test
    void aFieldThatIsSetDuringATransactionSurvivesTheMoveOfItsZone() {
        SimulatedNode home = cluster.machines.stream()
                .filter(machine ->
                        !machine.core.worlds().get(1).scene().all(CHEST).isEmpty())
                .findAny()
                .orElseThrow();
        Entity chest = chestsIn(1).getFirst();
        long number = chest.get(NUMBER);
        home.lacksDatabase = true;
        Storage storage = home.core.worlds().get(1).storage();
        storage.transact(
                List.of(), List.of(), List.of(chest), each -> each.change(chest).addRow(DEPOSITS), game.outcomes::add);
        cluster.runTicks(2);
        chest.set(GOLD, 7);

        home.isDraining = true;
        cluster.run(Duration.ofSeconds(2));
        home.lacksDatabase = false;
        cluster.run(Duration.ofSeconds(4));

        assertThat(game.outcomes).containsExactly(Storage.Outcome.DURABLE);
        assertThat(chestsIn(1))
                .filteredOn(each -> each.get(NUMBER) == number)
                .singleElement()
                .isNotSameAs(chest)
                .returns(7L, moved -> moved.get(GOLD))
                .returns(1, moved -> moved.size(DEPOSITS));
    }

    @Test
    @Tag("slow")
    void noneIsDoubledOrLostThroughRandomStartsStopsPausesAndCrashes() {
        for (int round = 0; round < 12; round++) {
            List<SimulatedNode> running =
                    cluster.machines.stream().filter(SimulatedNode::isRunning).toList();
            SimulatedNode victim = running.get(cluster.random.nextInt(running.size()));
            cluster.start("1", game.zones());
            // The fault comes while the new server gets its tiles, and while chests cross the frontiers.
            cluster.runTicks(40 + cluster.random.nextInt(100));
            chestsIn(0)
                    .forEach(chest -> chest.moveTo(cluster.random.nextInt(-99, 99), cluster.random.nextInt(-99, 99)));
            cluster.runTicks(cluster.random.nextInt(4));
            if (round % 3 == 0) {
                victim.stop();
            } else if (round % 3 == 1) {
                victim.pauseFor(Duration.ofSeconds(7));
                cluster.run(Duration.ofSeconds(8));
            }
            victim.isDead = true;
            cluster.run(Duration.ofSeconds(12));
            cluster.runUntil(() -> chestsIn(0).size() >= ALL.size());

            assertEachOnceWith(1);
        }
    }

    @Test
    void aRowWithDamagedFieldsTakesOnlyItsOwnEntityOutOfTheScene() throws SQLException {
        cluster.run(Duration.ofSeconds(2));
        String ofCity = " WHERE world = '1/city'";
        runSql("UPDATE throng_entities SET epoch = epoch + 1" + ofCity);
        runSql("UPDATE throng_entities SET data = x'ffffffff' WHERE id = (SELECT min(id) FROM throng_entities" + ofCity
                + ")");

        chestsIn(1).forEach(chest -> chest.set(GOLD, 2));
        cluster.run(Duration.ofSeconds(2));

        assertThat(chestsIn(1)).hasSize(99).map(chest -> chest.get(GOLD)).containsOnly(1L);
    }

    @Test
    @Tag("slow")
    void aRowWithANegativeVersionIsNotLoaded() throws SQLException {
        cluster.run(Duration.ofSeconds(2));
        runSql("UPDATE throng_entities SET version = -2000000000"
                + " WHERE id = (SELECT min(id) FROM throng_entities WHERE world = '1/city')");

        cluster.machines.forEach(machine -> machine.isDead = true);
        cluster.start("1", game.zones());
        cluster.runUntil(() -> !chestsIn(1).isEmpty());

        assertThat(chestsIn(1)).hasSize(99);
    }

    private void runSql(String statement) throws SQLException {
        try (Connection connection = DriverManager.getConnection(cluster.database.jdbc());
                Statement sql = connection.createStatement()) {
            assertThat(sql.executeUpdate(statement)).isPositive();
        }
    }

    private void assertEachOnceWith(long gold) {
        for (int zone = 0; zone < 2; zone++) {
            assertThat(chestsIn(zone)).map(chest -> chest.get(NUMBER)).containsExactlyInAnyOrderElementsOf(ALL);
            assertThat(chestsIn(zone)).map(chest -> chest.get(GOLD)).containsOnly(gold);
        }
    }

    private List<Entity> chestsIn(int zone) {
        return cluster.machines.stream()
                .filter(SimulatedNode::isRunning)
                .flatMap(machine -> machine.core.worlds().get(zone).scene().all(CHEST).stream())
                .toList();
    }
}
