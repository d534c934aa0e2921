package dev.throng.internal.cluster;

import static dev.throng.game.Atlas.TellOutcome.ABSENT;
import static dev.throng.game.Atlas.TellOutcome.DELIVERED;
import static dev.throng.game.Atlas.TellOutcome.UNKNOWN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.throng.game.Atlas;
import dev.throng.game.World;
import dev.throng.internal.cluster.map.TileShape;
import dev.throng.testkit.SimulatedClient;
import dev.throng.testkit.SimulatedServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Telling a player's game, on one server and in a cluster. */
class TellTest {
    private static final byte[] NO_NOTE = new byte[0];

    private final ZonedGame realm = new ZonedGame();
    private final List<String> sent = new ArrayList<>();
    private final List<String> heard = new ArrayList<>();
    private final List<Atlas.TellOutcome> outcomes = new ArrayList<>();

    private SimulatedServer server;
    private SimulatedCluster cluster;

    TellTest() {
        realm.onTell = (_, text) -> heard.add(text);
    }

    private void tell(World from, long clientId) {
        sent.add("tell " + sent.size());
        from.atlas().tell(clientId, sent.getLast().getBytes(UTF_8), outcomes::add);
    }

    private void teleport(long clientId, String zone) {
        ZonedGame.Presence presence = realm.presences.get(clientId);
        presence.world().atlas().teleport(presence.player(), zone, NO_NOTE, _ -> {});
    }

    private void assertAllDelivered() {
        assertThat(heard).isEqualTo(sent);
        assertThat(outcomes).hasSameSizeAs(sent).containsOnly(DELIVERED);
    }

    @AfterEach
    void close() {
        if (server != null) {
            server.close();
        }
        if (cluster != null) {
            cluster.close();
        }
    }

    @Test
    void aPlayerWhoTeleportsOnOneServerIsToldEverythingOnceAndInOrder() {
        server = new SimulatedServer(realm);
        server.join();
        realm.onTick = world -> tell(world, 1);

        for (int i = 0; i < 6; i++) {
            teleport(1, i % 2 == 0 ? "city" : "plains");
            server.runTicks(5);
        }
        realm.onTick = _ -> {};
        server.runTicks(3);

        assertThat(realm.diary).hasSize(6);
        assertAllDelivered();
    }

    @Test
    void theOutcomeComesLaterAndTheMessageIsCopied() {
        server = new SimulatedServer(realm);
        server.join();
        byte[] message = "hello".getBytes(UTF_8);

        server.world().atlas().tell(2, message, outcomes::add);
        server.world().atlas().tell(1, message, outcomes::add);
        message[0] = 'j';
        assertThat(outcomes).isEmpty();
        server.runTicks(2);

        assertThat(heard).containsExactly("hello");
        assertThat(outcomes).containsExactly(ABSENT, DELIVERED);
        assertThatThrownBy(() -> server.world().atlas().tell(1, new byte[16_385], outcomes::add))
                .hasMessageContaining("at most 16384");
    }

    @Test
    void aPlayerWhoIsKickedByATellIsAbsentForTheNext() {
        server = new SimulatedServer(realm);
        server.join();
        realm.onTell = (player, _) -> player.kick();

        tell(server.world(), 1);
        tell(server.world(), 1);
        server.runTicks(2);

        assertThat(outcomes).containsExactly(DELIVERED, ABSENT);
    }

    @Test
    void aPlayerWhoQuitsAtAnyStepOfATeleportBecomesAbsent() {
        server = new SimulatedServer(realm);
        for (int clientId = 1; clientId <= 5; clientId++) {
            SimulatedClient client = server.join();
            long target = clientId;
            List.of(sent, heard, outcomes).forEach(List::clear);
            realm.onTick = world -> tell(world, target);

            teleport(target, "city");
            server.runTicks(clientId - 1);
            client.leave();
            server.runTicks(10);
            realm.onTick = _ -> {};
            server.runTicks(2);

            assertThat(outcomes).hasSameSizeAs(sent).endsWith(ABSENT).doesNotContain(UNKNOWN);
            assertThat(outcomes).filteredOn(DELIVERED::equals).hasSameSizeAs(heard);
        }
    }

    @Test
    void aCharacterThatStaysAfterADisconnectIsPresentUntilItLeaves() {
        realm.stay = Duration.ofSeconds(5);
        server = new SimulatedServer(realm);
        SimulatedClient client = server.join();
        realm.onTick = world -> tell(world, 1);

        client.leave();
        server.run(Duration.ofSeconds(2));
        assertThat(realm.presences.get(1L).player().isConnected()).isFalse();
        server.login(1).join().leave();
        server.run(Duration.ofSeconds(2));
        realm.onTick = _ -> {};
        server.runTicks(3);
        assertAllDelivered();

        server.run(Duration.ofSeconds(4));
        tell(server.world(), 1);
        server.runTicks(1);
        assertThat(outcomes).endsWith(DELIVERED, ABSENT);
    }

    @Test
    void tellsPastTheLimitAreRefusedAndTheRoomComesBack() {
        server = new SimulatedServer(realm);
        server.join();
        realm.onTell = (_, _) -> {};

        for (int round = 0; round < 2; round++) {
            outcomes.clear();
            IntStream.range(0, 1100).forEach(_ -> server.world().atlas().tell(1, new byte[16_128], outcomes::add));
            server.runTicks(2);

            assertThat(outcomes).filteredOn(DELIVERED::equals).hasSize(1024);
            assertThat(outcomes).filteredOn(UNKNOWN::equals).hasSize(76);
        }
    }

    @Test
    void aPlayerOnAnotherShardIsToldAndAStrangerIsAbsent() {
        cluster = new SimulatedCluster(realm, TileShape.HEXAGONS, 1, 1);
        SimulatedNode north = cluster.start("north", List.of("plains"));
        cluster.join(1, cluster.machines.getFirst());
        cluster.runTicks(30);

        tell(north.world(), 1);
        cluster.runTicks(5);
        tell(north.world(), 2);
        cluster.runTicks(3);

        assertThat(heard).containsExactly("tell 0");
        assertThat(outcomes).containsExactly(DELIVERED, ABSENT);
    }

    @Test
    void aPlayerWhoCrossesAndTeleportsIsToldEverythingOnceAndInOrder() {
        tellARover(1, 12);
    }

    @Test
    @Tag("slow")
    void theSameHoldsForOtherSeeds() {
        for (int seed = 2; seed < 8; seed++) {
            List.of(sent, heard, outcomes).forEach(List::clear);
            tellARover(seed, 40);
            cluster.close();
            cluster = null;
        }
    }

    private void tellARover(long seed, int moveCount) {
        cluster = new SimulatedCluster(realm, TileShape.RECTANGLES, 3, seed);
        SimulatedPlayer rover = cluster.join(1, cluster.machines.getFirst());
        World teller = cluster.machines.getLast().world();
        realm.onTick = world -> {
            if (world.equals(teller)) {
                tell(world, 1);
            }
        };

        for (int i = 0; i < moveCount; i++) {
            ZonedGame.Presence presence = realm.presences.get(1L);
            if (presence.world().players().contains(presence.player()) && i % 6 >= 4) {
                teleport(1, i % 6 == 4 ? "city" : "plains");
            } else if (presence.world().players().contains(presence.player())) {
                presence.world()
                        .scene()
                        .avatarOf(presence.player())
                        .moveTo(cluster.random.nextInt(-100, 100), cluster.random.nextInt(-100, 100));
            }
            cluster.runTicks(20);
        }
        realm.onTick = _ -> {};
        cluster.runTicks(30);

        assertThat(rover.gaps).as("seed %d", seed).hasSizeGreaterThan(moveCount / 4);
        assertThat(rover.teleportCount).isPositive();
        assertAllDelivered();
    }

    @Test
    void aPlayerWhoQuitsJustAfterACrossingIsAbsentAtOnce() {
        cluster = new SimulatedCluster(realm, TileShape.HEXAGONS, 2, 1);
        SimulatedNode one = cluster.machines.getFirst();
        SimulatedNode other = cluster.machines.getLast();
        double[] frontier = cluster.frontierBetween(one, other);
        SimulatedPlayer rover = cluster.join(1, one);
        rover.moveTo(frontier[0] - 10, frontier[1], one);
        rover.moveTo(frontier[0] + 10, frontier[1], other);

        realm.presences.get(1L).player().kick();
        cluster.runTicks(1);
        tell(one.world(), 1);
        cluster.runTicks(5);

        assertThat(outcomes).containsExactly(ABSENT);
    }

    @Test
    void aServerThatIsCutOffMakesTheOutcomeUnknownOnlyForThoseWhomNobodyHas() {
        cluster = new SimulatedCluster(realm, TileShape.HEXAGONS, 1, 1);
        SimulatedNode north = cluster.start("north", List.of("plains"));
        SimulatedNode south = cluster.start("south", List.of("plains"));
        cluster.join(1, cluster.machines.getFirst());
        cluster.runTicks(30);

        south.isCutOff = true;
        tell(north.world(), 1);
        tell(north.world(), 2);
        tell(south.world(), 1);
        cluster.runTicks(20);
        assertThat(outcomes).containsExactly(DELIVERED);
        cluster.run(Duration.ofSeconds(10));

        assertThat(outcomes).containsExactly(DELIVERED, ABSENT, UNKNOWN);
        assertThat(heard).containsExactly("tell 0");
    }

    @Test
    @Tag("slow")
    void aServerSendsTellsUpToItsLimitInSeveralBatches() {
        cluster = new SimulatedCluster(realm, TileShape.HEXAGONS, 1, 1);
        Atlas north = cluster.start("north", List.of("plains")).world().atlas();
        cluster.join(1, cluster.machines.getFirst());
        cluster.runTicks(30);
        realm.onTell = (_, _) -> {};

        IntStream.range(0, 1100).forEach(_ -> north.tell(1, new byte[16_128], outcomes::add));
        cluster.runUntil(() -> outcomes.size() == 1100);

        assertThat(outcomes.subList(0, 76)).containsOnly(UNKNOWN);
        assertThat(outcomes.subList(76, 1100)).containsOnly(DELIVERED);
    }

    @Test
    void aTellWhoseReceiptIsLostIsNotSentAgain() {
        cluster = new SimulatedCluster(realm, TileShape.HEXAGONS, 1, 1);
        SimulatedNode home = cluster.machines.getFirst();
        SimulatedNode north = cluster.start("north", List.of("plains"));
        cluster.join(1, home);
        cluster.runTicks(30);
        realm.onTell = (_, text) -> {
            heard.add(text);
            home.wires.breakPipes();
        };

        tell(north.world(), 1);
        cluster.run(Duration.ofSeconds(11));

        assertThat(heard).containsExactly("tell 0");
        assertThat(outcomes).containsExactly(UNKNOWN);
    }
}
