package dev.throng.internal.server.db;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.internal.server.TestDatabase;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The jobs of persistent entities, when a batch is run twice or two servers' batches come in either order. */
class EntityJobsTest {
    private static final SaveFormat FORMAT = new SaveFormat("chests", List.of(), 1);
    private static final EntityHolder ONE = new EntityHolder("1/main", 1, 1);
    private static final EntityHolder OTHER = new EntityHolder("1/main", 2, 2);

    @TempDir
    Path folder;

    private TestDatabase test;
    private DatabaseConnection connection;
    private long batchCount;

    @Test
    void onSqlite() throws SQLException {
        check(false);
    }

    @Test
    @Tag("full")
    void onPostgres() throws SQLException {
        check(true);
    }

    /** A commit can outlast its server, as when PostgreSQL waits for a standby. */
    @Test
    @Tag("full")
    void aReplayThatMeetsItsServersLateCommitDoesNotBringBackWhatThatDespawned() throws Exception {
        List<EntityRow> named = List.of(EntityRow.naming("a", 0));
        List<DatabaseJob> jobs = List.of(
                insert(row("a", 0, 1, ONE.id(), "new")),
                transact(new EntityTransaction(ONE, named, List.of(), List.of(), List.of(), named)));
        try (var database = new TestDatabase(true, folder);
                var late = new DatabaseConnection(database.url, FORMAT, null);
                var next = new DatabaseConnection(database.url, FORMAT, null);
                var threads = Executors.newSingleThreadExecutor()) {
            test = database;
            try (RecoveryFile file = RecoveryFile.create(folder, "stopped")) {
                file.append(new RecoveryFile.Batch(late.id(), 1, 0, 1, jobs));
                file.append(new RecoveryFile.Batch(late.id(), 1, 0, 2, List.of(insert(row("b", 0, 1, 1, "last")))));
            }
            late.sql()
                    .execute(
                            "INSERT INTO throng_holders VALUES (?, ?, ?, 'stopped')",
                            ONE.world(),
                            ONE.id(),
                            ONE.member());
            late.sql().execute("BEGIN");
            new DatabaseJobRunner(late.sql(), false, "stopped", 1).run(jobs, false);
            late.sql().execute("UPDATE throng_commits SET batch = 1");

            Future<?> replay = threads.submit(() -> new RecoveryReplay(next, new LostSaveLog()).replayAll(folder, ""));
            String blocked =
                    "SELECT 1 FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid))";
            while (late.sql().ask(blocked) == null && !replay.isDone()) {
                Thread.sleep(1);
            }
            late.sql().execute("COMMIT");
            replay.get();

            assertThat(stored()).containsExactly("last");
        }
    }

    private void check(boolean isPostgres) throws SQLException {
        try (var database = new TestDatabase(isPostgres, folder);
                var open = new DatabaseConnection(database.url, FORMAT, null)) {
            test = database;
            connection = open;
            enrol(ONE);
            aRepeatedBatchDoesNotBringBackWhatItsTransactionDespawned();
            aRepeatedBatchDoesNotUndoWhatItsTransactionChanged();
            aLateWriteOfTheFormerServerChangesNothing();
            aRepeatedClaimGivesTheSameRowsAndFencesTheFormerHolder();
            aChangeThroughAGhostLeavesTheHolderANotice();
            aServerThatHasLeftIsFencedOffEvenIfItHoldsNothing();
        }
    }

    private void aRepeatedBatchDoesNotBringBackWhatItsTransactionDespawned() throws SQLException {
        List<EntityRow> named = List.of(EntityRow.naming("a", 0));
        DatabaseJob despawn = transact(new EntityTransaction(ONE, named, List.of(), List.of(), List.of(), named));

        assertThat(commitTwice(insert(row("a", 0, 1, ONE.id(), "new")), despawn).getLast())
                .isEqualTo(DatabaseJob.Written.DURABLE);

        assertThat(stored()).isEmpty();
    }

    private void aRepeatedBatchDoesNotUndoWhatItsTransactionChanged() throws SQLException {
        commit(insert(row("a", 0, 1, ONE.id(), "new")));
        List<EntityRow> changed = List.of(row("a", 0, 3, ONE.id(), "traded"));
        var change = new EntityTransaction(ONE, changed, List.of(), changed, List.of(), List.of());

        commitTwice(update(ONE, row("a", 0, 2, ONE.id(), "before")), transact(change));
        commit(update(ONE, row("a", 0, 4, ONE.id(), "unaware")));

        assertThat(stored()).containsExactly("traded");
        assertThat(commit(transact(change))).isInstanceOf(DatabaseJob.Conflicts.class);
    }

    private void aLateWriteOfTheFormerServerChangesNothing() throws SQLException {
        commit(update(OTHER, row("a", 1, 6, OTHER.id(), "arrived")));

        DatabaseJob.Result late = commit(update(ONE, row("a", 1, 5, EntityHolder.IN_TRANSIT, "sent")));

        assertThat(late).isEqualTo(new DatabaseJob.Conflicts(List.of(), false));
        assertThat(stored()).containsExactly("arrived");
    }

    private void aRepeatedClaimGivesTheSameRowsAndFencesTheFormerHolder() throws SQLException {
        var claim = new EntityLoadStep.Claim(ONE, OTHER.id(), List.of(new EntityLoadStep.Found("a", 1, 6, 0, 0)));

        var loaded = (DatabaseJob.Loaded)
                commitTwice(new DatabaseJob.LoadEntities(claim)).getFirst();

        assertThat((List<?>) loaded.value()).singleElement().extracting("epoch").isEqualTo(2L);
        assertThat(commit(update(OTHER, row("a", 1, 7, OTHER.id(), "stale"))).isFenced())
                .isTrue();
        assertThat(stored()).containsExactly("arrived");
    }

    private void aChangeThroughAGhostLeavesTheHolderANotice() throws SQLException {
        List<EntityRow> changed = List.of(row("a", 2, 0, OTHER.id(), "from beyond"));
        enrol(OTHER);

        commit(transact(new EntityTransaction(OTHER, changed, List.of(), List.of(), changed, List.of())));

        assertThat(stored()).containsExactly("from beyond");
        var loaded =
                (DatabaseJob.Loaded) commit(new DatabaseJob.LoadEntities(new EntityLoadStep.Survey(ONE, true, false)));
        assertThat(loaded.value()).isEqualTo(new EntityLoadStep.Holders(true, List.of(), List.of("a")));
    }

    private void aServerThatHasLeftIsFencedOffEvenIfItHoldsNothing() throws SQLException {
        commit(new DatabaseJob.LoadEntities(new EntityLoadStep.Fence(ONE.world(), member -> member == OTHER.member())));

        assertThat(commit(spawn(OTHER, "b"))).isInstanceOf(DatabaseJob.Conflicts.class);
        assertThat(commit(spawn(ONE, "c"))).isEqualTo(DatabaseJob.Written.DURABLE);
        assertThat(stored()).containsExactlyInAnyOrder("from beyond", "c");
    }

    private void enrol(EntityHolder holder) throws SQLException {
        commit(new DatabaseJob.LoadEntities(new EntityLoadStep.Survey(holder, true, false)));
    }

    private static DatabaseJob spawn(EntityHolder holder, String key) {
        List<EntityRow> spawned = List.of(row(key, 0, 1, holder.id(), key));
        return transact(new EntityTransaction(holder, List.of(), spawned, List.of(), List.of(), List.of()));
    }

    private DatabaseJob.Result commit(DatabaseJob job) throws SQLException {
        return connection
                .commit("server", 1, new DatabaseJobQueue.Sealed(++batchCount, List.of(job)))
                .results()
                .getFirst();
    }

    private List<DatabaseJob.Result> commitTwice(DatabaseJob... jobs) throws SQLException {
        var batch = new DatabaseJobQueue.Sealed(++batchCount, List.of(jobs));
        connection.commit("server", 1, batch);
        return connection.commit("server", 1, batch).results();
    }

    private List<String> stored() {
        return test.query("SELECT data FROM throng_entities");
    }

    private static EntityRow row(String key, long epoch, long revision, long holder, String text) {
        return new EntityRow(key, epoch, revision, holder, "chest", 1, 0, 0, new byte[1], text.getBytes(UTF_8));
    }

    private static DatabaseJob insert(EntityRow row) {
        return new DatabaseJob.SaveEntities(new EntityWrites(ONE, List.of(row), List.of(), List.of(), false));
    }

    private static DatabaseJob update(EntityHolder holder, EntityRow row) {
        return new DatabaseJob.SaveEntities(new EntityWrites(holder, List.of(), List.of(row), List.of(), false));
    }

    private static DatabaseJob transact(EntityTransaction entities) {
        return new DatabaseJob.Transact(UUID.randomUUID(), List.of(), List.of(), List.of(), entities, false);
    }
}
