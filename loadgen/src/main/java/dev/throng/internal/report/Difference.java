package dev.throng.internal.report;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.DoubleFunction;

/** How one result differs from a baseline, and whether that is more than their repeats differ among themselves. */
final class Difference {
    private Difference() {}

    static Table tableOf(String baselineName, Result baseline, String name, Result other) {
        var table = new Table(List.of(
                "latency ms", baselineName, "range", name, "range", "change", name + " against " + baselineName));
        for (Percentile percentile : Percentile.values()) {
            Optional<Range> before = baseline.latencyRangeNs(percentile);
            Optional<Range> after = other.latencyRangeNs(percentile);
            boolean thin = baseline.isThin(percentile) || other.isThin(percentile);
            table.add(List.of(
                    percentile.label(),
                    Figures.ms(percentile, baseline.run().latencyNs()),
                    spell(before, Figures::meanMs),
                    Figures.ms(percentile, other.run().latencyNs()),
                    spell(after, Figures::meanMs),
                    change(
                            percentile.of(baseline.run().latencyNs()),
                            percentile.of(other.run().latencyNs())),
                    thin ? "too few samples to tell" : judge(before, after)));
        }
        table.add(List.of(
                "loss",
                Tables.loss(baseline.run()),
                spell(baseline.lossRangePercent(), Figures::percent),
                Tables.loss(other.run()),
                spell(other.lossRangePercent(), Figures::percent),
                "",
                judge(baseline.lossRangePercent(), other.lossRangePercent())));
        return table;
    }

    private static String judge(Optional<Range> before, Optional<Range> after) {
        if (before.isEmpty() || after.isEmpty()) {
            return "too few samples to tell";
        }
        Range old = before.get();
        Range now = after.get();
        if (old.runs() == 1 && now.runs() == 1) {
            return "no repeats to tell";
        }
        if (old.overlaps(now)) {
            return "within the repeats' range";
        }
        return (now.min() > old.max() ? "higher" : "lower") + ", beyond the repeats' range"
                + (Math.min(old.runs(), now.runs()) == 1 ? " (one side has no repeats)" : "");
    }

    private static String spell(Optional<Range> range, DoubleFunction<String> spelling) {
        return range.filter(known -> known.runs() > 1)
                .map(known -> spelling.apply(known.min()) + " to " + spelling.apply(known.max()))
                .orElse(Figures.ABSENT);
    }

    private static String change(long beforeNs, long afterNs) {
        return beforeNs == 0 || afterNs == 0
                ? Figures.ABSENT
                : String.format(Locale.ROOT, "%+.1f%%", 100.0 * afterNs / beforeNs - 100);
    }
}
