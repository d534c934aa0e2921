package dev.throng.internal.crypto;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.internal.memory.Downcalls;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class BundledLibSodiumTest {
    private static final byte[] LIBRARY = {1, 2, 3};

    @TempDir
    Path folder;

    @Test
    @EnabledOnOs(
            value = {OS.LINUX, OS.WINDOWS},
            architectures = "amd64")
    void theJarsCopyLoads() throws IOException {
        assertThat(Downcalls.call(BundledLibSodium.load(), "sodium_library_version_major", JAVA_INT))
                .isEqualTo(26);
    }

    @Test
    void manyStartsAtOnceLeaveOneFile() throws Exception {
        Callable<Path> start = () -> BundledLibSodium.unpack(LIBRARY, folder.resolve("throng"));
        try (var threads = Executors.newFixedThreadPool(8)) {
            for (Future<Path> file : threads.invokeAll(Collections.nCopies(8, start))) {
                assertThat(file.get()).hasBinaryContent(LIBRARY);
            }
        }
        assertThat(folder.resolve("throng").toFile().list()).hasSize(1);
    }

    @Test
    void aDamagedFileIsReplacedAndAnotherVersionIsLeftAlone() throws IOException {
        Path other = BundledLibSodium.unpack(new byte[] {4}, folder);
        Files.write(BundledLibSodium.unpack(LIBRARY, folder), new byte[] {1, 2, 0});

        assertThat(BundledLibSodium.unpack(LIBRARY, folder)).hasBinaryContent(LIBRARY);
        assertThat(other).hasBinaryContent(new byte[] {4});
    }
}
