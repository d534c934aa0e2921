package dev.throng.internal.cli;

import static dev.throng.internal.cli.Product.ROOT;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Follows docs/engines/csharp.md: its bot plays the tutorial's game from a plain project, and then from a NuGet package. */
@Tag("full")
class CSharpManualIT {
    private static final String NO_SOURCES =
            "<configuration><packageSources><clear /></packageSources></configuration>";

    @TempDir
    Path folder;

    private Product shell(String script) throws IOException {
        var environment = Map.of(
                "THRONG", ROOT.toString(),
                "PATH", ROOT.resolve(".ci/engines/bin") + ":" + Tutorial.PATH,
                "NUGET_PACKAGES", folder.resolve("packages").toString(),
                "XDG_DATA_HOME", folder.toString());
        return new Product(environment, List.of("sh", "-ec", "cd \"$0\"\n" + script, folder.toString()));
    }

    private void run(String script) throws Exception {
        try (Product steps = shell(script)) {
            steps.awaitSuccess();
        }
    }

    private void assertCollectsACoin(String command) throws Exception {
        try (Product bot = shell("exec " + command)) {
            try {
                bot.awaitOutput("^purse: \\d+$");
            } finally {
                bot.process.descendants().forEach(ProcessHandle::destroyForcibly);
            }
        }
    }

    @Test
    @Timeout(600)
    void theBotPlaysCoins() throws Exception {
        List<String> manual = Product.codeBlocks("docs/engines/csharp.md");
        assertThat(manual.get(1).lines().count()).isLessThan(40);
        Natives.build(Natives.LINUX);
        Files.writeString(folder.resolve("nuget.config"), NO_SOURCES);
        Files.writeString(folder.resolve("Coins.java"), Tutorial.blockWith("class Coins "));
        run("""
                mkdir -p out/META-INF/services
                echo Coins > out/META-INF/services/dev.throng.game.GameProvider
                "$THRONG/throng" javac -d out Coins.java
                """);
        try (Product server = shell("exec "
                + Tutorial.blockWith("serve --game coins").strip() + " --port 0 --admin-port 0 --max-clients 9")) {
            run(manual.get(0));
            Files.writeString(folder.resolve("bot/Program.cs"), manual.get(1));
            String play = manual.get(2).strip() + " " + server.awaitAdmin().resolve("dev-login");
            assertCollectsACoin(play);

            run("rm -r bot/bin bot/obj; sed -i /ProjectReference/d bot/bot.csproj\n" + manual.get(3));
            assertCollectsACoin(play);
        }
        try (var nuget = new ZipFile(
                folder.resolve("feed/Throng.Client." + version() + ".nupkg").toFile())) {
            assertThat(nuget.stream().map(ZipEntry::getName))
                    .contains(
                            "lib/netstandard2.1/Throng.Client.xml",
                            "runtimes/linux-x64/native/libthrong.so",
                            "licenses/linux-x64/libsodium-LICENSE.txt");
        }
        assertThat(ROOT.resolve("clients/csharp/package.json")).content().contains("\"version\": \"" + version() + '"');
    }

    /** The project's, without -SNAPSHOT. */
    private static String version() throws IOException {
        return Files.readString(ROOT.resolve("pom.xml")).replaceFirst("(?s).*?<version>([\\d.]+).*", "$1");
    }
}
