package dev.throng.internal.server.io.snapshot;

import dev.throng.game.Visibility;
import dev.throng.internal.protocol.world.ClientSchema;
import dev.throng.internal.protocol.world.WorldProtocol;
import dev.throng.internal.server.io.interest.EntitiesInRange;
import dev.throng.internal.server.io.interest.InterestFinder;
import dev.throng.internal.server.shared.frame.EntityTag;
import dev.throng.internal.server.shared.frame.FrameEntity;
import dev.throng.internal.server.shared.frame.ViewSettings;
import dev.throng.internal.server.shared.frame.Viewpoint;
import dev.throng.internal.server.shared.frame.WorldFrame;
import dev.throng.world.EntityView;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Lists what one client may have in view: its own entities, and then those that are revealed to it or that the search and the auras allow, if the game's
 * filter agrees. If those are too many, the revealed and the nearest are kept. An I/O thread owns it, for all its worlds.
 */
final class ViewSelector {
    /** Entities that are not the player's own get a handle only while fewer than this many are in use. */
    static final int SHARED_HANDLES = WorldProtocol.HANDLES_MAX - 128;

    /** The most of those in one view. It leaves handles to spare, so a near entity need not wait for a leave's ack. */
    private static final int OTHERS_MAX = 3840;

    /** A full view is next searched this much further than its farthest entity. */
    private static final double SEARCH_MARGIN = 1.2;

    private static final double HYSTERESIS_SQUARED = ViewSettings.VIEW_HYSTERESIS * ViewSettings.VIEW_HYSTERESIS;

    final EntitiesInRange found;

    private final @Nullable Visibility filter;
    private final HandleIndex handles;
    private final ClientAudiences audiences;
    private final Consumer<Throwable> faults;
    private final Runnable onViewFull;
    private final NearestSelection nearest = new NearestSelection();
    private final FrameEntity avatar = new FrameEntity();
    private final FrameEntity entity = new FrameEntity();

    /** For each slot, where its entity is among the player's own. An index is stale unless the slot is there. */
    private short[] ownedIndexes = {};

    ViewSelector(
            ViewSettings settings,
            HandleIndex handles,
            ClientAudiences audiences,
            Consumer<Throwable> faults,
            Runnable onViewFull) {
        found = new EntitiesInRange(settings);
        filter = settings.views.filter();
        this.handles = handles;
        this.audiences = audiences;
        this.faults = faults;
        this.onViewFull = onViewFull;
    }

    /** Fills {@link #found}. An owned entity may be listed a second time, among the others. */
    void select(SnapshotRecipient client, InterestFinder finder, WorldFrame frame, Viewpoint from) {
        ReplicationState known = client.known;
        int limit = Math.min(OTHERS_MAX, SHARED_HANDLES - from.ownedCount);
        search(client, finder, frame, from);
        if (known.rangeShare == 1 && found.count() - from.ownedCount <= limit) {
            return;
        }
        dropOwnedCopies(frame, from);
        rank(known, frame, from.ownedCount);
        if (nearest.count() > limit) {
            nearest.partitionAt(limit);
            for (int i = limit; i < nearest.count(); i++) {
                found.drop(nearest.index(i));
            }
            known.rangeShare = Math.min(1, Math.sqrt(nearest.rank(limit)) * SEARCH_MARGIN);
            onViewFull.run();
        } else if (known.rangeShare < 1) {
            known.rangeShare = 1;
            select(client, finder, frame, from);
        }
        found.removeDropped();
    }

    /** Whether the player sees a despawned entity's final state. */
    boolean seesTombstone(InterestFinder finder, WorldFrame frame, Viewpoint from, int tombstone) {
        return (finder.keeps(frame, from, tombstone) || audiences.revealsTombstone(frame, tombstone))
                && (filter == null
                        || sees(filter, from, avatarOf(frame, from), entity.readTombstone(frame, tombstone)));
    }

    /** Returns a selection whose first {@code count} positions have the nearest of the listed entities. */
    NearestSelection nearestOf(HandleList entering, int count) {
        nearest.clear();
        for (int i = 0; i < entering.count(); i++) {
            int index = entering.index(i);
            nearest.add(index, found.distanceSquared(index) / found.auraSquared(index), false);
        }
        nearest.partitionAt(count);
        return nearest;
    }

    private void search(SnapshotRecipient client, InterestFinder finder, WorldFrame frame, Viewpoint from) {
        ReplicationState known = client.known;
        found.start(from, known.rangeShare);
        for (int entry = from.firstOwnedEntry; entry < from.firstOwnedEntry + from.ownedCount; entry++) {
            found.add(entry, frame.tag(entry), 0);
        }
        audiences.addRevealed(frame, from, found);
        int firstSearched = found.count();
        finder.find(frame, from, known.forecast, found);
        if (firstSearched > from.ownedCount) {
            audiences.dropCopies(found, firstSearched);
        }
        if (!client.locator.schema().isOwn) {
            dropUnknownTypes(client.locator.schema(), from);
        }
        if (filter != null) {
            dropOwnedCopies(frame, from);
            applyFilter(filter, frame, from);
        }
    }

    /** The player's own entities keep their places in the list, whatever their types. */
    private void dropUnknownTypes(ClientSchema schema, Viewpoint from) {
        for (int i = from.ownedCount; i < found.count(); i++) {
            if (!schema.hasKind(EntityTag.kindIndex(found.tag(i)))) {
                found.drop(i);
            }
        }
        found.removeDropped();
    }

    private void dropOwnedCopies(WorldFrame frame, Viewpoint from) {
        if (ownedIndexes.length < frame.slotCount) {
            ownedIndexes = new short[frame.slotCount + frame.slotCount / 4];
        }
        for (int i = 0; i < from.ownedCount; i++) {
            ownedIndexes[EntityTag.slot(found.tag(i))] = (short) i;
        }
        for (int i = from.ownedCount; i < found.count(); i++) {
            int owned = ownedIndexes[EntityTag.slot(found.tag(i))];
            if (owned < from.ownedCount && found.tag(owned) == found.tag(i)) {
                found.drop(i);
            }
        }
        found.removeDropped();
    }

    private void applyFilter(Visibility visibility, WorldFrame frame, Viewpoint from) {
        EntityView own = avatarOf(frame, from);
        for (int i = from.ownedCount; i < found.count(); i++) {
            if (!sees(visibility, from, own, entity.read(frame, found.entry(i)))) {
                found.drop(i);
            }
        }
        found.removeDropped();
    }

    private @Nullable EntityView avatarOf(WorldFrame frame, Viewpoint from) {
        return from.avatarEntry == WorldFrame.NO_ENTRY ? null : avatar.read(frame, from.avatarEntry);
    }

    private boolean sees(Visibility visibility, Viewpoint from, @Nullable EntityView own, EntityView other) {
        try {
            return visibility.sees(from.playerId, own, other);
        } catch (Throwable thrown) {
            faults.accept(thrown);
            return false;
        }
    }

    /**
     * Ranks each entity by the square of the share of its range at which it is. An entity in view has the longer range,
     * so it is evicted only for one that is clearly nearer. Entities beyond the share that was searched in full are
     * dropped. A revealed entity, whose entry is a copy, counts as nearest.
     */
    private void rank(ReplicationState known, WorldFrame frame, int first) {
        nearest.clear();
        for (int i = first; i < found.count(); i++) {
            int handle = handles.find(known, EntityTag.slot(found.tag(i)));
            boolean isInView = handle >= 0 && !known.isLeaving(handle);
            double rank = found.entry(i) >= frame.movingCount
                    ? 0
                    : found.distanceSquared(i) / (found.auraSquared(i) * (isInView ? HYSTERESIS_SQUARED : 1));
            if (rank <= known.rangeShare * known.rangeShare || (isInView && known.rangeShare == 1)) {
                nearest.add(i, rank, isInView);
            } else {
                found.drop(i);
            }
        }
    }
}
