package dev.throng.internal.cluster.lookup;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.throng.internal.cluster.lookup.LookupMessage.InstanceReport;
import dev.throng.internal.cluster.lookup.LookupMessage.ReserveInstance;
import dev.throng.internal.server.shared.transfer.WorldAddress;
import dev.throng.internal.server.spi.ClusterHost;
import java.util.HashMap;
import java.util.Map;

/** Keeps this server's instances open for players who are to come from other servers. The lookups' lock guards it. */
final class InstanceReservations {
    /** As long as a teleport may take. Once a player's standby connection has come, that keeps the instance open. */
    private static final long HELD_NS = SECONDS.toNanos(10);

    private final LookupContext context;

    /** One reservation for each instance. */
    private final Map<WorldAddress, Long> expiriesNs = new HashMap<>();

    private int newestArbiter;

    InstanceReservations(LookupContext context) {
        this.context = context;
    }

    /** An arbiter's late request must not make an instance after its successor has been told that there is none. */
    void onReserve(int from, ReserveInstance reserve, ClusterHost host) {
        if (reserve.request().hasKey()) {
            if (from < newestArbiter) {
                return;
            }
            newestArbiter = from;
        }
        boolean declines = reserve.request().mayCreate() && host.isDraining();
        WorldAddress instance = host.tryReserve(declines ? reserve.request().existingOnly() : reserve.request());
        if (instance == null && declines) {
            // The request is repeated, to another server once its sender has learnt of the drain.
            return;
        }
        if (instance != null && expiriesNs.put(instance, context.nowNs() + HELD_NS) != null) {
            host.release(instance);
        }
        String name = instance == null ? "" : instance.instance();
        context.trySend(from, new InstanceReport(reserve.id(), context.view().self(), name));
    }

    /** An instance that has failed takes nobody, and is not kept from ending. */
    void expire(ClusterHost host) {
        if (!expiriesNs.isEmpty()) {
            expiriesNs.entrySet().removeIf(held -> {
                boolean isOver = context.nowNs() >= held.getValue() || host.hasFailed(held.getKey());
                if (isOver) {
                    host.release(held.getKey());
                }
                return isOver;
            });
        }
    }
}
