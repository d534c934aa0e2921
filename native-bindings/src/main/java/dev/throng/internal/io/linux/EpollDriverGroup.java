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

/** Drivers on epoll. The first accepts TCP for all, and each has its own SO_REUSEPORT socket for UDP. */
public final class EpollDriverGroup extends BaseDriverGroup<EpollDriver> {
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
        int[] udpFds = new int[drivers.size()];
        int listenerFd;
        SocketAddressBuffer bound;
        try (var rollback = new CloseOnFailure()) {
            listenerFd = sockets.openListener(SocketAddressBuffer.of(address), rollback);
            bound = sockets.localAddress(listenerFd);
            sockets.requireUdpPortFree(bound);
            for (int i = 0; i < udpFds.length; i++) {
                udpFds[i] = sockets.openSharedUdp(bound, first.settings, rollback);
            }
            rollback.commit();
        }
        first.watch(first.registerBound(new EpollListener(first, listenerFd, acceptor)), EPOLLIN);
        List<UdpSocket> udpSockets = new ArrayList<>();
        for (int i = 0; i < udpFds.length; i++) {
            EpollDriver driver = drivers.get(i);
            udpSockets.add(
                    driver.watch(driver.registerBound(new EpollUdpSocket(driver, udpFds[i], bound, false)), EPOLLIN));
        }
        return new PortBinding(
                bound.toSocketAddress(),
                udpSockets,
                true,
                first.settings.allowsSegmentation() && sockets.hasSegmentOffload(udpFds[0]),
                sockets.bufferBytes(udpFds[0], SO_RCVBUF),
                sockets.bufferBytes(udpFds[0], SO_SNDBUF));
    }

    @Override
    public void close() {
        closeSockets();
        drivers.forEach(EpollDriver::close);
        drivers.clear();
        arena.close();
    }
}
