package dev.throng.internal.cluster.registry;

import dev.throng.internal.cluster.map.ClusterMember;
import dev.throng.internal.cluster.map.TileOwners;
import java.util.SortedMap;

/** What one shard's servers need of the store, as it was at one revision. */
record ShardState(
        long revision, String shard, int lastNumber, SortedMap<Integer, ClusterMember> members, TileOwners map) {}
