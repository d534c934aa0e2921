package dev.throng.internal.cluster.lookup;

import static java.util.Objects.requireNonNull;

import dev.throng.game.Atlas.TellOutcome;
import dev.throng.internal.cluster.handoff.ClusterContext;
import dev.throng.internal.cluster.handoff.MalformedMessageException;
import dev.throng.internal.cluster.lookup.LookupMessage.Departure;
import dev.throng.internal.cluster.lookup.LookupMessage.FindInstance;
import dev.throng.internal.cluster.lookup.LookupMessage.FindPlayer;
import dev.throng.internal.cluster.lookup.LookupMessage.InstanceReport;
import dev.throng.internal.cluster.lookup.LookupMessage.PlayerReport;
import dev.throng.internal.cluster.lookup.LookupMessage.ReserveInstance;
import dev.throng.internal.cluster.lookup.LookupMessage.Tell;
import dev.throng.internal.cluster.lookup.LookupMessage.TellReceipt;
import dev.throng.internal.cluster.map.ClusterView;
import dev.throng.internal.cluster.mesh.ServerMesh;
import dev.throng.internal.server.shared.transfer.InstanceRequest;
import dev.throng.internal.server.shared.transfer.TellBatch;
import dev.throng.internal.server.spi.ClusterHost;
import dev.throng.internal.server.spi.InstanceListener;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One server's part in finding players and instances. Any thread may call it. It has a lock rather than a thread, so
 * that the mesh thread answers a question at once, and a lookup of several steps does not wait a tick for each.
 */
public final class ClusterLookups {
    private record Envelope(int from, LookupMessage message) {}

    private final ClusterContext cluster;
    private final Context context = new Context();
    private final TellSender tells = new TellSender(context);
    private final RecentDepartures departures = new RecentDepartures();
    private final InstanceRequester requester = new InstanceRequester(context);
    private final InstanceArbiter arbiter = new InstanceArbiter(context);
    private final InstanceReservations reservations = new InstanceReservations(context);

    /** What this server has sent to itself. It is empty between calls, once the server is open. */
    private final Queue<Envelope> inbox = new ArrayDeque<>();

    private @Nullable ClusterHost host;
    private boolean isDispatching;
    private long lastId;

    public ClusterLookups(ClusterContext cluster) {
        this.cluster = cluster;
    }

    public synchronized void open(ClusterHost running) {
        host = running;
    }

    public synchronized void tell(long clientId, byte[] message, Consumer<TellOutcome> onDone) {
        tells.add(clientId, message, onDone);
        dispatchAll();
    }

    public synchronized void reserveInstance(InstanceRequest request, InstanceListener listener) {
        requester.add(request, listener);
        dispatchAll();
    }

    /** Call it before the player leaves their world, so that no report shows neither them nor their departure. */
    public synchronized void onDeparting(long clientId, int server, long ticket) {
        departures.add(clientId, new Departure(server, ticket), context.nowNs());
    }

    public void onMessage(int from, byte[] bytes) {
        LookupMessage message = LookupCodec.read(bytes);
        if (message == null) {
            throw new MalformedMessageException();
        }
        synchronized (this) {
            inbox.add(new Envelope(from, message));
            dispatchAll();
        }
    }

    /** Repeats the questions that have no answer, and ends what has timed out. Call it at each tick. */
    public synchronized void poll() {
        if (host != null) {
            departures.expire(context.nowNs());
            reservations.expire(host);
            arbiter.expire();
            requester.poll();
            tells.poll();
            dispatchAll();
        }
    }

    private void dispatchAll() {
        if (isDispatching || host == null) {
            return;
        }
        isDispatching = true;
        try {
            for (Envelope next = inbox.poll(); next != null; next = inbox.poll()) {
                dispatch(next.from(), next.message(), requireNonNull(host));
            }
        } finally {
            isDispatching = false;
        }
    }

    private void dispatch(int from, LookupMessage message, ClusterHost running) {
        switch (message) {
            case FindPlayer(long id, long clientId) ->
                context.trySend(from, new PlayerReport(id, running.presenceOf(clientId), departures.of(clientId)));
            case PlayerReport report -> tells.onReport(from, report);
            case Tell tell ->
                running.deliver(new TellBatch(
                        tell.clientId(),
                        tell.messages(),
                        (count, rest) -> reply(from, new TellReceipt(tell.id(), count, rest == TellOutcome.UNKNOWN))));
            case TellReceipt receipt -> tells.onReceipt(receipt);
            case FindInstance find -> arbiter.onFind(from, find);
            case ReserveInstance reserve -> reservations.onReserve(from, reserve, running);
            case InstanceReport report -> {
                arbiter.onReport(from, report);
                requester.onReport(report);
            }
        }
    }

    private synchronized void reply(int server, LookupMessage message) {
        context.trySend(server, message);
        dispatchAll();
    }

    private final class Context implements LookupContext {
        @Override
        public ClusterView view() {
            return cluster.view();
        }

        @Override
        public long nowNs() {
            return cluster.nowNs();
        }

        @Override
        public long nextId() {
            return ++lastId;
        }

        @Override
        public boolean trySend(int server, LookupMessage message) {
            if (server == SELF || server == view().self()) {
                return inbox.add(new Envelope(server, message));
            }
            ServerMesh.Pipe pipe = cluster.pipeTo(server);
            if (pipe != null) {
                pipe.send(LookupCodec.write(message));
            }
            return pipe != null;
        }
    }
}
