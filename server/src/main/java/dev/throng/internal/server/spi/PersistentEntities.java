package dev.throng.internal.server.spi;

import dev.throng.internal.protocol.world.BitReader;
import dev.throng.internal.protocol.world.BitWriter;
import dev.throng.world.EntityType;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/**
 * A world's saved entities, as the cluster moves them. It belongs to the world's tick thread. The defaults are for a
 * world that saves none. The methods that write and read do nothing for a type that is not persistent.
 */
public interface PersistentEntities {
    PersistentEntities NONE = new PersistentEntities() {};

    /**
     * The part of a zone whose stored entities a server loads, if no live server holds them.
     *
     * @param member the server's number in its cluster, or 0 if it is in none
     * @param hasLeft whether another server has lost its lease, which shows sooner than the end of its heartbeat
     */
    record Territory(int member, Area area, IntPredicate hasLeft) {}

    /** An entity's type and save version, in the release of the server that sends it. */
    record SentAs(EntityType type, int saveVersion) {}

    interface Area {
        boolean contains(double x, double y);
    }

    /** Starts to look for the stored entities of a new territory. If it has a new tile, joins wait for them. */
    default void serve(Territory territory, boolean hasNewTile) {}

    /** Writes the entities a last time, removes them from the scene, and loads none until the next {@link #serve}. */
    default void letGo() {}

    /**
     * The same, once the transactions that name entities have been answered. Until then their epochs are unknown, so a
     * last write would be refused. A {@link #serve} calls this off.
     */
    default void letGoAfterTransactions() {}

    /**
     * False while the entity, or one that is attached to it either way, is in a transaction or has yet to be stored. So
     * it is if one of them is persistent, and the database is in trouble.
     */
    default boolean canHandOff(ClusteredEntity entity) {
        return true;
    }

    /** Gives up the right to write an entity, and writes what the next server needs to take it up. */
    default void writeHandoff(ClusteredEntity entity, BitWriter out) {}

    /** Upgrades an entity of an older save version, which may take it out of the scene. */
    default void readHandoff(ClusteredEntity entity, SentAs sentAs, BitReader in) {}

    /** Writes what another server needs to put the entity's ghost in a transaction. It goes with the fields. */
    default void writeGhost(ClusteredEntity entity, BitWriter out) {}

    /**
     * Returns what ties a ghost to the row that was read. The caller drops it if the update is stale. It can
     * also read past a handoff.
     */
    default Consumer<ClusteredEntity> readGhost(SentAs sentAs, BitReader in) {
        return _ -> {};
    }

    /** Compares one of this server's own entities with the database, where another server may have changed it. */
    default void check(ClusteredEntity entity) {}

    /**
     * Connects the cluster.
     *
     * @param onNewEpoch hears of an entity whose ghosts are out of date, though no field may have changed
     * @param askToCheck has a ghost's own server {@link #check} it
     */
    default void setListeners(Consumer<ClusteredEntity> onNewEpoch, Consumer<ClusteredEntity> askToCheck) {}
}
