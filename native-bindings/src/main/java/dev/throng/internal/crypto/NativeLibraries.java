package dev.throng.internal.crypto;

import dev.throng.internal.memory.Downcalls;
import java.io.File;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds a library that may not be installed. */
final class NativeLibraries {
    private NativeLibraries() {}

    /** A game client has no native access by default, and the JVM would warn. */
    static boolean mayLoad() {
        return NativeLibraries.class.getModule().isNativeAccessEnabled()
                && ValueLayout.ADDRESS.byteSize() == Long.BYTES;
    }

    /** Finds the first installed copy that has the symbol. */
    static Optional<SymbolLookup> find(String symbol, String windowsName, String... linuxNames) {
        if (!mayLoad()) {
            return Optional.empty();
        }
        boolean isWindows = System.getProperty("os.name", "").startsWith("Windows");
        return (isWindows ? onPath(windowsName) : Stream.of(linuxNames))
                .flatMap(NativeLibraries::tryLoad)
                .filter(library -> library.find(symbol).isPresent())
                .findFirst();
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
