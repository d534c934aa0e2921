package dev.throng.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.throng.internal.server.spi.ClusterStatus;
import dev.throng.net.EndReason;
import dev.throng.net.Ending;
import java.io.IOException;
import java.sql.Connection;
import java.sql.Savepoint;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.AfterTestExecutionCallback;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The realm stays up under its bots through failures and a patch. docs/internals/testing.md has the options for a full run. */
@Tag("full")
@Timeout(value = 60, unit = TimeUnit.MINUTES)
class ClusterAvailabilityIT {
    private static final Duration OUTAGE = Duration.ofSeconds(Integer.getInteger("throng.outage", 12));
    private static final int MEMBER_FAULT_COUNT = Integer.getInteger("throng.memberFaults", 6);
    private static final int FAULT_COUNT = Integer.getInteger("throng.faults", 4);
    private static final long SEED = Long.getLong("throng.seed", 1);

    private static final Duration PAST_THE_LEASE = RealmServers.LEASE.plusSeconds(2);

    /** In a round of a second. The balancer is at work again as soon as etcd is back. */
    private static final int BALANCER_MOVES_MAX = 8 * RealmServers.COUNT;

    /** A token's default. */
    private static final Duration USUAL_TIMEOUT = Duration.ofSeconds(15);

    /** For a test that expects disconnects, and waits for the bots to notice. */
    private static final Duration SHORT_TIMEOUT = Duration.ofSeconds(5);

    private RealmCluster cluster;

    @RegisterExtension
    final AfterTestExecutionCallback logsOfAFailure = context -> {
        if (context.getExecutionException().isPresent()) {
            cluster.printLogs();
        }
    };

    @BeforeEach
    void createCluster(TestInfo test) throws IOException {
        cluster = new RealmCluster(test.getTestMethod().orElseThrow().getName());
    }

    @AfterEach
    void closeCluster() throws Exception {
        cluster.close();
    }

    @Test
    void anOutageOfEtcdDisconnectsNobodyAndEachServerKeepsItsTiles() throws Exception {
        cluster.start(USUAL_TIMEOUT);
        List<Integer> numbers = serverNumbers();
        List<String> figures = new ArrayList<>();
        for (ClusterFault outage : List.of(ClusterFault.ETCD_KILLED, ClusterFault.ETCD_CUT_FROM_SERVERS)) {
            long startNs = System.nanoTime();
            outage.strike(cluster, 0);
            Thread.sleep(PAST_THE_LEASE);
            if (outage == ClusterFault.ETCD_CUT_FROM_SERVERS) {
                Waits.until("the leases expire", () -> cluster.etcd.leaseCount(0) == 0);
            }
            assertNobodyDisconnected();
            List<Integer> frozenMap = RealmCluster.ownersIn(cluster.observe());
            long crossingCount = cluster.servers.crossingCount();
            do {
                cluster.awaitPlay();
                assertNobodyDisconnected();
            } while (System.nanoTime() - startNs < OUTAGE.toNanos());
            figures.add(String.format(
                    Locale.ROOT,
                    "%s for %.0f s with %d crossings past the lease",
                    outage,
                    (System.nanoTime() - startNs) / 1e9,
                    cluster.servers.crossingCount() - crossingCount));
            assertThat(tilesMovedSince(frozenMap)).isZero();

            long returnNs = System.nanoTime();
            cluster.repair();
            awaitLeases(0);

            long movedCount = tilesMovedSince(frozenMap);
            long roundCount = 1 + Duration.ofNanos(System.nanoTime() - returnNs).toSeconds();
            assertThat(movedCount).isLessThanOrEqualTo(roundCount * BALANCER_MOVES_MAX);
            figures.add("after which " + movedCount + " of " + frozenMap.size() + " tiles had moved");
            cluster.awaitPlay();
            assertThat(serverNumbers()).isEqualTo(numbers);
            assertNobodyDisconnected();
        }
        finish(String.join(", ", figures));
    }

    /** Six rounds strike each member as the leader and as a follower, and 18 do so in each of the three ways. */
    @Test
    void theLossOrPartitionOfAnyMemberOfEtcdDisconnectsNobody() throws Exception {
        cluster.start(USUAL_TIMEOUT);
        List<Integer> numbers = serverNumbers();
        List<ClusterFault> faults = List.of(
                ClusterFault.MEMBER_CUT_FROM_PEERS, ClusterFault.MEMBER_KILLED, ClusterFault.MEMBER_CUT_FROM_SERVERS);
        for (int round = 0; round < MEMBER_FAULT_COUNT; round++) {
            int victim = round % EtcdMembers.COUNT;
            int survivor = (victim + 1) % EtcdMembers.COUNT;
            cluster.etcd.makeLeader(round % 2 == 0 ? survivor : victim);
            long startNs = System.nanoTime();

            faults.get((round / 2 + round / 6) % faults.size()).strike(cluster, victim);

            do {
                cluster.awaitPlay();
                assertNobodyDisconnected();
            } while (System.nanoTime() - startNs < PAST_THE_LEASE.toNanos());
            // A frozen map would keep the players too, so the servers must have found the other members.
            awaitLeases(survivor);
            cluster.repair();
            assertThat(serverNumbers()).isEqualTo(numbers);
        }
        cluster.awaitPlay();
        assertNobodyDisconnected();
        finish(MEMBER_FAULT_COUNT + " faults of one member of etcd");
    }

    @Test
    void aSwitchoverOfPostgresDisconnectsNobody() throws Exception {
        cluster.start(USUAL_TIMEOUT);
        List<Integer> numbers = serverNumbers();
        for (Duration pause : List.of(Duration.ZERO, OUTAGE)) {
            cluster.note("a switchover with a pause of " + pause);

            cluster.database.switchOver(pause);

            cluster.awaitOwners();
            cluster.awaitPlay();
            assertNobodyDisconnected();
            cluster.audit();
        }
        assertThat(serverNumbers()).isEqualTo(numbers);
        finish("a switchover at once, and one with no primary for " + OUTAGE.toSeconds() + " s");
    }

    @Test
    void aRollToANewReleaseDisconnectsNobodyAndBringsItsScenery() throws Exception {
        cluster.useRelease(RealmRelease.class);
        cluster.start(USUAL_TIMEOUT);
        Map<String, Long> first = awaitPlannedScenery();
        cluster.useRelease(SecondRealmRelease.class);
        long startNs = System.nanoTime();

        for (int index = 0; index < RealmServers.COUNT; index++) {
            stopWhileTheDatabaseIsSlow(index);
            assertThat(cluster.servers.awaitExit(index)).as("the exit code").isZero();
            assertNobodyDisconnected();
            cluster.repair();
            cluster.players.awaitAllPlaying();
            assertNobodyDisconnected();
            cluster.audit();
        }

        double rollSeconds = (System.nanoTime() - startNs) / 1e9;
        cluster.awaitPlay();
        Map<String, Long> second = awaitPlannedScenery();
        assertThat(second.get("node")).isGreaterThan(first.get("node"));
        assertThat(second.get("shrine")).isPositive();
        Waits.untilPasses(() -> assertThat(cluster.audit().versions)
                .hasSize(RealmCluster.BOT_COUNT)
                .containsOnly(2));
        assertNobodyDisconnected();
        assertThat(cluster.players.readAfterNewLogin(0, SecondRealmRelease.RENOWN))
                .isEqualTo(SecondRealmRelease.VETERAN_RENOWN);

        ClusterFault.SERVER_KILLED.strike(cluster, indexWithMostPlayers());
        cluster.awaitOwners();
        assertThat(awaitPlannedScenery()).isEqualTo(second);
        cluster.players.awaitAllPlaying();
        finish(String.format(
                Locale.ROOT,
                "a roll in %.0f s with no disconnect, from %d nodes to %d, and then a crash",
                rollSeconds,
                first.get("node"),
                second.get("node")));
    }

    /** Every kind of fault comes once before any comes again. Each third one has a second at the same time. */
    @Test
    void goldAndItemsHoldThroughMixedFaults() throws Exception {
        cluster.start(SHORT_TIMEOUT);
        var random = new SplittableRandom(SEED);
        List<ClusterFault> kinds = List.of(ClusterFault.values());
        List<ClusterFault> deck = new ArrayList<>();
        for (int round = 1; round <= FAULT_COUNT; round++) {
            if (deck.isEmpty()) {
                deck.addAll(kinds);
                Collections.shuffle(deck, random);
            }
            cluster.note("round " + round + " of seed " + SEED);
            int victim = random.nextInt(RealmServers.COUNT);
            deck.removeLast().strike(cluster, victim);
            if (round % 3 == 0) {
                Thread.sleep(random.nextLong(RealmServers.LEASE.toMillis()));
                kinds.get(random.nextInt(kinds.size())).strike(cluster, (victim + 1) % RealmServers.COUNT);
            }
            // Most faults outlast the lease, and some end just as it does.
            Thread.sleep(RealmServers.LEASE.plusMillis(random.nextLong(-1500, 4000)));
            cluster.audit();

            cluster.repair();

            cluster.awaitPlay();
            cluster.note("the audit finds " + cluster.audit());
        }
        assertThat(cluster.players.disconnects())
                .extracting(Ending::reason)
                .doesNotContain(EndReason.PROTOCOL_ERROR, EndReason.KICKED);
        assertTheAuditCanFail();
        finish(FAULT_COUNT + " mixed faults of seed " + SEED + ", and " + FAULT_COUNT / 3 + " more beside them");
    }

    /** Checks what holds at the end of every test, and prints the figures. */
    private void finish(String what) throws Exception {
        Waits.untilPasses(() -> assertThat(cluster.players.deeds.counts()).doesNotContainValue(0L));
        cluster.players.rest();
        Waits.untilPasses(() -> {
            long inScenes = 0;
            for (int index : cluster.servers.indexes()) {
                inScenes +=
                        Long.parseLong(cluster.servers.command(index, "ground").strip());
            }
            assertThat(inScenes).as("the items on the servers' ground").isEqualTo(cluster.audit().groundItems);
            assertThat(cluster.audit().versions).hasSize(RealmCluster.BOT_COUNT);
        });
        cluster.observe();
        assertThat(cluster.servers.logLines()).noneMatch(line -> line.contains(" threw") || line.contains(" died"));
        System.out.println(what + ": " + RealmCluster.BOT_COUNT + " bots, "
                + cluster.players.disconnects().size() + " disconnects, " + cluster.servers.crossingCount()
                + " crossings, " + cluster.players.deeds.counts() + "; " + cluster.audit());
    }

    /** The lock holds each of the game's transactions up at its last statement, when it can no longer be called off. */
    private void stopWhileTheDatabaseIsSlow(int index) throws Exception {
        try (Connection connection = cluster.database.connect();
                Statement sql = connection.createStatement()) {
            connection.setAutoCommit(false);
            sql.execute("LOCK TABLE throng_transactions IN SHARE MODE");
            ClusterFault.SERVER_STOPPED.strike(cluster, index);
            Thread.sleep(Duration.ofSeconds(2));
        }
    }

    /** Damages a copy of the data in four ways. A temporary table hides the real one of its name. */
    private void assertTheAuditCanFail() throws Exception {
        try (Connection connection = cluster.database.connect();
                Statement sql = connection.createStatement()) {
            connection.setAutoCommit(false);
            connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            Waits.untilPasses(() -> {
                connection.rollback();
                sql.execute("CREATE TEMP TABLE throng_saves AS TABLE public.throng_saves");
                sql.execute("CREATE TEMP TABLE throng_entities AS TABLE public.throng_entities");
                RealmAudit copy = RealmAudit.of(connection).assertHolds();
                assertThat(List.of(copy.groundItems, copy.totals.letterCount, copy.totals.lotCount))
                        .doesNotContain(0L);
            });
            Savepoint whole = connection.setSavepoint();
            for (String damage : List.of(
                    "INSERT INTO throng_entities SELECT * FROM throng_entities LIMIT 1",
                    "DELETE FROM throng_saves WHERE name LIKE 'mail/%'",
                    "INSERT INTO throng_saves SELECT * FROM throng_saves WHERE name LIKE 'auction/%'",
                    "UPDATE throng_saves SET data = set_bit(data, 56, 1 - get_bit(data, 56))"
                            + " WHERE kind = 'character' AND name = '1'")) {
                assertThat(sql.executeUpdate(damage)).as(damage).isPositive();
                assertThatThrownBy(RealmAudit.of(connection)::assertHolds, "%s", damage)
                        .isInstanceOf(AssertionError.class);
                connection.rollback(whole);
            }
        }
    }

    /** Until the servers together have each piece of the first one's release, once. Returns the counts by type. */
    private Map<String, Long> awaitPlannedScenery() throws Exception {
        Map<String, Long> plan = new TreeMap<>();
        addScenery(cluster.servers.command(cluster.servers.indexes().iterator().next(), "plan"), plan);
        Waits.untilPasses(() -> {
            Map<String, Long> found = new TreeMap<>();
            for (int index : cluster.servers.indexes()) {
                addScenery(cluster.servers.command(index, "scenery"), found);
            }
            assertThat(found).as("the scenery").isEqualTo(plan);
        });
        return plan;
    }

    private static void addScenery(String answer, Map<String, Long> sums) {
        answer.lines().map(line -> line.split(" ", -1)).forEach(words -> {
            sums.merge(words[0], Long.parseLong(words[1]), Long::sum);
            sums.merge(words[0] + " places", Long.parseLong(words[2]), Long::sum);
        });
    }

    private void assertNobodyDisconnected() {
        assertThat(cluster.players.disconnects()).as("disconnects").isEmpty();
    }

    private long tilesMovedSince(List<Integer> before) throws Exception {
        List<Integer> after = RealmCluster.ownersIn(cluster.observe());
        return IntStream.range(0, before.size())
                .filter(tile -> !before.get(tile).equals(after.get(tile)))
                .count();
    }

    private void awaitLeases(int member) throws Exception {
        Waits.until("each server has a lease", () -> cluster.etcd.leaseCount(member) >= RealmServers.COUNT);
    }

    private List<Integer> serverNumbers() throws Exception {
        List<Integer> numbers = new ArrayList<>();
        for (int index : cluster.servers.indexes()) {
            numbers.add(cluster.servers.status(index).self());
        }
        return numbers;
    }

    private int indexWithMostPlayers() throws Exception {
        ClusterStatus.Server busiest =
                Collections.max(cluster.observe().servers(), Comparator.comparingInt(ClusterStatus.Server::players));
        return serverNumbers().indexOf(busiest.number());
    }
}
