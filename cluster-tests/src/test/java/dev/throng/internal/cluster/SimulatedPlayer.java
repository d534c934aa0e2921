package dev.throng.internal.cluster;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.throng.client.Bot;
import dev.throng.client.Mirror;
import dev.throng.client.RemoteEntity;
import dev.throng.client.RemoteEvent;
import dev.throng.client.WorldListener;
import dev.throng.game.Entity;
import dev.throng.internal.client.ClientSession;
import dev.throng.internal.protocol.client.ClusterConnections;
import dev.throng.internal.protocol.client.ConnectOptions;
import dev.throng.internal.protocol.wire.ConnectToken;
import dev.throng.internal.protocol.wire.WelcomePacket;
import dev.throng.internal.protocol.world.WorldProtocol;
import dev.throng.net.Channel;
import dev.throng.net.Ending;
import dev.throng.net.Message;
import dev.throng.token.TokenMinter;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** A player of a {@link SimulatedCluster}, on the real client core, who keeps note of what they are shown. */
final class SimulatedPlayer implements ClientSession.Listener, WorldListener {
    final long clientId;
    final ClusterConnections handoffClient;
    final List<String> messages = new ArrayList<>();
    final List<RemoteEvent> events = new ArrayList<>();
    final List<Long> leftIds = new ArrayList<>();

    /** For each crossing, the ticks from one server's last snapshot to the next's first. */
    final List<Long> gaps = new ArrayList<>();

    Ending ending;
    int teleportCount;
    int connectionsMax;
    Bot bot = _ -> {};
    Consumer<RemoteEvent> onEvent = _ -> {};

    private final SimulatedCluster cluster;
    private final ClientSession session;
    private long snapshotTick;
    private boolean hasCrossed;

    SimulatedPlayer(SimulatedCluster cluster, long clientId, SimulatedNode through) {
        this(cluster, clientId, through, false);
    }

    /** @param withholdsReady whether it never says that it has its mirror */
    SimulatedPlayer(SimulatedCluster cluster, long clientId, SimulatedNode through, boolean withholdsReady) {
        this(cluster, clientId, through.address, null, ("rover " + clientId).getBytes(UTF_8), withholdsReady);
    }

    SimulatedPlayer(SimulatedCluster cluster, long clientId, SimulatedNode through, byte[] userData) {
        this(cluster, clientId, through.address, null, userData, false);
    }

    SimulatedPlayer(SimulatedCluster cluster, long clientId, SimulatedProxy through) {
        this(cluster, clientId, through.address, through, new byte[0], false);
    }

    private SimulatedPlayer(
            SimulatedCluster cluster,
            long clientId,
            InetSocketAddress first,
            SimulatedProxy proxy,
            byte[] userData,
            boolean withholdsReady) {
        this.cluster = cluster;
        this.clientId = clientId;
        byte[] token = new TokenMinter(cluster.playerKey, 0, List.of(first)).mint(clientId, userData);
        session = new ClientSession(
                cluster.clientContext,
                ConnectToken.read(token),
                new ConnectOptions(List.of(), true, false, 1),
                (address, _) -> proxy != null
                        ? proxy.dial(this::receive)
                        : SimulatedLine.toServer(cluster, address, this::receive),
                this,
                withholdsReady ? new ReadyFilter() : null);
        handoffClient = session.connections;
        cluster.every(nowNs() + cluster.random.nextLong(SimulatedCluster.TICK_NS), SimulatedCluster.TICK_NS, () -> {
            if (ending == null && world() != null) {
                bot.onTick(world());
                world().sendInput();
            }
        });
    }

    Mirror world() {
        return session.mirror();
    }

    boolean hasAvatar() {
        return world() != null && world().avatar() != null;
    }

    long id() {
        return world().avatar().id();
    }

    /** The avatar, on whichever server has it. */
    Entity avatar() {
        return machine().own(id());
    }

    SimulatedNode machine() {
        return cluster.ownerOf(id()).orElseThrow();
    }

    /** Puts the avatar somewhere, and waits until the player is on this server. */
    void moveTo(double x, double y, SimulatedNode there) {
        cluster.runUntil(() -> cluster.ownerOf(id()).isPresent());
        avatar().moveTo(x, y);
        cluster.runUntil(() -> there.own(id()) != null && there.own(id()).owner() != null);
        cluster.runTicks(10);
    }

    boolean trySend(Channel channel, Message message) {
        return session.trySend(channel, message);
    }

    @Override
    public WorldListener worldListener() {
        return this;
    }

    @Override
    public boolean tryTake(Channel channel, MemorySegment buffer, int offset, int lengthBytes) {
        messages.add(new String(buffer.asSlice(offset, lengthBytes).toArray(JAVA_BYTE), UTF_8));
        return true;
    }

    @Override
    public void onCrossed() {
        hasCrossed = true;
    }

    @Override
    public void onSnapshot(MemorySegment buffer, int offset, int lengthBytes) {
        long before = snapshotTick;
        snapshotTick = world() == null ? 0 : world().snapshotTick();
        if (hasCrossed) {
            gaps.add(snapshotTick - before);
        }
        hasCrossed = false;
    }

    @Override
    public void onEnded(Ending reason) {
        ending = reason;
    }

    @Override
    public void onTeleported() {
        teleportCount++;
    }

    @Override
    public void onLeave(RemoteEntity entity) {
        leftIds.add(entity.id());
    }

    @Override
    public void onEvent(RemoteEvent event) {
        events.add(event);
        onEvent.accept(event);
    }

    private void receive(SimulatedLine line, byte[] datagram) {
        handoffClient.onDatagram(line, MemorySegment.ofArray(datagram), 0, datagram.length, nowNs(), nowNs());
        connectionsMax = Math.max(connectionsMax, handoffClient.connectionCount());
        cluster.clientLoop.wake();
    }

    private long nowNs() {
        return cluster.clock.nowNs();
    }

    /** Stands between the mirror and the connections, and passes on everything but the word that it is ready. */
    private final class ReadyFilter implements ClientSession.ThreadBridge {
        @Override
        public boolean trySend(Channel channel, Message message) {
            return message.byteAt(0) == WorldProtocol.READY || session.trySend(channel, message);
        }

        @Override
        public long serverTimeNs() {
            return session.serverTimeNs();
        }

        @Override
        public void abort(Ending reason) {
            session.abort(reason);
        }

        @Override
        public void onConnected(WelcomePacket welcome) {
            session.onConnected(welcome);
        }

        @Override
        public boolean tryTake(Channel channel, MemorySegment buffer, int offset, int lengthBytes) {
            return session.tryTake(channel, buffer, offset, lengthBytes);
        }

        @Override
        public void onEnded(Ending reason) {
            session.onEnded(reason);
        }
    }
}
