package dev.throng.internal.io;

/**
 * The sizes of each driver in a group.
 *
 * @param socketsMax how many sockets one driver holds, apart from those of a {@link PortBinding}
 * @param zeroBuffers whether Winsock sends from our memory, and receives TCP into it, with no buffer of its own
 * @param udpReceiveBufferBytes the receive buffer of each listening UDP socket
 */
public record DriverSettings(int socketsMax, boolean zeroBuffers, int udpReceiveBufferBytes) {
    public static final int DEFAULT_UDP_BUFFER_BYTES = 4 << 20;

    /** The send buffer of each listening UDP socket: a tick sends to every peer at once, faster than a link drains. */
    public int udpSendBufferBytes() {
        return zeroBuffers ? 0 : DEFAULT_UDP_BUFFER_BYTES;
    }

    public static DriverSettings withSystemBuffers(int socketsMax) {
        return new DriverSettings(socketsMax, false, DEFAULT_UDP_BUFFER_BYTES);
    }
}
