package dev.throng.internal.cluster.handoff;

import dev.throng.internal.cluster.map.ClusterView;
import dev.throng.internal.cluster.map.TileGrid;
import dev.throng.internal.cluster.mesh.ServerMesh;
import dev.throng.internal.server.shared.transfer.WorldAddress;
import dev.throng.internal.server.spi.Cluster;
import org.jspecify.annotations.Nullable;

/** What a world's {@link ClusterWorldHooks} need of their server's cluster node. Any thread may call it. */
public interface ClusterContext {
    ClusterView view();

    /** On the cluster's clock. */
    long nowNs();

    TileGrid tileGrid();

    HandoffTokenMinter minter();

    ServerMesh.@Nullable Pipe pipeTo(int server);

    LoginRecalls recalls();

    /** As {@link Cluster#serverOf}. */
    int serverOf(WorldAddress zone);

    /** A player is about to leave for the standby connection that has this ticket on another server. */
    void onDeparting(long clientId, int server, long ticket);

    /** The shared world calls this at each tick, for the work of the server that belongs to no world. */
    void onTick();

    /** Ends the lease for good. A renewal may have crossed with the tick that found it over and emptied the world. */
    void onTilesGivenUp(int number);

    /** Counts and logs a message that could not be read, and ends the connection that brought it. */
    void reject(int from, RuntimeException cause);

    void count(ClusterCounter counter);
}
