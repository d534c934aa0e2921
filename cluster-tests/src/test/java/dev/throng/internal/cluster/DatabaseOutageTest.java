package dev.throng.internal.cluster;

import static dev.throng.internal.cluster.SimulatedCluster.TICK_RATE;
import static dev.throng.internal.cluster.ZonedGame.COLOUR;
import static dev.throng.internal.cluster.ZonedGame.CRATE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.client.RemoteEntity;
import dev.throng.game.Entity;
import dev.throng.game.Scene;
import dev.throng.game.Storage;
import dev.throng.internal.cluster.map.TileShape;
import dev.throng.internal.server.tick.scene.HostedScene;
import dev.throng.net.Channel;
import dev.throng.net.Message;
import dev.throng.world.EventType;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** While the database is away players cannot change servers. They stay connected, and see wherever they go. */
@Tag("slow")
class DatabaseOutageTest {
    private static final long SEED = Long.getLong("throng.seed", 1);
    private static final int STEP_COUNT = 16;
    private static final int CRATES_PER_SIDE = 40;
    private static final EventType BANG = EventType.reliable("bang");

    /** What a player has under way as they change servers. */
    enum Business {
        NONE,
        SAVE,
        TRADE
    }

    private final ZonedGame game = new ZonedGame();
    private final List<Storage.Outcome> outcomes = new ArrayList<>();

    @AutoClose
    private SimulatedCluster cluster;

    private SimulatedNode west;
    private SimulatedNode east;
    private int stepCount;

    private void start(int serverCount, long seed) {
        game.schema = game.schema.withEvents(BANG);
        cluster = new SimulatedCluster(game, TileShape.HEXAGONS, serverCount, seed);
        west = cluster.machines.getFirst();
        east = cluster.machines.getLast();
        Stripes.assign(cluster, cluster.machines);
    }

    private void startAmongCrates(int serverCount, long seed) {
        start(serverCount, seed);
        for (int i = 0; i < CRATES_PER_SIDE * CRATES_PER_SIDE; i++) {
            sceneOf(west).spawn(CRATE, i % CRATES_PER_SIDE * 5 - 98, Math.floorDiv(i, CRATES_PER_SIDE) * 5 - 98);
        }
        cluster.runTicks(2 * TICK_RATE);
    }

    @Test
    void aPlayerFarFromTheirServersTilesSeesAndHearsAllAroundThem() {
        startAmongCrates(2, 1);
        SimulatedPlayer rover = cluster.join(1, west);
        rover.moveTo(-50, 0, west);
        loseDatabase();
        long ghostCount = ghostCountOf(west);

        rover.avatar().moveTo(90, 0);
        cluster.runTicks(2 * TICK_RATE);
        Entity crate = sceneOf(east).spawn(CRATE, 95, 5);
        cluster.runTicks(5);
        crate.set(COLOUR, 7);
        sceneOf(east).event(BANG).sendAround(95, 5, 0, 10);
        sceneOf(east).event(BANG).sendToViewers(crate);
        cluster.runTicks(10);

        assertThat(rover.machine()).isSameAs(west);
        assertSeesAllAround(rover);
        assertThat(rover.world().find(crate.id()).get(COLOUR)).isEqualTo(7);
        assertThat(rover.events).hasSize(2);
        assertThat(sceneOf(east).get(rover.id()).isGhost()).isTrue();

        crate.despawn();
        rover.avatar().moveTo(-50, 0);
        cluster.runTicks(6 * TICK_RATE);
        assertThat(ghostCountOf(west)).isEqualTo(ghostCount);
    }

    @Test
    void suchAPlayerCostsTheOwnerOnlyTheEntitiesNearThem() {
        startAmongCrates(2, 1);
        SimulatedPlayer rover = cluster.join(1, west);
        rover.moveTo(-50, 0, west);
        loseDatabase();
        rover.avatar().moveTo(90, 90);
        cluster.runTicks(5 * TICK_RATE);
        var scene = (HostedScene) sceneOf(east);

        long before = scene.visitCount();
        cluster.runTicks(5 * TICK_RATE);
        assertThat(scene.visitCount()).isEqualTo(before);

        rover.avatar().moveTo(90, -90);
        cluster.runTicks(TICK_RATE);
        assertThat(scene.visitCount() - before).isLessThan(scene.all(CRATE).size() / 2);
        assertSeesAllAround(rover);
    }

    /** The switch takes long enough for a periodic save to fall due, and for a heartbeat to fail. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSwitchThatHasBegunEndsWithoutTheDatabase(boolean hangs) throws SQLException {
        start(2, 1);
        SimulatedPlayer rover = cluster.join(1, west);
        rover.moveTo(-50, 0, west);
        east.isDeafToPlayers = true;
        int socketCount = east.sockets.size();
        rover.avatar().moveTo(50, 0);
        cluster.runUntil(() -> east.sockets.size() > socketCount);

        try (Connection connection = DriverManager.getConnection(cluster.database.jdbc());
                Statement sql = connection.createStatement()) {
            if (hangs) {
                cluster.machines.forEach(machine -> machine.lacksDatabase = true);
            } else {
                sql.execute("ALTER TABLE throng_servers RENAME TO away");
            }
            cluster.runTicks(TICK_RATE + 2);
            east.isDeafToPlayers = false;
            cluster.runTicks(12 * TICK_RATE);

            assertThat(rover.machine()).isSameAs(east);
            assertIsHeard(rover, "hello");
        }
    }

    @Test
    void aSwitchThatWaitsHoldsOnlyTheFirstUnreliableMessages() {
        start(2, 1);
        SimulatedPlayer rover = cluster.join(1, west);
        rover.moveTo(-50, 0, west);
        east.isDeafToPlayers = true;
        int socketCount = east.sockets.size();
        rover.avatar().moveTo(50, 0);
        cluster.runUntil(() -> east.sockets.size() > socketCount);
        cluster.machines.forEach(machine -> machine.lacksDatabase = true);
        begin(rover, Business.SAVE);
        east.isDeafToPlayers = false;
        cluster.runTicks(TICK_RATE);

        // The client sends an input at each tick.
        cluster.runTicks(200);
        rover.trySend(Channel.UNRELIABLE, Message.of("early".getBytes(UTF_8)));
        cluster.runTicks(60);
        rover.trySend(Channel.UNRELIABLE, Message.of("late".getBytes(UTF_8)));
        rover.trySend(Channel.ORDERED, Message.of("order".getBytes(UTF_8)));
        cluster.runTicks(TICK_RATE);
        assertThat(game.orders).isEmpty();
        cluster.machines.forEach(machine -> machine.lacksDatabase = false);
        cluster.runTicks(3 * TICK_RATE);

        assertThat(game.orders).containsExactly("early", "order");
        rover.trySend(Channel.UNRELIABLE, Message.of("arrived".getBytes(UTF_8)));
        cluster.runTicks(TICK_RATE);
        assertThat(game.orders).endsWith("arrived");
    }

    @ParameterizedTest
    @EnumSource(Business.class)
    void nobodyIsDisconnectedWhicheverStepOfACrossingItComesAt(Business business) {
        start(2, SEED);
        SimulatedPlayer rover = cluster.join(1, west);
        for (int step = 0; step < 2 * STEP_COUNT; step += 2) {
            rover.moveTo(-50, 0, west);
            rover.avatar().moveTo(50, 0);
            interrupt(rover, step, business, Duration.ofSeconds(step == 4 ? 130 : 12));
            assertThat(rover.machine()).isSameAs(east);
        }
        assertThat(outcomes).hasSize(business == Business.NONE ? 0 : STEP_COUNT);
    }

    @ParameterizedTest
    @EnumSource(Business.class)
    void norWhicheverStepOfATeleport(Business business) {
        start(1, SEED);
        cluster.start("2", game.zones());
        SimulatedPlayer rover = cluster.join(1, west);
        cluster.runTicks(3 * TICK_RATE);
        List<String> failures = new ArrayList<>();
        for (int step = 0; step < 2 * STEP_COUNT; step += 2) {
            ZonedGame.Presence presence = game.presences.get(1L);
            String shard = presence.world().atlas().shard().equals("1") ? "2" : "1";
            presence.world().atlas().transfer(presence.player(), shard, failures::add);
            interrupt(rover, step, business, Duration.ofSeconds(12));
        }
        assertThat(rover.teleportCount).isEqualTo(STEP_COUNT - failures.size()).isGreaterThan(STEP_COUNT / 3);
    }

    static LongStream seeds() {
        return LongStream.range(SEED, SEED + Long.getLong("throng.runs", 1));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void playersRoamThroughOutagesOfAnyServersAndAnyLength(long seed) {
        startAmongCrates(3, seed);
        var random = new SplittableRandom(seed);
        List<SimulatedPlayer> rovers = LongStream.rangeClosed(1, 5)
                .mapToObj(id -> cluster.join(id, west))
                .toList();
        cluster.loss = 0.02;
        for (int round = 0; round < 20; round++) {
            for (SimulatedPlayer rover : rovers) {
                cluster.runTicks(random.nextInt(3));
                cluster.runUntil(() -> cluster.ownerOf(rover.id()).isPresent());
                rover.avatar().moveTo(random.nextDouble(-99, 99), random.nextDouble(-99, 99));
            }
            cluster.runTicks(random.nextInt(4));
            if (random.nextBoolean()) {
                boolean isAway = random.nextInt(3) > 0;
                cluster.machines.forEach(machine -> machine.lacksDatabase = isAway && random.nextInt(4) > 0);
            }
            rovers.forEach(rover -> begin(rover, Business.values()[random.nextInt(3)]));
            cluster.run(Duration.ofSeconds(random.nextInt(4, 14)));

            assertThat(rovers).allSatisfy(rover -> assertThat(rover.ending).isNull());
            rovers.forEach(this::assertSeesAllAround);
        }
        cluster.machines.forEach(machine -> machine.lacksDatabase = false);
        cluster.runTicks(3 * TICK_RATE);
        rovers.forEach(rover -> assertIsHeard(rover, "back"));
    }

    /** Takes the database away before a step. The player's messages all arrive, if only once it is back. */
    private void interrupt(SimulatedPlayer rover, int step, Business business, Duration outage) {
        stepCount = 0;
        cluster.beforeStep = () -> {
            if (stepCount++ == step) {
                cluster.machines.forEach(machine -> machine.lacksDatabase = true);
                begin(rover, business);
            }
        };
        cluster.runTicks(2 * TICK_RATE);
        String order = "order " + step;
        assertThat(rover.trySend(Channel.ORDERED, Message.of(order.getBytes(UTF_8))))
                .isTrue();
        cluster.run(outage);
        assertThat(rover.ending).as("seed %d, step %d", SEED, step).isNull();
        if (business == Business.NONE) {
            assertThat(rover.messages).as("seed %d, step %d", SEED, step).endsWith(order);
        }
        cluster.machines.forEach(machine -> machine.lacksDatabase = false);
        cluster.runTicks(2 * TICK_RATE);
        assertThat(rover.ending).as("seed %d, step %d", SEED, step).isNull();
        assertThat(rover.messages).endsWith(order);
    }

    private void begin(SimulatedPlayer rover, Business business) {
        ZonedGame.Presence presence = game.presences.get(rover.clientId);
        Storage storage = presence.world().storage();
        if (business == Business.SAVE) {
            storage.save(presence.player(), outcomes::add);
        } else if (business == Business.TRADE) {
            byte[] character = presence.character().getBytes(UTF_8);
            storage.trade("deal" + cluster.random.nextLong(), Map.of(presence.player(), character), outcomes::add);
        }
    }

    private void loseDatabase() {
        cluster.machines.forEach(machine -> machine.lacksDatabase = true);
        cluster.runTicks(5 * TICK_RATE);
    }

    private void assertIsHeard(SimulatedPlayer rover, String order) {
        rover.trySend(Channel.ORDERED, Message.of(order.getBytes(UTF_8)));
        cluster.runTicks(TICK_RATE);
        assertThat(rover.ending).isNull();
        assertThat(rover.messages).endsWith(order);
    }

    private void assertSeesAllAround(SimulatedPlayer rover) {
        Entity avatar = rover.avatar();
        List<Long> near = cluster.machines.stream()
                .flatMap(machine -> sceneOf(machine).near(avatar.x(), avatar.y(), 0, 29, new ArrayList<>()).stream())
                .filter(entity -> !entity.isGhost())
                .map(Entity::id)
                .toList();
        assertThat(near).hasSizeGreaterThan(20);
        assertThat(rover.world().entities().stream().map(RemoteEntity::id)).containsAll(near);
    }

    private static long ghostCountOf(SimulatedNode machine) {
        return sceneOf(machine).near(0, 0, 0, 1000, new ArrayList<>()).stream()
                .filter(Entity::isGhost)
                .count();
    }

    private static Scene sceneOf(SimulatedNode machine) {
        return machine.world().scene();
    }
}
