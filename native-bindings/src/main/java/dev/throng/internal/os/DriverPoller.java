package dev.throng.internal.os;

import dev.throng.internal.io.SleepListener;
import dev.throng.internal.io.SocketDriver;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Takes turns between a driver and the work above it, and sleeps when neither has any. A thread that answers at once,
 * or has little traffic, waits on its sockets. A busy thread that feeds a tick parks instead, so that no packet wakes
 * it, and reads when its {@link TickReadSchedule} says. One thread owns the poller, except where a method says so.
 */
public final class DriverPoller implements AutoCloseable {
    /** A driver's poll that handles this many events may have left more. */
    private static final int BACKLOG_EVENTS = 32;

    /** The same for datagrams, which need their own limit since one socket's datagrams are a single event. */
    private static final int BACKLOG_ARRIVALS = 128;

    /** After a park, the backlog is read before any timer runs, or an ack that has arrived could count as lost. */
    private static final int POLLS_AFTER_PARK_MAX = 16;

    /** The work above the driver. */
    public interface Work {
        /** Does a bounded piece of whatever waits, and returns zero if nothing did. */
        int poll();

        /** How long the work can do without a poll, if nothing has news. */
        long idleNs();

        /** How long the work can do without a poll, while packets gather unread. */
        long batchingNsMax();
    }

    private final SocketDriver driver;
    private final boolean spins;
    private final @Nullable TickReadSchedule schedule;
    private final AtomicLong wakeUpCount = new AtomicLong();
    private volatile @Nullable Thread parkedThread;
    private volatile boolean wakeUpPending;
    private @Nullable PreciseParker parker;
    private SleepListener sleepListener = SleepListener.NONE;
    private boolean isBatching;
    private boolean mayHaveMore;

    /** When the latest turn began to read, if there is a schedule. */
    private long readNs;

    private DriverPoller(SocketDriver driver, boolean spins, @Nullable TickReadSchedule schedule) {
        this.driver = driver;
        this.spins = spins;
        this.schedule = schedule;
    }

    /** A poller that wakes for every packet. */
    public static DriverPoller immediate(SocketDriver driver) {
        return new DriverPoller(driver, false, null);
    }

    /** A poller that never sleeps. */
    public static DriverPoller spinning(SocketDriver driver) {
        return new DriverPoller(driver, true, null);
    }

    /**
     * A poller that feeds ticks.
     *
     * @param epochNs the {@link System#nanoTime} from which the ticks' deadlines count
     * @param threadCount how many threads feed those ticks
     */
    public static DriverPoller forTicks(SocketDriver driver, long epochNs, int tickRate, int threadCount) {
        double threadsPerProcessor = (double) threadCount / Runtime.getRuntime().availableProcessors();
        return new DriverPoller(
                driver, false, new TickReadSchedule(epochNs, tickRate, threadsPerProcessor, System.nanoTime()));
    }

    /** Takes the size that the OS granted the UDP socket. Until then, the poller wakes for every packet. */
    public void setReceiveBufferBytes(int bytes) {
        if (schedule != null) {
            schedule.setReceiveBufferBytes(bytes);
        }
    }

    /** Tells a listener of the sleep before each turn. A turn that follows at once has a sleep of no length. */
    public void setSleepListener(SleepListener listener) {
        sleepListener = listener;
        driver.setSleepListener(listener);
    }

    /** Notes that the work has taken a datagram that another thread's driver read. */
    public void onHandOver() {
        if (schedule != null) {
            schedule.onHandOver(readNs);
        }
    }

    /** Sleeps if the last turn left nothing to do, and then takes one turn. */
    public void runOnce(Work work) {
        long timeoutNs = 0;
        int pollsLeft = 1;
        boolean maySleep = !mayHaveMore && !spins;
        if (maySleep && (schedule == null || !isBatching)) {
            timeoutNs = work.idleNs();
            countWakeUpAfter(timeoutNs);
        }
        if (timeoutNs <= 0) {
            sleepListener.onSleep();
            if (maySleep && schedule != null && isBatching) {
                parkUntilDue(schedule, work);
                pollsLeft = POLLS_AFTER_PARK_MAX;
            }
            sleepListener.onWake();
        }
        takeTurn(work, timeoutNs, pollsLeft);
    }

    /** Ends the current or the next sleep, after which the thread sees what the caller wrote. Any thread. */
    public void wakeUp() {
        wakeUpPending = true;
        Thread parked = parkedThread;
        if (parked == null) {
            driver.wakeUp();
        } else {
            LockSupport.unpark(parked);
        }
    }

    /** How often the thread has slept. Any thread. */
    public long wakeUpCount() {
        return wakeUpCount.get();
    }

    @Override
    public void close() {
        if (parker != null) {
            parker.close();
        }
    }

    private void takeTurn(Work work, long timeoutNs, int pollsMax) {
        if (schedule != null) {
            readNs = System.nanoTime();
        }
        long formerCount = driver.arrivalCount();
        int driverWork = 0;
        boolean hasBacklog = true;
        for (int poll = 0; poll < pollsMax && hasBacklog; poll++) {
            long countBefore = driver.arrivalCount();
            driverWork = driver.poll(timeoutNs);
            hasBacklog = driverWork >= BACKLOG_EVENTS || driver.arrivalCount() - countBefore >= BACKLOG_ARRIVALS;
        }
        if (wakeUpPending) {
            wakeUpPending = false;
        }
        int ownWork = work.poll();
        if (schedule != null) {
            schedule.onTurn((int) (driver.arrivalCount() - formerCount), ownWork, readNs);
            isBatching = schedule.isWorthFollowing(driver.stampsArrivals());
        }
        // A wait on the sockets ends at once if they hold more. A park does not, so it needs them empty.
        mayHaveMore = ownWork > 0 || hasBacklog || (isBatching && driverWork > 0);
    }

    private void parkUntilDue(TickReadSchedule reads, Work work) {
        reads.onDrained(readNs);
        long dueNs = readNs + reads.gapNs(readNs, driver.stampsArrivals());
        long durationNs = Math.min(dueNs - System.nanoTime(), work.batchingNsMax());
        durationNs = Math.min(durationNs, driver.untilSendRetryNs());
        if (parker == null) {
            parker = new PreciseParker();
        }
        // This thread writes one field and reads the other, and wakeUp does the reverse. So one sees the other.
        parkedThread = Thread.currentThread();
        if (durationNs > 0 && !wakeUpPending) {
            parker.park(durationNs);
            countWakeUpAfter(durationNs);
        }
        parkedThread = null;
    }

    private void countWakeUpAfter(long sleepNs) {
        if (sleepNs > 0) {
            wakeUpCount.setRelease(wakeUpCount.getPlain() + 1);
        }
    }
}
