package dev.throng.internal.cluster.handoff;

import dev.throng.internal.protocol.world.BitReader;
import dev.throng.internal.protocol.world.BitWriter;
import dev.throng.internal.protocol.world.CompiledSchema;
import dev.throng.internal.protocol.world.FieldLayout;
import dev.throng.internal.protocol.world.FieldMapping;
import dev.throng.internal.protocol.world.FieldValues;
import dev.throng.internal.protocol.world.Kinematics;
import dev.throng.internal.protocol.world.MovementGoal;
import dev.throng.internal.server.spi.ClusteredEntity;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Writes and reads an entity's exact pose, every field, its disclosure and its goal. It belongs to the tick thread. */
final class EntityCodec {
    private final Kinematics pose = new Kinematics();
    private final MovementGoal goal = new MovementGoal();
    private final MovementGoal attachment = new MovementGoal();
    private final FieldValues fields;

    /** The limit on a coordinate or an offset, which rounding to the schema's step can take past the extent. */
    private final double coordinateMax;

    EntityCodec(CompiledSchema schema) {
        fields = new FieldValues(schema.input);
        coordinateMax = schema.space.extent() + schema.space.step();
    }

    /** Writes what both a handoff and a ghost's update start with. */
    static void writeIdentity(ClusteredEntity entity, long hopCount, BitWriter out) {
        out.id(entity.id()).golomb(entity.kind().index(), 1).golomb(hopCount, 2);
    }

    /** Writes nothing for a kind that is not attachable. */
    static void writeAttachment(ClusteredEntity entity, BitWriter out) {
        if (entity.kind().isAttachable()) {
            MovementGoal link = entity.attachment();
            out.flag(link != null);
            if (link != null) {
                out.id(link.targetId).real(link.x).real(link.y).real(link.z);
            }
        }
    }

    /** Null for an entity that is not attached. The result is valid until the next call. */
    @Nullable
    MovementGoal readAttachment(CompiledSchema.Kind kind, BitReader in) {
        if (!kind.isAttachable() || !in.flag()) {
            return null;
        }
        attachment.isAttachment = true;
        attachment.targetId = in.id();
        attachment.x = readWithin(coordinateMax, in);
        attachment.y = readWithin(coordinateMax, in);
        attachment.z = readWithin(coordinateMax, in);
        return attachment;
    }

    static void writePose(ClusteredEntity entity, BitWriter out) {
        out.real(entity.x()).real(entity.y()).real(entity.z());
        out.real(entity.velocityX()).real(entity.velocityY()).real(entity.velocityZ());
        out.real(entity.heading());
        if (entity.kind().isOriented()) {
            out.real(entity.orientationX()).real(entity.orientationY());
            out.real(entity.orientationZ()).real(entity.orientationW());
        }
    }

    void write(ClusteredEntity entity, BitWriter out) {
        writePose(entity, out);
        writeAttachment(entity, out);
        entity.writeAll(out);
        DisclosureCodec.write(entity.disclosure(), out);
        MovementGoal aim = entity.currentGoal();
        out.flag(aim != null);
        if (aim != null) {
            out.id(aim.targetId).real(aim.x).real(aim.y).real(aim.z).real(aim.speed);
            out.real(aim.stoppingDistance);
        }
    }

    /**
     * The entity must not be a ghost. The mapping is from the layout in which it was written, and fields that this lacks
     * get their initial values.
     *
     * @throws IllegalArgumentException if it cannot have the orientation or the goal that is read
     */
    void read(ClusteredEntity entity, FieldMapping mapping, BitReader in) {
        readPose(entity.kind(), in);
        place(entity, readAttachment(entity.kind(), in));
        entity.updateFrom(readFields(mapping, in));
        readDisclosureAndGoal(entity, in);
    }

    /** Reads past an entity of a type that only its sender has. */
    void skip(CompiledSchema.Kind kind, BitReader in) {
        readPose(kind, in);
        readAttachment(kind, in);
        readFields(kind.layout(), in);
        DisclosureCodec.read(in);
        tryReadGoal(in);
    }

    /** For an entity whose parent has been spawned anew. The function gives the id that the parent has now. */
    void read(ClusteredEntity entity, BitReader in, LongUnaryOperator parentIds) {
        readPose(entity.kind(), in);
        MovementGoal link = readAttachment(entity.kind(), in);
        if (link != null) {
            link.targetId = parentIds.applyAsLong(link.targetId);
        }
        place(entity, link);
        entity.updateFrom(readFields(entity.kind().layout(), in));
        readDisclosureAndGoal(entity, in);
    }

    private void readPose(CompiledSchema.Kind kind, BitReader in) {
        pose.moveTo(readWithin(coordinateMax, in), readWithin(coordinateMax, in), readWithin(coordinateMax, in));
        pose.setVelocity(readFinite(in), readFinite(in), readFinite(in));
        pose.heading = readFinite(in);
        pose.clearOrientation();
        if (kind.isOriented()) {
            pose.setOrientation(in.real(), in.real(), in.real(), in.real());
        }
    }

    private void place(ClusteredEntity entity, @Nullable MovementGoal link) {
        entity.setAttachment(link);
        entity.place(pose);
    }

    private void readDisclosureAndGoal(ClusteredEntity entity, BitReader in) {
        entity.setDisclosure(DisclosureCodec.read(in));
        if (tryReadGoal(in)) {
            entity.setGoal(goal);
        }
    }

    private boolean tryReadGoal(BitReader in) {
        boolean hasGoal = in.flag();
        if (hasGoal) {
            goal.targetId = in.id();
            goal.x = in.real();
            goal.y = in.real();
            goal.z = in.real();
            goal.speed = in.real();
            goal.stoppingDistance = in.real();
        }
        return hasGoal;
    }

    /** A ghost's lists are sent as deltas, but for its final state, which no frame has yet. */
    static void writeGhostFields(ClusteredEntity entity, boolean isDespawned, BitWriter out) {
        FieldLayout layout = entity.kind().layout();
        for (int index = 0; index < layout.fieldCount(); index++) {
            if (isDespawned || !layout.isList(index)) {
                entity.write(index, out);
            }
        }
    }

    /** The result is for {@link #updateGhostFields}, and is valid until the next call. */
    FieldValues readGhostFields(FieldMapping mapping, boolean isDespawned, BitReader in) {
        fields.reset(mapping.to);
        for (int index = 0; index < mapping.from.fieldCount(); index++) {
            if (isDespawned || !mapping.from.isList(index)) {
                mapping.read(index, in, fields);
            }
        }
        return fields;
    }

    /** Fields that the sender lacks get their initial values, even if they are lists. */
    static void updateGhostFields(
            ClusteredEntity ghost, FieldMapping mapping, boolean isDespawned, FieldValues source) {
        for (int index = 0; index < source.layout().fieldCount(); index++) {
            if (isDespawned || !source.layout().isList(index) || mapping.fromIndex(index) == FieldMapping.ABSENT) {
                ghost.updateField(index, source);
            }
        }
    }

    /** The result is valid until the next call. */
    FieldValues readFields(FieldMapping mapping, BitReader in) {
        fields.reset(mapping.to);
        mapping.readAll(in, fields);
        return fields;
    }

    /** The result is valid until the next call. */
    FieldValues readFields(FieldLayout layout, BitReader in) {
        fields.reset(layout);
        fields.readAll(in);
        return fields;
    }

    private static double readFinite(BitReader in) {
        return readWithin(Double.MAX_VALUE, in);
    }

    private static double readWithin(double max, BitReader in) {
        double value = in.real();
        if (Math.abs(value) <= max) {
            return value;
        }
        in.fail();
        return 0;
    }
}
