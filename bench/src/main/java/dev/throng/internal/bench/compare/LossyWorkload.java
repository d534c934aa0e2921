package dev.throng.internal.bench.compare;

import static dev.throng.internal.bench.compare.MeasuredQuantity.DELIVERY_P50;
import static dev.throng.internal.bench.compare.MeasuredQuantity.DELIVERY_P99;
import static dev.throng.internal.bench.compare.MeasuredQuantity.WIRE_BYTES;

import dev.throng.internal.bench.hosted.LossyLinkBenchServer;
import dev.throng.internal.impair.ImpairedDirection;
import dev.throng.internal.impair.ImpairingRelay;
import dev.throng.internal.impair.Impairment;
import dev.throng.internal.impair.RelayConfig;
import dev.throng.internal.os.DriverKind;
import dev.throng.internal.protocol.network.LinkConditions;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A steady stream of short, ordered messages from a server to its clients, through a relay that loses 5% each way. Each
 * compared process holds both ends, so that the ends share a clock. The process is told the relay's port, and prints
 * each message's delay in microseconds.
 */
final class LossyWorkload extends BenchWorkload {
    private static final Impairment LINK = new Impairment(
            Duration.ofMillis(100),
            Duration.ZERO,
            1 - 0.95 * 0.95,
            0,
            Duration.ofMillis(200),
            0,
            0,
            LinkConditions.UNLIMITED,
            Duration.ofMillis(500),
            ImpairedDirection.BOTH);
    private static final Duration LAST_LINES = Duration.ofMillis(100);

    LossyWorkload() {
        super("lossy", new BenchTrialSize(50, 5, 8), DELIVERY_P99, DELIVERY_P50, WIRE_BYTES);
    }

    @Override
    List<ComparedServer> servers(BenchTrialSize size, CCompiler compiler) throws InterruptedException {
        String clients = Integer.toString(size.clients());
        List<ComparedServer> all =
                new ArrayList<>(List.of(ComparedServer.ofJava("Throng", LossyLinkBenchServer.class, clients)));
        all.addAll(compiler.build("ENet", "enet", clients, "-lenet"));
        return all;
    }

    @Override
    Map<MeasuredQuantity, Double> measure(BenchTrial trial) throws IOException {
        var config = new RelayConfig(
                new InetSocketAddress(trial.address().getAddress(), 0),
                trial.address(),
                LINK,
                ThreadLocalRandom.current().nextLong(),
                2 * trial.size().clients(),
                DriverKind.best(),
                false,
                true);
        try (ImpairingRelay relay = ImpairingRelay.open(config)) {
            trial.process().tell(Integer.toString(relay.address().getPort()));
            Instant start = Instant.now().plus(trial.size().warmup());
            Instant end = start.plus(trial.size().duration());
            var windowBytes = new LongSummaryStatistics();
            relay.run(() -> {
                Instant now = Instant.now();
                if (now.isAfter(start) && now.isBefore(end)) {
                    windowBytes.accept(relay.up().wireBytes() + relay.down().wireBytes());
                }
                return trial.interrupted().getAsBoolean() || now.isAfter(end.plus(LAST_LINES));
            });
            return quantitiesOf(trial.readings(start), windowBytes.getMax() - windowBytes.getMin(), trial.size());
        }
    }

    private static Map<MeasuredQuantity, Double> quantitiesOf(double[] delaysUs, long wireBytes, BenchTrialSize size)
            throws IOException {
        DatagramCountingClients.requireMost(
                delaysUs.length * 1e3 / size.duration().toMillis() / size.clients(), LossyLinkBenchServer.RATE);
        Arrays.sort(delaysUs);
        return Map.of(
                DELIVERY_P99, delaysUs[(int) (0.99 * delaysUs.length)] / 1e3,
                DELIVERY_P50, delaysUs[delaysUs.length / 2] / 1e3,
                WIRE_BYTES, (double) wireBytes / delaysUs.length);
    }
}
