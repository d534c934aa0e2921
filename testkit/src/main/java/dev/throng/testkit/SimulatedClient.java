package dev.throng.testkit;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.Objects.requireNonNull;

import dev.throng.client.Bot;
import dev.throng.client.ClientListener;
import dev.throng.client.Mirror;
import dev.throng.client.WorldListener;
import dev.throng.internal.client.ClientSession;
import dev.throng.internal.protocol.client.ConnectOptions;
import dev.throng.internal.protocol.network.LinkConditions;
import dev.throng.internal.protocol.network.LinkModel;
import dev.throng.internal.protocol.network.SimulatedClock;
import dev.throng.internal.protocol.wire.ConnectToken;
import dev.throng.internal.protocol.wire.PacketTransport;
import dev.throng.internal.protocol.wire.WelcomePacket;
import dev.throng.internal.protocol.world.WorldProtocol;
import dev.throng.net.Channel;
import dev.throng.net.EndReason;
import dev.throng.net.Ending;
import dev.throng.net.Message;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * A client of a {@link SimulatedServer} or a {@link SimulatedCluster}. Its listener is called as soon as anything is
 * due, with no poll. It belongs to the test's thread, and a message that its listener is passed is lent for that call.
 */
public final class SimulatedClient {
    private final LoginTarget server;
    private final SimulatedClock clock;
    private final ClientListener listener;
    private final RandomGenerator random;
    private final LinkConditions link = new LinkConditions();
    private final LinkModel up;
    private final LinkModel down;
    private final ClientSession session;
    private WorldListener worldListener;
    private IntConsumer downWatcher = _ -> {};
    private @Nullable Ending ending;
    private long downBytes;
    private int crossingCount;

    SimulatedClient(
            LoginTarget server, ConnectToken token, int clientVersion, Network network, ClientListener listener) {
        this.server = server;
        this.listener = listener;
        random = server.clients().random.split();
        up = new LinkModel(link, random);
        down = new LinkModel(link, random);
        setNetwork(network);
        clock = server.clients().clock;
        worldListener = listener;
        var options = new ConnectOptions(List.of(), true, false, clientVersion);
        session = new ClientSession(
                server.clients().newContext(),
                token,
                options,
                (address, _) -> new Socket(address),
                new SessionAdapter());
    }

    /** Throws {@link IllegalStateException} until the schema has come. */
    public Mirror world() {
        Mirror mirror = session.mirror();
        if (mirror == null) {
            throw new IllegalStateException("this client has no world: it has yet to join, or the game has no schema");
        }
        return mirror;
    }

    public boolean trySend(Channel channel, Message message) {
        WorldProtocol.requireNotReserved(channel);
        return sendRaw(channel, message);
    }

    boolean sendRaw(Channel channel, Message message) {
        return session.trySend(channel, message);
    }

    public void setNetwork(Network conditions) {
        link.delayNs = conditions.delay().toNanos();
        link.jitterNs = conditions.jitter().toNanos();
        link.loss = conditions.loss();
    }

    /** The bytes that the server has sent this client, with IP and UDP headers, whether or not they arrived. */
    public long downBytes() {
        return downBytes;
    }

    /** Shows a watcher the length of each datagram that the server sends this client. */
    public void watchDatagrams(IntConsumer watcher) {
        downWatcher = requireNonNull(watcher);
    }

    /** How many times the client has switched from one server of a cluster to another. */
    public int crossingCount() {
        return crossingCount;
    }

    /** Null while the client is joining or connected. */
    public @Nullable Ending ending() {
        return ending;
    }

    public void leave() {
        session.close(new Ending(EndReason.LEFT));
    }

    boolean hasJoined(boolean hasScene) {
        Mirror mirror = session.mirror();
        return hasScene ? mirror != null && mirror.snapshotTick() >= 0 : session.connections.isOpen();
    }

    void play(Bot bot, long tickNs) {
        worldListener = bot;
        playAt(clock.nowNs() + random.nextLong(tickNs), bot, tickNs);
    }

    private void playAt(long timeNs, Bot bot, long tickNs) {
        clock.at(timeNs, () -> {
            Mirror mirror = session.mirror();
            if (ending == null) {
                playAt(timeNs + tickNs, bot, tickNs);
            }
            if (ending == null && mirror != null) {
                bot.onTick(mirror);
                mirror.sendInput();
            }
        });
    }

    private void carry(LinkModel direction, byte[] datagram, Runnable arrival) {
        for (int copies = direction.offer(datagram.length, clock.nowNs()).copyCount(); copies > 0; copies--) {
            clock.at(direction.nextArrivalNs(), arrival);
        }
    }

    /** One connection's socket. In a cluster a client has several, which share its link. */
    private final class Socket implements PacketTransport {
        private final Consumer<byte[]> upLink;

        Socket(InetSocketAddress address) {
            upLink = server.openSocket(address, this::carryDown);
        }

        @Override
        public boolean isStream() {
            return false;
        }

        @Override
        public void send(MemorySegment buffer, long offset, int lengthBytes) {
            byte[] datagram = buffer.asSlice(offset, lengthBytes).toArray(JAVA_BYTE);
            carry(up, datagram, () -> upLink.accept(datagram));
        }

        private void carryDown(byte[] datagram) {
            downBytes += datagram.length + LinkModel.HEADER_BYTES;
            downWatcher.accept(datagram.length);
            carry(down, datagram, () -> {
                var bytes = MemorySegment.ofArray(datagram);
                session.connections.onDatagram(this, bytes, 0, datagram.length, clock.nowNs(), clock.nowNs());
                server.clients().loop.wake();
            });
        }
    }

    /** Joins the session to the test's listener. */
    private final class SessionAdapter implements ClientSession.Listener {
        @Override
        public WorldListener worldListener() {
            return worldListener;
        }

        @Override
        public void onConnected(WelcomePacket welcome) {
            listener.onConnected(welcome.gameVersion());
        }

        @Override
        public boolean tryTake(Channel channel, MemorySegment buffer, int offset, int lengthBytes) {
            listener.onMessage(channel, new Message().wrap(buffer, offset, lengthBytes));
            return true;
        }

        @Override
        public void onCrossed() {
            crossingCount++;
        }

        @Override
        public void onEnded(Ending reason) {
            ending = reason;
            listener.onEnded(reason, false);
        }
    }
}
