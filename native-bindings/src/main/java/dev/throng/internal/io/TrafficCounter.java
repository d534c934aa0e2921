package dev.throng.internal.io;

/** What a driver counts of the traffic that it carries. */
public enum TrafficCounter {
    /** Datagrams, and pieces of streams. */
    ARRIVALS,
    RECEIVED_BYTES,
    SENT_BYTES,
    /** Datagrams that had to wait for room in the OS. */
    DELAYED_SENDS
}
