package dev.throng.lan;

import dev.throng.internal.io.DatagramRoute;
import dev.throng.internal.io.DriverSettings;
import dev.throng.internal.io.MulticastUdpSocket;
import dev.throng.internal.io.SocketAddressBuffer;
import dev.throng.internal.io.SocketDriver;
import dev.throng.internal.io.SocketDriverGroup;
import dev.throng.internal.os.DriverKind;
import dev.throng.net.Message;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.BindException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.time.Duration;

/**
 * Up to 64 UDP sockets on one IPv4 interface, on the best driver that the machine has. A {@code Lan} belongs to one
 * thread at a time, and starts no thread.
 *
 * <p><b>Nothing here is authenticated.</b> Whoever can reach a socket's port, on any of the machine's addresses, can
 * send it anything from any claimed address.
 */
public final class Lan implements AutoCloseable {
    public static final int DATAGRAM_BYTES_MAX = 2048;

    private static final int SOCKETS_MAX = 64;

    /** A driver reads a limited amount in one turn, and a caller may poll only once a tick. */
    private static final int TURNS_PER_POLL_MAX = 8;

    private final Inet4Address local;
    private final InetAddress broadcast;
    private final SocketDriverGroup group;
    private final SocketDriver driver;
    private final DatagramRoute route = new DatagramRoute();
    private final Message received = new Message();
    private final MemorySegment staged = MemorySegment.ofArray(new byte[DATAGRAM_BYTES_MAX]);
    private boolean closed;

    /** Hears a socket's datagrams, inside {@link #poll}. */
    public interface Receiver {
        /** The datagram is valid only during this call. */
        void onDatagram(InetSocketAddress sender, Message datagram);
    }

    /** Throws {@link BindException} if no interface has this address. */
    public Lan(Inet4Address local) throws IOException {
        NetworkInterface network = NetworkInterface.getByInetAddress(local);
        if (network == null) {
            throw new BindException(local.getHostAddress() + " is not an address of this machine");
        }
        this.local = local;
        broadcast = network.getInterfaceAddresses().stream()
                .filter(address -> address.getAddress().equals(local))
                .map(Lan::broadcastOf)
                .findFirst()
                .orElse(local);
        // A LAN peer sends too little to gain from segmented sends, which some network drivers lose.
        group = DriverKind.best()
                .open(1, DriverSettings.withSystemBuffers(SOCKETS_MAX).withSegmentation(false));
        driver = group.drivers().getFirst();
    }

    /** The address that reaches every host of the interface's subnet. */
    public InetAddress broadcastAddress() {
        return broadcast;
    }

    /**
     * Opens a socket for groups and broadcasts. Other sockets may share its port, in any process. Each socket hears the
     * groups that it has joined and every broadcast, its own included.
     */
    public Socket openShared(int port) throws IOException {
        return open(port, true);
    }

    /**
     * Opens a socket that hears only what is sent to this address, and answers from it.
     *
     * @param port 0 for a free one
     * @throws BindException if the port is in use
     */
    public Socket openUnicast(int port) throws IOException {
        return open(port, false);
    }

    /** Sends what is queued, and passes on what has arrived. If nothing has, waits for up to the timeout. */
    public void poll(Duration timeout) {
        requireOpen();
        long waitNs = Math.max(0, timeout.toNanos());
        for (int turn = 0; turn < TURNS_PER_POLL_MAX; turn++, waitNs = 0) {
            long before = driver.arrivalCount();
            driver.poll(waitNs);
            if (driver.arrivalCount() == before) {
                return;
            }
        }
    }

    /** Sends what is queued, and closes every socket. A receiver may not call it. */
    @Override
    public void close() {
        if (!closed) {
            closed = true;
            group.close();
        }
    }

    private Socket open(int port, boolean isShared) throws IOException {
        requireOpen();
        return new Socket(driver.openGroupSocket(local, port, isShared));
    }

    private void requireOpen() {
        if (closed) {
            throw new IllegalStateException("this Lan is closed");
        }
    }

    /** Computed from the prefix length, since an interface need not have been given a broadcast address. */
    private static InetAddress broadcastOf(InterfaceAddress address) {
        var all = SocketAddressBuffer.of(new InetSocketAddress(address.getAddress(), 0));
        all.setIpv4(all.ipv4() | (int) (0xFFFF_FFFFL >>> address.getNetworkPrefixLength()), 0);
        return all.toSocketAddress().getAddress();
    }

    /** A UDP socket, which stays open as long as its {@link Lan}. */
    public final class Socket {
        private final MulticastUdpSocket socket;

        private Socket(MulticastUdpSocket socket) {
            this.socket = socket;
        }

        /** Until this is called, the socket's datagrams are dropped. */
        public void receiveWith(Receiver receiver) {
            socket.attach((from, _, buffer, offset, length) ->
                    receiver.onDatagram(from.remote().toSocketAddress(), received.wrap(buffer, offset, length)));
        }

        /** Throws if already in that group, or if the OS refuses. By default Linux allows a socket 20 groups. */
        public void join(Inet4Address multicast) throws IOException {
            socket.join(multicast);
        }

        public void leave(Inet4Address multicast) throws IOException {
            socket.leave(multicast);
        }

        /**
         * Copies a datagram for a group, a subnet or one host. The datagram leaves by the next poll, and may be lost.
         * Multicast passes no router.
         */
        public void send(InetSocketAddress target, Message datagram) {
            requireOpen();
            if (!(target.getAddress() instanceof Inet4Address) || datagram.length() > DATAGRAM_BYTES_MAX) {
                throw new IllegalArgumentException("a datagram goes to an IPv4 address, and has at most 2048 bytes");
            }
            route.remote().set(target);
            datagram.copyTo(staged, 0);
            socket.send(route, staged, 0, datagram.length());
        }
    }
}
