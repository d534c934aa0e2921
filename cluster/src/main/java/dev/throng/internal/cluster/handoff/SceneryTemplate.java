package dev.throng.internal.cluster.handoff;

import dev.throng.internal.cluster.map.TileGrid;
import dev.throng.internal.protocol.world.BitReader;
import dev.throng.internal.protocol.world.BitWriter;
import dev.throng.internal.protocol.world.CompiledSchema;
import dev.throng.internal.server.spi.ClusteredEntity;
import dev.throng.internal.server.spi.ClusteredScene;
import dev.throng.net.Message;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.agrona.collections.IntArrayList;

/**
 * The <em>pieces</em> of this release's scenery: the entities that the game spawned as its world was created. Every server
 * creates the whole world, so they are taken out of the scene and kept by <em>home</em> tile. That is the tile in which a
 * piece starts, or in which the root of its attached group does. It belongs to the tick thread.
 */
final class SceneryTemplate {
    private static final int NO_PARENT = -1;

    /** @param start the bit at which the piece's state starts, in that of its tile */
    private record Piece(long key, CompiledSchema.Kind kind, int parentIndex, int start) {}

    /** The pieces have parents before their children. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Tile(List<Piece> pieces, long[] sortedKeys, Message states) {}

    private final ClusteredScene scene;
    private final EntityCodec codec;
    private final List<Tile> tiles = new ArrayList<>();
    private final BitReader reader = new BitReader();

    SceneryTemplate(ClusteredScene scene, EntityCodec codec, TileGrid grid) {
        this.scene = scene;
        this.codec = codec;
        List<List<ClusteredEntity>> roots = Stream.<List<ClusteredEntity>>generate(ArrayList::new)
                .limit(grid.count())
                .toList();
        for (int slot = 0; slot < scene.slotCount(); slot++) {
            ClusteredEntity entity = scene.atSlot(slot);
            if (entity != null && AttachedGroups.isRoot(entity)) {
                roots.get(grid.tileAt(entity.x(), entity.y())).add(entity);
            }
        }
        var keys = new SceneryKeys(scene.schema());
        var groups = new AttachedGroups();
        for (int tile = 0; tile < grid.count(); tile++) {
            tiles.add(copy(tile, roots.get(tile), keys, groups));
        }
        roots.stream()
                .flatMap(List::stream)
                .forEach(root -> groups.of(root).reversed().forEach(entity -> entity.remove(/* isDespawned= */ false)));
    }

    int sizeOf(int tile) {
        return tiles.get(tile).pieces().size();
    }

    long keyAt(int tile, int index) {
        return tiles.get(tile).pieces().get(index).key();
    }

    boolean contains(long key) {
        return Arrays.binarySearch(tiles.get(SceneryKeys.tileOf(key)).sortedKeys(), key) >= 0;
    }

    /**
     * Spawns some of a tile's pieces, which are given by their indexes in rising order. A piece whose parent is not on this
     * server stands alone.
     */
    void spawn(int tile, IntArrayList indexes, long serial, HeldScenery held) {
        List<Piece> pieces = tiles.get(tile).pieces();
        reader.reset(tiles.get(tile).states());
        for (int i = 0; i < indexes.size(); i++) {
            Piece piece = pieces.get(indexes.getInt(i));
            long parentId = piece.parentIndex() == NO_PARENT ? 0 : held.idOf(keyAt(tile, piece.parentIndex()));
            ClusteredEntity entity = scene.add(0, piece.kind());
            reader.seek(piece.start());
            codec.read(entity, reader, _ -> parentId);
            held.add(piece.key(), serial, entity);
        }
    }

    private Tile copy(int tile, List<ClusteredEntity> roots, SceneryKeys keys, AttachedGroups groups) {
        List<Piece> pieces = new ArrayList<>(roots.size());
        var out = new BitWriter();
        for (ClusteredEntity root : roots) {
            List<ClusteredEntity> group = groups.of(root);
            long hash = keys.hashOf(group);
            int rootIndex = pieces.size();
            for (ClusteredEntity entity : group) {
                int parentIndex = entity.equals(root) ? NO_PARENT : rootIndex + group.indexOf(entity.parent());
                pieces.add(new Piece(keys.next(tile, hash), entity.kind(), parentIndex, out.position()));
                codec.write(entity, out);
            }
        }
        long[] sortedKeys = pieces.stream().mapToLong(Piece::key).sorted().toArray();
        return new Tile(pieces, sortedKeys, Message.of(out.message().toByteArray()));
    }
}
