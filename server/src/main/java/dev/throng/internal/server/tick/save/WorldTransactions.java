package dev.throng.internal.server.tick.save;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.throng.game.Storage.Outcome;
import dev.throng.internal.server.db.DatabaseJob;
import dev.throng.internal.server.db.DatabaseJob.Found;
import dev.throng.internal.server.db.DatabaseJob.Written;
import dev.throng.internal.server.db.DatabaseWorker;
import dev.throng.internal.server.db.FencingToken;
import dev.throng.internal.server.db.StoredRow;
import dev.throng.internal.server.db.TransactionTurns;
import dev.throng.internal.server.spi.ClusteredEntity;
import dev.throng.internal.server.tick.player.HostedPlayer;
import dev.throng.internal.server.tick.player.PendingWork;
import dev.throng.internal.server.tick.player.WorldContext;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * A world's transactions, on its tick thread. Each waits for its turn, reads its records, runs its body, and commits.
 * After a conflict it runs the body again, on the records that came with the database's answer. Its players are frozen
 * as traders are, but only from the start of the body until that answer.
 */
final class WorldTransactions {
    private static final int OPEN_MAX = 4096;
    private static final long WAIT_NS_MAX = SECONDS.toNanos(30);

    /** For how long after the start of a stop a body may still run. Windows may allow a stop only five seconds. */
    private static final long WAIT_AT_STOP_NS_MAX = SECONDS.toNanos(2);

    /** A ghost whose server does not answer would otherwise conflict for as long as the transaction may wait. */
    private static final int ENTITY_CONFLICTS_MAX = 20;

    private enum Phase {
        WAITING,
        READING,
        READY,
        COMMITTING,
        DONE
    }

    /** A ghost that leaves and returns is a new object with the same id. */
    private record EntityKey(int worldId, long entityId) {}

    private static final class Open {
        final List<HostedPlayer> players;
        final List<String> names;
        final List<ClusteredEntity> entities;
        final Consumer<? super HostedTransaction> body;
        final Consumer<Outcome> onDone;
        final TransactionTurns.Turn turn;
        final long sinceNs;
        final Map<String, StoredRow> rows = new LinkedHashMap<>();
        Phase phase;
        int entityConflictCount;

        Open(
                List<HostedPlayer> players,
                List<String> names,
                List<ClusteredEntity> entities,
                Consumer<? super HostedTransaction> body,
                Consumer<Outcome> onDone,
                TransactionTurns.Turn turn,
                long sinceNs) {
            this.players = players;
            this.names = names;
            this.entities = entities;
            this.body = body;
            this.onDone = onDone;
            this.turn = turn;
            this.sinceNs = sinceNs;
            phase = names.isEmpty() ? Phase.READY : Phase.WAITING;
        }
    }

    private final WorldContext world;
    private final SaveQueue saveQueue;
    private final DatabaseWorker database;
    private final CharacterSaves characters;
    private final CharacterTrades trades;
    private final SaveReads reads;
    private final Set<Open> open = new LinkedHashSet<>();

    /** In a cluster, the players whose transactions have just ended. Without a tick's rest they might never cross. */
    private final Set<HostedPlayer> resting = new HashSet<>();

    private boolean isStopping;
    private long stopNs;

    WorldTransactions(WorldContext world, SaveQueue saveQueue, CharacterTrades trades, SaveReads reads) {
        this.world = world;
        this.saveQueue = saveQueue;
        this.trades = trades;
        this.reads = reads;
        database = saveQueue.database;
        characters = trades.characters();
    }

    /** No list has an element twice. */
    void start(
            List<HostedPlayer> players,
            List<String> names,
            List<ClusteredEntity> entities,
            Consumer<? super HostedTransaction> body,
            Consumer<Outcome> onDone) {
        Set<Object> keys = new HashSet<>(players);
        keys.addAll(names);
        entities.forEach(entity -> keys.add(new EntityKey(world.id, entity.id())));
        long nowNs = database.nowNs();
        boolean isRefused = open.size() == OPEN_MAX || database.trouble() != null || isStopOverdue(nowNs);
        TransactionTurns.Turn turn = isRefused ? null : database.turns().tryJoin(keys);
        if (turn == null) {
            saveQueue.answer(onDone, Outcome.FAILED);
        } else {
            open.add(new Open(players, names, entities, body, onDone, turn, nowNs));
            world.setPending(PendingWork.TRANSACTIONS, true);
        }
    }

    /** Takes each transaction as far as it can go now. Call it outside the game's calls. */
    void step() {
        long nowNs = database.nowNs();
        boolean isInTrouble = database.trouble() != null;
        boolean givesUp = isStopOverdue(nowNs) || (isStopping && isInTrouble);
        for (Open each : List.copyOf(open)) {
            if (each.phase == Phase.COMMITTING || each.phase == Phase.DONE) {
                continue;
            }
            if (givesUp || nowNs - each.sinceNs > WAIT_NS_MAX || hasLostPlayer(each)) {
                fail(each);
            } else if (!isInTrouble && each.turn.hasCome() && database.hasRoom()) {
                advance(each);
            }
        }
        resting.clear();
        world.setPending(PendingWork.TRANSACTIONS, !open.isEmpty());
    }

    /** Takes the place of {@link #step} in a world that is stopping. Returns whether no transaction is left. */
    boolean tryFinish() {
        if (!isStopping) {
            isStopping = true;
            stopNs = database.nowNs();
        }
        step();
        return open.isEmpty();
    }

    /** Drops the transactions that a game had started in a {@code create} that threw. */
    void dropAll() {
        List.copyOf(open).forEach(this::end);
    }

    private boolean isStopOverdue(long nowNs) {
        return isStopping && nowNs - stopNs > WAIT_AT_STOP_NS_MAX;
    }

    private boolean hasLostPlayer(Open each) {
        for (HostedPlayer player : each.players) {
            CharacterState state = characters.find(player);
            if (state == null
                    || player.state == HostedPlayer.State.KICKED
                    || (state.phase == CharacterPhase.SETTLED && state.token == null)) {
                return true;
            }
        }
        return false;
    }

    private void advance(Open each) {
        if (each.players.stream().anyMatch(player -> characters.phaseOf(player) != CharacterPhase.SETTLED)) {
            return;
        }
        boolean awaitsZone = !each.entities.isEmpty() && characters.entities.isLeaving() && !isStopping;
        if (each.phase == Phase.READY && !awaitsZone && Collections.disjoint(resting, each.players)) {
            run(each);
        } else if (each.phase == Phase.WAITING) {
            each.phase = Phase.READING;
            saveQueue.read(new DatabaseJob.Read.Records(each.names), found -> onRead(each, found));
        }
    }

    private void onRead(Open each, Found found) {
        if (each.phase == Phase.DONE) {
            return;
        }
        if (found instanceof Found.Rows(List<StoredRow> rows)) {
            each.names.forEach(name -> each.rows.put(name, StoredRow.absent(name)));
            rows.forEach(row -> each.rows.put(row.name(), row));
            each.phase = Phase.READY;
        } else {
            fail(each);
        }
    }

    private void run(Open each) {
        if (each.entities.stream().anyMatch(characters.entities::isOfAnotherRelease)) {
            fail(each);
            return;
        }
        Map<HostedPlayer, FencingToken> tokens = new LinkedHashMap<>();
        for (HostedPlayer player : each.players) {
            CharacterState state = characters.stateOf(player);
            tokens.put(player, requireNonNull(state.token));
            state.phase = CharacterPhase.TRADING;
        }
        var entities = new TransactionEntities(characters.entities, each.entities);
        var transaction = new HostedTransaction(world, reads, tokens, each.rows, entities);
        boolean hasReturned = transaction.run(each.body);
        if (!hasReturned || transaction.isAborted()) {
            finish(each, hasReturned ? Outcome.ABORTED : Outcome.FAILED);
            thaw(each);
            return;
        }
        each.phase = Phase.COMMITTING;
        DatabaseJob.Transact job = transaction.toJob(saveQueue.nextAttempt());
        saveQueue.transact(job, result -> {
            entities.thaw();
            if (result instanceof Found conflict) {
                onRead(each, conflict);
            } else if (result instanceof DatabaseJob.Conflicts) {
                onEntityConflict(each);
            } else {
                conclude(each, transaction, job, (Written) result);
            }
            thaw(each);
        });
    }

    private void onEntityConflict(Open each) {
        if (++each.entityConflictCount > ENTITY_CONFLICTS_MAX) {
            fail(each);
            return;
        }
        each.phase = Phase.READING;
        characters.entities.refresh(
                each.entities, () -> each.phase = each.phase == Phase.DONE ? Phase.DONE : Phase.READY);
    }

    private void conclude(Open each, HostedTransaction transaction, DatabaseJob.Transact job, Written written) {
        if (world.cluster != null) {
            resting.addAll(each.players);
        }
        if (written == Written.DURABLE) {
            boolean isApplied = transaction.apply();
            if (!finish(each, Outcome.DURABLE) || !isApplied) {
                trades.abandonAll(each.players, "the callback of a committed transaction threw");
            }
            return;
        }
        if (written == Written.UNKNOWN) {
            List<FencingToken> tokens =
                    job.writes().stream().map(DatabaseJob.Write::token).toList();
            saveQueue.write(new DatabaseJob.Revoke(job.attempt(), tokens), _ -> {});
        }
        fail(each);
        if (written != Written.ABANDONED) {
            // The result of this save shows whether the character is still this server's to write.
            each.players.forEach(player -> characters.save(player, _ -> {}));
        }
    }

    private void thaw(Open each) {
        each.players.forEach(trades::thaw);
    }

    private void fail(Open each) {
        finish(each, Outcome.FAILED);
    }

    /** Returns false if the game's callback threw. */
    private boolean finish(Open each, Outcome outcome) {
        end(each);
        return world.game.run(() -> each.onDone.accept(outcome));
    }

    private void end(Open each) {
        each.phase = Phase.DONE;
        each.turn.end();
        open.remove(each);
    }
}
