package dev.throng.internal.report;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.HdrHistogram.Histogram;

/** A made-up run, written as the generator writes one: a second to connect, two to warm up, the window, a drain. */
final class Synthetic {
    static final long START_MS = Instant.parse("2030-01-31T12:00:00Z").toEpochMilli();
    static final long MS = 1_000_000;

    String scenario = "echo";
    String host = "alpha";
    String transport = "udp";
    int clients = 100;
    int shardIndex = 1;
    int shardCount = 1;
    int seconds = 10;
    long startMs = START_MS;
    long lostPerSecond;
    boolean closedLoop;
    Tail tail = Tail.NONE;
    Conclusion conclusion = Conclusion.VALID;
    List<Threshold> thresholds = List.of();

    /** Each fills a second, given its number in the window. Those of the warm-up are negative. */
    final List<ObjIntConsumer<Histograms>> fillers = new ArrayList<>();

    Synthetic answering(long perSecond, long latencyNs) {
        fillers.add((second, _) -> second.get(Measure.LATENCY).recordValueWithCount(latencyNs, perSecond));
        return this;
    }

    Synthetic shard(int index, int count) {
        shardIndex = index;
        shardCount = count;
        host = "host-" + index;
        return this;
    }

    Synthetic judgedBy(String... texts) {
        thresholds = Arrays.stream(texts).map(Threshold::parse).toList();
        return this;
    }

    Result write(Path folder) {
        var origin = new Origin(
                "./throng load 127.0.0.1:7777 --scenario " + scenario + " --clients " + clients,
                host,
                "Linux 6.1 amd64",
                "AMD EPYC 7B13",
                2,
                "25+36",
                "0.1.0",
                Instant.ofEpochMilli(startMs));
        try (var writer = new RunWriter(folder, settings(), origin)) {
            var connects = new Histograms();
            connects.get(Measure.CONNECT).recordValueWithCount(5 * MS, clients);
            writer.onSecond(
                    new Second(startMs + 1000, 1000, Phase.CONNECT, clients, 0, 0, 0, 0, 0.75, 0),
                    new Histogram(3),
                    connects);
            for (int index = -2; index < seconds; index++) {
                writeSecond(writer, index);
            }
            writer.onSecond(
                    new Second(startMs + 3100 + seconds * 1000L, 100, Phase.DRAIN, clients, 0, 0, 0, 0, 0.1, 0),
                    new Histogram(3),
                    new Histograms());
            Result result = writer.resultOf(counts(writer.totals()), tail, conclusion, thresholds);
            writer.finish(result);
            return result;
        }
    }

    private void writeSecond(RunWriter writer, int index) {
        var samples = new Histograms();
        fillers.forEach(filler -> filler.accept(samples, index));
        Histogram latencyNs = samples.get(Measure.LATENCY);
        long received = latencyNs.getTotalCount();
        long sent = received + lostPerSecond;
        Phase phase = index < 0 ? Phase.WARMUP : Phase.MEASURE;
        writer.onSecond(
                new Second(startMs + (index + 4) * 1000L, 1000, phase, clients, sent, sent, received, lostPerSecond, 0.25, 0),
                latencyNs,
                index < 0 ? new Histograms() : samples);
    }

    private Settings settings() {
        return new Settings(
                scenario,
                "127.0.0.1:7777",
                transport,
                "epoll",
                clients,
                clients * shardCount,
                10,
                "64",
                "constant",
                closedLoop,
                -7,
                Duration.ofSeconds(2),
                Duration.ofSeconds(seconds),
                Duration.ofMillis(1500),
                1,
                shardIndex,
                shardCount,
                shardCount == 1 ? null : Instant.ofEpochMilli(START_MS));
    }

    private Counts counts(Histograms totals) {
        long received = totals.get(Measure.LATENCY).getTotalCount();
        long lost = lostPerSecond * seconds;
        long snapshots = totals.get(Measure.SNAPSHOT_GAP).getTotalCount();
        return new Counts(
                received + lost,
                received + lost - lost / 5,
                received,
                lost / 10,
                3,
                4,
                0,
                received * 100,
                snapshots,
                snapshots * 48,
                clients,
                clients,
                0,
                (double) clients * seconds,
                0.25 * seconds,
                seconds);
    }
}
