package dev.throng.internal.io;

/** What a driver counts, instead of throwing or logging for each packet. */
public enum IoFault {
    /** A datagram was longer than {@link UdpSocket#DATAGRAM_BYTES_MAX}. */
    DATAGRAM_TOO_LARGE,
    /** Linux dropped a datagram because the receive buffer was full. It is reported with the next that fits. */
    KERNEL_DROP,
    /** The OS would not send a datagram, or had no room for it in time. */
    SEND_FAILED,
    /** A UDP receive failed, and was tried again. */
    RECEIVE_FAILED,
    /** An accept failed: the peer left, or descriptors or memory ran out. */
    ACCEPT_FAILED
}
