package dev.throng.internal.cluster;

import static dev.throng.game.Storage.Outcome.DURABLE;
import static dev.throng.game.Storage.Outcome.FAILED;
import static dev.throng.internal.cluster.PatchedGame.BLESS;
import static dev.throng.internal.cluster.PatchedGame.BRAND;
import static dev.throng.internal.cluster.PatchedGame.CHEST;
import static dev.throng.internal.cluster.PatchedGame.CHIME;
import static dev.throng.internal.cluster.PatchedGame.GOLD;
import static dev.throng.internal.cluster.PatchedGame.LABEL;
import static dev.throng.internal.cluster.PatchedGame.MARKS;
import static dev.throng.internal.cluster.PatchedGame.PAWN;
import static dev.throng.internal.cluster.PatchedGame.RANK;
import static dev.throng.internal.cluster.PatchedGame.RUNES;
import static dev.throng.internal.cluster.PatchedGame.SHOUT;
import static dev.throng.internal.cluster.PatchedGame.WISP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.game.Entity;
import dev.throng.game.Scene;
import dev.throng.game.Storage;
import dev.throng.game.Transaction;
import dev.throng.internal.cluster.handoff.ClusterCounter;
import dev.throng.internal.cluster.map.TileShape;
import dev.throng.world.EntityType;
import dev.throng.world.EventType;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A server of a game's first release and one of its patch, on either side of a frontier. */
@Tag("slow")
class MixedReleaseTest {
    private static final String SAVES = "SELECT version || ' ' || CAST(data AS TEXT) FROM throng_saves";
    private static final String ENTITY_VERSIONS = "SELECT version FROM throng_entities";

    private final PatchedGame first = new PatchedGame(false, 1);

    @AutoClose
    private final SimulatedCluster cluster = new SimulatedCluster(first, TileShape.HEXAGONS, 0, 1);

    private final SimulatedNode older = cluster.start(first);
    private SimulatedNode newer;
    private PatchedGame patch;
    private double[] frontier;

    /** The direction in x from the frontier to the newer server. */
    private int toNewer;

    @Test
    void ghostsAndTheirListsAreMatchedByNameBothWays() {
        startPatch(2);
        Entity wisp = spawn(newer, WISP);
        wisp.addRow(RUNES).set(RANK, 1);
        List<Entity> chests = List.of(spawn(older, CHEST), spawn(newer, CHEST));
        chests.getLast().set(RANK, 3).addRow(RUNES).set(RANK, 4);
        chests.forEach(chest -> chest.set(GOLD, 5).addRow(MARKS).set(GOLD, 6));
        cluster.runTicks(5);
        wisp.addRow(RUNES).set(RANK, 2);
        chests.getLast().addRow(RUNES).set(RANK, 7);
        chests.forEach(chest -> chest.addRow(MARKS).set(GOLD, 8));
        cluster.runTicks(5);

        Entity ofOlder = sceneOf(newer).get(chests.getFirst().id());
        for (Entity ghost : List.of(ofOlder, sceneOf(older).get(chests.getLast().id()))) {
            assertThat(ghost.is(CHEST)).isTrue();
            assertThat(List.of(
                            ghost.get(GOLD),
                            ghost.row(MARKS, 0).get(GOLD),
                            ghost.row(MARKS, 1).get(GOLD)))
                    .containsExactly(5L, 6L, 8L);
        }
        assertThat(ofOlder.size(RUNES)).isZero();
        assertThat(sceneOf(older).find(wisp.id())).isNull();

        wisp.despawn();
        chests.getLast().despawn();
        cluster.runTicks(5);
        assertThat(sceneOf(older).find(chests.getLast().id())).isNull();
    }

    @Test
    void effectsAreMatchedByNameAndANewOneIsLost() {
        startPatch(2);
        Entity oldPawn = spawn(older, PAWN);
        Entity newPawn = spawn(newer, PAWN);
        cluster.runTicks(5);

        brand(newer, oldPawn, "from the new");
        Scene.PendingEffect blessing = sceneOf(newer).effect(BLESS);
        blessing.fields().addRow(RUNES).set(RANK, 9);
        blessing.sendTo(sceneOf(newer).get(oldPawn.id()));
        brand(older, newPawn, "from the old");
        cluster.runTicks(5);

        assertThat(oldPawn.get(LABEL)).isEqualTo("from the new");
        assertThat(newPawn.get(LABEL)).isEqualTo("from the old");
        assertThat(older.countOf(ClusterCounter.EFFECT_LOST)).isEqualTo(1);
    }

    @Test
    void eventsAroundToViewersAndToGroupsAreMatchedByName() {
        startPatch(2);
        List<Long> oldHeard = hear(join(1, older));
        List<Long> newHeard = hear(join(2, newer));
        Entity oldPawn = spawn(older, PAWN);
        Entity newPawn = spawn(newer, PAWN);
        cluster.runTicks(10);

        sendEachWay(newer, CHIME, newPawn, 0);
        sendEachWay(newer, SHOUT, newPawn, 10);
        sendEachWay(older, SHOUT, oldPawn, 20);
        cluster.runTicks(10);

        assertThat(oldHeard).containsExactlyInAnyOrder(10L, 11L, 12L, 20L, 21L, 22L);
        assertThat(newHeard).containsExactlyInAnyOrder(-1L, -1L, -1L, 10L, 11L, 12L, 20L, 21L, 22L);
    }

    @Test
    void aCharacterIsUpgradedAsItCrossesAndIsStoredUnderTheVersionThatWroteIt() {
        startPatch(2);
        SimulatedPlayer rover = join(1, older);
        rover.avatar().set(LABEL, "Ada");
        List<String> stored = new ArrayList<>();
        cluster.beforeStep = () -> stored.addAll(query(SAVES));

        rover.moveTo(xOf(newer), frontier[1], newer);
        cluster.run(Duration.ofSeconds(2));

        assertThat(rover.avatar().get(GOLD)).isEqualTo(1000);
        assertThat(rover.avatar().get(LABEL)).isEqualTo("Ada");
        assertThat(stored).contains("2 2:1000").doesNotContain("2 1:100", "1 2:1000");
    }

    @Test
    void aCharacterWhoseUpgradeThrowsKeepsItsLatestBytesAndItsVersion() {
        startPatch(2);
        patch.failsToUpgrade = true;
        SimulatedPlayer rover = join(1, older);

        long id = rover.id();
        rover.avatar().moveTo(xOf(newer), frontier[1]);
        cluster.beforeStep = () -> {
            if (older.own(id) != null) {
                older.own(id).set(GOLD, 200 + cluster.clock.nowNs() / SimulatedCluster.TICK_NS);
            }
        };
        cluster.runUntil(() -> newer.countOf(ClusterCounter.PLAYER_RECEIVED) == 1);
        long lastGold = sceneOf(older).get(id).get(GOLD);
        cluster.beforeStep = () -> {};
        cluster.runUntil(() -> rover.ending != null);
        cluster.runTicks(5);

        assertThat(query(SAVES)).containsExactly("1 1:" + lastGold);
    }

    @Test
    void aPersistentEntityIsUpgradedOnceAsItCrosses() {
        startPatch(2);
        Entity chest = spawn(older, CHEST);
        chest.set(GOLD, 5).addRow(MARKS).set(GOLD, 6);

        moveToNewer(chest);
        assertThat(newer.own(chest.id()).get(GOLD)).isEqualTo(50);
        assertThat(newer.own(chest.id()).row(MARKS, 0).get(GOLD)).isEqualTo(6);

        replace(newer, new PatchedGame(true, 2));
        assertThat(chests()).singleElement().returns(50L, loaded -> loaded.get(GOLD));
    }

    @Test
    void aPersistentEntityWhoseUpgradeThrowsStaysStoredAsItWas() {
        startPatch(2);
        patch.failsToUpgrade = true;
        Entity chest = spawn(older, CHEST);
        chest.set(GOLD, 5);
        cluster.runTicks(10);

        chest.moveTo(xOf(newer), frontier[1]);
        cluster.run(Duration.ofSeconds(8));
        assertThat(chests()).isEmpty();
        assertThat(query(ENTITY_VERSIONS)).containsExactly("1");

        replace(newer, new PatchedGame(true, 2));
        assertThat(chests()).singleElement().returns(50L, loaded -> loaded.get(GOLD));
    }

    @Test
    void aGhostOfAnotherSaveVersionCannotBeInATransaction() {
        startPatch(2);
        Entity oldChest = spawn(older, CHEST);
        Entity newChest = spawn(newer, CHEST);
        cluster.runTicks(10);

        assertThat(transact(older, newChest, (ghost, each) -> each.despawn(ghost)))
                .isEqualTo(FAILED);
        assertThat(transact(newer, oldChest, (ghost, each) -> each.despawn(ghost)))
                .isEqualTo(FAILED);
        assertThat(chests()).hasSize(2);
    }

    @Test
    void aGhostFromBeforeAnUpgradeCannotOverwriteIt() {
        startPatch(2);
        Entity chest = spawn(older, CHEST);
        chest.set(GOLD, 5);
        cluster.runTicks(10);
        newer.wires.isStalled = true;
        chest.moveTo(xOf(newer), frontier[1]);
        cluster.runUntil(() -> query(ENTITY_VERSIONS).contains("2"));
        assertThat(chest.exists() && chest.isGhost()).isTrue();

        Storage.Outcome outcome = transact(older, chest, (ghost, each) -> {
            if (ghost.exists()) {
                each.change(ghost).set(GOLD, 6);
            } else {
                each.abort();
            }
        });

        assertThat(outcome).isNotEqualTo(DURABLE);
        assertThat(newer.own(chest.id()).get(GOLD)).isEqualTo(50);
    }

    @Test
    void anOldServerCannotWriteAGhostThatHasNewFields() {
        startPatch(1);
        Entity chest = spawn(newer, CHEST);
        cluster.runTicks(10);

        assertThat(transact(older, chest, (ghost, each) -> each.change(ghost).set(GOLD, 1)))
                .isEqualTo(FAILED);
    }

    @Test
    void anOldServerKeepsTheNewFieldsThatATransactionGivesItsEntity() {
        startPatch(1);
        Entity chest = spawn(older, CHEST);
        cluster.runTicks(10);

        for (int i = 0; i < 2; i++) {
            Storage.Outcome outcome = transact(
                    newer,
                    chest,
                    (ghost, each) -> each.change(ghost)
                            .set(RANK, ghost.get(RANK) + 1)
                            .addRow(RUNES)
                            .set(RANK, 9));
            assertThat(outcome).isEqualTo(DURABLE);
        }
        cluster.runTicks(10);
        moveToNewer(chest);
        Entity arrived = newer.own(chest.id());
        assertThat(arrived.get(RANK)).isEqualTo(2);
        assertThat(arrived.size(RUNES)).isEqualTo(2);

        arrived.set(RANK, 3);
        cluster.run(Duration.ofSeconds(2));
        replace(newer, new PatchedGame(true, 1));
        assertThat(chests()).singleElement().returns(3L, loaded -> loaded.get(RANK));
    }

    @Test
    void anOldServerCannotWriteANewerRecord() {
        startPatch(2);
        List<Storage.Outcome> outcomes = new ArrayList<>();
        for (SimulatedNode server : List.of(older, newer, older)) {
            server.world()
                    .storage()
                    .transact(List.of(), List.of("bank"), each -> each.write("bank", new byte[] {'b'}), outcomes::add);
            cluster.runTicks(8);
        }

        assertThat(outcomes).containsExactly(DURABLE, DURABLE, FAILED);
        assertThat(query(SAVES)).containsExactly("2 b");
    }

    @Test
    void anOldServerLeavesWhatItCannotLoadToANewOne() {
        startPatch(2);
        spawn(newer, WISP);
        spawn(newer, CHEST).set(GOLD, 50);
        cluster.runTicks(10);
        newer.isDead = true;
        cluster.run(Duration.ofSeconds(9));
        assertThat(chests()).isEmpty();

        SimulatedNode next = cluster.start(patch);
        older.isDraining = true;
        cluster.run(Duration.ofSeconds(9));

        assertThat(sceneOf(next).all(WISP)).hasSize(1);
        assertThat(chests()).singleElement().returns(50L, loaded -> loaded.get(GOLD));
    }

    @Test
    void goingBackAndForwardAgainKeepsTheNewFieldsAndTypes() {
        startPatch(1);
        spawn(newer, WISP);
        spawn(newer, CHEST).set(GOLD, 5).set(RANK, 3);
        cluster.runTicks(10);

        newer.stop();
        cluster.runUntil(() -> !sceneOf(older).all(CHEST).isEmpty());
        chests().getFirst().set(GOLD, 6);
        SimulatedNode next = cluster.start(patch);
        cluster.runUntil(() -> next.node.unreadiness() == null);
        older.stop();
        cluster.runTicks(60);

        assertThat(sceneOf(next).all(WISP)).hasSize(1);
        assertThat(chests())
                .singleElement()
                .returns(6L, chest -> chest.get(GOLD))
                .returns(3L, chest -> chest.get(RANK));
    }

    private void startPatch(int saveVersion) {
        patch = new PatchedGame(true, saveVersion);
        newer = cluster.start(patch);
        cluster.runUntil(() -> older.node.unreadiness() == null && newer.node.unreadiness() == null);
        cluster.run(SimulatedCluster.SETTLING_TIME);
        toNewer = cluster.frontierBetween(older, newer) != null ? 1 : -1;
        frontier = toNewer > 0 ? cluster.frontierBetween(older, newer) : cluster.frontierBetween(newer, older);
    }

    /** Kills a server, and has one of this release take all the tiles. */
    private void replace(SimulatedNode server, PatchedGame release) {
        server.isDead = true;
        cluster.start(release);
        older.isDraining = true;
        cluster.run(Duration.ofSeconds(10));
    }

    private double xOf(SimulatedNode side) {
        return frontier[0] + 8 * (side.equals(newer) ? toNewer : -toNewer);
    }

    private Entity spawn(SimulatedNode side, EntityType type) {
        return sceneOf(side).spawn(type, xOf(side), frontier[1]);
    }

    private void moveToNewer(Entity entity) {
        entity.moveTo(xOf(newer), frontier[1]);
        cluster.runUntil(() -> newer.own(entity.id()) != null);
        cluster.runTicks(10);
    }

    /** The player is put in place as they join, before they could cross anywhere else. */
    private SimulatedPlayer join(long clientId, SimulatedNode side) {
        PatchedGame.of(side).entrance = new double[] {xOf(side), frontier[1]};
        SimulatedPlayer rover = cluster.join(clientId, side);
        cluster.runTicks(10);
        assertThat(rover.machine()).isEqualTo(side);
        return rover;
    }

    private static Scene sceneOf(SimulatedNode server) {
        return server.world().scene();
    }

    private static void brand(SimulatedNode from, Entity target, String label) {
        Scene.PendingEffect effect = sceneOf(from).effect(BRAND);
        effect.fields().set(LABEL, label);
        effect.sendTo(sceneOf(from).get(target.id()));
    }

    /** The gold of each shout, and -1 for any other event. */
    private static List<Long> hear(SimulatedPlayer rover) {
        List<Long> heard = new ArrayList<>();
        rover.onEvent = event -> heard.add(event.is(SHOUT) ? event.get(GOLD) : -1L);
        return heard;
    }

    private static void sendEachWay(SimulatedNode from, EventType type, Entity at, long firstGold) {
        List<Consumer<Scene.Event>> ways = List.of(
                event -> event.sendAround(at.x(), at.y(), 0, 25),
                event -> event.sendToViewers(at),
                event -> event.publish("all"));
        for (int i = 0; i < ways.size(); i++) {
            Scene.Event event = sceneOf(from).event(type);
            if (type.equals(SHOUT)) {
                event.fields().set(GOLD, firstGold + i);
            }
            ways.get(i).accept(event);
        }
    }

    private Storage.Outcome transact(SimulatedNode server, Entity entity, BiConsumer<Entity, Transaction> body) {
        List<Storage.Outcome> outcomes = new ArrayList<>();
        Entity ghost = sceneOf(server).get(entity.id());
        server.world()
                .storage()
                .transact(List.of(), List.of(), List.of(ghost), each -> body.accept(ghost, each), outcomes::add);
        cluster.runUntil(() -> !outcomes.isEmpty());
        return outcomes.getFirst();
    }

    private List<Entity> chests() {
        return cluster.machines.stream()
                .filter(SimulatedNode::isRunning)
                .flatMap(server -> sceneOf(server).all(CHEST).stream())
                .toList();
    }

    private List<String> query(String select) {
        try (Connection connection = DriverManager.getConnection(cluster.database.jdbc());
                Statement sql = connection.createStatement();
                ResultSet rows = sql.executeQuery(select)) {
            List<String> found = new ArrayList<>();
            while (rows.next()) {
                found.add(rows.getString(1));
            }
            return found;
        } catch (SQLException failure) {
            throw new AssertionError(failure);
        }
    }
}
