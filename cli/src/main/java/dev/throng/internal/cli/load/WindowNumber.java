package dev.throng.internal.cli.load;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.throng.internal.base.SetupException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The lowest number from 1 that no other open window of {@code play} has. A window holds number N by locking byte N of a
 * file, so the OS frees the number however the process ends.
 */
record WindowNumber(int value, FileChannel lockFile) implements AutoCloseable {
    private static final int WINDOWS_MAX = 1024;

    static WindowNumber claim(Path folder) throws IOException {
        FileChannel file = FileChannel.open(Files.createDirectories(folder).resolve("play.lock"), CREATE, WRITE);
        try {
            for (int number = 1; number <= WINDOWS_MAX; number++) {
                if (tryLock(file, number)) {
                    return new WindowNumber(number, file);
                }
            }
            throw new SetupException(WINDOWS_MAX + " windows are open with no --name, so this one needs a --name");
        } catch (IOException | SetupException failure) {
            file.close();
            throw failure;
        }
    }

    private static boolean tryLock(FileChannel file, int number) throws IOException {
        try {
            return file.tryLock(number, 1, false) != null;
        } catch (OverlappingFileLockException _) {
            return false;
        }
    }

    /** The first window has the name itself, and the second the name with a 2 after it. */
    String appendTo(String name) {
        return value == 1 ? name : name + value;
    }

    @Override
    public void close() throws IOException {
        lockFile.close();
    }
}
