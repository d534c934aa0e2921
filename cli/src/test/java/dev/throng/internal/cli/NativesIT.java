package dev.throng.internal.cli;

import static dev.throng.internal.cli.Product.ROOT;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the launcher does when the native libraries cannot be built. Its Maven only prints its arguments. */
@Tag("full")
class NativesIT {
    private static final String SMALL_CHECKOUT = """
            cd "$0"
            mkdir -p bin cli/target clients/{c/include,c/src,godot/src}
            cp "$CHECKOUT/throng" .
            cp -r "$CHECKOUT/clients/natives" clients
            touch cli/target/throng-1.zip
            printf '#!/bin/sh\\necho "Maven got $*"\\n' >bin/mvn
            chmod +x bin/mvn
            export PATH=$PWD/bin:$PATH THRONG_ZIG=$CHECKOUT/.ci/engines/bin/zig
            """;

    @TempDir
    Path folder;

    private String outputOf(String script, int exitCode) throws IOException, InterruptedException {
        var environment = Map.of("JAVA_HOME", System.getProperty("java.home"), "CHECKOUT", ROOT.toString());
        try (var shell = new Product(environment, List.of("bash", "-ec", SMALL_CHECKOUT + script, folder.toString()))) {
            assertThat(shell.exitCode()).as(shell.output()).isEqualTo(exitCode);
            return shell.output();
        }
    }

    @Test
    void anUnknownPlatformIsRefusedBeforeAnythingIsBuilt() throws Exception {
        assertThat(outputOf("./throng natives linux-x86_64 amiga", 2))
                .isEqualTo(
                        "throng: the platforms are linux-x86_64, windows-x86_64, linux-arm64 and macos, not 'amiga'\n");
    }

    @Test
    void theHelpNeedsNoTool() throws Exception {
        assertThat(outputOf("THRONG_ZIG=nowhere ./throng natives --help", 0))
                .startsWith("usage: throng natives [PLATFORM...]");
    }

    @Test
    void aFolderThatIsNotLibsodiumIsRefused() throws Exception {
        assertThat(outputOf("THRONG_SODIUM=bin ./throng natives", 2))
                .isEqualTo("throng: 'bin' is not the folder of a source release of libsodium\n");
    }

    @Test
    void withoutZigTheZipIsMadeWithNoLibraries() throws Exception {
        assertThat(outputOf("THRONG_ZIG=nowhere ./throng package", 0))
                .containsSubsequence("zig 0.15 is needed", "./throng natives builds them", "Maven got", "throng-1.zip")
                .doesNotContain("zip.natives");
    }

    @Test
    void aLibraryThatDoesNotCompileStopsThePackage() throws Exception {
        String script = """
                echo 'void tg_broken(void);' >clients/c/src/broken.h
                echo '#error "a mistake"' >clients/c/src/broken.c
                ./throng package
                """;

        assertThat(outputOf(script, 2))
                .containsSubsequence("a mistake", "the build of the native libraries failed")
                .doesNotContain("Maven got");
    }
}
