package dev.throng.internal.cluster.handoff;

import dev.throng.internal.cluster.handoff.HeldScenery.Piece;
import dev.throng.internal.cluster.handoff.NeighbourMessages.Neighbour;
import dev.throng.internal.cluster.map.ClusterView;
import dev.throng.internal.cluster.map.TileOwners;
import dev.throng.internal.protocol.world.BitReader;
import dev.throng.internal.protocol.world.BitWriter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.agrona.collections.Int2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Tells the owners of other tiles which of their pieces of scenery this server holds. An owner says which tiles it
 * <em>watches</em>, so the two need not have the same map. It gets a whole <em>report</em> of such a tile when it asks, when
 * the pieces change, and over each new pipe. It belongs to the tick thread.
 *
 * <pre>
 * watch  = for each tile: [wants a report now(1)]
 * report = tile(g 4)  is first(1)  is last(1)  count(g 2), and for each piece: hash(49)  [another serial(63)]
 * piece  = key(63)  [serial(63)]         with a serial: drop that copy. With none: it is despawned, and now yours.
 * </pre>
 */
final class SceneryReports {
    /** A longer report is sent as several records. */
    static final int RECORD_PIECES_MAX = 512;

    /** The pieces that a tick reports, on average. A report that is longer is made up for by the next ticks. */
    private static final int TICK_PIECES_MAX = 4096;

    private static final class Watcher {
        final int server;
        final BitSet watchedTiles = new BitSet();
        final BitSet dueTiles = new BitSet();

        /** Stands for the pipe that the last reports went down. */
        @Nullable
        Neighbour neighbour;

        /** Tiles take turns, so that one which keeps changing holds up no other. */
        int nextTile;

        long allowance;

        Watcher(int server) {
            this.server = server;
        }
    }

    private final HeldScenery held;
    private final NeighbourMessages neighbours;
    private final int tileCount;
    private final Int2ObjectHashMap<Watcher> watchers = new Int2ObjectHashMap<>();
    private final List<Piece> pieces = new ArrayList<>();

    SceneryReports(HeldScenery held, NeighbourMessages neighbours, int tileCount) {
        this.held = held;
        this.neighbours = neighbours;
        this.tileCount = tileCount;
    }

    void onWatch(int from, BitReader in) {
        Watcher watcher = watchers.computeIfAbsent(from, Watcher::new);
        for (int tile = 0; tile < tileCount; tile++) {
            boolean isWatched = in.flag();
            watcher.watchedTiles.set(tile, isWatched);
            if (isWatched && in.flag()) {
                watcher.dueTiles.set(tile);
            }
        }
    }

    void onPiece(BitReader in) {
        long key = SceneryKeys.read(tileCount, in);
        boolean isDrop = in.flag();
        long serial = isDrop ? in.bits(HeldScenery.SERIAL_BITS) : HeldScenery.DESPAWNED;
        if (in.failed()) {
            return;
        }
        Piece piece = held.find(key);
        if (!isDrop) {
            held.add(key, serial, null);
        } else if (piece != null && piece.serial == serial) {
            held.drop(piece);
        }
    }

    void onChanged(BitSet tiles) {
        for (Watcher watcher : watchers.values()) {
            watcher.dueTiles.or(tiles);
        }
    }

    void forgetDeparted(ClusterView view) {
        watchers.values().removeIf(watcher -> view.hasLeft(watcher.server));
    }

    /** Sends the reports that are due. They do not wait for a backlog, or an owner would take its pieces for lost. */
    void send() {
        for (Watcher watcher : watchers.values()) {
            Neighbour neighbour = neighbours.find(watcher.server);
            if (neighbour == null) {
                continue;
            }
            if (!neighbour.equals(watcher.neighbour)) {
                watcher.neighbour = neighbour;
                watcher.dueTiles.or(watcher.watchedTiles);
            }
            watcher.dueTiles.and(watcher.watchedTiles);
            watcher.allowance = Math.min(TICK_PIECES_MAX, watcher.allowance + TICK_PIECES_MAX);
            while (watcher.allowance > 0 && !watcher.dueTiles.isEmpty()) {
                int next = watcher.dueTiles.nextSetBit(watcher.nextTile);
                int tile = next < 0 ? watcher.dueTiles.nextSetBit(0) : next;
                watcher.dueTiles.clear(tile);
                watcher.nextTile = tile + 1;
                watcher.allowance -= 1 + held.of(tile).size();
                report(tile, neighbour);
            }
        }
    }

    /** Hands the despawned pieces of other servers' tiles to those servers, so that they outlast this one. */
    void handOffDespawned(int self, int[] owners) {
        BitSet tiles = held.tilesWithDespawns;
        for (int tile = tiles.nextSetBit(0); tile >= 0; tile = tiles.nextSetBit(tile + 1)) {
            if (owners[tile] == self || tryHandOffDespawned(tile, owners[tile])) {
                tiles.clear(tile);
            }
        }
    }

    private boolean tryHandOffDespawned(int tile, int owner) {
        Neighbour neighbour = owner == TileOwners.NOBODY ? null : neighbours.find(owner);
        if (neighbour == null || !neighbour.canTakeHandoffs()) {
            return false;
        }
        for (Piece piece : held.of(tile)) {
            if (piece.serial == HeldScenery.DESPAWNED && piece.receiver == TileOwners.NOBODY) {
                neighbour
                        .record(ClusterMessages.SCENERY_PIECE)
                        .bits(piece.key, SceneryKeys.BITS)
                        .flag(false);
                held.onHandedOff(piece, owner);
            }
        }
        return true;
    }

    /** A piece that was handed to the watcher itself is left out, since it is ahead of the report in the pipe, or lost. */
    private void report(int tile, Neighbour neighbour) {
        for (Piece piece : held.of(tile)) {
            if (piece.receiver != neighbour.server) {
                pieces.add(piece);
            }
        }
        int start = 0;
        do {
            int end = Math.min(pieces.size(), start + RECORD_PIECES_MAX);
            BitWriter out = neighbour.record(ClusterMessages.SCENERY_REPORT).golomb(tile, 4);
            out.flag(start == 0);
            out.flag(end == pieces.size());
            out.golomb(end - start, 2);
            long serial = HeldScenery.DESPAWNED;
            for (; start < end; start++) {
                Piece piece = pieces.get(start);
                if (out.bits(piece.key, SceneryKeys.HASH_BITS).flag(piece.serial != serial)) {
                    serial = piece.serial;
                    out.bits(serial, HeldScenery.SERIAL_BITS);
                }
            }
        } while (start < pieces.size());
        pieces.clear();
    }
}
