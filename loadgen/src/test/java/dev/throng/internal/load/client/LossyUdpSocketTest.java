package dev.throng.internal.load.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.throng.internal.io.DatagramRoute;
import dev.throng.internal.io.UdpHandler;
import dev.throng.internal.io.UdpSocket;
import java.lang.foreign.MemorySegment;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class LossyUdpSocketTest {
    private int echoedCount;
    private int answerCount;

    @Test
    void bothWaysLoseTheSameShare() {
        var socket = new LossyUdpSocket(new EchoingSocket(), 0.36, new SplittableRandom(1));
        socket.attach((_, _, _, _, _) -> answerCount++);

        for (int i = 0; i < 100_000; i++) {
            socket.send(null, MemorySegment.NULL, 0, 0);
        }

        assertThat(echoedCount).isCloseTo(80_000, within(500));
        assertThat(answerCount).isCloseTo(64_000, within(500));
    }

    private final class EchoingSocket implements UdpSocket {
        private UdpHandler handler;

        @Override
        public void attach(UdpHandler attached) {
            handler = attached;
        }

        @Override
        public void send(DatagramRoute route, MemorySegment buffer, long offset, int lengthBytes) {
            echoedCount++;
            handler.onDatagram(route, 0, buffer, offset, lengthBytes);
        }

        @Override
        public void close() {}
    }
}
