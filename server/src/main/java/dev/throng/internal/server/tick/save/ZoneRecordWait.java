package dev.throng.internal.server.tick.save;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.throng.internal.server.shared.transfer.WorldAddress;
import dev.throng.internal.server.spi.Cluster;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides when to claim a record that a zone has opened in {@code create}, in a cluster. Every server's copy of the zone
 * has opened it, so all but one must wait, for as long as it takes. It belongs to the tick thread.
 *
 * <p>Any server may hold a record of the shared zone. That of another zone is for the server that has the zone's
 * players. A server that has lost the zone would keep it for good, so it is taken in the end, but not while a server
 * drains: that one may still make its last save.
 */
final class ZoneRecordWait {
    private static final Logger LOG = LoggerFactory.getLogger("throng");
    private static final long PAUSE_NS = SECONDS.toNanos(1);

    enum Step {
        WAIT,
        CLAIM,
        TAKE
    }

    private final Cluster cluster;
    private final WorldAddress zone;
    private final String loggedName;
    private long nextClaimNs = Long.MIN_VALUE;
    private int refusedSeconds;
    private boolean hasWarned;

    ZoneRecordWait(Cluster cluster, WorldAddress zone, String loggedName) {
        this.cluster = cluster;
        this.zone = zone;
        this.loggedName = loggedName;
    }

    Step nextStep(long nowNs) {
        if (nowNs < nextClaimNs) {
            return Step.WAIT;
        }
        boolean isShared = zone.zone().equals(cluster.zones().getFirst());
        if (!isShared && cluster.serverOf(zone) != cluster.number()) {
            refusedSeconds = 0;
            return Step.WAIT;
        }
        if (refusedSeconds < OpenRecords.HOLDER_WAIT_SECONDS) {
            return Step.CLAIM;
        }
        refusedSeconds = 0;
        if (!isShared && cluster.unreadiness() == null && !isAnyServerDraining()) {
            return Step.TAKE;
        }
        warnOnce();
        return Step.CLAIM;
    }

    /** @param isHeld whether another server has the record. Otherwise the database has not answered. */
    void onRefused(boolean isHeld, long nowNs) {
        refusedSeconds = isHeld ? refusedSeconds + 1 : 0;
        nextClaimNs = nowNs + PAUSE_NS;
    }

    private boolean isAnyServerDraining() {
        return cluster.status().servers().stream()
                .anyMatch(server -> server.draining() && server.shard().equals(zone.shard()));
    }

    private void warnOnce() {
        if (!hasWarned) {
            hasWarned = true;
            LOG.warn(
                    "{} waits to open the record {} until another server lets go of it;"
                            + " change a record that several servers need in transactions",
                    zone,
                    loggedName);
        }
    }
}
