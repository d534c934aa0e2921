package dev.throng.internal.io.nio;

import dev.throng.internal.io.DatagramRoute;
import dev.throng.internal.io.IoFault;
import dev.throng.internal.io.SocketAddressBuffer;
import dev.throng.internal.io.common.BaseUdpSocket;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.PortUnreachableException;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import org.jspecify.annotations.Nullable;

/** A UDP channel on a selector. The JDK has no batches, so each datagram is one call. */
final class NioUdpSocket extends BaseUdpSocket implements NioSocket {
    private static final int RECEIVES_PER_TURN_MAX = 256;

    private final NioDriver driver;
    private final DatagramChannel channel;
    private final DatagramRoute route = new DatagramRoute();

    NioUdpSocket(NioDriver driver, SelectionKey key, SocketAddressBuffer local, boolean connected) {
        super(driver, local, connected, false);
        this.driver = driver;
        channel = (DatagramChannel) key.channel();
        route.local().set(local);
        key.attach(this);
    }

    @Override
    public void onReady(int readyOps) {
        try {
            int count = 0;
            while (count < RECEIVES_PER_TURN_MAX && isOpen() && tryReceive()) {
                count++;
            }
        } catch (PortUnreachableException | ConnectException _) {
            onUnreachable();
        } catch (IOException _) {
            count(IoFault.RECEIVE_FAILED);
        }
    }

    private boolean tryReceive() throws IOException {
        // The JDK truncates a datagram silently, so leave one more byte of room to notice that.
        ByteBuffer buffer = driver.receiveBuffer(DATAGRAM_BYTES_MAX + 1);
        var source = (InetSocketAddress) channel.receive(buffer);
        if (source == null) {
            return false;
        }
        if (buffer.hasRemaining()) {
            route.remote().set(source);
            onDatagram(route, System.nanoTime(), driver.received, 0, buffer.position());
        } else {
            count(IoFault.DATAGRAM_TOO_LARGE);
        }
        return true;
    }

    @Override
    protected void enqueue(@Nullable DatagramRoute to, MemorySegment buffer, long offset, int lengthBytes) {
        if (!trySend(to, driver.stage(buffer, offset, lengthBytes))) {
            delay(to, buffer, offset, lengthBytes);
        }
    }

    @Override
    protected boolean trySendNow(@Nullable DatagramRoute to, MemorySegment buffer, int lengthBytes) {
        return trySend(to, driver.stage(buffer, 0, lengthBytes));
    }

    /** Returns false if the OS has no room. */
    private boolean trySend(@Nullable DatagramRoute to, ByteBuffer datagram) {
        int lengthBytes = datagram.remaining();
        try {
            SocketAddress target =
                    to == null ? channel.getRemoteAddress() : to.remote().toSocketAddress();
            if (channel.send(datagram, target) < lengthBytes) {
                return false;
            }
            // The JDK silently skips an empty datagram on a connected channel.
            if (lengthBytes == 0 && isConnected()) {
                count(IoFault.SEND_FAILED);
            }
        } catch (IOException failure) {
            count(IoFault.SEND_FAILED);
            if (failure instanceof PortUnreachableException) {
                onUnreachable();
            }
        }
        return true;
    }

    @Override
    protected void flush() {
        // Nothing is collected.
    }

    @Override
    protected void receiveMore() {
        // The selector says when there is more.
    }

    @Override
    protected void closeFlushed() {
        NioChannels.close(channel);
    }
}
