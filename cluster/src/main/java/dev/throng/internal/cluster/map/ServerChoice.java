package dev.throng.internal.cluster.map;

import dev.throng.internal.server.shared.transfer.WorldAddress;
import dev.throng.internal.server.spi.Cluster;
import java.util.Comparator;
import java.util.List;

/**
 * Chooses a server for a world or a player, among those that are open. A world that players of any server may want to
 * enter goes to the newest release, which can take them all. Each choice is {@link Cluster#NOWHERE} if there is none.
 */
public final class ServerChoice {
    private ServerChoice() {}

    /** For a zone that is not the first. Every server comes to the same answer. */
    public static int hostOf(WorldAddress zone, ClusterView view) {
        List<ClusterMember> hosts = newestWith(zone, view);
        return hosts.isEmpty() ? Cluster.NOWHERE : hosts.getFirst().number();
    }

    /** For a player who enters a shard's first zone. */
    public static int entranceOf(WorldAddress firstZone, ClusterView view) {
        return leastLoaded(newestWith(firstZone, view));
    }

    public static int makerOfKeyedInstance(String shard, ClusterView view) {
        return leastLoaded(view.newestOf(view.openMembersOf(shard)));
    }

    /** For this server's own players. It may be this server. */
    public static int leastLoadedTaker(String shard, ClusterView view) {
        return leastLoaded(takersOf(shard, view));
    }

    /** The shard's open members that can take this server's players and entities, oldest first. */
    public static List<ClusterMember> takersOf(String shard, ClusterView view) {
        return view.openMembersOf(shard).stream()
                .filter(member -> !view.isBehind(member.number(), view.self()))
                .toList();
    }

    private static List<ClusterMember> newestWith(WorldAddress zone, ClusterView view) {
        return view.newestOf(view.openMembersOf(zone.shard()).stream()
                .filter(member -> member.zones().contains(zone.zone()))
                .toList());
    }

    private static int leastLoaded(List<ClusterMember> members) {
        return members.stream()
                .min(Comparator.comparingInt(ClusterMember::players))
                .map(ClusterMember::number)
                .orElse(Cluster.NOWHERE);
    }
}
