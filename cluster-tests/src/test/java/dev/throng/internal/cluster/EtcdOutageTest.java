package dev.throng.internal.cluster;

import static dev.throng.internal.cluster.SimulatedCluster.LEASE;
import static dev.throng.internal.cluster.TreasureGame.CHEST;
import static dev.throng.internal.cluster.TreasureGame.GEM;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.game.Entity;
import dev.throng.internal.cluster.map.TileGrid;
import dev.throng.internal.cluster.map.TileShape;
import dev.throng.internal.cluster.registry.ClusterStore;
import dev.throng.net.EndReason;
import dev.throng.net.Ending;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Three servers, each with a player and an entity that is not saved, while some or all of them lack etcd. */
class EtcdOutageTest {
    /** The first map still has stray tiles, which go to their neighbours within this time. */
    private static final Duration BALANCING_TIME = Duration.ofSeconds(25);

    private final TreasureGame game = new TreasureGame();

    @AutoClose
    private final SimulatedCluster cluster = new SimulatedCluster(game, TileShape.HEXAGONS, 3, 1);

    private final List<SimulatedNode> servers = List.copyOf(cluster.machines);
    private final List<Integer> numbers =
            servers.stream().map(server -> server.node.number()).toList();
    private final List<SimulatedPlayer> players = new ArrayList<>();
    private final List<Entity> gems = new ArrayList<>();

    EtcdOutageTest() {
        for (SimulatedNode server : servers) {
            double[] home = placeOn(server);
            players.add(cluster.join(players.size() + 1L, server));
            players.getLast().moveTo(home[0], home[1], server);
            gems.add(server.world().scene().spawn(GEM, home[0], home[1]));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void playGoesOnForAMinuteAndEachServerKeepsItsTiles(boolean leasesRunOut) {
        cluster.run(BALANCING_TIME);
        int[] owners = ownersOf(servers.getFirst());
        if (leasesRunOut) {
            servers.forEach(server -> server.lacksEtcd = true);
        } else {
            cluster.register.stopEtcd();
        }
        cluster.run(Duration.ofSeconds(60));
        SimulatedPlayer late = cluster.join(9, servers.getFirst());
        for (SimulatedNode next : servers) {
            late.moveTo(placeOn(next)[0], placeOn(next)[1], next);
            assertThat(next.node.unreadiness()).isNull();
            assertThat(next.node.status().hasEtcd()).isFalse();
        }

        cluster.register.startEtcd();
        for (SimulatedNode server : servers) {
            server.lacksEtcd = false;
            cluster.run(LEASE.minusMillis(500));
        }
        cluster.run(LEASE.multipliedBy(4));

        IntStream.range(0, 3).forEach(this::assertUndisturbed);
        assertThat(servers).allMatch(server -> server.node.status().hasEtcd());
        assertThat(ownersOf(servers.getLast())).isEqualTo(owners);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aServerThatAloneLacksEtcdGivesWayBeforeAnotherHasItsTiles(boolean lacksPeersToo) {
        SimulatedNode lone = servers.getFirst();
        lone.lacksEtcd = true;
        lone.isCutOff = lacksPeersToo;

        cluster.runUntil(() -> !gems.getFirst().exists());

        assertThat(ownersOf(servers.getLast())).contains(numbers.getFirst());
        cluster.run(Duration.ofSeconds(3));
        assertThat(ownersOf(servers.getLast())).doesNotContain(numbers.getFirst());
        assertThat(players.getFirst().ending.reason()).isEqualTo(EndReason.OVERLOADED);
        assertUndisturbed(1);
        assertUndisturbed(2);
    }

    @Test
    void oneServerWithEtcdOutweighsTwoWithout() {
        servers.get(0).lacksEtcd = servers.get(1).lacksEtcd = true;

        cluster.run(LEASE);

        assertThat(gems).map(Entity::exists).containsExactly(false, false, true);
    }

    @Test
    void theOthersOutlastADeathDuringAnOutageAndTakeItsTilesAfterwards() {
        servers.forEach(server -> server.lacksEtcd = true);
        cluster.run(LEASE.multipliedBy(2));
        servers.getFirst().isDead = true;
        cluster.run(LEASE.multipliedBy(4));

        servers.forEach(server -> server.lacksEtcd = false);
        cluster.run(LEASE.multipliedBy(4));

        assertUndisturbed(1);
        assertUndisturbed(2);
        assertThat(ownersOf(servers.getLast())).containsOnly(numbers.get(1), numbers.get(2));
    }

    @Test
    void aServerThatStartsAsEtcdReturnsRemovesNobody() {
        servers.forEach(server -> server.lacksEtcd = true);
        cluster.run(LEASE.multipliedBy(2));
        SimulatedNode newcomer = cluster.start(game);
        cluster.run(LEASE.multipliedBy(2));

        servers.forEach(server -> server.lacksEtcd = false);
        cluster.runUntil(() -> newcomer.node.unreadiness() == null);

        assertThat(newcomer.node.view().members()).containsKeys(numbers.toArray(Integer[]::new));
    }

    @Test
    void allFreezeTheSameMapThoughOnlyOneHadReadIt() {
        int[] moved = ownersOf(servers.getFirst()).clone();
        Arrays.fill(moved, 0, moved.length / 2, numbers.getFirst());
        servers.get(1).lacksEtcd = servers.get(2).lacksEtcd = true;
        cluster.register.assignTiles("1", moved);
        cluster.runUntil(() -> Arrays.equals(ownersOf(servers.getFirst()), moved));
        servers.getFirst().lacksEtcd = true;

        cluster.run(LEASE.multipliedBy(2));

        assertThat(servers).map(EtcdOutageTest::ownersOf).containsOnly(moved);
        assertThat(players).allMatch(player -> player.ending == null);
    }

    @Test
    void aServerWithNoLeaseRefusesALoginBeforeItLoadsTheCharacter() {
        servers.getFirst().isCutOff = true;
        cluster.run(LEASE);

        var twin = new SimulatedPlayer(cluster, players.getLast().clientId, servers.getFirst());
        cluster.runUntil(() -> twin.ending != null);
        cluster.run(LEASE);

        assertThat(twin.ending)
                .isEqualTo(new Ending(EndReason.OVERLOADED, "this server is not ready: it holds no lease in etcd"));
        assertUndisturbed(2);
    }

    @Test
    void aMajorityThatWasRemovedUnawaresLearnsItFromTheDatabase() {
        double[] place = placeOn(servers.getFirst());
        servers.getFirst().world().scene().spawn(CHEST, place[0], place[1]);
        cluster.runTicks(10);
        servers.get(0).lacksEtcd = servers.get(1).lacksEtcd = true;
        servers.get(2).wires.side = 1;

        cluster.run(LEASE.multipliedBy(3));

        assertThat(gems).map(Entity::exists).containsExactly(false, false, true);
        assertThat(TreasureGame.chestsOf(cluster))
                .hasSize(1)
                .isEqualTo(List.copyOf(servers.get(2).world().scene().all(CHEST)));
    }

    @Test
    @Tag("slow")
    void aStopDuringAnOutageDisconnectsOnlyItsOwnPlayersAndARollGoesOnAfterwards() {
        cluster.register.stopEtcd();
        SimulatedNode newcomer = cluster.start(game);
        servers.getFirst().stop();
        cluster.run(LEASE.multipliedBy(2));
        assertThat(players.getFirst().ending.reason()).isEqualTo(EndReason.SHUTDOWN);

        cluster.register.startEtcd();
        cluster.runUntil(() -> newcomer.node.unreadiness() == null);
        servers.get(1).stop();
        cluster.run(LEASE.multipliedBy(3));

        assertThat(players.get(1).ending).isNull();
        assertUndisturbed(2);
        assertThat(ownersOf(newcomer)).containsOnly(numbers.get(2), newcomer.node.number());
    }

    @Test
    @Tag("slow")
    void aServerThatJoinsAsEtcdReturnsCostsNoGraceToThoseThatComeLater() {
        cluster.register.stopEtcd();
        SimulatedNode newcomer = cluster.start(game);
        cluster.run(LEASE.multipliedBy(2));

        servers.get(1).lacksEtcd = servers.get(2).lacksEtcd = true;
        cluster.register.startEtcd();
        cluster.run(LEASE.minusSeconds(1));
        servers.forEach(server -> server.lacksEtcd = false);
        cluster.run(LEASE);

        assertThat(newcomer.node.unreadiness()).isNull();
        IntStream.range(0, 3).forEach(this::assertUndisturbed);
    }

    @Test
    @Tag("slow")
    void serversThatHaveEtcdButNotEachOtherKeepTheirPlayers() {
        SimulatedNode lone = servers.getFirst();
        cluster.register.assignTiles("1", ownersOf(lone));
        double[] abroad = placeOn(servers.getLast());
        lone.wires.side = 1;
        cluster.run(Duration.ofSeconds(1));
        players.getFirst().avatar().moveTo(abroad[0], abroad[1]);
        cluster.run(Duration.ofSeconds(20));
        assertThat(players.getFirst().machine()).isSameAs(lone);

        lone.wires.side = 0;
        cluster.run(LEASE);

        assertThat(players.getFirst().machine()).isSameAs(servers.getLast());
        IntStream.range(0, 3).forEach(this::assertUndisturbed);
    }

    @Test
    @Tag("slow")
    void theLastServerGivesWayUntilEtcdIsBack() {
        SimulatedNode last = servers.getLast();
        cluster.register.stopEtcd();
        servers.get(0).isDead = servers.get(1).isDead = true;
        cluster.run(LEASE.multipliedBy(2));
        assertThat(players.getLast().ending.reason()).isEqualTo(EndReason.OVERLOADED);

        cluster.register.startEtcd();
        cluster.run(LEASE.multipliedBy(3));

        assertThat(ownersOf(last)).containsOnly(last.node.number());
        cluster.join(players.getLast().clientId, last);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    @Tag("slow")
    void anOutageOfTheDatabaseTooDisconnectsNobody(int cutOffCount) {
        cluster.register.stopEtcd();
        servers.subList(0, cutOffCount).forEach(server -> server.lacksDatabase = true);
        cluster.run(Duration.ofSeconds(30));

        for (SimulatedNode server : servers) {
            server.lacksDatabase = false;
            cluster.run(LEASE);
        }

        IntStream.range(0, 3).forEach(this::assertUndisturbed);
    }

    @Test
    @Tag("slow")
    void afterEtcdHasLostItsDataAllJoinUnderNewNumbers() {
        cluster.register.eraseEtcd();
        cluster.run(LEASE);

        assertThat(players).allMatch(player -> player.ending != null);
        assertThat(servers).allMatch(server -> server.node.unreadiness() == null);
        assertThat(servers).map(server -> server.node.number()).doesNotContainAnyElementsOf(numbers);
    }

    @Test
    @Tag("slow")
    void aMajorityThatHasNotSeenEtcdLoseItsDataIsFencedOff() {
        servers.get(0).lacksEtcd = servers.get(1).lacksEtcd = true;
        cluster.register.eraseEtcd();

        cluster.run(LEASE.multipliedBy(3));

        assertThat(gems).noneMatch(Entity::exists);
    }

    @Test
    @Tag("slow")
    void anEtcdThatIsFullCostsNoLease() {
        cluster.run(Duration.ofSeconds(2));
        cluster.register.isFull = true;
        cluster.join(9, servers.getFirst());

        cluster.run(LEASE.multipliedBy(3));

        IntStream.range(0, 3).forEach(this::assertUndisturbed);
    }

    @Test
    @Tag("slow")
    void aDeadServerIsRemovedThoughEtcdIsSlow() {
        cluster.register.turnLength = LEASE.dividedBy(3);
        servers.getFirst().isDead = true;

        cluster.run(LEASE.multipliedBy(3));

        assertThat(ownersOf(servers.getLast())).containsOnly(numbers.get(1), numbers.get(2));
    }

    @Test
    @Tag("slow")
    void aJoinWhoseAnswerIsLostLeavesNoSecondMember() {
        var isFirst = new AtomicBoolean(true);
        cluster.register.losesAnswer = write ->
                write instanceof ClusterStore.Put put && put.key().equals("numbers") && isFirst.getAndSet(false);
        SimulatedNode newcomer = cluster.start(game);

        cluster.runUntil(() -> newcomer.node.unreadiness() == null);

        assertThat(isFirst).isFalse();
        assertThat(newcomer.node.view().members()).hasSize(4);
    }

    @Test
    @Tag("slow")
    void aDrainIsCalledOffThoughTheAnswerToItsStartWasLost() {
        SimulatedNode server = servers.getFirst();
        cluster.register.assignTiles("1", ownersOf(server));
        cluster.run(Duration.ofSeconds(2));
        cluster.register.losesAnswer = _ -> {
            server.isDraining = false;
            return true;
        };
        server.isDraining = true;
        cluster.runUntil(() -> !server.isDraining);
        cluster.register.losesAnswer = _ -> false;

        cluster.run(Duration.ofSeconds(2));

        assertThat(server.node.view().isOpen(numbers.getFirst())).isTrue();
    }

    private void assertUndisturbed(int index) {
        assertThat(servers.get(index).node.number()).isEqualTo(numbers.get(index));
        assertThat(players.get(index).ending).isNull();
        assertThat(cluster.ownerOf(gems.get(index).id())).isPresent();
    }

    private static int[] ownersOf(SimulatedNode server) {
        return server.node.view().map().owners();
    }

    /** A place well inside one of a server's tiles. */
    private static double[] placeOn(SimulatedNode server) {
        TileGrid grid = server.node.tileGrid();
        for (int y = -90; y <= 90; y += 5) {
            for (int x = -90; x <= 90; x += 5) {
                int tile = grid.tileAt(x, y);
                if (ownersOf(server)[tile] == server.node.number() && grid.beyond(tile, x, y) < -grid.apothem / 2) {
                    return new double[] {x, y};
                }
            }
        }
        throw new AssertionError("the server has no tile");
    }
}
