package dev.throng.internal.cluster;

import static java.util.Objects.requireNonNull;

import dev.throng.internal.cluster.handoff.ClusterCounter;
import dev.throng.internal.cluster.map.ClusterMember;
import dev.throng.internal.cluster.map.ClusterView;
import dev.throng.internal.cluster.map.TileGrid;
import dev.throng.internal.cluster.map.TileOwners;
import dev.throng.internal.io.SocketAddressBuffer;
import dev.throng.internal.server.spi.ClusterStatus;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Describes a cluster for the admin port, as one server sees it. */
final class ClusterStatusReport {
    private final Map<ClusterCounter, LongAdder> counts = new EnumMap<>(ClusterCounter.class);
    private final TileGrid grid;
    private final String shard;

    ClusterStatusReport(TileGrid grid, String shard) {
        this.grid = grid;
        this.shard = shard;
        Stream.of(ClusterCounter.values()).forEach(counter -> counts.put(counter, new LongAdder()));
    }

    /** Any thread may call it. */
    void count(ClusterCounter counter) {
        requireNonNull(counts.get(counter)).increment();
    }

    ClusterStatus describe(ClusterView view, boolean hasEtcd) {
        Map<String, Long> named = new TreeMap<>();
        counts.forEach((counter, count) -> named.put(counter.name().toLowerCase(Locale.ROOT), count.sum()));
        int[] owners = view.map().owners();
        int[] players = view.tilePlayersOf(shard);
        List<ClusterStatus.Server> servers = view.members().values().stream()
                .map(member -> statusOf(member, owners))
                .toList();
        List<ClusterStatus.Tile> tiles = IntStream.range(0, owners.length)
                .mapToObj(tile -> new ClusterStatus.Tile(
                        view.members().containsKey(owners[tile]) ? owners[tile] : TileOwners.NOBODY,
                        players[tile],
                        grid.outlineOf(tile)))
                .toList();
        return new ClusterStatus(view.self(), hasEtcd, servers, tiles, named);
    }

    private static ClusterStatus.Server statusOf(ClusterMember member, int[] owners) {
        var address = SocketAddressBuffer.of(member.addresses().getFirst().toAddress());
        long tiles =
                IntStream.of(owners).filter(owner -> owner == member.number()).count();
        return new ClusterStatus.Server(
                member.number(), member.shard(), address.toString(), member.players(), (int) tiles, member.draining());
    }
}
