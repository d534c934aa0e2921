package dev.throng.internal.cluster;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.throng.internal.cluster.proxy.ProxyAcceptor;
import dev.throng.internal.io.DatagramRoute;
import dev.throng.internal.io.UdpHandler;
import dev.throng.internal.io.UdpSocket;
import dev.throng.internal.protocol.cipher.CipherKind;
import dev.throng.internal.protocol.client.ClusterConnections;
import dev.throng.internal.protocol.client.ConnectOptions;
import dev.throng.internal.protocol.client.SocketOpener;
import dev.throng.internal.protocol.connection.ConnectionContext;
import dev.throng.internal.protocol.network.SimulatedClock;
import dev.throng.internal.protocol.server.LoginRegistry;
import dev.throng.internal.protocol.wire.ConnectToken;
import dev.throng.internal.server.SecurityConfig;
import dev.throng.internal.server.io.session.SecureIoHandler;
import dev.throng.internal.server.shared.MessageMemory;
import dev.throng.token.TokenMinter;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** A proxy's real sessions in a {@link SimulatedCluster}. It logs all its players in at one server. */
final class SimulatedProxy implements UdpSocket {
    private static final int CLIENTS_MAX = 8;

    final InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 6999);

    private final SimulatedCluster cluster;
    private final SimulatedClock clock;
    private final SimulatedClock.EventLoop loop;
    private final SecureIoHandler handler;
    private final List<Consumer<byte[]>> sockets = new ArrayList<>();
    private final DatagramRoute route = new DatagramRoute();

    SimulatedProxy(SimulatedCluster cluster, SimulatedNode server) {
        this.cluster = cluster;
        clock = cluster.clock;
        loop = clock.new EventLoop(this::turn);
        var minter = new TokenMinter(cluster.playerKey, 0, List.of(server.address));
        var acceptor = new ProxyAcceptor(
                this::connectToServer,
                clock::nowNs,
                CipherKind.best(),
                () -> false,
                loop::wake,
                login -> minter.mint(login.clientId(), login.userData()));
        var setup =
                new SecureIoHandler.Setup(0, 1, openLogins(), CipherKind.best(), MessageMemory.ofHeap(1), clock::nowNs);
        handler = new SecureIoHandler(setup, CLIENTS_MAX, 0, (_, _) -> acceptor);
    }

    SimulatedLine dial(BiConsumer<SimulatedLine, byte[]> receiver) {
        return new SimulatedLine(cluster, sockets, this::receive, receiver);
    }

    @Override
    public void send(DatagramRoute to, MemorySegment buffer, long offset, int lengthBytes) {
        sockets.get(to.remote().port() - 1)
                .accept(buffer.asSlice(offset, lengthBytes).toArray(JAVA_BYTE));
    }

    @Override
    public void attach(UdpHandler other) {
        throw new UnsupportedOperationException("the proxy is given its datagrams directly");
    }

    @Override
    public void close() {
        throw new UnsupportedOperationException("a proxy never closes its socket");
    }

    private long turn() {
        return clock.nowNs() + (handler.poll() > 0 ? 0 : handler.idleNs());
    }

    private void receive(int port, byte[] datagram) {
        route.remote().setIpv4(port, port);
        handler.onDatagram(this, route, clock.nowNs(), MemorySegment.ofArray(datagram), 0, datagram.length);
        loop.wake();
    }

    private ClusterConnections connectToServer(
            ConnectionContext context, byte[] token, int version, ClusterConnections.Listener listener) {
        var servers = new AtomicReference<ClusterConnections>();
        SocketOpener opener = (server, _) -> SimulatedLine.toServer(cluster, server, (line, datagram) -> {
            long nowNs = clock.nowNs();
            servers.get().onDatagram(line, MemorySegment.ofArray(datagram), 0, datagram.length, nowNs, nowNs);
            loop.wake();
        });
        var options = new ConnectOptions(List.of(), true, false, version);
        servers.set(
                new ClusterConnections(context, ConnectToken.read(token), options, opener, listener, clock.nowNs()));
        return servers.get();
    }

    /** The registry reads the tokens' clock as earlier while it opens, to be ready at once. */
    private LoginRegistry openLogins() {
        var lagSeconds = new AtomicLong(1);
        SecurityConfig security =
                SecurityConfig.local(cluster.playerKey, () -> Instant.now().minusSeconds(lagSeconds.get()));
        var logins = new LoginRegistry(security.toPolicy(cluster.game, CLIENTS_MAX));
        logins.open(List.of(address));
        lagSeconds.set(0);
        return logins;
    }
}
