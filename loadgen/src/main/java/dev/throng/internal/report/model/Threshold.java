package dev.throng.internal.report.model;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.throng.internal.base.SetupException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An upper limit on a {@link ThresholdMetric}, or on its change from a baseline.
 *
 * @param limit in the figure's unit, or in percent for a relative change
 * @param change null if the limit is on the figure itself
 */
public record Threshold(
        String text,
        ThresholdMetric figure,
        boolean inclusive,
        double limit,
        @Nullable ChangeLimit change) {
    private static final Pattern FORM =
            Pattern.compile("([^<> ]+) *(<=?) *(\\+?) *(" + ThresholdMetrics.NUMBER + ") *([a-z%]*)");

    /** Refuses what it cannot read with a {@link SetupException}. */
    public static Threshold parse(String typed) {
        Matcher form = FORM.matcher(typed.strip().toLowerCase(Locale.ROOT));
        if (!form.matches()) {
            throw refusal(typed, "write one such as \"p99 < 60ms\", \"loss <= 0.1%\" or \"p99 < +10%\", in quotes");
        }
        boolean inclusive = form.group(2).equals("<=");
        var amount = new BigDecimal(form.group(4));
        boolean isChange = !form.group(3).isEmpty();
        String unit = form.group(5);
        if (amount.signum() == 0 && !inclusive) {
            throw refusal(typed, isChange ? "an equal server would miss it; write <=" : "nothing is below 0; write <=");
        }
        try {
            ThresholdMetric figure = ThresholdMetrics.named(form.group(1));
            // The change of a percentage is in points, since a share of no loss at all would mean nothing.
            boolean relative = isChange && unit.equals("%") && figure.unit() != ThresholdMetric.Unit.PERCENT;
            return new Threshold(
                    form.group().replace(" ", ""),
                    figure,
                    inclusive,
                    relative ? amount.doubleValue() : inUnitOf(figure, amount, unit),
                    isChange ? new ChangeLimit(relative, null, List.of()) : null);
        } catch (IllegalArgumentException mistake) {
            throw refusal(typed, String.valueOf(mistake.getMessage()));
        }
    }

    /** Pooled repeats meet a threshold only if none of them misses it. One with too few samples does not. */
    ThresholdCheck check(RunStats run) {
        if (change != null) {
            return change.check(this, run);
        }
        MetricReading whole = figure.read(run);
        for (int index = 0; admits(whole.value()) && index < run.repeats().size(); index++) {
            MetricReading own = figure.read(run.repeats().get(index));
            boolean isUnwatched =
                    figure.row().startsWith(ServerMetric.ROW_PREFIX) && !own.isKnown() && !own.hasTooFewSamples();
            if (isUnwatched || (own.isKnown() && !admits(own.value()))) {
                return new ThresholdCheck(
                        this, false, own.text() + " in run-" + (index + 1) + "; pooled, " + whole.text());
            }
        }
        return new ThresholdCheck(this, admits(whole.value()), whole.text());
    }

    /** Whether this is a time limit on a percentile of the latency. */
    public boolean limitsLatency() {
        return change == null && figure.row().equals(DurationMetric.LATENCY.key());
    }

    public boolean limitsChange() {
        return change != null;
    }

    /** Those of the thresholds that need no baseline. */
    public static List<Threshold> levelsOf(List<Threshold> thresholds) {
        return thresholds.stream().filter(each -> !each.limitsChange()).toList();
    }

    /** Returns this limit on a change, measured from the figure's value in each of a baseline's repeats. */
    public Threshold against(String baselineFolder, List<Double> baselineRuns) {
        var bound = new ChangeLimit(requireNonNull(change).relative(), baselineFolder, baselineRuns);
        return new Threshold(text, figure, inclusive, limit, bound);
    }

    /** The figure's name. */
    public String subject() {
        return text.substring(0, text.indexOf('<'));
    }

    public double percent() {
        return figure.percent();
    }

    public double limitNs() {
        return limit;
    }

    @JsonValue
    @Override
    public String toString() {
        return text;
    }

    public boolean admits(double value) {
        return inclusive ? value <= limit : value < limit;
    }

    private static double inUnitOf(ThresholdMetric figure, BigDecimal amount, String unit) {
        return switch (figure.unit()) {
            case NANOSECONDS -> amount.movePointRight(exponentOf(unit)).doubleValue();
            case PERCENT -> {
                if (!unit.equals("%") || amount.doubleValue() > 100) {
                    throw new IllegalArgumentException(
                            figure.row() + " takes a percentage up to 100, as in \"" + figure.row() + " < 0.1%\"");
                }
                yield amount.doubleValue();
            }
            case COUNT -> {
                if (!unit.isEmpty()) {
                    throw new IllegalArgumentException(figure.row() + " takes a number with no unit");
                }
                yield amount.doubleValue();
            }
        };
    }

    private static int exponentOf(String unit) {
        return switch (unit) {
            case "us" -> 3;
            case "ms" -> 6;
            case "s" -> 9;
            default -> throw new IllegalArgumentException("a time takes us, ms or s, as in \"p99 < 60ms\"");
        };
    }

    private static SetupException refusal(String typed, String fix) {
        return new SetupException("'" + typed + "' is not a threshold: " + fix);
    }
}
