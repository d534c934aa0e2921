package dev.throng.internal.io.windows;

import static dev.throng.internal.io.windows.WindowsAbi.IPPROTO_IP;
import static dev.throng.internal.io.windows.WindowsAbi.IPPROTO_IPV6;
import static dev.throng.internal.io.windows.WindowsAbi.IPPROTO_UDP;
import static dev.throng.internal.io.windows.WindowsAbi.IPV6_PKTINFO;
import static dev.throng.internal.io.windows.WindowsAbi.IP_PKTINFO;
import static dev.throng.internal.io.windows.WindowsAbi.STATUS_INVALID_BUFFER_SIZE;
import static dev.throng.internal.io.windows.WindowsAbi.STATUS_INVALID_PARAMETER;
import static dev.throng.internal.io.windows.WindowsAbi.STATUS_NOT_SUPPORTED;
import static dev.throng.internal.io.windows.WindowsAbi.STATUS_SUCCESS;
import static dev.throng.internal.io.windows.WindowsAbi.UDP_SEND_MSG_SIZE;
import static dev.throng.internal.io.windows.WindowsAbi.WSAECONNREFUSED;
import static dev.throng.internal.io.windows.WindowsAbi.WSAECONNRESET;
import static dev.throng.internal.io.windows.WindowsAbi.WSAEINVAL;
import static dev.throng.internal.io.windows.WindowsAbi.WSAEMSGSIZE;
import static dev.throng.internal.io.windows.WindowsAbi.WSAENOBUFS;
import static dev.throng.internal.io.windows.WindowsAbi.WSAEOPNOTSUPP;

import dev.throng.internal.base.Counters;
import dev.throng.internal.io.DatagramRoute;
import dev.throng.internal.io.IoFault;
import dev.throng.internal.io.SocketAddressBuffer;
import dev.throng.internal.io.common.ControlMessages;
import dev.throng.internal.io.common.SegmentedDatagrams;
import dev.throng.internal.io.common.SockAddr;
import dev.throng.internal.io.windows.OverlappedOperation.Kind;
import dev.throng.internal.io.windows.WindowsAbi.IN6_PKTINFO;
import dev.throng.internal.io.windows.WindowsAbi.IN_PKTINFO;
import dev.throng.internal.memory.NativeArena;
import dev.throng.internal.memory.RawMemory;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Posts one driver's datagrams with WSASendMsg. The latest run of {@link SegmentedDatagrams} is held back until another
 * starts or the driver polls, so that a whole run leaves in one segmented send (USO).
 */
final class DatagramSender {
    /** Past this much memory in pending sends, a datagram waits in its socket's backlog, as when Winsock has no room. */
    static final int IN_FLIGHT_BYTES_MAX = 32 << 20;

    private static final int RUN_BYTES_MAX = Kind.SEND_SEGMENTS.payloadBytes;

    private final Winsock winsock;
    private final OverlappedPool operations;
    private final Counters<IoFault> counters;
    private final MemorySegment staged;
    private final SegmentedDatagrams run = new SegmentedDatagrams(RUN_BYTES_MAX);
    private @Nullable IocpUdpSocket owner;
    private int inFlightBytes;

    DatagramSender(Winsock winsock, OverlappedPool operations, NativeArena arena, Counters<IoFault> counters) {
        this.winsock = winsock;
        this.operations = operations;
        this.counters = counters;
        staged = arena.allocate(RUN_BYTES_MAX);
    }

    @SuppressWarnings("ReferenceEquality")
    void add(IocpUdpSocket socket, @Nullable DatagramRoute route, MemorySegment buffer, long offset, int lengthBytes) {
        if (socket == owner && socket.segmentsSends() && run.accepts(route, lengthBytes)) {
            run.extend(lengthBytes);
        } else {
            flush();
            if (socket.hasBacklog()) {
                socket.delay(route, buffer, offset, lengthBytes);
                return;
            }
            owner = socket;
            run.start(route, lengthBytes);
        }
        MemorySegment.copy(buffer, offset, staged, run.lengthBytes() - lengthBytes, lengthBytes);
    }

    void flush() {
        IocpUdpSocket socket = owner;
        if (socket == null) {
            return;
        }
        owner = null;
        if (run.segmentCount() == 1) {
            sendSingly(socket);
            return;
        }
        int result = post(socket, 0, run.lengthBytes(), run.segmentCount());
        // If single sends fail too, the fault was this peer's and not the offload's.
        if (!WsaError.isPosted(result) && sendSingly(socket) && isOffloadFault(result)) {
            socket.stopSegmentingSends();
        }
    }

    /** Posts one datagram of a backlog. Returns false if there is still no room. */
    boolean trySendAlone(IocpUdpSocket socket, @Nullable DatagramRoute route, MemorySegment buffer, int lengthBytes) {
        flush();
        run.start(route, lengthBytes);
        MemorySegment.copy(buffer, 0, staged, 0, lengthBytes);
        return !WsaError.isShortage(postOne(socket, 0, lengthBytes));
    }

    void onCompleted(IocpUdpSocket socket, OverlappedOperation send) {
        inFlightBytes -= send.kind.payloadBytes;
        if (send.status != STATUS_SUCCESS) {
            counters.add(IoFault.SEND_FAILED, send.datagramCount);
            if (IocpUdpSocket.isPortClosed(send.status)) {
                socket.onUnreachable();
            } else if (send.datagramCount > 1 && isOffloadStatus(send.status)) {
                socket.stopSegmentingSends();
            }
        }
        operations.recycle(send);
    }

    boolean isSending() {
        return inFlightBytes > 0;
    }

    private static boolean isOffloadStatus(int status) {
        return status == STATUS_INVALID_PARAMETER
                || status == STATUS_INVALID_BUFFER_SIZE
                || status == STATUS_NOT_SUPPORTED;
    }

    private static boolean isOffloadFault(int result) {
        return result == -WSAEINVAL || result == -WSAEMSGSIZE || result == -WSAEOPNOTSUPP;
    }

    /** Returns whether any of the run's datagrams left. */
    private boolean sendSingly(IocpUdpSocket socket) {
        boolean sentAny = false;
        boolean hasRoom = true;
        for (int segment = 0; segment < run.segmentCount(); segment++) {
            int offset = segment * run.segmentBytes();
            int lengthBytes = Math.min(run.segmentBytes(), run.lengthBytes() - offset);
            if (hasRoom) {
                int result = postOne(socket, offset, lengthBytes);
                sentAny |= WsaError.isPosted(result);
                hasRoom = !WsaError.isShortage(result);
            }
            if (!hasRoom) {
                socket.delay(run.route(), staged, offset, lengthBytes);
            }
        }
        return sentAny;
    }

    /** Counts any failure but a shortage. */
    private int postOne(IocpUdpSocket socket, int offset, int lengthBytes) {
        int result = post(socket, offset, lengthBytes, 1);
        if (!WsaError.isPosted(result) && !WsaError.isShortage(result)) {
            counters.increment(IoFault.SEND_FAILED);
        }
        if (result == -WSAECONNRESET || result == -WSAECONNREFUSED) {
            socket.onUnreachable();
        }
        return result;
    }

    private int post(IocpUdpSocket socket, int offset, int lengthBytes, int datagramCount) {
        Kind kind = lengthBytes <= Kind.SEND_DATAGRAM.payloadBytes ? Kind.SEND_DATAGRAM : Kind.SEND_SEGMENTS;
        OverlappedOperation send =
                inFlightBytes + kind.payloadBytes <= IN_FLIGHT_BYTES_MAX ? operations.tryTake(kind) : null;
        if (send == null) {
            return -WSAENOBUFS;
        }
        MemorySegment.copy(staged, offset, send.payload, 0, lengthBytes);
        send.usePayload(lengthBytes);
        send.datagramCount = datagramCount;
        int result = winsock.WSASendMsg(socket.handle, prepareMessage(send, socket.local), send.overlapped());
        if (operations.onPosted(send, socket, WsaError.isPosted(result))) {
            inFlightBytes += kind.payloadBytes;
            socket.onSendPosted();
        }
        return result;
    }

    private long prepareMessage(OverlappedOperation send, SocketAddressBuffer bound) {
        DatagramRoute route = run.route();
        int addressBytes = 0;
        long cmsg = send.control();
        if (route != null) {
            SockAddr codec = WindowsSockets.SOCKADDR;
            addressBytes = codec.write(send.addresses(), route.remote(), codec.familyOf(bound));
            // With no source named, the route picks one. A wildcard may not even be of the packet's family.
            if (bound.isWildcard() && !route.local().isWildcard()) {
                cmsg = writeSource(cmsg, route.local());
            }
        }
        if (send.datagramCount > 1) {
            RawMemory.putInt(
                    ControlMessages.start(cmsg, IPPROTO_UDP, UDP_SEND_MSG_SIZE, Integer.BYTES), run.segmentBytes());
            cmsg = ControlMessages.next(cmsg);
        }
        return send.prepareMessage(addressBytes, (int) (cmsg - send.control()));
    }

    /** Unlike Linux, Windows goes by the family of the packet, even on a dual-stack socket. */
    private static long writeSource(long cmsg, SocketAddressBuffer source) {
        if (source.isIpv4()) {
            long info = ControlMessages.start(cmsg, IPPROTO_IP, IP_PKTINFO, IN_PKTINFO.SIZE);
            SockAddr.writeIpv4(info + IN_PKTINFO.ipi_addr, source);
        } else {
            long info = ControlMessages.start(cmsg, IPPROTO_IPV6, IPV6_PKTINFO, IN6_PKTINFO.SIZE);
            SockAddr.writeIpv6(info + IN6_PKTINFO.ipi6_addr, source);
        }
        return ControlMessages.next(cmsg);
    }
}
