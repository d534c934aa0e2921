package dev.throng.internal.server.tick.save;

import static java.util.Objects.requireNonNull;

import dev.throng.game.Storage;
import dev.throng.internal.server.db.DatabaseJob;
import dev.throng.internal.server.db.DatabaseWorker;
import dev.throng.internal.server.db.FencingToken;
import dev.throng.internal.server.shared.transfer.TransferState;
import dev.throng.internal.server.spi.PersistentEntities;
import dev.throng.internal.server.tick.player.HostedPlayer;
import dev.throng.internal.server.tick.player.JoinAnswer;
import dev.throng.internal.server.tick.player.PendingWork;
import dev.throng.internal.server.tick.player.WorldContext;
import dev.throng.internal.server.tick.scene.HostedScene;
import dev.throng.net.EndReason;
import dev.throng.net.Ending;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The saves of a world whose game has storage, on the tick thread. It gives characters to the game, saves them until
 * their players leave, and also drives the world's {@link OpenRecords}.
 */
public final class CharacterSaves implements WorldSaves {
    private static final Logger LOG = LoggerFactory.getLogger("throng");
    private static final int DEFERRED_MAX = 64;

    /** A character whose {@code onSave} has failed for this long counts against the server's health. */
    private static final int FAILING_SECONDS_MAX = 5;

    /** A switch takes a round trip or two. */
    private static final int LEAVING_SECONDS = 2;

    private static final Ending UNREADABLE = new Ending(EndReason.REFUSED, "the game could not load your character");
    private static final Ending TAKEN = new Ending(EndReason.REPLACED, "your character has joined another server");

    private final WorldContext world;
    private final SaveQueue saveQueue;
    private final CharacterLoader loader;
    private final OpenRecords records;
    final WorldEntities entities;
    private final WorldTransactions transactions;
    private final Storage storage;
    private final double sharePerTick;
    private final Map<HostedPlayer, CharacterState> states = new HashMap<>();

    /** The players whose last {@code onSave} failed, each with the tick of the first failure. */
    private final Map<HostedPlayer, Long> failingSince = new HashMap<>();

    private long tick;
    private double dueCount;
    private int cursor;

    public CharacterSaves(WorldContext world, DatabaseWorker database, @Nullable HostedScene scene) {
        entities = new WorldEntities(scene, database);
        this.world = world;
        saveQueue = new SaveQueue(world, database);
        loader = new CharacterLoader(saveQueue, this);
        records = new OpenRecords(world, saveQueue);
        var trades = new CharacterTrades(world, saveQueue, this);
        var reads = new SaveReads(world, saveQueue);
        transactions = new WorldTransactions(world, saveQueue, trades, reads);
        storage = new HostedStorage(world, this, trades, records, transactions, reads);
        sharePerTick = 1e9 / database.config().saveInterval().toNanos() / world.tickRate;
    }

    @Override
    public Storage storage() {
        return storage;
    }

    @Override
    public @Nullable JoinAnswer load(HostedPlayer player) {
        JoinAnswer admission = entities.admission();
        return JoinAnswer.ACCEPTED.equals(admission) ? loader.load(player, world.nowNs) : admission;
    }

    @Override
    public void onGameCreated(List<HostedPlayer> players) {
        entities.onGameCreated(world, ending -> List.copyOf(players).forEach(player -> player.expel(ending)));
    }

    @Override
    public PersistentEntities entities() {
        return entities;
    }

    @Override
    public void readShard(HostedPlayer player, Consumer<Optional<String>> onRead, Consumer<Ending> onFailure) {
        loader.readShard(player, onRead, onFailure);
    }

    @Override
    public void writeShard(HostedPlayer player, String shard) {
        if (saveQueue.database.hasRoom()) {
            saveQueue.database.submit(new DatabaseJob.SetShard(nameOf(player), shard), _ -> {});
        }
    }

    CharacterState stateOf(HostedPlayer player) {
        return requireNonNull(states.get(player));
    }

    /** Null for a player whose character this world does not hold. */
    @Nullable
    CharacterState find(HostedPlayer player) {
        return states.get(player);
    }

    @Override
    public CharacterPhase phaseOf(HostedPlayer player) {
        CharacterState state = states.get(player);
        return state == null ? CharacterPhase.GONE : state.phase;
    }

    /**
     * Makes this world the character's holder. If another server asks for it, the player is disconnected. They leave
     * with a last save, though not before they have lingered for as long as the game says.
     */
    CharacterState hold(HostedPlayer player, CharacterPhase phase) {
        LongConsumer onWanted = saveQueue.onWanted(
                () -> phaseOf(player) == CharacterPhase.GONE ? null : stateOf(player).token,
                () -> player.disconnect(TAKEN));
        var state = new CharacterState(saveQueue.database.held().holdCharacter(player.clientId(), onWanted), phase);
        states.put(player, state);
        return state;
    }

    @Override
    public void join(HostedPlayer player, boolean crosses) {
        if (player.transfer == null) {
            CharacterState state = stateOf(player);
            var loaded = (DatabaseJob.Claimed.Granted) requireNonNull(state.claimed);
            state.claimed = null;
            join(player, loaded.version(), loaded.bytes());
        } else if (!player.isFromAnotherServer()) {
            joinWith(player, player.transfer.character());
        } else {
            inherit(player, player.transfer.character(), crosses);
        }
    }

    /**
     * Gives the game a character from another world of this server, without waiting for the database. Another server
     * may have claimed the character in between, so it is saved at once: that save would be fenced off.
     */
    private void joinWith(HostedPlayer player, TransferState.Save character) {
        CharacterState state = hold(player, CharacterPhase.JOINING);
        state.token = FencingToken.ofCharacter(player.clientId(), character.epoch());
        submit(player, character.saved(), false, _ -> {});
        join(player, saveQueue.database.version(), character.saved().clone());
    }

    /** Gives the game a character from another server. It plays at once, but trades only once the database agrees. */
    private void inherit(HostedPlayer player, TransferState.Save character, boolean crosses) {
        CharacterState state = hold(player, CharacterPhase.INHERITING);
        state.hold.setLength(character.saved().length);
        if (!tryGiveToGame(player, character, crosses)) {
            saveUnclaimed(player.clientId(), character);
            abandon(player, UNREADABLE);
            settle(player);
            return;
        }
        state.inherit = inheritJob(player.clientId(), character, false);
        saveQueue.write(new DatabaseJob.InheritAs(character.version(), state.inherit), written -> {
            if (state.phase == CharacterPhase.INHERITING) {
                state.inherit = null;
                if (written == DatabaseJob.Written.DURABLE) {
                    state.token = FencingToken.ofCharacter(player.clientId(), character.epoch() + 1);
                } else {
                    abandon(player, TAKEN);
                }
                settle(player);
            }
        });
    }

    private boolean tryGiveToGame(HostedPlayer player, TransferState.Save character, boolean crosses) {
        int version = saveQueue.database.version();
        if (character.version() > version) {
            return false;
        }
        byte[] saved = character.saved().clone();
        return crosses
                ? world.game.onCross(player, character.version(), version, saved)
                : world.game.onJoin(player, character.version(), version, saved);
    }

    @Override
    public void saveUnclaimed(long clientId, TransferState.Save character) {
        saveQueue.write(new DatabaseJob.InheritAs(character.version(), inheritJob(clientId, character, true)), _ -> {});
    }

    /** No save may be under way, since the other server's new epoch would fence that save off. */
    @Override
    public boolean isFree(HostedPlayer player) {
        CharacterState state = stateOf(player);
        return state.token != null
                && state.phase == CharacterPhase.SETTLED
                && state.openSaveCount == 0
                && !failingSince.containsKey(player)
                && (tick < state.leavingUntilTick || !isDatabaseInTrouble());
    }

    @Override
    public void onSwitchRequested(HostedPlayer player) {
        if (isFree(player)) {
            stateOf(player).leavingUntilTick = tick + (long) LEAVING_SECONDS * world.tickRate;
        }
    }

    @Override
    public boolean isDatabaseInTrouble() {
        return saveQueue.database.trouble() != null;
    }

    /** The game cannot be asked for a character that is not settled. */
    @Override
    public boolean failsToSave(HostedPlayer player) {
        CharacterState state = stateOf(player);
        return state.phase == CharacterPhase.SETTLED && state.token != null && snapshot(player) == null;
    }

    /**
     * A character that stays on this server gets a last save, in case the player never reaches the other world. That
     * world's first save makes this server the owner again.
     */
    @Override
    public TransferState.@Nullable Save surrender(HostedPlayer player, boolean staysOnServer) {
        CharacterState state = stateOf(player);
        FencingToken token = state.token;
        byte[] bytes = token == null ? null : snapshot(player);
        if (token == null || bytes == null) {
            return null;
        }
        if (staysOnServer) {
            submit(player, bytes, true, _ -> {});
        }
        state.token = null;
        release(player);
        return new TransferState.Save(token.epoch(), saveQueue.database.version(), bytes);
    }

    /**
     * Saves an even share of the players at each tick. The cursor runs backwards, because the last player fills the gap
     * of one who leaves, and so nobody is passed over.
     */
    @Override
    public void step(List<HostedPlayer> players) {
        int playerCount = world.entry.playerCount;
        dueCount = Math.min(dueCount + sharePerTick * playerCount, playerCount);
        for (; dueCount >= 1; dueCount--) {
            cursor = (cursor == 0 ? players.size() : Math.min(cursor, players.size())) - 1;
            saveIfIdle(players.get(cursor));
        }
        if (++tick % world.tickRate == 0 && !failingSince.isEmpty()) {
            List.copyOf(failingSince.keySet()).forEach(this::saveIfIdle);
        }
        if (world.has(PendingWork.ENTITY_SAVES)) {
            entities.step();
        }
        if (world.has(PendingWork.RECORD_RETRIES)) {
            records.retry(world.nowNs);
        }
        if (world.has(PendingWork.TRANSACTIONS)) {
            transactions.step();
        }
    }

    void save(HostedPlayer player, Consumer<Storage.Outcome> onDone) {
        CharacterState state = states.get(player);
        if (state == null || state.phase == CharacterPhase.GONE) {
            saveQueue.answer(onDone, Storage.Outcome.FAILED);
        } else if (state.phase != CharacterPhase.SETTLED && state.deferred.size() < DEFERRED_MAX) {
            state.deferred.add(onDone);
        } else if (state.phase != CharacterPhase.SETTLED || state.token == null) {
            saveQueue.answer(onDone, Storage.Outcome.FAILED);
        } else {
            byte[] bytes = saveQueue.hasRoomBeside(state.openSaveCount) ? snapshot(player) : null;
            if (bytes == null) {
                saveQueue.refuse(onDone);
            } else {
                submit(player, bytes, false, onDone);
            }
        }
    }

    @Override
    public boolean tryLeave(HostedPlayer player) {
        CharacterState state = states.get(player);
        if (state != null && state.phase == CharacterPhase.TRADING) {
            return false;
        }
        if (state != null && (state.token != null || state.inherit != null)) {
            saveLast(player, takeDeferred(state));
        }
        release(player);
        return true;
    }

    @Override
    public void release(HostedPlayer player) {
        failingSince.remove(player);
        CharacterState state = states.remove(player);
        if (state != null) {
            state.phase = CharacterPhase.GONE;
            disown(state);
        }
    }

    @Override
    public void closeRecords() {
        transactions.dropAll();
        records.closeAll();
    }

    @Override
    public boolean awaitsTrade() {
        if (!transactions.tryFinish()) {
            return true;
        }
        return !saveQueue.isIdle() && states.values().stream().anyMatch(state -> state.phase == CharacterPhase.TRADING);
    }

    @Override
    public boolean needsTasksAtStop() {
        return true;
    }

    @Override
    public boolean tryFinish() {
        records.onGameStopped();
        boolean hasTransactions = !transactions.tryFinish();
        entities.close();
        if (hasTransactions || !saveQueue.isIdle()) {
            return false;
        }
        closeRecords();
        return !saveQueue.database.delaysStop();
    }

    /** Removes a player whose character in memory cannot be trusted, and leaves the stored save as it is. */
    void abandon(HostedPlayer player, Ending reason) {
        disown(stateOf(player));
        player.expel(reason);
    }

    /** Notes that memory and the database agree again, and makes the saves that were deferred. */
    void settle(HostedPlayer player) {
        CharacterState state = stateOf(player);
        state.phase = CharacterPhase.SETTLED;
        state.leavingUntilTick = 0;
        if (!state.deferred.isEmpty()) {
            save(player, takeDeferred(state));
        }
    }

    /** The character's bytes from the game. Null if {@code onSave} fails, which is then retried each second. */
    byte @Nullable [] snapshot(HostedPlayer player) {
        CharacterState state = stateOf(player);
        byte[] bytes = world.game.onSave(player);
        if (bytes != null) {
            state.hold.setLength(bytes.length);
            if (failingSince.remove(player) != null) {
                state.hold.setFailing(false);
            }
            return bytes;
        }
        Long sinceTick = failingSince.putIfAbsent(player, tick);
        if (sinceTick == null) {
            LOG.warn("onSave fails for character {}, and is tried again each second", nameOf(player));
        } else {
            state.hold.setFailing(tick - sinceTick >= (long) FAILING_SECONDS_MAX * world.tickRate);
        }
        return null;
    }

    void reportLoss(HostedPlayer player, String reason) {
        saveQueue.reportLoss(FencingToken.Kind.CHARACTER, nameOf(player), reason);
    }

    private void join(HostedPlayer player, int savedVersion, byte[] saved) {
        CharacterState state = stateOf(player);
        state.phase = CharacterPhase.JOINING;
        state.hold.setLength(saved.length);
        if (!world.game.onJoin(player, savedVersion, saveQueue.database.version(), saved)) {
            abandon(player, UNREADABLE);
        }
        settle(player);
    }

    private void saveIfIdle(HostedPlayer player) {
        CharacterState state = stateOf(player);
        if (state.openSaveCount == 0 && state.deferred.isEmpty() && tick >= state.leavingUntilTick) {
            save(player, _ -> {});
        }
    }

    /** A character that is still being inherited has no fencing token, so its inherit job is repeated instead. */
    private void saveLast(HostedPlayer player, Consumer<Storage.Outcome> onDone) {
        CharacterState state = stateOf(player);
        DatabaseJob.Inherit inherit = state.inherit;
        state.inherit = null;
        state.phase = CharacterPhase.GONE;
        byte[] bytes = world.game.onSave(player);
        if (bytes == null) {
            reportLoss(player, "onSave failed as the player left");
            saveQueue.answer(onDone, Storage.Outcome.FAILED);
        } else if (inherit != null) {
            // The database lets the same attempt inherit twice.
            var write = new DatabaseJob.Write(inherit.write().token(), bytes);
            var job = new DatabaseJob.Inherit(inherit.attempt(), write, true);
            saveQueue.write(job, written -> onDone.accept(SaveQueue.outcomeOf(written)));
        } else {
            submit(player, bytes, true, onDone);
            state.token = null;
        }
    }

    private void submit(HostedPlayer player, byte[] bytes, boolean isLast, Consumer<Storage.Outcome> onDone) {
        CharacterState state = stateOf(player);
        state.openSaveCount++;
        state.leavingUntilTick = 0;
        var write = new DatabaseJob.Write(requireNonNull(state.token), bytes);
        saveQueue.write(new DatabaseJob.Save(write, isLast), written -> {
            state.openSaveCount--;
            if (written == DatabaseJob.Written.FENCED || written == DatabaseJob.Written.HANDED_OVER) {
                disown(state);
                player.expel(TAKEN);
            }
            onDone.accept(SaveQueue.outcomeOf(written));
        });
    }

    /** Gives up the fencing token, if the database has granted one, and ends the hold. */
    void disown(CharacterState state) {
        if (state.token != null) {
            saveQueue.release(state.token);
            state.token = null;
        }
        state.hold.end();
    }

    /** Returns one callback for all the deferred saves. */
    private Consumer<Storage.Outcome> takeDeferred(CharacterState state) {
        List<Consumer<Storage.Outcome>> waiting = List.copyOf(state.deferred);
        state.deferred.clear();
        return outcome -> waiting.forEach(each -> world.game.run(() -> each.accept(outcome)));
    }

    private DatabaseJob.Inherit inheritJob(long clientId, TransferState.Save character, boolean isLast) {
        var write = new DatabaseJob.Write(FencingToken.ofCharacter(clientId, character.epoch()), character.saved());
        return new DatabaseJob.Inherit(saveQueue.nextAttempt(), write, isLast);
    }

    static String nameOf(HostedPlayer player) {
        return Long.toUnsignedString(player.clientId());
    }
}
