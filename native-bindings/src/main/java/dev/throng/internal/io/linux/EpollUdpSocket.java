package dev.throng.internal.io.linux;

import static dev.throng.internal.io.linux.LinuxAbi.EAGAIN;
import static dev.throng.internal.io.linux.LinuxAbi.ECONNREFUSED;
import static dev.throng.internal.io.linux.LinuxAbi.EPOLLIN;

import dev.throng.internal.io.DatagramRoute;
import dev.throng.internal.io.IoFault;
import dev.throng.internal.io.SocketAddressBuffer;
import dev.throng.internal.io.common.BaseUdpSocket;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A UDP socket on epoll. Its driver's reader and writer do the batching. */
final class EpollUdpSocket extends BaseUdpSocket implements EpollSocket {
    private static final int BATCHES_PER_TURN_MAX = 2;

    private final EpollDriver driver;
    private final int fd;
    private boolean backlogged;
    private int kernelDropCount;

    EpollUdpSocket(EpollDriver driver, int fd, SocketAddressBuffer local, boolean connected) {
        super(driver, local, connected, driver.sockets.hasSegmentOffload(fd));
        this.driver = driver;
        this.fd = fd;
    }

    @Override
    public int fd() {
        return fd;
    }

    @Override
    public void onReady(int readiness) {
        read();
    }

    @Override
    public boolean tryReadOnDemand() {
        if (isOpen() && driver.sockets.hasTimestamps) {
            driver.epoll.remove(fd);
        }
        return driver.sockets.hasTimestamps;
    }

    @Override
    public void readOnArrival() {
        try {
            if (isOpen()) {
                driver.epoll.add(fd, EPOLLIN, slot());
            }
        } catch (IOException _) {
            count(IoFault.RECEIVE_FAILED);
        }
    }

    @Override
    public void read() {
        backlogged = true;
        flush();
        receiveMore();
    }

    @Override
    protected void enqueue(@Nullable DatagramRoute route, MemorySegment buffer, long offset, int lengthBytes) {
        driver.datagramWriter.add(this, route, buffer, offset, lengthBytes);
    }

    @Override
    protected void flush() {
        driver.datagramWriter.flush();
    }

    @Override
    protected boolean trySendNow(@Nullable DatagramRoute route, MemorySegment buffer, int lengthBytes) {
        return driver.datagramWriter.trySendAlone(this, route, buffer, lengthBytes);
    }

    /**
     * Many peers share this socket. So while it has a backlog it is read in every poll, and does not wait for its turn
     * behind each ready connection.
     */
    @Override
    protected void receiveMore() {
        for (int batch = 0; backlogged && isOpen() && batch < BATCHES_PER_TURN_MAX; batch++) {
            backlogged = receive() == MmsghdrArray.COUNT;
            flush();
        }
        if (backlogged) {
            schedule();
        }
    }

    private int receive() {
        int result = driver.datagramReader.read(this);
        if (result == -ECONNREFUSED) {
            onUnreachable();
        } else if (result < 0 && result != -EAGAIN) {
            count(IoFault.RECEIVE_FAILED);
        }
        return result;
    }

    @Override
    protected void closeFlushed() {
        driver.epoll.removeAndClose(fd);
    }

    /** Takes the kernel's running count, which wraps at 32 bits. */
    void onKernelDropCount(int count) {
        driver.counters().add(IoFault.KERNEL_DROP, Integer.toUnsignedLong(count - kernelDropCount));
        kernelDropCount = count;
    }
}
