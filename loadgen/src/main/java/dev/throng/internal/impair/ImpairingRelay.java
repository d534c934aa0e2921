package dev.throng.internal.impair;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.throng.internal.base.SetupException;
import dev.throng.internal.io.AcceptedSocket;
import dev.throng.internal.io.DriverSettings;
import dev.throng.internal.io.PortBinding;
import dev.throng.internal.io.SocketAddressBuffer;
import dev.throng.internal.io.SocketDriver;
import dev.throng.internal.io.SocketDriverGroup;
import dev.throng.internal.io.UdpSocket;
import dev.throng.internal.io.common.CloseOnFailure;
import dev.throng.internal.memory.NativeArena;
import dev.throng.internal.os.HostOs;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;

/** Passes datagrams between clients and one server, over impaired links. One thread at a time may use it. */
public final class ImpairingRelay implements AutoCloseable {
    private static final int HELD_BYTES_MAX = 128 << 20;
    private static final int SENDS_PER_TURN_MAX = 256;

    /** An evicted client's socket keeps its slot for a moment, so the new client needs another slot. */
    private static final int SPARE_SOCKETS = 1024;

    /** The longest that a request to stop goes unnoticed. */
    private static final long WAIT_MAX_NS = MILLISECONDS.toNanos(100);

    private final long epochNs = System.nanoTime();
    private final SocketDriverGroup group;
    private final NativeArena arena;
    private final SocketDriver driver;
    private final PortBinding binding;
    private final DriverSettings settings;
    private final DelayLine line;
    private final RelayClients clients;

    private ImpairingRelay(RelayConfig config, DriverSettings settings, SocketDriverGroup group, NativeArena arena)
            throws IOException {
        this.settings = settings;
        this.group = group;
        this.arena = arena;
        driver = group.drivers().getFirst();
        line = new DelayLine(HELD_BYTES_MAX, arena);
        binding = group.bind(config.address(), this::refuse);
        UdpSocket listening = binding.udpSockets().getFirst();
        clients = new RelayClients(config, driver, listening, line, epochNs);
        listening.attach(clients);
    }

    /**
     * Binds the relay's port. Datagrams wait there until {@link #run} is called.
     *
     * @throws SetupException if the machine cannot run the relay as configured
     */
    public static ImpairingRelay open(RelayConfig config) {
        HostOs.requireDescriptors(config.clientsMax(), "--max-clients");
        var settings = new DriverSettings(
                config.clientsMax() + SPARE_SOCKETS,
                config.zeroBuffers(),
                DriverSettings.DEFAULT_UDP_BUFFER_BYTES,
                config.allowsSegmentation());
        try (var rollback = new CloseOnFailure()) {
            requireNoLoop(config.address(), config.server());
            SocketDriverGroup group = config.driver().open(1, settings);
            rollback.add(group::close);
            var arena = new NativeArena();
            rollback.add(arena::close);
            var relay = new ImpairingRelay(config, settings, group, arena);
            requireNoLoop(relay.address(), config.server());
            rollback.commit();
            return relay;
        } catch (IOException refused) {
            throw new SetupException(
                    "cannot listen on " + SocketAddressBuffer.of(config.address()) + ": " + refused.getMessage(),
                    refused);
        }
    }

    public InetSocketAddress address() {
        return binding.address();
    }

    /** See {@link PortBinding#bufferShortfall}. */
    public Optional<String> bufferShortfall() {
        return binding.bufferShortfall(settings);
    }

    /** Relays until {@code stopping} returns true, and then drops the datagrams that are still delayed. */
    public void run(BooleanSupplier stopping) {
        HostOs.sharpenTimers();
        while (!stopping.getAsBoolean()) {
            long nowNs = System.nanoTime() - epochNs;
            line.sendDue(nowNs, SENDS_PER_TURN_MAX);
            clients.expireIdle(nowNs);
            nowNs = System.nanoTime() - epochNs;
            driver.poll(Math.clamp(line.nextDueNs(), nowNs, nowNs + WAIT_MAX_NS) - nowNs);
        }
        line.dropAll();
    }

    /** From the clients to the server. */
    public RelayCounts up() {
        return clients.up;
    }

    public RelayCounts down() {
        return clients.down;
    }

    /** What happened to clients and sockets: the counts that are not zero, by a readable name. */
    public Map<String, Long> events() {
        Map<String, Long> totals = new TreeMap<>();
        clients.events.addTo(totals);
        driver.counters().addTo(totals);
        return totals;
    }

    @Override
    public void close() {
        group.close();
        arena.close();
    }

    private void refuse(AcceptedSocket connection) {
        connection.refuse();
        clients.events.increment(RelayClients.Event.TCP_REFUSED);
    }

    /** Refuses a relay to its own address, where each datagram would come back as a new client's. */
    private static void requireNoLoop(InetSocketAddress own, InetSocketAddress server) throws SocketException {
        InetAddress host = server.getAddress();
        if (own.getPort() == server.getPort()
                && (own.getAddress().equals(host) || (own.getAddress().isAnyLocalAddress() && isLocal(host)))) {
            throw new SetupException(
                    SocketAddressBuffer.of(server) + " would be the relay itself; choose another --port");
        }
    }

    private static boolean isLocal(InetAddress host) throws SocketException {
        return host.isLoopbackAddress() || NetworkInterface.getByInetAddress(host) != null;
    }
}
