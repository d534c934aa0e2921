package dev.throng.internal.cluster.handoff;

import dev.throng.internal.cluster.handoff.NeighbourMessages.Neighbour;
import dev.throng.internal.protocol.world.BitReader;
import dev.throng.internal.protocol.world.BitWriter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.agrona.collections.Int2ObjectHashMap;
import org.agrona.collections.Long2LongHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What the shard's other servers hold of the scenery of this server's tiles, as their {@link SceneryReports} say. A
 * report stands until the next, or until its server leaves the cluster. It belongs to the tick thread.
 */
final class SceneryClaims {
    /** Higher than any serial. */
    static final long UNCLAIMED = Long.MAX_VALUE;

    /** As many as several releases' full scenes. */
    private static final int REPORT_PIECES_MAX = 1 << 22;

    /** Another server of the shard. */
    static final class Holder {
        final int server;

        /** By tile, the serial of each piece by its key. A tile is absent until its first report. */
        private final Int2ObjectHashMap<Long2LongHashMap> reports = new Int2ObjectHashMap<>();

        /** Stands for the pipe that the last watch went down. */
        private @Nullable Neighbour neighbour;

        /** The tiles for which a report has been asked over that pipe. */
        private final BitSet askedTiles = new BitSet();

        private boolean hasOldWatch = true;

        /** The report whose last record has yet to come, and its tile. */
        private @Nullable Long2LongHashMap partial;

        private int partialTile;

        private Holder(int server) {
            this.server = server;
        }

        @Nullable
        Long2LongHashMap reportOf(int tile) {
            return reports.get(tile);
        }
    }

    final List<Holder> holders = new ArrayList<>();

    /** This server's tiles. */
    final BitSet tiles = new BitSet();

    /** The tiles whose claims have changed. The caller clears them. */
    final BitSet changedTiles = new BitSet();

    private final NeighbourMessages neighbours;
    private final int tileCount;

    SceneryClaims(NeighbourMessages neighbours, int tileCount) {
        this.neighbours = neighbours;
        this.tileCount = tileCount;
    }

    void setOwned(int tile, boolean isOwned) {
        tiles.set(tile, isOwned);
        changedTiles.set(tile);
        for (Holder holder : holders) {
            holder.reports.remove(tile);
            holder.askedTiles.clear(tile);
            holder.hasOldWatch = true;
        }
    }

    /** Takes the numbers of the shard's other servers. */
    void setHolders(List<Integer> servers) {
        if (holders.removeIf(holder -> !servers.contains(holder.server))) {
            changedTiles.or(tiles);
        }
        for (int server : servers) {
            if (holderOf(server) == null) {
                holders.add(new Holder(server));
            }
        }
    }

    /** Tells each server which tiles to report, when those have changed or the pipe is new. */
    void sendWatches() {
        for (int i = 0; i < holders.size(); i++) {
            Holder holder = holders.get(i);
            Neighbour neighbour = neighbours.find(holder.server);
            if (neighbour != null && !neighbour.equals(holder.neighbour)) {
                holder.neighbour = neighbour;
                holder.askedTiles.clear();
                holder.hasOldWatch = true;
            }
            if (neighbour != null && holder.hasOldWatch) {
                BitWriter out = neighbour.record(ClusterMessages.SCENERY_WATCH);
                for (int tile = 0; tile < tileCount; tile++) {
                    if (out.flag(tiles.get(tile))) {
                        out.flag(!holder.askedTiles.get(tile));
                    }
                }
                holder.askedTiles.or(tiles);
                holder.hasOldWatch = false;
            }
        }
    }

    void onReport(int from, BitReader in) {
        int tile = in.below(tileCount, 4);
        boolean isFirst = in.flag();
        boolean isLast = in.flag();
        Holder holder = holderOf(from);
        Long2LongHashMap earlier = isFirst || holder == null || holder.partialTile != tile ? null : holder.partial;
        Long2LongHashMap report = earlier == null ? new Long2LongHashMap(UNCLAIMED) : earlier;
        readPieces(tile, report, in);
        if (holder == null || in.failed() || (!isFirst && earlier == null)) {
            return;
        }
        holder.partial = isLast ? null : report;
        holder.partialTile = tile;
        if (isLast && tiles.get(tile)) {
            holder.reports.put(tile, report);
            changedTiles.set(tile);
        }
    }

    /** Whether every other server has said what it holds of a tile. */
    boolean isComplete(int tile) {
        for (int i = 0; i < holders.size(); i++) {
            if (holders.get(i).reportOf(tile) == null) {
                return false;
            }
        }
        return true;
    }

    /** If the request is lost, or there is no pipe, the next pipe brings a new report with the same claim. */
    void askToDrop(Holder holder, long key, long serial) {
        Neighbour neighbour = neighbours.find(holder.server);
        if (neighbour != null) {
            BitWriter out = neighbour.record(ClusterMessages.SCENERY_PIECE).bits(key, SceneryKeys.BITS);
            out.flag(true);
            out.bits(serial, HeldScenery.SERIAL_BITS);
        }
    }

    private static void readPieces(int tile, Long2LongHashMap report, BitReader in) {
        long serial = HeldScenery.DESPAWNED;
        for (int count = in.below(SceneryReports.RECORD_PIECES_MAX + 1, 2); count > 0 && !in.failed(); count--) {
            long key = SceneryKeys.of(tile, in.bits(SceneryKeys.HASH_BITS));
            serial = in.flag() ? in.bits(HeldScenery.SERIAL_BITS) : serial;
            if (serial == UNCLAIMED || report.size() == REPORT_PIECES_MAX) {
                in.fail();
            } else {
                report.put(key, serial);
            }
        }
    }

    private @Nullable Holder holderOf(int server) {
        for (int i = 0; i < holders.size(); i++) {
            if (holders.get(i).server == server) {
                return holders.get(i);
            }
        }
        return null;
    }
}
