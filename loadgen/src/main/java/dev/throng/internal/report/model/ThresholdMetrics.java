package dev.throng.internal.report.model;

import static java.util.Objects.requireNonNullElse;

import dev.throng.internal.report.model.ThresholdMetric.Unit;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.HdrHistogram.Histogram;

/** Finds a {@link ThresholdMetric} by the name that a threshold gives it. */
public final class ThresholdMetrics {
    static final String NUMBER = "\\d{1,12}(?:\\.\\d{1,6})?";

    private static final Pattern PERCENTILE = Pattern.compile("(?:(.+)\\.)?(?:max|p(" + NUMBER + "))");
    private static final Pattern REQUEST_FAILURES = Pattern.compile("request\\.(.+)\\.failed");
    private static final String REQUEST = "request.";

    /** The figures that are one number each. */
    private static final List<ThresholdMetric> SINGLES = List.of(
            ThresholdMetric.single("loss", Unit.PERCENT, ThresholdMetrics::loss),
            ThresholdMetric.single("absent", Unit.PERCENT, ThresholdMetrics::absence),
            ofPlayers("players.over_limit", Unit.PERCENT, (all, _) -> MetricReading.ofPercent(all.overLimitPercent())),
            ofPlayers("players.worst_loss", Unit.PERCENT, (all, _) -> MetricReading.ofPercent(all.worstLossPercent())),
            ofPlayers("frozen", Unit.PERCENT, (all, run) -> MetricReading.ofPercent(all.frozenPercent(run.counts()))),
            ofPlayers(
                    "frozen.max",
                    Unit.NANOSECONDS,
                    (all, _) -> MetricReading.ofNs(all.longestFreezeUs() * NumberFormats.NS_PER_US)),
            ThresholdMetric.single(
                    "requests.failed",
                    Unit.PERCENT,
                    run -> failures(run.details().requests())),
            ServerThresholdMetrics.EXCEPTIONS);

    private ThresholdMetrics() {}

    /**
     * Returns the figure of a name in lower case.
     *
     * @throws IllegalArgumentException if there is no such figure, with what to write instead
     */
    public static ThresholdMetric named(String name) {
        for (ThresholdMetric single : SINGLES) {
            if (single.row().equals(name)) {
                return single;
            }
        }
        Matcher failures = REQUEST_FAILURES.matcher(name);
        if (failures.matches()) {
            String request = failures.group(1);
            return ThresholdMetric.single(name, Unit.PERCENT, run -> failures(requestsNamed(request, run)));
        }
        Matcher percentile = PERCENTILE.matcher(name);
        if (!percentile.matches()) {
            throw new IllegalArgumentException("it must limit loss, max or a percentile, as in \"p99.9 < 1s\" or"
                    + " \"connect.p99 < 1s\", or request.NAME.failed, or one of "
                    + SINGLES.stream().skip(1).map(ThresholdMetric::row).toList());
        }
        String row = requireNonNullElse(percentile.group(1), DurationMetric.LATENCY.key());
        double percent = percentile.group(2) == null ? 100 : Double.parseDouble(percentile.group(2));
        if (percent == 0 || percent > 100) {
            throw new IllegalArgumentException("a percentile is above 0 and at most 100, as in p99.9");
        }
        if (row.startsWith(ServerMetric.ROW_PREFIX)) {
            return ServerThresholdMetrics.percentile(row, percent);
        }
        if (row.equals(DurationMetric.LATENCY.key())) {
            return new ThresholdMetric(row, percent, Unit.NANOSECONDS, run -> latency(run, percent));
        }
        Function<RunStats, DurationDistribution> durations = rowNamed(row);
        return new ThresholdMetric(
                row, percent, Unit.NANOSECONDS, run -> MetricReading.of(durations.apply(run), percent));
    }

    /**
     * Messages come due evenly through a pause. So if the longest pause that the server shared is longer than the
     * percentile's share of the window, the percentile would have been at least the difference.
     */
    private static MetricReading latency(RunStats run, double percent) {
        MetricReading measured = MetricReading.of(run.latency(), percent);
        double allowedNs = run.counts().measuredSeconds() * 1e9 * (1 - percent / 100);
        double waitNs = run.details().pausesSharedWithServer().stream()
                .mapToDouble(pause -> pause.lengthMs() * NumberFormats.NS_PER_MS - allowedNs)
                .max()
                .orElse(0);
        return waitNs > measured.value()
                ? new MetricReading(waitNs, NumberFormats.meanMs(waitNs) + " ms, counting a pause of both programs")
                : measured;
    }

    /** The rows that have percentiles. */
    private static Function<RunStats, DurationDistribution> rowNamed(String row) {
        if (row.startsWith(REQUEST)) {
            String request = row.substring(REQUEST.length());
            return run -> requestsNamed(request, run).stream()
                    .reduce(RequestStats::plus)
                    .map(requests -> requests.latency(run.timeoutNs()))
                    .orElseGet(() -> DurationDistribution.of(new Histogram(MetricHistograms.DIGITS)));
        }
        List<String> keys =
                Arrays.stream(DurationMetric.values()).map(DurationMetric::key).toList();
        DurationMetric metric = DurationMetric.withKey(row)
                .orElseThrow(() ->
                        new IllegalArgumentException("'" + row + "' is not one of " + keys + ", nor request.NAME"));
        return run -> run.durations(metric);
    }

    private static ThresholdMetric ofPlayers(
            String row, Unit unit, BiFunction<PlayerStats, RunStats, MetricReading> reader) {
        return ThresholdMetric.single(row, unit, run -> {
            PlayerStats players = run.details().players();
            return players.count() == 0
                    ? MetricReading.unknown("the result has no figures for players")
                    : reader.apply(players, run);
        });
    }

    private static MetricReading loss(RunStats run) {
        return run.counts().planned() == 0
                ? MetricReading.unknown("no message was planned")
                : MetricReading.ofPercent(run.counts().lossPercent());
    }

    private static MetricReading absence(RunStats run) {
        return run.counts().measuredSeconds() == 0
                ? MetricReading.unknown("nothing was measured")
                : MetricReading.ofPercent(run.absentPercent());
    }

    private static List<RequestStats> requestsNamed(String name, RunStats run) {
        return run.details().requests().stream()
                .filter(requests -> requests.name().equalsIgnoreCase(name))
                .toList();
    }

    private static MetricReading failures(List<RequestStats> kinds) {
        return kinds.stream()
                .reduce(RequestStats::plus)
                .map(all -> MetricReading.ofPercent(all.failedPercent()))
                .orElseGet(() -> MetricReading.unknown("no such request was sent"));
    }
}
