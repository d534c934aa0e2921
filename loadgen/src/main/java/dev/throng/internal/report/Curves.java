package dev.throng.internal.report;

import static dev.throng.internal.report.Figures.NS_PER_MS;

import dev.throng.internal.report.chart.Axis;
import dev.throng.internal.report.chart.Colour;
import dev.throng.internal.report.chart.Html;
import dev.throng.internal.report.chart.LineChart;
import dev.throng.internal.report.chart.LineChart.Stroke;
import dev.throng.internal.report.chart.Point;
import java.util.List;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;

/** Latency against percentile, on an axis that gives each further nine the same width. */
final class Curves {
    private static final int STEPS = 300;
    private static final int NINES_MIN = 4;
    private static final int NINES_MAX = 9;

    private final int nines;
    private final LineChart chart;
    private boolean hasCurve;

    /** @param runs those whose samples set the length of the axis */
    Curves(List<Run> runs) {
        long samples = runs.stream()
                .mapToLong(run -> run.latencyNs().getTotalCount())
                .max()
                .orElseThrow();
        nines = Math.clamp((long) Math.ceil(Math.log10((double) samples)), NINES_MIN, NINES_MAX);
        chart = new LineChart("Latency by percentile", Axis.percentiles(nines), "ms", LineChart.Scale.TIME, 340);
    }

    void add(String name, Colour colour, Stroke stroke, Histogram histogramNs) {
        if (histogramNs.getTotalCount() == 0) {
            return;
        }
        hasCurve = true;
        double supported = Math.min(nines, Math.log10((double) histogramNs.getTotalCount()));
        var last = new Point(supported, Percentile.MAX.of(histogramNs) / NS_PER_MS);
        List<Point> points = IntStream.rangeClosed(0, STEPS)
                .mapToObj(step -> step == STEPS ? last : pointAt(supported * step / STEPS, histogramNs))
                .toList();
        chart.line(name, colour, stroke, List.of(points));
        chart.line("", colour, Stroke.DASHED, List.of(List.of(last, new Point(nines, last.y()))));
    }

    void mark(List<Threshold> thresholds) {
        thresholds.stream()
                .filter(Threshold::limitsLatency)
                .forEach(threshold -> chart.mark(
                        threshold.toString(),
                        new Point(Axis.nines(threshold.percent()), threshold.limitNs() / NS_PER_MS)));
    }

    void shadeLoss(Counts counts) {
        if (counts.lost() > 0) {
            chart.shade(
                    "lost: " + Figures.percent(counts.lossPercent()), Axis.nines(100 - counts.lossPercent()), nines);
        }
    }

    void drawTo(Html html) {
        chart.drawTo(html);
        html.element(
                "p",
                hasCurve
                        ? "Of the answered messages, from their planned times. A curve is dashed where it has too few samples."
                        : "No message was answered in the measured window.",
                "class",
                "note");
    }

    private static Point pointAt(double nines, Histogram histogramNs) {
        return new Point(nines, histogramNs.getValueAtPercentile(100 - 100 * Math.pow(10, -nines)) / NS_PER_MS);
    }
}
