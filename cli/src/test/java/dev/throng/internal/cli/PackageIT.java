package dev.throng.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.client.BotProvider;
import dev.throng.client.ClientListener;
import dev.throng.client.GameClient;
import dev.throng.game.GameProvider;
import dev.throng.internal.server.db.DatabaseUrl;
import dev.throng.token.ServerKey;
import dev.throng.token.TokenMinter;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The zip and the installed artifacts, away from the checkout. They are what ./throng test --all has just made. */
@Tag("full")
class PackageIT {
    @TempDir
    static Path folder;

    private static Path home;
    private static String version;

    private static Product shell(String script) throws IOException {
        var environment = Map.of(
                "JAVA_HOME",
                System.getProperty("java.home"),
                "CHECKOUT",
                Product.ROOT.toString(),
                "THRONG",
                home.toString());
        return new Product(environment, List.of("bash", "-ec", "cd \"$0\"\n" + script, folder.toString()));
    }

    private static void assertRuns(String script) throws Exception {
        try (Product process = shell(script)) {
            assertThat(process.exitCode()).as(process.output()).isZero();
        }
    }

    @BeforeAll
    static void unpack() throws Exception {
        try (Product launcher = Product.start(Product.NATIVE, "--version")) {
            version = launcher.awaitOutput("^throng (\\S+)$").group(1);
        }
        home = folder.resolve("Game Servers/throng-" + version);
        assertRuns("unzip -q \"$CHECKOUT/cli/target/throng-" + version
                + ".zip\" -d 'Game Servers'; \"$THRONG/throng\" token --new-key key");
    }

    private static void assertServesTheArena(Product server) throws Exception {
        Product.assertLosesNothing(
                Product.NATIVE,
                "load 127.0.0.1:" + server.awaitPort()
                        + " --scenario arena --transport tcp --warmup 1s --duration 1s --key-file "
                        + folder.resolve("key"),
                5,
                100,
                folder.resolve("run"));
    }

    @Test
    void theZipServesTheArenaOnLinux() throws Exception {
        try (Product server = shell(
                "exec \"$THRONG/throng\" serve --game arena --port 0 --max-clients 9 --key-file key --data-dir 'saves 1'")) {
            assertServesTheArena(server);
            server.signal("TERM");

            assertThat(server.exitCode()).isZero();
            assertThat(home.resolve("deploy/throng.service")).exists();
            assertThat(home.resolve("javadoc/throng-server-" + version + "-javadoc.jar"))
                    .exists();
        }
    }

    /** Wine turns SIGINT into Ctrl-C, which is also how the service's wrapper stops it. */
    @Test
    void andUnderWineWhereCtrlCSavesEveryone() throws Exception {
        Path saves = folder.resolve("saves 2");
        try (Product server = shell("""
                source "$CHECKOUT/.ci/wine/env"
                JAVA_HOME="Z:$wine_home/jdk/Library/lib/jvm" exec env --default-signal=INT "${wine[@]}" cmd /c \
                  call "Z:${THRONG//\\//\\\\}\\throng.cmd" serve --game arena --port 0 --max-clients 9 --key-file key --data-dir "saves 2"
                """)) {
            int port = server.awaitPort();
            // Wine's processes are nobody's children, so it is known by this test's own folder.
            ProcessHandle java = ProcessHandle.allProcesses()
                    .filter(PackageIT::isOurWindowsJava)
                    .findFirst()
                    .orElseThrow();
            var minter = new TokenMinter(
                    ServerKey.read(folder.resolve("key")),
                    0,
                    List.of(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), port)));
            try {
                assertServesTheArena(server);
                try (GameClient client =
                        GameClient.builder(() -> minter.mint(7, new byte[0])).start()) {
                    while (client.world() == null) {
                        client.poll(new ClientListener() {}, Duration.ofSeconds(1));
                    }
                    assertRuns("kill -s INT " + java.pid());
                    server.awaitOutput("^stopped");
                }
                java.onExit().join();
            } finally {
                java.destroyForcibly();
            }
            assertThat(server.output()).contains("io=iocp").doesNotContain("could not be made");
        }
        try (var database = DriverManager.getConnection(
                        DatabaseUrl.sqlite(saves.resolve("throng.db")).jdbc());
                Statement sql = database.createStatement();
                ResultSet row =
                        sql.executeQuery("SELECT version FROM throng_saves WHERE name = '7' AND owner IS NULL")) {
            assertThat(row.getInt(1)).isEqualTo(1);
        }
    }

    @Test
    void bothLaunchersCompileAndRunAProgramAgainstTheZip() throws Exception {
        Files.writeString(folder.resolve("Probe.java"), """
                public final class Probe {
                    public static void main(String[] arguments) {
                        System.out.println(arguments[0] + " " + dev.throng.testkit.Network.class.getSimpleName());
                    }
                }
                """);
        try (Product process = shell("""
                "$THRONG/throng" javac Probe.java
                "$THRONG/throng" java Probe "on Linux"
                "$THRONG/throng" test || echo "exit code $?"
                rm Probe.class
                source "$CHECKOUT/.ci/wine/env"
                export JAVA_HOME="Z:$wine_home/jdk/Library/lib/jvm"
                windows() { "${wine[@]}" cmd /c call "Z:${THRONG//\\//\\\\}\\throng.cmd" "$@"; }
                windows javac Probe.java
                windows java Probe "under Wine"
                windows jdk
                """)) {
            assertThat(process.exitCode()).as(process.output()).isZero();
            assertThat(process.output())
                    .containsSubsequence(
                            "on Linux Network", "needs a checkout", "exit code 2", "under Wine Network", "jvm");
        }
    }

    @Test
    void theZipHasTheBindingsWithFreshLibrariesAndNoOtherBuildOutput() throws Exception {
        Natives.build(Natives.LINUX);
        Natives.build(Natives.WINDOWS);
        for (String library : List.of(
                "c/native/linux-x86_64/libthrong.so",
                "c/native/linux-x86_64/libthrong_static.a",
                "c/native/windows-x86_64/throng.dll",
                "c/native/windows-x86_64/throng.lib",
                "csharp/Runtime/Plugins/linux-x86_64/libthrong.so",
                "csharp/Runtime/Plugins/windows-x86_64/throng.dll",
                "godot/addons/throng/bin/linux-x86_64/libthrong_godot.so",
                "godot/addons/throng/bin/windows-x86_64/throng_godot.dll")) {
            Path file = home.resolve("clients/" + library);
            assertThat(file).hasSameBinaryContentAs(Product.ROOT.resolve("clients/" + library));
            assertThat(file.resolveSibling("libsodium-LICENSE.txt")).content().contains("ISC License");
        }
        try (var zip = new ZipFile(
                Product.ROOT.resolve("cli/target/throng-" + version + ".zip").toFile())) {
            assertThat(zip.stream().map(entry -> entry.getName().split("/", 2)[1]))
                    .contains(
                            "clients/c/include/throng.h",
                            "clients/csharp/package.json",
                            "clients/csharp/Project~/Throng.Client.csproj",
                            "clients/csharp/Runtime/Plugins/windows-x86_64/throng.dll.meta",
                            "clients/godot/project.godot",
                            "clients/godot/src/.gdignore",
                            "clients/godot/addons/throng/throng.gdextension")
                    .noneMatch(name -> name.matches("clients/.*/(target|obj|\\.godot)/.+|.*\\.dylib"))
                    .noneMatch(name -> name.matches("clients/csharp/(.*/)?bin/.+"));
        }
    }

    @Test
    void theZipBuildsItsLibrariesAgainWhenASourceOrALibraryHasChanged() throws Exception {
        try (Product process = shell("""
                mkdir 'a copy'
                cp -r "$THRONG"/{throng,throng.jar,clients} 'a copy'
                cd 'a copy'
                export THRONG_ZIG=$CHECKOUT/.ci/engines/bin/zig
                libraries=(clients/{c/native,csharp/Runtime/Plugins,godot/addons/throng/bin}/linux-x86_64/*.so)
                build() { echo "$1: $(./throng natives linux-x86_64 2>&1 | grep -c building) builds"; }
                build first
                build unchanged
                sed -i 's/could not be started/has a new text/' clients/c/src/codes.c
                build edited
                rm "${libraries[2]}"
                build removed
                echo "$(grep -l 'has a new text' "${libraries[@]}" | wc -l) have the edit"
                source "$CHECKOUT/.ci/wine/env"
                "${wine[@]}" cmd /c call "Z:${THRONG//\\//\\\\}\\throng.cmd" natives || echo "exit code $?"
                """)) {
            assertThat(process.awaitSuccess())
                    .containsSubsequence(
                            "first: 1 builds",
                            "unchanged: 0 builds",
                            "edited: 1 builds",
                            "removed: 1 builds",
                            "3 have the edit",
                            "natives needs bash",
                            "exit code 2");
        }
    }

    @Test
    void bothLaunchersRunTheDisSampleWhoseJarsNoOtherCommandHas() throws Exception {
        try (var jar = new JarFile(home.resolve("throng.jar").toFile())) {
            assertThat(jar.getManifest().getMainAttributes().getValue("Class-Path"))
                    .contains("lib/throng-examples")
                    .doesNotContain(home.resolve("lib/dis").toFile().list());
        }
        try (Product process = shell("""
                options=(--interface 127.0.0.1 --bots 1 --duration 3s)
                "$THRONG/throng" sample dis "${options[@]}"
                echo "under Wine"
                source "$CHECKOUT/.ci/wine/env"
                export JAVA_HOME="Z:$wine_home/jdk/Library/lib/jvm"
                "${wine[@]}" cmd /c call "Z:${THRONG//\\//\\\\}\\throng.cmd" sample dis "${options[@]}"
                """)) {
            assertThat(process.exitCode()).as(process.output()).isZero();
            assertThat(process.output()).containsPattern("(?s) [1-9]\\d* PDUs sent.*under Wine.* [1-9]\\d* PDUs sent");
        }
    }

    @Test
    void aMavenProjectBuildsAgainstTheInstalledArtifactsAndRuns() throws Exception {
        Path main = folder.resolve("coins/src/main");
        Files.writeString(
                Files.createDirectories(main.resolve("java")).resolve("Coins.java"),
                Tutorial.blockWith("class Coins "));
        Files.writeString(main.resolve("java/Collectors.java"), Tutorial.blockWith("class Collectors "));
        Path services = Files.createDirectories(main.resolve("resources/META-INF/services"));
        Files.writeString(services.resolve(GameProvider.class.getName()), "Coins");
        Files.writeString(services.resolve(BotProvider.class.getName()), "Collectors");
        Files.writeString(
                folder.resolve("coins/pom.xml"),
                Tutorial.blockWith("<project")
                        .replace("</dependencies>", testKitBlockWith("<dependency>") + "</dependencies>")
                        .replace("</plugins>", testKitBlockWith("<plugin>") + "</plugins>"));
        Files.writeString(
                Files.createDirectories(main.resolveSibling("test/java")).resolve("CoinsTest.java"),
                testKitBlockWith("class CoinsTest "));

        assertRuns("cd coins; mvn --batch-mode --quiet package");

        assertThat(folder.resolve("coins/target/surefire-reports/CoinsTest.txt"))
                .content()
                .contains("Tests run: 1, Failures: 0, Errors: 0, Skipped: 0");

        try (Product server =
                shell("exec \"$THRONG/throng\" serve --game-jar coins/target/coins-1.jar --port 0 --max-clients 9")) {
            Product.assertLosesNothing(
                    Product.NATIVE,
                    "load 127.0.0.1:" + server.awaitPort()
                            + " --scenario collectors --transport tcp --warmup 1s --duration 1s --game-jar "
                            + folder.resolve("coins/target/coins-1.jar"),
                    5,
                    100,
                    folder.resolve("run"));
        }
        for (String part :
                List.of("sources.jar!dev/throng/game/Storage.java", "javadoc.jar!dev/throng/game/Storage.html")) {
            try (var jar = new ZipFile(Product.ROOT
                    .resolve("server/target/throng-server-" + version + "-" + part.split("!", -1)[0])
                    .toFile())) {
                assertThat(jar.getEntry(part.split("!", -1)[1])).isNotNull();
            }
        }
    }

    private static String testKitBlockWith(String text) throws IOException {
        return Product.codeBlocks("docs/game/test-kit.md").stream()
                .filter(block -> block.contains(text))
                .findFirst()
                .orElseThrow();
    }

    private static boolean isOurWindowsJava(ProcessHandle process) {
        try {
            String command = new String(Files.readAllBytes(Path.of("/proc/" + process.pid() + "/cmdline")), UTF_8);
            return command.contains("java.exe")
                    && command.contains(folder.getFileName().toString());
        } catch (IOException _) {
            return false;
        }
    }
}
