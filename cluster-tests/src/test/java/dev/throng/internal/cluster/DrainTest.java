package dev.throng.internal.cluster;

import static dev.throng.internal.cluster.ZonedGame.BRAND;
import static dev.throng.internal.cluster.ZonedGame.CART;
import static dev.throng.internal.server.spi.Cluster.DRAIN_PATIENCE;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.game.Atlas;
import dev.throng.game.Storage;
import dev.throng.game.World;
import dev.throng.internal.cluster.map.TileShape;
import dev.throng.net.EndReason;
import dev.throng.net.Ending;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** One of two servers drains. */
class DrainTest {
    private static final byte[] NO_NOTE = new byte[0];

    private final ZonedGame game = new ZonedGame();
    private final List<String> failures = new ArrayList<>();
    private final List<SimulatedPlayer> clients = new ArrayList<>();

    @AutoClose
    private final SimulatedCluster cluster = new SimulatedCluster(game, TileShape.HEXAGONS, 2, 1);

    @Test
    @Tag("slow")
    void itWaitsForAnInstanceWhosePlayerThenGoesToAnotherServer() {
        SimulatedNode host = openCave();

        host.isDraining = true;
        cluster.run(DRAIN_PATIENCE.plusSeconds(5));

        assertThat(host.node.isDrained()).isFalse();
        assertThat(host.node.view().map().owners()).doesNotContain(host.node.number());
        assertThat(atlasOf(1).zone()).isEqualTo("cave");
        assertThat(game.diary).containsOnlyOnce("cave drains in 600 s");

        atlasOf(1).teleport(game.presences.get(1L).player(), "plains", NO_NOTE, failures::add);

        assertThat(awaitDone(host)).isLessThan(ofSeconds(3));
        assertAllPlayOnIn(otherThan(host).world());
    }

    @Test
    void whenTheTimeIsUpTheGameHearsAndItsPlayersAreTakenOut() {
        SimulatedNode host = openCave();
        host.node.setDrainTimeout(ofSeconds(4));
        game.diary.clear();

        host.isDraining = true;

        assertThat(awaitDone(host)).isBetween(ofSeconds(4), ofSeconds(12));
        assertThat(game.diary).startsWith("cave drains in 4 s", "cave drains in 0 s", "1 left cave: MOVED");
        assertAllPlayOnIn(otherThan(host).world());
        assertThat(game.presences.get(1L).character()).isEqualTo("/plains/cave/plains");
    }

    @Test
    @Tag("slow")
    void aGameThatSendsPlayersBackToTheirInstanceGetsANewOneOnceTheTimeIsUp() {
        SimulatedNode host = openCave();
        game.onJoin = (world, player) -> {
            if (world.atlas().zone().equals("plains")) {
                world.post(() -> open(player.clientId(), "party"));
            }
        };
        host.node.setDrainTimeout(ofSeconds(2));

        host.isDraining = true;
        cluster.run(ofSeconds(8));

        assertThat(game.presences.get(1L).character()).isEqualTo("/plains/cave/plains/cave");
        assertThat(otherThan(host).core.worlds()).contains(worldOf(1));
        assertAllPlayOnIn(worldOf(1));
    }

    @Test
    @Tag("slow")
    void aTimeThatIsCutShortTakesOutEvenAPlayerWhoIsAlwaysInATransaction() {
        SimulatedNode host = openCave();
        List<Storage.Outcome> outcomes = new ArrayList<>();
        keepTransacting(game.presences.get(1L), outcomes);
        host.isDraining = true;
        cluster.run(ofSeconds(12));

        host.node.setDrainTimeout(Duration.ZERO);

        assertThat(awaitDone(host)).isLessThan(ofSeconds(3));
        assertAllPlayOnIn(otherThan(host).world());
        assertThat(outcomes.subList(0, outcomes.size() - 1))
                .hasSizeGreaterThan(20)
                .containsOnly(Storage.Outcome.DURABLE);
    }

    @Test
    void withNoInstanceInUseItTakesOnlyTheHandover() {
        SimulatedNode host = join(1).machine();

        host.isDraining = true;

        assertThat(awaitDone(host)).isLessThan(ofSeconds(3));
        assertAllPlayOnIn(otherThan(host).world());
    }

    @Test
    @Tag("slow")
    void aPartyMemberStillJoinsButANewInstanceGoesElsewhere() {
        SimulatedNode host = openCave();
        host.isDraining = true;
        host.core.setDraining(true);
        cluster.run(ofSeconds(3));
        clients.add(cluster.join(2, otherThan(host)));
        clients.add(cluster.join(3, otherThan(host)));
        cluster.runTicks(20);

        atlasOf(2).enterInstance(game.presences.get(2L).player(), "cave", "party", failures::add);
        open(3, "strangers");
        cluster.run(ofSeconds(2));

        assertThat(failures).isEmpty();
        assertThat(worldOf(2)).isSameAs(worldOf(1));
        assertThat(atlasOf(3).instanceKey()).isEqualTo("strangers");
        assertThat(otherThan(host).core.worlds()).contains(worldOf(3));
    }

    @Test
    @Tag("slow")
    void noInstanceStartsThereBeforeTheOthersHaveHeardOfTheDrain() {
        SimulatedNode busy = join(1).machine();
        join(2);
        cluster.run(ofSeconds(1));
        SimulatedNode idle = otherThan(busy);

        idle.isDraining = true;
        open(1, "party");
        atlasOf(2)
                .openInstance(List.of(game.presences.get(2L).player()), "cave", NO_NOTE, (_, why) -> failures.add(why));
        cluster.run(ofSeconds(3));

        assertThat(failures).isEmpty();
        assertThat(List.of(atlasOf(1).zone(), atlasOf(2).zone())).containsOnly("cave");
        assertThat(busy.core.worlds()).contains(worldOf(1), worldOf(2));
    }

    @Test
    @Tag("slow")
    void aPlayerWhoLingersInAnInstanceIsWaitedForAndCanReturn() {
        game.stay = ofSeconds(60);
        SimulatedNode host = openCave();
        World cave = worldOf(1);
        clients.removeFirst().handoffClient.close(new Ending(EndReason.LEFT));
        cluster.clientLoop.wake();
        host.isDraining = true;
        host.core.setDraining(true);
        cluster.run(ofSeconds(20));
        assertThat(cave.players()).singleElement().matches(player -> !player.isConnected());
        assertThat(host.node.isDrained()).isFalse();

        host.node.setDrainTimeout(Duration.ZERO);
        cluster.run(ofSeconds(2));
        clients.add(cluster.join(1, otherThan(host)));

        assertThat(awaitDone(host)).isLessThan(ofSeconds(3));
        assertAllPlayOnIn(otherThan(host).world());
        assertThat(game.presences.get(1L).character()).isEqualTo("/plains/cave/plains");
    }

    @Test
    @Tag("slow")
    void aDrainThatIsCalledOffOrHasNowhereToGoTakesNobodyOut() {
        SimulatedNode host = openCave();
        host.node.setDrainTimeout(ofSeconds(3));
        host.isDraining = true;
        cluster.run(ofSeconds(2));
        host.isDraining = false;
        otherThan(host).isDraining = true;
        cluster.run(ofSeconds(3));

        host.isDraining = true;
        assertThat(host.node.isDrained()).isTrue();
        cluster.run(ofSeconds(5));

        assertThat(atlasOf(1).zone()).isEqualTo("cave");
        assertThat(game.diary).containsOnlyOnce("cave drains in 3 s").doesNotContain("cave drains in 0 s");
    }

    @Test
    @Tag("slow")
    void seventyThousandEntitiesAllArriveThoughTheyTakeLongerThanItsPatience() {
        SimulatedNode host = cluster.machines.getFirst();
        double[] spot = middleOfATileOf(host);
        for (int i = 0; i < 70_000; i++) {
            host.world().scene().spawn(CART, spot[0], spot[1]).set(BRAND, new byte[40]);
        }
        // The link carries messages for a tenth of a second in every two seconds.
        cluster.every(cluster.clock.nowNs(), SimulatedCluster.TICK_NS, () -> {
            long tick = cluster.clock.nowNs() / SimulatedCluster.TICK_NS;
            host.wires.isStalled = tick % 40 >= 2;
        });

        host.isDraining = true;

        assertThat(awaitDone(host)).isGreaterThan(DRAIN_PATIENCE);
        host.isDead = true;
        cluster.runTicks(2);
        assertThat(otherThan(host).world().scene().all(CART).size()).isEqualTo(70_000);
    }

    @Test
    @Tag("slow")
    void itGivesUpWhenNothingMoves() {
        SimulatedNode host = cluster.machines.getFirst();
        double[] spot = middleOfATileOf(host);
        host.world().scene().spawn(CART, spot[0], spot[1]);
        host.isBacklogged = true;

        host.isDraining = true;

        assertThat(awaitDone(host)).isBetween(DRAIN_PATIENCE, DRAIN_PATIENCE.plusSeconds(3));
    }

    private static double[] middleOfATileOf(SimulatedNode server) {
        int[] owners = server.node.view().map().owners();
        for (int x = -90; x <= 90; x += 10) {
            for (int y = -90; y <= 90; y += 10) {
                if (owners[server.node.tileGrid().tileAt(x, y)] == server.node.number()) {
                    return new double[] {x, y};
                }
            }
        }
        throw new AssertionError("the server has no tile");
    }

    private static void keepTransacting(ZonedGame.Presence presence, List<Storage.Outcome> outcomes) {
        presence.world()
                .storage()
                .transact(
                        List.of(presence.player()), List.of("log"), each -> each.write("log", new byte[1]), outcome -> {
                            outcomes.add(outcome);
                            if (outcome == Storage.Outcome.DURABLE) {
                                keepTransacting(presence, outcomes);
                            }
                        });
    }

    /** Returns the server that has the instance, with player 1 in it. */
    private SimulatedNode openCave() {
        join(1);
        open(1, "party");
        cluster.runUntil(() -> atlasOf(1).zone().equals("cave"));
        cluster.runTicks(10);
        return cluster.machines.stream()
                .filter(machine -> machine.core.worlds().contains(worldOf(1)))
                .findAny()
                .orElseThrow();
    }

    private SimulatedPlayer join(long clientId) {
        clients.add(cluster.join(clientId, cluster.machines.getFirst()));
        cluster.runTicks(20);
        return clients.getLast();
    }

    private void open(long clientId, String key) {
        atlasOf(clientId)
                .openInstance(
                        List.of(game.presences.get(clientId).player()),
                        "cave",
                        key,
                        NO_NOTE,
                        (_, reason) -> failures.add(reason));
    }

    private Duration awaitDone(SimulatedNode server) {
        long startNs = cluster.clock.nowNs();
        cluster.runUntil(server.node::isDrained);
        return Duration.ofNanos(cluster.clock.nowNs() - startNs);
    }

    private void assertAllPlayOnIn(World world) {
        assertThat(failures).isEmpty();
        assertThat(clients).allMatch(client -> client.ending == null && client.hasAvatar());
        assertThat(world.players()).hasSameSizeAs(clients);
    }

    private SimulatedNode otherThan(SimulatedNode server) {
        return cluster.machines.get(1 - cluster.machines.indexOf(server));
    }

    private World worldOf(long clientId) {
        return game.presences.get(clientId).world();
    }

    private Atlas atlasOf(long clientId) {
        return worldOf(clientId).atlas();
    }
}
