package dev.throng.internal.server.io.session;

import static dev.throng.internal.protocol.connection.Connection.EMPTY_MESSAGE;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.throng.internal.base.Counters;
import dev.throng.internal.io.common.SlotTable;
import dev.throng.internal.protocol.connection.ConnectionContext;
import dev.throng.internal.protocol.connection.DeadlineScheduler;
import dev.throng.internal.protocol.server.GameConnectionTerms;
import dev.throng.internal.protocol.server.LoginRegistry;
import dev.throng.internal.protocol.server.ServerConnection;
import dev.throng.internal.protocol.wire.ProtocolFault;
import dev.throng.internal.server.io.snapshot.SnapshotRecipient;
import dev.throng.internal.server.io.snapshot.SnapshotSender;
import dev.throng.internal.server.io.snapshot.SnapshotWriter;
import dev.throng.internal.server.shared.AdmissionControl;
import dev.throng.internal.server.shared.CatchUpWindow;
import dev.throng.internal.server.shared.DropReason;
import dev.throng.internal.server.shared.MessageMemory;
import dev.throng.internal.server.shared.ServerContext;
import dev.throng.internal.server.shared.frame.FramePublisher;
import dev.throng.internal.server.shared.ring.AdmitRecord;
import dev.throng.internal.server.shared.ring.ChannelAndEventNumber;
import dev.throng.internal.server.shared.ring.ClientBudget;
import dev.throng.internal.server.shared.ring.DismissRecord;
import dev.throng.internal.server.shared.ring.InputQuota;
import dev.throng.internal.server.shared.ring.IoRingEnd;
import dev.throng.internal.server.shared.ring.JoinRecord;
import dev.throng.internal.server.shared.ring.PlayerConnectionInfo;
import dev.throng.internal.server.shared.ring.PlayerHandle;
import dev.throng.internal.server.shared.ring.RingPair;
import dev.throng.internal.server.shared.transfer.HandoffTicket;
import dev.throng.internal.server.shared.transfer.LingeringClients;
import dev.throng.internal.server.shared.transfer.WorldRegistry;
import dev.throng.internal.server.spi.Cluster;
import dev.throng.internal.server.spi.EndpointOwner;
import dev.throng.net.EndReason;
import dev.throng.net.Ending;
import dev.throng.net.Message;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Passes one I/O thread's connections to the tick threads as players, and the games' output back. A connection is
 * flushed only when its tick has ended, so that the whole tick's messages share packets.
 */
final class PlayerSessions implements EndpointOwner, IoRingEnd.Handler {
    private final AdmissionControl admission;
    private final LoginRegistry logins;
    private final WorldRegistry worldRegistry;
    private final @Nullable Cluster cluster;
    private final MessageMemory memory;
    private final ConnectionContext context;
    private final Consumer<Throwable> filterFaults;

    /** One sender for each world that has had a client on this thread. */
    private final Map<FramePublisher, SnapshotSender> byPublisher = new HashMap<>();

    private final List<SnapshotSender> senders = new ArrayList<>();

    /** Separate from the connections' timers: late snapshots set off thousands of those, and must not wait for them. */
    private final DeadlineScheduler rounds = new DeadlineScheduler();

    private final GameConnectionTerms game;
    final Counters<DropReason> drops;
    private final Runnable wakeUp;
    private final IoRingEnd[] ends;
    private final SlotTable<PlayerSession> slots = new SlotTable<>();

    /** The sessions that have been sent something since a tick last ended, each at most once. */
    private final List<PlayerSession> unflushed = new ArrayList<>();

    final Message input = new Message();
    private final Message output = new Message();
    private final CatchUpWindow catchUp;
    private int generation;
    private int viewerCount;

    /** Every tick wakes a thread that has viewers, so a gap of this long between its turns is a stall. */
    private long stallNs;

    /** Made for the first world that has a scene. All of a game's worlds have the same settings. */
    private @Nullable SnapshotWriter snapshotWriter;

    /** When the current turn of the loop began. */
    long nowNs;

    PlayerSessions(
            List<RingPair> ringPairs,
            ServerContext server,
            @Nullable Cluster cluster,
            SecureIoHandler.Setup setup,
            ConnectionContext context,
            Counters<DropReason> drops,
            Runnable wakeUp) {
        admission = server.admission();
        worldRegistry = server.worldRegistry();
        catchUp = server.catchUp();
        this.cluster = cluster;
        memory = setup.memory();
        this.context = context;
        filterFaults = thrown -> server.faults().report("its filter", thrown, drops);
        logins = setup.loginRegistry();
        game = logins.policy.game();
        this.drops = drops;
        this.wakeUp = wakeUp;
        ends = ringPairs.stream().map(pair -> pair.ioEnd(this)).toArray(IoRingEnd[]::new);
    }

    @Override
    public int pollBefore(long turnNs) {
        if (viewerCount > 0 && turnNs - nowNs > stallNs) {
            catchUp.onStall(turnNs - nowNs, turnNs);
        }
        nowNs = turnNs;
        int work = 0;
        for (IoRingEnd end : ends) {
            work += end.poll();
        }
        return work;
    }

    @Override
    public int pollAfter(long turnNs) {
        int work = rounds.poll(turnNs);
        publishMemory();
        return work;
    }

    @Override
    public long nextDueNs() {
        return rounds.nextDueNs();
    }

    private void publishMemory() {
        memory.publish(context.pools().outboundBytes());
    }

    @Override
    public @Nullable Listener onLogin(ServerConnection connection) {
        HandoffTicket ticket = cluster == null ? null : cluster.ticketOf(connection.login());
        long clientId = connection.login().clientId();
        WorldRegistry.Entry world = admits(clientId, ticket)
                ? worldRegistry.tryEnter(ticket == null ? worldRegistry.firstZoneFor(clientId) : ticket.address())
                : null;
        if (world == null) {
            return null;
        }
        var budget = new ClientBudget(game.clientRates(), nowNs);
        if (ticket == null) {
            budget.inherit(admission.takeDebtsNs(clientId, nowNs), nowNs);
        }
        var info = PlayerConnectionInfo.secure(
                connection.login(), connection.stats(), game.channels(), connection.backlog(), budget);
        var session = new PlayerSession(this, connection, info);
        session.handle = PlayerHandle.of(slots.add(session), ++generation);
        if (!tryJoin(session, world, new JoinRecord(session.info, ticket, null))) {
            forget(session);
            return null;
        }
        if (ticket != null) {
            worldRegistry.tells.onStandby(connection.login().clientId(), ticket);
        }
        return session;
    }

    /**
     * A player who lingers keeps their place, so they can return to a server that is full or draining. And a draining
     * server's instances still take the rest of their parties.
     */
    private boolean admits(long clientId, @Nullable HandoffTicket ticket) {
        LingeringClients lingering = worldRegistry.lingering;
        if (lingering.find(clientId) != null) {
            return !admission.isStopping();
        }
        boolean isForInstance = ticket != null && ticket.address().isInstance();
        boolean isClosed = isForInstance ? admission.isStopping() : admission.isClosed();
        return !isClosed && logins.clientCount() + lingering.count() <= logins.policy.clientsMax();
    }

    @Override
    public boolean isClosed() {
        return admission.isClosed();
    }

    @Override
    public void wakeUp() {
        wakeUp.run();
    }

    @Override
    public void onAdmitted(long player, AdmitRecord admit) {
        PlayerSession session = find(player);
        session.connection.admit(nowNs);
        session.onAdmitted(admit);
    }

    @Override
    public void onPause(long player) {
        find(player).pause();
    }

    @Override
    public void onResume(long player) {
        PlayerSession session = find(player);
        session.isPaused = false;
        session.connection.admit(nowNs);
    }

    @Override
    public void onMessage(long player, int argument, MemorySegment buffer, long offset, int lengthBytes) {
        PlayerSession session = find(player);
        if (!session.tryHold(argument, output.wrap(buffer, offset, lengthBytes))) {
            session.connection.send(
                    session.info.channel(ChannelAndEventNumber.channel(argument)), EMPTY_MESSAGE, output, nowNs);
        }
        flushLater(session);
    }

    @Override
    public void onLargeMessage(long player, int argument, byte[] bytes) {
        PlayerSession session = find(player);
        if (!session.tryHold(argument, Message.of(bytes))) {
            session.connection.sendOwned(session.info.channel(ChannelAndEventNumber.channel(argument)), bytes, nowNs);
        }
        publishMemory();
        flushLater(session);
    }

    @Override
    public void onDismissed(long player, DismissRecord dismissal) {
        PlayerSession session = find(player);
        session.sendHeld();
        DismissRecord.Move move = dismissal.move();
        Ending ending = dismissal.ending();
        worldRegistry.leave(requireNonNull(session.world));
        if (move != null && !session.hasEnded) {
            session.leave(EndReason.MOVED);
            if (tryJoin(session, move.destination(), move.join())) {
                return;
            }
            ending = new Ending(EndReason.OVERLOADED);
        } else if (move != null) {
            worldRegistry.leave(move.destination());
        }
        // Before the release, which lets the same client id log in again.
        worldRegistry.tells.onDisconnected(session.info.login().clientId());
        session.connection.close(ending);
        session.connection.release();
        session.onSideDone();
    }

    @Override
    public void onAnswered() {
        for (int i = 0; i < unflushed.size(); i++) {
            unflushed.get(i).quota().waiting = false;
            unflushed.get(i).connection.flush();
        }
        unflushed.clear();
        for (int i = 0; i < senders.size(); i++) {
            rounds.wake(senders.get(i));
        }
    }

    void startSnapshots(SnapshotRecipient client) {
        viewerCount++;
        stallNs = SECONDS.toNanos(2) / client.locator.publisher().settings.space.tickRate();
        byPublisher.computeIfAbsent(client.locator.publisher(), this::addSender).add(client);
    }

    private SnapshotSender addSender(FramePublisher publisher) {
        if (snapshotWriter == null) {
            snapshotWriter =
                    new SnapshotWriter(publisher.settings, filterFaults, () -> context.count(ProtocolFault.VIEW_FULL));
        }
        senders.add(new SnapshotSender(publisher, snapshotWriter));
        return senders.getLast();
    }

    /** An instance's empty sender is dropped, so that the instance can end. A zone's stays, for its finder's index. */
    void stopSnapshots(SnapshotRecipient client, boolean isInstance) {
        FramePublisher publisher = client.locator.publisher();
        SnapshotSender sender = requireNonNull(byPublisher.get(publisher));
        sender.remove(client);
        viewerCount--;
        if (isInstance && sender.isEmpty()) {
            byPublisher.remove(publisher);
            senders.remove(sender);
        }
    }

    void keepDebts(PlayerConnectionInfo info) {
        admission.keepDebts(info.login().clientId(), info.budget().debtsNs(nowNs), nowNs);
    }

    void forget(PlayerSession session) {
        slots.remove(PlayerHandle.slot(session.handle));
    }

    /** Joins the session to a world. If the ring is full, gives the reservation back and returns false. */
    private boolean tryJoin(PlayerSession session, WorldRegistry.Entry world, JoinRecord join) {
        InputQuota quota = InputQuota.tryJoin(ends, world.id, session.handle, join);
        if (quota == null) {
            worldRegistry.leave(world);
        } else {
            session.onJoined(world, quota);
        }
        return quota != null;
    }

    private void flushLater(PlayerSession session) {
        if (!session.quota().waiting) {
            session.quota().waiting = true;
            unflushed.add(session);
        }
    }

    /** A session keeps its slot until its dismissal, which is the tick's last record for it. */
    private PlayerSession find(long player) {
        return requireNonNull(slots.get(PlayerHandle.slot(player)));
    }
}
