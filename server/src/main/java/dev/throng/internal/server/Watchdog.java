package dev.throng.internal.server;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.throng.internal.server.shared.HeapReserve;
import dev.throng.internal.server.shared.WatchedThread;
import dev.throng.internal.server.tick.TickWorker;
import dev.throng.internal.server.tick.world.HostedAdmin;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The thread that finds stuck threads and an exhausted heap, and fails the server for them.
 *
 * <p>A stall is counted in the watchdog's own wake-ups, one a second, and not by the clock. So whatever halts the whole
 * process, such as SIGSTOP, a suspended machine or a long collection, counts as one second.
 */
final class Watchdog implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger("throng");

    /** A thread counts as stuck after this long without progress. */
    static final int PATIENCE_SECONDS = 5;

    /** How long the tick threads get to pause on a full heap, before the watchdog goes on without them. */
    private static final int PAUSE_SECONDS_MAX = 2;

    /** One thread's progress. The watchdog's thread writes it, and any thread may read the volatile fields. */
    private static final class Watch {
        final WatchedThread subject;
        volatile long progress;
        volatile long stalledSeconds;

        /** Since the stall began, or since a debugger was last seen. */
        long undebuggedSeconds;

        Watch(WatchedThread subject) {
            this.subject = subject;
            progress = subject.progress().getAsLong();
        }

        long stalledSecondsNow() {
            return subject.progress().getAsLong() == progress ? stalledSeconds : 0;
        }

        boolean exceeds(long seconds, long limit) {
            return seconds >= limit + subject.idleSeconds();
        }

        String describe(long seconds) {
            return subject.name() + " has been stuck for " + seconds + " s";
        }
    }

    private final List<Watch> watches = new CopyOnWriteArrayList<>();
    private final List<TickWorker> ticks;
    private final HeapReserve heap;
    private final CompletableFuture<Throwable> failure;
    private volatile long stallTimeoutSeconds = Server.DEFAULT_STALL_TIMEOUT.toSeconds();
    private volatile boolean isServerStopping;
    private volatile boolean stopping;
    private volatile @Nullable Thread thread;
    private volatile @Nullable AllocationWaiter allocationWaiter;
    private final AtomicLong rounds = new AtomicLong();
    private int exhaustedSeconds;

    Watchdog(List<TickWorker> ticks, HeapReserve heap, CompletableFuture<Throwable> failure) {
        this.ticks = ticks;
        this.heap = heap;
        this.failure = failure;
    }

    void watch(WatchedThread subject) {
        watches.add(new Watch(subject));
    }

    /** Prepares for a full heap while there is still room. */
    void reserveHeap() {
        allocationWaiter = new AllocationWaiter();
        heap.allocate();
    }

    /** Whether the heap is full and this thread has yet to free the reserve. Any thread. */
    boolean isHoldingReserve() {
        Thread own = thread;
        return heap.wasFoundExhausted() && !heap.isReleased() && own != null && own.isAlive();
    }

    void setStallTimeout(Duration timeout) {
        stallTimeoutSeconds = Math.ceilDiv(timeout.toMillis(), 1000);
    }

    /**
     * What is wrong with the heap, a thread or a world, or null. Any thread may call this, and it never blocks. Failing
     * saves are left out, since they also keep players from moving to another server.
     */
    @Nullable
    String problem() {
        if (heap.wasFoundExhausted()) {
            return "out of memory";
        }
        for (Watch watch : watches) {
            long seconds = watch.stalledSecondsNow();
            if (watch.exceeds(seconds, PATIENCE_SECONDS)) {
                return watch.describe(seconds);
            }
        }
        for (TickWorker tick : ticks) {
            for (HostedAdmin world : tick.admins()) {
                String problem = world.problem();
                if (problem != null) {
                    return problem;
                }
            }
        }
        return null;
    }

    /** For how long the loop that began on this thread has made no progress. Any thread. */
    long stalledSeconds(Thread first) {
        for (Watch watch : watches) {
            if (watch.subject.thread().equals(first)) {
                return watch.stalledSecondsNow();
            }
        }
        return 0;
    }

    long rounds() {
        return rounds.get();
    }

    /** From now on stalls are only measured, since threads are ending and the stop has its own time limit. */
    void onServerStopping() {
        isServerStopping = true;
    }

    void stop() {
        stopping = true;
        LockSupport.unpark(thread);
    }

    @Override
    public void run() {
        thread = Thread.currentThread();
        while (!stopping) {
            try {
                checkHeap();
                watches.forEach(this::check);
            } catch (OutOfMemoryError _) {
                // The next call of checkHeap handles the shortage.
            }
            rounds.incrementAndGet();
            long wakeNs = System.nanoTime() + SECONDS.toNanos(1);
            while (!stopping && wakeNs - System.nanoTime() > 0) {
                LockSupport.parkNanos(wakeNs - System.nanoTime());
            }
        }
    }

    /** Fails the server if the heap is full. Nothing is allocated until the reserve has been freed. */
    private void checkHeap() {
        if (!heap.isExhausted()) {
            heap.renewMargin();
            return;
        }
        boolean arePaused = true;
        for (int index = 0; index < ticks.size(); index++) {
            arePaused &= ticks.get(index).isPaused();
        }
        if (arePaused || exhaustedSeconds++ >= PAUSE_SECONDS_MAX) {
            AllocationWaiter waiter = allocationWaiter;
            if (waiter != null && !heap.isReleased()) {
                waiter.awaitQuiet();
            }
            heap.release();
            fail("out of memory: the heap of " + (Runtime.getRuntime().maxMemory() >> 20)
                    + " MiB is full; raise -Xmx in THRONG_JAVA_OPTS, or look for a leak in the game");
        }
    }

    private void check(Watch watch) {
        long progress = watch.subject.progress().getAsLong();
        long seconds = progress == watch.progress ? watch.stalledSeconds + 1 : 0;
        watch.stalledSeconds = seconds;
        watch.progress = progress;
        if (isServerStopping || !watch.exceeds(seconds, PATIENCE_SECONDS)) {
            watch.undebuggedSeconds = seconds;
            return;
        }
        if (!watch.exceeds(seconds - 1, PATIENCE_SECONDS)) {
            LOG.error("{} has been stuck for {} s", watch.subject.name(), seconds, stackOf(watch.subject.thread()));
        }
        if (watch.subject.isVital()) {
            watch.undebuggedSeconds = DebuggerDetector.isActive() ? 0 : watch.undebuggedSeconds + 1;
            if (watch.exceeds(watch.undebuggedSeconds, stallTimeoutSeconds)) {
                fail(watch.describe(seconds) + ", which is the limit of --stall-timeout");
            }
        }
    }

    private void fail(String reason) {
        if (!failure.isDone()) {
            failure.complete(new ServerFailure(reason));
        }
    }

    static Throwable stackOf(Thread stuck) {
        var place = new Throwable("where " + stuck.getName() + " is");
        place.setStackTrace(stuck.getStackTrace());
        return place;
    }
}
