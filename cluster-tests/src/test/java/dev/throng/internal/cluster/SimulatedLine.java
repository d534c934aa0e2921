package dev.throng.internal.cluster;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.throng.internal.protocol.wire.PacketTransport;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** A client's socket in a {@link SimulatedCluster}, whose datagrams are delayed and lost in both directions. */
final class SimulatedLine implements PacketTransport {
    private final SimulatedCluster cluster;
    private final BiConsumer<Integer, byte[]> peer;
    private final int port;

    /** The peer finds its clients' sockets in the list, by their port less one. */
    SimulatedLine(
            SimulatedCluster cluster,
            List<Consumer<byte[]>> sockets,
            BiConsumer<Integer, byte[]> peer,
            BiConsumer<SimulatedLine, byte[]> receiver) {
        this.cluster = cluster;
        this.peer = peer;
        sockets.add(datagram -> carry(() -> receiver.accept(this, datagram)));
        port = sockets.size();
    }

    static SimulatedLine toServer(
            SimulatedCluster cluster, InetSocketAddress address, BiConsumer<SimulatedLine, byte[]> receiver) {
        return new SimulatedLine(cluster, cluster.nodeAt(address).sockets, cluster.nodeAt(address)::receive, receiver);
    }

    @Override
    public boolean isStream() {
        return false;
    }

    @Override
    public void send(MemorySegment buffer, long offset, int lengthBytes) {
        byte[] datagram = buffer.asSlice(offset, lengthBytes).toArray(JAVA_BYTE);
        carry(() -> peer.accept(port, datagram));
    }

    private void carry(Runnable arrival) {
        if (cluster.random.nextDouble() >= cluster.loss) {
            cluster.afterDelay(arrival);
        }
    }
}
