package dev.throng.internal.io.common;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.throng.internal.io.DatagramRoute;
import dev.throng.internal.io.IoFault;
import dev.throng.internal.io.TrafficCounter;
import dev.throng.internal.io.common.DatagramPool.Entry;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * One socket's datagrams that wait for room in the OS, oldest first. While any waits, every later one joins them, which
 * keeps their order. What finds the pool full, or no room in time, is dropped and counted. The driver's thread owns it.
 */
final class DatagramBacklog {
    /** On a link that stays overloaded, a longer wait would only add delay. */
    static final long WAIT_MAX_NS = MILLISECONDS.toNanos(250);

    /** Receives get their turn after this many sends. */
    static final int SENDS_PER_TURN_MAX = 128;

    private final BaseDriver driver;
    private @Nullable Entry head;
    private @Nullable Entry tail;

    DatagramBacklog(BaseDriver driver) {
        this.driver = driver;
    }

    boolean isEmpty() {
        return head == null;
    }

    void add(@Nullable DatagramRoute route, MemorySegment buffer, long offset, int lengthBytes) {
        Entry entry = driver.datagramPool.tryTake();
        if (entry == null) {
            driver.counters().increment(IoFault.SEND_FAILED);
            return;
        }
        driver.volume().increment(TrafficCounter.DELAYED_SENDS);
        if (route != null) {
            entry.route.set(route);
        }
        MemorySegment.copy(buffer, offset, entry.memory, 0, lengthBytes);
        entry.lengthBytes = lengthBytes;
        entry.sinceNs = System.nanoTime();
        if (tail == null) {
            head = entry;
        } else {
            tail.next = entry;
        }
        tail = entry;
    }

    /**
     * Sends a turn's worth, and returns false if the OS ran out of room. Only then does a datagram expire, so a thread
     * that was held up loses none for that.
     */
    boolean trySendSome(BaseUdpSocket socket) {
        for (int count = 0; count < SENDS_PER_TURN_MAX && head != null; count++) {
            Entry entry = head;
            if (!socket.trySendNow(socket.isConnected() ? null : entry.route, entry.memory, entry.lengthBytes)) {
                dropAddedBy(System.nanoTime() - WAIT_MAX_NS);
                return false;
            }
            remove(entry);
        }
        return true;
    }

    /** Drops the datagrams that were added at this time or before. */
    void dropAddedBy(long timeNs) {
        while (head != null && head.sinceNs - timeNs <= 0) {
            remove(head);
            driver.counters().increment(IoFault.SEND_FAILED);
        }
    }

    private void remove(Entry oldest) {
        head = oldest.next;
        if (head == null) {
            tail = null;
        }
        driver.datagramPool.recycle(oldest);
    }
}
