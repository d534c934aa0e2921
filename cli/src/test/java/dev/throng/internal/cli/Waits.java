package dev.throng.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;

/** Waits for real processes, long enough that only a fault makes the time run out. */
final class Waits {
    private static final Duration TIMEOUT = Duration.ofSeconds(Integer.getInteger("throng.patience", 120));
    private static final Duration POLL = Duration.ofMillis(250);

    interface Check {
        void run() throws Exception;
    }

    private Waits() {}

    static void until(String what, Callable<Boolean> isDone) throws Exception {
        untilPasses(() -> assertThat(isDone.call()).as(what).isTrue());
    }

    /** Repeats a check while it fails or a process does not answer it, and throws the last failure. */
    static void untilPasses(Check check) throws Exception {
        for (long endNs = System.nanoTime() + TIMEOUT.toNanos(); ; Thread.sleep(POLL)) {
            try {
                check.run();
                return;
            } catch (AssertionError | IOException failure) {
                if (System.nanoTime() - endNs > 0) {
                    throw failure;
                }
            }
        }
    }
}
