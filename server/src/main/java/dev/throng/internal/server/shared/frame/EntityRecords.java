package dev.throng.internal.server.shared.frame;

import static java.lang.Double.longBitsToDouble;

import dev.throng.internal.protocol.world.BitWriter;
import dev.throng.internal.protocol.world.FieldValues;
import dev.throng.internal.protocol.world.Keyframe;
import dev.throng.internal.protocol.world.MovementGoal;
import dev.throng.internal.protocol.world.PackedOrientation;
import dev.throng.internal.protocol.world.RecordFormat;
import dev.throng.internal.protocol.world.WorldProtocol;

/**
 * Reads entities' records by their {@linkplain EntityTag tags}. A record has what clients are sent of an entity, and
 * the tick at which each part last changed. The tick writes a new record when one of those parts changes, and every
 * frame and I/O thread shares it until then.
 *
 * <pre>
 * word 0  the public id
 * word 1  the keyframe's tick, and the generation of the entity's slot
 * word 2  the last tick at which a shared field changed, flags, and the bits in the motion
 * then    the keyframe as it goes on the wire, the tick of its last jump if any, and the parts of a {@link RecordLayout}
 * </pre>
 */
public final class EntityRecords {
    /** The tick of something that has not happened. */
    public static final long NEVER = -1;

    public static final int ID = 0;
    public static final int MOTION_TICK_AND_GENERATION = 1;
    public static final int FIELDS_TICK_AND_MOTION_BITS = 2;
    public static final int MOTION = 3;

    /** A tick shares its word with a number of this many bits. */
    public static final int TICK_SHIFT = 22;

    // The flags beside the number of bits in the motion.
    public static final int HAS_FIELD_TICKS = 1 << (TICK_SHIFT - 1);
    public static final int HAS_JUMP_TICK = 1 << (TICK_SHIFT - 2);

    /** The keyframe is a jump, a stop or a sharp turn. A client that misses it draws the entity where it never was. */
    public static final int IS_ABRUPT = 1 << (TICK_SHIFT - 3);

    /**
     * The entity has a velocity, but the game is not moving it, so the keyframe has none. In a final record, the entity
     * did not move in the tick of its despawn.
     */
    public static final int STANDS = 1 << (TICK_SHIFT - 4);

    public static final int MOTION_BITS_PER_WORD = BitWriter.WORD_BITS_MAX;

    private static final int LOW_MASK = (1 << TICK_SHIFT) - 1;

    /** The memory that holds the records, and the resting entities' cells. */
    public long[] words = {};

    private final RecordLayout[] layouts;

    public EntityRecords(ViewSettings settings) {
        layouts = settings.recordLayouts;
    }

    public RecordLayout layout(long tag) {
        return layouts[EntityTag.kindIndex(tag)];
    }

    /** Reads the start of a record, which may straddle two cache lines, so that it is there when it is needed. */
    public long preload(long tag) {
        return words[EntityTag.record(tag)] + words[EntityTag.record(tag) + MOTION];
    }

    public long id(long tag) {
        return words[EntityTag.record(tag) + ID];
    }

    public int generation(long tag) {
        return (int) words[EntityTag.record(tag) + MOTION_TICK_AND_GENERATION] & LOW_MASK;
    }

    public long keyframeTick(long tag) {
        return words[EntityTag.record(tag) + MOTION_TICK_AND_GENERATION] >> TICK_SHIFT;
    }

    public long sharedFieldsTick(long tag) {
        return words[EntityTag.record(tag) + FIELDS_TICK_AND_MOTION_BITS] >> TICK_SHIFT;
    }

    /** The last tick at which any field changed that the entity's owner sees. */
    public long ownedFieldsTick(long tag) {
        RecordLayout layout = layout(tag);
        long ownerTick = layout.hasOwnerFields() ? words[partsOf(tag) + layout.ownerFieldsTick] : NEVER;
        return Math.max(memberFieldsTick(tag), ownerTick);
    }

    /** Only for a kind that has group fields. See {@link FrameAudiences}. */
    public long fieldAudienceId(long tag) {
        return words[partsOf(tag) + layout(tag).fieldAudienceId];
    }

    public int motionBits(long tag) {
        return (int) words[EntityTag.record(tag) + FIELDS_TICK_AND_MOTION_BITS] & (STANDS - 1);
    }

    public boolean hasFieldTicks(long tag) {
        return has(tag, HAS_FIELD_TICKS);
    }

    public boolean has(long tag, int flag) {
        return (words[EntityTag.record(tag) + FIELDS_TICK_AND_MOTION_BITS] & flag) != 0;
    }

    public long jumpTick(long tag) {
        return has(tag, HAS_JUMP_TICK) ? words[partsOf(tag) - 1] : NEVER;
    }

    /** The last tick at which a field changed that a client sees. */
    public long fieldsTick(long tag, int role) {
        if (role == WorldProtocol.OTHERS) {
            return sharedFieldsTick(tag);
        }
        return role == WorldProtocol.MEMBER ? memberFieldsTick(tag) : ownedFieldsTick(tag);
    }

    /** The last tick at which a field that clients see changed. */
    public long fieldTick(long tag, int index) {
        RecordLayout layout = layout(tag);
        int parts = partsOf(tag);
        if (hasFieldTicks(tag)) {
            return words[parts + layout.fieldTicks + index];
        }
        return layout.kind.layout().isInitial(index, words, parts + layout.values) ? NEVER : ownedFieldsTick(tag);
    }

    /** The address from which the offsets of the record's layout count. */
    public int partsOf(long tag) {
        int motionWords = (motionBits(tag) + MOTION_BITS_PER_WORD - 1) / MOTION_BITS_PER_WORD;
        return EntityTag.record(tag) + MOTION + motionWords + (has(tag, HAS_JUMP_TICK) ? 1 : 0);
    }

    /** Writes the keyframe, without its age. */
    public void writeMotion(long tag, BitWriter out) {
        int at = EntityTag.record(tag) + MOTION;
        for (int left = motionBits(tag); left > 0; left -= MOTION_BITS_PER_WORD) {
            out.bits(words[at++], Math.min(left, MOTION_BITS_PER_WORD));
        }
    }

    /** Writes a flag for each field that a client expects, and the value of each that its role sees and that changed after a tick. */
    public void writeFields(long tag, RecordFormat format, long baseTick, BitWriter out) {
        RecordLayout layout = layout(tag);
        int values = partsOf(tag) + layout.values;
        for (int index : format.fields) {
            if (out.flag(index < format.seenCount && fieldTick(tag, index) > baseTick)) {
                layout.kind.layout().write(index, words, values, out);
            }
        }
    }

    public void readFields(long tag, FieldValues fields) {
        RecordLayout layout = layout(tag);
        fields.load(layout.kind.layout(), words, partsOf(tag) + layout.values, layout.valueWords);
    }

    /** Only in a fog of war. */
    public Keyframe readKeyframe(long tag, Keyframe keyframe) {
        keyframe.load(words, partsOf(tag) + layout(tag).keyframe);
        keyframe.orientation = orientation(tag, RecordLayout.KEYFRAME_ORIENTATION);
        return keyframe;
    }

    /** A {@link PackedOrientation}. It is up to date for an owned entity, one of a kind with goals, and for a filter. */
    public long exactOrientation(long tag) {
        return orientation(tag, RecordLayout.EXACT_ORIENTATION);
    }

    /** Whether the goal, which the entity must have, is an attachment: one with a target and no speed. */
    public boolean isAttached(long tag) {
        return goalTargetLocalId(tag) != 0 && words[partsOf(tag) + layout(tag).goal + RecordLayout.GOAL_SPEED] == 0;
    }

    /** When the goal was announced, or {@link #NEVER} if clients are sent none. Only for a kind that has goals. */
    public long goalTick(long tag) {
        return words[partsOf(tag) + layout(tag).goal + RecordLayout.GOAL_TICK];
    }

    /** The local id of the entity that the goal pursues, or 0 if the goal is a place. */
    public long goalTargetLocalId(long tag) {
        return words[partsOf(tag) + layout(tag).goal + RecordLayout.GOAL_TARGET_LOCAL_ID];
    }

    public MovementGoal readGoal(long tag, MovementGoal goal) {
        int at = partsOf(tag) + layout(tag).goal;
        goal.targetId = words[at + RecordLayout.GOAL_TARGET_ID];
        goal.x = longBitsToDouble(words[at + RecordLayout.GOAL_X]);
        goal.y = longBitsToDouble(words[at + RecordLayout.GOAL_Y]);
        goal.z = longBitsToDouble(words[at + RecordLayout.GOAL_Z]);
        goal.isAttachment = isAttached(tag);
        boolean isPlace = goal.targetId == 0;
        goal.arrivalTick = isPlace ? longBitsToDouble(words[at + RecordLayout.GOAL_ARRIVAL_TICK]) : 0;
        goal.stoppingDistance = isPlace ? 0 : longBitsToDouble(words[at + RecordLayout.GOAL_STOPPING_DISTANCE]);
        goal.speed = longBitsToDouble(words[at + RecordLayout.GOAL_SPEED]);
        return goal;
    }

    private long memberFieldsTick(long tag) {
        RecordLayout layout = layout(tag);
        long groupTick = layout.hasGroupFields() ? words[partsOf(tag) + layout.groupFieldsTick] : NEVER;
        return Math.max(sharedFieldsTick(tag), groupTick);
    }

    /** Only in a game with a filter or a routing space. */
    double restingHeading(long tag) {
        return longBitsToDouble(words[partsOf(tag) + layout(tag).heading]);
    }

    private long orientation(long tag, int word) {
        RecordLayout layout = layout(tag);
        return layout.kind.isOriented() ? words[partsOf(tag) + layout.orientation + word] : PackedOrientation.NONE;
    }
}
