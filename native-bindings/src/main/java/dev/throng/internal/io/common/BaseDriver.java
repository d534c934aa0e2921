package dev.throng.internal.io.common;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.throng.internal.base.Counters;
import dev.throng.internal.io.AcceptedSocket;
import dev.throng.internal.io.DriverSettings;
import dev.throng.internal.io.IoFault;
import dev.throng.internal.io.SleepListener;
import dev.throng.internal.io.SocketDriver;
import dev.throng.internal.io.TrafficCounter;
import dev.throng.internal.memory.NativeArena;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The poll loop and the table of sockets that every driver has. Belongs to the thread that polls.
 *
 * <p>A call on a socket only records a request and schedules the socket. The work is done in {@link #poll}, so no
 * handler is ever entered from a call that the application made.
 */
public abstract class BaseDriver implements SocketDriver {
    /** How long a socket backs off after the OS ran out of something, so that no thread spins on the failure. */
    private static final long RETRY_DELAY_NS = MILLISECONDS.toNanos(50);

    /**
     * How long datagrams wait after the OS had no room. A stock Linux send buffer lasts 1.7 ms at 1 Gbit/s. A timer
     * serves every driver, where readiness would not: IOCP has none, and a parked thread hears of none.
     */
    private static final long SEND_RETRY_DELAY_NS = MICROSECONDS.toNanos(500);

    public final DriverSettings settings;
    private final Counters<IoFault> counters = new Counters<>(IoFault.class);
    private final Counters<TrafficCounter> volume = new Counters<>(TrafficCounter.class);
    final ChunkPool sendMemory;
    final DatagramPool datagramPool;
    private final SlotTable<BaseSocket> sockets = new SlotTable<>();
    private final ArrayDeque<BaseSocket> scheduled;
    private final ArrayDeque<BaseSocket> backingOff = new ArrayDeque<>();
    private final ArrayDeque<BaseUdpSocket> awaitingRoom = new ArrayDeque<>();
    private final AtomicBoolean wakeUpPending = new AtomicBoolean();
    private int bindingSocketCount;
    private long retryAtNs;
    private long sendRetryAtNs;
    private SleepListener sleepListener = SleepListener.NONE;
    private boolean isAsleep;

    protected BaseDriver(DriverSettings settings, NativeArena arena) {
        this.settings = settings;
        sendMemory = new ChunkPool(arena, settings.socketsMax());
        datagramPool = new DatagramPool(arena);
        scheduled = new ArrayDeque<>(settings.socketsMax());
    }

    /** Waits for the OS, passes on what it reports, and returns how many events there were for sockets. */
    protected abstract int await(long timeoutNs);

    /** Makes {@link #await} return, after which it calls {@link #onWokenUp}. Any thread. */
    protected abstract void signal();

    @Override
    public final int poll(long timeoutNs) {
        long startNs = System.nanoTime();
        endBackOff(startNs);
        int work = serviceScheduled();
        long waitNs = backingOff.isEmpty() ? timeoutNs : Math.min(timeoutNs, retryAtNs - startNs);
        if (work > 0) {
            waitNs -= System.nanoTime() - startNs;
        }
        waitNs = Math.min(waitNs, untilSendRetryNs());
        if (timeoutNs > 0) {
            isAsleep = true;
            sleepListener.onSleep();
        }
        work += await(scheduled.isEmpty() ? Math.max(0, waitNs) : 0);
        return work + serviceScheduled();
    }

    @Override
    public final long untilSendRetryNs() {
        return awaitingRoom.isEmpty() ? Long.MAX_VALUE : sendRetryAtNs - System.nanoTime();
    }

    @Override
    public final void setSleepListener(SleepListener listener) {
        sleepListener = listener;
    }

    /** {@link #await} calls this once the OS has returned, before any handler. More calls do nothing. */
    protected final void onWaitEnded() {
        if (isAsleep) {
            isAsleep = false;
            sleepListener.onWake();
        }
    }

    @Override
    public final long arrivalCount() {
        return volume.get(TrafficCounter.ARRIVALS);
    }

    @Override
    public final Counters<TrafficCounter> volume() {
        return volume;
    }

    @Override
    public final boolean isSendMemoryNearlyFull() {
        return sendMemory.isNearlyFull();
    }

    @Override
    public final void wakeUp() {
        if (!wakeUpPending.getAndSet(true)) {
            signal();
        }
    }

    /** A swap rather than a store, so that it also acquires the writes of threads that found the flag set. */
    protected final void onWokenUp() {
        wakeUpPending.getAndSet(false);
    }

    @Override
    public final Counters<IoFault> counters() {
        return counters;
    }

    /** Serves the sockets that are scheduled now. A socket that schedules itself again waits for the next round. */
    protected final int serviceScheduled() {
        int count = scheduled.size();
        for (int i = 0; i < count; i++) {
            scheduled.remove().runScheduled();
        }
        return count;
    }

    /** Refuses the connection if there is no room for it. */
    protected final void requireRoomFor(AcceptedSocket accepted) throws IOException {
        try {
            requireRoom();
        } catch (IOException full) {
            accepted.refuse();
            throw full;
        }
    }

    protected final void requireRoom() throws IOException {
        if (sockets.size() - bindingSocketCount >= settings.socketsMax()) {
            throw new IOException("this thread already holds its limit of " + settings.socketsMax() + " sockets");
        }
    }

    /** Enters a new socket in the table, and gives it a first turn in the next poll. */
    public final <S extends BaseSocket> S register(S socket) {
        socket.onRegistered(sockets.add(socket));
        return socket;
    }

    /** Registers a socket of a binding, which does not count against the limit. */
    public final <S extends BaseSocket> S registerBound(S socket) {
        bindingSocketCount++;
        return register(socket);
    }

    protected final @Nullable BaseSocket socketAt(int slot) {
        return sockets.get(slot);
    }

    /** Closes the streams, and leaves the UDP sockets only to send what they have. No handler is called again. */
    final void startClosing() {
        sockets.forEach(socket -> {
            if (socket instanceof BaseUdpSocket udp) {
                udp.finishSending();
            } else {
                socket.discard();
            }
        });
    }

    /** Closes every socket, without calling its handler. */
    final void closeSockets() {
        sockets.forEach(BaseSocket::discard);
    }

    final void schedule(BaseSocket socket) {
        scheduled.add(socket);
    }

    final void backOff(BaseSocket socket) {
        if (backingOff.isEmpty()) {
            retryAtNs = System.nanoTime() + RETRY_DELAY_NS;
        }
        backingOff.add(socket);
    }

    final void awaitRoom(BaseUdpSocket socket) {
        if (awaitingRoom.isEmpty()) {
            sendRetryAtNs = System.nanoTime() + SEND_RETRY_DELAY_NS;
        }
        awaitingRoom.add(socket);
    }

    final void unregister(int slot) {
        sockets.remove(slot);
    }

    private void endBackOff(long nowNs) {
        while (!backingOff.isEmpty() && nowNs - retryAtNs >= 0) {
            backingOff.remove().onBackOffEnded();
        }
        while (!awaitingRoom.isEmpty() && nowNs - sendRetryAtNs >= 0) {
            awaitingRoom.remove().onSendRetryDue();
        }
    }
}
