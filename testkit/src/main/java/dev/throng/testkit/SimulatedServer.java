package dev.throng.testkit;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.Objects.requireNonNull;

import dev.throng.client.BotProvider;
import dev.throng.client.ClientListener;
import dev.throng.game.GameProvider;
import dev.throng.game.World;
import dev.throng.internal.io.Route;
import dev.throng.internal.io.UdpHandler;
import dev.throng.internal.io.UdpSocket;
import dev.throng.internal.memory.NativeArena;
import dev.throng.internal.protocol.cipher.CipherKind;
import dev.throng.internal.protocol.connection.Workspace;
import dev.throng.internal.protocol.server.Gatekeeper;
import dev.throng.internal.protocol.wire.ConnectToken;
import dev.throng.internal.server.Games;
import dev.throng.internal.server.Security;
import dev.throng.internal.server.common.Admission;
import dev.throng.internal.server.common.GameFaults;
import dev.throng.internal.server.common.MessageMemory;
import dev.throng.internal.server.common.Shared;
import dev.throng.internal.server.common.Timeouts;
import dev.throng.internal.server.link.Link;
import dev.throng.internal.server.secure.SecureFront;
import dev.throng.internal.server.tick.TickWorker;
import dev.throng.internal.server.tick.WorldSetup;
import dev.throng.token.ServerKey;
import dev.throng.token.TokenMinter;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One world of a game, with the real tick, rings, protocol and client code, but no socket or thread. Time passes only in
 * {@link #run}, and the same seed gives the same run. What the game throws is thrown from there.
 *
 * <p>The test's thread is the world's, so between runs a test may use {@link #world} as the game would. Work that the game
 * offloads is done at once. The JVM needs {@code --add-opens java.base/jdk.internal.misc=ALL-UNNAMED}.
 */
public final class SimulatedServer implements AutoCloseable {
    private static final InetSocketAddress ADDRESS = new InetSocketAddress(InetAddress.getLoopbackAddress(), 7777);
    private static final int CLIENTS_MAX = 4096;
    private static final Duration JOIN_TIMEOUT = Duration.ofSeconds(60);

    final Agenda agenda = new Agenda();
    final Workspace clientWorkspace = Workspace.forClients(CipherKind.best().create(), _ -> {});
    final Agenda.Loop clientLoop = agenda.new Loop(this::turnClients);

    private final Agenda.Loop serverLoop = agenda.new Loop(this::turnServer);
    private final GameProvider.Ticked game;
    private final int tickRate;
    private final SplittableRandom random;
    private final NativeArena arena = new NativeArena();
    private final GameFaults faults = new GameFaults();
    private final ServerKey key = ServerKey.generate();
    private final List<SimulatedClient> clients = new ArrayList<>();
    private final List<World> worlds = new ArrayList<>();
    private final UdpSocket socket = new Socket();
    private final TickWorker ticks;
    private final SecureFront front;
    private long tickCount;

    /** At 20 ticks a second. */
    public SimulatedServer(GameProvider.Ticked game) {
        this(game, 20, 0);
    }

    public SimulatedServer(GameProvider.Ticked game, int tickRate, long seed) {
        if (game.isPlain() || tickRate < 1 || tickRate > 1000) {
            throw new IllegalArgumentException("the game cannot be plain, and the tick rate is from 1 to 1000");
        }
        this.game = game;
        this.tickRate = tickRate;
        random = new SplittableRandom(seed);
        var shared = new Shared(new Admission(CLIENTS_MAX, 1, 1), Timeouts.DEFAULT, faults, arena, 0);
        MessageMemory memory = MessageMemory.ofHeap(1);
        var link = new Link(arena, shared.admission().clientsPerThreadMax(), memory, serverLoop::wake);
        ticks = new TickWorker(tickRate, new AtomicLong()::incrementAndGet, shared, agenda::nowNs);
        WorldSetup setup = Games.worldSetup(game, tickRate, Runnable::run);
        ticks.addWorld(
                0,
                new WorldSetup(
                        tickRate,
                        world -> {
                            worlds.add(world);
                            return setup.games().apply(world);
                        },
                        setup.catalogue(),
                        setup.views(),
                        setup.offloader()));
        ticks.addLink(link);
        front = new SecureFront(
                new SecureFront.Setup(0, 1, openGate(game, key), CipherKind.best(), memory, agenda::nowNs),
                serverLoop::wake,
                shared,
                List.of(link));
        agenda.at(0, this::tick);
    }

    public World world() {
        return worlds.getFirst();
    }

    /** How many ticks have run. The last was one less than this. */
    public long tickCount() {
        return tickCount;
    }

    /** Starts a client, whose client id is one more than the last one's. It joins as time passes. */
    public SimulatedClient connect(Network network, ClientListener listener) {
        byte[] token = new TokenMinter(key, 0, List.of(ADDRESS)).mint(clients.size() + 1L, new byte[0]);
        clients.add(new SimulatedClient(
                this,
                clients.size() + 1,
                requireNonNull(ConnectToken.read(token)),
                game.version(),
                network,
                listener,
                random.split()));
        return clients.getLast();
    }

    /** The same, and runs until it has joined and has had its first snapshot, if there is a scene. */
    public SimulatedClient join(Network network, ClientListener listener) {
        SimulatedClient client = connect(network, listener);
        boolean hasScene = game.schema() != null;
        runUntil(JOIN_TIMEOUT, () -> client.hasJoined(hasScene) || client.ending() != null);
        if (client.ending() != null) {
            throw new IllegalStateException("the client could not join: " + client.ending());
        }
        return client;
    }

    public SimulatedClient join() {
        return join(Network.CLEAN, new ClientListener() {});
    }

    /** Starts a client that a bot plays, with an input at every tick. */
    public SimulatedClient addBot(Network network, BotProvider bots) {
        SimulatedClient client = connect(network, new ClientListener() {});
        client.play(bots.create(clients.size() - 1, random.split()), tickNs(1));
        return client;
    }

    public void run(Duration duration) {
        agenda.runUntil(agenda.nowNs() + duration.toNanos());
    }

    /** Runs so many ticks, and on until just before the next. */
    public void runTicks(int count) {
        agenda.runUntil(tickNs(tickCount + count) - 1);
    }

    /** Runs tick by tick until something is so, and throws {@link IllegalStateException} if it is not so in time. */
    public void runUntil(Duration timeout, BooleanSupplier done) {
        for (long endNs = agenda.nowNs() + timeout.toNanos(); !done.getAsBoolean(); runTicks(1)) {
            if (agenda.nowNs() >= endNs) {
                throw new IllegalStateException("what the test waits for did not happen in " + timeout);
            }
        }
    }

    @Override
    public void close() {
        arena.close();
    }

    void receive(int port, byte[] datagram) {
        var route = new Route();
        route.remote().setIpv4(port, port);
        front.onDatagram(socket, route, agenda.nowNs(), MemorySegment.ofArray(datagram), 0, datagram.length);
        serverLoop.wake();
    }

    /** Tokens go by the real clock, which the gatekeeper reads as earlier while it opens, so that it is ready at once. */
    private static Gatekeeper openGate(GameProvider.Ticked game, ServerKey key) {
        var lagSeconds = new AtomicLong(1);
        var security = new Security(
                List.of(key),
                0,
                List.of(),
                30,
                0,
                CipherKind.best(),
                () -> Instant.now().minusSeconds(lagSeconds.get()));
        var gatekeeper = new Gatekeeper(security.toPolicy(game, CLIENTS_MAX));
        gatekeeper.open(List.of(ADDRESS));
        lagSeconds.set(0);
        return gatekeeper;
    }

    private long tickNs(long tick) {
        return Math.round(tick * 1e9 / tickRate);
    }

    private void tick() {
        agenda.at(tickNs(++tickCount), this::tick);
        ticks.tick(agenda.nowNs());
        throwFault();
    }

    private long turnServer() {
        long idleNs = front.poll() > 0 ? 0 : front.idleNs();
        throwFault();
        return agenda.nowNs() + idleNs;
    }

    private long turnClients() {
        clientWorkspace.scheduler().poll(agenda.nowNs());
        return clientWorkspace.scheduler().nextDueNs();
    }

    private void throwFault() {
        GameFaults.Fault fault = faults.poll();
        if (fault != null) {
            throw new IllegalStateException(
                    "the game threw from " + fault.place() + ": " + fault.cause(), fault.cause());
        }
    }

    private final class Socket implements UdpSocket {
        @Override
        public void send(@Nullable Route route, MemorySegment buffer, long offset, int lengthBytes) {
            clients.get(requireNonNull(route).remote().port() - 1)
                    .carryDown(buffer.asSlice(offset, lengthBytes).toArray(JAVA_BYTE));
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
