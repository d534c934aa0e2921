package dev.throng.internal.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@link TunedGame} admits its bots only if its settings have reached the world, and their user data the tokens. */
@Tag("full")
class GameSettingsIT {
    private static final Map<String, String> TREES = Map.of("THRONG_TREES", "12");

    @TempDir
    Path folder;

    @Test
    void aDemosResultHasThePresetAndTheSettingsButNoSecret() throws Exception {
        Path results = folder.resolve("results");
        String command =
                "demo --game tuned --preset forest --door-password hunter2 --clients 3 --warmup 2s --duration 2s --out "
                        + results + " --class-path";
        try (Product demo = Product.start(TREES, command, classPath())) {
            demo.exitCode();

            assertThat(demo.output()).doesNotContain("hunter2");
        }
        JsonNode summary = Product.readSummary(results);

        assertThat(summary.at("/server/settings/preset").asText()).isEqualTo("forest");
        assertThat(summary.at("/server/settings/game.trees").asText()).isEqualTo("12");
        assertThat(summary.at("/server/settings/game.door-password").asText()).isEqualTo("(hidden)");
        assertThat(summary.findValue("received").asLong()).isPositive();
        try (Stream<Path> files = Files.walk(results)) {
            assertThat(files.filter(Files::isRegularFile))
                    .allSatisfy(file -> assertThat(file).content(ISO_8859_1).doesNotContain("hunter2"));
        }
    }

    @Test
    void aClustersServersGetTheSettings() throws Exception {
        String command =
                "cluster --game tuned --servers 2 --clients 3 --duration 5s --door-password hunter2 --class-path";
        try (Product cluster = Product.start(TREES, command, classPath())) {
            assertThat(cluster.exitCode()).as(cluster.output()).isZero();
            assertThat(cluster.output()).contains("3 bots are playing");
        }
    }

    @Test
    void aSecretIsBlankedInTheLog() throws Exception {
        String command = "serve --game tuned --port 0 --max-clients 10 --trees 0 --door-password hunter2 --class-path";
        try (Product server = Product.start(Product.NATIVE, command, classPath())) {
            server.awaitOutput("no trees hide the password \\(secret\\)");

            assertThat(server.output()).doesNotContain("hunter2");
        }
    }

    private Path classPath() throws IOException {
        return Path.of(
                TunedGame.install(folder) + File.pathSeparator + Product.ROOT.resolve("cli/target/test-classes"));
    }
}
