package dev.throng.internal.report;

import static dev.throng.internal.report.chart.LineChart.Stroke.DASHED;
import static dev.throng.internal.report.chart.LineChart.Stroke.DOTS;
import static dev.throng.internal.report.chart.LineChart.Stroke.SOLID;
import static dev.throng.internal.report.chart.LineChart.Stroke.WIDE;

import dev.throng.internal.report.Timeline.Track;
import dev.throng.internal.report.chart.Axis;
import dev.throng.internal.report.chart.Colour;
import dev.throng.internal.report.chart.Html;
import dev.throng.internal.report.chart.LineChart;
import dev.throng.internal.report.chart.LineChart.Scale;
import dev.throng.internal.report.chart.Point;
import java.util.List;

/** The charts over time. The server's pauses come right below the latency that they may explain. */
final class TimeCharts {
    private static final int TALL = 250;
    private static final int SHORT = 170;

    private final Timeline timeline;

    TimeCharts(Timeline timeline) {
        this.timeline = timeline;
    }

    void drawTo(Html html) {
        chart("Latency each second", "ms", Scale.TIME, TALL)
                .line("max", Colour.GREY, SOLID, points(Track.MAX_MS))
                .line("p99", Colour.VERMILION, SOLID, points(Track.P99_MS))
                .line("p50", Colour.BLUE, SOLID, points(Track.P50_MS))
                .drawTo(html);
        chart("Server ticks and pauses", "ms", Scale.TIME, TALL)
                .line("longest GC pause", Colour.BLACK, DOTS, points(Track.GC_PAUSE_MAX_MS))
                .line("tick lateness max", Colour.ORANGE, DASHED, points(Track.TICK_LATENESS_MAX_MS))
                .line("tick max", Colour.VERMILION, SOLID, points(Track.TICK_MAX_MS))
                .line("tick p50", Colour.BLUE, SOLID, points(Track.TICK_P50_MS))
                .drawTo(html);
        chart("Throughput", "messages/s", Scale.COUNT, SHORT)
                .line("planned", Colour.GREY, WIDE, points(Track.PLANNED_PER_S))
                .line("received", Colour.BLUE, SOLID, points(Track.RECEIVED_PER_S))
                .line("sent", Colour.ORANGE, DASHED, points(Track.SENT_PER_S))
                .drawTo(html);
        chart("Loss", "each second", Scale.COUNT, SHORT)
                .line("generator's socket drops", Colour.GREY, WIDE, points(Track.SOCKET_DROPS))
                .line("server's other drops", Colour.GREEN, SOLID, points(Track.SERVER_OTHER_DROPS))
                .line("server's kernel drops", Colour.BLUE, DASHED, points(Track.SERVER_KERNEL_DROPS))
                .line("lost messages", Colour.VERMILION, SOLID, points(Track.LOST))
                .drawTo(html);
        drawResources(html);
    }

    private void drawResources(Html html) {
        chart("Clients", "connected", Scale.COUNT, SHORT)
                .line("generator", Colour.BLUE, SOLID, points(Track.CLIENTS))
                .line("server", Colour.VERMILION, DASHED, points(Track.SERVER_CLIENTS))
                .drawTo(html);
        chart("CPU", "cores", Scale.AMOUNT, SHORT)
                .line("generator", Colour.BLUE, SOLID, points(Track.CPU_CORES))
                .line("server", Colour.VERMILION, DASHED, points(Track.SERVER_CPU_CORES))
                .drawTo(html);
        chart("Server heap", "MiB", Scale.AMOUNT, SHORT)
                .line("", Colour.VERMILION, SOLID, points(Track.SERVER_HEAP_MIB))
                .drawTo(html);
    }

    private LineChart chart(String title, String unit, Scale scale, int height) {
        var chart = new LineChart(title, Axis.time(timeline.secondsAt(timeline.endMs())), unit, scale, height);
        for (Timeline.Span span : timeline.spans()) {
            if (span.phase() != Phase.MEASURE) {
                chart.shade(
                        span.phase() == Phase.WARMUP ? "warm-up" : span.phase().toString(),
                        timeline.secondsAt(span.startMs()),
                        timeline.secondsAt(span.endMs()));
            }
        }
        return chart;
    }

    private List<List<Point>> points(Track track) {
        return timeline.get(track).stretches();
    }
}
