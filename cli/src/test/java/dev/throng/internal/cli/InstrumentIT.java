package dev.throng.internal.cli;

import static dev.throng.internal.cli.Product.NATIVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.throng.internal.cli.command.ExitCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogReader;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** What a performance engineer relies on, through the launcher. */
@EnabledOnOs(OS.LINUX)
@Tag("slow")
class InstrumentIT {
    private static final String SERVE = "serve --max-clients 200 --port 0 --game ";

    @TempDir
    Path folder;

    private JsonNode summary(String name) throws IOException {
        return Product.readSummary(folder.resolve(name));
    }

    /** Two shards that shared a client id would replace each other's players, and fail. */
    @Test
    void threeGeneratorsMergeIntoOneRun() throws Exception {
        try (Product server = Product.start(NATIVE, SERVE + "ping")) {
            String load = "load 127.0.0.1:" + server.awaitPort()
                    + " --scenario ping --channel ordered --clients 10 --rate 10 --warmup 1s --duration 2s --timeout 20s --start-at "
                    + (Instant.now().getEpochSecond() + 12) + " --shard ";
            Path[] shards = {folder.resolve("1"), folder.resolve("2"), folder.resolve("3")};
            try (Product first = Product.start(NATIVE, load + "1/3 --out", shards[0]);
                    Product second = Product.start(NATIVE, load + "2/3 --out", shards[1]);
                    Product third = Product.start(NATIVE, load + "3/3 --out", shards[2])) {
                for (Product shard : List.of(first, second, third)) {
                    assumeTrue(shard.exitCode() != ExitCode.INVALID_RUN, "the machine is busy");
                    assertThat(shard.exitCode()).as(shard.output()).isZero();
                }
            }
            try (Product merge = Product.start(
                            NATIVE, "report --merge --out", folder.resolve("all"), shards[2], shards[0], shards[1]);
                    Product partial = Product.start(
                            NATIVE, "report --merge --out", folder.resolve("some"), shards[0], shards[2])) {
                assertThat(merge.exitCode()).as(merge.output()).isZero();
                assertThat(merge.output()).contains("1/3", "2/3", "3/3");
                assertThat(partial.exitCode()).isEqualTo(ExitCode.USAGE);
                assertThat(partial.output()).contains("no folder holds shard 2/3");
            }
            var expectedNs = new Histogram(3);
            for (Path shard : shards) {
                try (var log =
                        new HistogramLogReader(shard.resolve("latency.hlog").toFile())) {
                    for (Object interval; (interval = log.nextIntervalHistogram()) != null; ) {
                        expectedNs.add((Histogram) interval);
                    }
                }
            }
            JsonNode merged = summary("all");
            assertThat(Stream.of("/clients_connected", "/planned", "/received", "/latency_us/samples")
                            .map(key -> merged.at(key).asInt()))
                    .containsExactly(10, 200, 200, 200);
            assertThat(merged.at("/latency_us/p90").asDouble()).isEqualTo(expectedNs.getValueAtPercentile(90) / 1e3);
        }
    }

    @Test
    void aMissedThresholdExitsWithOneAndThePageHasTheServersLog() throws Exception {
        try (Product server = Product.start(NATIVE, SERVE + "tick-echo --log-dir", folder)) {
            Path scenario = Files.writeString(folder.resolve("ci.toml"), """
                    scenario = "echo"
                    warmup = "0s"
                    duration = "1s"
                    threshold = ["p90<5ms", "loss<50%"]
                    server-log = "."
                    out = "run"
                    """);
            try (Product load =
                    Product.start(NATIVE, "load 127.0.0.1:" + server.awaitPort() + " --scenario-file", scenario)) {
                int exitCode = load.exitCode();
                assertThat(exitCode)
                        .as(load.output())
                        .isEqualTo(summary("run").get("valid").asBoolean() ? ExitCode.FAILED : ExitCode.INVALID_RUN);
                assertThat(load.output()).contains("missed p90<5ms").doesNotContain("missed loss");
                assertThat(folder.resolve("run/report.html")).content().contains("Server ticks");
            }
        }
    }

    @Test
    void ctrlCGivesAPartialReport() throws Exception {
        try (Product server = Product.start(NATIVE, SERVE + "arena");
                Product load = Product.startInterruptible(
                        NATIVE,
                        "load 127.0.0.1:" + server.awaitPort()
                                + " --scenario gather --clients 20 --churn 2 --warmup 0s --duration 1h --out "
                                + folder.resolve("run"))) {
            load.awaitOutput("measure");
            load.signal("INT");

            assertThat(load.exitCode()).isEqualTo(ExitCode.FAILED);
            assertThat(summary("run").get("problems"))
                    .singleElement()
                    .asString()
                    .contains("interrupted");
            assertThat(summary("run").get("received").asInt()).isPositive();
            assertThat(folder.resolve("run/report.html")).content().contains("Partial");
        }
    }

    /** The live heap after 2 s of the window and after 20, which is 270,000 messages and 900 clients later. */
    @Test
    @Tag("full")
    void memoryStaysFlatOverARunTenTimesAsLong() throws Exception {
        try (Product server = Product.start(NATIVE, SERVE + "echo");
                Product load = Product.start(
                        NATIVE,
                        "load 127.0.0.1:" + server.awaitPort()
                                + " --scenario echo --rate 150 --churn 50 --warmup 0s --duration 1h --out",
                        folder)) {
            load.awaitOutput("(measure.*\\R.*){2}");
            long earlyBytes = load.liveHeapBytes();
            load.awaitOutput("^ *2\\d s +measure");
            long lateBytes = load.liveHeapBytes();

            System.out.printf("the generator's live heap: %,d bytes, and then %,d%n", earlyBytes, lateBytes);
            assertThat(lateBytes - earlyBytes)
                    .as("a long for each message would be 2,160,000 bytes")
                    .isLessThan(2_000_000);
        }
    }
}
