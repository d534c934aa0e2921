package dev.throng.internal.io;

/**
 * The sizes of each driver in a group.
 *
 * @param socketsMax how many sockets one driver holds, apart from those of a {@link PortBinding}
 * @param zeroBuffers whether Winsock sends from our memory, and receives TCP into it, with no buffer of its own
 * @param udpReceiveBufferBytes the receive buffer of each listening UDP socket
 * @param allowsSegmentation whether a run of equal datagrams to one peer may leave in one send (GSO or USO)
 */
public record DriverSettings(
        int socketsMax, boolean zeroBuffers, int udpReceiveBufferBytes, boolean allowsSegmentation) {
    public static final int DEFAULT_UDP_BUFFER_BYTES = 4 << 20;

    public DriverSettings(int socketsMax, boolean zeroBuffers, int udpReceiveBufferBytes) {
        this(socketsMax, zeroBuffers, udpReceiveBufferBytes, true);
    }

    public DriverSettings withSegmentation(boolean isAllowed) {
        return new DriverSettings(socketsMax, zeroBuffers, udpReceiveBufferBytes, isAllowed);
    }

    /** The send buffer of each listening UDP socket: a tick sends to every peer at once, faster than a link drains. */
    public int udpSendBufferBytes() {
        return zeroBuffers ? 0 : DEFAULT_UDP_BUFFER_BYTES;
    }

    public static DriverSettings withSystemBuffers(int socketsMax) {
        return new DriverSettings(socketsMax, false, DEFAULT_UDP_BUFFER_BYTES);
    }
}
