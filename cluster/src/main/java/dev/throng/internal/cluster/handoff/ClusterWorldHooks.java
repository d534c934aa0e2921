package dev.throng.internal.cluster.handoff;

import static dev.throng.internal.cluster.handoff.ClusterMessages.KIND_BITS;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.throng.internal.cluster.mesh.ServerMesh;
import dev.throng.internal.protocol.world.BitReader;
import dev.throng.internal.protocol.world.WorldProtocol;
import dev.throng.internal.server.shared.transfer.HandoffTicket;
import dev.throng.internal.server.shared.transfer.RoutedLogin;
import dev.throng.internal.server.shared.transfer.WorldAddress;
import dev.throng.internal.server.spi.ClusteredWorld;
import dev.throng.internal.server.spi.ReturningPlayerLocation;
import dev.throng.internal.server.spi.ScenePlayer;
import dev.throng.internal.server.spi.WorldClusterHooks;
import dev.throng.net.EndReason;
import dev.throng.net.Ending;
import java.util.Iterator;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.agrona.collections.IntHashSet;
import org.jspecify.annotations.Nullable;

/** The cluster's part in one world. Any thread may post it messages, and the world's tick thread does the rest. */
public final class ClusterWorldHooks implements WorldClusterHooks {
    /** With this much in the inbox, further messages are refused, which holds the senders' pipes back. */
    private static final long INBOX_BYTES_MAX = 64 << 20;

    private static final byte[] CLOSED = new byte[0];
    private static final Ending ELSEWHERE = new Ending(EndReason.REPLACED, "you have joined another server");

    @SuppressWarnings("ArrayRecordComponent")
    private record Envelope(
            int from, byte[] bytes, @Nullable SenderSchema sender) {}

    private final ClusterContext context;
    private final ClusteredWorld world;

    private final @Nullable OwnedTiles ownedTiles;
    private final @Nullable OwnedZone ownedZone;
    private final PlayerHandoffs handoffs;
    private final Consumer<ClusterWorldHooks> onClosed;
    private final Queue<Envelope> inbox = new ConcurrentLinkedQueue<>();
    private final AtomicLong inboxBytes = new AtomicLong();
    private final IntHashSet sendersAhead = new IntHashSet();
    private final BitReader reader = new BitReader();
    private volatile Map<Integer, Integer> tilePlayers = Map.of();
    private int readableCount;
    private long nextCountNs;

    /** The shared world is the one whose tiles the cluster divides among its servers. */
    public ClusterWorldHooks(
            ClusterContext context, ClusteredWorld world, boolean isShared, Consumer<ClusterWorldHooks> onClosed) {
        this.context = context;
        this.onClosed = onClosed;
        this.world = world;
        ownedTiles = isShared ? new OwnedTiles(context, world) : null;
        ownedZone = isShared || world.address().isInstance() ? null : new OwnedZone(context, world);
        handoffs = new PlayerHandoffs(context, world, ownedTiles);
    }

    /** For a message that has no records. */
    public boolean tryPost(int from, byte[] message) {
        return tryPost(from, message, null);
    }

    /** The sender's schema goes with the message, since that server may have left by the time it is read. */
    public boolean tryPost(int from, byte[] message, @Nullable SenderSchema sender) {
        if (inboxBytes.get() >= INBOX_BYTES_MAX) {
            return false;
        }
        inboxBytes.addAndGet(message.length);
        return inbox.add(new Envelope(from, message, sender));
    }

    public void postClosed(int from) {
        inbox.add(new Envelope(from, CLOSED, null));
    }

    /** How many players were in each tile, half a second ago at most. */
    public Map<Integer, Integer> tilePlayers() {
        return tilePlayers;
    }

    /** Whether this is the shared world, and its first tiles still lack scenery. Any thread may call it. */
    public boolean lacksScenery() {
        return ownedTiles != null && ownedTiles.scenery.isStarting();
    }

    @Override
    public void beforeRecords() {
        readableCount = inbox.size();
    }

    @Override
    public void recall(long clientId, Consumer<ReturningPlayerLocation> onAnswer) {
        context.recalls().ask(clientId, onAnswer);
    }

    @Override
    public @Nullable HandoffTicket tryRequestSwitch(ScenePlayer player, int server, WorldAddress zone) {
        return handoffs.tryRequestSwitchBeforeJoin(player, server, zone);
    }

    @Override
    public boolean tryForward(RoutedLogin login, int server, HandoffTicket ticket) {
        ServerMesh.Pipe pipe = context.pipeTo(server);
        if (pipe != null) {
            pipe.send(LoginMessages.write(new LoginMessages.Forward(ticket, login)));
        }
        return pipe != null;
    }

    @Override
    public void onDisconnected(ScenePlayer player) {
        handoffs.onDisconnected(player);
    }

    @Override
    public void beforeTick() {
        if (ownedTiles != null) {
            context.onTick();
            ownedTiles.startTick();
        } else if (ownedZone != null) {
            ownedZone.startTick();
        }
        sendersAhead.clear();
        Iterator<Envelope> envelopes = inbox.iterator();
        for (; readableCount > 0; readableCount--) {
            Envelope envelope = envelopes.next();
            if (!sendersAhead.contains(envelope.from()) && tryReadOrReject(envelope)) {
                envelopes.remove();
                inboxBytes.addAndGet(-envelope.bytes().length);
            } else {
                sendersAhead.add(envelope.from());
            }
        }
        if (ownedTiles != null) {
            ownedTiles.ghosts.table.advance();
            ownedTiles.scenery.settle(context.view());
        }
    }

    @Override
    public boolean awaitsScenery() {
        return ownedTiles != null && ownedTiles.scenery.isStarting() && ownedTiles.isOwner();
    }

    @Override
    public void afterTick() {
        if (ownedTiles == null) {
            if (!world.address().isInstance() && !context.view().holdsLeaseAt(context.nowNs())) {
                world.players().forEach(player -> player.expel(OwnedTiles.LEASE_LOST));
            }
            handoffs.step();
            return;
        }
        if (ownedTiles.isOwner()) {
            ownedTiles.otherSubscriptions.step(context.nowNs());
            ownedTiles.ghosts.exporter.export(ownedTiles.router());
            handoffs.step();
            ownedTiles.ownSubscriptions.step(ownedTiles.router(), context.nowNs());
            if (ownedTiles.isCurrent()) {
                ownedTiles.handOffStrays();
            }
            ownedTiles.scenery.send(ownedTiles.isCurrent());
        }
        ownedTiles.neighbours.finishTick();
        if (context.nowNs() >= nextCountNs) {
            nextCountNs = context.nowNs() + MILLISECONDS.toNanos(500);
            tilePlayers = ownedTiles.countPlayers();
        }
    }

    @Override
    public void onArrived(ScenePlayer player, long ticket) {
        handoffs.onArrived(player, ticket);
    }

    @Override
    public boolean onAnswer(ScenePlayer player, boolean hasSwitched, int standby) {
        handoffs.onAnswer(player, hasSwitched, standby);
        return true;
    }

    @Override
    public boolean tryCloseStandbys(ScenePlayer player) {
        return handoffs.tryCloseStandbys(player);
    }

    @Override
    public void send(
            ScenePlayer player, int server, WorldAddress destination, byte[] note, Consumer<String> onFailure) {
        handoffs.send(player, new HandoffState.Teleport(server, destination, note, onFailure));
    }

    @Override
    public void onLeft(ScenePlayer player) {
        handoffs.onLeft(player);
    }

    @Override
    public void close() {
        onClosed.accept(this);
    }

    /**
     * The records before a malformed one stand, and so do later messages, whose handoffs exist nowhere else. The sender's
     * ghosts go at once, since one may be half updated. Its next connection brings them all anew.
     */
    private boolean tryReadOrReject(Envelope envelope) {
        try {
            return tryRead(envelope);
        } catch (RuntimeException cause) {
            if (ownedTiles != null) {
                ownedTiles.ghosts.table.expireAllFrom(envelope.from());
            }
            context.reject(envelope.from(), cause);
            return true;
        }
    }

    /** A message sent at the end of this same tick waits for the next, or its entities would be stepped twice. */
    private boolean tryRead(Envelope envelope) {
        if (envelope.bytes().length == 0) {
            requireNonNull(ownedTiles).ghosts.table.expireAllFrom(envelope.from());
            return true;
        }
        if (envelope.bytes()[0] == ClusterMessages.RECALL) {
            world.disconnect(LoginMessages.readRecall(envelope.bytes()).clientId(), ELSEWHERE);
            return true;
        }
        if (envelope.bytes()[0] == ClusterMessages.LOGIN) {
            LoginMessages.Forward forward = LoginMessages.readForward(envelope.bytes());
            world.arrive(forward.ticket().number(), forward.login());
            return true;
        }
        BitReader in = ClusterMessages.open(envelope.bytes(), reader);
        WorldAddress.read(in);
        long sentTick = in.golomb(WorldProtocol.TICK_ORDER);
        long revision = in.golomb(4);
        if (ownedTiles != null) {
            if (sentTick == world.clusteredScene().tick()) {
                return false;
            }
            ownedTiles.onRevisionHeard(revision);
            ownedTiles.ghosts.setSender(requireNonNull(envelope.sender()));
        }
        for (int kind = (int) in.bits(KIND_BITS); kind != ClusterMessages.END; kind = (int) in.bits(KIND_BITS)) {
            readRecord(kind, envelope.from(), sentTick, in);
        }
        if (in.failed()) {
            throw new MalformedMessageException();
        }
        return true;
    }

    private void readRecord(int kind, int from, long sentTick, BitReader in) {
        if (kind == ClusterMessages.PLAYER) {
            handoffs.onPlayer(in);
        } else if (kind == ClusterMessages.SUBSCRIPTION && ownedTiles != null) {
            ownedTiles.otherSubscriptions.onRecord(from, context.nowNs(), in);
        } else if (ownedTiles != null) {
            ownedTiles.ghosts.onRecord(kind, from, sentTick, in);
        } else {
            in.fail();
        }
    }
}
