package dev.throng.internal.server.db;

import static dev.throng.internal.server.db.FencingToken.Kind.CHARACTER;
import static dev.throng.internal.server.db.FencingToken.Kind.RECORD;
import static dev.throng.internal.server.db.PreparedStatements.LIST;
import static java.util.Objects.requireNonNull;

import dev.throng.internal.server.db.DatabaseJob.Transact;
import dev.throng.internal.server.db.DatabaseJob.Written;
import dev.throng.internal.server.db.RecordChange.Action;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.UUID;

/**
 * The SQL of a game's transactions, for one batch on the database's thread. Transactions that follow each other in the
 * batch are checked together and then written together, so the number of round trips does not grow with theirs. They
 * share no character, record or entity, since each has waited for its {@linkplain TransactionTurns turn}.
 *
 * <p>Nothing is ever taken back, since another server may have built on a record at once. A committed attempt leaves a
 * row in {@code throng_transactions}, by which it is known if the batch runs again or the attempt is revoked.
 */
final class TransactionRunner {
    /** PostgreSQL locks the row that is in the way, even though the condition keeps it from being updated. */
    private static final String LOCK_RECORD = """
            INSERT INTO throng_saves VALUES ('record', ?, (SELECT epoch + 1 FROM throng_floor), NULL, 0, 0, ?, NULL)
            ON CONFLICT (kind, name) DO UPDATE SET saved_ms = 0 WHERE FALSE
            """;

    private static final String REPLACE = """
            UPDATE throng_saves SET epoch = ?, owner = NULL, version = ?, saved_ms = ?, data = ?
            WHERE kind = ? AND name = ?
            """;

    /** A locked row of {@code throng_saves}. A held one belongs to a server that is alive. */
    private record Head(long epoch, boolean isHeld) {}

    private final DatabaseJobRunner jobs;
    private final PreparedStatements sql;
    private final RecordIndex index;
    private final SaveReader reader;
    private final Set<UUID> committed = new HashSet<>();
    private final Set<UUID> revoked = new HashSet<>();
    private Map<String, Head> characters = Map.of();
    private Map<String, Head> records = Map.of();
    private Map<String, Long> revisions = Map.of();

    TransactionRunner(DatabaseJobRunner jobs, SaveReader reader) {
        this.jobs = jobs;
        this.reader = reader;
        sql = jobs.sql();
        index = new RecordIndex(sql);
    }

    /** Call it before any job of the batch. All servers lock records first and in one order, so they cannot deadlock. */
    void prepare(List<DatabaseJob> batch) throws SQLException {
        List<UUID> attempts = new ArrayList<>();
        SortedSet<String> saveNames = new TreeSet<>();
        for (DatabaseJob job : batch) {
            if (job instanceof Transact transaction) {
                attempts.add(transaction.attempt());
                transaction.records().forEach(change -> saveNames.add(RecordNames.escape(change.name())));
            } else if (job instanceof DatabaseJob.Revoke revoke) {
                attempts.add(revoke.attempt());
                revoked.add(revoke.attempt());
            }
        }
        if (attempts.isEmpty()) {
            return;
        }
        DatabaseConnection.awaitCommitOf(sql, jobs.owner());
        sql.forEachAmong(
                "SELECT attempt FROM throng_transactions WHERE attempt IN (" + LIST + ")",
                attempts.stream().map(UUID::toString).toList(),
                row -> committed.add(UUID.fromString(row.getString(1))));
        sql.updateEach(LOCK_RECORD, saveNames, name -> new Object[] {name, new byte[0]});
    }

    /** Runs the transactions that follow each other from {@code first} on. Returns the index of the last. */
    int runTogether(List<DatabaseJob> batch, int first, DatabaseJob.Result[] results) throws SQLException {
        List<Transact> run = batch.subList(first, batch.size()).stream()
                .takeWhile(Transact.class::isInstance)
                .map(Transact.class::cast)
                .toList();
        readHeads(run);
        List<Transact> accepted = new ArrayList<>();
        for (int i = 0; i < run.size(); i++) {
            Transact transaction = run.get(i);
            if (committed.contains(transaction.attempt())) {
                rewrite(transaction);
                results[first + i] = Written.DURABLE;
            } else {
                results[first + i] = check(transaction);
                if (results[first + i] == Written.DURABLE) {
                    accepted.add(transaction);
                }
            }
        }
        write(accepted);
        return first + run.size() - 1;
    }

    /** If the attempt was committed it stands, and the later saves of its characters, which lack it, are fenced off. */
    Written revoke(DatabaseJob.Revoke revoke) throws SQLException {
        if (!committed.contains(revoke.attempt())) {
            return Written.ABANDONED;
        }
        for (FencingToken token : revoke.tokens()) {
            jobs.fence(token);
        }
        return Written.DURABLE;
    }

    private void readHeads(List<Transact> run) throws SQLException {
        List<String> characterNames = new ArrayList<>();
        List<String> recordNames = new ArrayList<>();
        for (Transact transaction : run) {
            transaction
                    .writes()
                    .forEach(write -> characterNames.add(write.token().name()));
            characterNames.addAll(transaction.erased());
            transaction.records().forEach(change -> recordNames.add(change.name()));
        }
        characters = lock(CHARACTER, characterNames);
        records = lock(RECORD, recordNames.stream().map(RecordNames::escape).toList());
        revisions = index.revisionsOf(recordNames);
    }

    private Map<String, Head> lock(FencingToken.Kind kind, List<String> names) throws SQLException {
        String query = "SELECT name, epoch, owner IN (SELECT id FROM throng_servers) FROM throng_saves WHERE kind = '"
                + kind.word + "' AND name IN (" + LIST + ")" + (jobs.isSqlite() ? "" : " FOR UPDATE");
        Map<String, Head> heads = new HashMap<>();
        sql.forEachAmong(query, names, row -> heads.put(row.getString(1), new Head(row.getLong(2), row.getBoolean(3))));
        return heads;
    }

    /** Changes nothing. Returns {@code DURABLE} if the transaction is to be written. */
    private DatabaseJob.Result check(Transact transaction) throws SQLException {
        if (transaction.isGivenUp() || revoked.contains(transaction.attempt())) {
            return Written.ABANDONED;
        }
        for (DatabaseJob.Write write : transaction.writes()) {
            Head head = characters.get(write.token().name());
            if (head == null || head.epoch() != write.token().epoch()) {
                return Written.FENCED;
            }
        }
        List<RecordChange> changes = transaction.records();
        if (changes.stream().anyMatch(change -> headOf(change).isHeld())
                || transaction.erased().stream().map(characters::get).anyMatch(head -> head != null && head.isHeld())) {
            return Written.ABANDONED;
        }
        if (changes.stream().anyMatch(change -> change.revision() != revisions.getOrDefault(change.name(), 0L))) {
            return reader.read(new DatabaseJob.Read.Records(
                    changes.stream().map(RecordChange::name).toList()));
        }
        return transaction.entities().check(sql, jobs.isSqlite(), jobs.version())
                ? Written.DURABLE
                : new DatabaseJob.Conflicts(List.of(), /* losesProgress= */ false);
    }

    /** An earlier save in a batch that runs again has just overwritten what the transaction wrote the first time. */
    private void rewrite(Transact transaction) throws SQLException {
        jobs.writeAll(transaction.writes());
    }

    private void write(List<Transact> accepted) throws SQLException {
        jobs.writeAll(accepted.stream().flatMap(each -> each.writes().stream()).toList());
        writeRecords(accepted.stream().flatMap(each -> each.records().stream()).toList());
        erase(accepted.stream().flatMap(each -> each.erased().stream()).toList());
        for (Transact each : accepted) {
            each.entities().write(sql);
        }
        sql.updateEach("INSERT INTO throng_transactions VALUES (?, ?)", accepted, each ->
                new Object[] {each.attempt().toString(), jobs.owner()});
        accepted.forEach(each -> committed.add(each.attempt()));
    }

    /** The new epoch fences off a server that had the record open, and was taken for dead. */
    private void writeRecords(List<RecordChange> changes) throws SQLException {
        long nowMs = System.currentTimeMillis();
        sql.updateEach(REPLACE, select(changes, Action.WRITE, Action.WRITE_RANKED, Action.DELETE), change -> {
            FencingToken next = nextTokenOf(change);
            int version = change.action() == Action.DELETE ? 0 : jobs.version();
            return new Object[] {next.epoch(), version, nowMs, change.bytes(), RECORD.word, next.name()};
        });
        index.revise(select(changes, Action.WRITE, Action.WRITE_RANKED).stream()
                .map(this::nextTokenOf)
                .toList());
        index.rank(select(changes, Action.WRITE_RANKED));
        index.remove(select(changes, Action.DELETE));
    }

    /** The row stays, empty, so that the character's epoch does not repeat. */
    private void erase(List<String> names) throws SQLException {
        sql.updateEach("DELETE FROM throng_shards WHERE name = ?", names, name -> new Object[] {name});
        sql.updateEach(
                REPLACE, names.stream().filter(characters::containsKey).toList(), name -> new Object[] {
                    requireNonNull(characters.get(name)).epoch() + 1, 0, 0L, new byte[0], CHARACTER.word, name
                });
    }

    private Head headOf(RecordChange change) {
        return requireNonNull(records.get(RecordNames.escape(change.name())));
    }

    private FencingToken nextTokenOf(RecordChange change) {
        long epoch = Math.max(headOf(change).epoch(), change.revision()) + 1;
        return new FencingToken(RECORD, RecordNames.escape(change.name()), epoch);
    }

    private static List<RecordChange> select(List<RecordChange> changes, Action... actions) {
        return changes.stream()
                .filter(change -> Arrays.asList(actions).contains(change.action()))
                .toList();
    }
}
