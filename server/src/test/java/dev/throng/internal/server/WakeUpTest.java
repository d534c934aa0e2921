package dev.throng.internal.server;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.client.Transport;
import dev.throng.internal.io.DriverSettings;
import dev.throng.internal.os.DriverKind;
import dev.throng.internal.os.PreciseSleeper;
import dev.throng.net.Channel;
import dev.throng.net.Message;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** How often a real server's I/O threads wake. */
class WakeUpTest {
    private static final long TICK_NS = MILLISECONDS.toNanos(50);
    private static final int CLIENT_COUNT = 8;
    private static final int WARM_UP_MESSAGES = 600;
    private static final int MESSAGES = 2000;

    /** Twice what the read schedule allows for a datagram. */
    private static final int BUFFER_BYTES_PER_MESSAGE = 4608;

    /** A tick has up to 200 messages. Without the kernel's stamps, seven of these wake-ups bound their wait. */
    private static final int WAKE_UPS_PER_TICK_MAX = 16;

    @AutoClose
    private final SecureRig rig = new SecureRig();

    private final TestServer test = rig.test;

    WakeUpTest() {
        test.tickRate = 20;
        test.udpBufferBytes = DriverSettings.DEFAULT_UDP_BUFFER_BYTES;
    }

    private double wakeUpsPerThreadAndTick(Runnable action) {
        long startNs = System.nanoTime();
        long formerCount = test.server.counters.ioWakeUpCount();
        action.run();
        long count = test.server.counters.ioWakeUpCount() - formerCount;
        return (double) count / test.ioThreadCount / Math.ceilDiv(System.nanoTime() - startNs, TICK_NS);
    }

    /** A thread rightly reads at once if a tick's packets could overflow its buffer, so a small one gets fewer. */
    private void send(List<TestClient> clients, int count) {
        long safeGapNs = TICK_NS * BUFFER_BYTES_PER_MESSAGE / test.server.binding.udpReceiveBufferBytes();
        long gapNs = Math.max(MICROSECONDS.toNanos(250), safeGapNs);
        try (PreciseSleeper sleeper = PreciseSleeper.open()) {
            for (int i = 0; i < count; i++) {
                assertThat(clients.get(i % clients.size()).game.trySend(Channel.ORDERED, Message.of(new byte[8])))
                        .isTrue();
                sleeper.sleep(gapNs);
            }
        }
    }

    /** Reliable messages that the game does not answer keep every connection's ack timer running. */
    @ParameterizedTest
    @MethodSource("dev.throng.internal.server.ThreadsTest#drivers")
    void neitherPacketsNorTimersWakeABusyThreadOneByOne(DriverKind driver) throws IOException {
        test.driver = driver;
        var heardCount = new AtomicInteger();
        rig.start((_, _, _) -> heardCount.incrementAndGet());
        List<TestClient> clients = new ArrayList<>();
        for (int id = 1; id <= CLIENT_COUNT; id++) {
            clients.add(rig.open(id, builder -> builder.transport(Transport.UDP)));
        }
        clients.forEach(TestClient::awaitConnected);
        send(clients, WARM_UP_MESSAGES);

        assertThat(wakeUpsPerThreadAndTick(() -> send(clients, MESSAGES))).isLessThan(WAKE_UPS_PER_TICK_MAX);
        TestServer.await("every message", () -> heardCount.get() == WARM_UP_MESSAGES + MESSAGES);
    }

    @Test
    void theTicksOfAnIdleServerWakeNoIoThread() {
        rig.start((_, _, _) -> {});

        assertThat(wakeUpsPerThreadAndTick(() -> LockSupport.parkNanos(10 * TICK_NS)))
                .isLessThan(0.5);
    }
}
