package dev.throng.internal.server.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.throng.internal.base.SetupException;
import dev.throng.internal.server.tick.TickTimes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class ServerLogTest {
    private final TickTimes first = new TickTimes();
    private final TickTimes second = new TickTimes();

    @TempDir
    Path folder;

    private List<Histogram> histograms(String tag) throws IOException {
        List<Histogram> found = new ArrayList<>();
        try (var reader = new HistogramLogReader(folder.resolve("server.hlog").toFile())) {
            while (reader.nextIntervalHistogram() instanceof Histogram histogram) {
                if (histogram.getTag().equals(tag)) {
                    found.add(histogram);
                }
            }
        }
        return found;
    }

    private List<String> rows(String name) throws IOException {
        return Files.readAllLines(folder.resolve(name));
    }

    @Test
    void eachRecordHoldsOnlyItsOwnSecondAndCanBeReadAtOnce() throws IOException {
        long startMs = System.currentTimeMillis();
        try (ServerLog log = ServerLog.open(folder, List.of(first, second), true)) {
            first.record(50_000, 2_000_000);
            second.record(70_000, 3_000_000);
            log.record(7, Map.of("kernel_drop", 5L, "bad_tag", 1L, "replayed", 2L));
            first.record(50_000, 9_000_000);
            log.record(8, Map.of("kernel_drop", 5L, "bad_tag", 11L, "replayed", 2L));

            List<Histogram> ticks = histograms("tick");
            assertThat(ticks).extracting(Histogram::getTotalCount).containsExactly(2L, 1L);
            assertThat(ticks.getFirst().getMaxValue()).isCloseTo(3_000_000, withinPercentage(1));
            assertThat(ticks.getLast().getMinValue()).isCloseTo(9_000_000, withinPercentage(1));
            assertThat(ticks.getLast().getEndTimeStamp()).isBetween(startMs - 2, System.currentTimeMillis() + 2);
            assertThat(histograms("tick_lateness").getFirst().getMaxValue()).isCloseTo(70_000, withinPercentage(1));
            assertThat(Files.readString(folder.resolve("server.hlog"))).contains("#[StartTime: ", "#[BaseTime: ");
            assertThat(rows("server.csv"))
                    .satisfiesExactly(
                            row -> assertThat(row)
                                    .isEqualTo("time_ms,clients,kernel_drops,other_drops,cpu_cores,heap_bytes"),
                            row -> assertThat(row).matches("\\d{13},7,5,3,\\d+\\.\\d{3},\\d{6,}"),
                            row -> assertThat(row).matches("\\d{13},8,0,10,\\d+\\.\\d{3},\\d{6,}"));
        }
    }

    @Test
    void kernelDropsThatNobodyCountsAreNotAZero() throws IOException {
        try (ServerLog log = ServerLog.open(folder, List.of(), false)) {
            log.record(7, Map.of("bad_tag", 1L));
            assertThat(rows("server.csv").getLast()).matches("\\d{13},7,,1,.*");
        }
    }

    @Test
    void takingTheRecentTicksLeavesTheTotals() {
        first.record(1000, 1000);
        first.moveRecentTo(TickTimes.newHistogramNs(), TickTimes.newHistogramNs());
        Histogram durationUs = TickTimes.newHistogram();
        first.addTo(TickTimes.newHistogram(), durationUs);
        assertThat(durationUs.getTotalCount()).isOne();
    }

    @Test
    @Timeout(30)
    void aRealCollectionIsLogged() throws Exception {
        try (ServerLog log = ServerLog.open(folder, List.of(), true)) {
            System.gc();
            while (histograms("gc_pause").isEmpty()) {
                Thread.sleep(10);
                log.record(0, Map.of());
            }
            assertThat(histograms("gc_pause").getFirst().getTotalCount()).isPositive();
            assertThat(histograms("tick")).isEmpty();
        }
    }

    @Test
    void aConcurrentCycleIsNoPause() {
        try (var pauses = new GcPauses()) {
            pauses.onCollection("end of GC cycle", 900);
            pauses.onCollection("end of GC pause", 1);
            pauses.onCollection("end of concurrent GC pause", 4);
            Histogram pausesNs = pauses.takeRecentNs();
            assertThat(pausesNs.getTotalCount()).isEqualTo(2);
            assertThat(pausesNs.getMaxValue()).isCloseTo(4_000_000, withinPercentage(1));
        }
    }

    @Test
    void earlierLogsAreKeptUnderNumbers() throws IOException {
        for (int run = 1; run <= 3; run++) {
            try (ServerLog log = ServerLog.open(folder, List.of(), true)) {
                log.record(run, Map.of());
            }
        }
        assertThat(rows("server.1.csv").getLast()).matches("\\d+,1,.*");
        assertThat(rows("server.2.csv").getLast()).matches("\\d+,2,.*");
        assertThat(rows("server.csv").getLast()).matches("\\d+,3,.*");
        assertThat(folder.resolve("server.2.hlog")).isNotEmptyFile();
    }

    @Test
    void aFolderInUseOrAFileIsRefused() {
        try (ServerLog _ = ServerLog.open(folder, List.of(), true)) {
            assertThatThrownBy(() -> ServerLog.open(folder, List.of(), true))
                    .isInstanceOf(SetupException.class)
                    .hasMessageContaining("another server");
            assertThatThrownBy(() -> ServerLog.open(folder.resolve("server.hlog"), List.of(), true))
                    .isInstanceOf(SetupException.class)
                    .hasMessageContaining("a file of that name exists");
        }
    }

    @Test
    void atItsLimitTheLogEndsOnAWholeLine() throws IOException {
        try (ServerLog log = ServerLog.open(folder, List.of(first), true, 2000)) {
            for (int i = 0; i < 100; i++) {
                first.record(1000, 1000);
                log.record(0, Map.of());
            }
        }
        assertThat(Files.size(folder.resolve("server.hlog")) + Files.size(folder.resolve("server.csv")))
                .isBetween(1500L, 2000L);
        assertThat(histograms("tick")).hasSize(rows("server.csv").size() - 1);
    }
}
