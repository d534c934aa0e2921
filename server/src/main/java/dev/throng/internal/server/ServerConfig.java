package dev.throng.internal.server;

import dev.throng.game.GameProvider;
import dev.throng.internal.os.DriverKind;
import dev.throng.internal.server.db.StorageConfig;
import dev.throng.internal.server.shared.ServerTimeouts;
import dev.throng.internal.server.spi.GameSettings;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a server is started with.
 *
 * @param worldCount how many shards a game with a tick gets, whose worlds share the tick threads
 * @param clientsMax how many clients the server holds: in total or, in a plain game, on each transport
 * @param storage ignored unless the game saves
 * @param security null exactly if the game is plain
 */
public record ServerConfig(
        GameProvider game,
        GameSettings gameSettings,
        InetSocketAddress address,
        DriverKind driver,
        boolean zeroBuffers,
        boolean allowsSegmentation,
        int udpBufferBytes,
        int ioThreadCount,
        int tickThreadCount,
        int worldCount,
        int tickRate,
        int clientsMax,
        boolean pinsThreads,
        boolean spins,
        ServerTimeouts timeouts,
        StorageConfig storage,
        @Nullable SecurityConfig security) {
    public static boolean needsSecurity(GameProvider game) {
        return game instanceof GameProvider.Ticked ticked && !GameLoader.create(game, ticked::isPlain);
    }

    int usedTickThreadCount() {
        if (!(game instanceof GameProvider.Ticked ticked)) {
            return 0;
        }
        return GameLoader.create(game, () -> {
            int zoneCount = worldCount * ticked.zones().size();
            return ticked.instances().isEmpty() ? Math.min(tickThreadCount, zoneCount) : tickThreadCount;
        });
    }
}
