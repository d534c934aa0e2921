package dev.throng.internal.io.linux;

import static dev.throng.internal.io.linux.LinuxAbi.AF_INET6;
import static dev.throng.internal.io.linux.LinuxAbi.IPPROTO_IP;
import static dev.throng.internal.io.linux.LinuxAbi.IPPROTO_IPV6;
import static dev.throng.internal.io.linux.LinuxAbi.IPPROTO_TCP;
import static dev.throng.internal.io.linux.LinuxAbi.IPPROTO_UDP;
import static dev.throng.internal.io.linux.LinuxAbi.IPV6_RECVPKTINFO;
import static dev.throng.internal.io.linux.LinuxAbi.IPV6_V6ONLY;
import static dev.throng.internal.io.linux.LinuxAbi.IP_ADD_MEMBERSHIP;
import static dev.throng.internal.io.linux.LinuxAbi.IP_DROP_MEMBERSHIP;
import static dev.throng.internal.io.linux.LinuxAbi.IP_MULTICAST_ALL;
import static dev.throng.internal.io.linux.LinuxAbi.IP_MULTICAST_IF;
import static dev.throng.internal.io.linux.LinuxAbi.IP_PKTINFO;
import static dev.throng.internal.io.linux.LinuxAbi.SOCK_CLOEXEC;
import static dev.throng.internal.io.linux.LinuxAbi.SOCK_DGRAM;
import static dev.throng.internal.io.linux.LinuxAbi.SOCK_NONBLOCK;
import static dev.throng.internal.io.linux.LinuxAbi.SOCK_STREAM;
import static dev.throng.internal.io.linux.LinuxAbi.SOL_SOCKET;
import static dev.throng.internal.io.linux.LinuxAbi.SO_BROADCAST;
import static dev.throng.internal.io.linux.LinuxAbi.SO_ERROR;
import static dev.throng.internal.io.linux.LinuxAbi.SO_LINGER;
import static dev.throng.internal.io.linux.LinuxAbi.SO_RCVBUF;
import static dev.throng.internal.io.linux.LinuxAbi.SO_RCVBUFFORCE;
import static dev.throng.internal.io.linux.LinuxAbi.SO_REUSEADDR;
import static dev.throng.internal.io.linux.LinuxAbi.SO_REUSEPORT;
import static dev.throng.internal.io.linux.LinuxAbi.SO_RXQ_OVFL;
import static dev.throng.internal.io.linux.LinuxAbi.SO_SNDBUF;
import static dev.throng.internal.io.linux.LinuxAbi.SO_SNDBUFFORCE;
import static dev.throng.internal.io.linux.LinuxAbi.SO_TIMESTAMPNS;
import static dev.throng.internal.io.linux.LinuxAbi.TCP_NODELAY;
import static dev.throng.internal.io.linux.LinuxAbi.UDP_SEGMENT;

import dev.throng.internal.io.DriverSettings;
import dev.throng.internal.io.SocketAddressBuffer;
import dev.throng.internal.io.common.CloseOnFailure;
import dev.throng.internal.io.common.MulticastMemberships;
import dev.throng.internal.io.common.SockAddr;
import dev.throng.internal.io.linux.LinuxAbi.linger;
import dev.throng.internal.memory.NativeArena;
import dev.throng.internal.memory.RawMemory;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import org.jspecify.annotations.Nullable;

/** Opens sockets and sets their options, for one thread. Each new socket is added to the caller's rollback. */
final class LinuxSockets {
    static final SockAddr SOCKADDR = new SockAddr(AF_INET6);

    /** Linux cuts this down to net.core.somaxconn. */
    private static final int BACKLOG = 65_535;

    /** Whether there is SO_TIMESTAMPNS. An emulator or a sandbox may lack it. */
    final boolean hasTimestamps;

    /** The same for SO_RXQ_OVFL. */
    final boolean hasDropCounts;

    private final Libc libc;
    private final long value;
    private final long valueBytes;

    LinuxSockets(Libc libc, NativeArena arena) throws IOException {
        this.libc = libc;
        value = arena.allocateRaw(SockAddr.IPV6_BYTES);
        valueBytes = arena.allocateRaw(Integer.BYTES);
        int probe = Errno.check("socket", libc.socket(SockAddr.AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0));
        hasTimestamps = set(probe, SOL_SOCKET, SO_TIMESTAMPNS, 1) >= 0;
        hasDropCounts = set(probe, SOL_SOCKET, SO_RXQ_OVFL, 1) >= 0;
        libc.close(probe);
    }

    /** Without SO_REUSEPORT, so that it is this bind which refuses a second server. */
    int openListener(SocketAddressBuffer address, CloseOnFailure rollback) throws IOException {
        int fd = open(address, SOCK_STREAM, rollback);
        enable(fd, SOL_SOCKET, SO_REUSEADDR);
        // Accepted sockets inherit this option.
        enable(fd, IPPROTO_TCP, TCP_NODELAY);
        bind(fd, address);
        Errno.check("listen", libc.listen(fd, BACKLOG));
        return fd;
    }

    int openTcp(SocketAddressBuffer remote, CloseOnFailure rollback) throws IOException {
        int fd = open(remote, SOCK_STREAM, rollback);
        enable(fd, IPPROTO_TCP, TCP_NODELAY);
        return fd;
    }

    /** Throws if anyone holds this UDP port. A bind with SO_REUSEPORT would quietly join a stranger's group. */
    void requireUdpPortFree(SocketAddressBuffer address) throws IOException {
        try (var probe = new CloseOnFailure()) {
            bind(open(address, SOCK_DGRAM, probe), address);
        }
    }

    int openSharedUdp(SocketAddressBuffer address, DriverSettings settings, CloseOnFailure rollback)
            throws IOException {
        int fd = openUdp(address, rollback);
        enable(fd, SOL_SOCKET, SO_REUSEPORT);
        if (address.isWildcard()) {
            boolean ipv4 = address.isIpv4();
            enable(fd, ipv4 ? IPPROTO_IP : IPPROTO_IPV6, ipv4 ? IP_PKTINFO : IPV6_RECVPKTINFO);
        }
        setBuffer(fd, SO_RCVBUFFORCE, SO_RCVBUF, settings.udpReceiveBufferBytes());
        setBuffer(fd, SO_SNDBUFFORCE, SO_SNDBUF, settings.udpSendBufferBytes());
        bind(fd, address);
        return fd;
    }

    int openUdp(SocketAddressBuffer address, CloseOnFailure rollback) throws IOException {
        int fd = open(address, SOCK_DGRAM, rollback);
        if (hasTimestamps) {
            enable(fd, SOL_SOCKET, SO_TIMESTAMPNS);
        }
        if (hasDropCounts) {
            enable(fd, SOL_SOCKET, SO_RXQ_OVFL);
        }
        return fd;
    }

    /** A socket that is bound to one address hears no group and no broadcast. */
    int openMulticastUdp(SocketAddressBuffer local, boolean isShared, CloseOnFailure rollback) throws IOException {
        int fd = openUdp(local, rollback);
        Errno.check("setsockopt", set(fd, SOL_SOCKET, SO_REUSEADDR, isShared ? 1 : 0));
        enable(fd, SOL_SOCKET, SO_BROADCAST);
        // Otherwise the socket would hear every group that any socket of this machine has joined.
        Errno.check("setsockopt", set(fd, IPPROTO_IP, IP_MULTICAST_ALL, 0));
        Errno.check("setsockopt", set(fd, IPPROTO_IP, IP_MULTICAST_IF, Integer.reverseBytes(local.ipv4())));
        bind(fd, isShared ? local.onEveryInterface() : local);
        return fd;
    }

    void setMembership(int fd, SocketAddressBuffer local, Inet4Address group, boolean joins) throws IOException {
        long request = MulticastMemberships.writeRequest(value, group, local);
        int name = joins ? IP_ADD_MEMBERSHIP : IP_DROP_MEMBERSHIP;
        Errno.check("setsockopt", libc.setsockopt(fd, IPPROTO_IP, name, request, MulticastMemberships.REQUEST_BYTES));
    }

    void bindSource(int fd, @Nullable InetAddress source) throws IOException {
        if (source != null) {
            bind(fd, SocketAddressBuffer.of(source, 0));
        }
    }

    int connect(int fd, SocketAddressBuffer remote) {
        return libc.connect(fd, value, SOCKADDR.write(value, remote, SOCKADDR.familyOf(remote)));
    }

    SocketAddressBuffer localAddress(int fd) throws IOException {
        RawMemory.putInt(valueBytes, SockAddr.IPV6_BYTES);
        Errno.check("getsockname", libc.getsockname(fd, value, valueBytes));
        var address = new SocketAddressBuffer();
        SockAddr.read(value, address);
        return address;
    }

    /** Linux doubles what it grants, for its own bookkeeping. */
    int bufferBytes(int fd, int name) {
        return get(fd, SOL_SOCKET, name) / 2;
    }

    boolean hasSegmentOffload(int fd) {
        return get(fd, IPPROTO_UDP, UDP_SEGMENT) >= 0;
    }

    /** Takes the socket's pending errno, or zero. */
    int takeError(int fd) {
        return Math.abs(get(fd, SOL_SOCKET, SO_ERROR));
    }

    void resetOnClose(int fd) {
        RawMemory.putInt(value + linger.l_onoff, 1);
        RawMemory.putInt(value + linger.l_linger, 0);
        libc.setsockopt(fd, SOL_SOCKET, SO_LINGER, value, linger.SIZE);
    }

    private int open(SocketAddressBuffer address, int type, CloseOnFailure rollback) throws IOException {
        int family = SOCKADDR.familyOf(address);
        int fd = Errno.check("socket", libc.socket(family, type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
        rollback.add(() -> libc.close(fd));
        if (family == AF_INET6) {
            Errno.check("setsockopt", set(fd, IPPROTO_IPV6, IPV6_V6ONLY, 0));
        }
        return fd;
    }

    private void bind(int fd, SocketAddressBuffer address) throws IOException {
        Errno.check("bind", libc.bind(fd, value, SOCKADDR.write(value, address, SOCKADDR.familyOf(address))));
    }

    /** The forced option needs CAP_NET_ADMIN. The plain one is silently cut down to the sysctl's limit. */
    private void setBuffer(int fd, int forcedName, int name, int sizeBytes) throws IOException {
        if (set(fd, SOL_SOCKET, forcedName, sizeBytes) < 0) {
            Errno.check("setsockopt", set(fd, SOL_SOCKET, name, sizeBytes));
        }
    }

    private void enable(int fd, int level, int name) throws IOException {
        Errno.check("setsockopt", set(fd, level, name, 1));
    }

    private int set(int fd, int level, int name, int number) {
        RawMemory.putInt(value, number);
        return libc.setsockopt(fd, level, name, value, Integer.BYTES);
    }

    private int get(int fd, int level, int name) {
        RawMemory.putInt(valueBytes, Integer.BYTES);
        int result = libc.getsockopt(fd, level, name, value, valueBytes);
        return result < 0 ? result : RawMemory.getInt(value);
    }
}
