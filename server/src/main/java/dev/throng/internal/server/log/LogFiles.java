package dev.throng.internal.server.log;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A {@link ServerLog}'s two files. Writes are unbuffered, so they can be read at once and outlive the process. */
final class LogFiles implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger("throng");
    private static final String HISTOGRAMS = "server.hlog";
    private static final String TABLE = "server.csv";

    /** Past any real byte, because a lock on Windows keeps readers out of what it covers. */
    private static final long LOCK_POSITION = 1L << 40;

    private final FileChannel histograms;
    private final FileChannel table;
    private long roomBytes;

    /** Renames any earlier log in the folder, unless its server is still running. */
    LogFiles(Path folder, long bytesMax) throws IOException {
        roomBytes = bytesMax;
        Files.createDirectories(folder);
        setEarlierAside(folder);
        table = FileChannel.open(folder.resolve(TABLE), CREATE_NEW, WRITE);
        try {
            requireLock(table);
            histograms = FileChannel.open(folder.resolve(HISTOGRAMS), CREATE_NEW, WRITE);
        } catch (IOException failure) {
            table.close();
            throw failure;
        }
    }

    /** Each array holds whole lines. Neither is written if together they would pass the size limit. */
    void append(byte[] histogramLines, byte[] tableLines) throws IOException {
        roomBytes -= histogramLines.length + tableLines.length;
        if (roomBytes < 0) {
            throw new IOException("the files have reached their size limit");
        }
        append(histograms, histogramLines);
        append(table, tableLines);
    }

    @Override
    public void close() throws IOException {
        try (histograms) {
            table.close();
        }
    }

    /** Undoes a failed write, since a full disk may take part of a line, which no reader could parse. */
    private static void append(FileChannel file, byte[] lines) throws IOException {
        long end = file.position();
        try {
            for (var rest = ByteBuffer.wrap(lines); rest.hasRemaining(); ) {
                file.write(rest);
            }
        } catch (IOException failure) {
            file.truncate(end);
            throw failure;
        }
    }

    private static void setEarlierAside(Path folder) throws IOException {
        if (Files.isRegularFile(folder.resolve(TABLE))) {
            try (FileChannel earlier = FileChannel.open(folder.resolve(TABLE), WRITE)) {
                requireLock(earlier);
            }
        }
        int number = 1;
        while (exists(numbered(folder, HISTOGRAMS, number)) || exists(numbered(folder, TABLE, number))) {
            number++;
        }
        for (String name : List.of(HISTOGRAMS, TABLE)) {
            if (exists(folder.resolve(name))) {
                Path kept = Files.move(folder.resolve(name), numbered(folder, name, number));
                LOG.info("the earlier {} is now {}", name, kept.getFileName());
            }
        }
    }

    /** Another process holds the files, and may yet let go of them. */
    static final class InUseException extends IOException {
        private static final long serialVersionUID = 1;

        InUseException() {
            super("another server is writing there");
        }
    }

    private static void requireLock(FileChannel file) throws IOException {
        boolean taken;
        try {
            taken = file.tryLock(LOCK_POSITION, 1, false) == null;
        } catch (OverlappingFileLockException _) {
            taken = true;
        } catch (IOException _) {
            // Some network file systems have no locks, and are still good for a log.
            taken = false;
        }
        if (taken) {
            throw new InUseException();
        }
    }

    private static Path numbered(Path folder, String name, int number) {
        return folder.resolve(name.replace(".", "." + number + "."));
    }

    private static boolean exists(Path file) {
        return Files.exists(file, NOFOLLOW_LINKS);
    }
}
