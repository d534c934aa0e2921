package dev.throng.internal.cluster.handoff;

import dev.throng.internal.cluster.map.ClusterView;
import dev.throng.internal.cluster.map.TileOwners;
import dev.throng.internal.server.spi.Cluster;
import dev.throng.internal.server.spi.ClusteredWorld;
import dev.throng.internal.server.spi.PersistentEntities;
import org.jspecify.annotations.Nullable;

/**
 * Has a zone other than the shared one serve its persistent entities for as long as the cluster sends that zone's
 * players to this server. It belongs to the tick thread.
 */
final class OwnedZone {
    private final ClusterContext context;
    private final ClusteredWorld world;
    private @Nullable ClusterView seenView;

    /** The number under which this server serves the zone, or {@link TileOwners#NOBODY}. */
    private int self;

    OwnedZone(ClusterContext context, ClusteredWorld world) {
        this.context = context;
        this.world = world;
    }

    @SuppressWarnings("ReferenceEquality")
    void startTick() {
        ClusterView view = context.view();
        boolean holdsLease = view.holdsLeaseAt(context.nowNs());
        if (holdsLease && view == seenView) {
            return;
        }
        seenView = view;
        int server = holdsLease ? context.serverOf(world.address()) : Cluster.NOWHERE;
        // A draining server keeps a zone that no other has.
        boolean serves = holdsLease && (server == view.self() || (server == Cluster.NOWHERE && self == view.self()));
        int next = serves ? view.self() : TileOwners.NOBODY;
        if (next != self) {
            if (holdsLease && self == view.self()) {
                world.persistentEntities().letGoAfterTransactions();
            } else if (self != TileOwners.NOBODY) {
                world.persistentEntities().letGo();
            }
            self = next;
            if (serves) {
                var all = new PersistentEntities.Territory(
                        self, (_, _) -> true, other -> context.view().hasLeft(other));
                world.persistentEntities().serve(all, /* hasNewTile= */ true);
            }
        }
    }
}
