package dev.throng.internal.load.ledger;

import dev.throng.internal.protocol.channel.Time;

/**
 * A run's clock and its measured window, which all of its threads share. Times count from its making. The window is fixed
 * once, a little before it starts.
 */
public final class Timetable {
    private final long epochNs = System.nanoTime();
    private final long durationNs;
    private volatile long startNs = Time.NEVER;
    private volatile long stopNs = Time.NEVER;

    public Timetable(long durationNs) {
        this.durationNs = durationNs;
    }

    public long nowNs() {
        return of(System.nanoTime());
    }

    /** A {@link System#nanoTime} on this clock. */
    public long of(long nanoTime) {
        return nanoTime - epochNs;
    }

    public void startAt(long timeNs) {
        startNs = timeNs;
    }

    /** Ends the run early. One thread at a time. */
    public void stop() {
        stopNs = Math.min(stopNs, nowNs());
    }

    /** {@link Time#NEVER} until it is fixed. */
    public long startNs() {
        return startNs;
    }

    /** {@link Time#NEVER} unless the run was stopped. */
    public long stopNs() {
        return stopNs;
    }

    public long endNs() {
        long start = startNs;
        return Math.min(stopNs, start == Time.NEVER ? start : start + durationNs);
    }

    public boolean isMeasuring(long timeNs) {
        return timeNs >= startNs && timeNs < endNs();
    }

    /** How much of the time between two moments is in the window. */
    public long measuredNs(long fromNs, long toNs) {
        return Math.max(0, Math.min(toNs, endNs()) - Math.max(fromNs, startNs));
    }
}
