package dev.throng.internal.cluster;

import dev.throng.game.Views;
import dev.throng.internal.cluster.etcd.EtcdSettings;
import dev.throng.internal.cluster.map.TileGrid;
import dev.throng.internal.cluster.map.TileShape;
import dev.throng.internal.protocol.server.KeyRing;
import dev.throng.internal.server.spi.GameSettings;
import dev.throng.world.Schema;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;

/**
 * How a server takes part in a cluster.
 *
 * @param name tells clusters apart that share an etcd
 * @param zones the zones that this server has a world for, with the game's first among them. A proxy has none.
 * @param keys authenticate the servers to each other. No player's token is sealed with them.
 * @param tileSize 0 for a size that suits the game
 * @param release what the operator calls this release, or nothing
 */
public record ClusterConfig(
        EtcdSettings etcd,
        String name,
        String shard,
        List<String> zones,
        KeyRing keys,
        InetSocketAddress linkAddress,
        Duration lease,
        TileShape shape,
        double tileSize,
        GameSettings gameSettings,
        String release) {
    /** By default a tile is about as wide as a player's view, and the world is at least eight tiles wide. */
    public TileGrid tileGridOf(Schema schema, Views views) {
        double extent = schema.extent();
        return new TileGrid(
                shape, tileSize > 0 ? tileSize : Math.clamp(2 * views.focus(), extent / 32, extent / 4), extent);
    }
}
