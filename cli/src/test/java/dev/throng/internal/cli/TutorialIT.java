package dev.throng.internal.cli;

import static dev.throng.internal.cli.Product.NATIVE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.throng.client.ClientListener;
import dev.throng.client.GameClient;
import dev.throng.client.RemoteEntity;
import dev.throng.examples.arena.ArenaSchema;
import dev.throng.internal.cli.command.ExitCode;
import dev.throng.token.ServerKey;
import dev.throng.token.TokenMinter;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Follows docs/start/tutorial.md, and plays the arena over real sockets. */
@EnabledOnOs(OS.LINUX)
class TutorialIT {
    @TempDir
    Path folder;

    private Product shell(String script) throws IOException {
        var environment = Map.of("PATH", Tutorial.PATH);
        return new Product(environment, List.of("sh", "-ec", "cd \"$0\"\n" + script, folder.toString()));
    }

    private void buildCoins() throws Exception {
        for (String name : List.of("Coins", "Collectors", "CoinsCheck")) {
            Files.writeString(folder.resolve(name + ".java"), Tutorial.blockWith("class " + name + " "));
        }
        try (Product build = shell(Tutorial.blockWith("throng javac") + Tutorial.blockWith("mkdir"))) {
            assertThat(build.awaitSuccess()).contains("coins after a restart");
        }
    }

    private Product serveCoins() throws IOException {
        return shell("exec " + Tutorial.blockWith("serve --game coins").strip()
                + " --port 0 --max-clients 50 --data-dir saves");
    }

    private static String loadCommand(String flag, Product server) throws Exception {
        return "exec " + Tutorial.blockWith(flag).strip().replace("7777", "" + server.awaitPort());
    }

    @Test
    void fromAnEmptyFolderToAGameWithItsOwnBot() throws Exception {
        assertThat(Tutorial.blockWith("class Coins ").lines().count()).isLessThanOrEqualTo(60);
        buildCoins();

        // The threshold is widened to the timeout, since the machine may be busy.
        try (Product server = serveCoins();
                Product bots = shell(loadCommand("--clients 50", server).replace("100ms", "20s")
                        + " --warmup 1s --duration 1s --timeout 20s --out result")) {
            assertThat(bots.exitCode()).as(bots.output()).isIn(ExitCode.OK, ExitCode.INVALID_RUN);
            JsonNode summary = new ObjectMapper()
                    .readTree(folder.resolve("result/summary.json").toFile());
            int planned = 1000 - summary.at("/generator_pauses/withheld").asInt();
            assertThat(bots.output()).contains(String.format(Locale.ROOT, "sent %,d of %,d planned", planned, planned));
            assertThat(summary.get("lost").asInt()).as(bots.output()).isLessThanOrEqualTo(100);
        }
    }

    @Test
    @Tag("slow")
    void theBotKeepsItsCoinsThroughARestart() throws Exception {
        buildCoins();
        for (String purse : List.of("0", "[1-9]\\d*")) {
            try (Product server = serveCoins();
                    Product bot = shell(loadCommand("--first-client-id", server) + " --warmup 0s --duration 3s")) {
                bot.exitCode();
                assertThat(bot.output()).containsPattern("the first bot starts with " + purse + " coins");
                server.signal("TERM");
                server.awaitSuccess();
            }
        }
    }

    @Test
    @Tag("slow")
    void theManualsBellIsAskedForHeardAndSaved() throws Exception {
        List<String> blocks = Product.codeBlocks("docs/game/worlds.md").stream()
                .dropWhile(block -> !block.contains("class Bells"))
                .toList();
        Files.writeString(folder.resolve("Bells.java"), blocks.get(0));
        Files.writeString(folder.resolve("Ringers.java"), """
                import dev.throng.client.*;
                public final class Ringers implements BotProvider, Bot {
                    public String name() { return "ringers"; }
                    public Bot create(int index, java.util.random.RandomGenerator random) { return this; }
                    public void onTick(Mirror world) {}
                """ + blocks.get(1) + "}");

        try (Product server = shell("""
                mkdir -p META-INF/services
                echo Bells > META-INF/services/dev.throng.game.GameProvider
                echo Ringers > META-INF/services/dev.throng.client.BotProvider
                throng javac *.java
                exec throng serve --class-path . --port 0 --max-clients 9
                """)) {
            String load = "exec throng load 127.0.0.1:" + server.awaitPort()
                    + " --scenario ringers --class-path . --clients 1 --first-client-id 7 --warmup 0s --duration 1s";
            for (int visit = 1; visit <= 2; visit++) {
                try (Product bot = shell(load)) {
                    bot.exitCode();
                    assertThat(bot.output()).contains("ring number " + visit, "heard ring " + visit);
                }
            }
        }
    }

    @Test
    @Tag("slow")
    void botsAndAJavaClientShareTheArenaOnBothTransports() throws Exception {
        Path key = folder.resolve("key");
        ServerKey.generate().writeNew(key);
        try (Product server = Product.start(
                NATIVE,
                "serve --game arena --preset phoenix --port 0 --max-clients 50 --clock-skew 0s --key-file",
                key)) {
            var address = new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), server.awaitPort());
            var minter = new TokenMinter(ServerKey.read(key), 0, List.of(address));
            var names = new HashSet<String>();
            ClientListener listener = new ClientListener() {
                @Override
                public void onEnter(RemoteEntity entity) {
                    names.add(entity.is(ArenaSchema.SHIP) ? entity.get(ArenaSchema.NAME) : entity.typeName());
                }
            };
            try (GameClient client = GameClient.builder(() -> minter.mint(1, "Ada".getBytes(UTF_8)))
                    .start()) {
                while (!names.contains("Ada")) {
                    client.poll(listener, Duration.ofSeconds(1));
                }
                Product.assertLosesNothing(
                        NATIVE,
                        "load 127.0.0.1:" + address.getPort()
                                + " --scenario phoenix --transport tcp --warmup 1s --duration 1s --key-file " + key,
                        20,
                        400,
                        folder);
                client.poll(listener);

                assertThat(names).contains("bullet", "drone", "crate").hasSize(4 + 20);
            }
            assertThat(server.output()).doesNotContain("threw");
        }
    }
}
