package dev.throng.internal.io;

import dev.throng.internal.base.Counters;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** One thread's sockets. Everything but {@link #wakeUp} and {@link #counters} belongs to that thread. */
public interface SocketDriver {
    /**
     * Starts connecting to a TCP peer. The handler hears {@code onConnected} or {@code onClosed}.
     *
     * @param source one of this machine's addresses, or null for the OS to choose
     * @throws IOException if no socket could be opened
     */
    TcpSocket connect(InetSocketAddress remote, @Nullable InetAddress source) throws IOException;

    default TcpSocket connect(InetSocketAddress remote) throws IOException {
        return connect(remote, null);
    }

    /**
     * Takes over a connection that any driver of the same group accepted.
     *
     * @throws IOException if there is no room for the connection, which has then been closed
     */
    TcpSocket adopt(AcceptedSocket accepted) throws IOException;

    /**
     * Opens a UDP socket that talks to one peer only, and hears when that peer's port is closed.
     *
     * @throws IOException if no socket could be opened
     */
    UdpSocket dial(InetSocketAddress remote, @Nullable InetAddress source) throws IOException;

    default UdpSocket dial(InetSocketAddress remote) throws IOException {
        return dial(remote, null);
    }

    /**
     * Opens a socket for multicast and broadcast.
     *
     * @param local the address of the interface to use
     * @param isShared whether the socket hears groups and broadcasts. If not, it owns its port on that address, and
     *     sends from there.
     * @throws IOException if no socket could be opened
     */
    MulticastUdpSocket openGroupSocket(Inet4Address local, int port, boolean isShared) throws IOException;

    /**
     * Acts on what was asked of the sockets, waits until the OS reports something or the time is up, and passes the
     * reports on. Handlers are called both before the wait and after it. One call does bounded work, and may return
     * early.
     *
     * @return how much work was done on sockets, or zero if there was none
     */
    int poll(long timeoutNs);

    /** Tells a listener of the wait in each {@link #poll} whose time-out is not zero. */
    default void setSleepListener(SleepListener listener) {}

    /** How many datagrams and pieces of streams this driver has passed to handlers. */
    long arrivalCount();

    /** Whether all that arrives now has the kernel's time of arrival, however late it is read. A stream never has. */
    default boolean stampsArrivals() {
        return false;
    }

    /** Whether {@link IoFault#KERNEL_DROP} is counted. If not, its zero says nothing. Any thread. */
    default boolean countsKernelDrops() {
        return false;
    }

    /** How long a thread that sleeps outside {@link #poll} may do so, without holding up datagrams that wait. */
    default long untilSendRetryNs() {
        return Long.MAX_VALUE;
    }

    /** Whether the connections' send queues have nearly used up the memory that they share. */
    boolean isSendMemoryNearlyFull();

    /** Ends the current or the next {@link #poll}, after which its thread sees what the caller wrote. Any thread. */
    void wakeUp();

    /** What this driver has dropped or failed to do. Any thread. */
    Counters<IoFault> counters();

    /** What this driver has carried, without IP and transport headers. Any thread. */
    Counters<TrafficCounter> volume();
}
