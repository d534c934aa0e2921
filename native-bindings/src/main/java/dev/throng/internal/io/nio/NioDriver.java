package dev.throng.internal.io.nio;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.throng.internal.io.AcceptedSocket;
import dev.throng.internal.io.DriverSettings;
import dev.throng.internal.io.MulticastUdpSocket;
import dev.throng.internal.io.SocketAddressBuffer;
import dev.throng.internal.io.TcpSocket;
import dev.throng.internal.io.UdpSocket;
import dev.throng.internal.io.common.BaseDriver;
import dev.throng.internal.io.common.CloseOnFailure;
import dev.throng.internal.io.common.MulticastMemberships;
import dev.throng.internal.io.common.SendQueue;
import dev.throng.internal.memory.NativeArena;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns a selector's readiness into completions, through two staging buffers that its sockets share. */
final class NioDriver extends BaseDriver {
    private static final int BUFFER_BYTES = 64 << 10;
    private static final long NS_PER_MS = MILLISECONDS.toNanos(1);

    /** The memory behind {@link #receiveBuffer}. */
    final MemorySegment received;

    private final ByteBuffer receiveBuffer;
    private final MemorySegment staged;
    private final ByteBuffer sendBuffer;
    private final Selector selector;
    private final Consumer<SelectionKey> dispatcher = this::dispatch;
    private final SendQueue.Gather stager = this::tryStage;
    private int stagedBytes;

    NioDriver(DriverSettings settings, NativeArena arena) throws IOException {
        super(settings, arena);
        received = arena.allocate(BUFFER_BYTES);
        receiveBuffer = received.asByteBuffer();
        staged = arena.allocate(BUFFER_BYTES);
        sendBuffer = staged.asByteBuffer();
        selector = Selector.open();
    }

    @Override
    public TcpSocket connect(InetSocketAddress remote, @Nullable InetAddress source) throws IOException {
        requireRoom();
        try (var rollback = new CloseOnFailure()) {
            var channel = NioChannels.<SocketChannel>open(remote, SocketChannel::open, rollback);
            NioChannels.bindSource(channel, source);
            channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
            var socket = register(new NioTcpSocket(this, watch(channel, 0), false));
            rollback.commit();
            socket.startConnecting(remote);
            return socket;
        }
    }

    @Override
    public TcpSocket adopt(AcceptedSocket accepted) throws IOException {
        requireRoomFor(accepted);
        try (var rollback = new CloseOnFailure()) {
            rollback.add(accepted::refuse);
            SocketChannel channel = ((NioListener.Accepted) accepted).channel();
            channel.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
            var socket = register(new NioTcpSocket(this, watch(channel, 0), true));
            rollback.commit();
            return socket;
        }
    }

    @Override
    public UdpSocket dial(InetSocketAddress remote, @Nullable InetAddress source) throws IOException {
        requireRoom();
        try (var rollback = new CloseOnFailure()) {
            var channel = NioChannels.open(remote, DatagramChannel::open, rollback);
            NioChannels.bindSource(channel, source);
            var local = SocketAddressBuffer.of(
                    (InetSocketAddress) channel.connect(remote).getLocalAddress());
            var socket = register(new NioUdpSocket(this, watch(channel, SelectionKey.OP_READ), local, true));
            rollback.commit();
            return socket;
        }
    }

    @Override
    public MulticastUdpSocket openGroupSocket(Inet4Address local, int port, boolean isShared) throws IOException {
        requireRoom();
        var address = new InetSocketAddress(local, port);
        try (var rollback = new CloseOnFailure()) {
            DatagramChannel channel = NioChannels.open(address, DatagramChannel::open, rollback);
            var memberships = new NioMemberships(channel, local, port, isShared);
            var socket = register(new NioUdpSocket(
                    this, watch(channel, SelectionKey.OP_READ), SocketAddressBuffer.of(address), false));
            rollback.commit();
            return new MulticastMemberships(socket, memberships);
        }
    }

    @Override
    protected int await(long timeoutNs) {
        // An interrupt that a handler left behind would end every select at once.
        Thread.interrupted();
        try {
            return timeoutNs == 0
                    ? selector.selectNow(dispatcher)
                    : selector.select(dispatcher, Math.ceilDiv(timeoutNs, NS_PER_MS));
        } catch (IOException failure) {
            throw new UncheckedIOException("the selector failed", failure);
        } finally {
            onWaitEnded();
            // A selector does not say whether it was woken.
            onWokenUp();
        }
    }

    private void dispatch(SelectionKey key) {
        onWaitEnded();
        if (key.isValid()) {
            ((NioSocket) key.attachment()).onReady(key.readyOps());
        }
    }

    @Override
    protected void signal() {
        selector.wakeup();
    }

    SelectionKey watch(SelectableChannel channel, int interest) throws IOException {
        return channel.register(selector, interest);
    }

    ByteBuffer receiveBuffer(int roomBytes) {
        return receiveBuffer.clear().limit(Math.min(roomBytes, BUFFER_BYTES));
    }

    /** Copies as much of the queue's front as fits the send buffer. */
    ByteBuffer stage(SendQueue queue) {
        stagedBytes = 0;
        return sendBuffer.clear().limit(queue.gather(0, stager));
    }

    ByteBuffer stage(MemorySegment buffer, long offset, int lengthBytes) {
        MemorySegment.copy(buffer, offset, staged, 0, lengthBytes);
        return sendBuffer.clear().limit(lengthBytes);
    }

    private boolean tryStage(MemorySegment memory, long offset, int lengthBytes) {
        if (stagedBytes + lengthBytes > BUFFER_BYTES) {
            return false;
        }
        MemorySegment.copy(memory, offset, staged, stagedBytes, lengthBytes);
        stagedBytes += lengthBytes;
        return true;
    }

    void close() {
        NioChannels.close(selector);
    }
}
