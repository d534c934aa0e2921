package dev.throng.internal.cli.serve;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.throng.internal.base.SetupException;
import dev.throng.internal.io.SocketAddressBuffer;
import dev.throng.internal.load.watch.AdminEndpoint;
import dev.throng.internal.server.SecurityConfig;
import dev.throng.internal.server.Server;
import dev.throng.internal.server.ServerConfig;
import dev.throng.internal.server.admin.AdminServer;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.URI;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The file by which a load generator on this machine finds a server's admin port. It lies in a folder that only the
 * server's user can open. The server holds a lock on it, so the file of a server that was killed is known to be stale.
 */
public final class LocalServerFile implements AutoCloseable {
    private static final Set<PosixFilePermission> PRIVATE = PosixFilePermissions.fromString("rwx------");
    private static final int FILES_MAX = 1000;

    /** Windows lets nobody read what is locked, so the lock is on a byte past the end. */
    private static final long LOCK_POSITION = 1 << 20;

    /** A younger file with no lock may be that of a server which is just starting. */
    private static final Duration STALE_AGE = Duration.ofMinutes(1);

    private @Nullable Path file;
    private @Nullable FileChannel channel;

    private LocalServerFile() {}

    static LocalServerFile publish(Server server, ServerConfig config, AdminServer admin) {
        SecurityConfig security = config.security();
        List<InetSocketAddress> publicAddresses = security == null ? List.of() : security.publicAddresses();
        return publish(tempFolder(), server.binding.address(), publicAddresses, AdminOptions.endpointOf(admin));
    }

    /** A server runs as well without the file, so a failure is only logged. */
    static LocalServerFile publish(
            Path temp, InetSocketAddress bound, List<InetSocketAddress> publicAddresses, AdminEndpoint admin) {
        var entry = new Properties();
        entry.setProperty("host", bound.getAddress().getHostAddress());
        entry.setProperty("port", Integer.toString(bound.getPort()));
        entry.setProperty(
                "public",
                String.join(
                        " ",
                        publicAddresses.stream().map(LocalServerFile::textOf).toList()));
        entry.setProperty("admin", admin.url().toString());
        entry.setProperty("token", String.valueOf(admin.token()));
        entry.setProperty("id", String.valueOf(admin.serverId()));
        entry.setProperty("namespace", networkNamespace());
        var published = new LocalServerFile();
        try {
            Path folder = privateFolderIn(temp);
            removeStale(folder);
            Path file = folder.resolve(bound.getPort() + "-" + admin.serverId());
            FileChannel channel = FileChannel.open(file, CREATE_NEW, WRITE);
            published.file = file;
            published.channel = channel;
            channel.lock(LOCK_POSITION, 1, /* shared= */ false);
            entry.store(Channels.newOutputStream(channel), "Tells throng load where this server's admin port is.");
        } catch (IOException failure) {
            published.close();
            LoggerFactory.getLogger("throng")
                    .info("load will need --admin to watch this server: {}", SetupException.explain(failure));
        }
        return published;
    }

    public static Path tempFolder() {
        return Path.of(System.getProperty("java.io.tmpdir"));
    }

    /** The admin port of this user's running server at the first of the addresses that is exactly one server's. */
    public static @Nullable AdminEndpoint find(Path temp, List<InetSocketAddress> addresses) {
        try {
            List<Properties> running = new ArrayList<>();
            for (Path file : filesIn(privateFolderIn(temp))) {
                Stream.ofNullable(readIfLocked(file)).forEach(running::add);
            }
            for (InetSocketAddress address : addresses) {
                List<Properties> found = new ArrayList<>();
                for (Properties entry : running) {
                    if (listensAt(entry, address)
                            || List.of(entry.getProperty("public").split(" ", -1))
                                    .contains(textOf(address))) {
                        found.add(entry);
                    }
                }
                if (found.size() == 1) {
                    Properties entry = found.getFirst();
                    return new AdminEndpoint(
                            URI.create(entry.getProperty("admin")),
                            entry.getProperty("token"),
                            entry.getProperty("id"));
                }
            }
        } catch (IOException | IllegalArgumentException _) {
            // The run goes on without the server's evidence, and says so where that matters.
        }
        return null;
    }

    @Override
    public void close() {
        try {
            if (channel != null && file != null) {
                channel.close();
                Files.deleteIfExists(file);
            }
        } catch (IOException _) {
            // With no lock on it, the file is ignored, and the next server removes it.
        }
    }

    private static boolean listensAt(Properties entry, InetSocketAddress address) throws IOException {
        InetAddress bound = InetAddress.ofLiteral(entry.getProperty("host"));
        InetAddress host = address.getAddress();
        if (!entry.getProperty("port").equals(Integer.toString(address.getPort()))) {
            return false;
        }
        if ((bound.isAnyLocalAddress() || bound.isLoopbackAddress())
                && !networkNamespace().equals(entry.getProperty("namespace", networkNamespace()))) {
            return false;
        }
        return bound.isAnyLocalAddress()
                ? (bound instanceof Inet6Address || host instanceof Inet4Address)
                        && (host.isLoopbackAddress() || NetworkInterface.getByInetAddress(host) != null)
                : bound.equals(host);
    }

    /** Each network namespace has its own loopback, but may share the temporary folder. Empty if there are none. */
    private static String networkNamespace() {
        try {
            return Files.readSymbolicLink(Path.of("/proc/self/ns/net")).toString();
        } catch (IOException _) {
            return "";
        }
    }

    private static String textOf(InetSocketAddress address) {
        return SocketAddressBuffer.of(address).toString();
    }

    /** Null if no server holds the file, or if it is not whole. */
    private static @Nullable Properties readIfLocked(Path file) {
        try (FileChannel channel = FileChannel.open(file, READ, NOFOLLOW_LINKS)) {
            if (!isLocked(channel)) {
                return null;
            }
            var entry = new Properties();
            entry.load(Channels.newInputStream(channel));
            return entry.keySet().containsAll(List.of("host", "port", "public", "admin", "token", "id")) ? entry : null;
        } catch (IOException _) {
            return null;
        }
    }

    private static boolean isLocked(FileChannel channel) throws IOException {
        try (FileLock lock = channel.tryLock(LOCK_POSITION, 1, /* shared= */ true)) {
            return lock == null;
        } catch (OverlappingFileLockException _) {
            return true;
        }
    }

    private static void removeStale(Path folder) throws IOException {
        for (Path file : filesIn(folder)) {
            try {
                if (Files.getLastModifiedTime(file)
                                .toInstant()
                                .isBefore(Instant.now().minus(STALE_AGE))
                        && readIfLocked(file) == null) {
                    Files.delete(file);
                }
            } catch (IOException _) {
                // Another server has just removed it.
            }
        }
    }

    private static List<Path> filesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.limit(FILES_MAX)
                    .filter(file -> Files.isRegularFile(file, NOFOLLOW_LINKS))
                    .toList();
        }
    }

    /** Refuses a folder of that name which another user has made, or can open. */
    private static Path privateFolderIn(Path temp) throws IOException {
        UserPrincipal user = currentUser(temp);
        Path folder = temp.resolve("throng-servers-" + user.getName().replaceAll("[^\\w.-]", "_"));
        // On Windows the temporary folder is the user's own.
        boolean isPosix = temp.getFileSystem().supportedFileAttributeViews().contains("posix");
        try {
            if (isPosix) {
                Files.createDirectory(folder, PosixFilePermissions.asFileAttribute(PRIVATE));
            } else {
                Files.createDirectory(folder);
            }
        } catch (FileAlreadyExistsException _) {
            // The checks below decide whether it can be used.
        }
        if (!Files.isDirectory(folder, NOFOLLOW_LINKS)
                || !Files.getOwner(folder, NOFOLLOW_LINKS).equals(user)
                || (isPosix
                        && !Files.getPosixFilePermissions(folder, NOFOLLOW_LINKS)
                                .equals(PRIVATE))) {
            throw new IOException(folder + " is not a private folder of this user's");
        }
        return folder;
    }

    /** The owner of a new file, since user.name can be set freely and a container's user may have no name. */
    private static UserPrincipal currentUser(Path temp) throws IOException {
        Path probe = Files.createTempFile(temp, "throng", null);
        try {
            return Files.getOwner(probe);
        } finally {
            Files.delete(probe);
        }
    }
}
