package dev.throng.internal.io;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A UDP socket: connected to one peer, a driver's share of a {@link PortBinding}, or a multicast socket. */
public interface UdpSocket {
    /** More than an Ethernet frame holds. A larger datagram is dropped and counted on receipt, never cut short. */
    int DATAGRAM_BYTES_MAX = 2048;

    /** Sets the handler. Call it before the next poll. */
    void attach(UdpHandler handler);

    /**
     * Copies one datagram, which leaves by the next poll. If the OS has no room, it waits in order for up to 250 ms.
     * After that, or if the OS refuses it, it is dropped and counted.
     *
     * <p>Consecutive datagrams of one size to one peer leave in a single segmented send, where the OS has those.
     *
     * @param route null on a connected socket, and otherwise the route on which the peer's datagram came
     * @throws IllegalArgumentException if it is longer than {@link #DATAGRAM_BYTES_MAX}
     */
    void send(@Nullable DatagramRoute route, MemorySegment buffer, long offset, int lengthBytes);

    /**
     * Makes polls skip this socket, so that its datagrams wait for {@link #read}. That spares the sender a wake-up, and
     * suits an owner that reads regularly anyway.
     *
     * @return false, with nothing changed, where the kernel would not keep the datagrams' times of arrival
     */
    default boolean tryReadOnDemand() {
        return false;
    }

    /** Passes what has arrived to the handler. Call it only after {@link #tryReadOnDemand}, never in a handler. */
    default void read() {}

    /** Undoes {@link #tryReadOnDemand}. */
    default void readOnArrival() {}

    /**
     * Closes a connected socket, whose waiting datagrams still leave. A binding's sockets close only with their group,
     * or peers would change thread.
     */
    void close();
}
