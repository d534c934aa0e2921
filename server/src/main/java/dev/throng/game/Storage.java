package dev.throng.game;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * A world's access to the database. It belongs to the world's tick thread and never blocks that thread. Each callback
 * is called once, on that thread, and never from inside the call that it was given to. Arrays are copied as they are
 * passed in, and arrays that come out are the game's to keep.
 */
public interface Storage {
    /** What became of a write. A later release may add outcomes, which are all failures. */
    enum Outcome {
        /** The write is committed, and survives a crash. */
        DURABLE,
        /** A trade of this id was committed before, so nothing was written. */
        DUPLICATE,
        /**
         * The write is not known to be stored: the database stayed away, too much was waiting, or there is a new owner.
         * A save that has only waited too long is still written once the database is back.
         */
        FAILED,
        /** The body of a transaction called {@link Transaction#abort}. */
        ABORTED
    }

    /**
     * A record as it was read.
     *
     * @param version rises with each write, and never repeats even if the record is deleted and made again. It is zero
     *     for a record that does not exist, which has no bytes.
     * @param rank zero if the record has never been given one
     * @param bytes in this save version's form
     */
    @SuppressWarnings("ArrayRecordComponent")
    record Stored(String name, long version, long rank, byte[] bytes) {}

    /** Saves a player's character now or, if they are in a trade, as soon as that is decided. */
    void save(Player player, Consumer<Outcome> onDone);

    /**
     * Writes from 1 to 64 characters in one transaction. Pass each as it will be after the trade, and change nothing in
     * memory until the callback says {@link Outcome#DURABLE}. Until then, keep the players from spending what they
     * trade. The players are not saved meanwhile, and a player who leaves stays in the world until the callback has
     * run.
     *
     * <p>A trade that the database has not answered in time fails, and is taken back if it was committed after all. If
     * the callback of a durable trade throws, the players are removed without another save. A trade fails at once while
     * the database is in trouble, or if one of its players has left, is in another trade, or is still joining. So from
     * {@code onJoin} or another trade's callback, start a trade through {@link World#post}.
     *
     * @param id up to 128 letters, digits and {@code _.:/-}, unique in the database. It is remembered for 30 days.
     */
    void trade(String id, Map<Player, byte[]> characters, Consumer<Outcome> onDone);

    /**
     * One player's side of a {@link #trade} whose other sides may be on other servers. Each side pledges its own
     * character under the same id, and the database takes all or none. The trade fails unless all sides have pledged
     * within about three seconds. The rules of a trade hold.
     *
     * @param id should name the terms too, since the id is all that the sides are checked to agree on
     * @param sideCount from 2 to 64
     */
    void pledge(String id, int sideCount, Player player, byte[] character, Consumer<Outcome> onDone);

    /**
     * Changes up to 64 players' characters and 64 records together, or none of them. The transaction waits its turn
     * behind this server's other transactions and trades of the same players and records. Then the records are read, and
     * the body runs. What it writes is committed if the records still have the versions that were read. Otherwise the
     * body runs again, on the new ones. From the start of the body to the answer, the players are {@linkplain #isTrading
     * trading}.
     *
     * <p>The outcome is {@link Outcome#FAILED} if a player leaves this world before the body runs, the body throws, a
     * record is held through {@link #open}, the database is in trouble, or too much has waited too long. Nothing has then
     * been written. The exception is a commit that is unanswered at a stop, which stands whole if the database took it.
     *
     * @param records their names, each of which is any text of 1 to 128 characters
     */
    void transact(List<Player> players, List<String> records, Consumer<Transaction> body, Consumer<Outcome> onDone);

    /**
     * The same, with up to 256 entities that the body may despawn or change. The transaction waits behind others that
     * name them, so the body must check that they still {@linkplain Entity#exists exist}. If the database has a
     * persistent one in another state, the entity is brought up to date and the body runs again.
     *
     * @param entities none of which is of a recycled type
     */
    void transact(
            List<Player> players,
            List<String> records,
            List<Entity> entities,
            Consumer<Transaction> body,
            Consumer<Outcome> onDone);

    /** Whether a trade of this player's, or a transaction whose body has run, has yet to be decided. */
    boolean isTrading(Player player);

    /** Reads a record as it was last written, whoever has it open. */
    void read(String name, Consumer<Stored> onRead, Consumer<String> onFailure);

    /**
     * Reads up to 1,000 records whose names start with a prefix, in the order of the names' code points. It fails if they
     * have over 8 MiB together.
     *
     * @param after the last name of the previous page, or the empty string for the first page
     */
    void list(String prefix, String after, int countMax, Consumer<List<Stored>> onRead, Consumer<String> onFailure);

    /**
     * Like {@link #list}, but reads the records that have been {@linkplain Transaction#write(String, byte[], long) given
     * a rank}: the highest first, and equal ones by name. It is quickest for a prefix that ends in {@code /} or {@code :}.
     */
    void top(String prefix, int countMax, Consumer<List<Stored>> onRead, Consumer<String> onFailure);

    /** Deletes a record if it exists, in a {@linkplain #transact transaction} of its own. */
    void delete(String name, Consumer<Outcome> onDone);

    /** Reads a character as it was last saved, in this version's form. The bytes are empty if there is none. */
    void readCharacter(long clientId, Consumer<byte[]> onRead, Consumer<String> onFailure);

    /** Deletes a character if it exists, so that its next join is as a new one. It fails while a server has it in play. */
    void eraseCharacter(long clientId, Consumer<Outcome> onDone);

    /**
     * Loads a named record of the world's state, and holds it until it is {@linkplain NamedRecord#close closed} or this
     * world ends. Opening fails if any world of this server has the record open, or another live server keeps it for
     * fifteen seconds. So put the {@linkplain Atlas shard and zone} in a name that is not to be shared.
     *
     * <p>In a cluster the record is taken from another server at once, which can then no longer save it. But every
     * server makes its own copy of a zone, so what a zone opens in {@code create} is opened on one server at a time. The
     * others get no callback until their turn comes. Change a record that all servers need with {@link #transact}.
     *
     * @param name any text of 1 to 128 characters
     * @param onFailure is told why the record could not be opened
     */
    void open(String name, Consumer<NamedRecord> onOpened, Consumer<String> onFailure);

    /** Some bytes in the database that no player owns. */
    interface NamedRecord {
        /** The bytes at the time of opening, in this version's form. They are empty for a new record. */
        byte[] saved();

        /** Replaces the record with up to 1 MiB. */
        void save(byte[] bytes, Consumer<Outcome> onDone);

        /** Lets others open the record, once its saves are written. Later saves fail. A world's end does this too. */
        default void close() {}
    }
}
