package dev.throng.internal.cli;

import static dev.throng.internal.cli.Product.NATIVE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.throng.internal.cli.command.ExitCode;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class ImpairIT {
    private static final String SERVE = "serve --max-clients 200 --port 0 --game ";

    @TempDir
    Path folder;

    private static Product impair(Product server, String flags) throws IOException, InterruptedException {
        return Product.start(NATIVE, "impair 127.0.0.1:" + server.awaitPort() + " --port 0 --max-clients 200 " + flags);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aLoadReadsTheDelayAndTheLossThatWereAskedFor() throws Exception {
        try (Product server = Product.start(NATIVE, SERVE + "echo");
                Product relay = impair(server, "--delay 50ms --loss 2% --seed 1");
                Product load = Product.start(
                        NATIVE,
                        "load 127.0.0.1:" + relay.awaitPort()
                                + " --scenario echo --clients 100 --rate 25 --warmup 500ms --duration 1.6s --timeout 500ms --out",
                        folder)) {
            assertThat(load.exitCode()).as(load.output()).isIn(ExitCode.OK, ExitCode.INVALID_RUN);
            JsonNode summary = Product.readSummary(folder);
            double p50Ms = summary.at("/latency_us/p50").asDouble() / 1000;
            double loss = summary.get("lost").asDouble() / summary.get("sent").asDouble();
            System.out.printf("50 ms and 2%% read as %.2f ms and %.2f%%%n", p50Ms, 100 * loss);

            // The bounds leave room for a busy machine, and none for a figure that is halved or doubled.
            assertThat(p50Ms).isGreaterThanOrEqualTo(49.9);
            assertThat(loss).isGreaterThan(0.013);
            if (load.exitCode() == ExitCode.OK) {
                assertThat(p50Ms).isLessThan(70);
                assertThat(loss).isLessThan(0.03);
            }
            relay.signal("TERM");
            assertThat(relay.exitCode()).isZero();
            assertThat(relay.output())
                    .contains("round-trip-delay=50ms", "round-trip-loss=2%")
                    .containsPattern("down: received=\\d+ duplicated=0 forwarded=\\d+ dropped=\\d+ \\{loss=")
                    .endsWith("stopped\n");
        }
    }

    @Test
    void anEncryptedGameWorksThroughAProfileThatFlagsOverride() throws Exception {
        try (Product server = Product.start(NATIVE, SERVE + "ping");
                Product relay = impair(server, "--profile mobile --delay 30ms --loss 0 --burst 0 --reorder 0")) {
            String hint = relay.awaitOutput("--token-address \\S+\\s").group().strip();
            assertThat(relay.output()).contains("round-trip-delay=30ms round-trip-jitter=40ms round-trip-loss=0% ");
            Product.assertLosesNothing(
                    NATIVE,
                    "load 127.0.0.1:" + relay.awaitPort() + " --scenario ping --warmup 0s --duration 500ms " + hint,
                    10,
                    50,
                    folder);
        }
    }

    @Test
    void encryptedClientsDropPacketsWithNoRelay() throws Exception {
        try (Product server = Product.start(NATIVE, SERVE + "ping");
                Product load = Product.start(
                        NATIVE,
                        "load 127.0.0.1:" + server.awaitPort()
                                + " --scenario ping --channel unreliable --packet-loss 15% --clients 100 --rate 10"
                                + " --warmup 0s --duration 2s --out",
                        folder)) {
            assertThat(load.exitCode()).as(load.output()).isIn(ExitCode.OK, ExitCode.INVALID_RUN);
            JsonNode summary = Product.readSummary(folder);
            double loss = summary.get("lost").asDouble() / summary.get("sent").asDouble();

            assertThat(loss).isGreaterThan(0.1);
            if (load.exitCode() == ExitCode.OK) {
                assertThat(loss).isLessThan(0.2);
            }
        }
    }

    @Test
    void botsLoseNoInputToSingleLossesAndOwnUpToThoseThatAGameSkips() throws Exception {
        try (Product server = Product.start(NATIVE, SERVE + "arena");
                Product relay = impair(server, "--loss 20% --direction up --seed 1")) {
            String bots = " --scenario arena --warmup 0s --duration 1s";
            Product.assertLosesNothing(
                    NATIVE,
                    "load 127.0.0.1:" + relay.awaitPort() + bots + " --token-address 127.0.0.1:" + server.awaitPort(),
                    30,
                    600,
                    folder);

            // Sixty inputs at once are more than a player's buffer holds.
            Product.assertLosesOnlySkippedInputs(
                    NATIVE,
                    "load 127.0.0.1:" + server.awaitPort() + bots.replace("1s", "3s")
                            + " --shape bursts --burst-period 3s --threshold loss<=100%",
                    1,
                    60,
                    folder);
            assertThat(Product.readSummary(folder).get("skipped").asInt()).isGreaterThan(20);
        }
    }
}
