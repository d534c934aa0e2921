package dev.throng.internal.cli;

import static dev.throng.internal.cli.Product.ROOT;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.game.GameProvider;
import dev.throng.internal.cli.generate.KindsGame;
import dev.throng.token.ServerKey;
import dev.throng.token.TokenMinter;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Runs the C# package's tests, which are in clients/csharp/Tests~, on .NET 8 and on Mono. They mostly wait for ticks, so
 * their processes all run side by side.
 */
@Tag("full")
class CSharpIT {
    private static final List<String> GROUPS = List.of(
            "WorldTests,PredictionTests,GarbageTests,RequestTests,GeneratedTests",
            "LifetimeTests,ConnectionTests,TokenTests",
            "TokenTimeoutTests,AssemblyTests,HeaderTests");
    private static final Duration SHORT_TIMEOUT = Duration.ofSeconds(3);
    private static final List<Product> PROCESSES = new ArrayList<>();

    enum Clr {
        DOTNET,
        MONO
    }

    private record Run(Clr runtime, Product process) {}

    private static final List<Run> RUNS = new ArrayList<>();
    private static final List<String> SETTINGS = new ArrayList<>();

    @TempDir
    static Path folder;

    private static Path program;

    @BeforeAll
    @Timeout(600)
    static void startServersAndTests() throws Exception {
        String classPath = KindsGame.install(folder);
        Path services = folder.resolve("kinds/META-INF/services").resolve(GameProvider.class.getName());
        Files.writeString(services, "\n" + TrackGame.class.getName(), APPEND);
        String serve = "serve --port 0 --admin-port 0 --max-clients 100 --game ";
        // The first server makes the key, and the others share it.
        Product track = start(serve + "track --token-lifetime 10m --class-path", Path.of(classPath));
        int port = track.awaitPort();
        Map<String, Product> servers = Map.of(
                "track", track,
                "grown", start(serve + "kinds --preset grown --class-path", Path.of(classPath)),
                "mismatched", start(serve + "kinds --preset mismatched --class-path", Path.of(classPath)));
        program = compile(classPath);
        for (var server : servers.entrySet()) {
            SETTINGS.add(server.getKey() + "=" + server.getValue().awaitAdmin().resolve("dev-login"));
        }
        SETTINGS.addAll(List.of("port=" + port, "header=" + ROOT.resolve("clients/c/include/throng.h")));

        // The sample's tokens need a server with the default lifetime.
        PROCESSES.add(SampleLogin.start(
                folder.resolve("loopback.key"),
                requireNonNull(servers.get("grown")).awaitPort()));
        SETTINGS.add("sample=" + SampleLogin.awaitUrl(PROCESSES.getLast()));

        var address = new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), port);
        TokenMinter minter = new TokenMinter(ServerKey.read(folder.resolve("loopback.key")), 0, List.of(address))
                .withLifetime(Duration.ofMinutes(10))
                .withTimeout(SHORT_TIMEOUT);
        int clientId = 1;
        for (Clr runtime : Clr.values()) {
            String pumped = "pumped=" + writeToken(minter, clientId++);
            String silent = "silent=" + writeToken(minter, clientId++);
            for (String group : GROUPS) {
                RUNS.add(new Run(runtime, run(runtime, group, pumped, silent)));
            }
        }
    }

    @AfterAll
    static void stopEverything() throws IOException {
        for (Product process : PROCESSES) {
            process.close();
        }
    }

    private static Product start(String arguments, Path... paths) throws IOException {
        var environment =
                Map.of("THRONG_HOME", folder.toString(), "THRONG_JAVA_OPTS", "-Xms128m -XX:TieredStopAtLevel=1");
        PROCESSES.add(Product.start(environment, arguments, paths));
        return PROCESSES.getLast();
    }

    private static Path compile(String classPath) throws Exception {
        Path sources = Files.createDirectories(folder.resolve("sources"));
        for (Path test : testSources()) {
            Files.copy(test, sources.resolve(test.getFileName()));
        }
        for (String game : List.of("track", "kinds")) {
            start(
                            "generate --lang csharp --game " + game + " --class-path",
                            Path.of(classPath),
                            Path.of("--out"),
                            sources)
                    .awaitSuccess();
        }
        return Dotnet.compile(sources, "Tests");
    }

    private static List<Path> testSources() throws IOException {
        try (Stream<Path> files = Files.list(ROOT.resolve("clients/csharp/Tests~"))) {
            return files.toList();
        }
    }

    private static Path writeToken(TokenMinter minter, int clientId) throws IOException {
        return Files.write(folder.resolve("token" + clientId), minter.mint(clientId, new byte[0]));
    }

    private static Product run(Clr runtime, String... firstArguments) throws IOException {
        String[] arguments =
                Stream.concat(Stream.of(firstArguments), SETTINGS.stream()).toArray(String[]::new);
        PROCESSES.add(runtime == Clr.MONO ? Mono.start(program, arguments) : Dotnet.start(program, arguments));
        return PROCESSES.getLast();
    }

    @ParameterizedTest
    @EnumSource
    void everyTestPasses(Clr runtime) throws Exception {
        var output = new StringBuilder(run(runtime, "AccountTests").awaitSuccess());
        for (Run run : RUNS) {
            if (run.runtime() == runtime) {
                output.append(run.process().awaitSuccess());
            }
        }
        for (Path source : testSources()) {
            String name = source.getFileName().toString().replace(".cs", "");
            assertThat(!name.endsWith("Tests") || output.toString().contains("ok " + name + "."))
                    .as("%s is in no group", name)
                    .isTrue();
        }
    }

    @Test
    void aMissingNativeLibraryIsExplained(@TempDir Path bare) throws Exception {
        for (String file : List.of("Tests.exe", "Tests.runtimeconfig.json", "Throng.Client.dll")) {
            Files.copy(program.resolveSibling(file), bare.resolve(file));
        }
        try (Product tests = Dotnet.start(bare.resolve("Tests.exe"), "AccountTests")) {
            tests.awaitOutput("native library for this platform was not found. Build it with `throng natives`");
        }
    }
}
