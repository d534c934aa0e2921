package dev.throng.internal.cluster.handoff;

import static java.util.Objects.requireNonNull;

import dev.throng.internal.cluster.handoff.NeighbourMessages.Neighbour;
import dev.throng.internal.cluster.map.TileGrid;
import dev.throng.internal.cluster.map.TileRouter;
import dev.throng.internal.protocol.world.BitWriter;
import dev.throng.internal.protocol.world.Keyframe;
import dev.throng.internal.server.spi.ClusteredEntity;
import dev.throng.internal.server.spi.ClusteredScene;
import dev.throng.internal.server.spi.PersistentEntities;
import java.util.function.IntUnaryOperator;
import java.util.function.ToLongFunction;
import org.agrona.collections.IntArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Sends the entities near a frontier to other servers as ghosts, and revealed entities to every server. A tick visits
 * the entities that have changed, and a share of those whose audience may have. It belongs to the tick thread.
 */
final class GhostExporter {
    private final ClusteredScene scene;
    private final NeighbourMessages neighbours;
    private final PersistentEntities persistent;
    private final ToLongFunction<ClusteredEntity> hopCounts;
    private final SlotSet changed = new SlotSet();
    private final SlotSet withNewFields = new SlotSet();

    /** The entities that are as they were, but whose audience may not be. */
    private final PacedSlots unchanged = new PacedSlots();

    private final IntUnaryOperator visitor = this::visit;

    /** The entities that some neighbour may have a ghost of. */
    private final SlotSet shown = new SlotSet();

    private final IntArrayList audience = new IntArrayList();
    private final Keyframe finalPose = new Keyframe();

    /** Null unless other servers subscribe to tiles, or did so lately. */
    private @Nullable SlotsByTile index;

    /** Of the latest export. */
    private @Nullable TileRouter router;

    /** Of the latest visit. */
    private int recordCount;

    GhostExporter(
            ClusteredScene scene,
            NeighbourMessages neighbours,
            ToLongFunction<ClusteredEntity> hopCounts,
            PersistentEntities persistent) {
        this.persistent = persistent;
        this.scene = scene;
        this.neighbours = neighbours;
        this.hopCounts = hopCounts;
    }

    void markChanged(ClusteredEntity entity) {
        if (!entity.isGhost()) {
            changed.add(entity.slot());
        }
    }

    void markFieldsChanged(ClusteredEntity entity) {
        if (!entity.isGhost()) {
            changed.add(entity.slot());
            withNewFields.add(entity.slot());
        }
    }

    void revisitAll() {
        unchanged.due.addAllBelow(scene.slotCount());
    }

    /** Whether a neighbour may still lack some of the ghosts that the map gives it. */
    boolean isRevisiting() {
        return unchanged.due.first() != SlotSet.END;
    }

    /** The first call has every entity revisited, which makes the index. */
    void revisit(int[] tiles, TileGrid grid) {
        if (index == null) {
            index = new SlotsByTile(grid);
            revisitAll();
        }
        for (int tile : tiles) {
            index.collect(tile, unchanged.due);
        }
    }

    void dropIndex() {
        index = null;
    }

    /** Gives its final state to each neighbour that has a ghost of it, unless that neighbour lags. */
    void onDespawned(ClusteredEntity entity) {
        for (Neighbour neighbour : neighbours.all()) {
            if (neighbour.isKeepingUp && neighbour.ghosts.remove(entity.id())) {
                neighbour.ghosts.despawnedIds.add(entity.id());
                finalPose.set(neighbours.tick(), entity, scene.schema().space);
                write(entity, finalPose, /* isDespawned= */ true, /* hasFields= */ true, neighbour);
            }
        }
    }

    /** The entity is being removed or handed off. */
    void onDeparted(ClusteredEntity entity) {
        if (shown.remove(entity.slot())) {
            for (Neighbour neighbour : neighbours.all()) {
                neighbour.ghosts.onDeparted(entity.id());
            }
        }
    }

    /** Tells each neighbour what has changed within its band, and what has left it. */
    void export(TileRouter current) {
        router = current;
        neighbours.discover(current.otherServers());
        for (Neighbour neighbour : neighbours.all()) {
            if (neighbour.isKeepingUp && neighbour.ghosts.isBehind) {
                catchUp(neighbour.ghosts);
            }
        }
        for (int slot = changed.first(); slot != SlotSet.END; slot = changed.after(slot)) {
            changed.remove(slot);
            // A second visit in one tick would send the same delta of its lists again.
            unchanged.due.remove(slot);
            visit(slot);
        }
        unchanged.visitSome(visitor);
        for (Neighbour neighbour : neighbours.all()) {
            neighbour.ghosts.isBehind = !neighbour.isKeepingUp;
            if (neighbour.isKeepingUp) {
                withdrawDeparted(neighbour);
                neighbour.ghosts.tick = neighbours.tick();
            }
        }
    }

    /** Stale ghosts cannot wait their turn, since what a ghost lacks is judged by the neighbour's last tick. */
    private void catchUp(SentGhosts ghosts) {
        for (int slot = ghosts.staleSlots.first(); slot != SlotSet.END; slot = ghosts.staleSlots.after(slot)) {
            ghosts.staleSlots.remove(slot);
            changed.add(slot);
        }
        revisitAll();
    }

    /** Returns how many records it wrote. */
    private int visit(int slot) {
        recordCount = 0;
        boolean hasNewFields = withNewFields.remove(slot);
        ClusteredEntity entity = scene.atSlot(slot);
        // An entity that spawned after this tick's frame is marked again by the next.
        if (entity != null && !entity.isGhost() && !entity.isNew()) {
            if (index != null) {
                index.place(slot, entity.x(), entity.y());
            }
            requireNonNull(router).findAudience(entity.x(), entity.y(), audience);
            boolean isRevealed = entity.disclosure().isRevealed();
            if (shown.remove(slot) || isRevealed || !audience.isEmpty()) {
                updateNeighbours(entity, isRevealed, hasNewFields);
            }
        }
        return recordCount;
    }

    private void updateNeighbours(ClusteredEntity entity, boolean isRevealed, boolean hasNewFields) {
        for (Neighbour neighbour : neighbours.all()) {
            if (hasNewFields) {
                neighbour.ghosts.onFieldsChanged(entity.id());
            }
            if (!neighbour.isKeepingUp) {
                if (neighbour.ghosts.contains(entity.id())) {
                    neighbour.ghosts.staleSlots.add(entity.slot());
                    shown.add(entity.slot());
                }
            } else if (isRevealed || audience.containsInt(neighbour.server)) {
                show(entity, neighbour);
                shown.add(entity.slot());
            } else if (neighbour.ghosts.remove(entity.id())) {
                withdraw(entity.id(), false, neighbour);
            }
        }
    }

    private void show(ClusteredEntity entity, Neighbour neighbour) {
        boolean hasLists = entity.kind().layout().listCount() > 0;
        boolean needsWholeLists = hasLists && !neighbour.ghosts.isInStep(entity.id());
        boolean hasDelta = needsWholeLists || entity.hasListChangeSince(neighbour.ghosts.tick);
        boolean hasFields = neighbour.ghosts.refresh(entity.id());
        if (hasFields || hasDelta || entity.hasKeyframeSince(neighbour.ghosts.tick)) {
            BitWriter out = write(entity, entity.sentKeyframe(), /* isDespawned= */ false, hasFields, neighbour);
            if (hasLists && out.flag(hasDelta)) {
                out.flag(needsWholeLists);
                entity.writeListDelta(needsWholeLists ? -1 : neighbour.ghosts.tick, out);
            }
        }
    }

    private BitWriter write(
            ClusteredEntity entity, Keyframe keyframe, boolean isDespawned, boolean hasFields, Neighbour neighbour) {
        recordCount++;
        BitWriter out =
                isDespawned ? neighbour.lateRecord(ClusterMessages.GHOST) : neighbour.record(ClusterMessages.GHOST);
        EntityCodec.writeIdentity(entity, hopCounts.applyAsLong(entity), out);
        keyframe.write(neighbours.tick(), entity.kind().dimensions(), scene.schema().space, out);
        out.flag(entity.hasJumpedSince(neighbour.ghosts.tick));
        out.flag(isDespawned);
        EntityCodec.writeAttachment(entity, out);
        if (out.flag(hasFields)) {
            EntityCodec.writeGhostFields(entity, isDespawned, out);
            DisclosureCodec.write(entity.disclosure(), out);
            persistent.writeGhost(entity, out);
        }
        return out;
    }

    private void withdrawDeparted(Neighbour neighbour) {
        for (long id = neighbour.ghosts.pollDeparted(); id != SentGhosts.NONE; id = neighbour.ghosts.pollDeparted()) {
            ClusteredEntity entity = scene.withId(id);
            withdraw(id, entity != null && entity.isGhost(), neighbour);
        }
    }

    private void withdraw(long id, boolean hasMoved, Neighbour neighbour) {
        recordCount++;
        neighbour.record(ClusterMessages.GHOST_GONE).id(id).flag(hasMoved);
    }
}
