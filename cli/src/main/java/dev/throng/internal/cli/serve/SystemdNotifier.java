package dev.throng.internal.cli.serve;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.throng.internal.os.HostOs;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Tells systemd that the server is ready, alive or stopping. Without NOTIFY_SOCKET it does nothing.
 *
 * <p>The server's own watchdog ends a server whose threads are stuck, and saves first. So the keep-alives vouch for
 * that watchdog, and systemd steps in only if the watchdog or the whole JVM has halted. A stop and a failure have time
 * limits of their own, so the keep-alives go on through both.
 */
final class SystemdNotifier {
    private static final byte[] READY = "READY=1".getBytes(US_ASCII);
    private static final byte[] KEEP_ALIVE = "WATCHDOG=1".getBytes(US_ASCII);
    private static final byte[] STOPPING = "STOPPING=1".getBytes(US_ASCII);
    private static final int KEEP_ALIVES_PER_TIMEOUT = 4;

    /** systemd's queue can be full for a moment while the machine boots, and it must not miss that we are ready. */
    private static final int SEND_ATTEMPTS_MAX = 100;

    private static final long SEND_PAUSE_NS = MILLISECONDS.toNanos(20);
    private static final Duration START_MARGIN = Duration.ofMinutes(1);

    private final @Nullable Predicate<byte[]> socket;

    /** Zero if systemd wants no keep-alives from this process. */
    private final long periodNs;

    private volatile boolean isStopping;

    SystemdNotifier(Map<String, String> environment) {
        socket = open(environment.getOrDefault("NOTIFY_SOCKET", ""));
        long pid = ProcessHandle.current().pid();
        boolean isWatched = NumberUtils.toLong(environment.get("WATCHDOG_PID"), pid) == pid;
        long timeoutUs = isWatched ? NumberUtils.toLong(environment.get("WATCHDOG_USEC")) : 0;
        periodNs = MICROSECONDS.toNanos(timeoutUs) / KEEP_ALIVES_PER_TIMEOUT;
    }

    private static @Nullable Predicate<byte[]> open(String name) {
        try {
            return name.isEmpty() ? null : HostOs.openNotifySocket(name);
        } catch (IOException failure) {
            LoggerFactory.getLogger("throng").warn("cannot use NOTIFY_SOCKET: {}", failure.getMessage());
            return null;
        }
    }

    /** Asks systemd to let the start go on through this wait. It never shortens the unit's own time limit. */
    void onStartDelayed(Duration wait) {
        if (socket != null) {
            send(("EXTEND_TIMEOUT_USEC=" + MICROSECONDS.convert(wait.plus(START_MARGIN))).getBytes(US_ASCII));
        }
    }

    /** Also starts the keep-alives. Neither supplier may allocate, since the heap may be full. */
    void onReady(LongSupplier watchdogRounds, BooleanSupplier isFailing) {
        if (socket == null) {
            return;
        }
        send(READY);
        if (periodNs > 0) {
            Thread.ofPlatform().name("throng-systemd").daemon().start(() -> keepAlive(watchdogRounds, isFailing));
        }
    }

    void onStopping() {
        isStopping = true;
        trySend(STOPPING);
    }

    private void keepAlive(LongSupplier watchdogRounds, BooleanSupplier isFailing) {
        long reportedRounds = -1;
        while (true) {
            long rounds = watchdogRounds.getAsLong();
            if ((rounds != reportedRounds || isStopping || isFailing.getAsBoolean()) && trySend(KEEP_ALIVE)) {
                reportedRounds = rounds;
            }
            LockSupport.parkNanos(periodNs);
        }
    }

    private void send(byte[] message) {
        for (int attempt = 1; !trySend(message); attempt++) {
            if (attempt == SEND_ATTEMPTS_MAX) {
                LoggerFactory.getLogger("throng").warn("nothing takes the messages that are sent to NOTIFY_SOCKET");
                break;
            }
            LockSupport.parkNanos(SEND_PAUSE_NS);
        }
    }

    private boolean trySend(byte[] message) {
        try {
            return socket != null && socket.test(message);
        } catch (OutOfMemoryError | IllegalStateException _) {
            // A native call allocates a little until it is compiled, and a full heap must not keep the saves waiting.
            return false;
        }
    }
}
