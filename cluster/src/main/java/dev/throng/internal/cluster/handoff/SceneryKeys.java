package dev.throng.internal.cluster.handoff;

import dev.throng.internal.cluster.map.TileGrid;
import dev.throng.internal.protocol.world.BitReader;
import dev.throng.internal.protocol.world.BitWriter;
import dev.throng.internal.protocol.world.CompiledSchema;
import dev.throng.internal.protocol.world.FieldLayout;
import dev.throng.internal.protocol.world.FieldValues;
import dev.throng.internal.protocol.world.MovementGoal;
import dev.throng.internal.server.spi.ClusteredEntity;
import dev.throng.net.Message;
import dev.throng.world.Field;
import java.util.List;
import org.agrona.collections.Long2LongHashMap;
import org.agrona.collections.LongHashSet;

/**
 * Gives each piece of scenery a key, which is the same in every release that creates the same piece. It belongs to the
 * tick thread.
 *
 * <pre>
 * key = home tile(14)  hash(49)
 * </pre>
 *
 * The hash covers the type's name, the pose, the goal, the disclosure, and each field that is not at its first value, by
 * name. It leaves out ids, which depend on the order of spawning. Attached entities are hashed together, so a release
 * replaces their group as a whole. Equal pieces are told apart by an ordinal.
 */
final class SceneryKeys {
    static final int BITS = Long.SIZE - 1;
    static final int HASH_BITS = BITS - FieldLayout.bitsFor(TileGrid.TILES_MAX - 1);

    /** A kind's fields, and the hash of the first value of each. */
    @SuppressWarnings("ArrayRecordComponent")
    private record KindFields(List<Field> fields, long[] firstHashes) {}

    private final List<KindFields> kinds;
    private final BitWriter out = new BitWriter();
    private final Long2LongHashMap ordinalsByHash = new Long2LongHashMap(0);
    private final LongHashSet taken = new LongHashSet();

    SceneryKeys(CompiledSchema schema) {
        kinds = schema.kinds.stream().map(this::fieldsOf).toList();
    }

    static int tileOf(long key) {
        return (int) (key >>> HASH_BITS);
    }

    static long of(int tile, long hash) {
        return (long) tile << HASH_BITS | (hash & (1L << HASH_BITS) - 1);
    }

    /** Fails the reader unless the key's home is one of the tiles. */
    static long read(int tileCount, BitReader in) {
        long key = in.bits(BITS);
        if (tileOf(key) >= tileCount) {
            in.fail();
        }
        return key;
    }

    /** The hash of a group of attached entities, or of one entity. */
    long hashOf(List<ClusteredEntity> group) {
        long hash = 0;
        for (ClusteredEntity entity : group) {
            hash = mix(hash, hashOf(entity));
        }
        return hash;
    }

    /** A key that no earlier call has returned, for the next entity of a group with this hash. */
    long next(int tile, long groupHash) {
        long ordinal = ordinalsByHash.get(groupHash);
        long key;
        do {
            key = of(tile, mix(groupHash, ++ordinal));
        } while (!taken.add(key));
        ordinalsByHash.put(groupHash, ordinal);
        return key;
    }

    private long hashOf(ClusteredEntity entity) {
        out.rewind(0).text(entity.kind().type().name());
        EntityCodec.writePose(entity, out);
        DisclosureCodec.write(entity.disclosure(), out);
        MovementGoal goal = entity.currentGoal();
        if (goal != null) {
            out.real(goal.x).real(goal.y).real(goal.z).real(goal.speed).real(goal.stoppingDistance);
        }
        // A sum does not depend on the fields' order.
        long hash = hashWritten();
        KindFields kind = kinds.get(entity.kind().index());
        for (int index = 0; index < kind.fields().size(); index++) {
            Field field = kind.fields().get(index);
            entity.write(index, out.rewind(0));
            long valueHash = hashWritten();
            if (valueHash != kind.firstHashes()[index] && !isId(field)) {
                hash += mix(valueHash, field.name().hashCode());
            }
        }
        return hash;
    }

    private KindFields fieldsOf(CompiledSchema.Kind kind) {
        var first = new FieldValues(kind.layout());
        long[] hashes = new long[kind.layout().fieldCount()];
        for (int index = 0; index < hashes.length; index++) {
            first.write(index, out.rewind(0));
            hashes[index] = hashWritten();
        }
        return new KindFields(kind.type().allFields(), hashes);
    }

    private static boolean isId(Field field) {
        return field instanceof Field.Whole whole && whole.min() == 0 && whole.max() == Long.MAX_VALUE;
    }

    private long hashWritten() {
        Message bytes = out.message();
        long hash = out.position();
        for (int i = 0; i < bytes.length(); i++) {
            hash = mix(hash, bytes.byteAt(i));
        }
        return hash;
    }

    private static long mix(long hash, long value) {
        long mixed = (hash ^ (hash >>> 29)) * 0xBF58_476D_1CE4_E5B9L + value + 1;
        mixed = (mixed ^ (mixed >>> 32)) * 0x9E37_79B9_7F4A_7C15L;
        return mixed ^ (mixed >>> 31);
    }
}
