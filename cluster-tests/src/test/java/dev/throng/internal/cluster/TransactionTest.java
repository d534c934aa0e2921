package dev.throng.internal.cluster;

import static dev.throng.game.Storage.Outcome.DURABLE;
import static dev.throng.game.Storage.Outcome.FAILED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.game.Game;
import dev.throng.game.GameProvider;
import dev.throng.game.PersistentGame;
import dev.throng.game.Player;
import dev.throng.game.SceneGame;
import dev.throng.game.Storage;
import dev.throng.game.Transaction;
import dev.throng.game.Views;
import dev.throng.game.World;
import dev.throng.internal.cluster.map.TileShape;
import dev.throng.net.Channel;
import dev.throng.net.EndReason;
import dev.throng.net.Message;
import dev.throng.world.Schema;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Two players on two servers put coins in one box. A save is two bytes, and then a byte for each coin. */
class TransactionTest {
    private static final int PURSE_COINS = 200;

    @Test
    void thirtyMailsAtOnceAllLand() throws SQLException {
        try (var run = new Run()) {
            for (int i = 0; i < 30; i++) {
                run.mail(i % 2 + 1, List.of("box"));
            }

            run.cluster.runUntil(() -> run.outcomes.size() == 30);

            assertThat(run.outcomes).containsOnly(DURABLE);
            assertThat(run.purses.values()).containsOnly(PURSE_COINS - 15);
            run.assertAllCoinsStored();
        }
    }

    @Test
    void aPlayerWhoIsAlwaysInATransactionStillCrossesAndThoseLeftBehindFail() throws SQLException {
        try (var run = new Run()) {
            for (int i = 0; i < 100; i++) {
                run.mail(1, List.of());
            }

            run.startCrossing();
            run.cluster.runUntil(() -> run.outcomes.size() == 100);

            assertThat(run.outcomes).startsWith(DURABLE).endsWith(FAILED).isSorted();
            run.cluster.runTicks(30);
            assertThat(run.mover.machine()).isSameAs(run.pair.getLast());
            assertThat(run.purses).containsEntry(1L, PURSE_COINS - Collections.frequency(run.outcomes, DURABLE));
            assertThat(run.cluster.storedItems()).hasSize(run.purses.get(1L) + PURSE_COINS);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"KILL", "STOP_PAST_THE_LEASE", "LOSE_THE_DATABASE"})
    @Tag("slow")
    void noCoinIsDoubledOrLostWhicheverStepAFaultComesAt(InterruptionTest.Fault fault) throws SQLException {
        for (int step = 0; step < 32; step += 2) {
            try (var run = new Run()) {
                int[] stepsLeft = {step};
                SimulatedNode victim = run.pair.get(step % 4 / 2);
                run.cluster.beforeStep = () -> {
                    if (stepsLeft[0]-- == 0) {
                        fault.strike.accept(victim);
                    }
                };
                for (int i = 0; i < 6; i++) {
                    run.mail(i % 2 + 1, List.of("box"));
                }
                run.startCrossing();
                for (int half = 0; half < 14; half++) {
                    run.cluster.run(Duration.ofMillis(500));
                    run.assertAllCoinsStored();
                    victim.lacksDatabase &= half < 8;
                }
            } catch (AssertionError failure) {
                throw new AssertionError("step " + step, failure);
            }
        }
    }

    private static byte[] saveOf(int coinCount) {
        return new byte[Short.BYTES + coinCount];
    }

    private static int coinsIn(byte[] saved, int initialCount) {
        return saved.length == 0 ? initialCount : saved.length - Short.BYTES;
    }

    private static final class Run implements GameProvider.Ticked, AutoCloseable {
        final List<Storage.Outcome> outcomes = new ArrayList<>();

        /** By client id, as the server that last had each player knows them. */
        final Map<Long, Integer> purses = new HashMap<>();

        final SimulatedCluster cluster;
        final List<SimulatedNode> pair;
        final SimulatedPlayer mover;
        private final Map<Long, Rules> worlds = new HashMap<>();
        private final double[] frontier;

        Run() {
            cluster = new SimulatedCluster(this, TileShape.HEXAGONS, 2, 1);
            boolean firstIsWest = cluster.frontierBetween(cluster.machines.get(0), cluster.machines.get(1)) != null;
            pair = List.copyOf(firstIsWest ? cluster.machines : cluster.machines.reversed());
            frontier = cluster.frontierBetween(pair.get(0), pair.get(1));
            mover = cluster.join(1, pair.get(0));
            mover.moveTo(frontier[0] - 9, frontier[1], pair.get(0));
            cluster.join(2, pair.get(1)).moveTo(frontier[0] + 9, frontier[1], pair.get(1));
            cluster.runTicks(25);
        }

        /** Takes a coin from a player, and puts it in each of the boxes. */
        void mail(long clientId, List<String> boxes) {
            worlds.get(clientId).mail(clientId, boxes);
        }

        void startCrossing() {
            mover.avatar().moveTo(frontier[0] + 8, frontier[1]);
        }

        void assertAllCoinsStored() throws SQLException {
            assertThat(cluster.storedItems().size()).isEqualTo(2 * PURSE_COINS);
        }

        @Override
        public String name() {
            return "post";
        }

        @Override
        public Schema schema() {
            return new Schema(100, 0.25).withEntities(ZonedGame.PAWN);
        }

        @Override
        public Views views() {
            return new Views(30);
        }

        @Override
        public int saveVersion() {
            return 1;
        }

        @Override
        public Game create(World world) {
            return new Rules(world);
        }

        @Override
        public void close() {
            cluster.close();
        }

        private final class Rules implements SceneGame, PersistentGame {
            private final World world;
            private final Map<Player, Integer> coins = new HashMap<>();

            Rules(World world) {
                this.world = world;
            }

            void mail(long clientId, List<String> boxes) {
                Player player = world.players().stream()
                        .filter(each -> each.clientId() == clientId)
                        .findAny()
                        .orElseThrow();
                Consumer<Transaction> body = transaction -> {
                    boxes.forEach(box -> transaction.write(
                            box, saveOf(coinsIn(transaction.read(box).bytes(), 0) + 1)));
                    transaction.write(player, saveOf(coins.get(player) - 1));
                    transaction.onDurable(() -> purses.put(clientId, coins.merge(player, -1, Integer::sum)));
                };
                world.storage().transact(List.of(player), boxes, body, outcomes::add);
            }

            @Override
            public void onJoin(Player player, byte[] saved) {
                world.scene().setAvatar(player, world.scene().spawn(ZonedGame.PAWN, 0, 0));
                onCross(player, saved);
            }

            @Override
            public void onCross(Player player, byte[] saved) {
                coins.put(player, coinsIn(saved, PURSE_COINS));
                purses.put(player.clientId(), coins.get(player));
                worlds.put(player.clientId(), this);
            }

            @Override
            public byte[] onSave(Player player) {
                return saveOf(coins.get(player));
            }

            @Override
            public void onLeave(Player player, EndReason reason) {
                coins.remove(player);
            }

            @Override
            public void onMessage(Player player, Channel channel, Message message) {}
        }
    }
}
