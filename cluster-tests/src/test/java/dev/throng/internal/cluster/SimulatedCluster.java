package dev.throng.internal.cluster;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.game.GameProvider;
import dev.throng.internal.client.ClientSession;
import dev.throng.internal.client.MirrorScratch;
import dev.throng.internal.cluster.map.TileGrid;
import dev.throng.internal.cluster.map.TileShape;
import dev.throng.internal.protocol.cipher.CipherKind;
import dev.throng.internal.protocol.connection.ConnectionContext;
import dev.throng.internal.protocol.network.SimulatedClock;
import dev.throng.internal.server.GameLoader;
import dev.throng.internal.server.db.DatabaseUrl;
import dev.throng.internal.server.spi.GameSettings;
import dev.throng.internal.simulator.ClusterSimulator;
import dev.throng.internal.simulator.NodeSimulator;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** The test kit's cluster simulator, with players who note what they are shown, and access to its internals. */
final class SimulatedCluster extends ClusterSimulator {
    static final int TICK_RATE = 20;
    static final long TICK_NS = SECONDS.toNanos(1) / TICK_RATE;
    private static final int CLIENTS_MAX = 64;

    final GameProvider.Ticked game;
    final List<SimulatedNode> machines = new ArrayList<>();
    final ConnectionContext clientConnectionContext =
            ConnectionContext.forClients(CipherKind.best().create(), _ -> {});
    final SimulatedClock.EventLoop clientLoop = clock.new EventLoop(() -> {
        clientConnectionContext.scheduler().poll(clock.nowNs());
        return clientConnectionContext.scheduler().nextDueNs();
    });

    final ClientSession.Context clientContext = new ClientSession.Context(
            clientConnectionContext, new MirrorScratch(false), clock::nowNs, clientLoop::wake);

    /** Of players' packets. */
    double loss;

    SimulatedCluster(GameProvider.Ticked game, TileShape shape, int serverCount, long seed) {
        super(shape, TICK_RATE, newDatabase(), seed);
        this.game = game;
        for (int i = 0; i < serverCount; i++) {
            start("1", game.zones());
        }
        runUntil(() -> machines.stream().allMatch(machine -> machine.node.unreadiness() == null));
        run(SETTLING_TIME);
    }

    SimulatedNode start(String shard, List<String> zones) {
        return start(game, GameLoader.defaultsOf(game), shard, zones);
    }

    /** Starts a server of the first shard, with all the zones of a release of the game. */
    SimulatedNode start(GameProvider.Ticked release) {
        return start(release, GameLoader.defaultsOf(release), "1", release.zones());
    }

    SimulatedNode start(GameProvider.Ticked release, GameSettings settings, String shard, List<String> zones) {
        machines.add(new SimulatedNode(this, new NodeSimulator.Options(release, settings, shard, zones, CLIENTS_MAX)));
        return machines.getLast();
    }

    SimulatedPlayer join(long clientId, SimulatedNode through) {
        var rover = new SimulatedPlayer(this, clientId, through);
        runUntil(() -> rover.ending != null || rover.hasAvatar());
        assertThat(rover.ending).isNull();
        return rover;
    }

    /** The running server whose own entity this is. There is never more than one. */
    Optional<SimulatedNode> ownerOf(long entityId) {
        List<SimulatedNode> owners = machines.stream()
                .filter(machine -> machine.isRunning() && machine.own(entityId) != null)
                .toList();
        assertThat(owners).as("the owners of one entity").hasSizeLessThan(2);
        return owners.stream().findAny();
    }

    /** The first of two points, two units apart, is in one server's tile and the second in another's. */
    double[] frontierBetween(SimulatedNode one, SimulatedNode other) {
        TileGrid tileGrid = one.node.tileGrid();
        int[] owners = one.node.view().map().owners();
        double reach = game.schema().extent() - 2 * tileGrid.apothem;
        for (double y = -reach; y < reach; y++) {
            for (double x = -reach; x < reach; x++) {
                double at = x;
                double row = y;
                if (IntStream.rangeClosed(1, (int) tileGrid.apothem)
                        .allMatch(step -> owners[tileGrid.tileAt(at - step, row)] == one.node.number()
                                && owners[tileGrid.tileAt(at + step, row)] == other.node.number()
                                && tileGrid.beyond(tileGrid.tileAt(at + step, row), at + step, row) <= 1.0 - step)) {
                    return new double[] {x, y};
                }
            }
        }
        return null;
    }

    void runUntil(BooleanSupplier done) {
        runUntil(Duration.ofSeconds(60), done);
    }

    void afterDelay(Runnable arrival) {
        clock.at(clock.nowNs() + MILLISECONDS.toNanos(2) + random.nextLong(MILLISECONDS.toNanos(20)), arrival);
    }

    /** Each character's stored items. */
    List<Byte> storedItems() throws SQLException {
        try (Connection connection = DriverManager.getConnection(database.jdbc());
                Statement sql = connection.createStatement();
                ResultSet rows = sql.executeQuery("SELECT data FROM throng_saves ORDER BY name")) {
            List<Byte> items = new ArrayList<>();
            while (rows.next()) {
                byte[] saved = rows.getBytes(1);
                IntStream.range(Short.BYTES, saved.length).forEach(i -> items.add(saved[i]));
            }
            return items;
        }
    }

    private static DatabaseUrl newDatabase() {
        return new DatabaseUrl("jdbc:sqlite:file:" + UUID.randomUUID() + "?mode=memory&cache=shared", Map.of());
    }
}
