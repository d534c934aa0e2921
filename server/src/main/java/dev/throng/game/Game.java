package dev.throng.game;

import dev.throng.net.Channel;
import dev.throng.net.EndReason;
import dev.throng.net.Message;
import java.time.Duration;

/**
 * The rules of one world. Every method is called on that world's tick thread, one at a time, so a game needs no locks
 * and must not block. What a method throws is logged, and the world goes on.
 *
 * <p>Joins, messages and leaves come between ticks, each player's in order, and before the tick that should act on
 * them.
 */
public interface Game {
    /** Someone wants to join. Answer now or later; an exception refuses them. */
    default void onJoinRequest(JoinRequest request) {
        request.accept();
    }

    default void onJoin(Player player) {}

    /**
     * A player has sent a message.
     *
     * @param message valid only during this call
     */
    void onMessage(Player player, Channel channel, Message message);

    /**
     * A player's client has gone, and is sent nothing more. The player can linger: they then stay in {@link
     * World#players}, keep their entities and named groups, and are still saved. If the same client id logs in
     * meanwhile, on any server of a cluster, {@link #onReconnect} follows. Otherwise {@link #onLeave} does, with this
     * reason. This method is not called for a kick, a stop or a teleport, nor in a plain game.
     *
     * @return how long the player lingers, which is cut to ten minutes. With zero, or an exception, they leave now.
     */
    default Duration onDisconnect(Player player, EndReason reason) {
        return Duration.ZERO;
    }

    /** A player who lingered has a new client, which knows nothing of what the old one was sent. */
    default void onReconnect(Player player) {}

    /**
     * Some world has called {@link Atlas#tell} for this player.
     *
     * @param message the game's to keep
     */
    default void onTell(Player player, byte[] message) {}

    /** Called once for each player who joined. */
    default void onLeave(Player player, EndReason reason) {}

    /**
     * Advances the world by one tick.
     *
     * @param tick counts from zero, with no gaps even if the server had to skip some time. In a cluster's first zone
     *     the tick follows the cluster's clock instead, so it starts high and can jump.
     */
    default void onTick(long tick) {}

    /**
     * This world is an instance on a server that is leaving its cluster, and has so long to finish. When the time is up
     * this method is called with zero, and then the players who are still here are teleported to the first zone on
     * another server, with an empty note. The time is the operator's to cut short, and the drain theirs to call off.
     */
    default void onDrain(Duration timeLeft) {}

    /**
     * The server is stopping, and everyone has left. No tick follows, but what is saved now is waited for. This method
     * is not called if a trade keeps a player here for all of the time that a stop allows.
     */
    default void onStop() {}
}
