package dev.throng.internal.cluster.registry;

import static dev.throng.internal.cluster.map.TileOwners.NOBODY;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.throng.internal.cluster.map.ClusterView;
import dev.throng.internal.cluster.map.GameRelease;
import dev.throng.internal.cluster.map.TileGrid;
import dev.throng.internal.cluster.map.TileOwners;
import dev.throng.internal.cluster.mesh.ServerMesh;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides until when this server may act as a member, and publishes that with the latest state as its view. Any thread
 * may call it, and no call waits for etcd.
 *
 * <p>The lease is counted from before each renewal was sent, less a margin. So this server stops owning its tiles
 * before another can remove it. Without etcd it asks the other members for grace, which they grant if they lack etcd
 * too. A lease that has ended never starts again: the server joins under a new number.
 */
public final class ServerLease {
    private static final Logger LOG = LoggerFactory.getLogger("throng");
    private static final long MARGIN_NS = MILLISECONDS.toNanos(500);
    private static final long REQUEST_PAUSE_NS = MILLISECONDS.toNanos(100);

    private final Duration length;
    private final LongSupplier clock;
    private final IntFunction<ServerMesh.@Nullable Pipe> pipes;
    private final GraceGrantor grantor;
    private final GraceAnswers answers = new GraceAnswers();

    /** The members whose answers count. One that has joined since this server read etcd has etcd, and would refuse. */
    private final Set<Integer> voters = new HashSet<>();

    private ShardState state;
    private Map<String, GameRelease> releases = Map.of();
    private int self = NOBODY;
    private long renewedNs;
    private long nextRequestNs;
    private volatile ClusterView view;

    public ServerLease(
            String shard,
            TileGrid grid,
            Duration length,
            LongSupplier clock,
            IntFunction<ServerMesh.@Nullable Pipe> pipes) {
        this.length = length;
        this.clock = clock;
        this.pipes = pipes;
        grantor = new GraceGrantor(length.toNanos());
        state = new ShardState(0, shard, 0, new TreeMap<>(), TileOwners.empty(grid));
        view = ClusterView.none(grid);
    }

    public ClusterView view() {
        return view;
    }

    /** Whether etcd has not answered for a while, so that the view is old. */
    public synchronized boolean lacksEtcd() {
        return grantor.lacksEtcd(clock.getAsLong());
    }

    /** Asks for grace while etcd is away. Call it at each tick. */
    public synchronized void poll() {
        long nowNs = clock.getAsLong();
        if (hasEnded() || nowNs < nextRequestNs || !grantor.lacksEtcd(nowNs)) {
            return;
        }
        nextRequestNs = nowNs + REQUEST_PAUSE_NS;
        answers.add(self, nowNs, /* isGranted= */ true);
        publish();
        for (int member : state.members().keySet()) {
            send(member, GraceMessages.write(new GraceMessages.Request(nowNs, state.shard(), state.revision())));
        }
    }

    /**
     * Answers another member's request for grace. If that member read etcd less recently, it gets this server's state, so
     * that all freeze the same map.
     */
    public synchronized void onRequest(int from, byte[] message) {
        GraceMessages.Request request = GraceMessages.readRequest(message);
        boolean isGranted = grantor.tryGrant(from, clock.getAsLong());
        boolean isBehind = request.shard().equals(state.shard()) && request.revision() < state.revision();
        send(
                from,
                GraceMessages.write(new GraceMessages.Answer(request.askedNs(), isGranted, isBehind ? state : null)));
    }

    public synchronized void onAnswer(int from, byte[] message) {
        GraceMessages.Answer answer = GraceMessages.readAnswer(message);
        long nowNs = clock.getAsLong();
        if (answer.askedNs() <= nowNs) {
            answers.add(from, answer.askedNs(), answer.isGranted());
        }
        if (answer.state() != null && grantor.lacksEtcd(nowNs) && canFollow(answer.state())) {
            state = answer.state();
            voters.retainAll(state.members().keySet());
        }
        publish();
    }

    /** Does nothing if that number's lease has already ended. */
    public synchronized void end(int number, String reason) {
        if (number == self && self != NOBODY) {
            LOG.error("server {} gives up its tiles and players, since {}; it will join again", self, reason);
            self = NOBODY;
            publish();
        }
    }

    synchronized String shard() {
        return state.shard();
    }

    Duration length() {
        return length;
    }

    synchronized void start(int number, long askedNs) {
        self = number;
        renewedNs = askedNs;
        answers.clear();
        view = viewUntil(endNs());
    }

    synchronized boolean hasEnded() {
        if (clock.getAsLong() >= view.leaseEndNs()) {
            end(self, "its lease has run out");
        }
        return self == NOBODY;
    }

    synchronized void onRenewed(long askedNs) {
        renewedNs = askedNs;
        publish();
    }

    /** A whole exchange with etcd has worked, in which these keys were read. */
    synchronized void onContact(long askedNs, boolean followsFailure, ClusterKeys keys) {
        grantor.onContact(askedNs, clock.getAsLong(), followsFailure, keys);
    }

    /** Call it after the renewal, since the grace that has kept the lease may not be that of most of these members. */
    synchronized void onRead(ShardState latest, Map<String, GameRelease> known) {
        state = latest;
        releases = known;
        voters.clear();
        voters.addAll(latest.members().keySet());
        publish();
    }

    /** Whether a member with no lease may be removed now. If so, it is granted no more grace. */
    synchronized boolean tryDeclareDead(int member) {
        return grantor.tryDeclareDead(member, clock.getAsLong());
    }

    private boolean canFollow(ShardState other) {
        return other.revision() > state.revision()
                && other.shard().equals(state.shard())
                && other.map().owners().length == state.map().owners().length
                && other.members().values().stream().allMatch(member -> releases.containsKey(member.release()));
    }

    private void publish() {
        boolean hasEnded = self == NOBODY || hasEnded();
        view = viewUntil(hasEnded ? Long.MIN_VALUE : endNs());
    }

    private long endNs() {
        long graceNs = answers.grantedNs(voters, clock.getAsLong());
        return Math.max(renewedNs, graceNs) + length.toNanos() - MARGIN_NS;
    }

    private ClusterView viewUntil(long endNs) {
        return new ClusterView(self, endNs, state.lastNumber(), state.members(), state.map(), releases);
    }

    private void send(int member, byte[] message) {
        ServerMesh.Pipe pipe = pipes.apply(member);
        if (pipe != null) {
            pipe.send(message);
        }
    }
}
