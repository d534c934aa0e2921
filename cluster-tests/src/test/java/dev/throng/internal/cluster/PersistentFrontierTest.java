package dev.throng.internal.cluster;

import static dev.throng.game.Storage.Outcome.ABORTED;
import static dev.throng.game.Storage.Outcome.DURABLE;
import static dev.throng.game.Storage.Outcome.FAILED;
import static dev.throng.internal.cluster.TreasureGame.CHEST;
import static dev.throng.internal.cluster.TreasureGame.DEPOSITS;
import static dev.throng.internal.cluster.TreasureGame.GEM;
import static dev.throng.internal.cluster.TreasureGame.GOLD;
import static dev.throng.internal.cluster.TreasureGame.NUMBER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.game.Entity;
import dev.throng.game.Scene;
import dev.throng.game.Transaction;
import dev.throng.world.Values;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Persistent entities that cross a frontier, or are used from beyond it. */
class PersistentFrontierTest {
    @AutoClose
    private final TreasureFrontier site = new TreasureFrontier(1);

    private final SimulatedCluster cluster = site.cluster;
    private final TreasureGame game = site.game;
    private final SimulatedPlayer westerner = site.rovers.getFirst();
    private final SimulatedPlayer easterner = site.rovers.getLast();

    @Test
    void aGhostCanBePickedUpEvenBeforeItIsStored() {
        site.west.lacksDatabase = true;
        Entity fresh = site.spawn(CHEST, 7);
        cluster.runUntil(() -> site.east.world().scene().find(fresh.id()) != null);

        game.pickUp(easterner, fresh.id());
        cluster.runTicks(6);
        site.west.lacksDatabase = false;
        cluster.runTicks(12);

        assertThat(game.outcomes).containsExactly(DURABLE);
        assertThat(site.goldInChests()).containsExactly(50L);
        assertThat(easterner.avatar().get(GOLD)).isEqualTo(107);
        assertThat(westerner.leftIds).contains(fresh.id());
    }

    @Test
    void ofTwoWhoPickUpAChestFromEitherSideOneGetsIt() {
        site.rovers.forEach(rover -> game.pickUp(rover, site.chestId));
        cluster.runTicks(15);

        assertThat(game.outcomes).containsExactly(DURABLE, ABORTED);
        assertThat(site.goldInChests()).isEmpty();
        assertThat(site.goldOfPlayers()).isEqualTo(250);
    }

    @Test
    void depositsFromBothSidesAllLand() {
        for (int i = 0; i < 3; i++) {
            game.deposit(westerner, site.chestId, 1);
            game.deposit(easterner, site.chestId, 10);
        }
        cluster.runUntil(() -> game.outcomes.size() == 6);
        cluster.runTicks(8);

        assertThat(game.outcomes).containsOnly(DURABLE);
        assertThat(site.west.own(site.chestId).get(GOLD)).isEqualTo(83);
        assertThat(easterner.world().find(site.chestId).get(GOLD)).isEqualTo(83);
        for (Values chest :
                List.of(site.west.own(site.chestId), easterner.world().find(site.chestId))) {
            assertThat(IntStream.range(0, chest.size(DEPOSITS))
                            .mapToLong(i -> chest.row(DEPOSITS, i).get(GOLD)))
                    .containsExactlyInAnyOrder(1L, 1L, 1L, 10L, 10L, 10L);
        }
    }

    /** The chest's own server hears only the net effect of both transactions, so it sends no row. */
    @Test
    void aRowThatIsPutInAndTakenOutThroughAGhostCannotBeTakenAgain() {
        site.west.lacksDatabase = true;
        game.transact(easterner, site.chestId, (transaction, ghost) -> {
            transaction.change(ghost).addRow(DEPOSITS).set(GOLD, 10);
            return -10;
        });
        cluster.runUntil(() -> game.outcomes.size() == 1);
        site.east.lacksDatabase = true;
        takeDepositsThroughTheGhost();
        cluster.runTicks(2);
        site.west.own(site.chestId).set(NUMBER, 1);
        cluster.runTicks(3);
        site.east.lacksDatabase = false;
        cluster.runTicks(3);
        site.west.lacksDatabase = false;
        cluster.runTicks(10);

        takeDepositsThroughTheGhost();
        cluster.runUntil(() -> game.outcomes.size() == 3);

        assertThat(easterner.avatar().get(GOLD)).isEqualTo(100);
    }

    private void takeDepositsThroughTheGhost() {
        game.transact(easterner, site.chestId, (transaction, ghost) -> {
            transaction.change(ghost).resize(DEPOSITS, 0);
            return 10L * ghost.size(DEPOSITS);
        });
    }

    @Test
    void aGhostThatLeavesAndReturnsWhileItIsPickedUpIsNotPickedUpAgain() {
        Entity chest = site.west.own(site.chestId);
        Scene east = site.east.world().scene();
        site.east.lacksDatabase = true;
        game.pickUp(easterner, site.chestId);
        cluster.runTicks(2);
        double x = chest.x();
        double y = chest.y();
        site.moveFarWest(chest);
        cluster.runUntil(() -> east.find(site.chestId) == null);
        chest.moveTo(x, y);
        cluster.runUntil(() -> east.find(site.chestId) != null);

        Entity ghost = east.get(site.chestId);
        Consumer<Transaction> take = transaction -> {
            if (ghost.exists()) {
                transaction.despawn(ghost);
            } else {
                transaction.abort();
            }
        };
        site.east.world().storage().transact(List.of(), List.of(), List.of(ghost), take, game.outcomes::add);
        cluster.runTicks(2);
        site.east.lacksDatabase = false;
        cluster.runUntil(() -> game.outcomes.size() == 2);

        assertThat(game.outcomes).containsExactly(DURABLE, ABORTED);
    }

    @Test
    void aGhostThatIsOutOfDateForGoodFailsItsTransaction() {
        site.west.isBacklogged = true;
        game.deposit(westerner, site.chestId, 1);
        cluster.runTicks(5);

        game.pickUp(easterner, site.chestId);
        cluster.runTicks(100);

        assertThat(game.outcomes).containsExactly(DURABLE, FAILED);
        assertThat(site.goldInChests()).containsExactly(51L);
    }

    @Test
    void anEntityIsWrittenByTheServerThatItHasMovedToAndKeepsItsId() {
        site.moveEast(site.west.own(site.chestId));
        cluster.run(Duration.ofSeconds(5));
        site.east.own(site.chestId).set(GOLD, 51);
        cluster.run(Duration.ofSeconds(2));

        site.east.isDead = true;
        cluster.runUntil(() -> !site.goldInChests().isEmpty());

        assertThat(site.goldInChests()).containsExactly(51L);
    }

    @Test
    void anEntityWhoseHandoffIsLostIsLoadedAgain() {
        site.west.own(site.chestId).set(GOLD, 51);
        site.moveEast(site.west.own(site.chestId));
        cluster.beforeStep = () -> site.east.isDead |= site.west.own(site.chestId) == null;
        cluster.runUntil(() -> site.east.isDead);

        cluster.runUntil(() -> !site.goldInChests().isEmpty());

        assertThat(site.goldInChests()).containsExactly(51L);
    }

    @Test
    void aChestsServerHearsThroughTheDatabaseIfTheOneThatTookItDies() {
        game.pickUp(easterner, site.chestId);
        site.east.core.tick();
        site.east.core.store();

        site.east.isDead = true;
        cluster.runTicks(50);

        assertThat(game.outcomes).isEmpty();
        assertThat(site.goldInChests()).isEmpty();
    }

    @Test
    void whatAPlayerOwnsCrossesWithThemOnceItIsStored() {
        Entity carried = site.spawn(CHEST, 7);
        carried.setOwner(westerner.avatar().owner());
        site.moveEast(westerner.avatar());
        cluster.runUntil(() -> site.east.own(carried.id()) != null);
        cluster.runTicks(10);

        game.pickUp(easterner, carried.id());
        cluster.runTicks(5);

        assertThat(game.outcomes).containsExactly(DURABLE);
        assertThat(site.goldInChests()).containsExactly(50L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anEntityThatIsNotPersistentStaysOnItsServerUntilItsTransactionIsAnswered(boolean isCarried) {
        Entity gem = site.spawn(GEM, 7);
        Entity cart = isCarried ? site.spawn(GEM, 0) : gem;
        if (isCarried) {
            gem.attachTo(cart, 1, 0, 0);
        }
        site.west.lacksDatabase = true;
        game.pickUp(westerner, gem.id());
        cluster.runTicks(2);

        site.moveEast(cart);
        cluster.runTicks(5);
        assertThat(gem.isGhost()).isFalse();
        site.west.lacksDatabase = false;
        cluster.runTicks(5);

        assertThat(game.outcomes).containsExactly(DURABLE);
        assertThat(cluster.ownerOf(gem.id())).isEmpty();
    }
}
