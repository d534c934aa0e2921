package dev.throng.internal.cluster.proxy;

import dev.throng.internal.cluster.mesh.DriverSocketOpener;
import dev.throng.internal.io.SocketDriver;
import dev.throng.internal.protocol.cipher.CipherKind;
import dev.throng.internal.protocol.client.ClusterConnections;
import dev.throng.internal.protocol.connection.ConnectionContext;
import dev.throng.internal.protocol.server.Login;
import dev.throng.internal.protocol.server.ServerConnection;
import dev.throng.internal.protocol.world.BitWriter;
import dev.throng.internal.server.spi.EndpointOwner;
import dev.throng.net.Message;
import java.util.ArrayDeque;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Connects each client that logs in to a proxy to a server. It belongs to one of the proxy's I/O threads. */
public final class ProxyAcceptor implements EndpointOwner {
    /** With this much queued for servers, a client's messages wait in its own channels, whose memory is limited. */
    private static final long HELD_BYTES_MAX = 64 << 20;

    private static final int SHORT_QUEUE_BYTES = 2048;

    /** Starts to connect to the server that a token names. */
    public interface Dialer {
        ClusterConnections connect(
                ConnectionContext context, byte[] token, int version, ClusterConnections.Listener listener);
    }

    final Message input = new Message();
    final BitWriter writer = new BitWriter();
    final ArrayDeque<ProxySession.RelayedSnapshot> spares = new ArrayDeque<>();

    /** The sessions that have acks or losses to report to their servers. */
    final ArrayDeque<ProxySession> withAcks = new ArrayDeque<>();

    private final ConnectionContext connections;
    private final Dialer dialer;
    private final LongSupplier clock;
    private final BooleanSupplier isAdmissionClosed;
    private final Runnable wakeUp;

    /** Mints a token for some server, or returns null if no server takes players. */
    private final Function<Login, byte @Nullable []> tokens;

    public ProxyAcceptor(
            SocketDriver driver,
            long epochNs,
            CipherKind cipher,
            BooleanSupplier isAdmissionClosed,
            Runnable wakeUp,
            Function<Login, byte @Nullable []> tokens) {
        this(
                (context, token, version, listener) ->
                        DriverSocketOpener.connect(driver, epochNs, context, token, version, listener),
                () -> System.nanoTime() - epochNs,
                cipher,
                isAdmissionClosed,
                wakeUp,
                tokens);
    }

    public ProxyAcceptor(
            Dialer dialer,
            LongSupplier clock,
            CipherKind cipher,
            BooleanSupplier isAdmissionClosed,
            Runnable wakeUp,
            Function<Login, byte @Nullable []> tokens) {
        this.dialer = dialer;
        this.clock = clock;
        this.isAdmissionClosed = isAdmissionClosed;
        this.wakeUp = wakeUp;
        this.tokens = tokens;
        connections = ConnectionContext.forClients(cipher.create(), _ -> {});
    }

    @Override
    public @Nullable Listener onLogin(ServerConnection client) {
        byte[] token = isClosed() || client.login().isStandard() ? null : tokens.apply(client.login());
        return token == null ? null : new ProxySession(this, client, token);
    }

    @Override
    public boolean isClosed() {
        return isAdmissionClosed.getAsBoolean();
    }

    @Override
    public void wakeUp() {
        wakeUp.run();
    }

    @Override
    public int pollBefore(long turnNs) {
        return connections.scheduler().poll(turnNs);
    }

    @Override
    public int pollAfter(long turnNs) {
        while (!withAcks.isEmpty()) {
            withAcks.remove().sendAcks();
        }
        return connections.scheduler().poll(turnNs);
    }

    @Override
    public long nextDueNs() {
        return connections.scheduler().nextDueNs();
    }

    /** Whether a channel to a server may have this many bytes queued. */
    boolean canHold(long queuedBytes) {
        return queuedBytes <= SHORT_QUEUE_BYTES || connections.pools().heldBytes() < HELD_BYTES_MAX;
    }

    ClusterConnections connect(byte[] token, int version, ClusterConnections.Listener listener) {
        return dialer.connect(connections, token, version, listener);
    }

    long nowNs() {
        return clock.getAsLong();
    }
}
