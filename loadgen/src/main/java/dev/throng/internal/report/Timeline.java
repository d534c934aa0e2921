package dev.throng.internal.report;

import dev.throng.internal.report.chart.Series;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.function.Consumer;

/** Everything that a page draws over time, on one axis and in bounded memory. Repeats follow one another on it. */
final class Timeline {
    /** A rate over less than this is mostly rounding. */
    private static final long RATE_LENGTH_MS_MIN = 200;

    /** More than would be a pixel wide each. */
    private static final int SPANS_MAX = 1000;

    enum Track {
        P50_MS,
        P99_MS,
        MAX_MS,
        PLANNED_PER_S,
        SENT_PER_S,
        RECEIVED_PER_S,
        LOST,
        SOCKET_DROPS,
        CLIENTS,
        CPU_CORES,
        TICK_P50_MS,
        TICK_MAX_MS,
        TICK_LATENESS_MAX_MS,
        GC_PAUSE_MAX_MS,
        SERVER_CLIENTS,
        SERVER_KERNEL_DROPS,
        SERVER_OTHER_DROPS,
        SERVER_CPU_CORES,
        SERVER_HEAP_MIB
    }

    /** A stretch of one phase. */
    record Span(Phase phase, long startMs, long endMs) {}

    private final long startMs;
    private final long endMs;
    private final Map<Track, Series> tracks = new EnumMap<>(Track.class);
    private final List<Span> spans = new ArrayList<>();

    private Timeline(long startMs, long endMs) {
        this.startMs = startMs;
        this.endMs = endMs;
    }

    /** Reads twice, because thinning needs the length first. */
    static Timeline read(Result result) {
        var timesMs = new LongSummaryStatistics();
        forEachRow(result, row -> {
            timesMs.accept(row.second().startMs());
            timesMs.accept(row.second().endMs());
        });
        if (timesMs.getCount() == 0) {
            timesMs.accept(result.run().origin().start().toEpochMilli());
        }
        var timeline = new Timeline(timesMs.getMin(), timesMs.getMax());
        forEachRow(result, timeline::onRow);
        return timeline;
    }

    long startMs() {
        return startMs;
    }

    long endMs() {
        return endMs;
    }

    List<Span> spans() {
        return spans;
    }

    Series get(Track track) {
        return tracks.computeIfAbsent(track, _ -> new Series(startMs, endMs));
    }

    boolean overlaps(long fromMs, long toMs) {
        return toMs > startMs && fromMs < endMs;
    }

    double secondsAt(long timeMs) {
        return (timeMs - startMs) / 1e3;
    }

    private static void forEachRow(Result result, Consumer<TimelineRow> action) {
        for (Result single : result.singles()) {
            try (var csv = new Csv(single.folder().resolve(RunFiles.TIMELINE), TimelineRow.HEADER, false)) {
                for (TimelineRow row = TimelineRow.next(csv); row != null; row = TimelineRow.next(csv)) {
                    action.accept(row);
                }
            }
        }
    }

    private void onRow(TimelineRow row) {
        Second second = row.second();
        long timeMs = second.middleMs();
        get(Track.P50_MS).add(timeMs, row.p50Us() / 1e3);
        get(Track.P99_MS).add(timeMs, row.p99Us() / 1e3);
        get(Track.MAX_MS).add(timeMs, row.maxUs() / 1e3);
        get(Track.LOST).add(timeMs, (double) second.lost());
        get(Track.SOCKET_DROPS).add(timeMs, (double) second.socketDrops());
        get(Track.CLIENTS).add(timeMs, (double) second.clients());
        if (second.lengthMs() >= RATE_LENGTH_MS_MIN) {
            get(Track.PLANNED_PER_S).add(timeMs, second.planned() * 1e3 / second.lengthMs());
            get(Track.SENT_PER_S).add(timeMs, second.sent() * 1e3 / second.lengthMs());
            get(Track.RECEIVED_PER_S).add(timeMs, second.received() * 1e3 / second.lengthMs());
            get(Track.CPU_CORES).add(timeMs, second.cpuCores());
        }
        if (!spans.isEmpty() && spans.getLast().phase() == second.phase()) {
            spans.add(new Span(second.phase(), spans.removeLast().startMs(), second.endMs()));
        } else if (spans.size() < SPANS_MAX) {
            spans.add(new Span(second.phase(), second.startMs(), second.endMs()));
        }
    }
}
