package dev.throng.internal.server.db;

/**
 * A persistent entity as the database has it. The components' names are part of the recovery file's format.
 *
 * @param key names the entity in its zone, for good
 * @param epoch is raised by each load and each transaction, which fences off every write that was made without them
 * @param revision orders the writes of one epoch, which come from two servers after a handoff
 * @param holder an {@link EntityHolder}'s id
 * @param version the game's save version
 * @param pose the rest of the pose, beside x and y
 */
@SuppressWarnings("ArrayRecordComponent")
public record EntityRow(
        String key,
        long epoch,
        long revision,
        long holder,
        String type,
        int version,
        double x,
        double y,
        byte[] pose,
        byte[] fields) {
    /** About what the other components take in a recovery file. */
    private static final int HEADER_BYTES = 200;

    /** A row that only names an entity, for a delete. */
    public static EntityRow naming(String key, long epoch) {
        return new EntityRow(key, epoch, 0, EntityHolder.NOBODY, "", 0, 0, 0, new byte[0], new byte[0]);
    }

    public EntityRow withHolder(long next) {
        return new EntityRow(key, epoch, revision, next, type, version, x, y, pose, fields);
    }

    public int lengthBytes() {
        return HEADER_BYTES + pose.length + fields.length;
    }
}
