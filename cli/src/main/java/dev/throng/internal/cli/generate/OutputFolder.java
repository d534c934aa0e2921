package dev.throng.internal.cli.generate;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.throng.internal.base.SetupException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;

/** Puts generated files in a folder. It replaces each in one step, and only if the command wrote it. */
final class OutputFolder {
    private static final int FIRST_LINE_BYTES_MAX = 256;

    private OutputFolder() {}

    /**
     * Returns a line about each file. If any file is somebody else's, it throws {@link SetupException} and writes none.
     */
    static List<String> write(Path folder, List<GeneratedFile> files) {
        if (Files.exists(folder) && !Files.isDirectory(folder)) {
            throw new SetupException("--out names '" + folder + "', which is not a folder");
        }
        files.forEach(file -> requireOursOrAbsent(folder.resolve(file.name())));
        return files.stream().map(file -> write(folder, file)).toList();
    }

    private static void requireOursOrAbsent(Path path) {
        if (Files.exists(path, NOFOLLOW_LINKS) && !(Files.isRegularFile(path, NOFOLLOW_LINKS) && isMarked(path))) {
            throw new SetupException(
                    "'" + path + "' exists, and generate did not write it; move it, or choose another --out");
        }
    }

    private static boolean isMarked(Path path) {
        try (InputStream in = Files.newInputStream(path)) {
            return GeneratedFile.isMarked(new String(in.readNBytes(FIRST_LINE_BYTES_MAX), ISO_8859_1));
        } catch (IOException failure) {
            throw new SetupException("cannot read '" + path + "': " + SetupException.explain(failure), failure);
        }
    }

    private static String write(Path folder, GeneratedFile file) {
        Path path = folder.resolve(file.name());
        byte[] bytes = file.text().getBytes(UTF_8);
        try {
            // A file that keeps its time makes no build tool or editor work again.
            if (Files.exists(path)
                    && Files.size(path) == bytes.length
                    && Arrays.equals(Files.readAllBytes(path), bytes)) {
                return path + " is up to date";
            }
            // Engines that watch the folder pass over a name that starts with a dot.
            Path draft = Files.createDirectories(folder).resolve("." + UUID.randomUUID() + ".tmp");
            try {
                Files.move(Files.write(draft, bytes, CREATE_NEW, WRITE, SYNC), path, ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
            return "wrote " + path;
        } catch (IOException failure) {
            throw new SetupException("cannot write '" + path + "': " + SetupException.explain(failure), failure);
        }
    }
}
