package dev.throng.internal.server.db;

import java.util.List;
import java.util.function.IntPredicate;

/**
 * A step in loading a zone's persistent entities. Each can be run twice, and none goes to a recovery file.
 *
 * @param <R> the step's result
 */
public sealed interface EntityLoadStep<R> {
    /** Stores the rows of each type that the zone has never been seeded with. Gives the number that it stored. */
    record Seed(String world, List<EntityRow> rows) implements EntityLoadStep<Integer> {}

    /** Revokes the zone's holders whose servers have left the cluster. Gives their number. */
    record Fence(String world, IntPredicate hasLeft) implements EntityLoadStep<Integer> {}

    /**
     * Lists the zone's other holders. If {@code enrols}, it first makes this one a holder.
     *
     * @param isFrozen whether the cluster's map is frozen. A holder then stays active without a heartbeat, since it
     *     would take a revocation to mean that it has been removed.
     */
    record Survey(EntityHolder holder, boolean enrols, boolean isFrozen) implements EntityLoadStep<Holders> {}

    /** Gives the next page of one holder's entities, in the order of their keys. */
    record Find(String world, long holder, String after) implements EntityLoadStep<Page> {}

    /** Takes those of one former holder's entities that are still as they were found, and gives their rows. */
    record Claim(EntityHolder holder, long former, List<Found> entities) implements EntityLoadStep<List<EntityRow>> {}

    /**
     * The result of a survey.
     *
     * @param isHolder false if another server has the zone, or has taken entities from this holder
     * @param others includes {@link EntityHolder#NOBODY} and {@link EntityHolder#IN_TRANSIT}, if they have entities
     * @param noticedKeys of the entities of this holder that other servers' transactions have written since the last
     *     survey
     */
    record Holders(boolean isHolder, List<Other> others, List<String> noticedKeys) {}

    /** A holder is active until it lets go, or its server's heartbeat stops. */
    record Other(long id, int member, boolean isActive) {}

    record Found(String key, long epoch, long revision, double x, double y) {}

    record Page(List<Found> entities, boolean isLast) {}
}
