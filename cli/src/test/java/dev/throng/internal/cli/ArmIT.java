package dev.throng.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The server on Linux for aarch64, under qemu-user, against a bot on this machine. */
@Tag("full")
class ArmIT {
    /** Under emulation, C1 alone takes less CPU than the interpreter alone. */
    private static final String JAVA_OPTIONS = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

    @TempDir
    Path folder;

    @Test
    @Timeout(600)
    void aBotPlaysTheArenaWithTheNativeCipherAndIsSaved() throws Exception {
        String java = Product.ROOT.resolve(".ci/engines/bin/java-arm").toString();
        var arm = Map.of("THRONG_JAVA", java, "THRONG_JAVA_OPTS", JAVA_OPTIONS);
        String serve = "serve --game arena --port 0 --max-clients 9 --io-threads 1 --stall-timeout 300s --data-dir";
        try (Product server = Product.start(arm, serve, folder.resolve("data"))) {
            int port = server.awaitPort();
            assertThat(server.output()).contains("io=epoll ", "cipher=libsodium");
            // The first login loads so many classes that it may time out.
            Waits.untilPasses(() -> assertABotPlays(port));

            server.signal("TERM");
            server.awaitSuccess();
        }
        String database = folder.resolve("data/throng.db").toString();
        String query = "SELECT count(*) FROM throng_saves WHERE length(data) > 0";
        try (var sqlite = new Product(Product.NATIVE, List.of("sqlite3", database, query))) {
            assertThat(Integer.parseInt(sqlite.awaitSuccess().strip())).isPositive();
        }
    }

    private void assertABotPlays(int port) throws Exception {
        Path out = Files.createTempDirectory(folder, "run");
        String load = "load 127.0.0.1:" + port + " --scenario arena --clients 1 --warmup 1s --duration 1s --out";
        try (Product bot = Product.start(Product.NATIVE, load, out)) {
            bot.exitCode();
            assertThat(out.resolve("summary.json")).as(bot.output()).exists();
            JsonNode summary = Product.readSummary(out);
            assertThat(summary.get("received").asInt()).as(bot.output()).isPositive();
        }
    }
}
