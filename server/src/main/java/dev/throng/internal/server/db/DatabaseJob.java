package dev.throng.internal.server.db;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.List;
import java.util.UUID;

/**
 * One operation on the database. Every kind but a claim or a read can be written to a {@link RecoveryFile}, so the names below
 * and those of the records' components are a stored format.
 */
@SuppressWarnings("ArrayRecordComponent")
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "job")
@JsonSubTypes({
    @JsonSubTypes.Type(name = "save", value = DatabaseJob.Save.class),
    @JsonSubTypes.Type(name = "release", value = DatabaseJob.Release.class),
    @JsonSubTypes.Type(name = "disclaim", value = DatabaseJob.Disclaim.class),
    @JsonSubTypes.Type(name = "trade", value = DatabaseJob.Trade.class),
    @JsonSubTypes.Type(name = "undo", value = DatabaseJob.Undo.class),
    @JsonSubTypes.Type(name = "pledge", value = DatabaseJob.Pledge.class),
    @JsonSubTypes.Type(name = "withdraw", value = DatabaseJob.Withdraw.class),
    @JsonSubTypes.Type(name = "inherit", value = DatabaseJob.Inherit.class),
    @JsonSubTypes.Type(name = "inherit-as", value = DatabaseJob.InheritAs.class),
    @JsonSubTypes.Type(name = "entities", value = DatabaseJob.SaveEntities.class),
    @JsonSubTypes.Type(name = "shard", value = DatabaseJob.SetShard.class),
    @JsonSubTypes.Type(name = "transact", value = DatabaseJob.Transact.class),
    @JsonSubTypes.Type(name = "revoke", value = DatabaseJob.Revoke.class)
})
public sealed interface DatabaseJob {
    /** A save's next contents. */
    record Write(FencingToken token, byte[] bytes) {}

    sealed interface Result {
        /** Whether the job came too late, so that any progress in it is lost. */
        default boolean isFenced() {
            return this == Written.FENCED || (this instanceof Conflicts conflicts && conflicts.losesProgress());
        }
    }

    /** The result of a job that writes. */
    enum Written implements Result {
        DURABLE,
        DUPLICATE,
        /** The save has a new owner, so nothing was written. */
        FENCED,
        /** The save has a new owner, but had these very bytes already. So nothing is lost. */
        HANDED_OVER,
        /** The database has not answered in time. The job stays in the queue. */
        UNKNOWN,
        /** A pledge waits for the other sides. */
        PENDING,
        /** Nothing was written. A side of a pledged trade failed, or a transaction needs a save that is held. */
        ABANDONED
    }

    sealed interface Claimed extends Result {
        record Granted(FencingToken token, int version, byte[] bytes) implements Claimed {}

        /** A live server holds the save. If it is a character, that server has been asked to let go. */
        record Held() implements Claimed {}

        record Newer(int version) implements Claimed {}

        record Unavailable() implements Claimed {}
    }

    /** The result of a read. A transaction that conflicts has it too, with its records as they are now. */
    sealed interface Found extends Result {
        /** What does not exist has no row. */
        record Rows(List<StoredRow> rows) implements Found {}

        record Failure(String reason) implements Found {}
    }

    /**
     * The result of saving entities, and of a transaction that found an entity changed.
     *
     * @param losesProgress whether another server has loaded entities without these writes
     */
    record Conflicts(List<EntityWrites.Conflict> all, boolean losesProgress) implements Result {}

    /** The result of an {@link EntityLoadStep}. */
    record Loaded(Object value) implements Result {}

    record SaveEntities(EntityWrites entities) implements DatabaseJob {
        @Override
        public long lengthBytes() {
            return entities.lengthBytes();
        }
    }

    record LoadEntities(EntityLoadStep<?> step) implements DatabaseJob {}

    /** Reads saves without claiming them. */
    sealed interface Read extends DatabaseJob {
        record Records(List<String> names) implements Read {}

        record Page(String prefix, String after, int countMax) implements Read {}

        record Top(String prefix, int countMax) implements Read {}

        record OfCharacter(String name) implements Read {}

        /** Finds one row whose bytes are the name of a character's shard, or none. */
        record OfShard(String name) implements Read {}
    }

    /** Loads a save, or makes an empty one, and takes ownership. Only a forced claim takes it from a live server. */
    record Claim(FencingToken.Kind kind, String name, boolean forces) implements DatabaseJob {}

    /** Writes a save. The last save also releases it, so that the next server need not wait. */
    record Save(Write write, boolean isLast) implements DatabaseJob {}

    /** Notes the shard to which a character is to return. */
    record SetShard(String name, String shard) implements DatabaseJob {}

    /** Lets go of a save and leaves it as it is. */
    record Release(FencingToken token) implements DatabaseJob {}

    /** Lets go of a save if this server has it, after a claim whose answer, and so whose fencing token, never came. */
    record Disclaim(FencingToken.Kind kind, String name) implements DatabaseJob {}

    /**
     * Writes all the traders' characters, or none.
     *
     * @param attempt tells this job's own commit, whose answer was lost, from an earlier trade of the same id
     * @param isGivenUp whether the game has been told that the trade failed, so that it must not be committed anew
     */
    record Trade(String id, UUID attempt, List<Write> writes, boolean isGivenUp) implements DatabaseJob {}

    /** Takes back a queued trade that the game was told had failed. The writes are the characters without the trade. */
    record Undo(String id, UUID attempt, List<Write> writes) implements DatabaseJob {}

    /** One side of a trade between servers. It is repeated while pending, and in the end abandons the trade. */
    record Pledge(String id, UUID attempt, int sideCount, Write write, boolean abandons) implements DatabaseJob {
        public Pledge abandoning() {
            return new Pledge(id, attempt, sideCount, write, true);
        }
    }

    /**
     * Abandons a pledge that the game was told had failed. If the trade was committed after all, it stands, and the
     * character's later saves are fenced off, because they lack the trade.
     */
    record Withdraw(Pledge pledge) implements DatabaseJob {}

    /** Takes a character from the server whose fencing token the write has, saves it, and raises the epoch by one. */
    record Inherit(UUID attempt, Write write, boolean isLast) implements DatabaseJob {}

    /** Inherits a character that the other server's game wrote, and so stores it under that game's save version. */
    record InheritAs(int version, Inherit inherit) implements DatabaseJob {}

    /**
     * Writes characters, records and entities, and erases characters that nobody holds. It does all of that or nothing.
     *
     * @param isGivenUp as for a trade
     */
    record Transact(
            UUID attempt,
            List<Write> writes,
            List<RecordChange> records,
            List<String> erased,
            EntityTransaction entities,
            boolean isGivenUp)
            implements DatabaseJob {
        @Override
        public long lengthBytes() {
            return DatabaseJob.super.lengthBytes()
                    + entities.lengthBytes()
                    + records.stream()
                            .mapToLong(change -> change.bytes().length)
                            .sum();
        }
    }

    /**
     * Follows a transaction that the game was told had failed. If that was committed after all, it stands, and later
     * saves with these tokens are fenced off, because they lack it.
     */
    record Revoke(UUID attempt, List<FencingToken> tokens) implements DatabaseJob {}

    /** The result for a caller who has waited too long. */
    default Result noAnswer() {
        return switch (this) {
            case Claim _ -> new Claimed.Unavailable();
            case Read _ -> new Found.Failure("the database did not answer");
            default -> Written.UNKNOWN;
        };
    }

    /** Whether the job is of use only while its caller waits for it. */
    default boolean needsCaller() {
        return this instanceof Claim || this instanceof Read || this instanceof LoadEntities;
    }

    /** The job that replaces this one in the queue, once the game has been told that this one failed. */
    default DatabaseJob givenUp() {
        return switch (this) {
            case Trade trade -> new Trade(trade.id(), trade.attempt(), trade.writes(), true);
            case Pledge pledge -> new Withdraw(pledge);
            case Transact job ->
                new Transact(job.attempt(), job.writes(), job.records(), job.erased(), job.entities(), true);
            default -> this;
        };
    }

    /** The saves that this job stores. */
    default List<Write> writes() {
        return switch (this) {
            case Save save -> List.of(save.write());
            case Pledge pledge -> List.of(pledge.write());
            case Withdraw withdraw -> withdraw.pledge().writes();
            case Inherit inherit -> List.of(inherit.write());
            case InheritAs job -> job.inherit().writes();
            case SaveEntities(EntityWrites entities) -> List.of(new Write(entities.token(), new byte[0]));
            default -> List.of();
        };
    }

    default long lengthBytes() {
        return writes().stream().mapToLong(write -> write.bytes().length).sum();
    }

    /** Whether a character's or record's progress is lost unless this job is written. A trade can simply fail. */
    default boolean holdsProgress() {
        return this instanceof Save
                || this instanceof Inherit
                || this instanceof InheritAs
                || this instanceof SaveEntities;
    }
}
