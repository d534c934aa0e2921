package dev.throng.internal.bench.soak;

import dev.throng.internal.report.model.RunStats;
import dev.throng.internal.report.model.ThresholdCheck;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One condition that a soak must meet, and a sentence on what was observed. */
record SoakCheck(boolean holds, String text) {
    private static final double P99_RATIO_MAX = 1.5;
    private static final double GROWTH_MAX = 1.1;

    static SoakCheck ofRun(String name, RunStats run) {
        return new SoakCheck(
                run.passed(),
                String.format(
                        Locale.ROOT,
                        "the %s run had %s, lost %.3f%% of %,d inputs, and made %,d connections. %s",
                        name,
                        Double.isFinite(p99Ms(run))
                                ? String.format(Locale.ROOT, "a p99 of %.1f ms", p99Ms(run))
                                : "too few answers for a p99",
                        run.counts().lossPercent(),
                        run.counts().planned(),
                        run.counts().connects(),
                        Stream.concat(
                                        run.problems().stream(),
                                        run.missedChecks().stream().map(ThresholdCheck::observed))
                                .collect(Collectors.joining("; "))));
    }

    /** A p99 is infinite if it falls among the inputs that had no answer. */
    static SoakCheck ofLatency(double quietP99Ms, double hostileP99Ms) {
        if (!Double.isFinite(quietP99Ms) || !Double.isFinite(hostileP99Ms)) {
            return new SoakCheck(false, "the two runs cannot be compared, since one has no p99");
        }
        double ratio = hostileP99Ms / quietP99Ms;
        String text = String.format(
                Locale.ROOT, "the p99 is %.2f times the quiet run's, where %.1f is allowed", ratio, P99_RATIO_MAX);
        return new SoakCheck(ratio <= P99_RATIO_MAX, text);
    }

    /** The first third of the readings is left out, since pools, histories and compiled code fill then. */
    static SoakCheck ofGrowth(String what, double[] readings) {
        int third = readings.length / 3;
        double middle = meanOf(readings, third, readings.length - third);
        double last = meanOf(readings, readings.length - third, readings.length);
        return new SoakCheck(
                last <= GROWTH_MAX * middle,
                String.format(Locale.ROOT, "%s: %.1f in the middle third, and %.1f in the last", what, middle, last));
    }

    @Override
    public String toString() {
        return (holds ? "ok      " : "FAILED  ") + text.strip();
    }

    static double p99Ms(RunStats run) {
        return run.latency().valueNs(99) / 1e6;
    }

    private static double meanOf(double[] readings, int from, int to) {
        return Arrays.stream(readings, from, to).average().orElse(Double.NaN);
    }
}
