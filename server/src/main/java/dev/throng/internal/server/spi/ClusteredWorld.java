package dev.throng.internal.server.spi;

import dev.throng.internal.server.shared.transfer.RoutedLogin;
import dev.throng.internal.server.shared.transfer.TransferState;
import dev.throng.internal.server.shared.transfer.WorldAddress;
import dev.throng.net.Ending;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A world, as its {@link WorldClusterHooks} use it. It belongs to the world's tick thread. */
public interface ClusteredWorld {
    WorldAddress address();

    ClusteredScene clusteredScene();

    PersistentEntities persistentEntities();

    List<? extends ScenePlayer> players();

    /** Whether a player can depart now: their client has its mirror, and no save or trade of theirs is open. */
    boolean isFree(ScenePlayer player);

    /** A free player's client is asked to switch, which cannot be called off. So nothing more should hold them up. */
    void onSwitchRequested(ScenePlayer player);

    boolean isDatabaseInTrouble();

    /** Tries the game's save without storing it, since a departure cannot be called off at its last step. */
    boolean failsToSave(ScenePlayer player);

    /**
     * Removes a free player. Within the same world, their entities stay for the caller to hand off.
     *
     * @return null if the character could not be saved, in which case the player is removed with a reason
     */
    @Nullable
    TransferState depart(ScenePlayer player, boolean isSameWorld, byte[] note);

    /**
     * Admits the player whose standby connection has this ticket. If no connection has it, saves their character and
     * despawns their avatar.
     */
    void arrive(long ticket, TransferState transfer);

    /** Takes up a login from another server, if a standby connection has this ticket. */
    void arrive(long ticket, RoutedLogin login);

    /** Disconnects this world's player who has a client id, if there is one. The game decides at once if they linger. */
    void disconnect(long clientId, Ending ending);
}
