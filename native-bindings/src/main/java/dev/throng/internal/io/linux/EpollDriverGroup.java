package dev.throng.internal.io.linux;

import static dev.throng.internal.io.linux.LinuxAbi.EPOLLIN;
import static dev.throng.internal.io.linux.LinuxAbi.SO_RCVBUF;
import static dev.throng.internal.io.linux.LinuxAbi.SO_SNDBUF;

import dev.throng.internal.io.AcceptedSocket;
import dev.throng.internal.io.DriverSettings;
import dev.throng.internal.io.PortBinding;
import dev.throng.internal.io.SocketAddressBuffer;
import dev.throng.internal.io.SocketDriverGroup;
import dev.throng.internal.io.UdpSocket;
import dev.throng.internal.io.common.BaseDriverGroup;
import dev.throng.internal.io.common.CloseOnFailure;
import dev.throng.internal.memory.NativeArena;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** Drivers on epoll. The first accepts TCP for all, and each has its own SO_REUSEPORT sockets for UDP. */
public final class EpollDriverGroup extends BaseDriverGroup<EpollDriver> {
    private static final int UDP_SOCKETS_PER_DRIVER_MAX = 16;

    private EpollDriverGroup() {}

    /** Opens drivers that call Linux through the given binding, of which each gets its own instance. */
    public static SocketDriverGroup open(int driverCount, DriverSettings settings, Function<NativeArena, Libc> binding)
            throws IOException {
        var group = new EpollDriverGroup();
        return group.open(driverCount, () -> new EpollDriver(settings, binding.apply(group.arena), group.arena));
    }

    @Override
    protected PortBinding bindOnce(InetSocketAddress address, Consumer<AcceptedSocket> acceptor) throws IOException {
        EpollDriver first = drivers.getFirst();
        LinuxSockets sockets = first.sockets;
        int[] udpFds;
        int listenerFd;
        SocketAddressBuffer bound;
        try (var rollback = new CloseOnFailure()) {
            listenerFd = sockets.openListener(SocketAddressBuffer.of(address), rollback);
            bound = sockets.localAddress(listenerFd);
            sockets.requireUdpPortFree(bound);
            udpFds = openUdp(bound, rollback);
            rollback.commit();
        }
        first.watch(first.registerBound(new EpollListener(first, listenerFd, acceptor)), EPOLLIN);
        List<UdpSocket> udpSockets = new ArrayList<>();
        for (int i = 0; i < drivers.size(); i++) {
            EpollUdpSocket socket = watchUdp(drivers.get(i), udpFds[i], bound);
            for (int extra = i + drivers.size(); extra < udpFds.length; extra += drivers.size()) {
                socket.receiveFrom(watchUdp(drivers.get(i), udpFds[extra], bound));
            }
            udpSockets.add(socket);
        }
        return new PortBinding(
                bound.toSocketAddress(),
                udpSockets,
                true,
                first.settings.allowsSegmentation() && sockets.hasSegmentOffload(udpFds[0]),
                sockets.bufferBytes(udpFds[0], SO_RCVBUF),
                sockets.bufferBytes(udpFds[0], SO_SNDBUF));
    }

    /**
     * Linux limits the receive buffer of each socket. Where it grants only a fraction of what was asked for, each driver
     * gets several sockets. The kernel spreads the peers over them, so their buffers add up.
     */
    private int[] openUdp(SocketAddressBuffer bound, CloseOnFailure rollback) throws IOException {
        LinuxSockets sockets = drivers.getFirst().sockets;
        DriverSettings settings = drivers.getFirst().settings;
        int firstFd = sockets.openSharedUdp(bound, settings, rollback);
        int grantedBytes = Math.max(1, sockets.bufferBytes(firstFd, SO_RCVBUF));
        int perDriver = Math.clamp(settings.udpReceiveBufferBytes() / grantedBytes, 1, UDP_SOCKETS_PER_DRIVER_MAX);
        int[] fds = new int[perDriver * drivers.size()];
        fds[0] = firstFd;
        for (int i = 1; i < fds.length; i++) {
            fds[i] = sockets.openSharedUdp(bound, settings, rollback);
        }
        return fds;
    }

    private static EpollUdpSocket watchUdp(EpollDriver driver, int fd, SocketAddressBuffer bound) throws IOException {
        return driver.watch(driver.registerBound(new EpollUdpSocket(driver, fd, bound, false)), EPOLLIN);
    }

    @Override
    public void close() {
        closeSockets();
        drivers.forEach(EpollDriver::close);
        drivers.clear();
        arena.close();
    }
}
