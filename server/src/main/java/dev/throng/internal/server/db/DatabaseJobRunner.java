package dev.throng.internal.server.db;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/**
 * The SQL for each kind of job, which the database's thread runs in an open transaction. A batch whose commit went
 * unanswered is run again from its start, so running a batch twice must have the same effect as running it once.
 *
 * @param owner the id of the server whose jobs these are
 * @param version the version of the game that made the saves
 */
record DatabaseJobRunner(PreparedStatements sql, boolean isSqlite, String owner, int version) {
    private static final String IS_FREE = """
            (? OR saves.owner IS NULL OR saves.owner = ? OR saves.owner NOT IN (SELECT id FROM throng_servers))
            """;
    private static final String CLAIM = """
            INSERT INTO throng_saves AS saves VALUES (?, ?, (SELECT epoch + 1 FROM throng_floor), ?, 0, 0, ?, NULL)
            ON CONFLICT (kind, name) DO UPDATE SET epoch = saves.epoch + 1, owner = excluded.owner
            WHERE saves.version <= ? AND
            """ + IS_FREE + "RETURNING epoch, version, data";
    private static final String LOCK =
            "SELECT 1 FROM throng_saves AS saves WHERE kind = ? AND name = ? AND " + IS_FREE + "FOR UPDATE SKIP LOCKED";
    private static final String INHERIT = """
            UPDATE throng_saves SET epoch = ?, handover = ?, owner = ?, version = ?, saved_ms = ?, data = ?
            WHERE kind = ? AND name = ? AND (epoch = ? OR (epoch = ? AND handover = ?))
            """;
    private static final String REQUEST = """
            INSERT INTO throng_requests SELECT owner, kind, name, epoch FROM throng_saves
            WHERE kind = ? AND name = ? AND version <= ? AND owner IN (SELECT id FROM throng_servers WHERE id <> ?)
            ON CONFLICT DO NOTHING
            """;
    private static final String OF_TOKEN = " WHERE kind = ? AND name = ? AND epoch = ?";
    private static final String WRITE =
            "UPDATE throng_saves SET owner = ?, version = ?, saved_ms = ?, data = ?" + OF_TOKEN;

    /**
     * Returns the jobs' results, in the same order.
     *
     * @param isRepeat whether the batch has been committed before
     */
    List<DatabaseJob.Result> run(List<DatabaseJob> jobs, boolean isRepeat) throws SQLException {
        var results = new DatabaseJob.Result[jobs.size()];
        List<Integer> pledges = new ArrayList<>();
        var reader = new SaveReader(sql, version);
        var transactions = new TransactionRunner(this, reader);
        transactions.prepare(jobs);
        for (int index = 0; index < jobs.size(); index++) {
            switch (jobs.get(index)) {
                case DatabaseJob.Save _ -> index = saveTogether(jobs, index, results);
                case DatabaseJob.Transact _ -> index = transactions.runTogether(jobs, index, results);
                case DatabaseJob.Revoke revoke -> results[index] = transactions.revoke(revoke);
                case DatabaseJob.Read read -> results[index] = reader.read(read);
                case DatabaseJob.SaveEntities(EntityWrites writes) ->
                    results[index] = new EntityStatements(sql, writes.holder().world()).write(writes, isRepeat);
                case DatabaseJob.LoadEntities load ->
                    results[index] = new EntityLoadRunner(sql, owner).run(load.step());
                case DatabaseJob.Pledge _ -> pledges.add(index);
                case DatabaseJob.Claim claim -> results[index] = claim(claim);
                case DatabaseJob.Trade trade -> results[index] = trade(trade);
                case DatabaseJob.Undo undo -> results[index] = undo(undo);
                case DatabaseJob.Withdraw(DatabaseJob.Pledge pledge) -> results[index] = withdraw(pledge);
                case DatabaseJob.Inherit inherit -> results[index] = inherit(inherit, version);
                case DatabaseJob.InheritAs job -> results[index] = inherit(job.inherit(), job.version());
                case DatabaseJob.SetShard job -> results[index] = setShard(job);
                case DatabaseJob.Release(FencingToken token) -> results[index] = update("owner = NULL", token);
                case DatabaseJob.Disclaim job -> results[index] = disclaim(job);
            }
        }
        // Every server runs pledges in one order, or two could each wait for a trade that the other is deciding.
        pledges.sort(Comparator.comparing(index -> ((DatabaseJob.Pledge) jobs.get(index)).id()));
        for (int index : pledges) {
            results[index] = pledge((DatabaseJob.Pledge) jobs.get(index));
        }
        return Arrays.asList(results);
    }

    /** Writes the run of saves that starts at {@code first}, in one round trip. Returns the index of the last. */
    private int saveTogether(List<DatabaseJob> jobs, int first, DatabaseJob.Result[] results) throws SQLException {
        for (int index = first; index < jobs.size() && jobs.get(index) instanceof DatabaseJob.Save save; index++) {
            bindWrite(save.write(), save.isLast()).addBatch();
        }
        int[] rowCounts = sql.bind(WRITE).executeBatch();
        List<FencingToken> records = new ArrayList<>();
        for (int i = 0; i < rowCounts.length; i++) {
            DatabaseJob.Write write = ((DatabaseJob.Save) jobs.get(first + i)).write();
            results[first + i] = resultOf(write, rowCounts[i]);
            if (rowCounts[i] == 1 && write.token().kind() == FencingToken.Kind.RECORD) {
                records.add(write.token());
            }
        }
        new RecordIndex(sql).revise(records);
        return first + rowCounts.length - 1;
    }

    private DatabaseJob.Written resultOf(DatabaseJob.Write write, int rowCount) throws SQLException {
        if (rowCount == 1) {
            return DatabaseJob.Written.DURABLE;
        }
        String query = "SELECT 1 FROM throng_saves WHERE kind = ? AND name = ? AND data = ?";
        String isStored =
                sql.ask(query, write.token().kind().word, write.token().name(), write.bytes());
        return isStored == null ? DatabaseJob.Written.FENCED : DatabaseJob.Written.HANDED_OVER;
    }

    private DatabaseJob.Written setShard(DatabaseJob.SetShard job) throws SQLException {
        sql.execute(
                "INSERT INTO throng_shards VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET shard = excluded.shard",
                job.name(),
                job.shard());
        return DatabaseJob.Written.DURABLE;
    }

    private DatabaseJob.Written inherit(DatabaseJob.Inherit job, int savedVersion) throws SQLException {
        FencingToken token = job.write().token();
        String attempt = job.attempt().toString();
        int rowCount = sql.update(
                INHERIT,
                token.epoch() + 1,
                attempt,
                job.isLast() ? null : owner,
                savedVersion,
                System.currentTimeMillis(),
                job.write().bytes(),
                token.kind().word,
                token.name(),
                token.epoch(),
                token.epoch() + 1,
                attempt);
        return resultOf(job.write(), rowCount);
    }

    /** A committed pledge is written again, like a trade, in case an older save in this batch has overwritten it. */
    private DatabaseJob.Written pledge(DatabaseJob.Pledge pledge) throws SQLException {
        DatabaseJob.Written result = new CrossServerTrade(sql, pledge).settle(version);
        if (result == DatabaseJob.Written.DURABLE) {
            bindWrite(pledge.write(), false).executeUpdate();
        }
        return result;
    }

    private DatabaseJob.Written withdraw(DatabaseJob.Pledge pledge) throws SQLException {
        DatabaseJob.Written result = new CrossServerTrade(sql, pledge).withdraw();
        if (result == DatabaseJob.Written.DURABLE) {
            bindWrite(pledge.write(), false).executeUpdate();
            fence(pledge.write().token());
        }
        return result;
    }

    private DatabaseJob.Claimed claim(DatabaseJob.Claim claim) throws SQLException {
        if (isBusy(claim)) {
            return refuse(claim);
        }
        if (claim.forces()) {
            tellHolder(claim);
        }
        try (ResultSet row =
                sql.query(CLAIM, claim.kind().word, claim.name(), owner, new byte[0], version, claim.forces(), owner)) {
            if (row.next()) {
                return new DatabaseJob.Claimed.Granted(
                        new FencingToken(claim.kind(), claim.name(), row.getLong(1)),
                        row.getInt(2),
                        Objects.requireNonNullElse(row.getBytes(3), new byte[0]));
            }
        }
        return refuse(claim);
    }

    /**
     * Whether another server holds or has locked the save. Waiting for the lock would hold up all of this server's
     * jobs, and two servers that claim each other's characters would deadlock.
     */
    private boolean isBusy(DatabaseJob.Claim claim) throws SQLException {
        String kind = claim.kind().word;
        return !isSqlite
                && !claim.forces()
                && sql.ask(LOCK, kind, claim.name(), false, owner) == null
                && sql.ask("SELECT 1 FROM throng_saves WHERE kind = ? AND name = ?", kind, claim.name()) != null;
    }

    /**
     * Leaves a request for a character's holder to let go, unless the save is too new for this server to read. To a
     * record's holder, a request would mean that the record has been taken.
     */
    private DatabaseJob.Claimed refuse(DatabaseJob.Claim claim) throws SQLException {
        String kind = claim.kind().word;
        String stored = sql.ask("SELECT version FROM throng_saves WHERE kind = ? AND name = ?", kind, claim.name());
        if (stored != null && Integer.parseInt(stored) > version) {
            return new DatabaseJob.Claimed.Newer(Integer.parseInt(stored));
        }
        if (claim.kind() == FencingToken.Kind.CHARACTER) {
            tellHolder(claim);
        }
        return new DatabaseJob.Claimed.Held();
    }

    private DatabaseJob.Written disclaim(DatabaseJob.Disclaim job) throws SQLException {
        sql.execute(
                "UPDATE throng_saves SET owner = NULL WHERE kind = ? AND name = ? AND owner = ?",
                job.kind().word,
                job.name(),
                owner);
        return DatabaseJob.Written.DURABLE;
    }

    private void tellHolder(DatabaseJob.Claim claim) throws SQLException {
        sql.execute(REQUEST, claim.kind().word, claim.name(), version, owner);
    }

    private DatabaseJob.Written trade(DatabaseJob.Trade trade) throws SQLException {
        String attempt = trade.attempt().toString();
        sql.execute("SAVEPOINT trade");
        boolean isNew = !trade.isGivenUp() && CrossServerTrade.tryDecide(sql, trade.id(), attempt);
        DatabaseJob.Written result = DatabaseJob.Written.DUPLICATE;
        // A trade that this attempt has committed before is written again, over this batch's earlier saves.
        if (isNew || sql.ask("SELECT 1 FROM throng_trades WHERE id = ? AND attempt = ?", trade.id(), attempt) != null) {
            result = tryWriteAll(trade.writes()) || !isNew ? DatabaseJob.Written.DURABLE : DatabaseJob.Written.FENCED;
        }
        endSavepoint(result == DatabaseJob.Written.FENCED);
        return result;
    }

    /** If a trader has a new owner, the trade must stand. The others' later saves lack it, so they are fenced off. */
    private DatabaseJob.Written undo(DatabaseJob.Undo undo) throws SQLException {
        sql.execute("SAVEPOINT trade");
        String attempt = undo.attempt().toString();
        int deletedCount = sql.update("DELETE FROM throng_trades WHERE id = ? AND attempt = ?", undo.id(), attempt);
        boolean stands = !tryWriteAll(undo.writes()) && deletedCount == 1;
        endSavepoint(stands);
        if (stands) {
            for (DatabaseJob.Write write : undo.writes()) {
                fence(write.token());
            }
        }
        return stands ? DatabaseJob.Written.FENCED : DatabaseJob.Written.DURABLE;
    }

    /** Writes those of the saves that are not fenced off, in one round trip. */
    void writeAll(List<DatabaseJob.Write> writes) throws SQLException {
        for (DatabaseJob.Write write : writes) {
            bindWrite(write, false).addBatch();
        }
        if (!writes.isEmpty()) {
            sql.bind(WRITE).executeBatch();
        }
    }

    private boolean tryWriteAll(List<DatabaseJob.Write> writes) throws SQLException {
        int writtenCount = 0;
        for (DatabaseJob.Write write : writes) {
            writtenCount += bindWrite(write, false).executeUpdate();
        }
        return writtenCount == writes.size();
    }

    private void endSavepoint(boolean rollsBack) throws SQLException {
        if (rollsBack) {
            sql.execute("ROLLBACK TO SAVEPOINT trade");
        }
        sql.execute("RELEASE SAVEPOINT trade");
    }

    void fence(FencingToken token) throws SQLException {
        update("owner = NULL, epoch = epoch + 1", token);
    }

    private DatabaseJob.Written update(String assignments, FencingToken token) throws SQLException {
        String update = "UPDATE throng_saves SET " + assignments + OF_TOKEN;
        int rowCount = sql.update(update, token.kind().word, token.name(), token.epoch());
        return rowCount == 1 ? DatabaseJob.Written.DURABLE : DatabaseJob.Written.FENCED;
    }

    private PreparedStatement bindWrite(DatabaseJob.Write write, boolean isLast) throws SQLException {
        FencingToken token = write.token();
        return sql.bind(
                WRITE,
                isLast ? null : owner,
                version,
                System.currentTimeMillis(),
                write.bytes(),
                token.kind().word,
                token.name(),
                token.epoch());
    }
}
