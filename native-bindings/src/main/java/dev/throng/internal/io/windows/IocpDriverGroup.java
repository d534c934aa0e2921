package dev.throng.internal.io.windows;

import static dev.throng.internal.io.windows.WindowsAbi.SO_RCVBUF;
import static dev.throng.internal.io.windows.WindowsAbi.SO_SNDBUF;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.throng.internal.io.AcceptedSocket;
import dev.throng.internal.io.DatagramRoute;
import dev.throng.internal.io.DriverSettings;
import dev.throng.internal.io.PortBinding;
import dev.throng.internal.io.SocketAddressBuffer;
import dev.throng.internal.io.SocketDriverGroup;
import dev.throng.internal.io.UdpHandler;
import dev.throng.internal.io.UdpSocket;
import dev.throng.internal.io.common.BaseDriverGroup;
import dev.throng.internal.io.common.CloseOnFailure;
import dev.throng.internal.memory.NativeArena;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Drivers on completion ports, one each. The first accepts TCP for all. UDP has a socket for each processor where
 * Windows allows that, and otherwise one socket, on which the first driver receives and every driver sends.
 */
public final class IocpDriverGroup extends BaseDriverGroup<IocpDriver> {
    private static final long SEND_TIMEOUT_NS = MILLISECONDS.toNanos(250);
    private static final long CLOSE_TIMEOUT_NS = SECONDS.toNanos(1);

    private final List<Long> udpHandles = new ArrayList<>();

    private IocpDriverGroup() {}

    /** Opens drivers that call Windows through the given binding, of which each gets its own instance. */
    public static SocketDriverGroup open(
            int driverCount, DriverSettings settings, Function<NativeArena, Winsock> binding) throws IOException {
        var group = new IocpDriverGroup();
        return group.open(driverCount, () -> new IocpDriver(settings, binding.apply(group.arena), group.arena));
    }

    @Override
    protected PortBinding bindOnce(InetSocketAddress address, Consumer<AcceptedSocket> acceptor) throws IOException {
        IocpDriver first = drivers.getFirst();
        WindowsSockets sockets = first.sockets;
        try (var rollback = new CloseOnFailure()) {
            long listener = sockets.openListener(SocketAddressBuffer.of(address), rollback);
            first.associate(listener);
            SocketAddressBuffer bound = sockets.localAddress(listener);
            long[] udp = openUdp(bound, rollback);
            rollback.commit();
            LongStream.of(udp).forEach(udpHandles::add);

            first.registerBound(new IocpListener(first, listener, bound, acceptor));
            return new PortBinding(
                    bound.toSocketAddress(),
                    IntStream.range(0, drivers.size())
                            .mapToObj(index -> socketFor(index, udp, bound))
                            .toList(),
                    drivers.size() == 1,
                    first.settings.allowsSegmentation() && sockets.hasSegmentOffload(udp[0]),
                    sockets.bufferBytes(udp[0], SO_RCVBUF),
                    sockets.bufferBytes(udp[0], SO_SNDBUF));
        }
    }

    private long[] openUdp(SocketAddressBuffer address, CloseOnFailure rollback) throws IOException {
        long[] perProcessor = drivers.size() > 1 ? tryOpenPerProcessor(address) : null;
        if (perProcessor != null) {
            return perProcessor;
        }
        long sole = drivers.getFirst().sockets.openSoleUdp(address, rollback);
        drivers.getFirst().associate(sole);
        return new long[] {sole};
    }

    /** Every processor gets a socket, since nothing says where a datagram goes on one that has none. */
    private long @Nullable [] tryOpenPerProcessor(SocketAddressBuffer address) {
        long[] sockets = new long[drivers.getFirst().winsock.processorCount()];
        try (var rollback = new CloseOnFailure()) {
            for (int processor = 0; processor < sockets.length; processor++) {
                IocpDriver driver = drivers.get(processor % drivers.size());
                sockets[processor] = driver.sockets.openProcessorUdp(address, processor, rollback);
                driver.associate(sockets[processor]);
            }
            rollback.commit();
            return sockets;
        } catch (IOException unsupported) {
            return null;
        }
    }

    /** The sockets that are tied to one driver's port. A driver with none borrows another's socket to send on. */
    private UdpSocket socketFor(int index, long[] sockets, SocketAddressBuffer bound) {
        IocpDriver driver = drivers.get(index);
        List<UdpSocket> own = new ArrayList<>();
        for (int i = index; i < sockets.length; i += drivers.size()) {
            own.add(driver.registerBound(new IocpUdpSocket(driver, sockets[i], bound, IocpUdpSocket.Role.LISTENING)));
        }
        return own.isEmpty()
                ? driver.registerBound(new IocpUdpSocket(driver, sockets[0], bound, IocpUdpSocket.Role.BORROWED))
                : new CombinedSocket(own);
    }

    /** Closing a socket only starts cancellation. If Windows keeps an operation, the memory is never freed. */
    @Override
    public void close() {
        closeSockets();
        // Closing a UDP handle would cancel the last datagrams.
        pollWhile(this::isAnySending, SEND_TIMEOUT_NS);
        drivers.forEach(driver -> driver.closingSockets.closeAll());
        udpHandles.forEach(handle -> drivers.getFirst().winsock.closesocket(handle));
        udpHandles.clear();
        pollWhile(this::isAnyPending, CLOSE_TIMEOUT_NS);
        drivers.forEach(IocpDriver::closePort);
        if (!isAnyPending()) {
            arena.close();
        }
        drivers.clear();
    }

    private boolean isAnySending() {
        return drivers.stream().anyMatch(driver -> driver.datagramSender.isSending());
    }

    private boolean isAnyPending() {
        return drivers.stream().anyMatch(driver -> driver.operations.isAnyPending());
    }

    /** Several sockets on one port, seen as one. */
    private record CombinedSocket(List<UdpSocket> sockets) implements UdpSocket {
        @Override
        public void attach(UdpHandler handler) {
            sockets.forEach(socket -> socket.attach(handler));
        }

        @Override
        public void send(@Nullable DatagramRoute route, MemorySegment buffer, long offset, int lengthBytes) {
            sockets.getFirst().send(route, buffer, offset, lengthBytes);
        }

        @Override
        public void close() {
            sockets.forEach(UdpSocket::close);
        }
    }
}
