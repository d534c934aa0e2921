package dev.throng.internal.cluster.handoff;

import dev.throng.internal.cluster.map.ClusterMember;
import dev.throng.internal.cluster.map.ClusterView;
import dev.throng.internal.cluster.map.ServerChoice;
import dev.throng.internal.cluster.map.TileOwners;
import dev.throng.internal.cluster.map.TileRouter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Says where a player or an entity of the shared world should go. That is the owner of its tile, unless the owner's
 * release cannot take it. It then stays here or, if this server drains, goes to one that can. It belongs to the tick
 * thread.
 */
final class HandoffTargets {
    private final ClusterContext context;
    private final String shard;
    private @Nullable ClusterView seenView;

    /** Empty unless this server drains. */
    private List<Integer> successors = List.of();

    HandoffTargets(ClusterContext context, String shard) {
        this.context = context;
        this.shard = shard;
    }

    /** {@link TileOwners#NOBODY} for what is to stay. */
    int at(double x, double y, TileRouter router) {
        int owner = router.destinationOf(x, y);
        if (owner == TileOwners.NOBODY) {
            return owner;
        }
        ClusterView view = context.view();
        if (!view.isBehind(owner, view.self())) {
            return owner;
        }
        // By tile and not by load, so that the choice holds for as long as a switch takes.
        return successors.isEmpty()
                ? TileOwners.NOBODY
                : successors.get(context.tileGrid().tileAt(x, y) % successors.size());
    }

    /** Call it at each tick. Returns whether what was to stay may now have a server to go to. */
    @SuppressWarnings("ReferenceEquality")
    boolean follow(ClusterView view) {
        if (view == seenView) {
            return false;
        }
        seenView = view;
        boolean hadNone = successors.isEmpty();
        ClusterMember self = view.members().get(view.self());
        successors = self == null || !self.draining()
                ? List.of()
                : ServerChoice.takersOf(shard, view).stream()
                        .map(ClusterMember::number)
                        .toList();
        return hadNone && !successors.isEmpty();
    }
}
