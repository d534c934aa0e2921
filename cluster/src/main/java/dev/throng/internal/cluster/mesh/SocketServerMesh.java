package dev.throng.internal.cluster.mesh;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.throng.internal.base.SetupException;
import dev.throng.internal.cluster.map.ClusterMember;
import dev.throng.internal.cluster.map.ClusterView;
import dev.throng.internal.io.SocketAddressBuffer;
import dev.throng.internal.protocol.connection.ConnectionContext;
import dev.throng.internal.protocol.server.GameConnectionTerms;
import dev.throng.internal.protocol.server.KeyRing;
import dev.throng.internal.protocol.server.LoginPolicy;
import dev.throng.internal.protocol.server.ServerConnection;
import dev.throng.internal.protocol.server.TokenJournal;
import dev.throng.internal.protocol.wire.ChannelTable;
import dev.throng.internal.server.spi.ClusterHost;
import dev.throng.internal.server.spi.EndpointOwner;
import dev.throng.internal.server.spi.MeshThread;
import dev.throng.internal.server.spi.TokenSettings;
import dev.throng.net.Channel;
import dev.throng.net.EndReason;
import dev.throng.net.Ending;
import dev.throng.token.ServerKey;
import dev.throng.token.TokenMinter;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a connection to each other member, and accepts theirs, on a port and under a key of the cluster's own. Each
 * connection carries messages one way. A token's client id is the sender's number and its user data is the receiver's,
 * so a restarted server never gets messages that were meant for its predecessor.
 *
 * <p>Any thread may call the methods of {@link ServerMesh}. The rest belongs to the mesh thread.
 */
public final class SocketServerMesh implements ServerMesh, EndpointOwner {
    static final int VERSION = 1;
    static final Channel CHANNEL = Channel.ORDERED;

    private static final Logger LOG = LoggerFactory.getLogger("throng");

    /** "links" in ASCII. It keeps a player's token out, even if that was sealed with the same key. */
    private static final long PROTOCOL_ID = 0x6c696e6b73L;

    private static final int SERVERS_MAX = 256;
    private static final int TOKEN_LIFETIME_SECONDS = 30;
    private static final long ROUND_NS = MILLISECONDS.toNanos(100);
    private static final long RECONNECT_NS = MILLISECONDS.toNanos(400);
    private static final long LOG_PAUSE_NS = SECONDS.toNanos(10);
    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    private final long epochNs;
    private final KeyRing keys;
    private final ConnectionContext context;
    private final MeshThread thread;
    private final Map<Integer, PeerChannel> pipes = new ConcurrentHashMap<>();
    private final Set<ServerConnection> incoming = new HashSet<>();

    /** By server, why its connection is to be ended at the next round. */
    private final Map<Integer, RuntimeException> rejections = new ConcurrentHashMap<>();

    private @Nullable Receiver receiver;
    private int self;
    private long nextRoundNs;
    private long nextLogNs = Long.MIN_VALUE;
    private long nowNs;

    /** Opens the port, and throws {@link SetupException} if it cannot. */
    public SocketServerMesh(
            InetSocketAddress address, KeyRing keys, TokenSettings tokens, long epochNs, MeshThread.Factory threads) {
        this.epochNs = epochNs;
        this.keys = keys;
        context = ConnectionContext.forClients(tokens.cipher().create(), _ -> {});
        var channels = new ChannelTable(List.of(CHANNEL));
        var policy = new LoginPolicy(
                keys::currentBytes,
                PROTOCOL_ID,
                TOKEN_LIFETIME_SECONDS,
                tokens.clockSkewSeconds(),
                () -> tokens.clock().instant().getEpochSecond(),
                tokens.steppedSeconds(),
                // Only servers hold these tokens, and a server offers each token only once.
                TokenJournal.NONE,
                SERVERS_MAX,
                new GameConnectionTerms(
                        VERSION, VERSION, VERSION, channels, CHANNEL.delivery().messageBytesMax()));
        try {
            thread = threads.open(address, policy, epochNs, this);
        } catch (IOException refused) {
            throw SetupException.cannotListen("--cluster-address " + SocketAddressBuffer.of(address), refused);
        }
    }

    @Override
    public @Nullable Pipe pipeTo(int server) {
        PeerChannel pipe = pipes.get(server);
        return pipe != null && pipe.isOpen ? pipe : null;
    }

    @Override
    public void reject(int from, RuntimeException cause) {
        rejections.putIfAbsent(from, cause);
    }

    @Override
    public InetSocketAddress address() {
        return thread.address();
    }

    @Override
    public void start(Receiver receiver, ClusterHost host) {
        this.receiver = receiver;
        thread.start(host);
    }

    @Override
    public void close() {
        thread.close();
    }

    @Override
    public int pollBefore(long turnNs) {
        nowNs = turnNs;
        boolean isRound = nowNs >= nextRoundNs;
        if (isRound) {
            nextRoundNs = nowNs + ROUND_NS;
            follow(requireNonNull(receiver).view());
            rejections.keySet().forEach(this::endRejected);
        }
        pipes.values().forEach(pipe -> pipe.pump(isRound, nowNs));
        return 0;
    }

    @Override
    public int pollAfter(long turnNs) {
        return context.scheduler().poll(turnNs);
    }

    @Override
    public long nextDueNs() {
        return Math.min(nextRoundNs, context.scheduler().nextDueNs());
    }

    @Override
    public @Nullable Listener onLogin(ServerConnection connection) {
        int from = (int) connection.login().clientId();
        if (ByteBuffer.wrap(connection.login().userData()).getInt() != self) {
            return null;
        }
        connection.admit(nowNs);
        incoming.add(connection);
        return new Listener() {
            @Override
            public boolean tryTake(Channel channel, MemorySegment buffer, int offset, int lengthBytes) {
                return lengthBytes == 0
                        || requireNonNull(receiver)
                                .tryReceive(
                                        from,
                                        buffer.asSlice(offset, lengthBytes).toArray(JAVA_BYTE));
            }

            @Override
            public void onEnded(Ending ending) {
                incoming.remove(connection);
                requireNonNull(receiver).onClosed(from);
                connection.release();
            }
        };
    }

    @Override
    public void wakeUp() {
        thread.driver().wakeUp();
    }

    private void endRejected(int server) {
        RuntimeException cause = rejections.remove(server);
        if (nowNs >= nextLogNs) {
            nextLogNs = nowNs + LOG_PAUSE_NS;
            LOG.error("server {} has sent a message that cannot be read, so its connection is ended", server, cause);
        }
        for (ServerConnection connection : List.copyOf(incoming)) {
            if (connection.login().clientId() == server) {
                connection.abort(new Ending(EndReason.PROTOCOL_ERROR));
            }
        }
    }

    private void follow(ClusterView view) {
        boolean hasRejoined = view.self() != self;
        self = view.self();
        for (ServerConnection connection : incoming) {
            if (hasRejoined || view.hasLeft((int) connection.login().clientId())) {
                connection.abort(new Ending(EndReason.REPLACED));
            }
        }
        pipes.entrySet().removeIf(each -> {
            boolean isOver = hasRejoined
                    || !view.members().containsKey(each.getKey())
                    || nowNs - RECONNECT_NS >= each.getValue().endedNs;
            if (isOver) {
                each.getValue().abort();
            }
            return isOver;
        });
        for (ClusterMember member : view.members().values()) {
            if (view.members().containsKey(self) && member.number() != self) {
                pipes.computeIfAbsent(member.number(), _ -> connect(member));
            }
        }
    }

    private PeerChannel connect(ClusterMember member) {
        byte[] userData =
                ByteBuffer.allocate(Integer.BYTES).putInt(member.number()).array();
        ServerKey key = keys.preferredAmong(member.keys().cluster());
        byte[] token = new TokenMinter(key, PROTOCOL_ID, List.of(member.link().toAddress()))
                .withLifetime(Duration.ofSeconds(TOKEN_LIFETIME_SECONDS))
                .withTimeout(TIMEOUT)
                .mint(self, userData);
        return new PeerChannel(thread.driver(), epochNs, context, token);
    }
}
