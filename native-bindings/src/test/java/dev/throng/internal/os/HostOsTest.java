package dev.throng.internal.os;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.throng.internal.base.SetupException;
import dev.throng.internal.io.DriverSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class HostOsTest {
    @Test
    @EnabledOnOs({OS.LINUX, OS.WINDOWS})
    void pinsAThreadToAnAllowedProcessorAndNoOther() throws Exception {
        int last = HostOs.allowedProcessors().getLast();
        var seen = new CompletableFuture<List<Integer>>();
        Thread.ofPlatform()
                .start(() -> seen.complete(
                        HostOs.tryPin(last) && !HostOs.tryPin(1023) ? HostOs.allowedProcessors() : List.of()));

        assertThat(seen.get()).containsExactly(last);
    }

    @Test
    void aSleeperSleeps() {
        int sleepCount = 0;
        try (PreciseSleeper sleeper = PreciseSleeper.open()) {
            for (long endNs = System.nanoTime() + MILLISECONDS.toNanos(100);
                    System.nanoTime() - endNs < 0;
                    sleepCount++) {
                sleeper.sleep(MILLISECONDS.toNanos(10));
            }
        }
        assertThat(sleepCount).isBetween(1, 15);
    }

    @Test
    void aDriverThatThisOsLacksIsRefusedWithTheChoices() {
        DriverKind foreign = HostOs.CURRENT == HostOs.WINDOWS ? DriverKind.EPOLL : DriverKind.IOCP;
        assertThatThrownBy(() -> foreign.open(1, DriverSettings.withSystemBuffers(1)))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("nio");
    }

    @Test
    void aNapEndsInTimeToReadWhatCameAMillisecondBeforeItIsNeeded() {
        assertThat(PacketBatchingDelay.lengthNs(50_000_000)).isEqualTo(2_000_000);
        for (long untilNs = 1_000_000; untilNs < 5_000_000; untilNs += 50_000) {
            long leftNs = untilNs;
            while (leftNs >= 1_000_000) {
                leftNs -= PacketBatchingDelay.lengthNs(leftNs);
            }
            assertThat(leftNs).isBetween(900_000L, 999_999L);
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aPunctualThreadsPriorityIsItsOwn() throws Exception {
        int usual = niceness();
        var seen = new CompletableFuture<List<Integer>>();
        Thread.ofPlatform().start(() -> {
            HostOs.bePunctual();
            int own = niceness();
            Thread.ofPlatform().start(() -> seen.complete(List.of(own, niceness())));
        });

        assertThat(seen.get().getLast()).isEqualTo(usual);
        assertThat(seen.get().getFirst()).isIn(usual == 0 && mayRaisePriority() ? List.of(-15) : List.of(-15, usual));
        assertThat(niceness()).isEqualTo(usual);
    }

    private static int niceness() {
        try {
            String stat = Files.readString(Path.of("/proc/thread-self/stat"));
            return Integer.parseInt(stat.substring(stat.lastIndexOf(')')).split(" ", -1)[17]);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Whether nice(1) can, which tells of capabilities and limits alike. */
    private static boolean mayRaisePriority() throws IOException {
        Process nice = new ProcessBuilder("nice", "-n", "-15", "nice").start();
        return "-15".equals(nice.inputReader().readLine());
    }
}
