package dev.throng.internal.cluster.handoff;

import dev.throng.internal.cluster.handoff.HeldScenery.Piece;
import dev.throng.internal.cluster.handoff.SceneryClaims.Holder;
import dev.throng.internal.cluster.map.ClusterMember;
import dev.throng.internal.cluster.map.ClusterView;
import dev.throng.internal.cluster.map.TileGrid;
import dev.throng.internal.cluster.map.TileOwners;
import dev.throng.internal.protocol.world.BitReader;
import dev.throng.internal.server.spi.ClusteredScene;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.agrona.collections.IntArrayList;
import org.agrona.collections.Long2LongHashMap;
import org.agrona.collections.LongArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Keeps exactly one copy, on whichever server, of each piece of scenery whose home is one of this server's tiles. It
 * belongs to the tick thread.
 *
 * <p>A tile is <em>settled</em> whenever it is gained, or what any server holds of it changes. That spawns the pieces of
 * this release that nobody holds, and drops second copies and the pieces that this release lacks. It looks only at the
 * present state, so it is the same after a move, a crash or a lost message.
 */
final class TileScenery {
    /** How long a new tile waits for a silent server, before the pieces that it may hold are spawned anyway. */
    private static final int PATIENCE_SECONDS = 10;

    /** The pieces that a tick spawns or drops. */
    private static final int TICK_CHANGES_MAX = 2048;

    /** A tick starts on no further tile once it has compared this many pieces. It forgets no more handoffs either. */
    private static final int TICK_CHECKS_MAX = 16_384;

    final HeldScenery held;
    final SceneryClaims claims;

    private final ClusteredScene scene;
    private final SceneryTemplate template;
    private final SceneryReports reports;
    private final BitSet unsettledTiles = new BitSet();

    /** The tiles that lack some server's first report, and the tick at which each stops waiting for it. */
    private final BitSet waitingTiles = new BitSet();

    private final long[] patienceEndTicks;

    /** The tiles that have pieces, and have not been settled in full since they were gained. */
    private final BitSet unfilledTiles = new BitSet();

    private volatile boolean isStarting = true;

    private final List<Piece> surplus = new ArrayList<>();
    private final LongArrayList surplusKeys = new LongArrayList();
    private final IntArrayList missing = new IntArrayList();
    private @Nullable ClusterView knownView;
    private int[] owners;
    private int self = TileOwners.NOBODY;

    /** Tiles take turns, so that one which keeps changing holds up no other. */
    private int nextTile;

    private int changesLeft;
    private int checksLeft;

    TileScenery(ClusteredScene scene, EntityCodec codec, TileGrid grid, NeighbourMessages neighbours) {
        this.scene = scene;
        template = new SceneryTemplate(scene, codec, grid);
        held = new HeldScenery(scene, grid.count());
        claims = new SceneryClaims(neighbours, grid.count());
        reports = new SceneryReports(held, neighbours, grid.count());
        patienceEndTicks = new long[grid.count()];
        owners = new int[grid.count()];
    }

    /** Takes the owners of the tiles, by a new map. The array must not be changed. */
    void follow(int server, int[] newOwners) {
        self = server;
        owners = newOwners;
        for (int tile = 0; tile < owners.length; tile++) {
            boolean isOwned = self != TileOwners.NOBODY && owners[tile] == self;
            if (isOwned != claims.tiles.get(tile)) {
                claims.setOwned(tile, isOwned);
                waitingTiles.set(tile, isOwned);
                unfilledTiles.set(tile, isOwned && template.sizeOf(tile) > 0);
                patienceEndTicks[tile] = scene.tick()
                        + (long) PATIENCE_SECONDS * scene.schema().space.tickRate();
                held.tilesWithDespawns.set(tile);
            }
        }
    }

    /** Whether the server's first tiles still lack some of their pieces. Any thread may call it. */
    boolean isStarting() {
        return isStarting;
    }

    /** Forgets every tile and piece, as the server empties its world. */
    void giveUpAll() {
        follow(TileOwners.NOBODY, new int[owners.length]);
        held.clear();
    }

    /** Fails the reader if the record is malformed. */
    void onRecord(int kind, int from, BitReader in) {
        switch (kind) {
            case ClusterMessages.SCENERY_WATCH -> reports.onWatch(from, in);
            case ClusterMessages.SCENERY_REPORT -> claims.onReport(from, in);
            case ClusterMessages.SCENERY_PIECE -> reports.onPiece(in);
            default -> in.fail();
        }
    }

    /** Does a tick's share of the settling. Call this once the other servers' messages are read, and before the game runs. */
    void settle(ClusterView view) {
        followMembers(view);
        held.expire(TICK_CHECKS_MAX);
        collectChanges();
        for (int tile = waitingTiles.nextSetBit(0); tile >= 0; tile = waitingTiles.nextSetBit(tile + 1)) {
            if (claims.isComplete(tile) || scene.tick() >= patienceEndTicks[tile]) {
                waitingTiles.clear(tile);
                unsettledTiles.set(tile);
            }
        }
        changesLeft = TICK_CHANGES_MAX;
        checksLeft = TICK_CHECKS_MAX;
        while (changesLeft > 0 && checksLeft > 0 && !unsettledTiles.isEmpty()) {
            int next = unsettledTiles.nextSetBit(nextTile);
            int tile = next < 0 ? unsettledTiles.nextSetBit(0) : next;
            nextTile = tile + 1;
            settleTile(tile);
            unsettledTiles.set(tile, changesLeft == 0);
            if (changesLeft > 0 && !waitingTiles.get(tile)) {
                unfilledTiles.clear(tile);
            }
        }
        if (isStarting && self != TileOwners.NOBODY && unfilledTiles.isEmpty()) {
            isStarting = false;
        }
        // What the settling itself has changed is news to the watchers alone.
        reports.onChanged(held.changedTiles);
        held.changedTiles.clear();
        held.removeSurplus();
    }

    /** Writes what the other servers are to hear. Call this after the tick's handoffs, so that the reports are shorter. */
    void send(boolean isMapCurrent) {
        if (isMapCurrent) {
            reports.handOffDespawned(self, owners);
        }
        collectChanges();
        claims.sendWatches();
        reports.send();
    }

    @SuppressWarnings("ReferenceEquality") // A view is immutable, and comparing two would cost more than following one.
    private void followMembers(ClusterView view) {
        ClusterMember member = view == knownView ? null : view.members().get(view.self());
        knownView = view;
        if (member != null) {
            claims.setHolders(view.membersOf(member.shard()).stream()
                    .map(ClusterMember::number)
                    .filter(server -> server != member.number())
                    .toList());
            reports.forgetDeparted(view);
        }
    }

    private void collectChanges() {
        reports.onChanged(held.changedTiles);
        unsettledTiles.or(held.changedTiles);
        unsettledTiles.or(claims.changedTiles);
        unsettledTiles.and(claims.tiles);
        held.changedTiles.clear();
        claims.changedTiles.clear();
    }

    private void settleTile(int tile) {
        checksLeft -= 1 + template.sizeOf(tile) + held.of(tile).size();
        dropOwnSurplus(tile);
        for (int i = 0; i < claims.holders.size(); i++) {
            dropSurplusOf(claims.holders.get(i), tile);
        }
        if (!waitingTiles.get(tile)) {
            spawnMissing(tile);
        }
    }

    private void dropOwnSurplus(int tile) {
        for (Piece piece : held.of(tile)) {
            if (changesLeft > 0 && isSurplus(piece.key, piece.serial)) {
                changesLeft--;
                surplus.add(piece);
            }
        }
        while (!surplus.isEmpty()) {
            held.drop(surplus.removeLast());
        }
    }

    private void dropSurplusOf(Holder holder, int tile) {
        Long2LongHashMap report = holder.reportOf(tile);
        if (report == null || report.isEmpty()) {
            return;
        }
        checksLeft -= report.size();
        for (var keys = report.keySet().iterator(); changesLeft > 0 && keys.hasNext(); ) {
            long key = keys.nextValue();
            if (isSurplus(key, report.get(key))) {
                changesLeft--;
                surplusKeys.addLong(key);
            }
        }
        for (int i = 0; i < surplusKeys.size(); i++) {
            claims.askToDrop(holder, surplusKeys.getLong(i), report.remove(surplusKeys.getLong(i)));
        }
        surplusKeys.clear();
    }

    private void spawnMissing(int tile) {
        for (int index = 0; changesLeft > 0 && index < template.sizeOf(tile); index++) {
            if (lowestSerialOf(template.keyAt(tile, index)) == SceneryClaims.UNCLAIMED) {
                changesLeft--;
                missing.addInt(index);
            }
        }
        if (!missing.isEmpty()) {
            template.spawn(tile, missing, HeldScenery.serialOf(scene.tick(), self), held);
            missing.clear();
        }
    }

    private boolean isSurplus(long key, long serial) {
        return !template.contains(key) || lowestSerialOf(key) < serial;
    }

    /** Of the copies of a piece on all servers. */
    private long lowestSerialOf(long key) {
        Piece piece = held.find(key);
        long lowest = piece == null ? SceneryClaims.UNCLAIMED : piece.serial;
        for (int i = 0; i < claims.holders.size(); i++) {
            Long2LongHashMap report = claims.holders.get(i).reportOf(SceneryKeys.tileOf(key));
            lowest = report == null ? lowest : Math.min(lowest, report.get(key));
        }
        return lowest;
    }
}
