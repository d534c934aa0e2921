package dev.throng.internal.cluster.handoff;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.throng.internal.cluster.map.TileGrid;
import dev.throng.internal.cluster.map.TileRouter;
import dev.throng.internal.cluster.map.TileSubscribers;
import dev.throng.internal.protocol.world.BitReader;
import java.util.BitSet;
import java.util.function.Supplier;

/**
 * Reads what other servers' {@link SubscriptionSender}s write, and has the entities around those tiles exported anew. It
 * belongs to the tick thread.
 */
final class SubscriptionReceiver {
    /** A subscription that is not repeated ends. This is as long as a silent server's pipe lasts. */
    private static final long LIFETIME_NS = SECONDS.toNanos(5);

    /** Making the index visits every entity, so it outlasts the last subscription by this long. */
    private static final long INDEX_LIFETIME_NS = SECONDS.toNanos(60);

    private final TileGrid grid;
    private final TileSubscribers subscribers;
    private final Supplier<TileRouter> router;
    private final NeighbourMessages neighbours;
    private final GhostExporter exporter;
    private int[] servers = {};
    private long indexEndNs;

    SubscriptionReceiver(
            TileGrid grid,
            TileSubscribers subscribers,
            Supplier<TileRouter> router,
            NeighbourMessages neighbours,
            GhostExporter exporter) {
        this.grid = grid;
        this.subscribers = subscribers;
        this.router = router;
        this.neighbours = neighbours;
        this.exporter = exporter;
    }

    void onRecord(int from, long nowNs, BitReader in) {
        BitSet tiles = SubscriptionCodec.read(grid.count(), in);
        if (!in.failed()) {
            indexEndNs = nowNs + INDEX_LIFETIME_NS;
            subscribers.put(from, tiles, nowNs + LIFETIME_NS, this::onChanged);
            servers = subscribers.servers();
        }
    }

    /** Call it before each export. */
    void step(long nowNs) {
        if (!subscribers.isEmpty()) {
            subscribers.expire(nowNs, this::onChanged);
            // A subscriber may own no tile.
            neighbours.discover(servers);
        } else if (nowNs >= indexEndNs) {
            exporter.dropIndex();
        }
    }

    private void onChanged(int tile) {
        exporter.revisit(router.get().onSubscribersChanged(tile), grid);
    }
}
