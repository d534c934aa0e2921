package dev.throng.internal.report;

import org.HdrHistogram.Histogram;

/** What a merged run remembers of one generator, so that a host that differs from the others can be seen. */
public record Shard(
        int index,
        Origin origin,
        long clients,
        long planned,
        long lost,
        double cpuCores,
        long p50Ns,
        long p99Ns,
        long maxNs,
        long lagP99Ns) {

    static Shard of(Run run) {
        Histogram latencyNs = run.latencyNs();
        return new Shard(
                run.settings().shardIndex(),
                run.origin(),
                run.counts().clientsConnected(),
                run.counts().planned(),
                run.counts().lost(),
                run.counts().generatorCpuCores(),
                Percentile.P50.of(latencyNs),
                Percentile.P99.of(latencyNs),
                Percentile.MAX.of(latencyNs),
                Percentile.P99.of(run.histograms().get(Measure.GENERATOR_LAG)));
    }
}
