package dev.throng.internal.cluster;

import static java.util.Objects.requireNonNull;

import dev.throng.game.GameProvider;
import dev.throng.internal.base.SetupException;
import dev.throng.internal.cluster.etcd.EtcdClient;
import dev.throng.internal.cluster.etcd.EtcdCredentials;
import dev.throng.internal.cluster.etcd.FirstContact;
import dev.throng.internal.cluster.map.ClusterMember;
import dev.throng.internal.cluster.map.GameRelease;
import dev.throng.internal.cluster.map.TileGrid;
import dev.throng.internal.cluster.mesh.ServerMesh;
import dev.throng.internal.cluster.mesh.SocketServerMesh;
import dev.throng.internal.cluster.registry.ClusterKeys;
import dev.throng.internal.cluster.registry.ClusterStore;
import dev.throng.internal.cluster.registry.KnownReleases;
import dev.throng.internal.server.spi.Cluster;
import dev.throng.internal.server.spi.MeshThread;
import dev.throng.internal.server.spi.TokenSettings;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Creates a server's {@link ClusterNode} on real sockets and a real etcd. */
public final class ClusterBootstrap {
    /** The epoch lies this far in the past, so that a server whose clock is behind does not start below zero. */
    private static final Duration EPOCH_LEAD = Duration.ofMinutes(1);

    private final ClusterConfig config;
    private final GameProvider.Ticked game;
    private final int tickRate;
    private final TokenSettings security;
    private final GameRelease release;

    public ClusterBootstrap(ClusterConfig config, GameProvider.Ticked game, int tickRate, TokenSettings security) {
        this.config = config;
        this.game = game;
        this.tickRate = tickRate;
        this.security = security;
        TileGrid grid = config.tileGridOf(requireNonNull(game.schema()), game.views());
        release = ClusterCompatibility.of(game, tickRate, grid, security, config);
    }

    /**
     * Waits for etcd, reads the cluster's clock from it, and opens the mesh's port. The node joins once its server has
     * started. Returns null if the stop comes first.
     */
    public @Nullable Cluster prepare(
            EtcdCredentials credentials, MeshThread.Factory threads, CompletableFuture<?> stop) {
        var etcd = new EtcdClient(credentials, config.name(), FirstContact.TIMEOUT);
        String epoch = FirstContact.await(config.etcd(), () -> meetCluster(etcd), stop);
        if (epoch == null) {
            return null;
        }
        Instant start = Instant.ofEpochMilli(Long.parseLong(epoch));
        long epochNs =
                System.nanoTime() - Duration.between(start, Instant.now()).toNanos();
        ServerMesh mesh = config.zones().isEmpty()
                ? null
                : new SocketServerMesh(config.linkAddress(), config.keys(), security, epochNs, threads);
        var registry = new EtcdRegistry(config, epoch, etcd);
        var env = new ClusterNode.Environment(epochNs, () -> System.nanoTime() - epochNs, registry, mesh);
        return new ClusterNode(config, game, tickRate, security, env);
    }

    /** Returns the cluster's epoch, or throws {@link SetupException} if this server cannot run beside the others. */
    private String meetCluster(ClusterStore store) throws IOException {
        String proposed = Long.toString(Instant.now().minus(EPOCH_LEAD).toEpochMilli());
        store.commit(
                List.of(new ClusterStore.HasVersion(ClusterKeys.EPOCH, 0)),
                new ClusterStore.Put(ClusterKeys.EPOCH, proposed, 0));
        ClusterKeys keys = ClusterKeys.read(store);
        new KnownReleases(release).requireCompatible(store, keys);
        var credentials = new ServerCredentials(security.keys(), config.keys(), config.gameSettings());
        for (ClusterMember member : keys.leasedMembers()) {
            credentials.requireAgreement(member, release.digest());
            credentials.requireSharedPlayerKey(member);
        }
        return requireNonNull(keys.valueOf(ClusterKeys.EPOCH));
    }
}
