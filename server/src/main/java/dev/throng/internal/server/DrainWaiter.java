package dev.throng.internal.server;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.throng.internal.server.shared.HeapReserve;
import dev.throng.internal.server.spi.Cluster;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Blocks the stopping thread while a cluster's server, which already admits nobody new, hands over what it has. */
record DrainWaiter(Cluster cluster, HeapReserve heap, TickShutdown ticks) {
    private static final long POLL_NS = MILLISECONDS.toNanos(20);

    /** Returns whether the drain is done. It cannot get done on a full heap, or with a tick thread stuck or dead. */
    boolean await(BooleanSupplier givesUp) {
        try {
            while (!heap.isExhausted() && ticks.areTicksRunning() && !givesUp.getAsBoolean()) {
                if (cluster.isDrained()) {
                    return true;
                }
                LockSupport.parkNanos(POLL_NS);
            }
        } catch (OutOfMemoryError _) {
            // The last saves must still be made.
        }
        return false;
    }

    /** For a stop that has a time limit, such as that of a server that has failed. Instances get no time to finish. */
    void awaitBriefly() {
        cluster.setDrainTimeout(Duration.ZERO);
        long endNs = System.nanoTime() + Cluster.DRAIN_PATIENCE.toNanos();
        await(() -> System.nanoTime() - endNs >= 0);
    }
}
