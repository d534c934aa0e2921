package dev.throng.internal.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.throng.internal.io.SetupException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file that is written bit by bit. A failed write does not stop the run: {@link #finish} reports it. */
final class TextFile implements AutoCloseable {
    private final Path file;
    private final PrintStream stream;

    TextFile(Path file) {
        this.file = file;
        try {
            stream = new PrintStream(new BufferedOutputStream(Files.newOutputStream(file)), false, UTF_8);
        } catch (IOException failure) {
            throw RunFiles.cannot("write", file, failure);
        }
    }

    PrintStream stream() {
        return stream;
    }

    void line(String text) {
        stream.append(text).append('\n');
    }

    void flush() {
        stream.flush();
    }

    void finish() {
        stream.close();
        if (stream.checkError()) {
            throw new SetupException("cannot write " + file + "; is the disk full?");
        }
    }

    @Override
    public void close() {
        stream.close();
    }
}
