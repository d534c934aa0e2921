package dev.throng.internal.report;

import java.util.HashMap;
import java.util.Map;

/**
 * Where the slowest 1% of answers spent their time. It holds sums rather than means, so that tails can be added.
 *
 * @param count how many answers the sums cover
 * @param sumsNs by each of {@link Measure#PARTS}; one that is absent counts as zero
 */
public record Tail(long count, Map<Measure, Double> sumsNs) {
    public static final Tail NONE = new Tail(0, Map.of());

    public Tail {
        sumsNs = Map.copyOf(sumsNs);
    }

    public Tail plus(Tail other) {
        Map<Measure, Double> bothNs = new HashMap<>(sumsNs);
        other.sumsNs.forEach((part, sumNs) -> bothNs.merge(part, sumNs, Double::sum));
        return new Tail(count + other.count, bothNs);
    }

    public double meanNs(Measure part) {
        return count == 0 ? 0 : sumsNs.getOrDefault(part, 0.0) / count;
    }
}
