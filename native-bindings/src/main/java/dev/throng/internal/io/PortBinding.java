package dev.throng.internal.io;

import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A port that a group listens on.
 *
 * @param udpSockets one for each driver, in the drivers' order. Each can send; some may never receive.
 * @param spreadsPeers whether the OS spreads peers over the drivers and keeps each peer on one
 * @param segmentsSends whether a run of equal datagrams to one peer leaves in one send (GSO or USO)
 * @param udpReceiveBufferBytes what the OS granted one socket, which can be less than was asked for
 * @param udpSendBufferBytes likewise
 */
public record PortBinding(
        InetSocketAddress address,
        List<UdpSocket> udpSockets,
        boolean spreadsPeers,
        boolean segmentsSends,
        int udpReceiveBufferBytes,
        int udpSendBufferBytes) {
    /** Says which buffers are smaller than was asked for, and how to raise them. */
    public Optional<String> bufferShortfall(DriverSettings asked) {
        List<String> facts = new ArrayList<>();
        List<String> sysctls = new ArrayList<>();
        if (udpReceiveBufferBytes < asked.udpReceiveBufferBytes()) {
            facts.add("a receive buffer of " + udpReceiveBufferBytes + " bytes, so a burst may be dropped");
            sysctls.add("net.core.rmem_max=" + asked.udpReceiveBufferBytes());
        }
        if (udpSendBufferBytes < asked.udpSendBufferBytes()) {
            facts.add("a send buffer of " + udpSendBufferBytes + " bytes, so a burst may have to wait");
            sysctls.add("net.core.wmem_max=" + asked.udpSendBufferBytes());
        }
        return facts.isEmpty()
                ? Optional.empty()
                : Optional.of("the OS granted UDP only " + String.join(", and ", facts) + "; on Linux, run sysctl -w "
                        + String.join(" ", sysctls) + " as root, which deploy/60-throng.conf makes permanent");
    }
}
