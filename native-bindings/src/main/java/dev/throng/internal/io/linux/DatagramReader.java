package dev.throng.internal.io.linux;

import static dev.throng.internal.io.linux.LinuxAbi.CLOCK_REALTIME;
import static dev.throng.internal.io.linux.LinuxAbi.MSG_TRUNC;
import static dev.throng.internal.io.linux.LinuxAbi.SOL_SOCKET;
import static dev.throng.internal.io.linux.LinuxAbi.SO_RXQ_OVFL;
import static dev.throng.internal.io.linux.LinuxAbi.SO_TIMESTAMPNS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.throng.internal.base.Counters;
import dev.throng.internal.io.DatagramRoute;
import dev.throng.internal.io.IoFault;
import dev.throng.internal.io.UdpSocket;
import dev.throng.internal.io.common.ControlMessages;
import dev.throng.internal.io.common.SockAddr;
import dev.throng.internal.io.linux.LinuxAbi.mmsghdr;
import dev.throng.internal.io.linux.LinuxAbi.msghdr;
import dev.throng.internal.io.linux.LinuxAbi.timespec;
import dev.throng.internal.memory.NativeArena;
import dev.throng.internal.memory.RawMemory;
import java.lang.foreign.MemorySegment;

/** Reads a batch of datagrams with one recvmmsg, each with its route and the kernel's time of arrival. */
final class DatagramReader {
    private static final int SLOT_BYTES = UdpSocket.DATAGRAM_BYTES_MAX;

    /** The kernel stamps with the wall clock, which can be stepped. An age beyond this is taken for such a step. */
    private static final long AGE_MAX_NS = SECONDS.toNanos(10);

    private final Libc libc;
    private final Counters<IoFault> counters;
    private final MmsghdrArray messages;
    private final MemorySegment payloads;
    private final long wallClock;
    private final DatagramRoute route = new DatagramRoute();

    DatagramReader(Libc libc, NativeArena arena, Counters<IoFault> counters) {
        this.libc = libc;
        this.counters = counters;
        messages = new MmsghdrArray(arena);
        payloads = arena.allocate((long) MmsghdrArray.COUNT * SLOT_BYTES);
        wallClock = arena.allocateRaw(timespec.SIZE);
        for (int index = 0; index < MmsghdrArray.COUNT; index++) {
            messages.setPayload(index, payloads.address() + (long) index * SLOT_BYTES, SLOT_BYTES);
            reset(index);
        }
    }

    /** Passes a batch to the socket's handler, and returns its size or a negated errno. */
    int read(EpollUdpSocket socket) {
        int count = libc.recvmmsg(socket.fd(), messages.header(0), MmsghdrArray.COUNT, 0, 0);
        if (count <= 0) {
            return count;
        }
        libc.clock_gettime(CLOCK_REALTIME, wallClock);
        long nowNs = System.nanoTime();
        for (int index = 0; index < count; index++) {
            long ageNs = readRouteAndAge(socket, index);
            long header = messages.header(index);
            if ((RawMemory.getInt(header + msghdr.msg_flags) & MSG_TRUNC) != 0) {
                counters.increment(IoFault.DATAGRAM_TOO_LARGE);
            } else {
                int lengthBytes = RawMemory.getInt(header + mmsghdr.msg_len);
                socket.onDatagram(route, nowNs - ageNs, payloads, (long) index * SLOT_BYTES, lengthBytes);
            }
            reset(index);
        }
        return count;
    }

    /** Fills in the route, and returns how long the datagram waited in the kernel. */
    private long readRouteAndAge(EpollUdpSocket socket, int index) {
        SockAddr.read(messages.name(index), route.remote());
        route.local().set(socket.local);
        long ageNs = 0;
        long end = messages.controlEnd(index);
        for (long cmsg = messages.control(index); ControlMessages.fits(cmsg, end); cmsg = ControlMessages.next(cmsg)) {
            long data = cmsg + ControlMessages.DATA_OFFSET;
            if (ControlMessages.is(cmsg, SOL_SOCKET, SO_TIMESTAMPNS)) {
                ageNs = toNanos(wallClock) - toNanos(data);
            } else if (ControlMessages.is(cmsg, SOL_SOCKET, SO_RXQ_OVFL)) {
                socket.onKernelDropCount(RawMemory.getInt(data));
            } else {
                PacketInfo.read(cmsg, route.local());
            }
        }
        return ageNs < 0 || ageNs > AGE_MAX_NS ? 0 : ageNs;
    }

    /** Restores the lengths of the name and the control messages, which the kernel overwrites. */
    private void reset(int index) {
        messages.setNameBytes(index, SockAddr.IPV6_BYTES);
        messages.setControlEnd(index, messages.control(index) + MmsghdrArray.CONTROL_BYTES);
    }

    private static long toNanos(long time) {
        return SECONDS.toNanos(RawMemory.getLong(time + timespec.tv_sec)) + RawMemory.getLong(time + timespec.tv_nsec);
    }
}
