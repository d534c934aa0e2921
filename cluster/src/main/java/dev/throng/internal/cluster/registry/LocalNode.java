package dev.throng.internal.cluster.registry;

import dev.throng.internal.base.SetupException;
import dev.throng.internal.cluster.map.ClusterMember;
import dev.throng.internal.cluster.map.GameRelease;
import dev.throng.internal.cluster.map.TileGrid;

/** What a {@link ClusterMembership} needs of its own server or proxy. Any thread may call it. */
public interface LocalNode {
    /** On the cluster's clock. */
    long nowNs();

    TileGrid tileGrid();

    GameRelease release();

    ServerLease lease();

    /** Whether it should join as a member now: it is a server, not a proxy, and admits tokens. */
    boolean isCandidate();

    /** Throws {@link SetupException} if its keys or secret settings keep it from joining this member. */
    void requireAgreement(ClusterMember member);

    /** Its member entry, as it is now. */
    ClusterMember describe(int number);
}
