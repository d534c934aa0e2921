package dev.throng.internal.server.tick.save;

import dev.throng.internal.protocol.world.BitReader;
import dev.throng.internal.protocol.world.BitWriter;
import dev.throng.internal.protocol.world.FieldValues;
import dev.throng.internal.server.db.EntityRow;
import dev.throng.internal.server.spi.ClusteredEntity;
import dev.throng.world.EntityType;
import dev.throng.world.Field;
import dev.throng.world.Values;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What ties a persistent entity, or its ghost, to its row in the database. It belongs to the tick thread. */
final class HeldEntity {
    final ClusteredEntity entity;
    final String key;

    /** See {@link EntityRow}. */
    long epoch;

    long revision;

    /** The stored values for which the type has no field now, which are written back as they are. Null if none. */
    @Nullable
    SavedValues unmatched;

    /** Whether the write that inserts the row has been made, though it may be unanswered. */
    boolean isInserted = true;

    boolean isStored = true;

    /** Only for a ghost: whether its server has another save version, or fields that this server lacks. */
    boolean isOfAnotherRelease;

    /** While it has a change that waits for the save interval, when that is to be written. */
    long dueNs;

    HeldEntity(ClusteredEntity entity, String key) {
        this.entity = entity;
        this.key = key;
    }

    /** The entity's next row, with these values for its fields. */
    EntityRow nextRow(Values values, long holder, int version) {
        EntityType type = entity.kind().type();
        SavedValues saved = SavedValues.of(values, type.allFields());
        if (unmatched != null) {
            saved.byName.putAll(unmatched.byName);
        }
        return new EntityRow(
                key,
                epoch,
                ++revision,
                holder,
                type.name(),
                version,
                entity.x(),
                entity.y(),
                SavedPose.write(entity),
                SavedValuesCodec.write(saved));
    }

    /** The other type is this entity's in another release, so one of the two has all the fields of the other. */
    @SuppressWarnings("ReferenceEquality")
    boolean hasAllFieldsOf(EntityType other) {
        return other == entity.kind().type()
                || other.allFields().size() <= entity.kind().layout().fieldCount();
    }

    /** Moves into the entity or ghost the stored values for which only the server that sent it had no field. */
    void takeUpUnmatched() {
        if (unmatched != null) {
            List<Field> fields = entity.kind().type().allFields();
            var values = new FieldValues(entity.kind().layout());
            values.copyFrom((FieldValues) entity);
            unmatched.copyTo(values, fields);
            entity.updateFrom(values);
            keepUnmatched(unmatched);
        }
    }

    /** Keeps those of the stored values for which the type has no field. */
    void keepUnmatched(SavedValues stored) {
        SavedValues rest = stored.unmatchedBy(entity.kind().type().allFields());
        unmatched = rest.byName.isEmpty() ? null : rest;
    }

    /** Writes all that another server needs, beside the entity itself. */
    void write(BitWriter out) {
        out.text(key).golomb(epoch, 2).golomb(revision, 4);
        byte[] bytes = unmatched == null ? new byte[0] : SavedValuesCodec.write(unmatched);
        out.golomb(bytes.length, 0);
        for (byte next : bytes) {
            out.bits(next, Byte.SIZE);
        }
    }

    /** Returns what makes the state that was read an entity's. Fails the reader if the state is malformed. */
    static Function<ClusteredEntity, HeldEntity> read(BitReader in) {
        String key = in.text();
        long epoch = in.golomb(2);
        long revision = in.golomb(4);
        var bytes = new ByteArrayOutputStream(0);
        for (long count = in.golomb(0); count > 0 && !in.failed(); count--) {
            bytes.write((int) in.bits(Byte.SIZE));
        }
        SavedValues unmatched = readUnmatched(bytes.toByteArray(), in);
        return entity -> {
            var held = new HeldEntity(entity, key);
            held.epoch = epoch;
            held.revision = revision;
            held.unmatched = unmatched;
            return held;
        };
    }

    private static @Nullable SavedValues readUnmatched(byte[] bytes, BitReader in) {
        try {
            return bytes.length == 0 ? null : SavedValuesCodec.read(bytes);
        } catch (IllegalArgumentException _) {
            in.fail();
            return null;
        }
    }
}
