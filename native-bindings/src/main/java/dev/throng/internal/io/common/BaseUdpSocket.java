package dev.throng.internal.io.common;

import dev.throng.internal.io.DatagramRoute;
import dev.throng.internal.io.SocketAddressBuffer;
import dev.throng.internal.io.UdpHandler;
import dev.throng.internal.io.UdpSocket;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The checks, counts and handler calls that every driver's UDP socket shares. A subclass moves the bytes. */
public abstract class BaseUdpSocket extends BaseSocket implements UdpSocket {
    private static final UdpHandler NO_HANDLER = (_, _, _, _, _) -> {};

    /** The address that the socket is bound to. */
    public final SocketAddressBuffer local;

    private final BaseDriver driver;
    private final DatagramBacklog backlog;
    private final boolean connected;
    private boolean segmentsSends;
    private UdpHandler handler = NO_HANDLER;
    private boolean unreachable;
    private boolean awaitsRoom;
    private int delayedSinceRetry;
    private boolean closesWhenSent;

    protected BaseUdpSocket(BaseDriver driver, SocketAddressBuffer local, boolean connected, boolean segmentsSends) {
        super(driver);
        this.driver = driver;
        backlog = new DatagramBacklog(driver);
        this.local = local;
        this.segmentsSends = segmentsSends && driver.settings.allowsSegmentation();
        this.connected = connected;
    }

    /** Takes a datagram that has passed the checks of {@link #send}. */
    protected abstract void enqueue(@Nullable DatagramRoute route, MemorySegment buffer, long offset, int lengthBytes);

    /** Passes what {@link #enqueue} has collected to the OS, and to {@link #delay} what that has no room for. */
    protected abstract void flush();

    /** Sends the start of a buffer. Returns false if the OS has no room, and counts any other failure. */
    protected abstract boolean trySendNow(@Nullable DatagramRoute route, MemorySegment buffer, int lengthBytes);

    /** Keeps receiving going. */
    protected abstract void receiveMore();

    /** Closes the OS's socket, for which nothing is queued any more. Called once. */
    protected abstract void closeFlushed();

    @Override
    public final void attach(UdpHandler handler) {
        this.handler = handler;
    }

    @Override
    public final void send(@Nullable DatagramRoute route, MemorySegment buffer, long offset, int lengthBytes) {
        if (lengthBytes > DATAGRAM_BYTES_MAX) {
            throw new IllegalArgumentException(
                    "a datagram holds at most " + DATAGRAM_BYTES_MAX + " bytes, not " + lengthBytes);
        }
        if ((route == null) != connected) {
            throw new IllegalArgumentException("a dialled socket takes no route, and any other needs one");
        }
        Objects.checkFromIndexSize(offset, lengthBytes, buffer.byteSize());
        if (!isOpen() || closesWhenSent) {
            return;
        }
        countSent(lengthBytes);
        // A caller can send more between two polls than a poll takes from the backlog.
        if (hasBacklog() && ++delayedSinceRetry >= DatagramBacklog.SENDS_PER_TURN_MAX / 2) {
            sendBacklog();
        }
        if (hasBacklog()) {
            backlog.add(route, buffer, offset, lengthBytes);
        } else {
            enqueue(route, buffer, offset, lengthBytes);
        }
        schedule();
    }

    @Override
    public final void close() {
        if (!connected) {
            throw new IllegalStateException("the sockets of a binding close with their group");
        }
        finishSending();
        closesWhenSent = true;
        if (!hasBacklog()) {
            closeSocket();
        }
    }

    /** Lets go of the handler, and passes on what is queued. */
    final void finishSending() {
        handler = NO_HANDLER;
        flush();
    }

    @Override
    protected final void closeHandle() {
        flush();
        backlog.dropAddedBy(System.nanoTime());
        closeFlushed();
    }

    @Override
    protected final void service() {
        flush();
        if (hasBacklog() && !awaitsRoom) {
            sendBacklog();
        }
        if (closesWhenSent && !hasBacklog()) {
            closeSocket();
            return;
        }
        receiveMore();
        if (unreachable && isOpen()) {
            unreachable = false;
            handler.onUnreachable();
        }
    }

    /** Keeps a datagram until the OS has room. While {@link #hasBacklog}, every later one must come here too. */
    public final void delay(@Nullable DatagramRoute route, MemorySegment buffer, long offset, int lengthBytes) {
        backlog.add(route, buffer, offset, lengthBytes);
        awaitRoom();
    }

    public final boolean hasBacklog() {
        return !backlog.isEmpty();
    }

    final void onSendRetryDue() {
        awaitsRoom = false;
        schedule();
    }

    private void sendBacklog() {
        delayedSinceRetry = 0;
        if (!backlog.trySendSome(this)) {
            awaitRoom();
        } else if (hasBacklog()) {
            schedule();
        }
    }

    private void awaitRoom() {
        if (!awaitsRoom) {
            awaitsRoom = true;
            driver.awaitRoom(this);
        }
    }

    public final boolean isConnected() {
        return connected;
    }

    public final boolean segmentsSends() {
        return segmentsSends;
    }

    public final void stopSegmentingSends() {
        segmentsSends = false;
    }

    public final void onDatagram(
            DatagramRoute route, long arrivalNs, MemorySegment buffer, long offset, int lengthBytes) {
        if (isOpen()) {
            countArrival(lengthBytes);
            handler.onDatagram(route, arrivalNs, buffer, offset, lengthBytes);
        }
    }

    /** Has another socket of this port and thread pass its datagrams to this socket's handler. */
    public final void receiveFrom(UdpSocket other) {
        other.attach((route, arrivalNs, buffer, offset, lengthBytes) ->
                handler.onDatagram(route, arrivalNs, buffer, offset, lengthBytes));
    }

    /** Notes an ICMP "port unreachable". A send can bring one too, so the handler hears of it in a later turn. */
    public final void onUnreachable() {
        unreachable = connected;
        schedule();
    }
}
