package dev.throng.internal.cli;

import static dev.throng.internal.cli.Product.NATIVE;
import static dev.throng.internal.cli.Product.ROOT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.internal.cli.generate.KindsGame;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One generated client plays against its own game, then a grown and reordered one, and then a mismatched one. */
@Tag("full")
class GenerateIT {
    private static final Path PROGRAMS = ROOT.resolve("cli/src/test/resources/generate");
    private static final List<String> PLAYED =
            List.of("world", "node", "event", "reply", "ready", "refused: no", "avatar", "input");
    private static final List<Product> SERVERS = new ArrayList<>();

    @TempDir
    static Path shared;

    @TempDir
    Path folder;

    @BeforeAll
    static void serve() throws IOException {
        Path classPath = Path.of(KindsGame.install(shared));
        for (String preset : List.of("", " --preset grown", " --preset mismatched")) {
            SERVERS.add(Product.start(NATIVE, "serve --port 0 --io-threads 1" + preset + " --class-path", classPath));
        }
    }

    @AfterAll
    static void stop() throws IOException {
        for (Product server : SERVERS) {
            server.close();
        }
    }

    @Test
    void cPlays() throws Exception {
        generate("c", folder);
        String library = Natives.build(Natives.LINUX).toString();
        List<String> command = new ArrayList<>(List.of(folder.resolve("play").toString()));
        List<String> flags = List.of("-D_XOPEN_SOURCE=700", "-fsanitize=address,undefined", "-I" + folder);
        List<String> files = List.of(
                PROGRAMS.resolve("play_kinds.c").toString(),
                "-o" + command.getFirst(),
                "-L" + library,
                "-Wl,-rpath," + library,
                "-lthrong");
        try (Product compile = CCompilers.start(CCompilers.C11, flags, files)) {
            compile.awaitSuccess();
        }
        for (Product server : SERVERS) {
            command.add(fetchToken(server, folder.resolve("token" + command.size())));
        }

        try (var play = new Product(NATIVE, command)) {
            assertPlayed(play.awaitSuccess(), PLAYED);
        }
    }

    @Test
    void theManualsCCompilesAndAMisspeltOrMistypedFieldDoesNot() throws Exception {
        generate("c", folder, "--game", "realm");
        String example = exampleWith("realm_client_poll");

        for (List<String> compiler : List.of(CCompilers.C11, CCompilers.CXX11)) {
            assertThat(errorsOf(compiler, example)).isEmpty();
            assertThat(errorsOf(compiler, example.replace("get_gold", "get_glod")))
                    .contains("error", "get_glod");
            assertThat(errorsOf(compiler, example.replace("hero_entity_get_gold", "spoils_entity_get_gold")))
                    .contains("error", "spoils_entity_get_gold");
        }
    }

    @Test
    void gdScriptPlaysAndTheManualsCompilesAndAMisspeltNameDoesNot() throws Exception {
        var godot = new Godot(folder, exampleWith("[debug]"));
        generate("gdscript", godot.project);
        generate("gdscript", godot.project, "--game", "realm");
        Files.copy(PROGRAMS.resolve("play_kinds.gd"), godot.project.resolve("play.gd"));
        godot.importProject();
        List<String> command = new ArrayList<>(List.of("--script", "play.gd", "--"));
        for (Product server : SERVERS) {
            command.add(loginOf(server).toString());
        }

        try (Product play = godot.start(command.toArray(String[]::new))) {
            // A script that fails an assertion stops, and the game goes on.
            play.awaitOutput("SCRIPT ERROR.*\\n.*\\n|^ended 17");
            assertThat(play.output()).doesNotContain("SCRIPT ERROR");
            assertPlayed(
                    play.awaitSuccess(),
                    Stream.concat(PLAYED.stream(), Stream.of("node left")).toList());
        }
        String example = exampleWith("RealmClient");
        assertThat(errorsOf(godot, example)).isEmpty();
        assertThat(errorsOf(godot, example.replace("hero.gold", "hero.glod"))).contains("\"glod\"");
        assertThat(errorsOf(godot, example.replace("request_browse", "request_brose")))
                .contains("request_brose");
    }

    private static void assertPlayed(String output, List<String> steps) {
        String[] connections = output.split("(?m)^ended ", -1);
        assertThat(connections).as(output).hasSize(4);
        assertThat(connections[0].lines()).as(output).containsAll(steps);
        assertThat(connections[1].lines()).as(output).containsAll(steps);
        assertThat(connections[2]).as(output).doesNotContain("world");
        assertThat(connections[3])
                .startsWith("17, retry 0: ")
                .contains("player", "big", "generate the client's code again");
    }

    private static void generate(String language, Path out) throws Exception {
        generate(language, out, "--class-path", KindsGame.install(shared));
    }

    private static void generate(String language, Path out, String flag, String value) throws Exception {
        String launcher = ROOT.resolve("throng").toString();
        try (var generate = new Product(
                NATIVE, List.of(launcher, "generate", "--lang", language, "--out", out.toString(), flag, value))) {
            generate.awaitSuccess();
        }
    }

    private static String exampleWith(String text) throws IOException {
        return Product.codeBlocks("docs/engines/generate.md").stream()
                .filter(block -> block.contains(text))
                .findFirst()
                .orElseThrow();
    }

    private String errorsOf(List<String> compiler, String source) throws Exception {
        String file = Files.writeString(folder.resolve("example.c"), source).toString();
        try (Product compile =
                CCompilers.start(compiler, List.of("-fsyntax-only", "-Wno-missing-prototypes"), List.of(file))) {
            return compile.exitCode() == 0 ? "" : "failed: " + compile.output();
        }
    }

    private static String errorsOf(Godot godot, String source) throws Exception {
        Files.writeString(godot.project.resolve("example.gd"), source);
        try (Product check = godot.start("--check-only", "--script", "example.gd")) {
            return check.exitCode() == 0 && !check.output().contains("ERROR") ? "" : "failed: " + check.output();
        }
    }

    private static URI loginOf(Product server) throws IOException, InterruptedException {
        return server.awaitAdmin().resolve("dev-login");
    }

    private static String fetchToken(Product server, Path file) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(loginOf(server))
                .header("Content-Type", "application/x-throng-login")
                .POST(HttpRequest.BodyPublishers.ofString("c1"))
                .build();
        try (HttpClient http =
                HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build()) {
            assertThat(http.send(request, HttpResponse.BodyHandlers.ofFile(file))
                            .statusCode())
                    .isEqualTo(200);
        }
        return file.toString();
    }
}
