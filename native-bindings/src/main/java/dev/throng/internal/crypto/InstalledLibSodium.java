package dev.throng.internal.crypto;

import dev.throng.internal.memory.Downcalls;
import java.io.File;
import java.lang.foreign.SymbolLookup;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds a libsodium that the machine's owner has installed. */
final class InstalledLibSodium {
    private InstalledLibSodium() {}

    /** Loads each copy only when the stream reaches it. */
    static Stream<SymbolLookup> copies() {
        boolean isWindows = System.getProperty("os.name", "").startsWith("Windows");
        return (isWindows ? onPath("libsodium.dll") : Stream.of("libsodium.so.26", "libsodium.so.23"))
                .flatMap(InstalledLibSodium::tryLoad);
    }

    /** Searches PATH here, since Windows, given a bare name, would also look in the current folder. */
    private static Stream<String> onPath(String name) {
        return Pattern.compile(";")
                .splitAsStream(Objects.requireNonNullElse(System.getenv("PATH"), ""))
                .map(folder -> new File(folder, name))
                .filter(file -> file.isAbsolute() && file.isFile())
                .map(File::getPath);
    }

    private static Stream<SymbolLookup> tryLoad(String name) {
        try {
            return Stream.of(Downcalls.library(name));
        } catch (IllegalArgumentException _) {
            return Stream.empty();
        }
    }
}
