package dev.throng.internal.cluster;

import dev.throng.internal.cluster.registry.LocalNode;

import dev.throng.internal.cluster.registry.Membership;
import dev.throng.internal.cluster.registry.ClusterKeys;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.throng.internal.base.SetupException;
import dev.throng.internal.cluster.map.ClusterMember;
import dev.throng.internal.cluster.map.ClusterView;
import dev.throng.internal.cluster.map.TileBalancer;
import dev.throng.internal.cluster.map.TileOwners;
import dev.throng.internal.server.spi.ClusterHost;
import io.etcd.jetcd.op.Op;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The thread that talks to etcd, and takes the turns of the {@link Membership}. */
final class EtcdRegistry implements ClusterNode.Registry {
    private static final Logger LOG = LoggerFactory.getLogger("throng");
    private static final Duration STOP_TIMEOUT = Duration.ofMillis(500);

    /** A turn rarely makes nine calls, and each times out after a third of the lease. */
    private static final int LEASES_PER_TURN_MAX = 3;

    private final AtomicLong turnCount = new AtomicLong();
    private final ClusterConfig config;
    private final String epoch;
    private final Semaphore wakeUps = new Semaphore(0);
    private @Nullable Thread thread;
    private volatile boolean stopping;
    private @Nullable EtcdClient etcd;
    private boolean isFailing;

    EtcdRegistry(ClusterConfig config, String epoch) {
        this.config = config;
        this.epoch = epoch;
    }

    @Override
    public void start(LocalNode server, ClusterHost host) {
        // A slow or absent etcd is no stall, since a restart would not help.
        long turnSecondsMax = LEASES_PER_TURN_MAX * config.lease().toSeconds();
        thread = host.startThread("etcd", () -> run(new Membership(server, epoch)), turnCount::get, turnSecondsMax);
    }

    @Override
    public void hurry() {
        wakeUps.release();
    }

    @Override
    public void close() {
        stopping = true;
        hurry();
        try {
            if (thread != null && !thread.join(STOP_TIMEOUT)) {
                LOG.warn("etcd was not told that this server has left, so its lease will run out instead");
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private void run(Membership membership) {
        try {
            while (!stopping) {
                turnCount.incrementAndGet();
                tryTurn(membership);
                if (wakeUps.tryAcquire(Membership.TURN_NS, NANOSECONDS)) {
                    wakeUps.drainPermits();
                }
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        try {
            if (etcd != null) {
                membership.leave(etcd);
            }
        } catch (IOException _) {
            // The lease runs out instead.
        }
        disconnect();
    }

    /** Starts with a new client after a failure, since the old client would wait ever longer between attempts. */
    private void tryTurn(Membership membership) {
        try {
            if (etcd == null) {
                etcd = new EtcdClient(config, config.lease().dividedBy(3));
                etcd.watch(ClusterKeys.MAPS + config.shard(), this::hurry);
            }
            if (membership.turn(etcd)) {
                hurry();
            }
            if (isFailing) {
                LOG.info("etcd answers again");
                isFailing = false;
            }
        } catch (IOException failed) {
            if (!isFailing) {
                LOG.error("etcd fails, so no tile moves until it answers: {}", failed.getMessage());
            }
            isFailing = true;
            disconnect();
        }
    }

    private void disconnect() {
        if (etcd != null) {
            etcd.close();
            etcd = null;
        }
    }
}
