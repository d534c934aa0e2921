package dev.throng.internal.protocol.server;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.throng.internal.protocol.channel.ProtocolTime;
import dev.throng.internal.protocol.connection.DeadlineScheduler;
import dev.throng.internal.protocol.connection.ScheduledTask;
import dev.throng.internal.protocol.wire.PacketTransport;
import dev.throng.internal.protocol.wire.PrivateToken;
import dev.throng.internal.protocol.wire.SealedToken;
import java.util.LinkedHashMap;

/**
 * One thread's connection requests that wait for a write of the {@link TokenJournal}. They cannot be dropped, since
 * over TCP a client may send its request only once. A request whose token expires meanwhile is refused.
 */
final class DeferredConnectRequests extends ScheduledTask {
    /** Past this, a datagram is dropped, and its client repeats it. Streams have a limit of their own. */
    static final int REQUESTS_MAX = 1024;

    private static final long POLL_NS = MILLISECONDS.toNanos(2);
    private static final int ANSWERS_PER_RUN_MAX = 64;

    @SuppressWarnings("ArrayRecordComponent")
    private record Request(PacketTransport from, SealedToken sealed, PrivateToken token, byte[] key) {}

    private final DeadlineScheduler scheduler;
    private final PendingHandshakes handshakes;
    private final LinkedHashMap<PacketTransport, Request> requests = new LinkedHashMap<>();

    DeferredConnectRequests(DeadlineScheduler scheduler, PendingHandshakes handshakes) {
        this.scheduler = scheduler;
        this.handshakes = handshakes;
    }

    /** Replaces any other request from the same peer. The transport is only borrowed. */
    void add(PacketTransport from, SealedToken sealed, PrivateToken token, byte[] key) {
        if (from.isStream() || requests.size() < REQUESTS_MAX) {
            PacketTransport kept = from.keep();
            requests.put(kept, new Request(kept, sealed, token, key));
            scheduler.wake(this);
        }
    }

    void remove(PacketTransport from) {
        requests.remove(from);
    }

    /** Stops at the first request that must wait, since one write covers all that came before the write began. */
    @Override
    protected long run(long nowNs) {
        for (int i = 0; i < ANSWERS_PER_RUN_MAX && !requests.isEmpty(); i++) {
            Request first = requests.firstEntry().getValue();
            if (!handshakes.tryAnswer(first.from(), first.sealed(), first.token(), first.key(), nowNs)) {
                break;
            }
            requests.remove(first.from());
        }
        return requests.isEmpty() ? ProtocolTime.NEVER : nowNs + POLL_NS;
    }
}
