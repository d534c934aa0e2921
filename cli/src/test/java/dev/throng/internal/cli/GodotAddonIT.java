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
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Runs the suites in clients/godot/tests in a headless Godot, against the packaged product. */
@Tag("full")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class GodotAddonIT {
    private static final Path TESTS = ROOT.resolve("clients/godot/tests");
    private static final String SETTINGS = """
            [application]
            run/main_scene="res://tests/main.tscn"
            run/flush_stdout_on_print=true
            """;
    private static final String TRUST = """
            [network]
            tls/certificate_bundle_override="res://login.crt"
            """;
    private static final List<String> SUITES =
            List.of("entities", "motion", "lifecycle", "loading", "mistakes", "tokens", "https");

    @TempDir
    static Path folder;

    private static final List<Product> STARTED = new ArrayList<>();
    private static final Map<String, Product> RUNS = new HashMap<>();
    private static Godot godot;
    private static Product server;
    private static String firstImport;
    private static String sampleLoginUrl;

    /** The suites spend their time waiting for ticks, so they run side by side. */
    @BeforeAll
    static void startSuites() throws Exception {
        godot = new Godot(folder, SETTINGS + TRUST);
        copyTests();
        makeCertificate();
        var testClasses = GodotTestGame.class.getProtectionDomain().getCodeSource();
        server = serve(
                GodotTestGame.class.getName(),
                ":" + Path.of(testClasses.getLocation().toURI()));
        firstImport = keep(godot.start("--import")).awaitSuccess();
        Product sampleLogin = keep(SampleLogin.start(ROOT.resolve("cli/target/home/loopback.key"), server.awaitPort()));
        keep(Product.start(NATIVE, "token 127.0.0.1:" + server.awaitPort() + " --timeout 3s --out", token()))
                .awaitSuccess();
        sampleLoginUrl = SampleLogin.awaitUrl(sampleLogin);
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

    /** This comes last, so that the other tests run while the suites do. */
    @Order(Integer.MAX_VALUE)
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
    void anExportedGameLogsInAndSurvivesBeingFreedAndMisused() throws Exception {
        godot.export();

        List<Product> runs = new ArrayList<>();
        for (String suite : List.of("lifecycle", "mistakes", "https")) {
            runs.add(keep(godot.startExported(arguments(suite, server))));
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
        List<String> scripts = Product.codeBlocks("docs/engines/godot.md").stream()
                .filter(block -> block.startsWith("extends "))
                .toList();
        assertThat(scripts.getFirst().lines().count()).isLessThan(30);
        for (int i = 0; i < scripts.size(); i++) {
            Files.writeString(godot.project.resolve("manual_" + (i + 1) + ".gd"), scripts.get(i));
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
        Godot.copyTree(godot.project.resolve("tests"), bare.project.resolve("tests"));
        for (String file : List.of("extension_list.cfg", "global_script_class_cache.cfg")) {
            Path cache = Files.createDirectories(bare.project.resolve(".godot"));
            Files.copy(godot.project.resolve(".godot").resolve(file), cache.resolve(file));
        }

        assertPasses(keep(bare.start(arguments("no_library", server))));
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
        return keep(godot.start(arguments(suite, game)));
    }

    private static String[] arguments(String suite, Product game) throws Exception {
        String login = game.awaitAdmin().resolve("dev-login").toString();
        return new String[] {"--", suite, login, Integer.toString(game.awaitPort()), token().toString(), sampleLoginUrl
        };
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

    private static void makeCertificate() throws Exception {
        String request = "openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=localhost";
        var command = new ArrayList<>(List.of(request.split(" ", -1)));
        command.addAll(List.of("-keyout", godot.project.resolve("login.key").toString()));
        command.addAll(List.of("-out", godot.project.resolve("login.crt").toString()));
        keep(new Product(NATIVE, command)).awaitSuccess();
    }

    private static void copyTests() throws IOException {
        Path tests = Files.createDirectory(godot.project.resolve("tests"));
        Godot.copyTree(TESTS.resolve("support"), tests.resolve("support"));
        try (Stream<Path> files = Files.list(TESTS)) {
            for (Path file : files.toList()) {
                if (file.getFileName().toString().matches("main\\..*|.*_test\\.gd")) {
                    Files.copy(file, tests.resolve(file.getFileName()));
                }
            }
        }
    }

    private static Product keep(Product product) {
        STARTED.add(product);
        return product;
    }
}
