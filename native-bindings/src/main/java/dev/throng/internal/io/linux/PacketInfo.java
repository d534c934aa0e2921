package dev.throng.internal.io.linux;

import static dev.throng.internal.io.linux.LinuxAbi.AF_INET6;
import static dev.throng.internal.io.linux.LinuxAbi.IPPROTO_IP;
import static dev.throng.internal.io.linux.LinuxAbi.IPPROTO_IPV6;
import static dev.throng.internal.io.linux.LinuxAbi.IPV6_PKTINFO;
import static dev.throng.internal.io.linux.LinuxAbi.IP_PKTINFO;

import dev.throng.internal.io.SocketAddressBuffer;
import dev.throng.internal.io.common.ControlMessages;
import dev.throng.internal.io.common.SockAddr;
import dev.throng.internal.io.linux.LinuxAbi.in6_pktinfo;
import dev.throng.internal.io.linux.LinuxAbi.in_pktinfo;

/** The control message that names a datagram's local address, on a socket that is bound to a wildcard. */
final class PacketInfo {
    private PacketInfo() {}

    /** Returns where the next control message goes. */
    static long write(long cmsg, SocketAddressBuffer source, int family) {
        if (family == AF_INET6) {
            long info = ControlMessages.start(cmsg, IPPROTO_IPV6, IPV6_PKTINFO, in6_pktinfo.SIZE);
            SockAddr.writeIpv6(info + in6_pktinfo.ipi6_addr, source);
        } else {
            long info = ControlMessages.start(cmsg, IPPROTO_IP, IP_PKTINFO, in_pktinfo.SIZE);
            SockAddr.writeIpv4(info + in_pktinfo.ipi_spec_dst, source);
        }
        return ControlMessages.next(cmsg);
    }

    /** Sets the address but not the port, if the control message is of this kind. */
    static void read(long cmsg, SocketAddressBuffer local) {
        long info = cmsg + ControlMessages.DATA_OFFSET;
        if (ControlMessages.is(cmsg, IPPROTO_IP, IP_PKTINFO)) {
            SockAddr.readIpv4(info + in_pktinfo.ipi_spec_dst, local.port(), local);
        } else if (ControlMessages.is(cmsg, IPPROTO_IPV6, IPV6_PKTINFO)) {
            SockAddr.readIpv6(info + in6_pktinfo.ipi6_addr, local.port(), 0, local);
        }
    }
}
