package dev.throng.internal.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.throng.client.ClientListener;
import dev.throng.game.Atlas;
import dev.throng.internal.cluster.map.TileShape;
import dev.throng.internal.server.shared.transfer.InstanceRequest;
import dev.throng.internal.server.shared.transfer.WorldAddress;
import dev.throng.internal.server.shared.transfer.WorldRegistry;
import dev.throng.net.Channel;
import dev.throng.net.Message;
import dev.throng.testkit.Network;
import dev.throng.testkit.SimulatedClient;
import dev.throng.testkit.SimulatedServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Zones, instances, shards and named groups. */
class AtlasTest {
    private static final byte[] NO_NOTE = new byte[0];

    private final ZonedGame realm = new ZonedGame();
    private final List<String> failures = new ArrayList<>();

    @AutoClose
    private SimulatedCluster cluster;

    private static Message text(String text) {
        return Message.of(text.getBytes(UTF_8));
    }

    private ZonedGame.Presence presence(long clientId) {
        return realm.presences.get(clientId);
    }

    private Atlas atlasOf(long clientId) {
        return presence(clientId).world().atlas();
    }

    private SimulatedNode machineOf(long clientId) {
        return cluster.machines.stream()
                .filter(machine ->
                        machine.core.worlds().contains(presence(clientId).world()))
                .findAny()
                .orElseThrow();
    }

    private SimulatedPlayer settle(long clientId) {
        SimulatedPlayer rover = cluster.join(clientId, cluster.machines.getFirst());
        cluster.runTicks(30);
        return rover;
    }

    @Test
    void aSingleServerHasZonesInstancesAndGroupsToo() {
        try (var server = new SimulatedServer(realm)) {
            List<String> heard = new ArrayList<>();
            SimulatedClient one = server.join(Network.CLEAN, new ClientListener() {
                @Override
                public void onMessage(Channel channel, Message message) {
                    heard.add(new String(message.toByteArray(), UTF_8));
                }

                @Override
                public void onTeleported() {
                    heard.add("teleported");
                }
            });
            SimulatedClient other = server.join();
            atlasOf(1).subscribe(presence(1).player(), "guild");

            atlasOf(1).teleport(presence(1).player(), "city", " by the gate".getBytes(UTF_8), failures::add);
            atlasOf(1).teleport(presence(1).player(), "city", NO_NOTE, failures::add);
            server.runTicks(10);
            atlasOf(2).publish("guild", Channel.ORDERED, text("hello"));
            server.runTicks(2);
            assertThat(heard).containsExactly("teleported", "hello");
            assertThat(List.of(
                            one.world().entities().size(),
                            other.world().entities().size()))
                    .containsOnly(1);

            atlasOf(1)
                    .openInstance(List.of(presence(1).player()), "cave", NO_NOTE, (_, reason) -> failures.add(reason));
            server.run(Duration.ofSeconds(15));
            assertThat(presence(1).character()).isEqualTo("/plains/city by the gate/cave");
            assertThat(server.worlds()).hasSize(3);
            one.leave();
            server.run(Duration.ofSeconds(11));

            assertThat(server.worlds()).hasSize(2);
            assertThat(realm.diary)
                    .containsExactly("1 left plains: MOVED", "1 left city: MOVED", "1 left cave: LEFT", "cave ended");
            assertThat(failures).singleElement().asString().contains("on their way already");
            assertThatThrownBy(() -> atlasOf(2).teleport(presence(2).player(), "moon", NO_NOTE, failures::add))
                    .hasMessageContaining("[plains, city]");
        }
    }

    @Test
    void oneWhoChangesWorldsOnAServerGetsEachGroupMessageOnce() {
        cluster = new SimulatedCluster(realm, TileShape.HEXAGONS, 1, 1);
        List<SimulatedPlayer> rovers = List.of(settle(1), settle(2), settle(3));
        atlasOf(3).teleport(presence(3).player(), "city", NO_NOTE, failures::add);
        cluster.runTicks(10);
        atlasOf(2).publish("guild", Channel.ORDERED, text("before their time"));
        realm.presences.forEach((id, presence) -> atlasOf(id).subscribe(presence.player(), "guild"));
        List<String> sent = new ArrayList<>();
        realm.onTick = world -> {
            sent.add("news " + sent.size());
            world.atlas().publish("guild", Channel.ORDERED, text(sent.getLast()));
        };

        for (int i = 0; i < 6; i++) {
            atlasOf(1).teleport(presence(1).player(), i % 2 == 0 ? "city" : "plains", NO_NOTE, failures::add);
            cluster.runTicks(5);
        }
        realm.onTick = _ -> {};
        cluster.runTicks(10);

        assertThat(rovers.getFirst().teleportCount).isEqualTo(6);
        assertThat(rovers).allSatisfy(rover -> assertThat(rover.messages).isEqualTo(sent));
    }

    @Test
    void aMemberWhoMissesAReliableGroupMessageIsRemovedAndNobodyElse() {
        cluster = new SimulatedCluster(realm, TileShape.HEXAGONS, 1, 1);
        List<SimulatedPlayer> rovers = List.of(settle(1), settle(2));
        atlasOf(1).subscribe(presence(1).player(), "guild");
        atlasOf(2).subscribe(presence(2).player(), "crowd");
        for (boolean hasRoom = true; hasRoom; ) {
            hasRoom = presence(1).world().post(() -> {});
        }

        atlasOf(1).publish("guild", Channel.ORDERED, text("dropped"));
        atlasOf(1).publish("crowd", Channel.UNRELIABLE, text("dropped"));
        cluster.runTicks(20);

        assertThat(rovers.getFirst().ending.text()).contains("no room for a group's message");
        assertThat(rovers.getLast().ending).isNull();
    }

    @Test
    void aPartyGetsAnInstanceOnTheLeastLoadedServerAndComesBack() {
        cluster = new SimulatedCluster(realm, TileShape.HEXAGONS, 2, 1);
        List<SimulatedPlayer> rovers = List.of(settle(1), settle(2), settle(3));
        SimulatedNode busy = machineOf(1);

        atlasOf(1)
                .openInstance(
                        List.of(presence(1).player(), presence(2).player()),
                        "cave",
                        NO_NOTE,
                        (_, reason) -> failures.add(reason));
        cluster.runTicks(30);
        SimulatedNode idle = machineOf(1);
        assertThat(idle).isNotSameAs(busy);
        assertThat(presence(2).world()).isSameAs(presence(1).world());
        assertThat(rovers).extracting(rover -> rover.world().entities().size()).containsExactly(2, 2, 1);

        atlasOf(1).teleport(presence(1).player(), "plains", NO_NOTE, failures::add);
        atlasOf(2).teleport(presence(2).player(), "plains", NO_NOTE, failures::add);
        cluster.run(Duration.ofSeconds(12));

        assertThat(presence(1).character()).isEqualTo("/plains/cave/plains");
        assertThat(rovers).extracting(rover -> rover.world().entities().size()).containsOnly(3);
        assertThat(rovers).extracting(rover -> rover.teleportCount).containsExactly(2, 2, 0);
        assertThat(idle.core.worlds()).hasSize(2);
        assertThat(failures).isEmpty();
    }

    @Test
    void shardsAreListedAndACharacterTakesItsGroupsToAnother() {
        cluster = new SimulatedCluster(realm, TileShape.HEXAGONS, 1, 1);
        cluster.start("north", List.of("plains"));
        SimulatedPlayer mover = settle(1);
        settle(2);
        atlasOf(1).subscribe(presence(1).player(), "guild");
        assertThat(atlasOf(1).shards()).containsExactly(new Atlas.Shard("1", 2), new Atlas.Shard("north", 0));

        atlasOf(2).transfer(presence(2).player(), "south", failures::add);
        atlasOf(1).transfer(presence(1).player(), "north", failures::add);
        cluster.runTicks(40);
        atlasOf(2).publish("guild", Channel.ORDERED, text("farewell"));
        atlasOf(1).teleport(presence(1).player(), "city", NO_NOTE, failures::add);
        cluster.runTicks(5);

        assertThat(atlasOf(1).shard()).isEqualTo("north");
        assertThat(presence(1).character()).isEqualTo("/plains/plains");
        assertThat(mover.messages).containsExactly("farewell");
        assertThat(atlasOf(2).shards()).containsExactly(new Atlas.Shard("1", 1), new Atlas.Shard("north", 1));
        assertThat(failures).containsExactly("no server has south/plains", "no server has north/city");
    }

    @Test
    void aGroupsNameIsAnyTextThatOtherServersCanRead() {
        cluster = new SimulatedCluster(realm, TileShape.HEXAGONS, 1, 1);
        cluster.start("north", List.of("plains"));
        SimulatedPlayer mover = settle(1);
        settle(2);
        List<String> names = List.of("Zoë's\n\0 guild", "🐉", "龍".repeat(85));
        names.forEach(name -> atlasOf(1).subscribe(presence(1).player(), name));

        atlasOf(1).transfer(presence(1).player(), "north", failures::add);
        cluster.runTicks(40);
        names.forEach(name -> atlasOf(2).publish(name, Channel.ORDERED, text(name)));
        atlasOf(2).publish("🐊", Channel.ORDERED, text("for others"));
        cluster.runTicks(5);

        assertThat(atlasOf(1).shard()).isEqualTo("north");
        assertThat(mover.messages).isEqualTo(names);
        for (String name : List.of("", "龍".repeat(85) + "!", "🐉".substring(1))) {
            assertThatThrownBy(() -> atlasOf(2).subscribe(presence(2).player(), name))
                    .hasMessage("a group's name is from 1 to 255 bytes of valid UTF-8");
        }
    }

    @Test
    void aTeleportToAServerThatCannotBeReachedFailsAndThePlayerStays() {
        cluster = new SimulatedCluster(realm, TileShape.HEXAGONS, 1, 1);
        cluster.start("north", List.of("plains")).isDeafToPlayers = true;
        SimulatedPlayer rover = settle(1);

        atlasOf(1).transfer(presence(1).player(), "north", failures::add);
        cluster.runUntil(() -> !failures.isEmpty());
        cluster.run(Duration.ofSeconds(10));

        assertThat(rover.ending).isNull();
        assertThat(realm.diary).isEmpty();
    }

    @Test
    void reliableMessagesKeepTheirOrderBothWaysThroughCrossingsAndTeleports() {
        cluster = new SimulatedCluster(realm, TileShape.RECTANGLES, 3, 1);
        SimulatedPlayer rover = settle(1);
        List<String> sent = new ArrayList<>();
        rover.bot = _ -> {
            sent.add("order " + sent.size());
            assertThat(rover.trySend(Channel.ORDERED, text(sent.getLast()))).isTrue();
        };
        cluster.loss = 0.1;

        for (int i = 0; i < 40; i++) {
            ZonedGame.Presence presence = presence(1);
            if (presence.world().players().contains(presence.player()) && i % 8 >= 6) {
                atlasOf(1).teleport(presence.player(), i % 8 == 6 ? "city" : "plains", NO_NOTE, failures::add);
            } else if (presence.world().players().contains(presence.player())) {
                presence.world()
                        .scene()
                        .avatarOf(presence.player())
                        .moveTo(cluster.random.nextInt(-100, 100), cluster.random.nextInt(-100, 100));
            }
            cluster.runTicks(30);
        }
        rover.bot = _ -> {};
        cluster.runTicks(60);

        assertThat(rover.gaps).hasSizeGreaterThan(12);
        assertThat(rover.teleportCount).isGreaterThan(4);
        assertThat(realm.orders).isEqualTo(sent);
        assertThat(rover.messages).isEqualTo(sent);
    }

    @Test
    void aZoneMovesWithItsPlayersWhenItsServerDrains() {
        cluster = new SimulatedCluster(realm, TileShape.HEXAGONS, 2, 1);
        SimulatedPlayer rover = settle(1);
        atlasOf(1).teleport(presence(1).player(), "city", NO_NOTE, failures::add);
        cluster.runTicks(30);
        SimulatedNode first = machineOf(1);

        first.isDraining = true;
        cluster.runTicks(80);

        assertThat(machineOf(1)).isNotSameAs(first);
        assertThat(presence(1).character()).isEqualTo("/plains/city/city");
        machineOf(1).isCutOff = true;
        cluster.runUntil(() -> rover.ending != null);
    }

    @Test
    void anInstanceThatNobodyReachesIsForgotten() {
        var worldRegistry = new WorldRegistry(List.of("1"), List.of("plains"), List.of("cave"));

        var request = new InstanceRequest(new WorldAddress("1", "cave", "7"), "party", NO_NOTE, true);

        worldRegistry.leave(worldRegistry.tryReserve(request));

        assertThat(worldRegistry.all()).hasSize(1);
        assertThat(worldRegistry.tryReserve(request.existingOnly())).isNull();
    }
}
