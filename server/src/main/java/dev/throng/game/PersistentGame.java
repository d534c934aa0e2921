package dev.throng.game;

import dev.throng.world.Values;

/**
 * A game whose characters outlast their sessions, and the server. A player's {@linkplain Identity#clientId client id}
 * names their character. The character is loaded once their join is accepted, and saved now and then and when they
 * leave. Every method runs on the tick thread. The game may keep an array that it is given, and an array that it
 * returns is copied.
 */
public interface PersistentGame extends Game {
    /**
     * Called in place of {@link #onJoin(Player)}. If it throws, the player is removed and their save is left alone.
     *
     * @param saved what {@link #onSave} last gave, in this version's form. It is empty for a new character.
     */
    void onJoin(Player player, byte[] saved);

    /** The character as it is now, in at most 1 MiB. For a leaving player this comes just before {@link #onLeave}. */
    byte[] onSave(Player player);

    /**
     * Turns a character of one save version into one of the next. It is called for each step, up to this version.
     * In a cluster it is also called for a player who comes from a server of an older version.
     */
    default byte[] upgradeCharacter(int fromVersion, byte[] saved) {
        return saved;
    }

    /** Like {@link #upgradeCharacter}, for a {@linkplain Storage#open record}. */
    default byte[] upgradeRecord(String name, int fromVersion, byte[] saved) {
        return saved;
    }

    /**
     * Like {@link #upgradeCharacter}, for an entity of a persistent type. The entity
     * has its pose already, and each field whose saved value of the same name fits. If a saved value does not fit, and
     * no step reads it, the entity is not loaded and stays in the database. So does one for which this throws. In
     * a cluster it is also called for an entity that comes from a server of an older version.
     *
     * @param saved the fields as they were stored, which are the same at each step. They are matched by name and kind.
     */
    default void upgradeEntity(int fromVersion, Entity entity, Values saved) {}

    /**
     * A persistent entity has been loaded from the database, and upgraded. One that comes over a frontier from another
     * server of a cluster is not reported.
     */
    default void onLoad(Entity entity) {}
}
