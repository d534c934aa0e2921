package dev.throng.internal.server.tick.save;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.throng.internal.server.db.DatabaseWorker;
import dev.throng.internal.server.db.EntityHolder;
import dev.throng.internal.server.db.EntityRow;
import dev.throng.internal.server.db.EntityWrites;
import dev.throng.internal.server.db.HeldSaves;
import dev.throng.internal.server.tick.player.WorldContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a zone's persistent entities that have changed, on its tick thread. A spawn or a despawn is written within a
 * moment, and any other change within the save interval. While the database lags, changes wait in the entities.
 */
final class EntityWriter {
    private static final long PAUSE_NS = MILLISECONDS.toNanos(200);
    private static final int JOB_ENTITIES_MAX = 1024;
    private static final int JOB_BYTES_MAX = 256 << 10;
    private static final int OPEN_JOBS_MAX = 4;

    private final WorldContext world;
    private final DatabaseWorker database;
    private final HeldEntities entities;
    private final Consumer<EntityWrites.Conflict> onConflict;
    private final long intervalNs;

    /** Its length reserves room in the recovery file. */
    private final HeldSaves.Hold hold;

    private final SequencedSet<HeldEntity> urgent = new LinkedHashSet<>();

    /** The one that changed first comes first. */
    private final SequencedSet<HeldEntity> changed = new LinkedHashSet<>();

    /** The rows of the next job. */
    private final List<EntityRow> inserts = new ArrayList<>();

    private final List<EntityRow> updates = new ArrayList<>();
    private final List<EntityRow> deletes = new ArrayList<>();
    private long jobBytes;

    private double meanRowBytes;
    private long rowCount;
    private int openCount;
    private long nextWriteNs = Long.MIN_VALUE;

    EntityWriter(
            WorldContext world,
            DatabaseWorker database,
            HeldSaves.Hold hold,
            HeldEntities entities,
            Consumer<EntityWrites.Conflict> onConflict) {
        this.world = world;
        this.database = database;
        this.entities = entities;
        this.onConflict = onConflict;
        intervalNs = database.config().saveInterval().toNanos();
        this.hold = hold;
    }

    void markChanged(HeldEntity held) {
        if (!urgent.contains(held) && changed.add(held)) {
            held.dueNs = world.nowNs + intervalNs;
        }
    }

    void markUrgent(HeldEntity held) {
        changed.remove(held);
        urgent.add(held);
    }

    /** Has the entity written at the next tick. */
    void hurry(HeldEntity held) {
        markUrgent(held);
        nextWriteNs = Long.MIN_VALUE;
    }

    /** Whether the entity has a change that is yet to be written. */
    boolean isMarked(HeldEntity held) {
        return urgent.contains(held) || changed.contains(held);
    }

    void unmark(HeldEntity held) {
        urgent.remove(held);
        changed.remove(held);
    }

    /** Takes the size of a row into the estimate of what a stop will write. */
    void measure(EntityRow row) {
        meanRowBytes += (row.lengthBytes() - meanRowBytes) / ++rowCount;
    }

    void delete(HeldEntity held) {
        if (held.isInserted) {
            add(deletes, EntityRow.naming(held.key, held.epoch));
        }
    }

    /** Lets go of a row that has been claimed, and leaves it as it is. */
    void giveBack(EntityRow row) {
        add(updates, row.withHolder(EntityHolder.NOBODY));
    }

    /** Adds the entity as it is now to the next job, with this as its holder. */
    void write(HeldEntity held, long holder) {
        unmark(held);
        EntityRow row = held.nextRow(held.entity, holder, database.version());
        List<EntityRow> rows = held.isInserted ? updates : inserts;
        held.isInserted = true;
        measure(row);
        add(rows, row);
    }

    void step() {
        if (world.nowNs < nextWriteNs) {
            return;
        }
        hold.setLength((int) Math.min(Integer.MAX_VALUE, meanRowBytes * (urgent.size() + changed.size())));
        int openBefore = openCount;
        if (openCount < OPEN_JOBS_MAX && database.hasRoom()) {
            for (HeldEntity held = nextDue(); held != null && openCount == openBefore; held = nextDue()) {
                write(held, entities.holder().id());
            }
            submit();
        }
        nextWriteNs = nextDue() == null ? world.nowNs + PAUSE_NS : world.nowNs;
    }

    /** Submits the rows that have been added, if there are any. */
    void submit() {
        if (jobBytes > 0) {
            submit(/* letsGo= */ false);
        }
    }

    boolean hasChanges() {
        return jobBytes > 0 || !urgent.isEmpty() || !changed.isEmpty();
    }

    /** Writes every change, and lets other servers load the entities. */
    void writeLast() {
        while (!urgent.isEmpty() || !changed.isEmpty()) {
            write(
                    (urgent.isEmpty() ? changed : urgent).getFirst(),
                    entities.holder().id());
        }
        submit(/* letsGo= */ true);
    }

    /** Runs an action once all the jobs so far have been answered. */
    void submitAndThen(Runnable action) {
        submit(/* letsGo= */ false, action);
    }

    private @Nullable HeldEntity nextDue() {
        if (!urgent.isEmpty()) {
            return urgent.getFirst();
        }
        return !changed.isEmpty() && changed.getFirst().dueNs <= world.nowNs ? changed.getFirst() : null;
    }

    private void add(List<EntityRow> rows, EntityRow row) {
        rows.add(row);
        jobBytes += row.lengthBytes();
        if (jobBytes >= JOB_BYTES_MAX || inserts.size() + updates.size() + deletes.size() == JOB_ENTITIES_MAX) {
            submit();
        }
    }

    private void submit(boolean letsGo) {
        submit(letsGo, () -> {});
    }

    private void submit(boolean letsGo, Runnable onDone) {
        // Two servers write an entity that has changed hands. In one order, neither waits for the other's lock.
        updates.sort(Comparator.comparing(EntityRow::key));
        var writes = new EntityWrites(
                entities.holder(), List.copyOf(inserts), List.copyOf(updates), List.copyOf(deletes), letsGo);
        List<String> insertedKeys = inserts.stream().map(EntityRow::key).toList();
        Stream.of(inserts, updates, deletes).forEach(List::clear);
        jobBytes = 0;
        openCount++;
        database.writeEntities(writes, world.later(conflicts -> {
            openCount--;
            for (String key : insertedKeys) {
                HeldEntity held = entities.find(key);
                if (held != null) {
                    held.isStored = true;
                }
            }
            conflicts.forEach(onConflict);
            onDone.run();
        }));
    }
}
