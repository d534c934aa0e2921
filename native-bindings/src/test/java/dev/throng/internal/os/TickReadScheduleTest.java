package dev.throng.internal.os;

import static dev.throng.internal.os.TickReadSchedule.EXTRA_READ_LEAD_NS;
import static dev.throng.internal.os.TickReadSchedule.LAST_READ_LEAD_NS;
import static dev.throng.internal.os.TickReadSchedule.UNSTAMPED_PERIOD_NS;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Follows the schedule on simulated time, under an even flow of packets. */
class TickReadScheduleTest {
    private static final long SECOND_NS = SECONDS.toNanos(1);
    private static final long END_NS = 4 * SECOND_NS;
    private static final long TICK_DURATION_NS = MICROSECONDS.toNanos(300);
    private static final int STOCK_BUFFER_BYTES = 212_992;

    private int tickRate = 20;
    private int bufferBytes = 4 << 20;
    private boolean stamps = true;
    private boolean hasHandOvers;

    /** The times of the reads from the second second on, when the schedule has learnt the rate. */
    private NavigableSet<Long> readsAt(long packetsPerSecond) {
        TickReadSchedule schedule = newSchedule();
        var reads = new TreeSet<Long>();
        long formerNs = 0;
        long tick = 1;
        for (long nowNs = 0; nowNs <= END_NS; ) {
            reads.add(nowNs);
            long count = nowNs * packetsPerSecond / SECOND_NS - formerNs * packetsPerSecond / SECOND_NS;
            schedule.onTurn((int) count, 0, nowNs);
            if (hasHandOvers) {
                schedule.onHandOver(nowNs);
            }
            schedule.onDrained(nowNs);
            formerNs = nowNs;
            long tickEndNs = deadlineNs(tick) + TICK_DURATION_NS;
            nowNs = Math.min(nowNs + schedule.gapNs(nowNs, stamps), tickEndNs);
            tick += nowNs == tickEndNs ? 1 : 0;
        }
        return reads.tailSet(SECOND_NS, true);
    }

    private TickReadSchedule newSchedule() {
        var schedule = new TickReadSchedule(0, tickRate, 0.5, 0);
        schedule.setReceiveBufferBytes(bufferBytes);
        return schedule;
    }

    private long deadlineNs(long tick) {
        return tick * SECOND_NS / tickRate;
    }

    private LongStream deadlinesNs() {
        return LongStream.range(tickRate + 1, 4L * tickRate).map(this::deadlineNs);
    }

    private static long longestGapNs(NavigableSet<Long> reads) {
        return reads.headSet(reads.last()).stream()
                .mapToLong(readNs -> reads.higher(readNs) - readNs)
                .max()
                .orElseThrow();
    }

    @ParameterizedTest
    @CsvSource({"400, true, 4", "4000, true, 4", "24000, true, 6", "400, false, 10", "24000, false, 12"})
    void aTickHasAFewReads(int packetsPerSecond, boolean stamps, int perTickMax) {
        this.stamps = stamps;
        assertThat(readsAt(packetsPerSecond)).hasSizeLessThanOrEqualTo(perTickMax * 3 * tickRate + 1);
    }

    @ParameterizedTest
    @CsvSource({"1, 400, true", "20, 24000, true", "30, 100000, false", "60, 400, false", "128, 24000, true"})
    void whatArrivesAMillisecondBeforeATickIsReadBeforeIt(int tickRate, int packetsPerSecond, boolean stamps) {
        this.tickRate = tickRate;
        this.stamps = stamps;
        NavigableSet<Long> reads = readsAt(packetsPerSecond);

        assertThat(LAST_READ_LEAD_NS).isLessThan(MILLISECONDS.toNanos(1));
        assertThat(deadlinesNs()).allMatch(deadlineNs -> reads.contains(deadlineNs - LAST_READ_LEAD_NS));
    }

    @Test
    void whatOtherThreadsHandOverIsCollectedAfterTheirLastRead() {
        hasHandOvers = true;
        NavigableSet<Long> reads = readsAt(4000);

        assertThat(deadlinesNs()).allMatch(deadlineNs -> reads.contains(deadlineNs - EXTRA_READ_LEAD_NS));
    }

    /** Linux grants twice the stated size, and charges 2,304 bytes for a short datagram. */
    @ParameterizedTest
    @CsvSource({"400", "24000", "100000"})
    void aStockBufferIsNeverMuchOverHalfFull(long packetsPerSecond) {
        bufferBytes = STOCK_BUFFER_BYTES;
        long heldBytes = longestGapNs(readsAt(packetsPerSecond)) * packetsPerSecond / SECOND_NS * 2304;

        assertThat(heldBytes).isLessThan(2 * STOCK_BUFFER_BYTES * 55 / 100);
    }

    @ParameterizedTest
    @CsvSource({"212992, 90, true", "212992, 1000, false", "212992, 10000, false", "4194304, 10000, true"})
    void aSmallBufferThatCouldNotHoldEveryClientsAnswerIsReadAtOnce(int bytes, int clients, boolean isScheduled) {
        bufferBytes = bytes;
        TickReadSchedule schedule = newSchedule();
        for (long tick = 0; tick < tickRate; tick++) {
            schedule.onTurn(clients, clients, deadlineNs(tick));
        }
        assertThat(schedule.isWorthFollowing(true)).isEqualTo(isScheduled);
    }

    @Test
    void withoutStampsTheWaitIsBoundedAndEveryClientIsSometimesReadAtOnce() {
        stamps = false;
        NavigableSet<Long> reads = readsAt(400);

        assertThat(longestGapNs(reads)).isLessThanOrEqualTo(UNSTAMPED_PERIOD_NS);
        for (long phaseNs = 0; phaseNs < deadlineNs(1); phaseNs += MICROSECONDS.toNanos(330)) {
            long leadNs = phaseNs;
            LongStream waitsNs = deadlinesNs()
                    .map(deadlineNs -> deadlineNs - leadNs)
                    .map(arrivalNs -> reads.ceiling(arrivalNs) - arrivalNs);
            assertThat(waitsNs.min().orElseThrow()).isLessThan(MICROSECONDS.toNanos(500));
        }
    }

    @Test
    void onlyABusyThreadWithABufferFollowsTheSchedule() {
        TickReadSchedule schedule = newSchedule();
        schedule.onTurn(4, 4, 0);
        assertThat(schedule.isWorthFollowing(true)).isFalse();

        schedule.onTurn(50, 0, 1);
        assertThat(schedule.isWorthFollowing(true)).isTrue();

        schedule.setReceiveBufferBytes(0);
        assertThat(schedule.isWorthFollowing(true)).isFalse();

        schedule.setReceiveBufferBytes(bufferBytes);
        schedule.onTurn(0, 0, SECOND_NS);
        assertThat(schedule.isWorthFollowing(true)).isFalse();
    }
}
