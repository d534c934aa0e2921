package dev.throng.internal.cluster;

import dev.throng.internal.cluster.registry.ClusterStore;
import dev.throng.internal.cluster.map.Release;
import dev.throng.internal.cluster.registry.KnownReleases;
import dev.throng.internal.cluster.registry.ClusterKeys;
import java.util.List;

import static java.util.Objects.requireNonNull;

import dev.throng.game.GameProvider;
import dev.throng.internal.base.SetupException;
import dev.throng.internal.cluster.handoff.HandoffTokenMinter;
import dev.throng.internal.cluster.map.ClusterMember;
import dev.throng.internal.cluster.map.TileGrid;
import dev.throng.internal.cluster.mesh.ServerMesh;
import dev.throng.internal.cluster.mesh.SocketServerMesh;
import dev.throng.internal.server.spi.Cluster;
import dev.throng.internal.server.spi.MeshThread;
import dev.throng.internal.server.spi.TokenSettings;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/** Creates a server's {@link ClusterNode} on real sockets and a real etcd. */
public final class ClusterBootstrap {
    private static final Duration FIRST_CONTACT = Duration.ofSeconds(20);

    /** The epoch lies this far in the past, so that a server whose clock is behind does not start below zero. */
    private static final Duration EPOCH_LEAD = Duration.ofMinutes(1);

    private ClusterBootstrap() {}

    /** Reads the cluster's clock from etcd, and opens the mesh's port. The node joins once its server has started. */
    public static Cluster prepare(
            ClusterConfig config,
            GameProvider.Ticked game,
            int tickRate,
            TokenSettings security,
            MeshThread.Factory threads) {
        try (var etcd = new EtcdClient(config, FIRST_CONTACT)) {
            String proposed = Long.toString(Instant.now().minus(EPOCH_LEAD).toEpochMilli());
            etcd.commit(
                    List.of(new ClusterStore.HasVersion(ClusterKeys.EPOCH, 0)),
                    new ClusterStore.Put(ClusterKeys.EPOCH, proposed, 0));
            ClusterKeys keys = ClusterKeys.read(etcd);
            String epoch = requireNonNull(keys.valueOf(ClusterKeys.EPOCH));
            Instant start = Instant.ofEpochMilli(Long.parseLong(epoch));
            long epochNs =
                    System.nanoTime() - Duration.between(start, Instant.now()).toNanos();

            TileGrid grid = config.tileGridOf(requireNonNull(game.schema()), game.views());
            var minter = new HandoffTokenMinter(security, config.key());
            var release = ClusterCompatibility.of(game, tickRate, grid, security, config);
            new KnownReleases(release).requireCompatible(etcd, keys);
            for (ClusterMember member : keys.members().values()) {
                if (keys.hasLease(member.number()) && minter.keySharedWith(member) < 0) {
                    throw new SetupException("the cluster's server " + member.number()
                            + " has another --key-file, so no player could cross");
                }
            }
            ServerMesh mesh = config.zones().isEmpty()
                    ? null
                    : new SocketServerMesh(config.linkAddress(), config.key(), security, epochNs, threads);
            var registry = new EtcdRegistry(config, epoch);
            var env = new ClusterNode.Environment(epochNs, () -> System.nanoTime() - epochNs, registry, mesh);
            return new ClusterNode(config, game, tickRate, security, env);
        } catch (IOException failure) {
            throw new SetupException("cannot use --etcd " + config.etcd() + ": " + failure.getMessage(), failure);
        }
    }
}
