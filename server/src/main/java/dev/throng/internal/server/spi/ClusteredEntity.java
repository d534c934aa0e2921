package dev.throng.internal.server.spi;

import dev.throng.game.Entity;
import dev.throng.internal.protocol.world.BitReader;
import dev.throng.internal.protocol.world.BitWriter;
import dev.throng.internal.protocol.world.CompiledSchema;
import dev.throng.internal.protocol.world.FieldMapping;
import dev.throng.internal.protocol.world.FieldValues;
import dev.throng.internal.protocol.world.Keyframe;
import dev.throng.internal.protocol.world.MovementGoal;
import dev.throng.world.Pose;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An entity or a ghost, as the cluster reads and changes it. It belongs to the world's tick thread. */
public interface ClusteredEntity extends Entity {
    CompiledSchema.Kind kind();

    /** The entity's index in its scene, which a later entity may reuse. */
    int slot();

    /** Whether the entity has yet to be in a frame. Until then it has no keyframe. */
    boolean isNew();

    /**
     * The keyframe that observers are sent: exact or dead-reckoned, as the entity's type asks. It is valid until the
     * next call.
     */
    Keyframe sentKeyframe();

    /** Whether {@link #sentKeyframe} has changed after this tick. */
    boolean hasKeyframeSince(long tick);

    boolean hasJumpedSince(long tick);

    /** Says that the entity's move in this tick was a jump. */
    void markJumped();

    /** Writes the value of every field. */
    void writeAll(BitWriter out);

    void updateFrom(FieldValues fields);

    void write(int index, BitWriter out);

    void updateField(int index, FieldValues fields);

    /** Whether the latest frame has a change to a list from after this tick. */
    boolean hasListChangeSince(long tick);

    /** Writes a delta from that tick's lists to those of the latest frame, or a whole one if the tick is -1. */
    void writeListDelta(long baseTick, BitWriter out);

    /** The mapping is from the layout in which the delta was written. */
    void applyListDelta(BitReader in, FieldMapping mapping);

    Disclosure disclosure();

    /** Works on a ghost too, and is never refused. */
    void setDisclosure(Disclosure disclosure);

    void setGhost(boolean isGhost);

    /** Sets the pose without the checks that a game's calls get, so it works on a ghost too. It has no effect on an entity that is attached. */
    void place(Pose pose);

    @Override
    @Nullable
    ClusteredEntity parent();

    /** Null if the entity is not attached. The parent of a ghost may be missing from this scene. */
    @Nullable
    MovementGoal attachment();

    /**
     * Attaches or detaches without the checks that a game's calls get. An entity of this server's own is detached again
     * unless its parent is in the scene by the end of the tick.
     */
    void setAttachment(@Nullable MovementGoal attachment);

    /** Adds this entity to a list, and then all of this server's own that hang from it, parents first. */
    void collectAttached(List<ClusteredEntity> found);

    /** Null if the entity has no goal. A pursuit names its target by id. */
    @Nullable
    MovementGoal currentGoal();

    /** Gives up a pursuit whose target is not in this scene, even as a ghost. */
    void setGoal(MovementGoal goal);

    /**
     * Takes a ghost, or an entity that has no owner, out of the scene. Its viewers hear that it was despawned, or else
     * that it is out of view.
     */
    void remove(boolean isDespawned);
}
