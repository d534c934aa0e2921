package dev.throng.internal.io.linux;

import static dev.throng.internal.io.linux.LinuxAbi.EAGAIN;
import static dev.throng.internal.io.linux.LinuxAbi.ECONNREFUSED;
import static dev.throng.internal.io.linux.LinuxAbi.EINVAL;
import static dev.throng.internal.io.linux.LinuxAbi.EIO;
import static dev.throng.internal.io.linux.LinuxAbi.EMSGSIZE;
import static dev.throng.internal.io.linux.LinuxAbi.ENOBUFS;
import static dev.throng.internal.io.linux.LinuxAbi.IPPROTO_UDP;
import static dev.throng.internal.io.linux.LinuxAbi.UDP_SEGMENT;

import dev.throng.internal.base.Counters;
import dev.throng.internal.io.DatagramRoute;
import dev.throng.internal.io.IoFault;
import dev.throng.internal.io.SocketAddressBuffer;
import dev.throng.internal.io.common.ControlMessages;
import dev.throng.internal.io.common.SegmentedDatagrams;
import dev.throng.internal.io.common.SockAddr;
import dev.throng.internal.io.linux.LinuxAbi.iovec;
import dev.throng.internal.io.linux.LinuxAbi.msghdr;
import dev.throng.internal.memory.NativeArena;
import dev.throng.internal.memory.RawMemory;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Collects one socket's datagrams for a single sendmmsg. A run of {@link SegmentedDatagrams} becomes one message, which
 * the kernel segments (GSO). The batch leaves when it is full, when another socket sends, or at the next poll.
 * What the kernel has no room for goes to the socket's backlog.
 */
final class DatagramWriter {
    private static final int PAYLOAD_BYTES = 256 << 10;

    /** A segmented send has to fit one UDP payload. */
    private static final int RUN_BYTES_MAX = 65_000;

    /** Includes padding. The segment size is always a message's last control message. */
    private static final int SEGMENT_CMSG_BYTES = ControlMessages.DATA_OFFSET + 8;

    private static final int UNSEGMENTED = 0;

    private final Libc libc;
    private final Counters<IoFault> counters;
    private final MmsghdrArray messages;
    private final MemorySegment payloads;
    private final int[] segmentBytes = new int[MmsghdrArray.COUNT];
    private final SegmentedDatagrams run = new SegmentedDatagrams(RUN_BYTES_MAX);
    private final DatagramRoute delayedRoute = new DatagramRoute();
    private @Nullable EpollUdpSocket owner;
    private int messageCount;
    private int usedBytes;

    DatagramWriter(Libc libc, NativeArena arena, Counters<IoFault> counters) {
        this.libc = libc;
        this.counters = counters;
        messages = new MmsghdrArray(arena);
        payloads = arena.allocate(PAYLOAD_BYTES);
    }

    @SuppressWarnings("ReferenceEquality")
    void add(EpollUdpSocket socket, @Nullable DatagramRoute route, MemorySegment buffer, long offset, int lengthBytes) {
        if (socket != owner || messageCount == MmsghdrArray.COUNT || usedBytes + lengthBytes > PAYLOAD_BYTES) {
            flush();
            if (socket.hasBacklog()) {
                socket.delay(route, buffer, offset, lengthBytes);
                return;
            }
            owner = socket;
        }
        MemorySegment.copy(buffer, offset, payloads, usedBytes, lengthBytes);
        if (messageCount > 0 && socket.segmentsSends() && run.accepts(route, lengthBytes)) {
            extendMessage(messageCount - 1, lengthBytes);
        } else {
            startMessage(messageCount++, socket.local, route, lengthBytes);
        }
        usedBytes += lengthBytes;
    }

    void flush() {
        EpollUdpSocket socket = owner;
        if (socket == null) {
            return;
        }
        // sendmmsg stops at a failure and reports it only when that message is first, so go on from there.
        boolean hasRoom = true;
        for (int index = 0; index < messageCount; ) {
            int result = hasRoom ? sendFrom(index, socket.fd()) : -EAGAIN;
            if (isShortage(result)) {
                hasRoom = false;
                delay(socket, index, payloadStart(index), payloadEnd(index));
            } else if (result < 0) {
                onFailed(socket, index, -result);
                hasRoom = !socket.hasBacklog();
            }
            index += Math.max(1, result);
        }
        clear();
    }

    /** Sends one datagram of a backlog. Returns false if the kernel still has no room. */
    boolean trySendAlone(EpollUdpSocket socket, @Nullable DatagramRoute route, MemorySegment buffer, int lengthBytes) {
        flush();
        MemorySegment.copy(buffer, 0, payloads, 0, lengthBytes);
        startMessage(messageCount++, socket.local, route, lengthBytes);
        usedBytes = lengthBytes;
        int result = sendFrom(0, socket.fd());
        if (result < 0 && !isShortage(result)) {
            onFailed(socket, 0, -result);
        }
        clear();
        return !isShortage(result);
    }

    private void clear() {
        owner = null;
        messageCount = 0;
        usedBytes = 0;
    }

    private static boolean isShortage(int result) {
        return result == -EAGAIN || result == -ENOBUFS;
    }

    /** Moves a message's datagrams between two addresses to the backlog. Even an empty message is a datagram. */
    private void delay(EpollUdpSocket socket, int index, long start, long end) {
        DatagramRoute route = socket.isConnected() ? null : readRoute(index, socket.local);
        long address = start;
        do {
            int leftBytes = (int) (end - address);
            int lengthBytes = segmentBytes[index] == UNSEGMENTED ? leftBytes : Math.min(segmentBytes[index], leftBytes);
            socket.delay(route, payloads, address - payloads.address(), lengthBytes);
            address += lengthBytes;
        } while (address < end);
    }

    /** Reads a route back from its message, which spares every other send a copy of it. */
    private DatagramRoute readRoute(int index, SocketAddressBuffer bound) {
        SockAddr.read(messages.name(index), delayedRoute.remote());
        delayedRoute.local().set(bound);
        if (bound.isWildcard()) {
            PacketInfo.read(messages.control(index), delayedRoute.local());
        }
        return delayedRoute;
    }

    private long payloadStart(int index) {
        return RawMemory.getLong(messages.vector(index) + iovec.iov_base);
    }

    private long payloadEnd(int index) {
        return payloadStart(index) + RawMemory.getLong(messages.vector(index) + iovec.iov_len);
    }

    /** Returns how many messages left, or a negated errno. For a lone datagram, the plainest call is the cheapest. */
    private int sendFrom(int index, int fd) {
        long header = messages.header(index);
        if (messageCount > 1
                || messages.controlEnd(index) != messages.control(index)
                || !(libc instanceof FfmLibc ffm)) {
            return libc.sendmmsg(fd, header, messageCount - index, 0);
        }
        long name = RawMemory.getLong(header + msghdr.msg_name);
        int nameBytes = RawMemory.getInt(header + msghdr.msg_namelen);
        int result = ffm.sendto(fd, payloads.address(), usedBytes, 0, name, nameBytes);
        return result < 0 ? result : 1;
    }

    private void startMessage(int index, SocketAddressBuffer bound, @Nullable DatagramRoute route, int lengthBytes) {
        run.start(route, lengthBytes);
        segmentBytes[index] = UNSEGMENTED;
        messages.setPayload(index, payloads.address() + usedBytes, lengthBytes);
        long controlEnd = messages.control(index);
        if (route == null) {
            messages.setNameBytes(index, 0);
        } else {
            int family = LinuxSockets.SOCKADDR.familyOf(bound);
            messages.setNameBytes(index, LinuxSockets.SOCKADDR.write(messages.name(index), route.remote(), family));
            if (bound.isWildcard()) {
                controlEnd = PacketInfo.write(controlEnd, route.local(), family);
            }
        }
        messages.setControlEnd(index, controlEnd);
    }

    private void extendMessage(int index, int lengthBytes) {
        run.extend(lengthBytes);
        RawMemory.putLong(messages.vector(index) + iovec.iov_len, run.lengthBytes());
        if (segmentBytes[index] == UNSEGMENTED) {
            segmentBytes[index] = run.segmentBytes();
            long cmsg = messages.controlEnd(index);
            RawMemory.putShort(ControlMessages.start(cmsg, IPPROTO_UDP, UDP_SEGMENT, Short.BYTES), run.segmentBytes());
            messages.setControlEnd(index, cmsg + SEGMENT_CMSG_BYTES);
        }
    }

    private void onFailed(EpollUdpSocket socket, int index, int errno) {
        if (errno == ECONNREFUSED) {
            socket.onUnreachable();
        }
        if (segmentBytes[index] == UNSEGMENTED) {
            counters.increment(IoFault.SEND_FAILED);
            return;
        }
        boolean sentSingly = sendSingly(socket, index);
        // These mean IPsec, a small MTU or no checksum offload. But EINVAL can also mean one peer's bad address, and
        // then single sends fail too.
        if (sentSingly && (errno == EIO || errno == EINVAL || errno == EMSGSIZE)) {
            socket.stopSegmentingSends();
        }
    }

    /** Sends a run's datagrams one at a time, and returns whether any of them left. */
    private boolean sendSingly(EpollUdpSocket socket, int index) {
        long start = payloadStart(index);
        long end = payloadEnd(index);
        messages.setControlEnd(index, messages.controlEnd(index) - SEGMENT_CMSG_BYTES);
        boolean sentAny = false;
        for (long address = start; address < end; address += segmentBytes[index]) {
            messages.setPayload(index, address, Math.min(segmentBytes[index], end - address));
            int result = libc.sendmsg(socket.fd(), messages.header(index), 0);
            if (result >= 0) {
                sentAny = true;
            } else if (isShortage(result)) {
                delay(socket, index, address, end);
                break;
            } else {
                counters.increment(IoFault.SEND_FAILED);
            }
        }
        return sentAny;
    }
}
