package dev.throng.testkit;

import dev.throng.internal.protocol.network.LinkConditions;
import dev.throng.internal.protocol.network.LinkModel;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/** A UDP socket on a link to a simulated server, for a client that is not the test kit's own. */
public final class SimulatedSocket {
    /** As a kernel does, the socket drops what arrives while it is full. */
    private static final int RECEIVED_MAX = 1024;

    public record Datagram(MemorySegment bytes, long arrivedNs) {}

    private final SimulatedLogin login;
    private final LinkConditions conditions = new LinkConditions();
    private final LinkModel up;
    private final Consumer<byte[]> server;
    private final Queue<Datagram> received = new ArrayDeque<>();

    /** The port is that of the login's server, or of another in its cluster. */
    public SimulatedSocket(SimulatedLogin login, int port, Network network) {
        this.login = login;
        RandomGenerator random = login.server.clients().random.split();
        up = new LinkModel(conditions, random);
        var down = new LinkModel(conditions, random);
        setNetwork(network);
        server = login.server.openSocket(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), port),
                bytes -> carry(down, bytes, () -> onArrived(bytes)));
    }

    /** The simulated time of a login's server and its sockets. */
    public static long nowNs(SimulatedLogin login) {
        return login.server.clients().clock.nowNs();
    }

    /** The client id that {@link SimulatedServer#connect} would give the next client. */
    public static long nextClientId(SimulatedServer server) {
        return server.nextClientNumber();
    }

    public static byte[] mintToken(SimulatedLogin login) {
        return login.server.mint(login.clientId, new byte[0]).toBytes();
    }

    public void setNetwork(Network network) {
        conditions.delayNs = network.delay().toNanos();
        conditions.jitterNs = network.jitter().toNanos();
        conditions.loss = network.loss();
    }

    public void send(byte[] bytes) {
        carry(up, bytes, () -> server.accept(bytes));
    }

    /** Null if nothing has arrived. */
    public Datagram pollReceived() {
        return received.poll();
    }

    private void onArrived(byte[] bytes) {
        if (received.size() < RECEIVED_MAX) {
            received.add(new Datagram(MemorySegment.ofArray(bytes), nowNs(login)));
        }
    }

    private void carry(LinkModel direction, byte[] bytes, Runnable arrival) {
        for (int copies = direction.offer(bytes.length, nowNs(login)).copyCount(); copies > 0; copies--) {
            login.server.clients().clock.at(direction.nextArrivalNs(), arrival);
        }
    }
}
