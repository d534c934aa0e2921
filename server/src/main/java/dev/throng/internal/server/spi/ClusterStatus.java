package dev.throng.internal.server.spi;

import java.util.List;
import java.util.Map;

/**
 * A cluster, as an operator sees it from one server.
 *
 * @param hasEtcd false while etcd does not answer, so that the rest is as it last was
 * @param tiles of this server's shard
 * @param counts how often this server has done each thing, by the counter's name
 */
public record ClusterStatus(
        int self, boolean hasEtcd, List<Server> servers, List<Tile> tiles, Map<String, Long> counts) {
    public record Server(int number, String shard, String address, int players, int tiles, boolean draining) {}

    /**
     * One tile of the shared world.
     *
     * @param owner a server's number, or 0 if the tile has no owner
     * @param outline x and y of each corner
     */
    public record Tile(int owner, int players, List<Float> outline) {}
}
