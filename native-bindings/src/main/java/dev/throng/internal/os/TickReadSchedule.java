package dev.throng.internal.os;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

/**
 * Says when a thread that feeds a tick must next read its sockets. A wake-up costs more than a packet, and a game needs
 * no input before its next tick. So the thread reads just before each tick, and otherwise only as often as the socket's
 * buffer and the time left to read require. One thread owns the schedule, which has no clock.
 */
final class TickReadSchedule {
    /** The last read begins this long before a tick, so what arrived a millisecond before the tick makes it. */
    static final long LAST_READ_LEAD_NS = MICROSECONDS.toNanos(900);

    /** A read this long before a tick limits what misses the tick, if the OS is late to run the last read. */
    private static final long EARLY_READ_LEAD_NS = MILLISECONDS.toNanos(4);

    /** One more read collects what other threads hand over in their last, and pays for itself in heavy traffic. */
    static final long EXTRA_READ_LEAD_NS = MICROSECONDS.toNanos(400);

    /** The longest that a step of a login waits. It is also half of the time for which an ack may be held. */
    static final long GAP_MAX_NS = MILLISECONDS.toNanos(30);

    /**
     * Where a packet's time of arrival is the time of its read, reads are this far apart at most. The period does not
     * divide a tick's. So each client's packets are now and then read at once, and its least round trip is true.
     */
    static final long UNSTAMPED_PERIOD_NS = MICROSECONDS.toNanos(7300);

    private static final long GAP_MIN_NS = MICROSECONDS.toNanos(500);

    /** The time allowed for reading one packet. It is several times the usual cost, to allow for bursts. */
    private static final long PACKET_ALLOWANCE_NS = MICROSECONDS.toNanos(15);

    /** What Linux charges a short datagram from a typical network card. It grants twice the size that it reports. */
    private static final int DATAGRAM_CHARGE_BYTES = 2304;

    /** The buffer always has room for traffic that starts at this rate without warning: 5,000 packets a second. */
    private static final double SUDDEN_PACKETS_PER_NS = 5e-6;

    /** 10,000 packets a second. */
    private static final double HEAVY_PACKETS_PER_NS = 1e-5;

    /**
     * Clients answer a tick together, so a buffer smaller than this must hold all of a tick's packets at once. This one
     * lasts for milliseconds at any rate that a thread can read.
     */
    private static final int LARGE_BUFFER_BYTES = 2 << 20;

    private static final long PEAK_SPAN_MIN_NS = MILLISECONDS.toNanos(1);
    private static final long PEAK_MEMORY_NS = MILLISECONDS.toNanos(250);
    private static final long LOAD_PERIOD_NS = MILLISECONDS.toNanos(100);
    private static final long HAND_OVER_MEMORY_NS = SECONDS.toNanos(2);
    private static final long NS_PER_SECOND = SECONDS.toNanos(1);

    /** With fewer events than this for each tick and gap, waking for each event is as cheap. */
    private static final int QUIET_EVENTS_PER_TICK = 4;

    private final long epochNs;
    private final int tickRate;
    private final double packetAllowanceNs;

    /** How many datagrams fill half of the socket's buffer. */
    private int batchMax;

    private long periodStartNs;
    private long periodEventCount;
    private long formerPeriodEventCount;
    private long periodPacketCount;
    private long formerPeriodPacketCount;
    private long batchStartNs;
    private long batchCount;
    private double peakPacketsPerNs;
    private long handOversEndNs;

    /** All of a server's threads read at the same times. So each counts on only its share of half the processors. */
    TickReadSchedule(long epochNs, int tickRate, double threadsPerProcessor, long nowNs) {
        this.epochNs = epochNs;
        this.tickRate = tickRate;
        packetAllowanceNs = PACKET_ALLOWANCE_NS * Math.max(1, 2 * threadsPerProcessor);
        periodStartNs = nowNs;
        batchStartNs = nowNs;
        handOversEndNs = nowNs;
    }

    /** Takes the size that the OS granted. Until then, and with almost no buffer, reads are never put off. */
    void setReceiveBufferBytes(int bytes) {
        batchMax = bytes / DATAGRAM_CHARGE_BYTES;
    }

    /** Counts a turn's packets, and the other work that could each have woken the thread. */
    void onTurn(int packetCount, int otherWork, long nowNs) {
        long elapsedNs = nowNs - periodStartNs;
        if (elapsedNs >= LOAD_PERIOD_NS) {
            formerPeriodEventCount = periodEventCount * LOAD_PERIOD_NS / elapsedNs;
            formerPeriodPacketCount = periodPacketCount * LOAD_PERIOD_NS / elapsedNs;
            periodEventCount = 0;
            periodPacketCount = 0;
            periodStartNs = nowNs;
        }
        periodEventCount += packetCount + otherWork;
        periodPacketCount += packetCount;
        batchCount += packetCount;
    }

    /** Another thread has read a datagram for this one. */
    void onHandOver(long nowNs) {
        periodEventCount++;
        batchCount++;
        handOversEndNs = nowNs + HAND_OVER_MEMORY_NS;
    }

    /** A read has found the sockets empty, which ends a batch. */
    void onDrained(long readNs) {
        long spanNs = Math.max(readNs - batchStartNs, PEAK_SPAN_MIN_NS);
        double keptShare = Math.max(0, 1 - (double) spanNs / PEAK_MEMORY_NS);
        peakPacketsPerNs = Math.max(keptShare * peakPacketsPerNs, (double) batchCount / spanNs);
        batchStartNs = readNs;
        batchCount = 0;
    }

    /** Whether reading by the schedule is safe, and wakes the thread less often than waiting on the sockets. */
    boolean isWorthFollowing(boolean stampsArrivals) {
        long quietPerSecond = (long) QUIET_EVENTS_PER_TICK * tickRate
                + NS_PER_SECOND / (stampsArrivals ? GAP_MAX_NS : UNSTAMPED_PERIOD_NS);
        return Math.max(periodEventCount, formerPeriodEventCount) * NS_PER_SECOND > quietPerSecond * LOAD_PERIOD_NS
                && batchMax >= SUDDEN_PACKETS_PER_NS * GAP_MIN_NS
                && holdsABurst();
    }

    private boolean holdsABurst() {
        long packetsPerSecond = Math.max(periodPacketCount, formerPeriodPacketCount) * NS_PER_SECOND / LOAD_PERIOD_NS;
        return batchMax >= LARGE_BUFFER_BYTES / DATAGRAM_CHARGE_BYTES || packetsPerSecond <= (long) batchMax * tickRate;
    }

    /** How long after the read that began at {@code readNs} the next one is due. */
    long gapNs(long readNs, boolean stampsArrivals) {
        long untilTickNs = untilTickNs(readNs);
        boolean wantsExtraRead = handOversEndNs - readNs > 0 || peakPacketsPerNs > HEAVY_PACKETS_PER_NS;
        if (untilTickNs > EXTRA_READ_LEAD_NS && untilTickNs <= LAST_READ_LEAD_NS && wantsExtraRead) {
            return untilTickNs - EXTRA_READ_LEAD_NS;
        }
        if (untilTickNs <= LAST_READ_LEAD_NS) {
            untilTickNs += untilTickNs(readNs + untilTickNs);
        }
        double readableNs = untilTickNs / (1 + peakPacketsPerNs * packetAllowanceNs);
        double bufferedNs = batchMax / Math.max(peakPacketsPerNs, SUDDEN_PACKETS_PER_NS);
        long gapMaxNs = stampsArrivals
                ? GAP_MAX_NS
                : UNSTAMPED_PERIOD_NS - Math.floorMod(readNs - epochNs, UNSTAMPED_PERIOD_NS);
        long gapNs = Math.min(Math.max((long) Math.min(readableNs, bufferedNs), GAP_MIN_NS), gapMaxNs);
        long leadNs = untilTickNs > 2 * EARLY_READ_LEAD_NS ? EARLY_READ_LEAD_NS : LAST_READ_LEAD_NS;
        return Math.min(gapNs, untilTickNs - leadNs);
    }

    /** The time to the first deadline after {@code nowNs}. Every second since the epoch begins with a tick. */
    private long untilTickNs(long nowNs) {
        long intoSecondNs = Math.floorMod(nowNs - epochNs, NS_PER_SECOND);
        long nextIndex = Math.ceilDiv((intoSecondNs + 1) * tickRate, NS_PER_SECOND);
        return nextIndex * NS_PER_SECOND / tickRate - intoSecondNs;
    }
}
