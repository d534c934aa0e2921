package dev.throng.internal.server.io.snapshot;

import static dev.throng.internal.server.io.snapshot.ReplicationState.NEVER;

import dev.throng.internal.protocol.world.BitWriter;
import dev.throng.internal.protocol.world.ListDelta;
import dev.throng.internal.protocol.world.ListPart;
import dev.throng.internal.protocol.world.RecordFormat;
import dev.throng.internal.server.shared.frame.ListRecords;
import dev.throng.internal.server.shared.frame.WorldFrame;
import org.jspecify.annotations.Nullable;

/** Ends the record of an entity that has lists with a {@link ListPart}, or the lack of one. An I/O thread owns it. */
final class ListPartWriter {
    private final BitWriter delta = new BitWriter();
    private final ListPart part = new ListPart();

    /** Whose part the latest record has. */
    private @Nullable ListBaseline written;

    /** A short delta goes whatever the room, and so does one fragment of a long one. */
    void write(SnapshotRecipient client, int handle, WorldFrame frame, long tag, int roomBytes, BitWriter out) {
        ListBaselines lists = client.requireLists();
        ListBaseline baseline = lists.get(handle);
        // A client shows no entity before its lists, so a short first delta is repeated as the enter is.
        boolean isWanted = lists.isDue(baseline) || (baseline.ackedTick == NEVER && !baseline.isBlocked);
        if (baseline.held == null && isWanted) {
            int bytesMax = lists.canHold() ? ListDelta.BYTES_MAX : ListDelta.SHORT_BYTES_MAX;
            if (!tryEncode(frame, tag, client.formatOf(handle, tag), baseline, bytesMax)) {
                baseline.isBlocked = true;
            } else if (delta.lengthBytes() > ListDelta.SHORT_BYTES_MAX) {
                lists.hold(baseline, delta.message().toByteArray(), frame.tick);
            } else {
                written = baseline;
                writeEncoded(frame.tick, out);
                return;
            }
        }
        byte[] held = baseline.held;
        written = out.flag(baseline.hasUnsentFragments()) ? baseline : null;
        if (written != null && held != null) {
            part.setComplete(baseline.sentTick, held.length);
            baseline.chooseFragments(Math.max(1, roomBytes / ListPart.FRAGMENT_BYTES), part);
            part.write(frame.tick, out);
            for (int i = part.startByte(); i < part.endByte(); i++) {
                out.bits(held[i], Byte.SIZE);
            }
        }
    }

    /** The record that was just written stays in this packet. */
    void onAdded(SnapshotPacket packet) {
        if (written != null) {
            packet.addListPart(written, part);
        }
    }

    /**
     * Prepares what a despawned entity's final record is to carry for {@link #writeEncoded}. Returns false if the client
     * has acked it all, or if the delta would be long.
     */
    boolean tryEncodeFinal(SnapshotRecipient client, int handle, WorldFrame frame, long tag) {
        ListBaseline baseline = client.requireLists().get(handle);
        RecordFormat format = client.formatOf(handle, tag);
        return (baseline.ackedTick == NEVER || ListRecords.changedTick(frame.records, tag, format) > baseline.ackedTick)
                && tryEncode(frame, tag, format, baseline, ListDelta.SHORT_BYTES_MAX);
    }

    void writeEncoded(long tick, BitWriter out) {
        part.setComplete(tick, delta.lengthBytes());
        part.write(tick, out.bits(1, 1));
        out.append(delta, 0, delta.lengthBytes() * Byte.SIZE);
    }

    private boolean tryEncode(WorldFrame frame, long tag, RecordFormat format, ListBaseline baseline, int bytesMax) {
        return ListRecords.tryWriteDelta(frame.records, tag, format, baseline.ackedTick, bytesMax, delta.rewind(0));
    }
}
