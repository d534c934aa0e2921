package dev.throng.internal.cluster.handoff;

import java.util.function.IntUnaryOperator;

/**
 * The slots that are due for a visit, but may be too many for one tick. Each tick goes on from where the last stopped, so
 * no slot waits for more than one pass. It belongs to the tick thread.
 */
final class PacedSlots {
    private static final int TICK_VISITS_MAX = 8192;

    /** A tick makes no further visit once its visits have written this many records for other servers. */
    private static final int TICK_RECORDS_MAX = 2048;

    final SlotSet due = new SlotSet();

    private int nextSlot = SlotSet.END;

    /** Makes a tick's share of the visits. A visit returns how many records it wrote, and may put its slot back. */
    void visitSome(IntUnaryOperator visit) {
        int slot = nextSlot == SlotSet.END ? due.first() : nextSlot;
        int recordCount = 0;
        for (int i = 0; slot != SlotSet.END && i < TICK_VISITS_MAX && recordCount < TICK_RECORDS_MAX; i++) {
            if (due.remove(slot)) {
                recordCount += visit.applyAsInt(slot);
            }
            slot = due.after(slot);
        }
        nextSlot = slot;
    }
}
