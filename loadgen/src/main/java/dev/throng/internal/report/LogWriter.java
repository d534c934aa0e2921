package dev.throng.internal.report;

import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogWriter;
import org.jspecify.annotations.Nullable;

/** Writes an HdrHistogram interval log. It takes nanoseconds, which is what HdrHistogram's tools expect. */
final class LogWriter {
    private final HistogramLogWriter log;
    private final long baseMs;

    LogWriter(TextFile file, long baseMs) {
        this.baseMs = baseMs;
        log = new HistogramLogWriter(file.stream());
        log.outputLogFormatVersion();
        log.outputStartTime(baseMs);
        log.outputBaseTime(baseMs);
        log.outputLegend();
    }

    void write(@Nullable String tag, long startMs, long endMs, Histogram intervalNs) {
        // The library takes the tag from the histogram, which is the caller's.
        String callersTag = intervalNs.getTag();
        intervalNs.setTag(tag);
        log.outputIntervalHistogram((startMs - baseMs) / 1e3, (endMs - baseMs) / 1e3, intervalNs);
        intervalNs.setTag(callersTag);
    }
}
