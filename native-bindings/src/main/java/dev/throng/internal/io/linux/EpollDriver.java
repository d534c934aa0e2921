package dev.throng.internal.io.linux;

import static dev.throng.internal.io.linux.LinuxAbi.EINPROGRESS;
import static dev.throng.internal.io.linux.LinuxAbi.EPOLLIN;
import static dev.throng.internal.io.linux.LinuxAbi.EPOLLOUT;

import dev.throng.internal.io.AcceptedSocket;
import dev.throng.internal.io.DriverSettings;
import dev.throng.internal.io.MulticastUdpSocket;
import dev.throng.internal.io.SocketAddressBuffer;
import dev.throng.internal.io.TcpSocket;
import dev.throng.internal.io.UdpSocket;
import dev.throng.internal.io.common.BaseDriver;
import dev.throng.internal.io.common.BaseSocket;
import dev.throng.internal.io.common.CloseOnFailure;
import dev.throng.internal.io.common.MulticastMemberships;
import dev.throng.internal.memory.NativeArena;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * Turns epoll's readiness into completions. The driver is level-triggered and reads each ready socket once a turn, so
 * that no peer can starve another. All sockets share the driver's buffers, so an idle socket holds none.
 */
final class EpollDriver extends BaseDriver {
    final Libc libc;
    final LinuxSockets sockets;
    final TcpIoBuffers tcpBuffers;
    final DatagramReader datagramReader;
    final DatagramWriter datagramWriter;
    final Epoll epoll;
    int tcpSocketCount;

    EpollDriver(DriverSettings settings, Libc libc, NativeArena arena) throws IOException {
        super(settings, arena);
        this.libc = libc;
        sockets = new LinuxSockets(libc, arena);
        tcpBuffers = new TcpIoBuffers(libc, arena);
        datagramReader = new DatagramReader(libc, arena, counters());
        datagramWriter = new DatagramWriter(libc, arena, counters());
        epoll = new Epoll(libc, arena);
    }

    @Override
    public TcpSocket connect(InetSocketAddress remote, @Nullable InetAddress source) throws IOException {
        requireRoom();
        SocketAddressBuffer address = SocketAddressBuffer.of(remote);
        try (var rollback = new CloseOnFailure()) {
            int fd = sockets.openTcp(address, rollback);
            sockets.bindSource(fd, source);
            int result = sockets.connect(fd, address);
            Errno.check("connect", result == -EINPROGRESS ? 0 : result);
            rollback.commit();
            return watch(register(new EpollTcpSocket(this, fd, false)), EPOLLOUT);
        }
    }

    @Override
    public TcpSocket adopt(AcceptedSocket accepted) throws IOException {
        requireRoomFor(accepted);
        return watch(register(new EpollTcpSocket(this, ((EpollListener.Accepted) accepted).fd(), true)), EPOLLIN);
    }

    @Override
    public UdpSocket dial(InetSocketAddress remote, @Nullable InetAddress source) throws IOException {
        requireRoom();
        SocketAddressBuffer address = SocketAddressBuffer.of(remote);
        try (var rollback = new CloseOnFailure()) {
            int fd = sockets.openUdp(address, rollback);
            sockets.bindSource(fd, source);
            Errno.check("connect", sockets.connect(fd, address));
            var socket = new EpollUdpSocket(this, fd, sockets.localAddress(fd), true);
            rollback.commit();
            return watch(register(socket), EPOLLIN);
        }
    }

    @Override
    public MulticastUdpSocket openGroupSocket(Inet4Address local, int port, boolean isShared) throws IOException {
        requireRoom();
        SocketAddressBuffer address = SocketAddressBuffer.of(local, port);
        try (var rollback = new CloseOnFailure()) {
            int fd = sockets.openMulticastUdp(address, isShared, rollback);
            rollback.commit();
            return new MulticastMemberships(
                    watch(register(new EpollUdpSocket(this, fd, address, false)), EPOLLIN),
                    (group, joins) -> sockets.setMembership(fd, address, group, joins));
        }
    }

    @Override
    public boolean stampsArrivals() {
        return tcpSocketCount == 0 && sockets.hasTimestamps;
    }

    @Override
    public boolean countsKernelDrops() {
        return sockets.hasDropCounts;
    }

    @Override
    protected int await(long timeoutNs) {
        int count = epoll.await(timeoutNs);
        onWaitEnded();
        int work = 0;
        for (int i = 0; i < count; i++) {
            int token = epoll.tokenAt(i);
            BaseSocket socket = token >= 0 ? socketAt(token) : null;
            // A handler may have closed the socket earlier in this batch.
            if (socket != null && socket.isOpen()) {
                ((EpollSocket) socket).onReady(epoll.readinessAt(i));
                work++;
            } else if (token == Epoll.WAKE_UP_TOKEN) {
                onWokenUp();
            }
        }
        return work;
    }

    @Override
    protected void signal() {
        epoll.wakeUp();
    }

    /** Adds a registered socket to epoll, or closes the socket if that fails. */
    <S extends BaseSocket & EpollSocket> S watch(S socket, int interest) throws IOException {
        try {
            epoll.add(socket.fd(), interest, socket.slot());
            return socket;
        } catch (IOException full) {
            socket.discard();
            throw full;
        }
    }

    void close() {
        epoll.close();
    }
}
