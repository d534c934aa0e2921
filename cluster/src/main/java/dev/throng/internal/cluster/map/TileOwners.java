package dev.throng.internal.cluster.map;

/**
 * Which server owns each of a shard's tiles. The array must not be changed.
 *
 * @param owners each tile's server, or {@link #NOBODY}
 */
@SuppressWarnings("ArrayRecordComponent")
public record TileOwners(long revision, int[] owners) {
    public static final int NOBODY = 0;

    public static TileOwners empty(TileGrid grid) {
        return new TileOwners(0, new int[grid.count()]);
    }
}
