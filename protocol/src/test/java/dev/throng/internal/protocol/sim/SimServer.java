package dev.throng.internal.protocol.sim;

import dev.throng.internal.protocol.channel.ProtocolTime;
import dev.throng.internal.protocol.connection.ConnectionContext;
import dev.throng.internal.protocol.network.SimulatedClock;
import dev.throng.internal.protocol.server.ConnectionAcceptor;
import dev.throng.internal.protocol.server.GameConnectionTerms;
import dev.throng.internal.protocol.server.LoginPolicy;
import dev.throng.internal.protocol.server.LoginRegistry;
import dev.throng.internal.protocol.server.ServerConnection;
import dev.throng.internal.protocol.server.ServerEndpoint;
import dev.throng.internal.protocol.server.ServerTcpStream;
import dev.throng.internal.protocol.server.TokenJournal;
import dev.throng.internal.protocol.wire.ChannelTable;
import dev.throng.internal.protocol.wire.PacketTransport;
import dev.throng.internal.protocol.wire.ProtocolFault;
import dev.throng.net.Channel;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Two endpoints behind one port, as on two I/O threads. */
public final class SimServer {
    public static final class Settings {
        public int clientsMax = 20_000;
        public int skewSeconds;
        public TokenJournal journal = TokenJournal.NONE;
        public int looseStreamsMax = 1024;
        public long messageBytesMax = 256 << 20;
        public GameConnectionTerms game =
                new GameConnectionTerms(1, 0, 2, new ChannelTable(Channel.DEFAULTS), 16 << 20);
    }

    public List<byte[]> keys;
    public final List<SimPlayer> players = new ArrayList<>();
    public Consumer<SimPlayer> onLogin = SimPlayer::admit;
    public long clockOffsetSeconds;
    public LoginRegistry loginRegistry;

    private final Simulation simulation;
    private final Settings settings;
    private final Map<ProtocolFault, Integer> faults = new EnumMap<>(ProtocolFault.class);
    private final List<IoThread> threads = new ArrayList<>();

    SimServer(Simulation simulation, Settings settings) {
        this.simulation = simulation;
        this.settings = settings;
        keys = List.of(simulation.randomBytes(32), simulation.randomBytes(32));
    }

    /** Starts a new process, which remembers nothing. Any earlier one is killed. */
    public void start() {
        loginRegistry = new LoginRegistry(new LoginPolicy(
                () -> keys,
                Simulation.PROTOCOL_ID,
                30,
                settings.skewSeconds,
                () -> simulation.unixSeconds() + clockOffsetSeconds,
                () -> clockOffsetSeconds,
                settings.journal,
                settings.clientsMax,
                settings.game));
        loginRegistry.open(List.of(Simulation.ADDRESS));
        threads.clear();
        threads.addAll(List.of(new IoThread(0), new IoThread(1)));
    }

    public void stop() {
        threads.forEach(thread -> {
            thread.endpoint.stop();
            thread.wakeUp();
        });
    }

    public boolean isReady() {
        return loginRegistry.isReady();
    }

    public boolean isEmpty() {
        return threads.stream().allMatch(thread -> thread.endpoint.isEmpty());
    }

    public List<ServerEndpoint> endpoints() {
        return threads.stream().map(thread -> thread.endpoint).toList();
    }

    public int count(ProtocolFault fault) {
        return faults.getOrDefault(fault, 0);
    }

    public long heldBytes() {
        return threads.stream()
                .mapToLong(thread -> thread.connectionContext.pools().heldBytes())
                .sum();
    }

    /** A datagram arrives from an address, whose port decides the thread unless the datagram names one. */
    public void receive(int host, int port, byte[] bytes, Consumer<byte[]> replies) {
        var buffer = MemorySegment.ofArray(bytes);
        int named = ServerEndpoint.ownerOf(buffer, 0, bytes.length);
        IoThread thread = threads.get(named >= 0 && named < threads.size() ? named : port % threads.size());
        thread.endpoint.onPacket(
                new Address(simulation, host, port, replies),
                buffer,
                0,
                bytes.length,
                simulation.nowNs(),
                simulation.nowNs());
        thread.wakeUp();
    }

    /** Accepts a stream, and returns what passes on its bytes or, given null, its end. */
    public Consumer<byte[]> accept(PacketTransport socket) {
        IoThread thread = threads.get(simulation.random.nextInt(threads.size()));
        ServerTcpStream stream = thread.endpoint.onAccepted(socket);
        thread.wakeUp();
        return bytes -> {
            if (bytes == null) {
                stream.onClosed();
            } else {
                stream.onBytes(MemorySegment.ofArray(bytes), 0, bytes.length, simulation.nowNs());
            }
            thread.wakeUp();
        };
    }

    private record Address(Simulation simulation, int hostHash, int port, Consumer<byte[]> replies)
            implements PacketTransport {
        @Override
        public boolean isStream() {
            return false;
        }

        @Override
        public void send(MemorySegment buffer, long offset, int lengthBytes) {
            replies.accept(simulation.capture(buffer, offset, lengthBytes));
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Address address && hostHash == address.hostHash && port == address.port;
        }

        @Override
        public int hashCode() {
            return hostHash * 65_537 + port;
        }
    }

    private final class IoThread implements ConnectionAcceptor {
        final ConnectionContext connectionContext =
                ConnectionContext.forServer(Simulation.AEAD, fault -> faults.merge(fault, 1, Integer::sum));
        final SimulatedClock.EventLoop loop = simulation.clock.new EventLoop(this::turn);
        final ServerEndpoint endpoint;

        IoThread(int index) {
            var limits = new ServerEndpoint.Limits(
                    index, 2 * settings.clientsMax + 8, settings.looseStreamsMax, settings.messageBytesMax);
            endpoint = new ServerEndpoint(connectionContext, loginRegistry, limits, simulation.random, this);
        }

        private long turn() {
            if (!threads.contains(this)) {
                return ProtocolTime.NEVER;
            }
            endpoint.poll(simulation.nowNs());
            return endpoint.nextDueNs();
        }

        @Override
        public Listener onLogin(ServerConnection connection) {
            var player = new SimPlayer(simulation, connection, loop);
            players.add(player);
            // A token's user data says which client it was minted for.
            int number = ByteBuffer.wrap(connection.login().userData()).getInt();
            if (number > 0) {
                player.other = simulation.clients.get(number - 1);
                player.other.other = player;
            }
            onLogin.accept(player);
            return player;
        }

        @Override
        public void wakeUp() {
            loop.wake();
        }
    }
}
