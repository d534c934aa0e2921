package dev.throng.internal.cli;

import static dev.throng.internal.cli.Product.NATIVE;
import static dev.throng.internal.cli.Product.ROOT;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The realm's Godot client against a real server. playthrough.gd presses its keys, and prints what it shows. */
@Tag("full")
class RealmClientIT {
    private static final Path PROJECT = ROOT.resolve("clients/godot");
    private static final String AUTOLOAD = "\n[autoload]\n\nPlaythrough=\"*res://playthrough/playthrough.gd\"\n";

    /** Debian's release template prints this as it frees any container, even in a project with no script. */
    private static final String TEMPLATE_ERROR =
            "ERROR: Attempt to disconnect a nonexistent connection .* callable: ''";

    @TempDir
    Path folder;

    @Test
    void itsGeneratedClassesAreCurrent() throws Exception {
        try (Product generate = Product.start(NATIVE, "generate --game realm --lang gdscript --out", folder)) {
            generate.awaitSuccess();
        }

        assertThat(PROJECT.resolve("realm/realm_client.gd"))
                .as("run ./throng generate --game realm --lang gdscript --out clients/godot/realm")
                .hasSameBinaryContentAs(folder.resolve("realm_client.gd"));
    }

    /** The two play at once, since a playthrough mostly waits for the game's own clock. */
    @Test
    @Timeout(600)
    void playsFromItsSourcesAndAsAnExportedGame() throws Exception {
        try (Product server = Product.start(
                NATIVE,
                "serve --game realm --land-extent 20 --nodes 100 --monsters 5 --port 0 --admin-port 0"
                        + " --max-clients 9 --io-threads 1")) {
            Godot godot = copyProject();
            godot.export();
            URI admin = server.awaitAdmin();
            String tokenUrl = admin.resolve("dev-login").toString();
            try (Product fromSources = godot.start("--", tokenUrl)) {
                awaitLine(fromSources, "overhead: godot1");
                try (Product exported = godot.startExported("--", tokenUrl)) {
                    awaitLine(fromSources, "waiting to be kicked");
                    awaitLine(exported, "waiting to be kicked");
                    kickEveryone(admin, "[b]Closed[/b] for repairs");

                    assertPlayed(fromSources, "godot1");
                    assertPlayed(exported, "godot2");
                }
            }
        }
    }

    private static void assertPlayed(Product client, String name) throws Exception {
        awaitLine(client, "back as " + name);
        String output = client.awaitSuccess().replaceAll(TEMPLATE_ERROR, "");
        assertThat(output).doesNotContain("ERROR", "WARNING", "\nchat: Notice:");
        assertThat(output.lines())
                .contains(
                        "status: Connecting...",
                        "overhead: " + name,
                        "popup: 25",
                        "popup: +1 Wood",
                        "chat: %1$s: [b]Grüße[/b] from %1$s".formatted(name),
                        "chat: From " + name + ": [img]x[/img] & 100%s",
                        "chat: %1$s: one lineNotice: from %1$s".formatted(name),
                        "chat: Failed: nobody has that name",
                        "chat: Failed: that is longer than 200 bytes",
                        "status: Not connected: [b]Closed[/b] for repairs | Press R to connect again");
        assertThat(output)
                .containsPattern("health bar: (\\d\\d) of \\1\n")
                .containsPattern("popup: \\+1 (Pelt|Potion), \\+\\d gold")
                .containsPattern("inventory: 1(0[1-9]|[1-9]\\d) gold, \\d Potion, (\\d Pelt, )?\\d Wood");
        Matcher walk = awaitLine(client, "walked (\\d+) m, corrected by (\\S+) m and 0 stamina");
        assertThat(Integer.parseInt(walk.group(1))).as(output).isGreaterThan(30);
        assertThat(Double.parseDouble(walk.group(2))).as(output).isLessThan(0.1);
    }

    /** Godot runs on after a script's error, so the wait ends there too. */
    private static Matcher awaitLine(Product client, String regex) throws Exception {
        Matcher line = client.awaitOutput("^" + regex + "$|ERROR");
        assertThat(line.group()).as(client.output()).doesNotContain("ERROR");
        return line;
    }

    private Godot copyProject() throws Exception {
        var godot = new Godot(folder, "");
        String settings = Files.readString(PROJECT.resolve("project.godot"))
                .replace("[application]\n", "[application]\n\nrun/flush_stdout_on_print=true\n");
        Files.writeString(godot.project.resolve("project.godot"), settings + AUTOLOAD);
        Godot.copyTree(PROJECT.resolve("realm"), godot.project.resolve("realm"));
        Godot.copyTree(PROJECT.resolve("tests/realm"), godot.project.resolve("playthrough"));
        return godot;
    }

    private static void kickEveryone(URI admin, String reason) throws Exception {
        try (HttpClient http = HttpClient.newHttpClient()) {
            String players = http.send(
                            HttpRequest.newBuilder(admin.resolve("players")).build(),
                            HttpResponse.BodyHandlers.ofString())
                    .body();
            for (JsonNode player : new ObjectMapper().readTree(players).get("players")) {
                HttpRequest kick = HttpRequest.newBuilder(admin.resolve("players/" + player.get("id") + "/kick"))
                        .POST(HttpRequest.BodyPublishers.ofString(reason))
                        .build();
                HttpResponse<String> response = http.send(kick, HttpResponse.BodyHandlers.ofString());
                assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
            }
        }
    }
}
