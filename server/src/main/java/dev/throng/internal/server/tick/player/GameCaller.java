package dev.throng.internal.server.tick.player;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.throng.game.Effect;
import dev.throng.game.Entity;
import dev.throng.game.Game;
import dev.throng.game.JoinRequest;
import dev.throng.game.PersistentGame;
import dev.throng.game.Player;
import dev.throng.game.Request;
import dev.throng.game.SceneGame;
import dev.throng.internal.base.Counters;
import dev.throng.internal.server.shared.DropReason;
import dev.throng.internal.server.shared.GameArgumentChecks;
import dev.throng.internal.server.shared.GameExceptionQueue;
import dev.throng.net.Channel;
import dev.throng.net.EndReason;
import dev.throng.net.Message;
import dev.throng.world.Values;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes a world's calls into its game, on the tick thread. Nothing that the game throws reaches the tick, and a {@link
 * FenceableTickThread} that has been fenced off never returns from a call.
 */
public final class GameCaller {
    /** How often a save is retried on a full heap, until the reserve is freed or earlier saves are stored. */
    private static final int SAVE_RETRIES_MAX = 20;

    private static final long SAVE_RETRY_NS = MILLISECONDS.toNanos(250);

    /** Null until the game is made. Its constructor may already use the world. */
    private @Nullable Game game;

    private final int worldId;
    private final GameExceptionQueue faults;
    private final Counters<DropReason> drops;

    /** The player whose character the game is loading. If that call never returns, they must not be saved. */
    private @Nullable Player loading;

    private interface SceneCall<A, B> {
        void run(SceneGame game, A first, B second);
    }

    GameCaller(int worldId, GameExceptionQueue faults, Counters<DropReason> drops) {
        this.worldId = worldId;
        this.faults = faults;
        this.drops = drops;
    }

    public void attach(Game made) {
        game = made;
    }

    /** Returns false if the game could not be made. The world then has a game that does nothing. */
    public boolean tryCreate(Supplier<Game> create) {
        boolean isMade = call("create", () -> game = create.get());
        if (!isMade) {
            game = (_, _, _) -> {};
        }
        return isMade;
    }

    public void onJoinRequest(JoinRequest request) {
        if (!call("onJoinRequest", () -> game().onJoinRequest(request))) {
            request.refuse();
        }
    }

    public void onJoin(Player player) {
        call("onJoin", () -> game().onJoin(player));
    }

    /** Upgrades the character first. Returns false if the game threw. */
    public boolean onJoin(Player player, int savedVersion, int version, byte[] saved) {
        loading = player;
        boolean hasReturned = call("onJoin or upgradeCharacter", () -> {
            byte[] upgraded = upgrade(saved, savedVersion, version, persistent()::upgradeCharacter);
            persistent().onJoin(player, upgraded);
        });
        loading = null;
        return hasReturned;
    }

    /** Upgrades the character first. Returns false if the game threw, or would save the character as it was before. */
    public boolean onCross(Player player, int savedVersion, int version, byte[] saved) {
        byte[] upgraded = upgradeCharacter(savedVersion, version, savedVersion == version ? saved : saved.clone());
        boolean hasChanged = !Arrays.equals(upgraded, saved);
        if (upgraded == null || !onCross(player, upgraded)) {
            return false;
        }
        boolean losesUpgrade = hasChanged && Arrays.equals(onSave(player), saved);
        if (losesUpgrade) {
            report("onCross", new IllegalStateException("onCross must restore what upgradeCharacter has changed"));
        }
        return !losesUpgrade;
    }

    /** Null if the game threw. */
    public byte @Nullable [] upgradeRecord(String name, int savedVersion, int version, byte[] saved) {
        var upgraded = new AtomicReference<byte[]>();
        BiFunction<Integer, byte[], byte[]> step = (from, bytes) -> persistent().upgradeRecord(name, from, bytes);
        call("upgradeRecord", () -> upgraded.set(upgrade(saved, savedVersion, version, step)));
        return upgraded.get();
    }

    /** Null if the game threw. */
    public byte @Nullable [] upgradeCharacter(int savedVersion, int version, byte[] saved) {
        var upgraded = new AtomicReference<byte[]>();
        BiFunction<Integer, byte[], byte[]> step = (from, bytes) -> persistent().upgradeCharacter(from, bytes);
        call("upgradeCharacter", () -> upgraded.set(upgrade(saved, savedVersion, version, step)));
        return upgraded.get();
    }

    /** Returns false if the game threw. */
    public boolean upgradeEntity(int savedVersion, int version, Entity entity, Values saved) {
        return call("upgradeEntity", () -> {
            for (int from = savedVersion; from < version && entity.exists(); from++) {
                persistent().upgradeEntity(from, entity, saved);
            }
        });
    }

    public void onLoad(Entity entity) {
        call("onLoad", () -> persistent().onLoad(entity));
    }

    /** Null if the game threw, returned too many bytes, or never finished loading the player. */
    public byte @Nullable [] onSave(Player player) {
        return player.equals(loading) ? null : onSave(player, SAVE_RETRIES_MAX);
    }

    private byte @Nullable [] onSave(Player player, int retriesLeft) {
        FenceableTickThread.enterGame(worldId);
        try {
            return GameArgumentChecks.copyOfSave(persistent().onSave(player));
        } catch (Throwable thrown) {
            boolean isHeapFull = thrown instanceof OutOfMemoryError && faults.heap.isExhausted();
            if (retriesLeft == 0 || !isHeapFull) {
                report("onSave", thrown);
                return null;
            }
        } finally {
            FenceableTickThread.leaveGame();
        }
        LockSupport.parkNanos(SAVE_RETRY_NS);
        return onSave(player, retriesLeft - 1);
    }

    public void onDrain(Duration timeLeft) {
        call("onDrain", () -> game().onDrain(timeLeft));
    }

    public void onStop() {
        call("onStop", () -> game().onStop());
    }

    public void onMessage(Player player, Channel channel, Message message) {
        FenceableTickThread.enterGame(worldId);
        try {
            game().onMessage(player, channel, message);
        } catch (Throwable thrown) {
            report("onMessage", thrown);
        } finally {
            FenceableTickThread.leaveGame();
        }
    }

    /** How long the player is to linger. Zero if the game threw. */
    public Duration onDisconnect(Player player, EndReason reason) {
        var stay = new AtomicReference<>(Duration.ZERO);
        call("onDisconnect", () -> stay.set(requireNonNull(game().onDisconnect(player, reason), "its result")));
        return requireNonNull(stay.get());
    }

    public void onReconnect(Player player) {
        call("onReconnect", () -> game().onReconnect(player));
    }

    public void onTell(Player player, byte[] message) {
        call("onTell", () -> game().onTell(player, message));
    }

    public void onLeave(Player player, EndReason reason) {
        call("onLeave", () -> game().onLeave(player, reason));
    }

    /** Returns false if the game threw. */
    public boolean onTick(long tick) {
        FenceableTickThread.enterGame(worldId);
        try {
            game().onTick(tick);
            return true;
        } catch (Throwable thrown) {
            report("onTick", thrown);
            return false;
        } finally {
            FenceableTickThread.leaveGame();
        }
    }

    public void onInput(Player player, Values input) {
        callScene("onInput", SceneGame::onInput, player, input);
    }

    public void onEffect(Entity target, Effect effect) {
        callScene("onEffect", SceneGame::onEffect, target, effect);
    }

    /** Returns false if the game threw. */
    public boolean onCross(Player player, byte[] saved) {
        return callScene("onCross", SceneGame::onCross, player, saved);
    }

    /** Returns false if the game threw, or is no {@link SceneGame}. */
    public boolean onRequest(Request request) {
        return callScene("onRequest", (rules, asked, _) -> rules.onRequest(asked), request, request)
                && game instanceof SceneGame;
    }

    /** Returns false if the task threw. */
    public boolean run(Runnable task) {
        return call("a posted task or a callback", task);
    }

    /** Returns false if the game threw. A lambda that captures is garbage, so frequent calls do not come this way. */
    private boolean call(String method, Runnable call) {
        FenceableTickThread.enterGame(worldId);
        try {
            call.run();
            return true;
        } catch (Throwable thrown) {
            report(method, thrown);
            return false;
        } finally {
            FenceableTickThread.leaveGame();
        }
    }

    /** Calls only a {@link SceneGame}. The arguments are passed beside the lambda, so that it captures nothing. */
    private <A, B> boolean callScene(String method, SceneCall<A, B> call, A first, B second) {
        FenceableTickThread.enterGame(worldId);
        try {
            if (game instanceof SceneGame rules) {
                call.run(rules, first, second);
            }
            return true;
        } catch (Throwable thrown) {
            report(method, thrown);
            return false;
        } finally {
            FenceableTickThread.leaveGame();
        }
    }

    private Game game() {
        return requireNonNull(game);
    }

    private PersistentGame persistent() {
        return (PersistentGame) game();
    }

    /** A save that was never written has version 0, and needs no upgrade. */
    private static byte[] upgrade(
            byte[] saved, int savedVersion, int version, BiFunction<Integer, byte[], byte[]> step) {
        byte[] bytes = saved;
        for (int from = savedVersion; from > 0 && from < version; from++) {
            bytes = requireNonNull(step.apply(from, bytes), "an upgrade returned null");
        }
        return bytes;
    }

    private void report(String method, Throwable thrown) {
        FenceableTickThread.parkIfFenced();
        try {
            faults.report(method + " in world " + worldId, thrown, drops);
        } catch (OutOfMemoryError _) {
            // The tick must end in good order, and the watchdog reports a full heap.
        }
    }
}
