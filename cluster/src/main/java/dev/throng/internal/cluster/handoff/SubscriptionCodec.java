package dev.throng.internal.cluster.handoff;

import dev.throng.internal.protocol.world.BitReader;
import dev.throng.internal.protocol.world.BitWriter;
import java.util.BitSet;

/**
 * Writes and reads all the tiles to which a server subscribes.
 *
 * <pre>
 * subscription = count(g 2), and for each tile in order how many tiles it skips(g 2)
 * </pre>
 */
final class SubscriptionCodec {
    private SubscriptionCodec() {}

    static void write(BitSet tiles, BitWriter out) {
        out.golomb(tiles.cardinality(), 2);
        int last = -1;
        for (int tile = tiles.nextSetBit(0); tile >= 0; tile = tiles.nextSetBit(tile + 1)) {
            out.golomb(tile - last - 1L, 2);
            last = tile;
        }
    }

    /** Fails the reader for a tile that the grid lacks. */
    static BitSet read(int tileCount, BitReader in) {
        var tiles = new BitSet();
        int tile = -1;
        for (int left = in.below(tileCount + 1, 2); left > 0 && !in.failed(); left--) {
            tile += 1 + in.below(tileCount - tile - 1, 2);
            tiles.set(tile);
        }
        return tiles;
    }
}
