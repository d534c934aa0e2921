package dev.throng.internal.cli.local;

import static java.util.Objects.requireNonNull;

import dev.throng.internal.base.SetupException;
import dev.throng.token.ServerKey;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Starts the installed etcd and PostgreSQL, with data that is thrown away. */
public final class LocalDatabases {
    static final Set<String> NAMES = Set.of("etcd", "postgres");

    private static final Duration START_TIMEOUT = Duration.ofSeconds(60);

    /** Debian keeps PostgreSQL's programs off the PATH, in a folder for each version. */
    private static final Path DEBIAN_POSTGRES = Path.of("/usr/lib/postgresql");

    private LocalDatabases() {}

    public static void requireInstalled() throws IOException {
        find("etcd");
        find("initdb");
    }

    /** Returns etcd's URL. */
    public static String startEtcd(ProcessGroup processes, InetAddress host) throws IOException, InterruptedException {
        String url = "http://" + host.getHostAddress() + ":" + FreePorts.next(host);
        String peerUrl = "http://127.0.0.1:" + FreePorts.next(InetAddress.getLoopbackAddress());
        List<String> command = List.of(
                find("etcd").toString(),
                "--name=local",
                "--data-dir=etcd",
                "--listen-client-urls=" + url,
                "--advertise-client-urls=" + url,
                "--listen-peer-urls=" + peerUrl,
                "--initial-advertise-peer-urls=" + peerUrl,
                "--initial-cluster=local=" + peerUrl,
                "--auto-compaction-retention=1m");
        processes.start("etcd", command, Map.of()).await("ready to serve client requests", START_TIMEOUT);
        return url;
    }

    /** Returns the database's URL, which holds a new password. */
    public static String startPostgres(ProcessGroup processes, InetAddress host)
            throws IOException, InterruptedException {
        Path home = Files.createDirectory(processes.folder.resolve("postgres"));
        String password = HexFormat.of().formatHex(ServerKey.generate().toBytes());
        Path passwordFile = Files.writeString(home.resolve("password"), password);
        Path data = home.resolve("data");
        List<String> prefix = dropRoot(home);
        Path initdb = find("initdb");
        List<String> create = List.of(
                initdb.toString(),
                "--pgdata=" + data,
                "--no-sync",
                "--encoding=UTF8",
                "--locale=C",
                "--username=throng",
                "--auth=scram-sha-256",
                "--pwfile=" + passwordFile);
        processes.start("initdb", join(prefix, create), Map.of("LC_ALL", "C")).await("Success\\.", START_TIMEOUT);
        Files.writeString(data.resolve("pg_hba.conf"), "host all all samenet scram-sha-256\n");
        int port = FreePorts.next(host);
        String postgres = initdb.resolveSibling("postgres").toString();
        String address = host.getHostAddress();
        List<String> serve =
                List.of(postgres, "-D", data.toString(), "-h", address, "-p", String.valueOf(port), "-k", "");
        processes
                .start("postgres", join(prefix, serve), Map.of("LC_ALL", "C"))
                .await("ready to accept connections", START_TIMEOUT);
        return "postgresql://throng:" + password + "@" + address + ":" + port + "/postgres";
    }

    /** PostgreSQL refuses to run as root. Returns what to put before its commands. */
    private static List<String> dropRoot(Path home) throws IOException {
        if (!System.getProperty("user.name").equals("root")) {
            return List.of();
        }
        UserPrincipal nobody =
                home.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody");
        Files.setPosixFilePermissions(requireNonNull(home.getParent()), PosixFilePermissions.fromString("rwx--x--x"));
        Files.setPosixFilePermissions(home, PosixFilePermissions.fromString("rwx------"));
        Files.setOwner(home, nobody);
        Files.setOwner(home.resolve("password"), nobody);
        return List.of("setpriv", "--reuid", "nobody", "--regid", "65534", "--clear-groups");
    }

    private static Path find(String program) throws IOException {
        List<Path> folders = new ArrayList<>(Pattern.compile(File.pathSeparator)
                .splitAsStream(Objects.requireNonNullElse(System.getenv("PATH"), ""))
                .map(Path::of)
                .toList());
        if (Files.isDirectory(DEBIAN_POSTGRES)) {
            try (Stream<Path> versions = Files.list(DEBIAN_POSTGRES)) {
                versions.sorted(Comparator.reverseOrder()).forEach(version -> folders.add(version.resolve("bin")));
            }
        }
        return folders.stream()
                .flatMap(folder -> Stream.of(folder.resolve(program), folder.resolve(program + ".exe")))
                .filter(Files::isExecutable)
                .map(Path::toAbsolutePath)
                .findFirst()
                .orElseThrow(
                        () -> new SetupException(program + " is not on the PATH. A cluster needs etcd and PostgreSQL:"
                                + " apt install etcd-server postgresql, or brew install etcd postgresql"));
    }

    private static List<String> join(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
