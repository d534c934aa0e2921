package dev.throng.internal.cli.data;

import dev.throng.game.GameProvider;
import dev.throng.internal.base.SetupException;
import dev.throng.internal.cli.keys.KeyFiles;
import dev.throng.internal.io.SocketAddressBuffer;
import dev.throng.internal.server.GameLoader;
import dev.throng.internal.server.db.DatabaseUrl;
import dev.throng.internal.server.db.SaveFormat;
import dev.throng.internal.server.db.StorageConfig;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say where and when a game's saves are made. */
public final class StorageOptions {
    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            description = "For the SQLite file, and for saves that the database has not taken at a stop."
                    + " Default: data/GAME in THRONG_HOME, or in ~/.throng.")
    @Nullable
    Path folder;

    @Option(
            names = "--database",
            paramLabel = "URL",
            description = "postgresql://USER:PASSWORD@HOST:5432/DATABASE, in place of SQLite.")
    @Nullable
    String database;

    @Option(
            names = "--save-interval",
            paramLabel = "TIME",
            defaultValue = "30s",
            description = "Between two saves of each character. Default: ${DEFAULT-VALUE}.")
    Duration saveInterval = Duration.ZERO;

    @Option(
            names = "--save-retry",
            paramLabel = "TIME",
            defaultValue = "2m",
            description =
                    "How long the game waits to hear of a write while the database fails. Default: ${DEFAULT-VALUE}.")
    private Duration retryBound = Duration.ZERO;

    @Option(
            names = "--shutdown-timeout",
            paramLabel = "TIME",
            defaultValue = "20s",
            description = "How long a stop waits for the last saves. Default: ${DEFAULT-VALUE}.")
    public Duration shutdownTimeout = Duration.ZERO;

    /** Held for the life of the process. */
    @Nullable
    DataFolderLock lock;

    Path home = KeyFiles.home();
    private final List<String> warnings = new ArrayList<>();

    /** Touches no file. */
    public StorageConfig toConfig(String game, String hostName, InetSocketAddress address) {
        requireAtLeast("--save-interval", saveInterval);
        requireAtLeast("--shutdown-timeout", shutdownTimeout);
        Path chosen = folderFor(game);
        DatabaseUrl url = database != null
                ? DatabaseUrl.postgres(database)
                : DatabaseUrl.sqlite(new SqliteFileProbe(chosen).path());
        // A port that the OS picks does not identify the server across restarts.
        long pid = ProcessHandle.current().pid();
        String owner = hostName + " " + (address.getPort() == 0 ? "process " + pid : SocketAddressBuffer.of(address));
        return new StorageConfig(url, chosen, owner, saveInterval, retryBound);
    }

    /** Each game has a default of its own, since it could not read another's saves. */
    public Path folderFor(String game) {
        return folder != null ? folder : new DefaultDataFolder(home, game, List.of()).path();
    }

    /** Where a server records the tokens that it has admitted. The record belongs to its address, not its game. */
    public Path tokenFolder() {
        return (folder == null || absolute(folder).startsWith(absolute(home.resolve("data"))) ? home : folder)
                .resolve("tokens");
    }

    /** Makes the folder, moves an earlier default one into it and, with SQLite, locks it. */
    public void prepareFolder(GameProvider game) {
        SaveFormat format = GameLoader.saveFormatOf(game);
        var standard = new DefaultDataFolder(home, game.name(), format == null ? List.of() : format.formerNames());
        Path chosen = folderFor(game.name());
        // What `config` prints names the default folder, and must mean the same as leaving it out.
        boolean isDefault = absolute(chosen).equals(absolute(standard.path()));
        try {
            requireNotMoved(chosen, standard);
            if (!Files.isDirectory(chosen)) {
                Files.createDirectories(chosen);
            }
            Files.delete(Files.createTempFile(chosen, ".throng", ".tmp"));
            if (database == null) {
                takeLock(chosen);
            } else if (!isDefault) {
                requireNoSaves(chosen);
            }
            if (isDefault) {
                standard.adoptEarlier(database == null)
                        .forEach(earlier -> warnings.add("the files of " + earlier + " have been moved to " + chosen));
                if (database != null) {
                    standard.withDatabase().forEach(this::warnOfHiddenSaves);
                }
            }
        } catch (IOException failure) {
            throw new SetupException(
                    "cannot use " + (folder != null ? "--data-dir " : "the data folder ") + chosen + ": "
                            + SetupException.explain(failure) + "; give a --data-dir that this user can write",
                    failure);
        }
    }

    /** The warnings of {@link #prepareFolder}, kept until logging has started. */
    public List<String> warnings() {
        return List.copyOf(warnings);
    }

    private static Path absolute(Path path) {
        return path.toAbsolutePath().normalize();
    }

    private void takeLock(Path chosen) throws IOException {
        lock = DataFolderLock.tryTake(chosen);
        if (lock == null) {
            throw new SetupException(
                    "another server is using the saves in " + chosen
                            + "; stop it, give this one a --data-dir of its own, or let both share PostgreSQL with --database",
                    null,
                    /* isTemporary= */ true);
        }
    }

    /** A setting that still names a folder that has been moved would make every character new. */
    private static void requireNotMoved(Path chosen, DefaultDataFolder standard) {
        if (standard.isPortFolder(chosen)
                && !new SqliteFileProbe(chosen).exists()
                && new SqliteFileProbe(standard.path()).exists()) {
            throw new SetupException("--data-dir " + chosen + " has no database, and this game's is now in "
                    + standard.path() + "; name that folder, or for new characters one outside it");
        }
    }

    private static void requireNoSaves(Path chosen) {
        var file = new SqliteFileProbe(chosen);
        String fix = "; leave out --database to play on with them or, to go on without them, move "
                + SqliteFileProbe.NAME + "* out of that folder or give another --data-dir";
        try {
            if (file.holdsSaves()) {
                throw new SetupException("--database would hide the saves in " + file.path() + fix);
            }
        } catch (IOException failure) {
            throw new SetupException(
                    "--database may hide saves in " + file.path() + ", which cannot be read: "
                            + SetupException.explain(failure) + fix,
                    failure);
        }
    }

    private void warnOfHiddenSaves(Path other) {
        var file = new SqliteFileProbe(other);
        try {
            if (file.holdsSaves()) {
                warnings.add("the saves in " + file.path() + " are not used, since --database is set");
            }
        } catch (IOException failure) {
            warnings.add("any saves in " + file.path() + " are not used, since --database is set; it cannot be read: "
                    + SetupException.explain(failure));
        }
    }

    private static void requireAtLeast(String flag, Duration duration) {
        if (duration.toMillis() < 100) {
            throw new SetupException(flag + " must be at least 100ms");
        }
    }
}
