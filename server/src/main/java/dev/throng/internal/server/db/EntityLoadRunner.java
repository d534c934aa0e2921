package dev.throng.internal.server.db;

import static dev.throng.internal.server.db.EntityStatements.OF_KEY;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The SQL for each {@link EntityLoadStep}, which the database's thread runs in an open transaction. */
record EntityLoadRunner(PreparedStatements sql, String serverId) {
    private static final int PAGE_ENTITIES_MAX = 4096;
    private static final long PAGE_BYTES_MAX = 8 << 20;

    private static final String IS_ACTIVE = "server IN (SELECT id FROM throng_servers)";
    private static final String FIND =
            "SELECT id, epoch, revision, x, y, length(data) FROM throng_entities WHERE world = ? AND holder = ? AND id > ? ORDER BY id LIMIT "
                    + PAGE_ENTITIES_MAX;
    private static final String CLAIM =
            "UPDATE throng_entities SET holder = ?, epoch = epoch + 1" + OF_KEY + " AND holder = ? AND epoch = ?";
    private static final String CLAIMED = "SELECT " + EntityStatements.COLUMNS
            + " FROM throng_entities WHERE world = ? AND holder = ? AND id >= ? AND id <= ? ORDER BY id";

    DatabaseJob.Loaded run(EntityLoadStep<?> step) throws SQLException {
        return new DatabaseJob.Loaded(
                switch (step) {
                    case EntityLoadStep.Seed seed -> seed(seed);
                    case EntityLoadStep.Fence fence -> fence(fence);
                    case EntityLoadStep.Survey survey -> survey(survey.holder(), survey.enrols(), survey.isFrozen());
                    case EntityLoadStep.Find find -> find(find);
                    case EntityLoadStep.Claim claim -> claim(claim);
                });
    }

    private int seed(EntityLoadStep.Seed seed) throws SQLException {
        Map<String, List<EntityRow>> byType =
                seed.rows().stream().collect(Collectors.groupingBy(EntityRow::type, TreeMap::new, Collectors.toList()));
        int storedCount = 0;
        for (Map.Entry<String, List<EntityRow>> type : byType.entrySet()) {
            if (sql.update("INSERT INTO throng_seeds VALUES (?, ?) ON CONFLICT DO NOTHING", seed.world(), type.getKey())
                    == 1) {
                new EntityStatements(sql, seed.world()).insert(type.getValue());
                storedCount += type.getValue().size();
            }
        }
        return storedCount;
    }

    private int fence(EntityLoadStep.Fence fence) throws SQLException {
        List<Long> holders = new ArrayList<>();
        String list =
                "SELECT id, member FROM throng_holders WHERE world = ? AND member <> 0 AND server IS NOT NULL ORDER BY id";
        try (ResultSet rows = sql.query(list, fence.world())) {
            while (rows.next()) {
                if (fence.hasLeft().test(rows.getInt(2))) {
                    holders.add(rows.getLong(1));
                }
            }
        }
        for (long holder : holders) {
            new EntityStatements(sql, fence.world()).revoke(holder);
        }
        return holders.size();
    }

    private EntityLoadStep.Holders survey(EntityHolder holder, boolean enrols, boolean isFrozen) throws SQLException {
        String world = holder.world();
        boolean isHolder = enrols ? tryEnrol(holder) : !new EntityStatements(sql, world).isRevoked(holder);
        List<EntityLoadStep.Other> listed = new ArrayList<>();
        listed.add(new EntityLoadStep.Other(EntityHolder.NOBODY, 0, false));
        listed.add(new EntityLoadStep.Other(EntityHolder.IN_TRANSIT, 0, false));
        String isActive = isFrozen ? "server IS NOT NULL" : IS_ACTIVE;
        String list = "SELECT id, member, " + isActive + " FROM throng_holders WHERE world = ? AND id <> ? ORDER BY id";
        try (ResultSet rows = sql.query(list, world, holder.id())) {
            while (rows.next()) {
                listed.add(new EntityLoadStep.Other(rows.getLong(1), rows.getInt(2), rows.getBoolean(3)));
            }
        }
        List<EntityLoadStep.Other> others = new ArrayList<>();
        for (EntityLoadStep.Other other : listed) {
            if (hasEntities(world, other.id())) {
                others.add(other);
            } else if (other.id() > 0 && !other.isActive()) {
                forget(world, other.id());
            }
        }
        return new EntityLoadStep.Holders(isHolder, others, takeNotices(world, holder.id()));
    }

    private List<String> takeNotices(String world, long holder) throws SQLException {
        List<String> keys = new ArrayList<>();
        try (ResultSet rows =
                sql.query("DELETE FROM throng_notices WHERE world = ? AND holder = ? RETURNING id", world, holder)) {
            while (rows.next()) {
                keys.add(rows.getString(1));
            }
        }
        return keys;
    }

    /**
     * Of the servers that are in no cluster, one has all the zones. If each could win some, none would ever be ready.
     * The row of no zone and no type is their lock.
     */
    private boolean tryEnrol(EntityHolder holder) throws SQLException {
        if (holder.member() == 0) {
            sql.execute("INSERT INTO throng_seeds VALUES ('', '') ON CONFLICT (world, type) DO UPDATE SET type = ''");
            String rivals =
                    "SELECT 1 FROM throng_holders WHERE (world = ? OR member = 0) AND server <> ? AND " + IS_ACTIVE;
            if (sql.ask(rivals, holder.world(), serverId) != null) {
                return false;
            }
            sql.execute(
                    "UPDATE throng_holders SET server = NULL WHERE (world = ? OR member = 0) AND server <> ?",
                    holder.world(),
                    serverId);
        }
        sql.execute(
                "INSERT INTO throng_holders VALUES (?, ?, ?, ?) ON CONFLICT (world, id) DO UPDATE SET server = excluded.server",
                holder.world(),
                holder.id(),
                holder.member(),
                serverId);
        return true;
    }

    /** The first statement waits for any write of that holder's, so that the second check sees what it inserts. */
    private void forget(String world, long holder) throws SQLException {
        new EntityStatements(sql, world).revoke(holder);
        if (!hasEntities(world, holder)) {
            sql.execute("DELETE FROM throng_holders" + OF_KEY, world, holder);
            takeNotices(world, holder);
        }
    }

    private boolean hasEntities(String world, long holder) throws SQLException {
        String query = "SELECT 1 FROM throng_entities WHERE world = ? AND holder = ? ORDER BY id LIMIT 1";
        return sql.ask(query, world, holder) != null;
    }

    private EntityLoadStep.Page find(EntityLoadStep.Find find) throws SQLException {
        List<EntityLoadStep.Found> found = new ArrayList<>();
        long lengthBytes = 0;
        try (ResultSet rows = sql.query(FIND, find.world(), find.holder(), find.after())) {
            while (lengthBytes < PAGE_BYTES_MAX && rows.next()) {
                found.add(new EntityLoadStep.Found(
                        rows.getString(1), rows.getLong(2), rows.getLong(3), rows.getDouble(4), rows.getDouble(5)));
                lengthBytes += rows.getLong(6);
            }
        }
        return new EntityLoadStep.Page(found, lengthBytes < PAGE_BYTES_MAX && found.size() < PAGE_ENTITIES_MAX);
    }

    /** The rows are read apart from the update, so that a second run gives those that the first one took. */
    private List<EntityRow> claim(EntityLoadStep.Claim claim) throws SQLException {
        String world = claim.holder().world();
        long holder = claim.holder().id();
        var statements = new EntityStatements(sql, world);
        statements.keepListed(claim.holder());
        statements.revoke(claim.former());
        Map<String, Long> epochs = new HashMap<>();
        for (EntityLoadStep.Found found : claim.entities()) {
            epochs.put(found.key(), found.epoch() + 1);
            sql.bind(CLAIM, holder, world, found.key(), claim.former(), found.epoch())
                    .addBatch();
        }
        sql.bind(CLAIM).executeBatch();
        List<EntityRow> claimed = new ArrayList<>();
        String first = claim.entities().getFirst().key();
        try (ResultSet rows = sql.query(
                CLAIMED, world, holder, first, claim.entities().getLast().key())) {
            while (rows.next()) {
                if (Objects.equals(epochs.get(rows.getString(1)), rows.getLong(2))) {
                    claimed.add(EntityStatements.rowOf(rows));
                }
            }
        }
        return claimed;
    }
}
