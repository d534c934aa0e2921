package dev.throng.internal.cli.keys;

import dev.throng.internal.base.SetupException;
import dev.throng.internal.cli.settings.PathParser;
import dev.throng.internal.os.HostOs;
import dev.throng.token.ServerKey;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import org.slf4j.LoggerFactory;

/** Reads key files, and keeps the keys that one user's commands share on loopback. */
public final class KeyFiles {
    private static final Set<PosixFilePermission> OWNER_ONLY = PosixFilePermissions.fromString("rwx------");

    private KeyFiles() {}

    /** Reads a file's keys as a command starts, and warns if others can read them too. */
    public static List<ServerKey> read(String flag, Path file) {
        try {
            List<ServerKey> keys = ServerKey.readAll(file);
            if (isOpenToOthers(file)) {
                LoggerFactory.getLogger("throng")
                        .warn(
                                "other users can read or change the key in {}; chmod 600 would stop that",
                                file.toString().replaceAll("\\p{Cntrl}", "?"));
            }
            return keys;
        } catch (IOException failure) {
            throw unusable(flag, file, failure);
        }
    }

    /** Reads a file's keys while a server runs. */
    static List<ServerKey> readAgain(String flag, Path file) {
        try {
            return ServerKey.readAll(file);
        } catch (IOException failure) {
            throw unusable(flag, file, failure);
        }
    }

    private static SetupException unusable(String flag, Path file, IOException failure) {
        String fix = failure instanceof AccessDeniedException
                ? "; let this account read it, as throng token --new-key FILE --reader ACCOUNT does for a new key"
                : "";
        return new SetupException(
                "cannot use " + flag + " " + file + ": " + SetupException.explain(failure) + fix, failure);
    }

    /** The generated key for players' tokens. */
    public static ServerKey shared() {
        return shared("loopback.key", "--key-file");
    }

    /** Reads a key, generating it if need be. Of two commands that start together, one writes it and both read it. */
    public static ServerKey shared(String name, String flag) {
        if (Files.isRegularFile(home())) {
            throw new SetupException(home() + " is not a folder; set THRONG_HOME to one, or give " + flag);
        }
        Path file = home().resolve(name);
        try {
            if (Files.notExists(file)) {
                Files.createDirectories(home());
                generate(file);
            }
            if (isOpenToOthers(file)) {
                throw new IOException("other users can read or change it");
            }
            return ServerKey.read(file);
        } catch (IOException failure) {
            throw new SetupException(
                    "cannot use the generated key " + file + ": " + SetupException.explain(failure)
                            + "; delete it, set THRONG_HOME or give " + flag,
                    failure);
        }
    }

    private static void generate(Path file) throws IOException {
        try {
            ServerKey.generate().writeNew(file);
        } catch (FileAlreadyExistsException _) {
            // The other command's key is as good.
        }
    }

    /** The JDK's user.home ignores HOME, which is how scripts and containers move it. */
    public static Path home() {
        String chosen = System.getenv("THRONG_HOME");
        if (chosen != null && !chosen.isEmpty()) {
            return PathParser.parse("THRONG_HOME", chosen);
        }
        String home = HostOs.CURRENT == HostOs.WINDOWS ? null : System.getenv("HOME");
        return PathParser.parse(
                        "the home folder", home == null || home.isEmpty() ? System.getProperty("user.home") : home)
                .resolve(".throng");
    }

    private static boolean isOpenToOthers(Path file) throws IOException {
        PosixFileAttributeView view = Files.getFileAttributeView(file, PosixFileAttributeView.class);
        return view != null && !OWNER_ONLY.containsAll(view.readAttributes().permissions());
    }
}
