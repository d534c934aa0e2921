package dev.throng.internal.io.common;

import dev.throng.internal.io.DatagramRoute;
import dev.throng.internal.io.UdpSocket;
import dev.throng.internal.memory.NativeArena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The memory of one driver's {@link DatagramBacklog}s. It grows in slabs as the traffic first needs them, so a driver
 * whose sends always find room has none. The driver's thread owns it.
 */
public final class DatagramPool {
    public static final int DATAGRAMS_MAX = 8192;
    private static final int SLAB_DATAGRAMS = 64;

    /** One waiting datagram. Its payload is the start of {@link #memory}. */
    static final class Entry {
        final MemorySegment memory;
        final DatagramRoute route = new DatagramRoute();
        int lengthBytes;
        long sinceNs;

        @Nullable
        Entry next;

        private Entry(MemorySegment memory) {
            this.memory = memory;
        }
    }

    private final NativeArena arena;
    private @Nullable Entry firstFree;
    private int madeCount;
    private int takenCount;

    DatagramPool(NativeArena arena) {
        this.arena = arena;
    }

    @Nullable
    Entry tryTake() {
        if (firstFree == null && madeCount < DATAGRAMS_MAX) {
            grow();
        }
        Entry entry = firstFree;
        if (entry != null) {
            firstFree = entry.next;
            entry.next = null;
            takenCount++;
        }
        return entry;
    }

    void recycle(Entry entry) {
        addFree(entry);
        takenCount--;
    }

    boolean isInUse() {
        return takenCount > 0;
    }

    private void grow() {
        long entryBytes = UdpSocket.DATAGRAM_BYTES_MAX;
        MemorySegment slab = arena.tryAllocate(SLAB_DATAGRAMS * entryBytes);
        for (int i = 0; slab != null && i < SLAB_DATAGRAMS; i++) {
            addFree(new Entry(slab.asSlice(i * entryBytes, entryBytes)));
            madeCount++;
        }
    }

    private void addFree(Entry entry) {
        entry.next = firstFree;
        firstFree = entry;
    }
}
