package dev.throng.game;

import dev.throng.net.Channel;
import dev.throng.net.Message;
import dev.throng.world.Values;

/**
 * The rules of a world that has a {@link Scene}. Like a {@link Game}'s, its methods are called on the world's tick
 * thread.
 */
public interface SceneGame extends Game {
    /**
     * Applies one tick's worth of a player's input. Each input comes at most once and in order, just before {@code
     * onTick}: usually one a tick, none if it is late, and two while the player catches up. Over time there is never
     * more than one a tick.
     *
     * @param input valid only during this call
     */
    default void onInput(Player player, Values input) {}

    /** Answer the request now or at a later tick. If this throws, the client is told that the request failed. */
    default void onRequest(Request request) {
        request.fail("this game answers no requests");
    }

    /** Applies what was done to an entity, which is never a ghost. */
    default void onEffect(Entity target, Effect effect) {}

    /**
     * A player has crossed a frontier from another server, whose game heard {@code onLeave} with {@code MOVED}. This
     * method is called in place of {@code onJoin}, and the player has their avatar and all that they own. A {@link
     * PersistentGame} must override it, or the game might save a character that it has not read. The override may be
     * empty if the game keeps everything in entities, until a release's {@link PersistentGame#upgradeCharacter} changes
     * a value. The entities arrive as the older server had them, so this method must then set that value.
     *
     * @param saved what {@code onSave} gave on the other server, after any upgrade, or empty if the game saves nothing
     */
    default void onCross(Player player, byte[] saved) {
        if (this instanceof PersistentGame) {
            throw new UnsupportedOperationException("a game that saves must override onCross to run in a cluster");
        }
    }

    /** Only for a game that also uses channels of its own. */
    @Override
    default void onMessage(Player player, Channel channel, Message message) {}
}
