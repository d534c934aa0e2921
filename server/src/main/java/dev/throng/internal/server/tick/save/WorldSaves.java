package dev.throng.internal.server.tick.save;

import dev.throng.game.Storage;
import dev.throng.internal.server.shared.transfer.TransferState;
import dev.throng.internal.server.spi.PersistentEntities;
import dev.throng.internal.server.tick.player.GameCaller;
import dev.throng.internal.server.tick.player.HostedPlayer;
import dev.throng.internal.server.tick.player.JoinAnswer;
import dev.throng.net.Ending;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A world's saves, as the tick drives them. The defaults are for a game that saves nothing. */
public interface WorldSaves {
    static WorldSaves none(GameCaller game) {
        return (player, crosses) -> {
            if (crosses) {
                game.onCross(player, new byte[0]);
            } else {
                game.onJoin(player);
            }
        };
    }

    default Storage storage() {
        throw new IllegalStateException("this game has no storage, because its provider has no saveVersion");
    }

    /** Called once {@code create} has returned, with the live list of the world's players. */
    default void onGameCreated(List<HostedPlayer> players) {}

    default PersistentEntities entities() {
        return PersistentEntities.NONE;
    }

    /** Called at each tick for an accepted new player. Returns null until the character is loaded or refused. */
    default @Nullable JoinAnswer load(HostedPlayer player) {
        return JoinAnswer.ACCEPTED;
    }

    /**
     * Hands the game a player, with the character that was loaded or that the player has brought.
     *
     * @param crosses whether the player crosses a frontier, so the game hears {@code onCross} and not {@code onJoin}
     */
    void join(HostedPlayer player, boolean crosses);

    /** Reads the shard that {@link #writeShard} last stored for a joining player. It may answer during the call. */
    default void readShard(HostedPlayer player, Consumer<Optional<String>> onRead, Consumer<Ending> onFailure) {
        onRead.accept(Optional.empty());
    }

    /** Stores the shard to which a player is to return. */
    default void writeShard(HostedPlayer player, String shard) {}

    /** Lets go of a character without saving it, as for a player who does not join after all. */
    default void release(HostedPlayer player) {}

    /** Saves a character that has come from another server without its player. */
    default void saveUnclaimed(long clientId, TransferState.Save character) {}

    /** Makes the saves that are due. */
    default void step(List<HostedPlayer> players) {}

    default CharacterPhase phaseOf(HostedPlayer player) {
        return CharacterPhase.SETTLED;
    }

    /** Whether a player's character can go to another server now. */
    default boolean isFree(HostedPlayer player) {
        return true;
    }

    /** Keeps a free character free for a moment, unless the game saves or trades it. */
    default void onSwitchRequested(HostedPlayer player) {}

    default boolean isDatabaseInTrouble() {
        return false;
    }

    /** Has the game make a save that is not stored, and returns whether that failed. */
    default boolean failsToSave(HostedPlayer player) {
        return false;
    }

    /**
     * Gives up the right to write a settled character, for another world to take it up.
     *
     * @return null if the game could not save it, in which case nothing has changed
     */
    default TransferState.@Nullable Save surrender(HostedPlayer player, boolean staysOnServer) {
        return TransferState.Save.NONE;
    }

    /** Makes a player's last save. Returns false during a trade, at whose end the player is kicked again. */
    default boolean tryLeave(HostedPlayer player) {
        return true;
    }

    /** Closes the named records that are open, as for a world whose game could not be made. */
    default void closeRecords() {}

    /** Whether a world that is shutting down must go on running its tasks, which bring the database's answers. */
    default boolean needsTasksAtStop() {
        return false;
    }

    /** Takes the transactions of a world that is stopping further. Returns whether one, or a trade, is undecided. */
    default boolean awaitsTrade() {
        return false;
    }

    /** Called once the game has stopped. Returns whether the world need wait no longer for the database. */
    default boolean tryFinish() {
        return true;
    }
}
