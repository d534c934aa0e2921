package dev.throng.internal.cluster.handoff;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.throng.internal.cluster.handoff.NeighbourMessages.Neighbour;
import dev.throng.internal.cluster.map.ClusterMember;
import dev.throng.internal.cluster.map.ClusterView;
import dev.throng.internal.cluster.map.TileOwners;
import dev.throng.internal.cluster.map.TileRouter;
import dev.throng.internal.server.spi.ClusteredScene;
import dev.throng.internal.server.spi.ClusteredWorld;
import dev.throng.internal.server.spi.ScenePlayer;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Tells the shard's servers in which of their tiles this server has players who do not cross, so that those players
 * see their surroundings. That goes over the mesh, which works without etcd. It belongs to the tick thread.
 */
final class SubscriptionSender {
    private static final long POLL_NS = MILLISECONDS.toNanos(200);
    private static final long REPEAT_NS = SECONDS.toNanos(1);

    /** An ordinary crossing is over by then. */
    private static final long PATIENCE_NS = MILLISECONDS.toNanos(400);

    /** A tile stays subscribed for this long after its last player, who may be walking along its side. */
    private static final long KEEP_NS = SECONDS.toNanos(3);

    private final ClusterContext context;
    private final ClusteredWorld world;
    private final ClusteredScene scene;
    private final NeighbourMessages neighbours;
    private final Map<Integer, Long> expiryNsByTile = new HashMap<>();

    /** The players who are in other servers' tiles, each with the time of the poll that first found them there. */
    private Map<ScenePlayer, Long> straysSinceNs = new HashMap<>();

    private Map<ScenePlayer, Long> formerStrays = new HashMap<>();
    private long pollNs;
    private long repeatNs;

    SubscriptionSender(ClusterContext context, ClusteredWorld world, NeighbourMessages neighbours) {
        this.context = context;
        this.world = world;
        this.neighbours = neighbours;
        scene = world.clusteredScene();
    }

    /** Call it at the end of each tick, after the handoffs. */
    void step(TileRouter router, long nowNs) {
        if (nowNs < pollNs) {
            return;
        }
        pollNs = nowNs + POLL_NS;
        boolean hasGrown = findStrays(router, nowNs);
        boolean hasShrunk = expiryNsByTile.values().removeIf(expiryNs -> nowNs >= expiryNs);
        if (hasGrown || hasShrunk || (!expiryNsByTile.isEmpty() && nowNs >= repeatNs)) {
            repeatNs = nowNs + REPEAT_NS;
            send();
        }
    }

    /** Returns whether a tile was added. */
    private boolean findStrays(TileRouter router, long nowNs) {
        Map<ScenePlayer, Long> former = straysSinceNs;
        straysSinceNs = formerStrays;
        formerStrays = former;
        int countBefore = expiryNsByTile.size();
        ClusterView view = context.view();
        List<? extends ScenePlayer> players = world.players();
        for (int i = 0; i < players.size(); i++) {
            ScenePlayer player = players.get(i);
            double x = scene.viewX(player);
            double y = scene.viewY(player);
            int owner = player.isConnected() ? router.destinationOf(x, y) : TileOwners.NOBODY;
            if (owner != TileOwners.NOBODY) {
                long sinceNs = former.getOrDefault(player, nowNs);
                straysSinceNs.put(player, sinceNs);
                if (nowNs - sinceNs >= PATIENCE_NS || !view.canMove(view.self(), owner)) {
                    expiryNsByTile.put(context.tileGrid().tileAt(x, y), nowNs + KEEP_NS);
                }
            }
        }
        former.clear();
        return expiryNsByTile.size() > countBefore;
    }

    /** Any server may have an entity there, such as the avatar of another such player. */
    private void send() {
        var tiles = new BitSet();
        expiryNsByTile.keySet().forEach(tiles::set);
        for (ClusterMember member : context.view().membersOf(world.address().shard())) {
            Neighbour neighbour = neighbours.find(member.number());
            if (neighbour != null) {
                SubscriptionCodec.write(tiles, neighbour.record(ClusterMessages.SUBSCRIPTION));
            }
        }
    }
}
