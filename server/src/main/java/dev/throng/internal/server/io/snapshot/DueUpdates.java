package dev.throng.internal.server.io.snapshot;

import dev.throng.game.Views;
import dev.throng.internal.protocol.world.CompiledSchema;
import dev.throng.internal.protocol.world.WorldProtocol;
import dev.throng.internal.server.io.interest.EntitiesInRange;
import dev.throng.internal.server.shared.frame.EntityIds;
import dev.throng.internal.server.shared.frame.EntityRecords;
import dev.throng.internal.server.shared.frame.Viewpoint;
import dev.throng.internal.server.shared.frame.WorldFrame;

/**
 * Lists the entities that a client is to be sent now: those that have news for it, and whose turn has come by the level
 * of detail and the packing's rotation. An I/O thread owns it.
 */
final class DueUpdates {
    /**
     * An abrupt keyframe is sent again at this many more ticks, unless it is acked first. Waiting to hear
     * of a loss would take longer than a client's interpolation can hide.
     */
    private static final int REPEAT_TICKS = 3;

    final HandleList list = new HandleList();

    /** The attached entities whose parents were not in view when they were reviewed. */
    private final HandleList withoutParent = new HandleList();

    /** The entities that have news, but whose turn has not come. */
    private final HandleList putOff = new HandleList();

    private final EntitiesInRange found;
    private final HandleIndex handles;
    private final int rotation;
    private final int edgeIntervalTicks;
    private final double fullDetailRadius;

    /** How much further away an entity is for each tick more between its updates. */
    private final double distancePerTick;

    private long sendNumber;
    private long avatarMovedTick;
    private boolean confirmsInput;

    /** Whether the client has just been sent a message, which will wait for every change so far. */
    private boolean hasNewMessage;

    DueUpdates(Views views, EntitiesInRange found, HandleIndex handles) {
        this.found = found;
        this.handles = handles;
        rotation = views.packing().rotation();
        edgeIntervalTicks = views.edgeIntervalTicks();
        fullDetailRadius = views.fullDetailRadius();
        distancePerTick = (views.focus() - fullDetailRadius) / Math.max(1, edgeIntervalTicks - 1);
    }

    void start(SnapshotRecipient client, Viewpoint viewpoint) {
        list.start(found.count() + client.known.span());
        withoutParent.start(found.count());
        putOff.start(found.count());
        if (client.lists != null) {
            client.lists.startUpdate();
        }
        sendNumber = client.sendCount++;
        avatarMovedTick = viewpoint.avatarMovedTick;
        confirmsInput = viewpoint.input != client.sentInput;
        hasNewMessage = viewpoint.messageTick > client.progress.servedTick;
    }

    /** Returns the list. A parent that has entered since its child was reviewed is not too late for this send. */
    HandleList finish(ReplicationState known, WorldFrame frame) {
        for (int i = 0; i < withoutParent.count(); i++) {
            int handle = withoutParent.handle(i);
            int index = withoutParent.index(i);
            chooseGoalOrKeyframe(known, handle, found.tag(index), frame);
            boolean wasInView = known.sentTick(handle) != ReplicationState.NEVER;
            if (known.goesByGoal(handle) && wasInView && !list.contains(handle) && !putOff.contains(handle)) {
                list.add(handle, index);
            }
        }
        return list;
    }

    void addLeave(int handle) {
        list.add(handle, HandleList.NO_INDEX);
    }

    /** Lists an entity that is in view if it is due. If it has news, it is reviewed again until that is sent. */
    void review(SnapshotRecipient client, int handle, int index, WorldFrame frame) {
        ReplicationState known = client.known;
        long tag = found.tag(index);
        CompiledSchema.Kind kind = frame.records.layout(tag).kind;
        boolean isOwned = WorldProtocol.isOwned(known.role(handle));
        boolean isPursuing = kind.hasGoals() && chooseGoalOrKeyframe(known, handle, tag, frame);
        if (isPursuing && kind.isAttachable() && !known.goesByGoal(handle)) {
            withoutParent.add(handle, index);
        }
        long sentTick = known.sentTick(handle);
        boolean repeats =
                frame.records.has(tag, EntityRecords.IS_ABRUPT) && isRepeated(known, handle, tag, kind, frame);
        boolean hasNews = (repeats ? frame.tick : changedTick(known, handle, tag, kind, frame)) > sentTick;
        ListBaseline lists = client.formatOf(handle, tag).hasLists()
                ? client.requireLists().review(client, handle, frame, found.entry(index), tag)
                : null;
        boolean isWatched = isOwned || kind.isFullState() || isPursuing || repeats;
        known.setReviewFlags(handle, hasNews, isWatched || (lists != null && !lists.isSettled()));
        if (lists != null && client.requireLists().isDue(lists)) {
            list.add(handle, index);
        } else if (hasNews
                && (sentTick == ReplicationState.NEVER
                        || known.role(handle) == WorldProtocol.AVATAR
                        || hasTurn(handle, frame.tick - sentTick, found.distanceSquared(index))
                        || known.isOverdue(handle)
                        || (hasNewMessage && known.hasUnsentChange(handle, frame.records, tag)))) {
            list.add(handle, index);
        } else if (hasNews) {
            putOff.add(handle, index);
        }
    }

    /** The client has been sent a message since the reviews, which will wait for every change so far. */
    void addPutOffChanges(ReplicationState known, EntityRecords records) {
        for (int i = 0; i < putOff.count(); i++) {
            if (known.hasUnsentChange(putOff.handle(i), records, found.tag(putOff.index(i)))) {
                list.add(putOff.handle(i), putOff.index(i));
            }
        }
    }

    /** The avatar is sent with each input that is confirmed, since its prediction starts from that. */
    private long changedTick(ReplicationState known, int handle, long tag, CompiledSchema.Kind kind, WorldFrame frame) {
        EntityRecords records = frame.records;
        int role = known.role(handle);
        if (kind.isFullState() || (role == WorldProtocol.AVATAR && confirmsInput)) {
            return frame.tick;
        }
        long motionTick = known.motionTick(handle, kind, records, tag);
        if (!WorldProtocol.isOwned(role)) {
            return Math.max(motionTick, records.fieldsTick(tag, role));
        }
        boolean isExact = role == WorldProtocol.AVATAR && !(kind.hasGoals() && known.goesByGoal(handle));
        return Math.max(isExact ? Math.max(motionTick, avatarMovedTick) : motionTick, records.ownedFieldsTick(tag));
    }

    private static boolean isRepeated(
            ReplicationState known, int handle, long tag, CompiledSchema.Kind kind, WorldFrame frame) {
        long motionTick = known.motionTick(handle, kind, frame.records, tag);
        return frame.tick - motionTick <= REPEAT_TICKS && motionTick > known.ackedTick(handle);
    }

    private boolean hasTurn(int handle, long waitedTicks, double distanceSquared) {
        // The interval is rounded to the nearest tick, so it is at most the wait up to this distance.
        double distanceMax = fullDetailRadius + distancePerTick * (waitedTicks - 0.5);
        return (waitedTicks >= edgeIntervalTicks || distanceSquared < distanceMax * distanceMax)
                && (rotation == 1 || (sendNumber + handle) % rotation == 0);
    }

    /**
     * Sends a pursuit or an attachment as a goal only if the client sees the target, or the goal would reveal where the target is.
     * Returns whether the choice must be made again at the next update.
     */
    private boolean chooseGoalOrKeyframe(ReplicationState known, int handle, long tag, WorldFrame frame) {
        if (known.sentTick(handle) == frame.tick) {
            return true;
        }
        boolean hasGoal = frame.records.goalTick(tag) != ReplicationState.NEVER;
        long target = hasGoal ? frame.records.goalTargetLocalId(tag) : 0;
        known.setByGoal(handle, hasGoal && (target == 0 || clientHas(known, target, frame.records.isAttached(tag))));
        return target != 0;
    }

    /** A child does not wait for its parent's ack, or the two would be drawn apart for their first round trip. */
    private boolean clientHas(ReplicationState known, long localId, boolean isParent) {
        int handle = handles.find(known, EntityIds.slot(localId));
        return handle >= 0
                && known.generation(handle) == EntityIds.generation(localId)
                && !known.isLeaving(handle)
                && (isParent || known.ackedTick(handle) != ReplicationState.NEVER);
    }
}
