package dev.throng.internal.server.spi;

import dev.throng.internal.server.shared.transfer.HandoffTicket;
import dev.throng.internal.server.shared.transfer.RoutedLogin;
import dev.throng.internal.server.shared.transfer.WorldAddress;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a cluster does in one world, on the world's tick thread. The defaults are for a server in no cluster. */
public interface WorldClusterHooks {
    WorldClusterHooks NONE = new WorldClusterHooks() {};

    /**
     * Called before the players' records are read. What other servers send from now on waits for the next tick, so that
     * this world has a standby connection before its player's state arrives.
     */
    default void beforeRecords() {}

    /** Takes in what other servers have sent. */
    default void beforeTick() {}

    /** Whether the shared world has a lease, but not yet all the scenery of the tiles that it starts with. */
    default boolean awaitsScenery() {
        return false;
    }

    /** Called once the frame is published. Sends ghosts, and hands off the entities and players that have left. */
    default void afterTick() {}

    /**
     * A client has logged in here, so any connection that it has to another server is to end. The answer comes once,
     * on any thread, and must not block it.
     */
    default void recall(long clientId, Consumer<ReturningPlayerLocation> onAnswer) {
        onAnswer.accept(ReturningPlayerLocation.UNKNOWN);
    }

    /** Asks the client of a player who has yet to join to switch to another server. Null if that is unreachable. */
    default @Nullable HandoffTicket tryRequestSwitch(ScenePlayer player, int server, WorldAddress zone) {
        return null;
    }

    /** Sends a login after its client, which has switched. Returns false if the server is unreachable. */
    default boolean tryForward(RoutedLogin login, int server, HandoffTicket ticket) {
        return false;
    }

    /** A player lingers with no client, and so stays on this server. */
    default void onDisconnected(ScenePlayer player) {}

    /** A player has come from another server, through the standby connection that has this ticket. */
    default void onArrived(ScenePlayer player, long ticket) {}

    /** A client has switched to a standby connection, or lost it. Returns false if this server gives out none. */
    default boolean onAnswer(ScenePlayer player, boolean hasSwitched, int standby) {
        return false;
    }

    /** Called before a teleport. Returns false, and does nothing, if the player is already being transferred. */
    default boolean tryCloseStandbys(ScenePlayer player) {
        return true;
    }

    /** Teleports a player to a world of another server. */
    default void send(
            ScenePlayer player, int server, WorldAddress destination, byte[] note, Consumer<String> onFailure) {
        onFailure.accept("no server has " + destination);
    }

    default void onLeft(ScenePlayer player) {}

    /** The world has ended. */
    default void close() {}
}
