package dev.throng.internal.server.tick.scene;

import dev.throng.game.Player;
import dev.throng.internal.protocol.collections.IndexedList;
import dev.throng.internal.protocol.world.BitReader;
import dev.throng.internal.protocol.world.BitWriter;
import dev.throng.internal.protocol.world.FieldMapping;
import dev.throng.internal.protocol.world.Keyframe;
import dev.throng.internal.protocol.world.ListDelta;
import dev.throng.internal.server.shared.TextNames;
import dev.throng.internal.server.shared.frame.EntityIds;
import dev.throng.internal.server.shared.frame.EntityRecords;
import dev.throng.internal.server.shared.frame.EntityTag;
import dev.throng.internal.server.shared.frame.ListRecords;
import dev.throng.internal.server.spi.Disclosure;
import dev.throng.internal.server.spi.RemoteEffectSink;
import dev.throng.world.EntityType;
import org.jspecify.annotations.Nullable;

/**
 * A live entity, which belongs to the tick thread. The object is reused only if its type is recycled, so a game that
 * keeps a despawned entity gets an exception. A scene may have a million of these, so each holds only what the game can
 * read, and its setters tell the {@link ChangeTracker} of a change.
 */
sealed class HostedEntity extends HostedBody implements IndexedList.Element permits OrientedEntity {
    private static final int DESPAWNED = -2;
    private static final int NO_OWNER = -1;

    long id;

    /** See {@link EntityTag}. */
    long tag;

    /** The index in the list of the entity's kind. It is {@link IndexedList#ABSENT} for a ghost. */
    private int listIndex;

    /** The owner's slot among the scene's viewers. */
    private int ownerSlot = NO_OWNER;

    HostedEntity(EntitiesOfKind ofKind) {
        super(ofKind);
    }

    /** Resets all state, since a recycled object must keep nothing of the entity before. */
    void spawn(long newId, int slot, double atX, double atY, double atZ) {
        id = newId;
        tag = EntityTag.of(slot, kind().index());
        reset(kind().layout());
        x = atX;
        y = atY;
        z = atZ;
        vx = 0;
        vy = 0;
        vz = 0;
        heading = 0;
        scene().changes.markDirty(this);
    }

    @Override
    public int listIndex() {
        return listIndex;
    }

    @Override
    public void setListIndex(int index) {
        listIndex = index;
    }

    @Override
    public long id() {
        return id;
    }

    @Override
    public boolean is(EntityType type) {
        return kind().type().name().equals(type.name());
    }

    @Override
    public boolean exists() {
        return listIndex != DESPAWNED;
    }

    @Override
    public boolean isGhost() {
        return listIndex == IndexedList.ABSENT;
    }

    @Override
    public void despawn() {
        beforeSet();
        SceneViewer owner = ownerViewer();
        setOwner(null);
        remove(/* isDespawned= */ true, owner == null ? 0 : owner.playerId);
    }

    @Override
    public void remove(boolean isDespawned) {
        remove(isDespawned, 0);
    }

    private void remove(boolean isDespawned, long lastOwnerId) {
        scene().changes.listener.onRemoved(this, isDespawned);
        if (scene().audiences != null) {
            scene().audiences().onRemoved(this);
        }
        scene().changes.onRemoved(this, isDespawned && scene().viewers.size() > 0, lastOwnerId);
        scene().entities.remove(this);
        listIndex = DESPAWNED;
    }

    @Override
    public @Nullable Player owner() {
        SceneViewer owner = ownerViewer();
        return owner == null ? null : owner.player;
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public void setOwner(@Nullable Player player) {
        beforeSet();
        SceneViewer owner = ownerViewer();
        SceneViewer next = player == null ? null : scene().viewerOf(player);
        if (next == owner) {
            return;
        }
        if (next != null) {
            next.own(this);
        }
        if (owner != null) {
            owner.disown(this);
        }
        scene().ownedCount += (next == null ? 0 : 1) - (owner == null ? 0 : 1);
        ownerSlot = next == null ? NO_OWNER : next.slot;
        scene().changes.listener.onOwnerChanged(this);
    }

    @Override
    public void revealTo(Player player) {
        disclose(disclosure().revealedTo(player.clientId(), true));
    }

    @Override
    public void revealTo(String group) {
        disclose(disclosure().revealedTo(TextNames.checkGroup(group), true));
    }

    @Override
    public void revealToAll() {
        disclose(disclosure().revealedToAll(true));
    }

    @Override
    public void stopRevealingTo(Player player) {
        disclose(disclosure().revealedTo(player.clientId(), false));
    }

    @Override
    public void stopRevealingTo(String group) {
        disclose(disclosure().revealedTo(TextNames.checkGroup(group), false));
    }

    @Override
    public void stopRevealingToAll() {
        disclose(disclosure().revealedToAll(false));
    }

    @Override
    public void setGroup(@Nullable String group) {
        if (kind().type().groupFields().isEmpty()) {
            throw new IllegalArgumentException("a " + kind().type() + " has no group fields");
        }
        disclose(disclosure().withFieldGroup(group == null ? null : TextNames.checkGroup(group)));
    }

    @Override
    public Disclosure disclosure() {
        scene().requireOwnThread();
        return scene().audiences == null ? Disclosure.NONE : scene().audiences().disclosureOf(this);
    }

    @Override
    public void setDisclosure(Disclosure next) {
        if (!next.equals(disclosure())) {
            scene().audiences().set(this, next);
            scene().changes.listener.onFieldChanged(this);
            scene().changes.markDirty(this);
        }
    }

    @Override
    public int slot() {
        return EntityTag.slot(tag);
    }

    long localId() {
        return EntityIds.local(scene().entities.generation(slot()), slot());
    }

    @Override
    public Keyframe sentKeyframe() {
        return scene().changes.keyframeOf(this);
    }

    @Override
    public boolean hasKeyframeSince(long tick) {
        return scene().changes.keyframeTick(this) > tick;
    }

    @Override
    public boolean hasJumpedSince(long tick) {
        return scene().changes.hasJumpedSince(this, tick);
    }

    @Override
    public boolean hasListChangeSince(long tick) {
        EntityRecords records = scene().changes.memory.records;
        return ListRecords.changedTick(records, tag, records.layout(tag).serverFormat) > tick;
    }

    @Override
    public void writeListDelta(long baseTick, BitWriter out) {
        EntityRecords records = scene().changes.memory.records;
        ListRecords.tryWriteDelta(records, tag, records.layout(tag).serverFormat, baseTick, Integer.MAX_VALUE, out);
    }

    @Override
    public void applyListDelta(BitReader in, FieldMapping mapping) {
        ListDelta.apply(in, mapping, this);
    }

    @Override
    public void setGhost(boolean isGhost) {
        if (isGhost && !isGhost()) {
            ofKind.list.remove(this);
            clearGoal();
        } else if (!isGhost && isGhost()) {
            ofKind.list.add(this);
            scene().changes.listener.onOwnerChanged(this);
        }
    }

    @Override
    public String toString() {
        return kind().type() + " " + id;
    }

    @Override
    protected void beforeSet() {
        scene().requireOwnThread();
        if (listIndex < 0) {
            throw new IllegalStateException(this + " " + whyReadOnly());
        }
    }

    private String whyReadOnly() {
        if (exists()) {
            return "is a ghost of another server's entity; send it an effect instead";
        }
        return scene().remoteSink.equals(RemoteEffectSink.NOTHING)
                ? "has been despawned"
                : "has been despawned, or the cluster has taken it, as it takes all that create spawns;"
                        + " get entities from the scene at each tick";
    }

    @Override
    protected void onChanged(int index) {
        scene().changes.onFieldChanged(this, index);
    }

    @Override
    public boolean isNew() {
        return EntityTag.record(tag) == 0;
    }

    @Nullable
    SceneViewer ownerViewer() {
        return ownerSlot == NO_OWNER ? null : scene().viewers.get(ownerSlot);
    }

    private void disclose(Disclosure next) {
        beforeSet();
        scene().audiences().requireRoom(this, next);
        setDisclosure(next);
    }
}
