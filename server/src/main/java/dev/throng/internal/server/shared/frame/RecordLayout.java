package dev.throng.internal.server.shared.frame;

import dev.throng.internal.protocol.world.CompiledSchema;
import dev.throng.internal.protocol.world.Keyframe;
import dev.throng.internal.protocol.world.RecordFormat;

/**
 * Where the parts of one kind's record lie, counted from the end of its motion. A part that the kind or the game has no
 * use for takes no room.
 */
public final class RecordLayout {
    // The words of a goal.
    public static final int GOAL_TICK = 0;
    public static final int GOAL_TARGET_ID = 1;
    public static final int GOAL_TARGET_LOCAL_ID = 2;
    public static final int GOAL_X = 3;
    public static final int GOAL_Y = 4;
    public static final int GOAL_Z = 5;
    public static final int GOAL_ARRIVAL_TICK = 6;
    public static final int GOAL_SPEED = 7;
    private static final int GOAL_WORDS = 8;

    /** A pursuit has no time of arrival, and keeps this in its place. */
    public static final int GOAL_STOPPING_DISTANCE = GOAL_ARRIVAL_TICK;

    // The words of an orientation. The second completes the keyframe of a fog of war.
    public static final int EXACT_ORIENTATION = 0;
    public static final int KEYFRAME_ORIENTATION = 1;
    private static final int ORIENTATION_WORDS = 2;

    public final CompiledSchema.Kind kind;

    /** How other servers are sent the lists. */
    public final RecordFormat serverFormat;

    /** How many fields the record holds. Server-only fields are there only for a filter or a routing space. */
    public final int fieldCount;

    /** The last tick at which any of the owner's fields changed. */
    public final int ownerFieldsTick;

    /** The same for the group's fields, and then the id of the audience that gets them. */
    public final int groupFieldsTick;

    public final int fieldAudienceId;

    public final int values;
    public final int valueWords;

    /** See {@link ListRecords}. The server's own lists are here too, for ghosts. */
    public final int lists;

    public final int goal;
    public final int orientation;

    /** The exact heading of a resting entity, for a filter. */
    public final int heading;

    /** The keyframe as numbers, for a fog of war. */
    public final int keyframe;

    /**
     * The tick at which each field that clients see last changed. A record lacks this last part until a field changes
     * after the spawn, which for scenery is never.
     */
    public final int fieldTicks;

    RecordLayout(CompiledSchema.Kind kind, boolean isFiltered, boolean hasFog) {
        this.kind = kind;
        serverFormat = RecordFormat.forServer(kind);
        fieldCount = isFiltered ? kind.layout().fieldCount() : kind.ownedCount();
        ownerFieldsTick = 0;
        groupFieldsTick = ownerFieldsTick + (hasOwnerFields() ? 1 : 0);
        fieldAudienceId = groupFieldsTick + 1;
        values = groupFieldsTick + (hasGroupFields() ? 2 : 0);
        valueWords = kind.layout().wordCount(fieldCount);
        lists = values + valueWords;
        goal = lists + kind.layout().listCount() * ListRecords.REFERENCE_WORDS;
        orientation = goal + (kind.hasGoals() ? GOAL_WORDS : 0);
        heading = orientation + (kind.isOriented() ? ORIENTATION_WORDS : 0);
        keyframe = heading + (isFiltered ? 1 : 0);
        fieldTicks = keyframe + (hasFog ? Keyframe.WORDS : 0);
    }

    public int length(boolean hasFieldTicks) {
        return fieldTicks + (hasFieldTicks ? kind.ownedCount() : 0);
    }

    public boolean hasGroupFields() {
        return kind.sharedCount() > kind.publicCount();
    }

    public boolean hasOwnerFields() {
        return kind.ownedCount() > kind.sharedCount();
    }
}
