package dev.throng.internal.server.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.sun.management.OperatingSystemMXBean;
import dev.throng.internal.base.SetupException;
import dev.throng.internal.server.tick.TickTimes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogWriter;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes each second's histograms to server.hlog, and its counts to server.csv. A failure ends the log but not the
 * server. An open log belongs to the log thread, which may wait for the disk.
 */
public final class ServerLog implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger("throng");
    private static final long BYTES_MAX = 1L << 30;
    private static final String HEADER = "time_ms,clients,kernel_drops,other_drops,cpu_cores,heap_bytes\n";
    private static final String KERNEL_DROP = "kernel_drop";

    /** The OS counts CPU time in steps of 10 ms or so, which would make a spike of a very short last row. */
    private static final long CPU_WINDOW_MIN_NS = MILLISECONDS.toNanos(100);

    private final OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    private final ByteArrayOutputStream lines = new ByteArrayOutputStream();
    private final HistogramLogWriter writer = new HistogramLogWriter(new PrintStream(lines, true, UTF_8));
    private final Histogram latenessNs = TickTimes.newHistogramNs();
    private final Histogram durationNs = TickTimes.newHistogramNs();
    private final GcPauses pauses = new GcPauses();
    private final LogFiles files;
    private final List<TickTimes> ticks;
    private final boolean countsKernelDrops;
    private Reading last = read(Map.of());
    private boolean closed;

    /** The clocks and the running totals at one moment. */
    private record Reading(long unixMs, long wallNs, long cpuNs, long kernelDropCount, long otherDropCount) {}

    private ServerLog(LogFiles files, List<TickTimes> ticks, boolean countsKernelDrops) {
        this.countsKernelDrops = countsKernelDrops;
        this.files = files;
        this.ticks = ticks;
    }

    /**
     * Starts a log in a folder, which is made if need be.
     *
     * @param countsKernelDrops if not, that column is left empty
     * @throws SetupException if the folder cannot be written
     */
    public static ServerLog open(Path folder, List<TickTimes> ticks, boolean countsKernelDrops) {
        return open(folder, ticks, countsKernelDrops, BYTES_MAX);
    }

    static ServerLog open(Path folder, List<TickTimes> ticks, boolean countsKernelDrops, long bytesMax) {
        try {
            var log = new ServerLog(new LogFiles(folder, bytesMax), ticks, countsKernelDrops);
            log.start();
            return log;
        } catch (IOException failure) {
            throw new SetupException(
                    "cannot write to " + folder + ": " + SetupException.explain(failure) + "; choose another --log-dir",
                    failure,
                    failure instanceof LogFiles.InUseException);
        }
    }

    /**
     * Records what has happened since the last call.
     *
     * @param drops the totals since the server started, by name
     */
    public void record(int clientCount, Map<String, Long> drops) {
        if (closed) {
            return;
        }
        Reading now = read(drops);
        latenessNs.reset();
        durationNs.reset();
        ticks.forEach(times -> times.moveRecentTo(latenessNs, durationNs));
        addLine("tick", durationNs, now);
        addLine("tick_lateness", latenessNs, now);
        addLine("gc_pause", pauses.takeRecentNs(), now);
        try {
            append(rowOf(clientCount, now));
        } catch (IOException failure) {
            LOG.error("the log in --log-dir ends here, and the server goes on: {}", SetupException.explain(failure));
            close();
        }
        last = now;
    }

    @Override
    public void close() {
        closed = true;
        pauses.close();
        try {
            files.close();
        } catch (IOException failure) {
            LOG.error("the log in --log-dir may be cut short: {}", SetupException.explain(failure));
        }
    }

    private void start() throws IOException {
        writer.outputLogFormatVersion();
        writer.outputStartTime(last.unixMs());
        writer.outputBaseTime(last.unixMs());
        writer.setBaseTime(last.unixMs());
        writer.outputLegend();
        try {
            append(HEADER);
        } catch (IOException failure) {
            close();
            throw failure;
        }
        pauses.listen();
    }

    private void addLine(String tag, Histogram valuesNs, Reading now) {
        if (valuesNs.getTotalCount() > 0) {
            valuesNs.setTag(tag);
            valuesNs.setStartTimeStamp(last.unixMs());
            valuesNs.setEndTimeStamp(now.unixMs());
            writer.outputIntervalHistogram(valuesNs);
        }
    }

    private String rowOf(int clientCount, Reading now) {
        return String.format(
                Locale.ROOT,
                "%d,%d,%s,%d,%.3f,%d\n",
                now.unixMs(),
                clientCount,
                countsKernelDrops ? Long.toString(now.kernelDropCount() - last.kernelDropCount()) : "",
                now.otherDropCount() - last.otherDropCount(),
                (double) (now.cpuNs() - last.cpuNs()) / Math.max(CPU_WINDOW_MIN_NS, now.wallNs() - last.wallNs()),
                ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
    }

    private void append(String tableLine) throws IOException {
        files.append(lines.toByteArray(), tableLine.getBytes(UTF_8));
        lines.reset();
    }

    private Reading read(Map<String, Long> drops) {
        long kernelCount = drops.getOrDefault(KERNEL_DROP, 0L);
        long allCount = drops.values().stream().mapToLong(Long::longValue).sum();
        long cpuNs = system.getProcessCpuTime();
        return new Reading(System.currentTimeMillis(), System.nanoTime(), cpuNs, kernelCount, allCount - kernelCount);
    }
}
