package dev.throng.internal.cluster.etcd;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One search for a member of etcd that works. It tries the members in order, but starts on the next one after a short
 * pause whether or not the last has answered. So a silent member costs that pause, and a slow one still has its time.
 */
final class MemberSearch {
    private static final long PAUSE_NS = MILLISECONDS.toNanos(200);

    /** A call that works only on a member that has a quorum. It runs on a thread of its own. */
    interface Probe {
        void run(EtcdConnection connection) throws IOException;
    }

    private record Outcome(
            EtcdConnection connection, @Nullable IOException failure) {}

    private final List<URI> members;
    private final Function<URI, EtcdConnection> connector;
    private final Probe probe;
    private final Queue<URI> untried;
    private final Map<URI, EtcdConnection> trying = new HashMap<>();
    private final Map<URI, IOException> failures = new LinkedHashMap<>();
    private final BlockingQueue<Outcome> outcomes = new LinkedBlockingQueue<>();

    MemberSearch(List<URI> members, Function<URI, EtcdConnection> connector, Probe probe) {
        this.members = members;
        this.connector = connector;
        this.probe = probe;
        untried = new ArrayDeque<>(members);
    }

    /** Throws once every member has failed or the time is up: an {@link EtcdRefusal} if any member gave one. */
    EtcdConnection run(Duration timeout) throws IOException {
        long endNs = System.nanoTime() + timeout.toNanos();
        try {
            while (failures.size() < members.size() && endNs - System.nanoTime() > 0) {
                tryNext();
                EtcdConnection found = await(Math.min(PAUSE_NS, endNs - System.nanoTime()));
                if (found != null) {
                    return found;
                }
            }
            throw failure();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        } finally {
            trying.values().forEach(EtcdConnection::close);
        }
    }

    private void tryNext() {
        URI member = untried.poll();
        if (member != null) {
            EtcdConnection connection = connector.apply(member);
            trying.put(member, connection);
            Thread.ofVirtual().name("throng-etcd-probe").start(() -> outcomes.add(outcomeOf(connection)));
        }
    }

    private Outcome outcomeOf(EtcdConnection connection) {
        try {
            probe.run(connection);
            return new Outcome(connection, null);
        } catch (IOException failure) {
            return new Outcome(connection, failure);
        }
    }

    /** A member that fails is tried again after the others, since it may only be waiting for an election. */
    private @Nullable EtcdConnection await(long pauseNs) throws InterruptedException {
        long endNs = System.nanoTime() + pauseNs;
        while (failures.size() < members.size()) {
            Outcome outcome = outcomes.poll(endNs - System.nanoTime(), NANOSECONDS);
            if (outcome == null) {
                break;
            }
            EtcdConnection connection = outcome.connection();
            trying.remove(connection.member);
            if (outcome.failure() == null) {
                return connection;
            }
            connection.close();
            failures.put(connection.member, outcome.failure());
            if (!(outcome.failure() instanceof EtcdRefusal)) {
                untried.add(connection.member);
            }
        }
        return null;
    }

    private IOException failure() {
        return failures.values().stream()
                .filter(EtcdRefusal.class::isInstance)
                .findFirst()
                .orElseGet(() -> new IOException(members.stream()
                        .map(member -> {
                            IOException failure = failures.get(member);
                            return failure == null ? member + " does not answer" : failure.getMessage();
                        })
                        .collect(joining("; "))));
    }
}
