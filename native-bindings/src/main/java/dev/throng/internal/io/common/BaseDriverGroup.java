package dev.throng.internal.io.common;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.throng.internal.io.AcceptedSocket;
import dev.throng.internal.io.PortBinding;
import dev.throng.internal.io.SocketDriver;
import dev.throng.internal.io.SocketDriverGroup;
import dev.throng.internal.memory.NativeArena;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Opens a group's drivers, and finds a port that is free for both transports. */
public abstract class BaseDriverGroup<D extends BaseDriver> implements SocketDriverGroup {
    /** The OS picks a port that is free for TCP, and now and then its UDP twin is taken. */
    private static final int FREE_PORT_ATTEMPTS_MAX = 16;

    // Windows picks ports in sequence and reserves them in blocks, so asking again would fail again. Later attempts
    // go to random ports below every system's own range.
    private static final int RANDOM_PORT_MIN = 20_000;
    private static final int RANDOM_PORT_END = 32_768;

    private static final long CLOSE_POLL_NS = MILLISECONDS.toNanos(1);

    /** Opens one driver. */
    public interface DriverOpener<D> {
        D open() throws IOException;
    }

    protected final NativeArena arena = new NativeArena();
    protected final List<D> drivers = new ArrayList<>();

    /** Binds TCP first and UDP second, and leaves nothing open if either fails. */
    protected abstract PortBinding bindOnce(InetSocketAddress address, Consumer<AcceptedSocket> acceptor)
            throws IOException;

    /** Closes every socket without calling its handler. The last datagrams, often goodbyes, first get time to leave. */
    protected final void closeSockets() {
        drivers.forEach(BaseDriver::startClosing);
        pollWhile(this::isAnyDatagramWaiting, DatagramBacklog.WAIT_MAX_NS);
        drivers.forEach(BaseDriver::closeSockets);
    }

    /**
     * Gives up only when a poll after the time-out finds no work, so a thread that was held up still takes what the OS
     * has finished. What a caller waits for must therefore end, or stop making work.
     */
    protected final void pollWhile(BooleanSupplier busy, long timeoutNs) {
        long deadlineNs = System.nanoTime() + timeoutNs;
        while (busy.getAsBoolean()) {
            boolean isLate = System.nanoTime() - deadlineNs >= 0;
            if (drivers.stream().mapToInt(driver -> driver.poll(0)).sum() == 0) {
                if (isLate) {
                    return;
                }
                LockSupport.parkNanos(CLOSE_POLL_NS);
            }
        }
    }

    private boolean isAnyDatagramWaiting() {
        return drivers.stream().anyMatch(driver -> driver.datagramPool.isInUse());
    }

    /** Fills this new group, or closes it. */
    public final SocketDriverGroup open(int driverCount, DriverOpener<D> opener) throws IOException {
        try {
            while (drivers.size() < driverCount) {
                drivers.add(opener.open());
            }
            return this;
        } catch (IOException | OutOfMemoryError failure) {
            close();
            throw failure;
        }
    }

    @Override
    public final List<? extends SocketDriver> drivers() {
        return List.copyOf(drivers);
    }

    @Override
    public final PortBinding bind(InetSocketAddress address, Consumer<AcceptedSocket> acceptor) throws IOException {
        int port = address.getPort();
        for (int attempt = 1; ; attempt++) {
            try {
                return bindOnce(new InetSocketAddress(address.getAddress(), port), acceptor);
            } catch (BindException taken) {
                if (address.getPort() != 0 || attempt == FREE_PORT_ATTEMPTS_MAX) {
                    throw taken;
                }
                port = ThreadLocalRandom.current().nextInt(RANDOM_PORT_MIN, RANDOM_PORT_END);
            }
        }
    }
}
