package dev.throng.internal.socketless;

import static java.util.Objects.requireNonNull;

import dev.throng.game.GameProvider;
import dev.throng.game.World;
import dev.throng.internal.io.DatagramRoute;
import dev.throng.internal.io.UdpHandler;
import dev.throng.internal.io.UdpSocket;
import dev.throng.internal.memory.NativeArena;
import dev.throng.internal.protocol.cipher.CipherKind;
import dev.throng.internal.protocol.server.LoginRegistry;
import dev.throng.internal.protocol.wire.ConnectToken;
import dev.throng.internal.server.GameLoader;
import dev.throng.internal.server.SecurityConfig;
import dev.throng.internal.server.db.DatabaseWorker;
import dev.throng.internal.server.db.SaveFormat;
import dev.throng.internal.server.db.StorageConfig;
import dev.throng.internal.server.io.session.SecureIoHandler;
import dev.throng.internal.server.shared.AdmissionControl;
import dev.throng.internal.server.shared.GameExceptionQueue;
import dev.throng.internal.server.shared.MessageMemory;
import dev.throng.internal.server.shared.ServerContext;
import dev.throng.internal.server.shared.ServerTimeouts;
import dev.throng.internal.server.shared.ring.RingPair;
import dev.throng.internal.server.shared.transfer.WorldRegistry;
import dev.throng.internal.server.spi.Cluster;
import dev.throng.internal.server.spi.GameSettings;
import dev.throng.internal.server.tick.TickWorker;
import dev.throng.internal.server.tick.world.WorldSetup;
import dev.throng.token.ServerKey;
import dev.throng.token.TokenMinter;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A server's tick, rings and protocol, which one owning thread steps. The steps throw whatever the game throws. */
public final class SocketlessServer implements AutoCloseable {
    /** With a database that answers at once, a stop takes a few turns for each step that depends on another. */
    private static final int STOP_TURNS_MAX = 10_000;

    /** What sets one of several servers apart. */
    public record Setting(
            ServerKey key,
            InetSocketAddress address,
            StorageConfig storage,
            @Nullable Cluster cluster,
            int shardCount) {
        public Setting(ServerKey key, InetSocketAddress address, StorageConfig storage, @Nullable Cluster cluster) {
            this(key, address, storage, cluster, 1);
        }

        public static Setting alone() {
            var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 7777);
            return new Setting(ServerKey.generate(), address, StorageConfig.MEMORY, null);
        }
    }

    /** Takes the datagrams that the server sends. Their bytes are lent. */
    public interface DatagramSink {
        void send(int port, MemorySegment buffer, long offset, int lengthBytes);
    }

    private final NativeArena arena = new NativeArena();
    private final GameExceptionQueue faults = new GameExceptionQueue();
    private final Setting setting;
    public final WorldRegistry worldRegistry;
    private final List<World> worlds = new ArrayList<>();
    private final DatagramRoute route = new DatagramRoute();
    private final LongSupplier clock;
    private final UdpSocket socket;
    private final AdmissionControl admission;
    private final TickWorker ticks;
    private final SecureIoHandler ioHandler;
    private final @Nullable DatabaseWorker database;
    private boolean hasLeftDatabase;

    /** With the defaults of the game's settings. */
    public SocketlessServer(
            GameProvider.Ticked game,
            int tickRate,
            int clientsMax,
            LongSupplier clock,
            Runnable wakeUp,
            DatagramSink sink,
            Setting setting) {
        this(game, GameLoader.defaultsOf(game), tickRate, clientsMax, clock, wakeUp, sink, setting);
    }

    /** @param wakeUp called when the server wants a {@link #poll} */
    public SocketlessServer(
            GameProvider.Ticked game,
            GameSettings gameSettings,
            int tickRate,
            int clientsMax,
            LongSupplier clock,
            Runnable wakeUp,
            DatagramSink sink,
            Setting setting) {
        this.setting = setting;
        this.clock = clock;
        socket = new Socket(sink);
        admission = new AdmissionControl(clientsMax, 1);
        var shared = new ServerContext(
                admission,
                GameLoader.worldRegistryOf(game, setting.shardCount(), setting.cluster()),
                ServerTimeouts.DEFAULT,
                faults,
                arena,
                0);
        MessageMemory memory = MessageMemory.ofHeap(1);
        var link = new RingPair(arena, shared.admission().clientsPerThreadMax(), memory, wakeUp);
        SaveFormat format = GameLoader.saveFormatOf(game);
        database = format == null ? null : new DatabaseWorker(setting.storage(), format, clock);
        WorldSetup setup =
                GameLoader.worldSetup(game, gameSettings, tickRate, Runnable::run, database, setting.cluster());
        WorldSetup watched = setup.withGames(world -> {
            worlds.add(world);
            return setup.games().apply(world);
        });
        ticks = new TickWorker(watched, new AtomicLong()::incrementAndGet, shared, clock);
        worldRegistry = shared.worldRegistry();
        worldRegistry.zones().forEach(ticks::addWorld);
        ticks.addRings(link);
        LoginRegistry logins = openLogins(game, setting, clientsMax);
        var ioSetup = new SecureIoHandler.Setup(0, 1, logins, CipherKind.best(), memory, clock);
        ioHandler = SecureIoHandler.forGame(ioSetup, wakeUp, shared, List.of(link), setting.cluster());
    }

    public World world() {
        return worlds.getFirst();
    }

    /** The zones, and the instances that have yet to end. */
    public List<World> worlds() {
        worlds.removeIf(world -> worldRegistry.all().stream().noneMatch(place -> place.id == world.id()));
        return List.copyOf(worlds);
    }

    public ConnectToken mint(long clientId) {
        return mint(clientId, new byte[0]);
    }

    public ConnectToken mint(long clientId, byte[] userData) {
        return requireNonNull(ConnectToken.read(
                new TokenMinter(setting.key(), 0, List.of(setting.address())).mint(clientId, userData)));
    }

    /** A port, from 1, stands for a client's whole address. */
    public void receive(int port, MemorySegment buffer, long offset, int lengthBytes) {
        route.remote().setIpv4(port, port);
        ioHandler.onDatagram(socket, route, clock.getAsLong(), buffer, offset, lengthBytes);
    }

    public void tick() {
        ticks.tick(clock.getAsLong());
        throwFault();
    }

    /** Does what the database's thread would, with a database in memory. */
    public void store() {
        if (database != null) {
            database.flush();
        }
    }

    /** Takes one turn of an I/O thread, and returns how long the next turn can wait. */
    public long poll() {
        long idleNs = ioHandler.poll() > 0 ? 0 : ioHandler.idleNs();
        throwFault();
        return idleNs;
    }

    /** Stops the worlds with their last saves, and dismisses the clients. Then {@link #poll} until {@link #isEmpty}. */
    public void stop() {
        admission.close();
        var turnCount = new AtomicLong();
        ticks.shutDownWith(() -> {
            store();
            ioHandler.poll();
            if (turnCount.incrementAndGet() == STOP_TURNS_MAX) {
                ticks.giveUp();
            }
        });
        store();
        throwFault();
        if (!ticks.hasSavedAll()) {
            throw new IllegalStateException("the server has stopped without all its last saves");
        }
        int turnsLeft = STOP_TURNS_MAX;
        while (ioHandler.poll() > 0 && turnsLeft > 0) {
            turnsLeft--;
        }
        ioHandler.dismissAll();
    }

    /** A draining server admits no new clients. */
    public void setDraining(boolean drains) {
        admission.setDraining(drains);
    }

    /** Whether no client has a connection. */
    public boolean isEmpty() {
        return ioHandler.isEmpty();
    }

    /** Closes the server, and makes its worlds refuse the calling thread, which would now write to freed memory. */
    public void abandon() {
        disownWorlds();
        close();
    }

    /** Makes the worlds refuse the calling thread. */
    public void disownWorlds() {
        CompletableFuture.runAsync(ticks::start, Thread.ofVirtual().name("a stopped server")::start)
                .join();
    }

    /** Tells the database that this server has gone, as the last step of a stop does. */
    public void leaveDatabase() {
        if (database != null && !hasLeftDatabase) {
            hasLeftDatabase = true;
            database.close();
        }
    }

    /** The native memory allocated, whether or not its pages have been touched. */
    public long nativeBytes() {
        return arena.allocatedBytes();
    }

    @Override
    public void close() {
        arena.close();
        leaveDatabase();
    }

    /** Tokens go by the real clock. The registry reads that clock as earlier while it opens, to be ready at once. */
    private static LoginRegistry openLogins(GameProvider.Ticked game, Setting setting, int clientsMax) {
        var lagSeconds = new AtomicLong(1);
        SecurityConfig security =
                SecurityConfig.local(setting.key(), () -> Instant.now().minusSeconds(lagSeconds.get()));
        var logins = new LoginRegistry(security.toPolicy(game, clientsMax));
        logins.open(List.of(setting.address()));
        lagSeconds.set(0);
        return logins;
    }

    private void throwFault() {
        GameExceptionQueue.Fault fault = faults.poll();
        if (fault != null) {
            throw new IllegalStateException(
                    "the game threw from " + fault.place() + ": " + fault.cause(), fault.cause());
        }
    }

    private record Socket(DatagramSink sink) implements UdpSocket {
        @Override
        public void send(@Nullable DatagramRoute route, MemorySegment buffer, long offset, int lengthBytes) {
            sink.send(requireNonNull(route).remote().port(), buffer, offset, lengthBytes);
        }

        @Override
        public void attach(UdpHandler handler) {
            throw new UnsupportedOperationException("the server is given its datagrams directly");
        }

        @Override
        public void close() {
            throw new UnsupportedOperationException("a server never closes its socket");
        }
    }
}
