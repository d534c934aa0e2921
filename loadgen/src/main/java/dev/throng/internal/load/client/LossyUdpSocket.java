package dev.throng.internal.load.client;

import dev.throng.internal.impair.Impairment;
import dev.throng.internal.io.DatagramRoute;
import dev.throng.internal.io.UdpHandler;
import dev.throng.internal.io.UdpSocket;
import java.lang.foreign.MemorySegment;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A socket that drops datagrams at random, both those that it is to send and those that it receives. */
final class LossyUdpSocket implements UdpSocket {
    private final UdpSocket socket;
    private final double oneWayLoss;
    private final RandomGenerator random;

    LossyUdpSocket(UdpSocket socket, double roundTripLoss, RandomGenerator random) {
        this.socket = socket;
        oneWayLoss = Impairment.shareEachWay(roundTripLoss);
        this.random = random;
    }

    @Override
    public void attach(UdpHandler handler) {
        socket.attach(new UdpHandler() {
            @Override
            public void onDatagram(
                    DatagramRoute route, long arrivalNs, MemorySegment buffer, long offset, int lengthBytes) {
                if (passes()) {
                    handler.onDatagram(route, arrivalNs, buffer, offset, lengthBytes);
                }
            }

            @Override
            public void onUnreachable() {
                handler.onUnreachable();
            }
        });
    }

    @Override
    public void send(@Nullable DatagramRoute route, MemorySegment buffer, long offset, int lengthBytes) {
        if (passes()) {
            socket.send(route, buffer, offset, lengthBytes);
        }
    }

    @Override
    public boolean tryReadOnDemand() {
        return socket.tryReadOnDemand();
    }

    @Override
    public void read() {
        socket.read();
    }

    @Override
    public void readOnArrival() {
        socket.readOnArrival();
    }

    @Override
    public void close() {
        socket.close();
    }

    private boolean passes() {
        return random.nextDouble() >= oneWayLoss;
    }
}
