package dev.throng.internal.cluster.map;

import dev.throng.internal.server.spi.Cluster;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A cluster as etcd had it at one moment, and one server's place in it.
 *
 * @param self this server's number, or {@link TileOwners#NOBODY} if it is not a member
 * @param leaseEndNs on the cluster's clock: from then on, the other servers may treat this server as dead
 * @param lastNumber the highest number that any server has had
 * @param map of this server's shard
 * @param releases the members', by their digests
 */
public record ClusterView(
        int self,
        long leaseEndNs,
        int lastNumber,
        SortedMap<Integer, ClusterMember> members,
        TileOwners map,
        Map<String, GameRelease> releases) {
    public static ClusterView none(TileGrid grid) {
        return new ClusterView(TileOwners.NOBODY, Long.MIN_VALUE, 0, new TreeMap<>(), TileOwners.empty(grid), Map.of());
    }

    public boolean holdsLeaseAt(long nowNs) {
        return nowNs < leaseEndNs && members.containsKey(self);
    }

    /** False for a number above the last, since that server may have joined after this view was read. */
    public boolean hasLeft(int server) {
        return server <= lastNumber && !members.containsKey(server);
    }

    /** Null for a server that is not a member. */
    public @Nullable GameRelease releaseOf(int server) {
        ClusterMember member = members.get(server);
        return member == null ? null : releases.get(member.release());
    }

    /** Whether both are members, and the second can read all that the first one's characters and entities hold. */
    public boolean canMove(int from, int to) {
        GameRelease sender = releaseOf(from);
        GameRelease receiver = releaseOf(to);
        return sender != null && receiver != null && receiver.canTakeFrom(sender);
    }

    /** Whether a server is a member that still takes players. */
    public boolean isOpen(int server) {
        ClusterMember member = members.get(server);
        return member != null && !member.draining();
    }

    /** Whether both are members, and the first one's release cannot take from the second one's. */
    public boolean isBehind(int server, int other) {
        return !canMove(other, server) && canMove(server, other);
    }

    /** Those of some members whose release can take from all the rest, in the same order. */
    public List<ClusterMember> newestOf(List<ClusterMember> candidates) {
        int newest = candidates.stream()
                .mapToInt(ClusterMember::number)
                .reduce((best, next) -> isBehind(best, next) ? next : best)
                .orElse(Cluster.NOWHERE);
        return candidates.stream()
                .filter(member -> !isBehind(member.number(), newest))
                .toList();
    }

    /** Oldest first. */
    public List<ClusterMember> membersOf(String shard) {
        return members.values().stream()
                .filter(member -> member.shard().equals(shard))
                .toList();
    }

    /** The shard's members that still take players, oldest first. */
    public List<ClusterMember> openMembersOf(String shard) {
        return membersOf(shard).stream().filter(member -> !member.draining()).toList();
    }

    public int[] tilePlayersOf(String shard) {
        int[] counts = new int[map.owners().length];
        membersOf(shard).forEach(member -> member.tilePlayers().forEach((tile, count) -> counts[tile] += count));
        return counts;
    }
}
