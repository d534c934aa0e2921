package dev.throng.internal.cluster.lookup;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.throng.internal.cluster.lookup.LookupMessage.FindInstance;
import dev.throng.internal.cluster.lookup.LookupMessage.InstanceReport;
import dev.throng.internal.cluster.lookup.LookupMessage.ReserveInstance;
import dev.throng.internal.cluster.map.ServerChoice;
import dev.throng.internal.server.shared.transfer.InstanceRequest;
import dev.throng.internal.server.shared.transfer.WorldAddress;
import dev.throng.internal.server.spi.Cluster;
import dev.throng.internal.server.spi.InstanceListener;
import java.util.HashMap;
import java.util.Map;

/**
 * Asks for the instances that this server's players are to enter: the {@link InstanceArbiter} for one with a key, and
 * otherwise the least loaded server. It repeats a request until it is answered. The lookups' lock guards it.
 */
final class InstanceRequester {
    static final long REPEAT_NS = MILLISECONDS.toNanos(500);
    private static final long TIMEOUT_NS = SECONDS.toNanos(10);
    private static final int REQUESTS_MAX = 16_384;

    private static final class Open {
        final long id;
        final InstanceRequest request;
        final InstanceListener listener;
        final long deadlineNs;
        int server = Cluster.NOWHERE;
        long repeatNs;

        Open(long id, InstanceRequest request, InstanceListener listener, long deadlineNs) {
            this.id = id;
            this.request = request;
            this.listener = listener;
            this.deadlineNs = deadlineNs;
        }
    }

    private final LookupContext context;
    private final Map<Long, Open> byId = new HashMap<>();

    InstanceRequester(LookupContext context) {
        this.context = context;
    }

    void add(InstanceRequest request, InstanceListener listener) {
        if (byId.size() == REQUESTS_MAX) {
            listener.onFailure("the server is too busy");
            return;
        }
        var open = new Open(context.nextId(), request, listener, context.nowNs() + TIMEOUT_NS);
        if (tryAsk(open)) {
            byId.put(open.id, open);
        }
    }

    void onReport(InstanceReport report) {
        Open open = byId.remove(report.id());
        if (open == null) {
            return;
        }
        WorldAddress asked = open.request.address();
        if (!report.name().isEmpty()) {
            open.listener.onReserved(report.server(), new WorldAddress(asked.shard(), asked.zone(), report.name()));
        } else if (report.server() == Cluster.NOWHERE && open.request.mayCreate()) {
            failForWantOfServer(open);
        } else {
            open.listener.onFailure(open.request.refusal());
        }
    }

    void poll() {
        if (!byId.isEmpty()) {
            byId.values().removeIf(open -> context.nowNs() >= open.repeatNs && !tryAsk(open));
        }
    }

    /** Returns false if the request has failed. */
    private boolean tryAsk(Open open) {
        if (context.nowNs() >= open.deadlineNs) {
            open.listener.onFailure("another server does not answer");
            return false;
        }
        InstanceRequest request = open.request;
        if (request.hasKey()) {
            open.server = InstanceArbiter.serverOf(request.address().shard(), context.view());
        } else if (!context.view().isOpen(open.server)) {
            open.server = ServerChoice.leastLoadedTaker(request.address().shard(), context.view());
        }
        if (open.server == Cluster.NOWHERE) {
            failForWantOfServer(open);
            return false;
        }
        open.repeatNs = context.nowNs() + REPEAT_NS;
        context.trySend(
                open.server,
                request.hasKey() ? new FindInstance(open.id, request) : new ReserveInstance(open.id, request));
        return true;
    }

    private static void failForWantOfServer(Open open) {
        open.listener.onFailure("no server has " + open.request.address());
    }
}
