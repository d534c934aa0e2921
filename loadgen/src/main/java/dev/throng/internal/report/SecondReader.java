package dev.throng.internal.report;

import dev.throng.internal.io.SetupException;
import java.nio.file.Path;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Replays a run's folder, a second at a time, as {@link RunWriter#onSecond} was given it. */
final class SecondReader implements AutoCloseable {
    private final Path timelineFile;
    private final Csv timeline;
    private final LogReader latencyLog;
    private final LogReader detailsLog;
    private boolean hasLatency;
    private boolean hasDetails;
    private @Nullable Second next;
    private long clients;

    /** Opens the timeline first, because {@link Result#read} has already been through the logs. */
    SecondReader(Path folder) {
        timelineFile = folder.resolve(RunFiles.TIMELINE);
        timeline = new Csv(timelineFile, TimelineRow.HEADER, false);
        latencyLog = new LogReader(folder.resolve(RunFiles.LATENCY_LOG), false);
        detailsLog = new LogReader(folder.resolve(RunFiles.DETAILS_LOG), false);
    }

    void start() {
        hasLatency = latencyLog.advance();
        hasDetails = detailsLog.advance();
        advance();
    }

    @Nullable
    Second peek() {
        return next;
    }

    /** As of the last second that was taken. */
    long clients() {
        return clients;
    }

    /** Adds the histograms of the second that {@link #peek} gave, and moves on. */
    void take(Second second, Histogram recentNs, Histograms measured) {
        for (; hasLatency && latencyLog.endMs() <= second.endMs(); hasLatency = latencyLog.advance()) {
            measured.add(Measure.LATENCY, latencyLog.decode());
        }
        for (; hasDetails && detailsLog.endMs() <= second.endMs(); hasDetails = detailsLog.advance()) {
            if (detailsLog.tag().equals(RunFiles.TIMELINE_TAG)) {
                recentNs.add(detailsLog.decode());
            } else {
                Measure.withKey(detailsLog.tag()).ifPresent(measure -> measured.add(measure, detailsLog.decode()));
            }
        }
        clients = second.clients();
        advance();
    }

    @Override
    public void close() {
        timeline.close();
        latencyLog.close();
        detailsLog.close();
    }

    private void advance() {
        TimelineRow row = TimelineRow.next(timeline);
        next = row == null ? null : row.second();
        if (next == null && (hasLatency || hasDetails)) {
            throw new SetupException(timelineFile + " ends before the logs beside it do; was it copied whole?");
        }
    }
}
