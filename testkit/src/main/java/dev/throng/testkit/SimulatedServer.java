package dev.throng.testkit;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.Objects.requireNonNull;

import dev.throng.client.BotProvider;
import dev.throng.client.ClientListener;
import dev.throng.game.GameProvider;
import dev.throng.game.Setting;
import dev.throng.game.World;
import dev.throng.internal.protocol.network.SimulatedClock;
import dev.throng.internal.protocol.wire.ConnectToken;
import dev.throng.internal.server.db.MemoryDatabase;
import dev.throng.internal.server.spi.GameSettings;
import dev.throng.internal.socketless.SocketlessServer;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A server of a game, with the real tick, rings, protocol and client code, but no socket or thread. Time passes only
 * in {@link #run}, which throws whatever the game throws. The same seed gives the same run.
 *
 * <p>The test's thread is the world's, so between runs a test may use {@link #world} as the game would. Work that the
 * game offloads is done at once, and saves go to a database in memory at the end of each tick. The JVM needs {@code
 * --add-opens java.base/jdk.internal.misc=ALL-UNNAMED}.
 */
public final class SimulatedServer implements AutoCloseable {
    private static final int CLIENTS_MAX = 4096;
    private static final int SHARDS_MAX = 64;

    /** How long clients get to hear that the server has stopped, as on a real server. */
    private static final Duration DISMISSAL_TIMEOUT = Duration.ofMillis(700);

    final SimulatedClock clock = new SimulatedClock();
    private final SimulatedClock.EventLoop serverLoop = clock.new EventLoop(this::turnServer);
    final SplittableRandom random;
    private final SimulatedClients clients;
    private final int tickRate;

    /** What carries each client's datagrams down to it. A client's port is one more than its index. */
    private final List<Consumer<byte[]>> downLinks = new ArrayList<>();

    private final Map<String, Object> settings;
    private final @Nullable MemoryDatabase database;
    private final SocketlessServer.Setting site;
    private GameProvider.Ticked game;
    private SocketlessServer core;
    private int clientCount;

    /** When the server last started, on the clients' clock. The server's own clock counts from then. */
    private long startNs;

    private long tickCount;

    /** Counts the stops, so that the tick that a stopped server had scheduled does not run. */
    private int stopCount;

    /** What a server starts with. */
    public static final class Builder {
        private final GameSetup setup;
        private int shardCount = 1;

        private Builder(GameProvider.Ticked game) {
            setup = new GameSetup(game);
        }

        /** From 1 to 1,000 ticks a second. By default, 20. */
        public Builder tickRate(int ticksPerSecond) {
            setup.tickRate = ticksPerSecond;
            return this;
        }

        /** As {@code serve --worlds}: from 1 to 64 shards, named by their numbers. By default, 1. */
        public Builder shards(int count) {
            if (count < 1 || count > SHARDS_MAX) {
                throw new IllegalArgumentException("a simulated server has from 1 to " + SHARDS_MAX + " shards");
            }
            shardCount = count;
            return this;
        }

        /** Decides what the links and the bots do at random. By default, 0. */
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

        /** Makes the game's zones. No tick has run yet. */
        public SimulatedServer start() {
            return new SimulatedServer(this);
        }
    }

    /** At 20 ticks a second. */
    public SimulatedServer(GameProvider.Ticked game) {
        this(builder(game));
    }

    public SimulatedServer(GameProvider.Ticked game, int tickRate, long seed) {
        this(builder(game).tickRate(tickRate).seed(seed));
    }

    private SimulatedServer(Builder builder) {
        GameSetup setup = builder.setup;
        setup.check();
        game = setup.game;
        tickRate = setup.tickRate;
        random = new SplittableRandom(setup.seed);
        clients = new SimulatedClients(clock, random);
        settings = Map.copyOf(setup.settings);
        MemoryDatabase memory = setup.openDatabase();
        database = memory;
        var alone = SocketlessServer.Setting.alone();
        site = new SocketlessServer.Setting(
                alone.key(),
                alone.address(),
                memory == null ? alone.storage() : memory.config(),
                null,
                builder.shardCount);
        core = newCore(settingsFor(game));
        scheduleTick();
    }

    public static Builder builder(GameProvider.Ticked game) {
        return new Builder(game);
    }

    /** The world of the first shard's first zone. */
    public World world() {
        return core.world();
    }

    /** The zones, and then the instances that have yet to end. */
    public List<World> worlds() {
        return core.worlds();
    }

    /** How many ticks have run since the server started. The last tick's number is one less than this. */
    public long tickCount() {
        return tickCount;
    }

    /** Describes a player's login. The same client id brings a player back to their character. */
    public SimulatedLogin login(long clientId) {
        return new SimulatedLogin(new Target(), clientId);
    }

    /** Starts a client, whose client id is its number among all that were started, from 1. It joins as time passes. */
    public SimulatedClient connect(Network network, ClientListener listener) {
        return connect(nextClientNumber(), network, listener);
    }

    /** Starts a client with this client id, as for a player who comes back to their character. */
    public SimulatedClient connect(long clientId, Network network, ClientListener listener) {
        return login(clientId).network(network).listener(listener).connect();
    }

    /** Starts a client, and runs until it has joined and, if there is a scene, has had its first snapshot. */
    public SimulatedClient join(Network network, ClientListener listener) {
        return login(nextClientNumber()).network(network).listener(listener).join();
    }

    public SimulatedClient join() {
        return login(nextClientNumber()).join();
    }

    /** Starts a client that a bot plays, with an input at every tick. The bot's index is one less than its client id. */
    public SimulatedClient addBot(Network network, BotProvider bots) {
        return login(nextClientNumber()).network(network).play(bots, nextClientNumber() - 1);
    }

    /** Runs an admin command of the first zone, as {@link #command(World, String, String)} does. */
    public String command(String name, String body) {
        return command(world(), name, body);
    }

    /**
     * Runs one tick, which begins with one of a world's admin commands, and returns the command's reply. Throws what the
     * command throws, or {@link IllegalArgumentException} if the world has no such command.
     */
    public String command(World world, String name, String body) {
        return AdminCommands.run(world, name, body, () -> runTicks(1));
    }

    /**
     * Stops the server as SIGTERM would, and starts it again on the same database. Players leave and are saved, the
     * games hear {@code onStop}, and clients are told. The old worlds can no longer be used. The new server's clock and {@link
     * #tickCount} start from zero. No client comes back by itself.
     */
    public void restart() {
        restart(game);
    }

    /** The same, with another release of the game, which has the same name or lists it as a former one. */
    public void restart(GameProvider.Ticked release) {
        if (release.isPlain() || (release.saveVersion() > 0) != (database != null)) {
            throw new IllegalArgumentException("the release cannot be plain, and must save exactly if the game does");
        }
        GameSettings checked = settingsFor(release);
        stopCount++;
        core.stop();
        serverLoop.wake();
        for (long endNs = clock.nowNs() + DISMISSAL_TIMEOUT.toNanos(); !core.isEmpty() && clock.nowNs() < endNs; ) {
            run(Duration.ofMillis(5));
        }
        startAgain(release, checked);
    }

    /**
     * Ends the server as kill -9 would, and starts it again as {@link #restart} does. The database keeps what was
     * written up to the end of the last tick, though the game has yet to hear of that tick's writes. The game is told
     * nothing, and the clients time out.
     */
    public void crash() {
        stopCount++;
        startAgain(game, settingsFor(game));
    }

    public void run(Duration duration) {
        clock.runUntil(clock.nowNs() + duration.toNanos());
    }

    /** Runs this many ticks, and on until just before the next. */
    public void runTicks(int count) {
        clock.runUntil(tickNs(tickCount + count) - 1);
    }

    /** Runs tick by tick until a condition holds. Throws {@link IllegalStateException} after the time-out. */
    public void runUntil(Duration timeout, BooleanSupplier done) {
        for (long endNs = clock.nowNs() + timeout.toNanos(); !done.getAsBoolean(); runTicks(1)) {
            if (clock.nowNs() >= endNs) {
                throw new IllegalStateException("what the test waits for did not happen in " + timeout);
            }
        }
    }

    @Override
    public void close() {
        core.close();
        if (database != null) {
            database.close();
        }
    }

    int nextClientNumber() {
        return clientCount + 1;
    }

    private void receive(int port, byte[] datagram) {
        core.receive(port, MemorySegment.ofArray(datagram), 0, datagram.length);
        serverLoop.wake();
    }

    private void carryDown(int port, MemorySegment buffer, long offset, int lengthBytes) {
        downLinks.get(port - 1).accept(buffer.asSlice(offset, lengthBytes).toArray(JAVA_BYTE));
    }

    private long tickNs(long tick) {
        return startNs + Math.round(tick * 1e9 / tickRate);
    }

    private GameSettings settingsFor(GameProvider.Ticked release) {
        return GameSetup.settingsFor(release, settings);
    }

    private SocketlessServer newCore(GameSettings checked) {
        long epochNs = startNs;
        return new SocketlessServer(
                game,
                checked,
                tickRate,
                CLIENTS_MAX,
                () -> clock.nowNs() - epochNs,
                serverLoop::wake,
                this::carryDown,
                site);
    }

    private void startAgain(GameProvider.Ticked release, GameSettings checked) {
        core.abandon();
        if (database != null) {
            database.forgetServers();
        }
        game = release;
        startNs = clock.nowNs();
        tickCount = 0;
        core = newCore(checked);
        scheduleTick();
    }

    private void scheduleTick() {
        int stopsBefore = stopCount;
        clock.at(tickNs(tickCount), () -> {
            if (stopCount == stopsBefore) {
                tick();
            }
        });
    }

    private void tick() {
        tickCount++;
        scheduleTick();
        core.tick();
        core.store();
    }

    private long turnServer() {
        return clock.nowNs() + core.poll();
    }

    private final class Target implements LoginTarget {
        @Override
        public SimulatedClients clients() {
            return clients;
        }

        @Override
        public GameProvider.Ticked game() {
            return game;
        }

        @Override
        public long tickLengthNs() {
            return tickNs(1) - startNs;
        }

        @Override
        public ConnectToken mint(long clientId, byte[] userData) {
            ConnectToken token = core.mint(clientId, userData);
            clientCount++;
            return token;
        }

        @Override
        public Consumer<byte[]> openSocket(InetSocketAddress server, Consumer<byte[]> downLink) {
            downLinks.add(downLink);
            int port = downLinks.size();
            return datagram -> receive(port, datagram);
        }

        @Override
        public void runUntil(Duration timeout, BooleanSupplier done) {
            SimulatedServer.this.runUntil(timeout, done);
        }
    }
}
