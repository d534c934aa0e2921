package dev.throng.examples.realm;

import static dev.throng.examples.realm.RealmSchema.COUNT;
import static dev.throng.examples.realm.RealmSchema.DROPPED;
import static dev.throng.examples.realm.RealmSchema.HEALTH;
import static dev.throng.examples.realm.RealmSchema.HOME_X;
import static dev.throng.examples.realm.RealmSchema.HOME_Y;
import static dev.throng.examples.realm.RealmSchema.ITEM;
import static dev.throng.examples.realm.RealmSchema.MONSTER;
import static dev.throng.examples.realm.RealmSchema.NODE;
import static dev.throng.examples.realm.RealmSchema.ORE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.client.Bot;
import dev.throng.client.BotProvider;
import dev.throng.client.RemoteEntity;
import dev.throng.game.Entity;
import dev.throng.game.Scene;
import dev.throng.game.Storage;
import dev.throng.testkit.ClusterServer;
import dev.throng.testkit.Frontier;
import dev.throng.testkit.Network;
import dev.throng.testkit.SimulatedClient;
import dev.throng.testkit.SimulatedCluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The realm's trading bots play astride a frontier, and one of their two servers is killed. */
@Tag("slow")
class RealmClusterTest {
    private static final int BOT_COUNT = 10;
    private static final long SEED = Long.getLong("throng.seed", 5);
    private static final Duration TIMEOUT = Duration.ofMinutes(1);
    private static final Network LOSSY = new Network(Duration.ofMillis(2), Duration.ofMillis(20), 0.02);

    private final SimulatedCluster cluster = SimulatedCluster.builder(new Realm())
            .setting(Realm.NODES, 0)
            .setting(Realm.MONSTERS, 0)
            .seed(SEED)
            .start();
    private final ClusterServer survivor = cluster.servers().get(0);
    private final ClusterServer victim = cluster.servers().get(1);
    private final Frontier frontier = cluster.frontierBetween(survivor, victim);
    private final Random random = new Random(SEED);
    private final PausableTraders traders = new PausableTraders();
    private final List<SimulatedClient> bots = new ArrayList<>();
    private final Set<Long> droppedIds = new HashSet<>();

    @AfterEach
    void close() {
        cluster.close();
    }

    @Test
    void nothingIsDoubledOrLost() {
        populate(survivor, -1);
        populate(victim, 1);
        IntStream.range(0, BOT_COUNT).forEach(index -> bots.add(startBot(index, index % 2 == 0 ? survivor : victim)));

        play(400 + random.nextInt(20));
        assertThat(bots).extracting(SimulatedClient::ending).containsOnlyNulls();
        assertThat(bots.stream().mapToInt(SimulatedClient::crossingCount).sum()).isGreaterThan(2 * BOT_COUNT);
        assertThat(droppedIds)
                .as("something was picked up")
                .anyMatch(id -> cluster.servers().stream()
                        .allMatch(server -> server.world().scene().find(id) == null));

        victim.crash();
        cluster.run(Duration.ofSeconds(20));
        for (int index = 0; index < BOT_COUNT; index++) {
            if (bots.get(index).ending() != null) {
                bots.set(index, startBot(index, survivor));
            }
        }
        play(100);

        audit();
    }

    private void populate(ClusterServer server, double distance) {
        Scene scene = server.world().scene();
        double x = frontier.xAt(distance);
        double y = frontier.yAt(distance);
        scene.spawn(NODE, x, y).set(ITEM, ORE).set(COUNT, 3);
        scene.spawn(MONSTER, x, y).set(HEALTH, 100).set(HOME_X, x).set(HOME_Y, y);
    }

    private SimulatedClient startBot(int index, ClusterServer server) {
        traders.playingIndexes.remove(index);
        SimulatedClient bot = server.login(index + 1).network(LOSSY).play(traders, index);
        cluster.runUntil(TIMEOUT, () -> bot.ending() != null || traders.playingIndexes.contains(index));
        assertThat(bot.ending()).isNull();
        return bot;
    }

    /** Throws a hero to one side of the frontier or the other every few ticks, whatever they are doing. */
    private void play(int tickCount) {
        for (int tick = 0; tick < tickCount; tick += 4) {
            RemoteEntity seen = bots.get(tick / 4 % BOT_COUNT).world().avatar();
            Entity hero = seen == null ? null : cluster.find(seen.id());
            double distance = random.nextDouble(-20, 20);
            if (hero != null) {
                hero.jumpTo(frontier.xAt(distance), frontier.yAt(distance));
            }
            cluster.runTicks(4);
            survivor.world().scene().all(DROPPED).forEach(item -> droppedIds.add(item.id()));
        }
    }

    private void audit() {
        traders.isPaused = true;
        cluster.run(Duration.ofSeconds(3));
        Storage storage = survivor.world().storage();
        var totals = new RealmTotals();
        for (long clientId = 1; clientId <= BOT_COUNT; clientId++) {
            storage.readCharacter(clientId, totals::addCharacter, Assertions::fail);
        }
        var isDone = new AtomicBoolean();
        totals.addRecords(storage, () -> isDone.set(true), Assertions::fail);
        cluster.runUntil(TIMEOUT, isDone::get);
        long ground = survivor.world().scene().all(DROPPED).stream()
                .mapToLong(item -> item.get(COUNT))
                .sum();

        assertThat(totals.gold).isEqualTo(totals.earnedGold);
        assertThat(totals.items + ground).isEqualTo(totals.earnedItems);
        assertThat(totals.letterCount).isPositive();
    }

    /** The totals can be added up only while nobody trades. */
    private static final class PausableTraders implements BotProvider {
        final Set<Integer> playingIndexes = new HashSet<>();
        boolean isPaused;
        private final BotProvider traders = new RealmBots.Traders();

        @Override
        public String name() {
            return traders.name();
        }

        @Override
        public byte[] userData(int index) {
            return traders.userData(index);
        }

        @Override
        public Bot create(int index, RandomGenerator random) {
            Bot bot = traders.create(index, random);
            return world -> {
                if (!isPaused && world.avatar() != null) {
                    playingIndexes.add(index);
                    bot.onTick(world);
                }
            };
        }
    }
}
