package dev.throng.internal.bench.compare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.internal.load.LoadRun;
import dev.throng.internal.load.plan.Timing;
import dev.throng.internal.report.Origin;
import dev.throng.internal.report.Run;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CompareTest {
    @Test
    void theTableGivesMediansAndPairsRunsByTheirRound() {
        var throng = new Score("Throng");
        var peer = new Score("Peer");
        throng.samples.addAll(List.of(sample(1, 10), sample(2, 40), sample(3, 20)));
        peer.samples.addAll(List.of(sample(1, 20), sample(3, 25)));

        assertThat(new Standings(Work.ECHO_UDP, List.of(throng, peer, new Score("Broken")), 3).table())
                .contains(
                        "| Throng | 3 of 3 | 20.0 (10.0–40.0) |  |",
                        "| Peer | 2 of 3 | 22.5 (20.0–25.0) | 0.65 (0.50–0.80) |",
                        "| Broken | 0 of 3 |\n");
    }

    @Test
    void cpuOutsideTheWindowIsNotCounted() {
        var trace = new CpuTrace();
        long[] usedMs = {0, 1000, 1250, 1500, 2500};
        for (int second = 0; second < usedMs.length; second++) {
            Duration used = Duration.ofMillis(usedMs[second]);
            trace.sampleIfDue(Instant.ofEpochSecond(second), () -> used);
        }
        assertThat(trace.cores(Instant.ofEpochMilli(500), Instant.ofEpochMilli(3500)))
                .isEqualTo(0.25);
    }

    /** A container may forbid io_uring. */
    @ParameterizedTest
    @EnumSource
    @Tag("full")
    void everyPeerEchoes(Work work, @TempDir Path folder) throws Exception {
        var out = new PrintWriter(Writer.nullWriter());
        var tournament = new Tournament(
                20,
                50,
                new Timing(Duration.ZERO, Duration.ofMillis(100), Duration.ofSeconds(20), null),
                1,
                folder,
                out,
                () -> false);
        Path floor = Floor.build(folder, out);
        assertThat(floor).isNotNull();
        for (Contender peer : work.contenders(20, floor)) {
            if (peer.name().startsWith("Throng")
                    || (peer.name().endsWith("io_uring") && !io.netty.channel.uring.IoUring.isAvailable())) {
                continue;
            }
            try (var entrant = new Entrant(peer, folder.resolve("log"))) {
                Run run = LoadRun.run(
                                tournament.planFor(work, entrant.awaitAddress()),
                                Origin.here(List.of(), "test"),
                                List.of(),
                                folder,
                                out,
                                () -> false)
                        .run();
                assertThat(run.counts().received()).as(peer.name()).isEqualTo(100);
            }
        }
    }

    private static Score.Sample sample(int round, double cpuUs) {
        return new Score.Sample(round, cpuUs, 1, 2, 3, 0);
    }
}
