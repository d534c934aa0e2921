package dev.throng.internal.server.io.snapshot;

import static dev.throng.internal.protocol.world.WorldProtocol.AVATAR;
import static dev.throng.internal.protocol.world.WorldProtocol.MEMBER;
import static dev.throng.internal.protocol.world.WorldProtocol.OTHERS;
import static dev.throng.internal.protocol.world.WorldProtocol.OWNED;
import static java.lang.Double.doubleToRawLongBits;

import dev.throng.internal.protocol.world.WorldProtocol;
import dev.throng.internal.server.io.interest.EntitiesInRange;
import dev.throng.internal.server.io.interest.InterestFinder;
import dev.throng.internal.server.shared.frame.EntityRecords;
import dev.throng.internal.server.shared.frame.EntityTag;
import dev.throng.internal.server.shared.frame.ViewSettings;
import dev.throng.internal.server.shared.frame.Viewpoint;
import dev.throng.internal.server.shared.frame.WorldFrame;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * Brings a client's handles up to a frame, and lists the entities that are due to be sent. An I/O thread owns it, for
 * all its worlds.
 *
 * <p>Every entity in view is classified by arithmetic on its tag and its handle's state, with no branch. Only the few
 * that have entered, left or changed are then looked at.
 */
final class InterestUpdater {
    /** The entities that the indexes of the latest update refer to. */
    final EntitiesInRange found;

    private final HandleIndex handles = new HandleIndex();
    private final ClientAudiences audiences = new ClientAudiences();
    private final ViewerEventMatcher events = new ViewerEventMatcher();
    private final ViewSelector selector;
    private final DueUpdates due;
    private final HandleList owned = new HandleList();
    private final HandleList changed = new HandleList();
    private final HandleList entering = new HandleList();
    private final HandleList lost = new HandleList();

    /** For each handle, 1 if its entity is in range or owned. Between updates all are 0. */
    private final byte[] seen = new byte[WorldProtocol.HANDLES_MAX + 1];

    /** For each handle, whether its entity is owned. Between updates none is. */
    private final boolean[] isOwned = new boolean[WorldProtocol.HANDLES_MAX];

    /** Keeps the compiler from removing the reads of {@link #preloadRecords}. */
    @SuppressWarnings("UnusedVariable")
    private long preloaded;

    InterestUpdater(ViewSettings settings, Consumer<Throwable> faults, Runnable onViewFull) {
        selector = new ViewSelector(settings, handles, audiences, faults, onViewFull);
        found = selector.found;
        due = new DueUpdates(settings.views, found, handles);
    }

    /** The result is valid until the next call. */
    HandleList update(SnapshotRecipient client, InterestFinder finder, WorldFrame frame, Viewpoint viewpoint) {
        ReplicationState known = client.known;
        int passedTicks = known.advanceTo(frame.tick);
        if (audiences.start(client, frame)) {
            // Any entity in view may have another role now.
            passedTicks = EntityTag.AGE_LIMIT;
        }
        handles.start(known, frame.slotCount);
        selector.select(client, finder, frame, viewpoint);
        due.start(client, viewpoint);
        keepOwned(client, frame.records, viewpoint);
        classifyFound(known, viewpoint.ownedCount, frame.tick, passedTicks);
        preloadRecords(changed, frame.records);
        preloadRecords(entering, frame.records);
        loseUnseen(client, finder, frame, viewpoint);
        // The avatar goes first, so that it is in the packet that confirms the input.
        for (int i = 0; i < owned.count(); i++) {
            due.review(client, owned.handle(i), owned.index(i), frame);
        }
        for (int i = 0; i < lost.count(); i++) {
            due.addLeave(lost.handle(i));
        }
        reviewChanged(client, frame);
        admit(client, frame);
        return due.finish(known, frame);
    }

    /** Sends the client the new events of the entities that the latest update has left in its view, or seen despawn. */
    void sendViewerEvents(SnapshotRecipient client, WorldFrame frame, Viewpoint viewpoint, long nowNs) {
        if (!events.tryStart(client, frame)) {
            return;
        }
        events.match(client, owned, frame);
        events.match(client, changed, frame);
        events.match(client, due.list, frame);
        if (events.send(client, frame, nowNs)) {
            client.messages.addTicksTo(viewpoint);
            due.addPutOffChanges(client.known, frame.records);
        }
    }

    /** An owned entity waits for a handle only if leaves that are yet to be acked have taken all the spare ones. */
    private void keepOwned(SnapshotRecipient client, EntityRecords records, Viewpoint viewpoint) {
        ReplicationState known = client.known;
        owned.start(viewpoint.ownedCount);
        for (int index = 0; index < viewpoint.ownedCount; index++) {
            long tag = found.tag(index);
            if (!client.locator.schema().hasKind(EntityTag.kindIndex(tag))) {
                continue;
            }
            int role = found.entry(index) == viewpoint.avatarEntry ? AVATAR : OWNED;
            int handle = handles.find(known, EntityTag.slot(tag));
            if (handle < 0 && known.usedCount() < WorldProtocol.HANDLES_MAX) {
                handle = add(known, tag, role, records);
            } else if (handle < 0) {
                continue;
            } else if (!known.isCurrent(handle, records.generation(tag), role)) {
                enter(known, handle, tag, role, records);
            }
            owned.add(handle, index);
            isOwned[handle] = true;
            seen[handle] = 1;
        }
    }

    /** Marks the handles of the entities in range as seen, and fills {@link #changed} and {@link #entering}. */
    private void classifyFound(ReplicationState known, int first, long tick, int passedTicks) {
        changed.start(found.count());
        entering.start(found.count());
        int changedCount = 0;
        int unknownCount = 0;
        for (int index = first; index < found.count(); index++) {
            long tag = found.tag(index);
            int slot = EntityTag.slot(tag);
            int handle = handles.candidate(known, slot);
            int holds = known.holds(handle, slot);
            int isRecent = (EntityTag.age(tag, tick) - passedTicks) >>> 31;
            changed.set(changedCount, handle, index);
            changedCount += known.needsReview(handle, isRecent) & holds;
            seen[handle] |= (byte) holds;
            entering.set(unknownCount, 0, index);
            unknownCount += holds ^ 1;
        }
        changed.setCount(changedCount);
        int enteringCount = 0;
        for (int i = 0; i < unknownCount; i++) {
            int index = entering.index(i);
            entering.set(enteringCount, 0, index);
            enteringCount += isWithinAura(index);
        }
        entering.setCount(enteringCount);
    }

    private int isWithinAura(int index) {
        return (int) (~doubleToRawLongBits(found.auraSquared(index) - found.distanceSquared(index)) >>> 63);
    }

    /** Waits for the cache misses of all the records at once. See {@link SnapshotWriter#preload}. */
    private void preloadRecords(HandleList list, EntityRecords records) {
        long sum = 0;
        for (int i = 0; i < list.count(); i++) {
            sum += records.preload(found.tag(list.index(i)));
        }
        preloaded += sum;
    }

    /** Fills {@link #lost} with the handles whose leave is to be sent. */
    private void loseUnseen(SnapshotRecipient client, InterestFinder finder, WorldFrame frame, Viewpoint viewpoint) {
        ReplicationState known = client.known;
        lost.start(known.span());
        int lostCount = 0;
        for (int handle = 0; handle < known.span(); handle++) {
            lost.set(lostCount, handle, HandleList.NO_INDEX);
            lostCount += known.needsLeaveIfUnseen(handle) & ~seen[handle];
        }
        Arrays.fill(seen, 0, known.span(), (byte) 0);
        for (int i = 0; i < lostCount; i++) {
            if (!known.isLeaving(lost.handle(i))) {
                markIfDespawned(client, lost.handle(i), finder, frame, viewpoint);
            }
            if (known.lose(lost.handle(i))) {
                lost.add(lost.handle(i), HandleList.NO_INDEX);
            }
        }
    }

    /** An entity whose final state is hidden or too far has only left the view, as far as the client knows. */
    private void markIfDespawned(
            SnapshotRecipient client, int handle, InterestFinder finder, WorldFrame frame, Viewpoint viewpoint) {
        ReplicationState known = client.known;
        int tombstone = frame.findTombstone(known.slotPlusOne(handle) - 1, known.generation(handle));
        if (tombstone == WorldFrame.NO_ENTRY) {
            return;
        }
        if (frame.lastOwnerId(tombstone) == viewpoint.playerId) {
            known.markDespawned(handle, known.role(handle), client.progress.isAwaited(viewpoint));
        } else if (selector.seesTombstone(finder, frame, viewpoint, tombstone)) {
            boolean staysMember =
                    known.role(handle) != OTHERS && audiences.roleOf(frame.records, frame.tag(tombstone)) == MEMBER;
            known.markDespawned(handle, staysMember ? MEMBER : OTHERS, client.progress.isAwaited(viewpoint));
        }
    }

    private void reviewChanged(SnapshotRecipient client, WorldFrame frame) {
        ReplicationState known = client.known;
        for (int i = 0; i < changed.count(); i++) {
            int handle = changed.handle(i);
            int index = changed.index(i);
            long tag = found.tag(index);
            if (!isOwned[handle]
                    && (known.isCurrent(handle, frame.records.generation(tag), audiences.roleOf(frame.records, tag))
                            || tryEnterAgain(known, handle, index, frame.records))) {
                due.review(client, handle, index, frame);
            }
        }
        for (int i = 0; i < owned.count(); i++) {
            isOwned[owned.handle(i)] = false;
        }
    }

    /** For a handle whose entity has come back, has another role, or has given its slot to another entity. */
    private boolean tryEnterAgain(ReplicationState known, int handle, int index, EntityRecords records) {
        long tag = found.tag(index);
        boolean wasInView = !known.isLeaving(handle) && known.generation(handle) == records.generation(tag);
        if (!wasInView && isWithinAura(index) == 0) {
            if (known.lose(handle)) {
                due.addLeave(handle);
            }
            return false;
        }
        enter(known, handle, tag, audiences.roleOf(records, tag), records);
        return true;
    }

    /** While leaves hold the spare handles, the nearest entities get those that there are. */
    private void admit(SnapshotRecipient client, WorldFrame frame) {
        ReplicationState known = client.known;
        int count = Math.clamp(ViewSelector.SHARED_HANDLES - known.usedCount(), 0, entering.count());
        NearestSelection nearest = count < entering.count() ? selector.nearestOf(entering, count) : null;
        for (int i = 0; i < count; i++) {
            int index = nearest == null ? entering.index(i) : nearest.index(i);
            long tag = found.tag(index);
            due.review(client, add(known, tag, audiences.roleOf(frame.records, tag), frame.records), index, frame);
        }
    }

    private int add(ReplicationState known, long tag, int role, EntityRecords records) {
        int handle = known.add(EntityTag.slot(tag));
        handles.put(EntityTag.slot(tag), handle);
        enter(known, handle, tag, role, records);
        return handle;
    }

    private static void enter(ReplicationState known, int handle, long tag, int role, EntityRecords records) {
        known.enter(
                handle, records.generation(tag), records.layout(tag).kind.type().packetGroup(), role);
    }
}
