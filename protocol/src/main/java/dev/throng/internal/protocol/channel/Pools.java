package dev.throng.internal.protocol.channel;

import java.util.List;
import java.util.stream.IntStream;

/** What one thread's connections borrow while they have traffic, so that an idle one holds none of it. */
public final class Pools {
    private static final int SMALLEST_SHIFT = 6;
    private static final int SPARE_BYTES_PER_SIZE = 4 << 20;
    private static final int SPARE_RECORDS = 1 << 16;

    /** What the objects around a parcel's bytes take, roughly. */
    static final int OVERHEAD_BYTES = 128;

    final Pool<Fragment> fragments = new Pool<>(Fragment::new, SPARE_RECORDS);
    final Pool<SentPacket> packets = new Pool<>(SentPacket::new, SPARE_RECORDS);

    /** Used only within one call. */
    final Ack ack = new Ack();

    private final List<Pool<Parcel>> parcels = IntStream.rangeClosed(SMALLEST_SHIFT, shiftFor(Parcel.POOLED_BYTES_MAX))
            .mapToObj(shift -> new Pool<>(() -> new Parcel(new byte[1 << shift]), SPARE_BYTES_PER_SIZE >> shift))
            .toList();

    private long heldBytes;

    /** The memory in all connections' parcels. Nothing here refuses: the owner ends connections if it is too much. */
    public long heldBytes() {
        return heldBytes;
    }

    private static int shiftFor(int lengthBytes) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(lengthBytes, 1 << SMALLEST_SHIFT) - 1);
    }

    /** One connection's use of the parcels. */
    final class Account {
        private long ownBytes;

        long heldBytes() {
            return ownBytes;
        }

        /** An empty parcel, whose size is the next power of two. */
        Parcel take(int capacityBytes) {
            int shift = shiftFor(capacityBytes);
            Parcel parcel = capacityBytes > Parcel.POOLED_BYTES_MAX
                    ? new Parcel(new byte[1 << shift])
                    : parcels.get(shift - SMALLEST_SHIFT).take();
            parcel.length = 0;
            charge((long) parcel.bytes.length + OVERHEAD_BYTES);
            return parcel;
        }

        /** Takes over an array that is too long to be pooled. */
        Parcel adopt(byte[] bytes) {
            charge((long) bytes.length + OVERHEAD_BYTES);
            return new Parcel(bytes);
        }

        void give(Parcel parcel) {
            parcel.next = null;

            charge(-(long) parcel.bytes.length - OVERHEAD_BYTES);
            if (parcel.bytes.length <= Parcel.POOLED_BYTES_MAX) {
                parcels.get(shiftFor(parcel.bytes.length) - SMALLEST_SHIFT).give(parcel);
            }
        }

        private void charge(long bytes) {
            ownBytes += bytes;
            heldBytes += bytes;
        }
    }
}
