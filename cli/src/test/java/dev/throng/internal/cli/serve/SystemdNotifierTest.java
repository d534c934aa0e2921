package dev.throng.internal.cli.serve;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class SystemdNotifierTest {
    private final Semaphore allowedChecks = new Semaphore(0);
    private final Semaphore begunChecks = new Semaphore(0);
    private final AtomicLong rounds = new AtomicLong();

    /** Holds the notifier's thread at the start of each check, until the test lets it go on. */
    private long roundsOnceAllowed() {
        begunChecks.release();
        allowedChecks.acquireUninterruptibly();
        return rounds.get();
    }

    private int keepAlivesInThreeChecks(NotifyReceiver systemd) throws InterruptedException {
        allowedChecks.release(3);
        begunChecks.acquire(3);
        int count = 0;
        while ("WATCHDOG=1".equals(systemd.poll())) {
            count++;
        }
        return count;
    }

    @Test
    void keepAlivesNeedTheWatchdogsProgressUntilAFailureOrAStop() throws Exception {
        String name = "@throng-" + UUID.randomUUID();
        var isFailing = new AtomicBoolean();
        try (var systemd = new NotifyReceiver(name)) {
            var notifier = new SystemdNotifier(Map.of("NOTIFY_SOCKET", name, "WATCHDOG_USEC", "4000"));
            notifier.onReady(this::roundsOnceAllowed, isFailing::get);
            begunChecks.acquire();
            assertThat(systemd.poll()).isEqualTo("READY=1");
            assertThat(keepAlivesInThreeChecks(systemd)).isOne();
            assertThat(keepAlivesInThreeChecks(systemd)).isZero();

            rounds.incrementAndGet();
            assertThat(keepAlivesInThreeChecks(systemd)).isOne();

            isFailing.set(true);
            assertThat(keepAlivesInThreeChecks(systemd)).isEqualTo(3);

            isFailing.set(false);
            notifier.onStopping();
            assertThat(systemd.poll()).isEqualTo("STOPPING=1");
            assertThat(keepAlivesInThreeChecks(systemd)).isEqualTo(3);
        }
    }
}
