package dev.throng.internal.cluster;

import static dev.throng.internal.cluster.SimulatedCluster.TICK_RATE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.game.Entity;
import dev.throng.game.Player;
import dev.throng.game.Scene;
import dev.throng.internal.cluster.map.TileShape;
import dev.throng.net.EndReason;
import dev.throng.net.Ending;
import dev.throng.world.EntityType;
import dev.throng.world.EventType;
import dev.throng.world.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Clients that stay connected while their cluster is rolled to releases with more in their schemas. */
class OlderClientTest {
    private final List<MirroredPlayer> players = new ArrayList<>();
    private SplittableRandom random;
    private RandomSchemas schemas;
    private MirroredGame game;
    private SimulatedNode server;

    @AutoClose
    private SimulatedCluster cluster;

    @Test
    void clientsOfThreeReleasesPlayTogether() {
        playThroughTwoRolls(0);
    }

    @Tag("slow")
    @ParameterizedTest
    @MethodSource("seeds")
    void theyDoSoWhateverIsAdded(long seed) {
        playThroughTwoRolls(seed);
    }

    static LongStream seeds() {
        return LongStream.rangeClosed(1, Long.getLong("throng.seeds", 12));
    }

    @Test
    void aLeaveDoesNotWaitForAnEventThatTheClientLacks() {
        start(1);
        MirroredPlayer player = join(new SimulatedPlayer(cluster, 1, server));
        EventType added = EventType.reliable("added");
        rollTo(game.schema().withEvents(added));
        Entity other = scene().spawn(RandomSchemas.HERO, 3, 3);
        long id = other.id();
        cluster.runTicks(TICK_RATE);

        scene().event(added).sendTo(hosted(player));
        scene().event(added).sendToViewers(other);
        other.despawn();
        cluster.runTicks(TICK_RATE / 2);

        assertThat(player.client.leftIds).containsExactly(id);
        assertThat(player.client.events).isEmpty();
    }

    @Tag("slow")
    @Test
    void aClientKeepsItsSchemaThroughAnInstanceAndASecondServerOfTheSameRelease() {
        start(2);
        MirroredPlayer player = join(new SimulatedPlayer(cluster, 1, server));
        rollTo(schemas.next());
        rollTo(game.schema());
        playAndCheck();

        server.world().atlas().openInstance(List.of(hosted(player)), "cave", new byte[0], (_, _) -> {});
        cluster.runUntil(() -> player.client.teleportCount == 1 && player.client.hasAvatar());

        playAndCheck();
    }

    @Tag("slow")
    @Test
    void aPlayerWhoResumesALingeringCharacterGetsTheServersOwnSchema() {
        start(3);
        MirroredPlayer first = join(new SimulatedPlayer(cluster, 1, server));
        rollTo(schemas.next());
        long avatarId = first.client.id();
        Player lingering = hosted(first);
        first.client.handoffClient.close(new Ending(EndReason.TIMED_OUT));
        cluster.clientLoop.wake();
        cluster.runUntil(() -> !lingering.isConnected());
        players.clear();
        game.inputs.clear();

        MirroredPlayer second = join(new SimulatedPlayer(cluster, 1, server));

        assertThat(second.client.id()).isEqualTo(avatarId);
        playAndCheck();
    }

    @Tag("slow")
    @Test
    void anAvatarOfANewTypeIsHiddenAndThePlayerStillSeesFromIt() {
        start(4);
        MirroredPlayer player = join(new SimulatedPlayer(cluster, 1, server));
        var mount = new EntityType("mount", RandomSchemas.HERO.replication());
        rollTo(game.schema().withEntities(mount));
        Entity hero = player.client.avatar();

        scene().setAvatar(hosted(player), scene().spawn(mount, 0, 5));
        Entity near = scene().spawn(RandomSchemas.HERO, 0, 5);
        cluster.runTicks(TICK_RATE);

        assertThat(player.client.world().avatar()).isNull();
        assertThat(player.client.world().entities()).map(seen -> seen.id()).containsOnly(hero.id(), near.id());
        scene().setAvatar(hosted(player), hero);
        playAndCheck();
    }

    /** The second client plays through a proxy. */
    private void playThroughTwoRolls(long seed) {
        start(seed);
        join(new SimulatedPlayer(cluster, 1, server));
        join(new SimulatedPlayer(cluster, 2, new SimulatedProxy(cluster, server)));
        playAndCheck();
        for (long clientId = 3; clientId <= 4; clientId++) {
            rollTo(schemas.next());
            join(new SimulatedPlayer(cluster, clientId, server));
            playAndCheck();
        }
    }

    private void start(long seed) {
        random = new SplittableRandom(seed);
        schemas = new RandomSchemas(random);
        game = new MirroredGame(schemas.next(), random);
        cluster = new SimulatedCluster(game, TileShape.HEXAGONS, 1, seed);
        server = cluster.machines.getFirst();
        giveAllTilesToTheServer();
    }

    private MirroredPlayer join(SimulatedPlayer client) {
        cluster.runUntil(client::hasAvatar);
        players.add(new MirroredPlayer(client, game.schema(), random));
        return players.getLast();
    }

    /** Starts a server of a release, moves everything there under loss, and then kills the former server. */
    private void rollTo(Schema schema) {
        SimulatedNode former = server;
        MirroredGame next = new MirroredGame(schema, random);
        server = cluster.start(next);
        cluster.runUntil(() -> former.wires.pipeTo(server.node.number()) != null);
        cluster.loss = 0.1;
        giveAllTilesToTheServer();
        cluster.runUntil(() -> next.presences.size() == players.size());
        cluster.loss = 0;
        cluster.runTicks(2 * TICK_RATE);
        former.isDead = true;
        game = next;
    }

    private void giveAllTilesToTheServer() {
        int[] owners = new int[server.node.view().map().owners().length];
        Arrays.fill(owners, server.node.number());
        cluster.register.assignTiles("1", owners);
    }

    private void playAndCheck() {
        var churn = new SceneChurn(game, players, random);
        cluster.runTicks(2);
        cluster.loss = 0.1;
        players.forEach(player -> player.setResting(false));
        for (int tick = 0; tick < 3 * TICK_RATE; tick++) {
            churn.step();
            players.get(tick % players.size()).sendRequest();
            cluster.runTicks(1);
        }
        cluster.loss = 0;
        players.forEach(player -> player.setResting(true));
        churn.stop();
        // A server takes two seconds to give up on a snapshot that was lost on its way to a proxy.
        cluster.runTicks(4 * TICK_RATE);
        for (MirroredPlayer player : players) {
            player.checkMirror(game, entity -> churn.sharesGroup(player, entity));
            player.checkMessages(game);
        }
    }

    private Scene scene() {
        return server.world().scene();
    }

    private Player hosted(MirroredPlayer player) {
        return game.presences.get(player.client.clientId).player();
    }
}
