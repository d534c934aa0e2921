package dev.throng.internal.crypto;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.throng.internal.memory.Downcalls;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;

/** Loads the libsodium that the build puts in this jar. The temporary folder is never used, as others may write to it. */
final class BundledLibSodium {
    private static final int MFD_CLOEXEC = 1;

    private BundledLibSodium() {}

    /** Loads the copy for this system. A failure has a message for the user, which names no path. */
    static SymbolLookup load() throws IOException {
        String system = System.getProperty("os.name", "");
        String processor = System.getProperty("os.arch", "");
        if (system.equals("Linux") && processor.equals("amd64")) {
            return loadFromMemory(read("linux64/libsodium.so"));
        }
        if (system.equals("Linux") && processor.equals("aarch64")) {
            return loadFromMemory(read("arm64/libsodium.so"));
        }
        if (system.startsWith("Windows") && processor.equals("amd64")) {
            return loadFromUserFolder(read("windows64/libsodium.dll"));
        }
        throw new IOException("Throng has no libsodium of its own for " + system + " on " + processor);
    }

    private static byte[] read(String resource) throws IOException {
        try (InputStream stream = BundledLibSodium.class.getResourceAsStream(resource)) {
            if (stream == null) {
                throw new IOException(resource + " is missing from the jar of throng-native-bindings");
            }
            return stream.readAllBytes();
        }
    }

    /**
     * A file in memory needs no writable or executable mount, and ends with the process. Its descriptor stays open,
     * since the loader would take a later library of the same path for this one.
     */
    private static SymbolLookup loadFromMemory(byte[] library) throws IOException {
        try (var arena = Arena.ofConfined()) {
            long name = arena.allocateFrom("libsodium").address();
            long descriptor = Downcalls.call(Downcalls.cLibrary(), "memfd_create", JAVA_INT, name, MFD_CLOEXEC);
            String path = "/proc/self/fd/" + descriptor;
            Files.write(Path.of(path), library);
            return Downcalls.library(path);
        } catch (IOException | RuntimeException failure) {
            throw new IOException("Throng's own libsodium needs glibc 2.27, memfd_create and /proc", failure);
        }
    }

    /** Windows loads a library only from a file, and cannot delete it while it is loaded, so all runs share one. */
    private static SymbolLookup loadFromUserFolder(byte[] library) throws IOException {
        Path file;
        try {
            Path folder = Path.of(Objects.requireNonNullElse(System.getenv("LOCALAPPDATA"), ""));
            if (!folder.isAbsolute()) {
                throw new IOException("LOCALAPPDATA names no folder");
            }
            file = unpack(library, folder.resolve("throng"));
        } catch (IOException | InvalidPathException failure) {
            throw new IOException("Throng's own libsodium cannot be written to %LOCALAPPDATA%\\throng", failure);
        }
        // The JDK passes a path in the ANSI code page, which may lack the letters of the user's name.
        try (var arena = Arena.ofConfined()) {
            long path = arena.allocateFrom(file.toString(), UTF_16LE).address();
            if (Downcalls.call(Downcalls.library("kernel32"), "LoadLibraryW", JAVA_LONG, path) == 0) {
                throw new IOException("Windows refuses to load Throng's own libsodium from %LOCALAPPDATA%\\throng");
            }
        }
        // Given a bare name, Windows looks among the loaded libraries before any folder.
        return Downcalls.library(file.getFileName().toString());
    }

    /** Returns a file in the folder that holds exactly these bytes. Several processes may call this at once. */
    static Path unpack(byte[] library, Path folder) throws IOException {
        Path file = folder.resolve("libsodium-%08x.dll".formatted(Arrays.hashCode(library)));
        if (holds(file, library)) {
            return file;
        }
        Path draft = Files.createTempFile(Files.createDirectories(folder), "libsodium", ".tmp");
        try {
            Files.move(Files.write(draft, library), file, ATOMIC_MOVE);
        } catch (IOException failure) {
            // Another process may have been first, and have its copy open.
            if (!holds(file, library)) {
                throw failure;
            }
        } finally {
            Files.deleteIfExists(draft);
        }
        return file;
    }

    private static boolean holds(Path file, byte[] library) {
        try {
            return Arrays.equals(Files.readAllBytes(file), library);
        } catch (IOException _) {
            return false;
        }
    }
}
