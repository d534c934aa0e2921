package dev.throng.internal.server.db;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.throng.internal.base.Counters;
import dev.throng.internal.base.SetupException;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes jobs from the worlds, and is the loop of the database's thread. Jobs run in the order in which they came, as
 * many to a transaction as are waiting. A batch that fails is tried again before any later batch, for as long as the
 * process lives, and what is left at a stop goes to a {@link RecoveryFile}.
 */
public final class DatabaseWorker implements Runnable, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger("throng");

    /** SQLITE_BUSY, SQLITE_LOCKED, SQLITE_IOERR and SQLITE_FULL. */
    private static final Set<Integer> SQLITE_UNAVAILABLE_CODES = Set.of(5, 6, 10, 13);

    /** A database that has kept a job waiting for this long is in trouble. */
    private static final long SLOW_NS = SECONDS.toNanos(3);

    /** The same limit during a stop, for which Windows may allow only five seconds. */
    private static final long SLOW_AT_STOP_NS = SECONDS.toNanos(1);

    private static final long RECOVERY_POLL_NS = MILLISECONDS.toNanos(50);
    private static final long RETRY_NS = MILLISECONDS.toNanos(250);

    private final StorageConfig config;
    private final LongSupplier clock;
    private final int version;
    private final DatabaseJobQueue queue = new DatabaseJobQueue();
    private final HeldSaves held = new HeldSaves();
    private final TransactionTurns turns = new TransactionTurns();
    private final LostSaveLog losses = new LostSaveLog();
    private final Counters<Activity> activity = new Counters<>(Activity.class);
    private final DatabaseSession session;
    private final @Nullable RecoveryWriter recovery;
    private final IntervalTimer beats = new IntervalTimer(SECONDS.toNanos(1));
    private final IntervalTimer requestPolls = new IntervalTimer(MILLISECONDS.toNanos(200));
    private final IntervalTimer reservations = new IntervalTimer(MILLISECONDS.toNanos(200));
    private final IntervalTimer tradePurges = new IntervalTimer(SECONDS.toNanos(60));
    private final IntervalTimer tombstoneSweeps = new IntervalTimer(SECONDS.toNanos(60));
    private final IntervalTimer transactionPurges = new IntervalTimer(SECONDS.toNanos(1));

    /** Rare enough that the log's rate limit drops no report. */
    private final IntervalTimer lossReports = new IntervalTimer(SECONDS.toNanos(4));

    private final AtomicBoolean isStopping = new AtomicBoolean();
    private volatile @Nullable Thread thread;
    private volatile @Nullable String failure;

    /** When the turn that is under way began, or zero. */
    private volatile long turnNs;

    private volatile boolean hasStopped;

    public enum Activity {
        TRANSACTIONS,
        TRANSACTION_NS,
        JOBS_DONE,
        ERRORS
    }

    /**
     * Connects, brings the schema up to date, and replays what earlier servers could not store. If PostgreSQL is
     * only unreachable, the loop waits for it.
     *
     * @throws SetupException if the database can never work as it is
     */
    public DatabaseWorker(StorageConfig config, SaveFormat format) {
        this(config, format, System::nanoTime);
    }

    /** The same, on a simulated clock, for a caller that uses {@link #flush} in place of the loop. */
    public DatabaseWorker(StorageConfig config, SaveFormat format, LongSupplier clock) {
        this.config = config;
        this.clock = clock;
        version = format.version();
        session = new DatabaseSession(config, format, losses);
        Path folder = config.folder();
        recovery = folder == null ? null : new RecoveryWriter(folder, session.serverId, queue, version);
        try {
            session.connect();
        } catch (IOException | SQLException | SetupException refused) {
            onFailure(refused);
        }
        reserveRecoverySpace();
    }

    public StorageConfig config() {
        return config;
    }

    public int version() {
        return version;
    }

    public HeldSaves held() {
        return held;
    }

    public TransactionTurns turns() {
        return turns;
    }

    /** The time on the server's clock, which unlike a world's goes on during a stop. Any thread. */
    public long nowNs() {
        return clock.getAsLong();
    }

    public LostSaveLog losses() {
        return losses;
    }

    /** Whether the queue has room for a job that the caller could also refuse. Any thread. */
    public boolean hasRoom() {
        return queue.hasRoom();
    }

    /**
     * Any thread. Without {@link #hasRoom}, submit only a save's last job: players and records bound their number.
     *
     * @param onDone is called once, on another thread, and must not block
     */
    public void submit(DatabaseJob job, Consumer<DatabaseJob.Written> onDone) {
        add(job, result -> onDone.accept((DatabaseJob.Written) result));
    }

    /** As {@link #submit}, for a claim. */
    public void claim(DatabaseJob.Claim claim, Consumer<DatabaseJob.Claimed> onDone) {
        add(claim, result -> onDone.accept((DatabaseJob.Claimed) result));
    }

    /** As {@link #submit}, for a read. */
    public void read(DatabaseJob.Read read, Consumer<DatabaseJob.Found> onDone) {
        add(read, result -> onDone.accept((DatabaseJob.Found) result));
    }

    /** As {@link #submit}. The result of a transaction that conflicts is a {@link DatabaseJob.Found}. */
    public void transact(DatabaseJob.Transact transaction, Consumer<DatabaseJob.Result> onDone) {
        add(transaction, onDone);
    }

    /** As {@link #submit}, but the answer waits for the database however long that takes. */
    public void writeEntities(EntityWrites writes, Consumer<List<EntityWrites.Conflict>> onDone) {
        add(new DatabaseJob.SaveEntities(writes), result -> onDone.accept(((DatabaseJob.Conflicts) result).all()));
    }

    /** As {@link #writeEntities}. */
    @SuppressWarnings("unchecked")
    public <R> void loadEntities(EntityLoadStep<R> step, Consumer<R> onDone) {
        add(new DatabaseJob.LoadEntities(step), result -> onDone.accept((R) ((DatabaseJob.Loaded) result).value()));
    }

    /** Why nobody should join now, or null. Any thread. */
    public @Nullable String trouble() {
        String failed = failure;
        if (failed != null) {
            return "the database fails: " + failed;
        }
        if (waitNs() > SLOW_NS) {
            return "the database is slow: it has kept the server waiting for over " + NANOSECONDS.toSeconds(SLOW_NS)
                    + " s";
        }
        if (queue.hasRevokes()) {
            // Until the revocation has fenced its characters, they must not be handed to another server.
            return "the database has yet to say whether it took a transaction";
        }
        return hasRoom() ? null : "too much is waiting for the database";
    }

    /** Why saves keep failing, so that the server is unhealthy, or null. Any thread. */
    public @Nullable String problem() {
        String problem = session.problem();
        if (problem == null
                && session.databaseId() != null
                && waitNs() > Math.max(SLOW_NS, config.retryBound().toNanos())) {
            return "the database has taken nothing for longer than --save-retry";
        }
        return problem != null ? problem : held.problem();
    }

    /** Whether over a mebibyte is waiting, which the database can be expected to take soon. Any thread. */
    public boolean isDrainingBacklog() {
        return queue.lengthBytes() > 1 << 20 && !hasStopped && trouble() == null;
    }

    public int jobCount() {
        return queue.jobCount();
    }

    public Counters<Activity> activity() {
        return activity;
    }

    /** Whether the process is stopping, and the database has yet to take a write. Any thread. */
    public boolean delaysStop() {
        return isStopping.get() && queue.hasWrites() && session.problem() == null;
    }

    /** Whether every save since the start is in the database or the recovery file. Ask after {@link #stop}. */
    public boolean hasLostNothing() {
        losses.flush();
        return losses.isEmpty();
    }

    /** @throws SetupException if the database that the loop has waited for can never work as it is */
    @Override
    public void run() {
        thread = Thread.currentThread();
        try {
            while (!hasStopped) {
                if (!turn()) {
                    for (long endNs = System.nanoTime() + RETRY_NS; !hasStopped && endNs - System.nanoTime() > 0; ) {
                        LockSupport.parkNanos(endNs - System.nanoTime());
                    }
                } else if (queue.jobCount() == 0) {
                    LockSupport.parkNanos(requestPolls.lengthNs);
                }
            }
            leaveDatabase();
        } finally {
            // After an error the session may be in a transaction, and this method may be run again.
            session.disconnect();
        }
    }

    /** Runs the waiting jobs on the calling thread, until one fails. Call it only while the loop is not running. */
    public void flush() {
        for (boolean works = turn(); works && queue.jobCount() > 0; ) {
            works = turn();
        }
    }

    /** Warns that the process may end at any moment, so jobs that have to wait go to the recovery file. Any thread. */
    public void beginStop() {
        if (isStopping.compareAndSet(false, true)) {
            Thread.ofPlatform().name("throng-recovery").daemon().start(this::keepWritingRecoveryFile);
        }
    }

    /**
     * Writes what still waits to the recovery file, logs whatever is lost, and has the loop return. Call it when the
     * worlds have made their last saves, or never will. Any thread.
     */
    public void stop() {
        hasStopped = true;
        LockSupport.unpark(thread);
        held.forEachInPlay((kind, name) -> losses.add(kind, name, "the game has not been able to make its last saves"));
        writeRecoveryFile();
        String reason = recovery == null
                ? "the database has not taken the last saves"
                : "neither the database nor " + recovery.path() + " has taken the last saves (" + recovery.failure()
                        + ")";
        queue.jobsNotInRecoveryFile().stream()
                .filter(DatabaseJob::holdsProgress)
                .forEach(job -> losses.add(job, reason));
        losses.flush();
        if (recovery != null && recovery.close()) {
            LOG.warn(
                    "the database has not taken the last saves; they are in {}, and the next start stores them",
                    recovery.path());
        }
    }

    /** Call it only while the loop is not running. */
    @Override
    public void close() {
        leaveDatabase();
        if (recovery != null) {
            recovery.close();
        }
    }

    private void add(DatabaseJob job, Consumer<DatabaseJob.Result> onDone) {
        if (queue.add(job, onDone, clock.getAsLong())) {
            LockSupport.unpark(thread);
        }
        if (hasStopped && job.holdsProgress()) {
            losses.add(job, "its last save came after --shutdown-timeout");
        }
    }

    private long waitNs() {
        long sinceNs = turnNs;
        long nowNs = clock.getAsLong();
        return Math.max(queue.waitNs(nowNs), sinceNs == 0 ? 0 : nowNs - sinceNs);
    }

    /** Returns false if the database failed. */
    private boolean turn() {
        long nowNs = clock.getAsLong();
        turnNs = nowNs;
        try {
            if (lossReports.tryStart(nowNs)) {
                losses.flush();
            }
            if (reservations.tryStart(nowNs)) {
                reserveRecoverySpace();
            }
            // The beat comes first, so that a server whose saves fail keeps its characters for as long as it can.
            if (beats.tryStart(nowNs) || failure != null) {
                session.beat();
            }
            commitOldestBatch();
            if (session.isShared() && requestPolls.tryStart(nowNs)) {
                session.takeRequests()
                        .forEach(token -> held.onWanted(token, () -> add(new DatabaseJob.Release(token), _ -> {})));
            }
            purge(nowNs);
            if (failure != null) {
                failure = null;
                LOG.info("the database works again");
            }
            return true;
        } catch (IOException | SQLException | SetupException failed) {
            onFailure(failed);
            queue.expire(clock.getAsLong(), this::isOverdue);
            return false;
        } finally {
            turnNs = 0;
        }
    }

    /** Call it only when no batch is in doubt. */
    private void purge(long nowNs) throws IOException, SQLException {
        if (tradePurges.tryStart(nowNs) && !session.forgetOldTrades()) {
            tradePurges.makeDue();
        }
        if (tombstoneSweeps.tryStart(nowNs) && !session.sweepTombstones()) {
            tombstoneSweeps.makeDue();
        }
        // During a stop a committed transaction may be reported as failed, and its revocation must then find it.
        if (!isStopping.get() && transactionPurges.tryStart(nowNs)) {
            session.forgetTransactions();
        }
    }

    private void commitOldestBatch() throws IOException, SQLException {
        if (recovery != null && isStopping.get()) {
            recovery.clearIfCommitted();
        }
        DatabaseJobQueue.Sealed batch = queue.sealOldest();
        if (batch == null) {
            return;
        }
        long startNs = clock.getAsLong();
        DatabaseConnection.Committed committed = session.commit(batch);
        activity.increment(Activity.TRANSACTIONS);
        activity.add(Activity.TRANSACTION_NS, clock.getAsLong() - startNs);
        activity.add(Activity.JOBS_DONE, batch.jobs().size());
        if (committed.previousNumber() < queue.committedNumber()) {
            losses.addUnnamed("those who have left since", "the database has gone back to an earlier state");
        }
        // A batch that is repeated after an unanswered commit can be fenced off by a new owner. That owner has loaded
        // what the batch wrote, so nothing is lost.
        boolean isRepeat = committed.previousNumber() == batch.number();
        for (int i = 0; i < batch.jobs().size() && !isRepeat; i++) {
            if (committed.results().get(i).isFenced() && batch.jobs().get(i).holdsProgress()) {
                losses.add(batch.jobs().get(i), "this server is no longer the owner");
            }
        }
        queue.complete(committed.results());
    }

    /**
     * A character's claim expires at once, since a player waits for it to join. A pledge or an inherit never does,
     * since only the database's answer says who has what. Nor does a transaction that may have been committed.
     */
    private boolean isOverdue(DatabaseJob job, long waitNs) {
        return switch (job) {
            case DatabaseJob.Claim claim when claim.kind() == FencingToken.Kind.CHARACTER -> true;
            case DatabaseJob.Pledge _, DatabaseJob.Inherit _, DatabaseJob.InheritAs _ -> false;
            case DatabaseJob.SaveEntities _, DatabaseJob.LoadEntities _ -> false;
            case DatabaseJob.Transact _ when session.isInDoubt(job) -> false;
            case DatabaseJob.Read _ when waitNs > SLOW_NS -> true;
            default -> waitNs > config.retryBound().toNanos() || session.problem() != null;
        };
    }

    /** @throws SetupException if the database has never worked, and waiting will not help */
    private void onFailure(Exception failed) {
        session.disconnect();
        activity.increment(Activity.ERRORS);
        String reason = reasonOf(failed);
        if (session.databaseId() == null && !isTransient(failed)) {
            close();
            throw failed instanceof SetupException setup
                    ? setup
                    : new SetupException(
                            "cannot use the database " + config.url() + ": " + reason,
                            failed,
                            isSqliteUnavailable(failed));
        }
        if (!reason.equals(failure)) {
            LOG.error("the database {} fails, so joins are refused and saves are retried: {}", config.url(), reason);
        }
        failure = reason;
    }

    /** Whether SQLite's file is locked by another program, or its disk is full or failing. */
    private boolean isSqliteUnavailable(Exception failed) {
        return config.url().isSqlite()
                && failed instanceof SQLException sql
                && SQLITE_UNAVAILABLE_CODES.contains(sql.getErrorCode());
    }

    /** PostgreSQL's states for a broken connection, a deadlock, too few resources, a lock, a start or a stop. */
    private boolean isTransient(Exception failed) {
        return !config.url().isSqlite()
                && failed instanceof SQLException sql
                && String.valueOf(sql.getSQLState()).matches("(08|40|53|55|57)(?!004).*");
    }

    private static String reasonOf(Exception failed) {
        if (failed instanceof FileSystemException file) {
            return file.getFile() + ": " + SetupException.explain(file);
        }
        // The message of a JDBC batch's own exception would quote the statement.
        Throwable cause =
                failed instanceof SQLException sql && sql.getNextException() != null ? sql.getNextException() : failed;
        return String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
    }

    /** With saves left to recover, the heartbeat's row stays, so that other servers wait for as long as they will. */
    private void leaveDatabase() {
        if (queue.hasWrites() || (recovery != null && recovery.hasBatches())) {
            session.disconnect();
        } else {
            session.leave();
        }
    }

    private void reserveRecoverySpace() {
        if (recovery != null) {
            recovery.reserve(held.count() + queue.jobCount(), held.lengthBytes() + queue.lengthBytes());
        }
    }

    private void keepWritingRecoveryFile() {
        for (boolean isSlow = false; !hasStopped; LockSupport.parkNanos(RECOVERY_POLL_NS)) {
            isSlow = (isSlow && queue.jobCount() > 0) || failure != null || waitNs() > SLOW_AT_STOP_NS;
            if (isSlow) {
                // A trade keeps its players from their last saves until it is answered.
                queue.expire(
                        clock.getAsLong(),
                        (job, _) -> job instanceof DatabaseJob.Trade
                                || job instanceof DatabaseJob.Pledge
                                || job instanceof DatabaseJob.Transact);
                writeRecoveryFile();
            }
        }
    }

    private void writeRecoveryFile() {
        String databaseId = session.databaseId();
        if (recovery != null && databaseId != null && queue.hasWrites()) {
            recovery.writeWaiting(databaseId);
        }
    }
}
