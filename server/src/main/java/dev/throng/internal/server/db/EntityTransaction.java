package dev.throng.internal.server.db;

import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/**
 * A transaction's part in a zone's persistent entities. The components' names are part of the recovery file's format.
 *
 * @param expected names each entity whose row must be there, with that epoch
 * @param updates the holder's own entities, as they will be
 * @param ghostUpdates other servers' entities, of which only the fields are written
 */
public record EntityTransaction(
        EntityHolder holder,
        List<EntityRow> expected,
        List<EntityRow> inserts,
        List<EntityRow> updates,
        List<EntityRow> ghostUpdates,
        List<EntityRow> deletes) {
    public static final EntityTransaction NONE =
            new EntityTransaction(new EntityHolder("", 0, 0), List.of(), List.of(), List.of(), List.of(), List.of());

    private static final String UPDATE =
            "UPDATE throng_entities SET epoch = epoch + 1, revision = ?, holder = ?, version = ?, x = ?, y = ?, pose = ?, data = ?"
                    + EntityStatements.OF_KEY;

    /** The cluster tells the holder sooner, unless this server dies or is cut off first. */
    private static final String NOTIFY = "INSERT INTO throng_notices SELECT world, holder, id FROM throng_entities"
            + EntityStatements.OF_KEY + " AND holder > 0 AND holder <> ? ON CONFLICT DO NOTHING";

    public long lengthBytes() {
        return Stream.of(expected, inserts, updates, ghostUpdates, deletes)
                .flatMap(List::stream)
                .mapToLong(EntityRow::lengthBytes)
                .sum();
    }

    /**
     * Locks the rows, and returns whether all are as expected. A handoff keeps the epoch, so only the version shows that
     * a later release has upgraded an entity since its ghost was sent.
     */
    boolean check(PreparedStatements sql, boolean isSqlite, int version) throws SQLException {
        String query = "SELECT 1 FROM throng_entities" + EntityStatements.OF_KEY + " AND epoch = ? AND version <= ?"
                + (isSqlite ? "" : " FOR UPDATE");
        boolean hasRows = !expected.isEmpty() || !inserts.isEmpty();
        if (holder.member() != 0 && hasRows && !isStillHolder(sql, isSqlite)) {
            return false;
        }
        for (EntityRow row : expected) {
            if (sql.ask(query, holder.world(), row.key(), row.epoch(), version) == null) {
                return false;
            }
        }
        return true;
    }

    /** The lock makes a server that takes over the holder's tiles wait for this transaction. */
    private boolean isStillHolder(PreparedStatements sql, boolean isSqlite) throws SQLException {
        String query = "SELECT 1 FROM throng_holders" + EntityStatements.OF_KEY + " AND server IS NOT NULL"
                + (isSqlite ? "" : " FOR UPDATE");
        return sql.ask(query, holder.world(), holder.id()) != null;
    }

    /** Call it once for an attempt. If its batch is run again, the new epochs keep earlier writes off these rows. */
    void write(PreparedStatements sql) throws SQLException {
        String world = holder.world();
        if (holder.member() != 0) {
            List<EntityRow> foreign =
                    Stream.concat(ghostUpdates.stream(), deletes.stream()).toList();
            sql.updateEach(NOTIFY, foreign, row -> new Object[] {world, row.key(), holder.id()});
        }
        if (!inserts.isEmpty() || !updates.isEmpty()) {
            var rows = new EntityStatements(sql, world);
            rows.keepListed(holder);
            rows.insert(inserts);
        }
        for (EntityRow row : updates) {
            sql.execute(
                    UPDATE,
                    row.revision(),
                    row.holder(),
                    row.version(),
                    row.x(),
                    row.y(),
                    row.pose(),
                    row.fields(),
                    world,
                    row.key());
        }
        for (EntityRow row : ghostUpdates) {
            String update =
                    "UPDATE throng_entities SET epoch = epoch + 1, version = ?, data = ?" + EntityStatements.OF_KEY;
            sql.execute(update, row.version(), row.fields(), world, row.key());
        }
        for (EntityRow row : deletes) {
            sql.execute("DELETE FROM throng_entities" + EntityStatements.OF_KEY, world, row.key());
        }
    }
}
