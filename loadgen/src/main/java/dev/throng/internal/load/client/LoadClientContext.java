package dev.throng.internal.load.client;

import dev.throng.internal.io.SocketDriver;
import dev.throng.internal.io.TcpSocket;
import dev.throng.internal.io.UdpSocket;
import dev.throng.internal.load.measure.LoadCounter;
import dev.throng.internal.load.measure.MessageTracker;
import dev.throng.internal.load.measure.PauseLog;
import dev.throng.internal.load.measure.PlayerTally;
import dev.throng.internal.load.measure.RunClock;
import dev.throng.internal.load.measure.ThreadMeasurements;
import dev.throng.internal.load.plan.LoadPlan;
import dev.throng.internal.load.spike.SpikeDetector;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** What the clients of one generator thread share. That thread owns it. */
public record LoadClientContext(
        LoadPlan plan,
        SocketDriver driver,
        RunClock clock,
        PauseLog pauses,
        PlayerTally players,
        SpikeDetector spikes,
        MessageTracker tracker,
        ThreadMeasurements measurements,
        PayloadGenerator payloads,
        RandomGenerator lossRandom) {
    TcpSocket connect(int index, InetSocketAddress server) throws IOException {
        return driver.connect(server, sourceOf(index));
    }

    UdpSocket dial(int index, InetSocketAddress server) throws IOException {
        UdpSocket socket = driver.dial(server, sourceOf(index));
        double loss = plan.traffic().packetLoss();
        return loss == 0 ? socket : new LossyUdpSocket(socket, loss, lossRandom);
    }

    /** Reads the clock, and notes a pause if the last reading was long ago. */
    public long nowNs() {
        return pauses.observe(clock.nowNs());
    }

    void countDownBytes(int lengthBytes, int weight) {
        measurements.counts.add(LoadCounter.DOWN_BYTES, (long) weight * plan.wireBytes(lengthBytes));
    }

    /** The clients take turns at the source addresses. */
    private @Nullable InetAddress sourceOf(int index) {
        List<InetAddress> sources = plan.generator().sources();
        return sources.isEmpty() ? null : sources.get(index / plan.generator().shardCount() % sources.size());
    }
}
