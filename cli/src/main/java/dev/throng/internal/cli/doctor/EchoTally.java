package dev.throng.internal.cli.doctor;

import dev.throng.internal.report.model.NumberFormats;
import java.time.Duration;
import java.util.Locale;
import org.HdrHistogram.Histogram;

/** What the clients of one echo test have sent, and what has come back. */
final class EchoTally {
    private final Histogram roundTripsNs = new Histogram(2);
    private final long startNs = System.nanoTime();
    private final long playNs;
    private int unfinishedCount;
    private long sentCount;
    private long byteCount;
    private int faultCount;

    EchoTally(int clientCount, Duration playTime) {
        playNs = playTime.toNanos();
        unfinishedCount = clientCount;
    }

    /** The byte at a position of a client's data. It differs between clients, and its period is no buffer's size. */
    static byte patternAt(int client, long position) {
        return (byte) (position % 251 + 7L * client);
    }

    /** On a busy machine the clients send less, so that slowness is not taken for a hang. */
    boolean hasTimeForMore() {
        return System.nanoTime() - startNs < playNs;
    }

    void onSent() {
        sentCount++;
    }

    void onBytes(int count) {
        byteCount += count;
    }

    void onEchoed(long sentNs) {
        roundTripsNs.recordValue(System.nanoTime() - sentNs);
    }

    /** Something came back changed or twice, or a connection broke. */
    void onFault() {
        faultCount++;
    }

    void onClientFinished() {
        unfinishedCount--;
    }

    boolean isFinished() {
        return unfinishedCount == 0;
    }

    long byteCount() {
        return byteCount;
    }

    CheckResult toResult(String note, String fix) {
        String counts = roundTripsNs.getTotalCount() + " of " + sentCount + " came back";
        if (!isFinished() || faultCount > 0) {
            String faults = ", " + faultCount + " were damaged or broke off, and "
                    + NumberFormats.clients(unfinishedCount) + " stalled";
            return CheckResult.ofTest(false, counts + faults + note, fix);
        }
        return CheckResult.ok(counts
                + String.format(
                        Locale.ROOT,
                        ", p50 %.2f ms, p99 %.2f ms, %.1f MB/s",
                        roundTripsNs.getValueAtPercentile(50) / 1e6,
                        roundTripsNs.getValueAtPercentile(99) / 1e6,
                        byteCount * 1e3 / (System.nanoTime() - startNs))
                + note);
    }
}
