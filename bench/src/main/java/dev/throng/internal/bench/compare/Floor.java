package dev.throng.internal.bench.compare;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.throng.internal.os.Host;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Compiles the C program. */
final class Floor {
    private Floor() {}

    /** Returns null, and says why, if this machine cannot. */
    static @Nullable Path build(Path folder, PrintWriter out) throws InterruptedException {
        if (Host.CURRENT != Host.LINUX) {
            return null;
        }
        Path program = folder.resolve("floor").toAbsolutePath();
        try (InputStream source = requireNonNull(Floor.class.getResourceAsStream("floor.c"))) {
            Process compiler = new ProcessBuilder(
                            "cc", "-O2", "-Wall", "-Wextra", "-Werror", "-x", "c", "-", "-o", program.toString())
                    .redirectErrorStream(true)
                    .start();
            try (OutputStream in = compiler.getOutputStream()) {
                source.transferTo(in);
            }
            String complaints = new String(compiler.getInputStream().readAllBytes(), UTF_8);
            if (compiler.waitFor() != 0) {
                throw new IOException(complaints);
            }
            return program;
        } catch (IOException failure) {
            out.println("C is left out: " + failure.getMessage());
            return null;
        }
    }
}
