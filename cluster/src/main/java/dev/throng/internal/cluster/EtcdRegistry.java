package dev.throng.internal.cluster;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.throng.internal.cluster.etcd.EtcdClient;
import dev.throng.internal.cluster.etcd.EtcdRefusal;
import dev.throng.internal.cluster.registry.ClusterKeys;
import dev.throng.internal.cluster.registry.ClusterMembership;
import dev.throng.internal.cluster.registry.LocalNode;
import dev.throng.internal.server.spi.ClusterHost;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The thread that talks to etcd, and takes the turns of the {@link ClusterMembership}. */
final class EtcdRegistry implements ClusterNode.Registry {
    private static final Logger LOG = LoggerFactory.getLogger("throng");
    private static final Duration STOP_TIMEOUT = Duration.ofMillis(500);

    /** A turn rarely makes nine calls, and each times out after a third of the lease. */
    private static final int LEASES_PER_TURN_MAX = 3;

    private enum Trouble {
        NONE,
        OUTAGE,
        REFUSAL
    }

    private final AtomicLong turnCount = new AtomicLong();
    private final ClusterConfig config;
    private final String epoch;
    private final EtcdClient etcd;
    private final Semaphore wakeUps = new Semaphore(0);
    private @Nullable Thread thread;
    private volatile boolean stopping;
    private boolean hasFailed;
    private Trouble logged = Trouble.NONE;

    EtcdRegistry(ClusterConfig config, String epoch, EtcdClient etcd) {
        this.config = config;
        this.epoch = epoch;
        this.etcd = etcd;
    }

    @Override
    public void start(LocalNode server, ClusterHost host) {
        etcd.setTimeout(config.lease().dividedBy(3));
        etcd.watch(ClusterKeys.MAPS + config.shard(), this::hurry);
        // A slow or absent etcd is no stall, since a restart would not help.
        long turnSecondsMax = LEASES_PER_TURN_MAX * config.lease().toSeconds();
        thread = host.startThread(
                "etcd", () -> run(new ClusterMembership(server, epoch)), turnCount::get, turnSecondsMax);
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

    private void run(ClusterMembership membership) {
        try {
            while (!stopping) {
                turnCount.incrementAndGet();
                tryTurn(membership);
                if (wakeUps.tryAcquire(ClusterMembership.TURN_NS, NANOSECONDS)) {
                    wakeUps.drainPermits();
                }
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        try {
            membership.leave(etcd);
        } catch (IOException _) {
            // The lease runs out instead.
        }
        etcd.close();
    }

    /** A first failure is followed at once by a turn with another member. Only a second means that etcd is away. */
    private void tryTurn(ClusterMembership membership) {
        try {
            if (membership.turn(etcd)) {
                hurry();
            }
            if (logged != Trouble.NONE) {
                LOG.info("etcd answers again");
            }
            logged = Trouble.NONE;
            hasFailed = false;
        } catch (IOException failure) {
            Trouble trouble = failure instanceof EtcdRefusal ? Trouble.REFUSAL : Trouble.OUTAGE;
            if (!hasFailed) {
                hurry();
            } else if (trouble.compareTo(logged) > 0) {
                LOG.error("etcd fails, so no tile moves until it answers: {}", failure.getMessage());
                logged = trouble;
            }
            hasFailed = true;
        }
    }
}
