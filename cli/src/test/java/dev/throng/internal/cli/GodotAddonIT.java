package dev.throng.internal.cli;

import static dev.throng.internal.cli.Product.NATIVE;
import static dev.throng.internal.cli.Product.ROOT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.game.GameProvider;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Runs the suites in clients/godot/tests in a headless Godot, against the packaged product. */
@Tag("full")
class GodotAddonIT {
    private static final Path TESTS = ROOT.resolve("clients/godot/tests");
    private static final String SETTINGS = """
            [application]
            run/main_scene="res://tests/main.tscn"
            run/flush_stdout_on_print=true
            """;
    private static final List<String> SUITES =
            List.of("entities", "motion", "lifecycle", "loading", "mistakes", "tokens");

    @TempDir
    static Path folder;

    private static final List<Product> STARTED = new ArrayList<>();
    private static final Map<String, Product> RUNS = new HashMap<>();
    private static Godot godot;
    private static Product server;
    private static String firstImport;

    /** The suites spend their time waiting for ticks, so they run side by side. */
    @BeforeAll
    static void startSuites() throws Exception {
        godot = new Godot(folder, SETTINGS);
        copyTests();
        var testClasses = GodotTestGame.class.getProtectionDomain().getCodeSource();
        server = serve(
                GodotTestGame.class.getName(),
                ":" + Path.of(testClasses.getLocation().toURI()));
        firstImport = keep(godot.start("--import")).awaitSuccess();
        keep(Product.start(NATIVE, "token 127.0.0.1:" + server.awaitPort() + " --timeout 3s --out", token()))
                .awaitSuccess();
        for (String suite : SUITES) {
            RUNS.put(suite, start(suite, server));
        }
    }

    @AfterAll
    static void stopAll() throws IOException {
        for (Product each : STARTED.reversed()) {
            each.close();
        }
    }

    @ParameterizedTest
    @FieldSource("SUITES")
    void passes(String suite) throws Exception {
        assertPasses(Objects.requireNonNull(RUNS.get(suite)));
    }

    @Test
    void theFirstImportOfAFreshProjectIsClean() {
        assertThat(firstImport).contains("ThrongClient").doesNotContain("ERROR", "WARNING");
    }

    /** A release build leaves out the checks that keep a script from touching a freed object. */
    @Test
    void anExportedGameSurvivesBeingFreedAndMisused() throws Exception {
        String template = keep(new Product(
                        NATIVE,
                        List.of(ROOT.resolve(".ci/engines/bin/godot-template").toString())))
                .awaitSuccess()
                .strip();
        Files.writeString(
                godot.project.resolve("export_presets.cfg"),
                Files.readString(ROOT.resolve("clients/godot/export_presets.cfg"))
                        .replace("custom_template/release=\"\"", "custom_template/release=\"" + template + "\"")
                        .replaceAll("exclude_filter=.*", "exclude_filter=\"\""));
        Path game = Files.createDirectory(folder.resolve("exported")).resolve("tests.x86_64");
        keep(godot.start("--export-release", "Linux", game.toString())).awaitSuccess();

        List<Product> runs = new ArrayList<>();
        for (String suite : List.of("lifecycle", "mistakes")) {
            var command = new ArrayList<>(List.of(game.toString(), "--headless"));
            command.addAll(arguments(suite, server));
            runs.add(keep(new Product(
                    Map.of("XDG_DATA_HOME", folder.resolve("exported").toString()), command)));
        }
        for (Product run : runs) {
            assertPasses(run);
        }
    }

    @Test
    void eachProcessHasItsOwnAccountAndTheNextTakesOverOneThatHasDied() throws Exception {
        Product first = start("account", server);
        assertThat(accountOf(first)).isEqualTo("godot1");
        Product second = start("account", server);
        assertThat(accountOf(second)).isEqualTo("godot2");

        first.close();
        Product third = start("account", server);

        assertThat(accountOf(third)).isEqualTo("godot1");
        for (Product each : List.of(second, third)) {
            each.process.getOutputStream().close();
            assertPasses(each);
        }
    }

    @Test
    void theManualsScriptsPlayTheTutorialsGame() throws Exception {
        List<String> scripts = Product.codeBlocks("docs/engines/godot.md");
        assertThat(scripts.get(1).lines().count()).isLessThan(30);
        for (int i = 1; i < scripts.size(); i++) {
            Files.writeString(godot.project.resolve("manual_" + i + ".gd"), scripts.get(i));
        }
        Path source = Files.writeString(
                Files.createDirectories(folder.resolve("Coins")).resolve("Coins.java"),
                Product.codeBlocks("docs/start/tutorial.md").getFirst());
        keep(Product.start(NATIVE, "javac", source)).awaitSuccess();

        try (Product coins = serve("Coins", "")) {
            assertPasses(start("manual", coins));
        }
    }

    @Test
    void aMissingLibraryIsExplained() throws Exception {
        var bare = new Godot(folder.resolve("bare"), SETTINGS);
        Files.delete(bare.project.resolve("addons/throng/bin/" + Natives.LINUX + "/libthrong_godot.so"));
        copyTree(godot.project.resolve("tests"), bare.project.resolve("tests"));
        for (String file : List.of("extension_list.cfg", "global_script_class_cache.cfg")) {
            Path cache = Files.createDirectories(bare.project.resolve(".godot"));
            Files.copy(godot.project.resolve(".godot").resolve(file), cache.resolve(file));
        }

        assertPasses(keep(bare.start(arguments("no_library", server).toArray(String[]::new))));
    }

    private static void assertPasses(Product run) throws Exception {
        assertThat(run.awaitSuccess())
                .containsPattern("(?m)^[1-9]\\d* passed, 0 failed$")
                .doesNotContain("leaked", "still in use");
    }

    private static String accountOf(Product run) throws Exception {
        return run.awaitOutput("^playing as (\\S+)\\n").group(1);
    }

    private static Product start(String suite, Product game) throws Exception {
        return keep(godot.start(arguments(suite, game).toArray(String[]::new)));
    }

    private static List<String> arguments(String suite, Product game) throws Exception {
        String login = game.awaitAdmin().resolve("dev-login").toString();
        return List.of("--", suite, login, Integer.toString(game.awaitPort()), token().toString());
    }

    private static Path token() {
        return folder.resolve("token");
    }

    private static Product serve(String provider, String moreClassPath) throws IOException {
        Path classes = folder.resolve(provider);
        Path services = Files.createDirectories(classes.resolve("META-INF/services"));
        Files.writeString(services.resolve(GameProvider.class.getName()), provider);
        return keep(Product.start(
                NATIVE,
                "serve --port 0 --admin-port 0 --max-clients 99 --io-threads 1 --class-path",
                Path.of(classes + moreClassPath)));
    }

    private static void copyTests() throws IOException {
        Path tests = Files.createDirectory(godot.project.resolve("tests"));
        copyTree(TESTS.resolve("support"), tests.resolve("support"));
        try (Stream<Path> files = Files.list(TESTS)) {
            for (Path file : files.toList()) {
                if (file.getFileName().toString().matches("main\\..*|.*_test\\.gd")) {
                    Files.copy(file, tests.resolve(file.getFileName()));
                }
            }
        }
    }

    private static void copyTree(Path from, Path to) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.toList()) {
                Files.copy(file, to.resolve(from.relativize(file)));
            }
        }
    }

    private static Product keep(Product product) {
        STARTED.add(product);
        return product;
    }
}
