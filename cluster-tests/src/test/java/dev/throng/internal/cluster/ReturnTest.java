package dev.throng.internal.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.game.Player;
import dev.throng.game.World;
import dev.throng.internal.cluster.map.TileGrid;
import dev.throng.internal.cluster.map.TileShape;
import dev.throng.net.Channel;
import dev.throng.net.EndReason;
import dev.throng.net.Ending;
import dev.throng.net.Message;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where a login ends up in a cluster: with a player who lingers, in the shard that they left, or where the game says. */
final class ReturnTest {
    private final ZonedGame game = new ZonedGame();

    @AutoClose
    private SimulatedCluster cluster;

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLoginAtAnotherServerResumesThePlayerWhereTheyAre(boolean quitsFirst) {
        start(2, 1);
        SimulatedPlayer first = settled(cluster.join(1, machine(0)));
        long avatarId = first.id();
        ZonedGame.Presence before = game.presences.get(1L);
        before.world().atlas().subscribe(before.player(), "guild");
        SimulatedNode other = otherThan(first.machine());
        if (quitsFirst) {
            quit(first);
        }

        SimulatedPlayer second = cluster.join(1, other);
        other.world().atlas().publish("guild", Channel.ORDERED, text("welcome"));
        cluster.run(ofSeconds(12));

        assertThat(second.ending).isNull();
        assertThat(second.id()).isEqualTo(avatarId);
        assertThat(second.messages).containsExactly("welcome");
        assertThat(game.presences.get(1L)).isSameAs(before);
        assertThat(before.player().userData()).startsWith("rover 1".getBytes(UTF_8));
        assertThat(game.diary)
                .containsExactly("1 disconnected: " + (quitsFirst ? "LEFT" : "REPLACED"), "1 reconnected");

        double[] beyond = pointOf(other);
        second.moveTo(beyond[0], beyond[1], other);
        assertThat(second.ending).isNull();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    @Tag("slow")
    void whatAClientSendsWhileItIsTakenToItsServerArrivesOnceAndInOrder(long seed) {
        start(2, seed);
        SimulatedPlayer first = settled(cluster.join(1, machine(0)));
        SimulatedNode other = otherThan(first.machine());
        quit(first);
        cluster.loss = 0.1;

        var second = new SimulatedPlayer(cluster, 1, other);
        List<String> sent = new ArrayList<>();
        cluster.every(cluster.clock.nowNs(), SimulatedCluster.TICK_NS / 4, () -> {
            String order = "order " + sent.size();
            if (sent.size() < 200 && second.handoffClient.isOpen() && second.trySend(Channel.ORDERED, text(order))) {
                sent.add(order);
            }
        });
        cluster.run(ofSeconds(12));

        assertThat(sent).hasSize(200).isEqualTo(game.orders).isEqualTo(second.messages);
    }

    @Test
    void aPlayerResumesInAnInstanceOfAnotherShard() {
        start(1, 1);
        SimulatedNode south = addServer("south", game.zones());
        SimulatedPlayer first = cluster.join(1, south);
        south.world().atlas().openInstance(List.of(player()), "cave", new byte[0], (_, why) -> Assertions.fail(why));
        cluster.runUntil(() -> first.teleportCount == 1 && first.hasAvatar());
        long avatarId = first.id();
        World cave = game.presences.get(1L).world();
        quit(first);

        List<String> asked = new ArrayList<>();
        game.onJoinRequest = request -> {
            asked.add(request.shard() + " " + request.isReconnect());
            request.accept("1", "city");
        };
        SimulatedPlayer second = cluster.join(1, machine(0));

        assertThat(asked).containsExactly("south true");
        assertThat(second.id()).isEqualTo(avatarId);
        assertThat(cave.players()).singleElement().matches(Player::isConnected);
    }

    @Test
    @Tag("slow")
    void aPlayerWhoLingersOnADrainingServerReturnsThereAndThenMovesOn() {
        start(2, 1);
        game.stay = ofSeconds(60);
        SimulatedPlayer first = settled(cluster.join(1, machine(0)));
        long avatarId = first.id();
        SimulatedNode home = first.machine();
        SimulatedNode other = otherThan(home);
        quit(first);
        home.isDraining = true;
        cluster.run(ofSeconds(35));
        assertThat(home.own(avatarId)).isNotNull();
        assertThat(other.world().scene().get(avatarId).isGhost()).isTrue();

        SimulatedPlayer second = cluster.join(1, other);
        cluster.runUntil(() -> other.own(avatarId) != null);
        cluster.runTicks(10);

        assertThat(second.ending).isNull();
        assertThat(second.id()).isEqualTo(avatarId);
    }

    @Test
    @Tag("slow")
    void aServerThatCannotBeAskedStillKeepsItsLingeringCharacter() {
        start(2, 1);
        SimulatedPlayer first = settled(cluster.join(1, machine(0)));
        SimulatedNode other = otherThan(first.machine());
        quit(first);
        cluster.every(cluster.clock.nowNs(), SimulatedCluster.TICK_NS / 10, other.wires::breakPipes);
        cluster.beforeStep = other.wires::breakPipes;

        var second = new SimulatedPlayer(cluster, 1, other);
        cluster.runUntil(() -> second.ending != null || second.hasAvatar());

        assertThat(second.ending.text()).contains("another server has yet to save");
        assertThat(game.diary).containsExactly("1 disconnected: LEFT");
    }

    @Test
    void aClientThatQuitsInTheMiddleOfACrossingLingersBeyondTheFrontier() {
        start(2, 1);
        SimulatedPlayer first = settled(cluster.join(1, machine(0)));
        long avatarId = first.id();
        SimulatedNode home = first.machine();
        SimulatedNode other = otherThan(home);
        double[] beyond = pointOf(other);
        first.avatar().moveTo(beyond[0], beyond[1]);
        home.wires.isStalled = true;
        cluster.runUntil(() -> game.diary.contains("1 left plains: MOVED"));
        first.handoffClient.close(new Ending(EndReason.LEFT));
        cluster.clientLoop.wake();
        cluster.run(ofSeconds(1));
        home.wires.isStalled = false;
        cluster.run(ofSeconds(2));

        assertThat(game.diary).endsWith("1 disconnected: CONNECTION_LOST");
        assertThat(other.own(avatarId).owner()).isNotNull();
        other.world().atlas().subscribe(player(), "guild");
        other.world().atlas().publish("guild", Channel.ORDERED, text("missed"));
        assertThat(cluster.join(1, home).id()).isEqualTo(avatarId);
    }

    @Test
    void aDisconnectCallsOffATeleportToAnotherServer() {
        start(1, 1);
        SimulatedNode south = addServer("south", game.zones());
        SimulatedPlayer first = cluster.join(1, machine(0));
        south.isDeafToPlayers = true;
        List<String> failures = new ArrayList<>();
        machine(0).world().atlas().transfer(player(), "south", failures::add);
        cluster.runTicks(5);
        quit(first);
        cluster.runTicks(2);

        assertThat(failures).containsExactly("they have disconnected");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aReturningPlayerGetsTheShardThatTheyLeftWhileItRuns(int saveVersion) {
        game.saveVersion = saveVersion;
        start(1, 1);
        game.stay = Duration.ZERO;
        SimulatedNode south = addServer("south", game.zones());
        List<String> asked = new ArrayList<>();
        game.onJoinRequest = request -> {
            asked.add(request.shard());
            request.accept();
        };
        quit(cluster.join(1, south));

        SimulatedPlayer second = cluster.join(1, machine(0));
        assertThat(south.world().players()).hasSize(1);
        assertThat(asked).as("each server's game is asked").containsExactly("south", "south", "south");
        south.world().atlas().transfer(player(), "1", Assertions::fail);
        cluster.runUntil(() -> second.teleportCount == 1);
        quit(second);
        quit(cluster.join(1, south));
        assertThat(game.presences.get(1L).world()).isSameAs(machine(0).world());

        machine(0).isDead = true;
        cluster.run(SimulatedCluster.LEASE.plusSeconds(2));
        cluster.join(1, south);
        assertThat(south.world().players()).hasSize(1);
    }

    @Test
    @Tag("slow")
    void theShardThatWasLeftOutlastsItsServers() {
        start(1, 1);
        game.stay = Duration.ZERO;
        SimulatedNode south = addServer("south", game.zones());
        quit(cluster.join(1, south));
        cluster.runTicks(5);
        south.isDead = true;
        cluster.run(SimulatedCluster.LEASE.plusSeconds(2));
        SimulatedNode successor = addServer("south", game.zones());

        cluster.join(1, machine(0));
        assertThat(successor.world().players()).hasSize(1);
    }

    @Test
    void aJoinChoosesAZoneOnAnyServer() {
        start(1, 1);
        addServer("south", List.of("plains"));
        SimulatedNode host = addServer("south", game.zones());
        game.onJoinRequest = request -> request.accept(request.clientId() == 1 ? "south" : "west", "city");
        cluster.join(1, machine(0));
        var lost = new SimulatedPlayer(cluster, 2, machine(0));
        cluster.runUntil(() -> lost.ending != null);

        assertThat(game.presences.get(1L).character()).isEqualTo("/city");
        assertThat(host.core.worlds()).contains(game.presences.get(1L).world());
        assertThat(lost.ending).isEqualTo(new Ending(EndReason.REFUSED, "no server has west/city"));
    }

    @Test
    @Tag("slow")
    void aClientThatCannotReachItsServerIsToldAndHoldsNothing() {
        start(1, 1);
        SimulatedNode south = addServer("south", game.zones());
        south.isDeafToPlayers = true;
        game.onJoinRequest = request -> request.accept("south", "city");
        var client = new SimulatedPlayer(cluster, 1, machine(0));
        cluster.runUntil(() -> client.ending != null);

        assertThat(client.ending.text()).contains("could not be taken");
        south.isDeafToPlayers = false;
        cluster.join(1, machine(0));
    }

    private void start(int serverCount, long seed) {
        game.stay = ofSeconds(10);
        cluster = new SimulatedCluster(game, TileShape.HEXAGONS, serverCount, seed);
    }

    private SimulatedNode addServer(String shard, List<String> zones) {
        SimulatedNode server = cluster.start(shard, zones);
        cluster.runUntil(() -> server.node.unreadiness() == null);
        cluster.run(ofSeconds(1));
        return server;
    }

    /** Waits until the player has crossed to the server of their tile, and forgets that they did. */
    private SimulatedPlayer settled(SimulatedPlayer player) {
        cluster.run(ofSeconds(2));
        game.diary.clear();
        return player;
    }

    private void quit(SimulatedPlayer player) {
        int lineCount = game.diary.size();
        player.handoffClient.close(new Ending(EndReason.LEFT));
        cluster.clientLoop.wake();
        cluster.runUntil(() -> game.diary.size() > lineCount);
    }

    private SimulatedNode machine(int index) {
        return cluster.machines.get(index);
    }

    private SimulatedNode otherThan(SimulatedNode machine) {
        return machine(1 - cluster.machines.indexOf(machine));
    }

    /** A point well inside one of a server's tiles. */
    private static double[] pointOf(SimulatedNode machine) {
        TileGrid grid = machine.node.tileGrid();
        for (int x = -90; x <= 90; x += 5) {
            for (int y = -90; y <= 90; y += 5) {
                int tile = grid.tileAt(x, y);
                if (machine.node.view().map().owners()[tile] == machine.node.number()
                        && grid.beyond(tile, x, y) < -grid.apothem / 2) {
                    return new double[] {x, y};
                }
            }
        }
        throw new AssertionError("the server has no tile");
    }

    private Player player() {
        return game.presences.get(1L).player();
    }

    private static Message text(String text) {
        return Message.of(text.getBytes(UTF_8));
    }
}
