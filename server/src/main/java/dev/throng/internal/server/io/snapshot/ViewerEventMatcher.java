package dev.throng.internal.server.io.snapshot;

import dev.throng.internal.protocol.world.BitWriter;
import dev.throng.internal.protocol.world.ClientSchema;
import dev.throng.internal.protocol.world.EventTranslator;
import dev.throng.internal.protocol.world.WorldProtocol;
import dev.throng.internal.server.shared.frame.EntityIds;
import dev.throng.internal.server.shared.frame.EntityRecords;
import dev.throng.internal.server.shared.frame.ViewerEvents;
import dev.throng.internal.server.shared.frame.WorldFrame;
import dev.throng.net.Message;
import java.util.Arrays;
import org.agrona.collections.Int2IntHashMap;
import org.agrona.collections.IntArrayList;

/**
 * Finds the new {@link ViewerEvents} of the entities that a client has in view. An event gives its entity a new record,
 * so only the entities that an update has looked at anyway need checking. An I/O thread owns it, for all its worlds.
 */
final class ViewerEventMatcher {
    private static final int NONE = -1;

    /** The addresses of the indexed events, newest first. Most clients have the same ones to read, and share the index. */
    private final IntArrayList addresses = new IntArrayList();

    private final Int2IntHashMap oldestBySlot = new Int2IntHashMap(NONE);

    /** For each indexed event, the index of the next newer one with the same slot. */
    private final IntArrayList newerOfSlot = new IntArrayList();

    private final BitWriter message = new BitWriter();
    private final EventTranslator translator = new EventTranslator();
    private long indexedLogId;
    private long indexedNumber;
    private int[] matches = {};
    private int matchCount;

    /** Returns false if the frame has no event that the client has yet to be checked for. */
    boolean tryStart(SnapshotRecipient client, WorldFrame frame) {
        ViewerEvents events = frame.events;
        if (events == null) {
            return false;
        }
        SceneMessageOrder order = client.messages.order();
        if (client.progress.servedTick == EntityRecords.NEVER) {
            order.skipUpTo(events.earlierNumber);
        }
        int count = (int) (events.lastNumber - Math.max(order.checkedNumber(), events.expiredNumber));
        if (count > 0
                && (events.logId != indexedLogId || events.lastNumber != indexedNumber || count != addresses.size())) {
            index(events, frame.records.words, count);
        }
        if (count == 0) {
            order.onChecked(events.lastNumber);
        }
        matchCount = 0;
        return count > 0;
    }

    /** Notes the events of the listed handles' entities. A handle may be offered more than once. */
    void match(SnapshotRecipient client, HandleList list, WorldFrame frame) {
        ReplicationState known = client.known;
        long[] words = frame.records.words;
        for (int i = 0; i < list.count(); i++) {
            int handle = list.handle(i);
            int slot = known.slotPlusOne(handle) - 1;
            if (slot < 0 || (known.isLeaving(handle) && !known.isDespawned(handle))) {
                continue;
            }
            long localId = EntityIds.local(known.generation(handle), slot);
            for (int index = oldestBySlot.get(slot); index != NONE; index = newerOfSlot.getInt(index)) {
                int address = addresses.getInt(index);
                // The player's former server has shown them the events from before they came.
                if (words[address + ViewerEvents.ENTITY_LOCAL_ID] == localId
                        && words[address + ViewerEvents.SENT_TICK] >= client.firstTick) {
                    matches = matchCount < matches.length ? matches : Arrays.copyOf(matches, 2 * matchCount + 16);
                    matches[matchCount++] = index;
                }
            }
        }
    }

    /** Sends each matched event once, oldest first, and returns whether there was any. */
    boolean send(SnapshotRecipient client, WorldFrame frame, long nowNs) {
        long[] words = frame.records.words;
        Arrays.sort(matches, 0, matchCount);
        for (int i = matchCount - 1; i >= 0; i--) {
            if (i > 0 && matches[i] == matches[i - 1]) {
                continue;
            }
            int address = addresses.getInt(matches[i]);
            long tick = words[address + ViewerEvents.TICK];
            ViewerEvents.writeMessage(words, address, message.rewind(0));
            if (!client.locator.schema().isOwn && !tryTranslate(client.locator.schema())) {
                continue;
            }
            message.golomb(client.locator.world(), 0).golomb(tick, WorldProtocol.TICK_ORDER);
            if (words[address + ViewerEvents.IS_RELIABLE] != 0) {
                client.messages.addReliableEvent(indexedNumber - matches[i], tick, message.message());
            } else {
                client.messages.sendUnreliableEvent(tick, message.message(), nowNs);
            }
        }
        client.messages.order().onChecked(indexedNumber);
        return matchCount > 0;
    }

    /** Rewrites the message in the client's schema. Returns false if that has no such event. */
    private boolean tryTranslate(ClientSchema schema) {
        Message translated = translator.translate(message.message(), schema.toClient);
        if (translated == null) {
            return false;
        }
        message.rewind(0);
        for (int i = 0; i < translated.length(); i++) {
            message.bits(translated.byteAt(i), Byte.SIZE);
        }
        return true;
    }

    private void index(ViewerEvents events, long[] words, int count) {
        indexedLogId = events.logId;
        indexedNumber = events.lastNumber;
        addresses.clear();
        newerOfSlot.clear();
        oldestBySlot.clear();
        for (int index = 0, address = events.lastAddress; index < count; index++) {
            addresses.addInt(address);
            newerOfSlot.addInt(oldestBySlot.put(EntityIds.slot(words[address + ViewerEvents.ENTITY_LOCAL_ID]), index));
            address = (int) words[address + ViewerEvents.PREVIOUS_ADDRESS];
        }
    }
}
