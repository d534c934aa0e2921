package dev.throng.internal.cluster;

import static dev.throng.internal.cluster.TreasureGame.CHEST;
import static dev.throng.internal.cluster.TreasureGame.NUMBER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.game.Entity;
import dev.throng.game.Transaction;
import dev.throng.internal.cluster.map.ClusterView;
import dev.throng.internal.cluster.map.TileShape;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Servers die, pause, and lose etcd, each other and the database in seeded, overlapping ways. All the while, each
 * server that believes that it owns one of a few tiles tries to spawn a persistent entity there. The same transaction
 * adds to the tile's record the servers that it knows to have been removed. The database orders those writes, so a
 * server that finds itself in the record has written after its successor. -Dthrong.seeds=N runs more seeds.
 */
@Tag("slow")
class TileOwnershipTest {
    private static final int SEED_COUNT = Integer.getInteger("throng.seeds", 6);
    private static final int FAULT_COUNT = 25;
    private static final int CHEST_COUNT = 25;
    private static final long MARKER = 1000;

    private final List<String> lateWrites = new ArrayList<>();
    private final Set<String> writing = new HashSet<>();
    private SimulatedCluster cluster;
    private long writeCount;
    private long rivalAttemptCount;

    @Test
    @Timeout(value = 60, unit = TimeUnit.MINUTES)
    void noTileHasTwoOwnersThatCanBothWrite() {
        for (int seed = 1; seed <= SEED_COUNT; seed++) {
            var game = new TreasureGame();
            game.onCreate = world -> IntStream.range(0, CHEST_COUNT)
                    .forEach(i -> world.scene().spawn(CHEST, xOf(i), yOf(i)).set(NUMBER, i));
            try (var running = new SimulatedCluster(game, TileShape.HEXAGONS, 3 + seed % 2, seed)) {
                cluster = running;
                play();
            } catch (AssertionError | RuntimeException failure) {
                throw new AssertionError("seed " + seed, failure);
            }
        }

        System.out.printf(
                "%d seeds of %d faults: %d writes by owners, and %d attempts by removed servers%n",
                SEED_COUNT, FAULT_COUNT, writeCount, rivalAttemptCount);
        assertThat(writeCount).isGreaterThan(500L * SEED_COUNT);
        assertThat(rivalAttemptCount).isPositive();
    }

    private void play() {
        writing.clear();
        cluster.register.losesAnswer = _ -> cluster.random.nextInt(4) == 0;
        for (int fault = 0; fault < FAULT_COUNT; fault++) {
            strike();
            writeFor(cluster.random.nextInt(1, 40));
            assertThat(lateWrites).isEmpty();
        }
        heal();
        cluster.register.losesAnswer = _ -> false;
        cluster.run(SimulatedCluster.LEASE.multipliedBy(7));

        List<SimulatedNode> live = live();
        int[] owners = live.getFirst().node.view().map().owners();
        assertThat(lateWrites).isEmpty();
        assertThat(live).allMatch(server -> server.node.unreadiness() == null);
        assertThat(owners)
                .containsOnly(
                        live.stream().mapToInt(server -> server.node.number()).toArray());
        assertThat(TreasureGame.chestsOf(cluster).stream()
                        .map(chest -> chest.get(NUMBER))
                        .filter(number -> number != MARKER))
                .containsExactlyInAnyOrderElementsOf(
                        LongStream.range(0, CHEST_COUNT).boxed().toList());
    }

    private void strike() {
        SplittableRandom random = cluster.random;
        List<SimulatedNode> live = live();
        SimulatedNode victim = live.get(random.nextInt(live.size()));
        switch (random.nextInt(12)) {
            case 0 -> {
                victim.isDead = true;
                cluster.start(cluster.game);
            }
            case 1 -> victim.pauseFor(Duration.ofMillis(random.nextLong(100, 6000)));
            case 2 -> victim.lacksEtcd = true;
            case 3 -> victim.isCutOff = true;
            case 4 -> victim.wires.side = 1;
            case 5 -> victim.lacksDatabase = true;
            case 6 -> cluster.register.stopEtcd();
            case 7 -> live.forEach(server -> server.lacksEtcd = true);
            case 8 -> {
                live.forEach(server -> server.lacksEtcd = !server.equals(victim));
                victim.wires.side = 1;
            }
            default -> heal();
        }
    }

    private void heal() {
        cluster.register.startEtcd();
        for (SimulatedNode server : cluster.machines) {
            server.lacksEtcd = server.isCutOff = server.lacksDatabase = false;
            server.wires.side = 0;
        }
    }

    private void writeFor(int roundCount) {
        for (int round = 0; round < roundCount; round++) {
            cluster.runTicks(4);
            for (SimulatedNode server : live()) {
                for (int place = 0; place < CHEST_COUNT && server.isRunning(); place += 6) {
                    tryWrite(server, place);
                }
            }
        }
    }

    private void tryWrite(SimulatedNode server, int place) {
        String record = "tile/" + place;
        String attempt = server.address + record;
        int self = server.node.number();
        if (!believesItOwns(server, self, place) || !writing.add(attempt)) {
            return;
        }
        rivalAttemptCount += live().stream().anyMatch(other -> other.node.view().hasLeft(self)) ? 1 : 0;
        Consumer<Transaction> body = transaction -> {
            if (believesItOwns(server, self, place)) {
                write(server, transaction, record, place);
            } else {
                transaction.abort();
            }
        };
        server.world().storage().transact(List.of(), List.of(record), List.of(), body, _ -> writing.remove(attempt));
    }

    private void write(SimulatedNode server, Transaction transaction, String record, int place) {
        ClusterView view = server.node.view();
        BitSet removed = BitSet.valueOf(transaction.read(record).bytes());
        boolean isLate = removed.get(view.self());
        IntStream.rangeClosed(1, view.lastNumber()).filter(view::hasLeft).forEach(removed::set);
        transaction.write(record, removed.toByteArray());
        transaction.spawn(CHEST, xOf(place), yOf(place), 0).set(NUMBER, MARKER);
        transaction.onDurable(() -> {
            writeCount++;
            if (isLate) {
                lateWrites.add("server " + view.self() + " in " + record);
            }
            List.copyOf(server.world().scene().all(CHEST)).stream()
                    .filter(chest -> chest.get(NUMBER) == MARKER)
                    .forEach(Entity::despawn);
        });
    }

    private boolean believesItOwns(SimulatedNode server, int self, int place) {
        ClusterView view = server.node.view();
        int tile = server.node.tileGrid().tileAt(xOf(place), yOf(place));
        return view.self() == self
                && view.holdsLeaseAt(cluster.clock.nowNs())
                && view.map().owners()[tile] == self;
    }

    private List<SimulatedNode> live() {
        return cluster.machines.stream().filter(server -> !server.isDead).toList();
    }

    private static double xOf(int place) {
        return place % 5 * 40 - 80.0;
    }

    private static double yOf(int place) {
        return Math.floorDiv(place, 5) * 40 - 80.0;
    }
}
