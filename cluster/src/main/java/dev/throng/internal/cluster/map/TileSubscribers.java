package dev.throng.internal.cluster.map;

import java.util.BitSet;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * The other servers that have players in tiles which they do not own, and so need ghosts and events there as an owner
 * would. It belongs to the tick thread.
 */
public final class TileSubscribers {
    private record Subscription(BitSet tiles, long expiryNs) {}

    private final Map<Integer, Subscription> byServer = new TreeMap<>();

    public boolean isEmpty() {
        return byServer.isEmpty();
    }

    /** Replaces a server's tiles, and keeps the set. The listener hears of each tile that was added or removed. */
    public void put(int server, BitSet tiles, long expiryNs, IntConsumer onChanged) {
        Subscription former = byServer.put(server, new Subscription(tiles, expiryNs));
        BitSet changed = former == null ? new BitSet() : former.tiles();
        changed.xor(tiles);
        changed.stream().forEach(onChanged);
    }

    public void expire(long nowNs, IntConsumer onChanged) {
        for (var all = byServer.values().iterator(); all.hasNext(); ) {
            Subscription subscription = all.next();
            if (nowNs >= subscription.expiryNs()) {
                all.remove();
                subscription.tiles().stream().forEach(onChanged);
            }
        }
    }

    public int[] servers() {
        return byServer.keySet().stream().mapToInt(Integer::intValue).toArray();
    }

    IntStream serversOf(int tile) {
        return byServer.entrySet().stream()
                .filter(each -> each.getValue().tiles().get(tile))
                .mapToInt(Map.Entry::getKey);
    }
}
