package dev.throng.internal.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.throng.game.Atlas;
import dev.throng.game.World;
import dev.throng.internal.cluster.map.TileGrid;
import dev.throng.internal.cluster.map.TileShape;
import dev.throng.testkit.SimulatedClient;
import dev.throng.testkit.SimulatedServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Instances that are entered by key, see their note and set their empty time, on one server and in a cluster. */
class KeyedInstanceTest {
    private static final String KEY = "Zoë's party";

    private final ZonedGame realm = new ZonedGame();
    private final List<String> failures = new ArrayList<>();

    /** The key and the note that each instance's {@code create} saw. */
    private final List<String> made = new ArrayList<>();

    private Duration emptyTimeout = Duration.ofSeconds(30);

    private SimulatedServer server;
    private SimulatedCluster cluster;

    KeyedInstanceTest() {
        realm.onCreate = world -> {
            Atlas atlas = world.atlas();
            if (atlas.zone().equals("cave")) {
                made.add(atlas.instanceKey() + ":" + new String(atlas.instanceNote(), UTF_8));
                atlas.setEmptyTimeout(emptyTimeout);
            }
        };
    }

    private World worldOf(long clientId) {
        return realm.presences.get(clientId).world();
    }

    private void open(long clientId, String key, String note) {
        worldOf(clientId)
                .atlas()
                .openInstance(
                        List.of(realm.presences.get(clientId).player()),
                        "cave",
                        key,
                        note.getBytes(UTF_8),
                        (_, reason) -> failures.add(reason));
    }

    /** From now on, whoever joins the first zone is sent to the party's instance, as a game would send them. */
    private void returnAtLogin() {
        realm.onJoin = (world, player) -> {
            if (world.atlas().zone().equals("plains")) {
                world.atlas().enterInstance(player, "cave", KEY, failures::add);
            }
        };
    }

    /**
     * Starts three servers, with players 1 and 2 on the second and third. The first is the arbiter, and has the most
     * players, so that the instance is made elsewhere.
     */
    private void startApart(long seed) {
        cluster = new SimulatedCluster(realm, TileShape.RECTANGLES, 3, seed);
        cluster.machines.sort(Comparator.comparingInt(machine -> machine.node.number()));
        TileGrid grid = cluster.machines.getFirst().node.tileGrid();
        int[] owners = new int[cluster.machines.getFirst().node.view().map().owners().length];
        Arrays.fill(owners, cluster.machines.getFirst().node.number());
        owners[grid.tileAt(-95, -95)] = cluster.machines.get(1).node.number();
        owners[grid.tileAt(95, -95)] = cluster.machines.get(2).node.number();
        cluster.register.assignTiles("1", owners);
        cluster.runTicks(20);
        for (int clientId = 1; clientId <= 4; clientId++) {
            SimulatedNode home = cluster.machines.get(clientId <= 2 ? clientId : 0);
            cluster.join(clientId, home).moveTo(clientId == 1 ? -95 : 95, clientId <= 2 ? -95 : 95, home);
        }
        cluster.runTicks(20);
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
    void oneKeyIsOneInstanceWhichSeesTheFirstNote() {
        server = new SimulatedServer(realm);
        List.of(1, 2, 3).forEach(_ -> server.join());

        open(1, KEY, " hard");
        open(2, KEY, " easy");
        open(3, "others", "");
        server.runTicks(10);

        assertThat(made).containsExactlyInAnyOrder(KEY + ": hard", "others:");
        assertThat(worldOf(2)).isSameAs(worldOf(1)).isNotSameAs(worldOf(3));
        assertThat(realm.presences.get(2L).character()).isEqualTo("/plains/cave easy");
        assertThat(failures).isEmpty();
    }

    @Test
    void aDroppedPlayerReturnsUntilTheInstanceHasBeenEmptyForItsTime() {
        server = new SimulatedServer(realm);
        SimulatedClient first = server.join();
        open(1, KEY, "");
        server.runTicks(10);
        World cave = worldOf(1);
        returnAtLogin();

        first.leave();
        server.run(Duration.ofSeconds(29));
        SimulatedClient second = server.login(1).join();
        server.runTicks(10);
        assertThat(worldOf(1)).isSameAs(cave);
        assertThat(second.world().avatar()).isNotNull();

        second.leave();
        server.run(Duration.ofSeconds(31));
        server.login(1).join();
        server.runTicks(10);
        assertThat(worldOf(1)).isSameAs(server.world());
        assertThat(failures).containsExactly("no instance has that key");
        assertThat(made).hasSize(1);
    }

    @Test
    void anInstanceWithNoEmptyTimeWaitsForItsPartyAndEndsBehindIt() {
        emptyTimeout = Duration.ZERO;
        server = new SimulatedServer(realm);
        SimulatedClient client = server.join();

        open(1, KEY, "");
        server.runTicks(10);
        client.leave();
        server.runTicks(5);

        assertThat(realm.diary).containsExactly("1 left plains: MOVED", "1 left cave: LEFT", "cave ended");
    }

    @Test
    void theLimitsThrow() {
        server = new SimulatedServer(realm);
        server.join();

        assertThatThrownBy(() -> open(1, "", "")).hasMessageContaining("an instance's key");
        assertThatThrownBy(() -> open(1, KEY, "x".repeat(1025))).hasMessageContaining("at most 1024 bytes");
        assertThatThrownBy(() -> worldOf(1).atlas().setEmptyTimeout(Duration.ZERO))
                .hasMessageContaining("is a zone");
        assertThat(worldOf(1).atlas().instanceKey()).isEmpty();
        open(1, KEY, "");
        server.runTicks(10);
        for (Duration timeout : List.of(Duration.ofNanos(-1), Duration.ofHours(25))) {
            assertThatThrownBy(() -> worldOf(1).atlas().setEmptyTimeout(timeout))
                    .hasMessageContaining("up to a day");
        }
    }

    @Test
    void anInstanceThatHasFailedLosesItsKey() {
        cluster = new SimulatedCluster(realm, TileShape.HEXAGONS, 1, 1);
        cluster.join(1, cluster.machines.getFirst());
        realm.faults.add("create in cave");
        open(1, KEY, "first");
        cluster.runUntil(() -> !failures.isEmpty());

        realm.faults.clear();
        open(1, KEY, "second");
        cluster.runTicks(10);

        assertThat(new String(worldOf(1).atlas().instanceNote(), UTF_8)).isEqualTo("second");
    }

    @Test
    void anInstanceWithNoKeySeesItsNoteOnAnotherServer() {
        cluster = new SimulatedCluster(realm, TileShape.HEXAGONS, 2, 1);
        cluster.join(1, cluster.machines.getFirst());
        cluster.runTicks(30);
        World plains = worldOf(1);
        String note = "x".repeat(1024);

        for (int i = 0; i < 2; i++) {
            plains.atlas().openInstance(plains.players(), "cave", note.getBytes(UTF_8), (_, why) -> failures.add(why));
        }
        cluster.runTicks(30);

        assertThat(made).containsExactly(":" + note);
        assertThat(cluster.machines)
                .noneMatch(machine -> machine.core.worlds().containsAll(List.of(plains, worldOf(1))));
        assertThat(failures).singleElement().asString().contains("on their way already");
    }

    @Test
    void twoWhoOpenAKeyAtOnceOnDifferentServersEndUpTogether() {
        openAtOnce(1, () -> {});
    }

    @Test
    void theyEndUpTogetherThoughTheArbiterDies() {
        openAtOnce(1, () -> cluster.machines.getFirst().isDead = true);
    }

    @Test
    void aPlayerWhoWaitsForTheArbiterCrossesNoFrontier() {
        startApart(1);
        ZonedGame.Presence waiter = realm.presences.get(1L);
        cluster.machines.getFirst().pauseFor(Duration.ofMillis(1500));

        open(1, KEY, "");
        waiter.world().scene().avatarOf(waiter.player()).moveTo(95, -95);
        cluster.runTicks(60);

        assertThat(failures).isEmpty();
        assertThat(worldOf(1).atlas().instanceKey()).isEqualTo(KEY);
    }

    /** The fault strikes at each step of the search in turn. */
    @Test
    @Tag("slow")
    void noFaultOfTheArbiterPartsThem() {
        for (int seed = 0; seed < 24; seed++) {
            int kind = seed % 3;
            int[] stepsLeft = {seed / 3 * 2};
            startApart(seed);
            SimulatedNode arbiter = cluster.machines.getFirst();
            cluster.beforeStep = () -> {
                if (stepsLeft[0]-- == 0) {
                    switch (kind) {
                        case 0 -> arbiter.isDead = true;
                        case 1 -> arbiter.pauseFor(Duration.ofSeconds(4));
                        default -> cluster.clock.at(cluster.clock.nowNs(), arbiter.wires::breakPipes);
                    }
                }
            };
            assertOpenTogether(seed);
            cluster.close();
            cluster = null;
        }
    }

    private void openAtOnce(long seed, Runnable fault) {
        startApart(seed);
        fault.run();
        assertOpenTogether(seed);
    }

    private void assertOpenTogether(long seed) {
        made.clear();
        assertThat(worldOf(1)).isNotSameAs(worldOf(2));
        open(1, KEY, "");
        open(2, KEY, "");
        cluster.runUntil(() -> !failures.isEmpty() || worldOf(1).equals(worldOf(2)));

        assertThat(failures).as("seed %d", seed).isEmpty();
        assertThat(made).as("seed %d", seed).containsExactly(KEY + ":");
        assertThat(worldOf(1).atlas().instanceKey()).isEqualTo(KEY);
    }

    @Test
    void aDroppedPlayerReturnsThroughAnyServerOfTheShardAndNoOtherShard() {
        cluster = new SimulatedCluster(realm, TileShape.HEXAGONS, 3, 1);
        List<SimulatedNode> shard = List.copyOf(cluster.machines);
        SimulatedNode north = cluster.start("north", List.of("plains"));
        cluster.join(1, shard.getFirst());
        cluster.runTicks(30);
        open(1, KEY, "");
        cluster.runTicks(30);
        World cave = worldOf(1);
        returnAtLogin();

        for (SimulatedNode through : shard) {
            realm.presences.remove(1L).player().kick();
            cluster.runTicks(20);
            SimulatedPlayer rover = cluster.join(1, through);
            cluster.runTicks(30);

            assertThat(worldOf(1)).isSameAs(cave);
            assertThat(rover.hasAvatar()).isTrue();
        }
        assertThat(failures).isEmpty();
        cluster.join(2, north);
        cluster.runTicks(5);
        assertThat(failures).containsExactly("no instance has that key");
    }

    @Test
    void aPlayerWhoseServerIsCutOffStaysAndIsToldWhy() {
        cluster = new SimulatedCluster(realm, TileShape.HEXAGONS, 2, 1);
        cluster.join(1, cluster.machines.getFirst());
        cluster.runTicks(30);
        cluster.machines.forEach(machine -> machine.isCutOff = true);

        open(1, KEY, "");
        cluster.run(Duration.ofSeconds(11));

        assertThat(failures).containsExactly("another server does not answer");
        assertThat(made).isEmpty();
    }
}
