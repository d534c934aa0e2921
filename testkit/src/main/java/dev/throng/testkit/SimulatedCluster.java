package dev.throng.testkit;

import static java.util.Objects.requireNonNull;

import dev.throng.game.Entity;
import dev.throng.game.GameProvider;
import dev.throng.game.Setting;
import dev.throng.internal.base.SetupException;
import dev.throng.internal.cluster.ClusterNode;
import dev.throng.internal.cluster.map.TileShape;
import dev.throng.internal.server.db.MemoryDatabase;
import dev.throng.internal.server.db.StorageConfig;
import dev.throng.internal.simulator.ClusterSimulator;
import dev.throng.internal.simulator.NodeSimulator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A game on several servers, with the real tick, handoffs, membership and client code, but no etcd, socket or thread.
 * Time passes only in the methods that say so, and they throw whatever the game throws. The same seed gives the same run.
 *
 * <p>The test's thread is every world's, so between runs a test may use any {@link ClusterServer#world} as the game
 * would. The servers share one database in memory. The JVM needs what {@link SimulatedServer} needs.
 */
public final class SimulatedCluster implements AutoCloseable {
    private static final int CLIENTS_MAX = 4096;
    private static final int SERVERS_MAX = 16;
    private static final String SHARD = "1";
    private static final Duration START_TIMEOUT = Duration.ofSeconds(60);

    private final GameProvider.Ticked game;
    private final Map<String, Object> settings;
    private final @Nullable MemoryDatabase database;
    private final ClusterSimulator simulator;
    private final SimulatedClients clients;

    /** Those that have ended too. */
    private final List<ClusterServer> started = new ArrayList<>();

    /** What a cluster starts with. */
    public static final class Builder {
        private final GameSetup setup;
        private int serverCount = 2;

        private Builder(GameProvider.Ticked game) {
            setup = new GameSetup(game);
        }

        /** From 1 to 16. By default, 2. */
        public Builder servers(int count) {
            if (count < 1 || count > SERVERS_MAX) {
                throw new IllegalArgumentException("a simulated cluster has from 1 to " + SERVERS_MAX + " servers");
            }
            serverCount = count;
            return this;
        }

        /** From 1 to 1,000 ticks a second. By default, 20. */
        public Builder tickRate(int ticksPerSecond) {
            setup.tickRate = ticksPerSecond;
            return this;
        }

        /** Decides what the links and the bots do at random, and how the servers' steps interleave. By default, 0. */
        public Builder seed(long value) {
            setup.seed = value;
            return this;
        }

        /** Gives one of the game's settings a value. {@link #start} refuses a value that an operator could not give. */
        public <T> Builder setting(Setting<T> setting, T value) {
            setup.settings.put(setting.name(), requireNonNull(value));
            return this;
        }

        /** Puts a character in the database, as a release of the game with that save version would have left it. */
        public Builder character(long clientId, int saveVersion, byte[] bytes) {
            setup.addCharacter(clientId, saveVersion, bytes);
            return this;
        }

        /** Puts a record in the database, as a release of the game with that save version would have left it. */
        public Builder record(String name, int saveVersion, byte[] bytes) {
            setup.addRecord(name, saveVersion, bytes);
            return this;
        }

        /** Starts the servers, and runs until they have shared out the tiles. */
        public SimulatedCluster start() {
            setup.check();
            requireFit(setup.game);
            var cluster = new SimulatedCluster(setup);
            try {
                for (int i = 0; i < serverCount; i++) {
                    cluster.launch(setup.game);
                }
                cluster.awaitReady(cluster.servers());
                return cluster;
            } catch (RuntimeException | Error thrown) {
                cluster.close();
                throw thrown;
            }
        }
    }

    private SimulatedCluster(GameSetup setup) {
        game = setup.game;
        settings = Map.copyOf(setup.settings);
        MemoryDatabase memory = setup.openDatabase();
        database = memory;
        StorageConfig storage = memory == null ? StorageConfig.MEMORY : memory.config();
        simulator = new ClusterSimulator(TileShape.HEXAGONS, setup.tickRate, storage.url(), setup.seed);
        clients = new SimulatedClients(simulator.clock, simulator.random);
    }

    public static Builder builder(GameProvider.Ticked game) {
        return new Builder(game);
    }

    /** The servers that are running now, oldest first. */
    public List<ClusterServer> servers() {
        return started.stream().filter(ClusterServer::isRunning).toList();
    }

    /** Starts another server of the game that the cluster began with, as {@link #startServer(GameProvider.Ticked)} does. */
    public ClusterServer startServer() {
        return startServer(game);
    }

    /**
     * Starts a server of a release of the game, with the cluster's settings, and runs until it has joined. It is given
     * tiles as more time passes. Throws {@link IllegalArgumentException} with the cluster's reason if it is refused.
     */
    public ClusterServer startServer(GameProvider.Ticked release) {
        requireFit(release);
        if ((release.saveVersion() > 0) != (database != null)) {
            throw new IllegalArgumentException("the release must save exactly if the game does");
        }
        if (servers().size() == SERVERS_MAX) {
            throw new IllegalStateException("a simulated cluster has at most " + SERVERS_MAX + " servers");
        }
        ClusterServer server = launch(release);
        try {
            awaitReady(List.of(server));
        } catch (SetupException refusal) {
            server.crash();
            throw new IllegalArgumentException(refusal.getMessage(), refusal);
        }
        return server;
    }

    /** Describes a login at the oldest server that takes players. {@link ClusterServer#login} is for a certain server. */
    public SimulatedLogin login(long clientId) {
        return servers().stream()
                .filter(server -> server.holdsLease() && !server.simulator.isDraining)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("no server takes players"))
                .login(clientId);
    }

    /** The shared world's entity with this id, and never a ghost. Null if it has gone, or is between two servers. */
    public @Nullable Entity find(long entityId) {
        ClusterServer server = serverOf(entityId);
        return server == null ? null : server.world().scene().find(entityId);
    }

    /** The server that has the entity that {@link #find} finds, or null. */
    public @Nullable ClusterServer serverOf(long entityId) {
        for (ClusterServer server : servers()) {
            Entity entity = server.world().scene().find(entityId);
            if (entity != null && !entity.isGhost()) {
                return server;
            }
        }
        return null;
    }

    /** The server that owns this place in the shared world. Null while its tile waits for a new owner. */
    public @Nullable ClusterServer serverAt(double x, double y) {
        ClusterNode node = bestInformedNode();
        int owner = node.view().map().owners()[node.tileGrid().tileAt(x, y)];
        return servers().stream()
                .filter(server -> server.holdsLease() && server.simulator.node.number() == owner)
                .findAny()
                .orElse(null);
    }

    /**
     * A place where a tile of the first server meets one of the second's now, as near to the origin as any. Throws {@link
     * IllegalStateException} if there is none.
     */
    public Frontier frontierBetween(ClusterServer first, ClusterServer second) {
        if (first.equals(second)) {
            throw new IllegalArgumentException("a frontier is between two servers");
        }
        ClusterNode node = bestInformedNode();
        return FrontierSearch.between(
                        first.simulator.node.number(),
                        second.simulator.node.number(),
                        node.view().map().owners(),
                        node.tileGrid(),
                        requireNonNull(game.schema()).extent())
                .orElseThrow(() -> new IllegalStateException("no tile of " + first + " meets one of " + second));
    }

    /** Has etcd answer no server, until {@link #startEtcd}. */
    public void stopEtcd() {
        simulator.register.stopEtcd();
    }

    public void startEtcd() {
        simulator.register.startEtcd();
    }

    public void run(Duration duration) {
        simulator.run(duration);
    }

    /** Runs this many ticks on every server. */
    public void runTicks(int count) {
        simulator.runTicks(count);
    }

    /** Runs tick by tick until a condition holds. Throws {@link IllegalStateException} after the time-out. */
    public void runUntil(Duration timeout, BooleanSupplier done) {
        simulator.runUntil(timeout, done);
    }

    /** Ends every server, so that a world that the test has kept throws rather than write to freed memory. */
    @Override
    public void close() {
        servers().forEach(ClusterServer::crash);
        simulator.close();
        if (database != null) {
            database.close();
        }
    }

    private static void requireFit(GameProvider.Ticked release) {
        if (release.isPlain() || release.schema() == null) {
            throw new IllegalArgumentException("a cluster's game has a schema, and cannot be plain");
        }
        if (!release.allowsCluster()) {
            throw new IllegalArgumentException("'" + release.name() + "' runs on one server only");
        }
    }

    private ClusterServer launch(GameProvider.Ticked release) {
        var options = new NodeSimulator.Options(
                release, GameSetup.settingsFor(release, settings), SHARD, release.zones(), CLIENTS_MAX);
        started.add(new ClusterServer(simulator, new NodeSimulator(simulator, options), clients));
        return started.getLast();
    }

    private void awaitReady(List<ClusterServer> servers) {
        runUntil(
                START_TIMEOUT,
                () -> servers.stream()
                        .map(server -> server.simulator.node)
                        .allMatch(node -> node.unreadiness() == null && !node.lacksScenery()));
        run(ClusterSimulator.SETTLING_TIME);
    }

    /** The servers learn of a new map at different times. */
    private ClusterNode bestInformedNode() {
        return started.stream()
                .map(server -> server.simulator.node)
                .max(Comparator.comparingLong(node -> node.view().map().revision()))
                .orElseThrow();
    }
}
