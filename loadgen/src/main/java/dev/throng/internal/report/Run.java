package dev.throng.internal.report;

import java.time.Instant;
import java.util.List;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * What one run measured, or several that were merged or pooled.
 *
 * @param windowStart when the measured window began, if it did
 * @param shards the generators of a merged run, and otherwise empty
 */
public record Run(
        Settings settings,
        Origin origin,
        @Nullable Instant windowStart,
        Conclusion conclusion,
        Counts counts,
        Histograms histograms,
        Tail tail,
        List<Threshold> thresholds,
        List<Shard> shards) {

    public Run {
        thresholds = List.copyOf(thresholds);
        shards = List.copyOf(shards);
    }

    public Histogram latencyNs() {
        return histograms.get(Measure.LATENCY);
    }

    public List<Check> checks() {
        return thresholds.stream()
                .map(threshold -> threshold.check(counts, histograms))
                .toList();
    }

    /** The outcome, in which a valid run that misses a threshold has failed. The exit code follows from it. */
    public Outcome verdict() {
        boolean missed = !checks().stream().allMatch(Check::passed);
        return conclusion.outcome() == Outcome.VALID && missed ? Outcome.FAILED : conclusion.outcome();
    }

    public boolean passed() {
        return verdict() == Outcome.VALID;
    }

    Run concluded(Conclusion other) {
        return new Run(settings, origin, windowStart, other, counts, histograms, tail, thresholds, shards);
    }

    Run judgedBy(List<Threshold> others) {
        return new Run(settings, origin, windowStart, conclusion, counts, histograms, tail, others, shards);
    }
}
