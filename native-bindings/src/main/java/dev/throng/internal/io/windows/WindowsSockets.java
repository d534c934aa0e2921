package dev.throng.internal.io.windows;

import static dev.throng.internal.io.windows.WindowsAbi.AF_INET6;
import static dev.throng.internal.io.windows.WindowsAbi.IPPROTO_IP;
import static dev.throng.internal.io.windows.WindowsAbi.IPPROTO_IPV6;
import static dev.throng.internal.io.windows.WindowsAbi.IPPROTO_TCP;
import static dev.throng.internal.io.windows.WindowsAbi.IPPROTO_UDP;
import static dev.throng.internal.io.windows.WindowsAbi.IPV6_PKTINFO;
import static dev.throng.internal.io.windows.WindowsAbi.IPV6_V6ONLY;
import static dev.throng.internal.io.windows.WindowsAbi.IP_ADD_MEMBERSHIP;
import static dev.throng.internal.io.windows.WindowsAbi.IP_DROP_MEMBERSHIP;
import static dev.throng.internal.io.windows.WindowsAbi.IP_MULTICAST_IF;
import static dev.throng.internal.io.windows.WindowsAbi.IP_PKTINFO;
import static dev.throng.internal.io.windows.WindowsAbi.SIO_CPU_AFFINITY;
import static dev.throng.internal.io.windows.WindowsAbi.SIO_UDP_CONNRESET;
import static dev.throng.internal.io.windows.WindowsAbi.SIO_UDP_NETRESET;
import static dev.throng.internal.io.windows.WindowsAbi.SOCK_DGRAM;
import static dev.throng.internal.io.windows.WindowsAbi.SOCK_STREAM;
import static dev.throng.internal.io.windows.WindowsAbi.SOL_SOCKET;
import static dev.throng.internal.io.windows.WindowsAbi.SO_BROADCAST;
import static dev.throng.internal.io.windows.WindowsAbi.SO_EXCLUSIVEADDRUSE;
import static dev.throng.internal.io.windows.WindowsAbi.SO_LINGER;
import static dev.throng.internal.io.windows.WindowsAbi.SO_PORT_SCALABILITY;
import static dev.throng.internal.io.windows.WindowsAbi.SO_RCVBUF;
import static dev.throng.internal.io.windows.WindowsAbi.SO_REUSEADDR;
import static dev.throng.internal.io.windows.WindowsAbi.SO_SNDBUF;
import static dev.throng.internal.io.windows.WindowsAbi.SO_UPDATE_ACCEPT_CONTEXT;
import static dev.throng.internal.io.windows.WindowsAbi.SO_UPDATE_CONNECT_CONTEXT;
import static dev.throng.internal.io.windows.WindowsAbi.TCP_NODELAY;
import static dev.throng.internal.io.windows.WindowsAbi.UDP_SEND_MSG_SIZE;
import static dev.throng.internal.io.windows.WindowsAbi.WSA_FLAG_NO_HANDLE_INHERIT;
import static dev.throng.internal.io.windows.WindowsAbi.WSA_FLAG_OVERLAPPED;

import dev.throng.internal.io.DriverSettings;
import dev.throng.internal.io.SocketAddressBuffer;
import dev.throng.internal.io.common.CloseOnFailure;
import dev.throng.internal.io.common.MulticastMemberships;
import dev.throng.internal.io.common.SockAddr;
import dev.throng.internal.io.windows.WindowsAbi.LINGER;
import dev.throng.internal.memory.NativeArena;
import dev.throng.internal.memory.RawMemory;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import org.jspecify.annotations.Nullable;

/** Opens sockets and sets their options, for one thread. Each new socket is added to the caller's rollback. */
final class WindowsSockets {
    static final SockAddr SOCKADDR = new SockAddr(AF_INET6);

    /** SOMAXCONN_HINT(65535), which asks for more than plain SOMAXCONN gives. */
    private static final int BACKLOG = -65_535;

    /** Plain SOMAXCONN, for a provider that does not know the hint. */
    private static final int FALLBACK_BACKLOG = Integer.MAX_VALUE;

    private final Winsock winsock;
    private final DriverSettings settings;
    private final long value;
    private final long valueBytes;

    WindowsSockets(Winsock winsock, DriverSettings settings, NativeArena arena) {
        this.winsock = winsock;
        this.settings = settings;
        value = arena.allocateRaw(SockAddr.IPV6_BYTES);
        valueBytes = arena.allocateRaw(Integer.BYTES);
    }

    /**
     * Exclusive, as the JDK's listeners are. Otherwise Windows lets a second server bind one address of a port that we
     * hold for all, and take that address's traffic. The price is that lingering connections can delay a restart.
     */
    long openListener(SocketAddressBuffer address, CloseOnFailure rollback) throws IOException {
        long socket = open(address, SOCK_STREAM, rollback);
        require(socket, SOL_SOCKET, SO_EXCLUSIVEADDRUSE, 1);
        bind(socket, address);
        if (winsock.listen(socket, BACKLOG) < 0) {
            WsaError.check("listen", winsock.listen(socket, FALLBACK_BACKLOG));
        }
        return socket;
    }

    /** A socket for AcceptEx to fill, or a negated error code. */
    long tryOpenBlank(SocketAddressBuffer listener) {
        return create(listener, SOCK_STREAM);
    }

    /** ConnectEx needs a socket that is bound already. */
    long openTcp(SocketAddressBuffer remote, @Nullable InetAddress source, CloseOnFailure rollback) throws IOException {
        long socket = open(remote, SOCK_STREAM, rollback);
        if (source == null) {
            var any = new SocketAddressBuffer();
            if (remote.isIpv4()) {
                any.setIpv4(0, 0);
            }
            bind(socket, any);
        } else {
            bindSource(socket, source);
        }
        configureTcp(socket);
        return socket;
    }

    void configureTcp(long socket) throws IOException {
        require(socket, IPPROTO_TCP, TCP_NODELAY, 1);
        if (settings.zeroBuffers()) {
            require(socket, SOL_SOCKET, SO_SNDBUF, 0);
            require(socket, SOL_SOCKET, SO_RCVBUF, 0);
        }
    }

    /** Until this is done, options and shutdown fail on an accepted socket. */
    boolean tryFinishAccept(long socket, long listener) {
        RawMemory.putLong(value, listener);
        return winsock.setsockopt(socket, SOL_SOCKET, SO_UPDATE_ACCEPT_CONTEXT, value, Long.BYTES) == 0;
    }

    /** Until this is done, options and shutdown fail on an outgoing connection. */
    boolean tryFinishConnect(long socket) {
        return winsock.setsockopt(socket, SOL_SOCKET, SO_UPDATE_CONNECT_CONTEXT, 0, 0) == 0;
    }

    /** The port's only UDP socket. */
    long openSoleUdp(SocketAddressBuffer address, CloseOnFailure rollback) throws IOException {
        long socket = openListeningUdp(address, rollback);
        require(socket, SOL_SOCKET, SO_EXCLUSIVEADDRUSE, 1);
        bind(socket, address);
        return socket;
    }

    /** One of a port's UDP sockets, which gets the datagrams that the network card gives to one processor. */
    long openProcessorUdp(SocketAddressBuffer address, int processor, CloseOnFailure rollback) throws IOException {
        long socket = openListeningUdp(address, rollback);
        RawMemory.putShort(value, processor);
        WsaError.check("WSAIoctl", winsock.WSAIoctl(socket, SIO_CPU_AFFINITY, value, Short.BYTES, 0, 0));
        bind(socket, address);
        return socket;
    }

    long openConnectedUdp(SocketAddressBuffer remote, @Nullable InetAddress source, CloseOnFailure rollback)
            throws IOException {
        long socket = open(remote, SOCK_DGRAM, rollback);
        if (settings.zeroBuffers()) {
            require(socket, SOL_SOCKET, SO_SNDBUF, 0);
        }
        if (source != null) {
            bindSource(socket, source);
        }
        WsaError.check("connect", winsock.connect(socket, value, write(remote)));
        return socket;
    }

    /** Only here is SO_REUSEADDR wanted: it lets any socket bind the port, and gives each a group's datagrams. */
    long openMulticastUdp(SocketAddressBuffer local, boolean isShared, CloseOnFailure rollback) throws IOException {
        long socket = open(local, SOCK_DGRAM, rollback);
        require(socket, SOL_SOCKET, isShared ? SO_REUSEADDR : SO_EXCLUSIVEADDRUSE, 1);
        require(socket, SOL_SOCKET, SO_BROADCAST, 1);
        ignoreIcmp(socket);
        bind(socket, isShared ? local.onEveryInterface() : local);
        require(socket, IPPROTO_IP, IP_MULTICAST_IF, Integer.reverseBytes(local.ipv4()));
        return socket;
    }

    void setMembership(long socket, SocketAddressBuffer local, Inet4Address group, boolean joins) throws IOException {
        long request = MulticastMemberships.writeRequest(value, group, local);
        int name = joins ? IP_ADD_MEMBERSHIP : IP_DROP_MEMBERSHIP;
        int result = winsock.setsockopt(socket, IPPROTO_IP, name, request, MulticastMemberships.REQUEST_BYTES);
        WsaError.check("setsockopt", result);
    }

    SocketAddressBuffer localAddress(long socket) throws IOException {
        RawMemory.putInt(valueBytes, SockAddr.IPV6_BYTES);
        WsaError.check("getsockname", winsock.getsockname(socket, value, valueBytes));
        var address = new SocketAddressBuffer();
        SockAddr.read(value, address);
        return address;
    }

    int bufferBytes(long socket, int name) {
        return get(socket, SOL_SOCKET, name);
    }

    boolean hasSegmentOffload(long socket) {
        return get(socket, IPPROTO_UDP, UDP_SEND_MSG_SIZE) >= 0;
    }

    void resetOnClose(long socket) {
        RawMemory.putShort(value + LINGER.l_onoff, 1);
        RawMemory.putShort(value + LINGER.l_linger, 0);
        winsock.setsockopt(socket, SOL_SOCKET, SO_LINGER, value, LINGER.SIZE);
    }

    private long openListeningUdp(SocketAddressBuffer address, CloseOnFailure rollback) throws IOException {
        long socket = open(address, SOCK_DGRAM, rollback);
        require(socket, SOL_SOCKET, SO_SNDBUF, settings.udpSendBufferBytes());
        require(socket, SOL_SOCKET, SO_RCVBUF, settings.udpReceiveBufferBytes());
        ignoreIcmp(socket);
        if (address.isWildcard() && address.isIpv4()) {
            require(socket, IPPROTO_IP, IP_PKTINFO, 1);
        } else if (address.isWildcard()) {
            require(socket, IPPROTO_IPV6, IPV6_PKTINFO, 1);
            // For the socket's IPv4 peers. This fails where IPv4 is turned off, and then there are no such peers.
            set(socket, IPPROTO_IP, IP_PKTINFO, 1);
        }
        return socket;
    }

    /** Keeps one peer's ICMP error from failing a shared receive. Receives survive that, so these calls may fail. */
    private void ignoreIcmp(long socket) {
        RawMemory.putInt(value, 0);
        winsock.WSAIoctl(socket, SIO_UDP_CONNRESET, value, Integer.BYTES, 0, 0);
        winsock.WSAIoctl(socket, SIO_UDP_NETRESET, value, Integer.BYTES, 0, 0);
    }

    private long open(SocketAddressBuffer address, int type, CloseOnFailure rollback) throws IOException {
        long socket = WsaError.check("WSASocketW", create(address, type));
        rollback.add(() -> winsock.closesocket(socket));
        if (!address.isIpv4()) {
            require(socket, IPPROTO_IPV6, IPV6_V6ONLY, 0);
        }
        return socket;
    }

    private long create(SocketAddressBuffer address, int type) {
        return winsock.WSASocketW(SOCKADDR.familyOf(address), type, WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);
    }

    private void bind(long socket, SocketAddressBuffer address) throws IOException {
        WsaError.check("bind", winsock.bind(socket, value, write(address)));
    }

    /** Without the option, all addresses share one range of ports. A socket works without it, so it may fail. */
    private void bindSource(long socket, InetAddress source) throws IOException {
        set(socket, SOL_SOCKET, SO_PORT_SCALABILITY, 1);
        bind(socket, SocketAddressBuffer.of(source, 0));
    }

    private int write(SocketAddressBuffer address) {
        return SOCKADDR.write(value, address, SOCKADDR.familyOf(address));
    }

    private void require(long socket, int level, int name, int number) throws IOException {
        WsaError.check("setsockopt", set(socket, level, name, number));
    }

    private int set(long socket, int level, int name, int number) {
        RawMemory.putInt(value, number);
        return winsock.setsockopt(socket, level, name, value, Integer.BYTES);
    }

    private int get(long socket, int level, int name) {
        RawMemory.putInt(valueBytes, Integer.BYTES);
        int result = winsock.getsockopt(socket, level, name, value, valueBytes);
        return result < 0 ? result : RawMemory.getInt(value);
    }
}
