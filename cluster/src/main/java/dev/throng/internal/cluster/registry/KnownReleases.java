package dev.throng.internal.cluster.registry;

import dev.throng.internal.base.SetupException;
import dev.throng.internal.cluster.map.ClusterMember;
import dev.throng.internal.cluster.map.GameRelease;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The releases of a cluster's members. Each is read from the store once. It belongs to the etcd thread. */
public final class KnownReleases {
    private final GameRelease own;
    private final Map<String, GameRelease> byDigest = new HashMap<>();

    public KnownReleases(GameRelease own) {
        this.own = own;
    }

    /** Returns each member's release by its digest, or null if a member has left since the keys were read. */
    @Nullable
    Map<String, GameRelease> read(ClusterStore store, ClusterKeys keys) throws IOException {
        byDigest.keySet()
                .retainAll(keys.members().values().stream()
                        .map(ClusterMember::release)
                        .toList());
        byDigest.put(own.digest(), own);
        for (ClusterMember member : keys.members().values()) {
            if (!byDigest.containsKey(member.release())) {
                String stored = store.read(ClusterKeys.RELEASES + member.number());
                if (stored == null) {
                    return null;
                }
                byDigest.put(member.release(), GameRelease.parse(stored));
            }
        }
        return Map.copyOf(byDigest);
    }

    /** Throws {@link SetupException} if this server's release cannot run beside that of a member with a lease. */
    public void requireCompatible(ClusterStore store, ClusterKeys keys) throws IOException {
        read(store, keys);
        for (ClusterMember member : keys.members().values()) {
            GameRelease theirs = keys.hasLease(member.number()) ? byDigest.get(member.release()) : null;
            String conflict = theirs == null ? null : own.conflictWith(theirs);
            if (conflict != null) {
                throw new SetupException("the cluster's server " + member.number() + " " + conflict
                        + "; make them agree, or choose another --cluster");
            }
        }
    }
}
