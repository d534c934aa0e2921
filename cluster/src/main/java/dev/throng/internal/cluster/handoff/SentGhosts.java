package dev.throng.internal.cluster.handoff;

import org.agrona.collections.Long2LongHashMap;
import org.agrona.collections.LongArrayList;
import org.agrona.collections.LongHashSet;

/** The ghosts that one neighbour has of this server's entities, and what it has yet to hear, on the tick thread. */
final class SentGhosts {
    /** No entity has this id. */
    static final long NONE = 0;

    private static final long ABSENT = 0;
    private static final long CURRENT = 1;
    private static final long OLD_FIELDS = 2;
    private static final long DEPARTED = 3;

    /** The last tick at which the neighbour was sent ghosts, or -1. */
    long tick = -1;

    /** Whether the neighbour is new or has lagged, so that it may lack news of any entity. */
    boolean isBehind = true;

    /** The slots of the entities whose ghosts the neighbour has, and which were passed over while it lagged. */
    final SlotSet staleSlots = new SlotSet();

    /** The ghosts whose despawn the neighbour is told of in this tick. */
    final LongHashSet despawnedIds = new LongHashSet();

    private final Long2LongHashMap statesById = new Long2LongHashMap(ABSENT);
    private final LongArrayList departedIds = new LongArrayList();

    boolean contains(long id) {
        return statesById.containsKey(id);
    }

    /** Whether the neighbour has the ghost as this server last sent it, so that a delta of its lists will do. */
    boolean isInStep(long id) {
        long state = statesById.get(id);
        return state == CURRENT || state == OLD_FIELDS;
    }

    /** Notes that a ghost is being brought up to date, and returns whether the neighbour lacks its fields. */
    boolean refresh(long id) {
        return statesById.put(id, CURRENT) != CURRENT;
    }

    /** Returns whether the neighbour had the ghost. */
    boolean remove(long id) {
        return statesById.remove(id) != ABSENT;
    }

    void onFieldsChanged(long id) {
        statesById.replace(id, CURRENT, OLD_FIELDS);
    }

    /** The entity has been despawned or handed off. */
    void onDeparted(long id) {
        long state = statesById.get(id);
        if (state != ABSENT && state != DEPARTED) {
            statesById.put(id, DEPARTED);
            departedIds.addLong(id);
        }
    }

    /** Removes a ghost whose entity has departed and not been refreshed since, and returns its id or {@link #NONE}. */
    long pollDeparted() {
        while (!departedIds.isEmpty()) {
            long id = departedIds.removeAt(departedIds.size() - 1);
            if (statesById.remove(id, DEPARTED)) {
                return id;
            }
        }
        return NONE;
    }
}
