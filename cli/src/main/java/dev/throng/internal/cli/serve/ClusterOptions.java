package dev.throng.internal.cli.serve;

import static java.util.Objects.requireNonNull;

import dev.throng.game.GameProvider;
import dev.throng.internal.base.SetupException;
import dev.throng.internal.cli.keys.KeyFileSet;
import dev.throng.internal.cli.keys.KeyFileWatcher;
import dev.throng.internal.cli.keys.KeyFiles;
import dev.throng.internal.cli.settings.CommandFlags;
import dev.throng.internal.cli.settings.ValueParsers;
import dev.throng.internal.cluster.ClusterConfig;
import dev.throng.internal.cluster.etcd.EtcdSettings;
import dev.throng.internal.cluster.map.TileShape;
import dev.throng.internal.protocol.server.KeyRing;
import dev.throng.internal.server.GameLoader;
import dev.throng.internal.server.SecurityConfig;
import dev.throng.internal.server.ServerConfig;
import dev.throng.internal.server.shared.transfer.WorldAddress;
import dev.throng.token.ServerKey;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that make a server one of many. */
final class ClusterOptions {
    private static final int LEASE_SECONDS_MIN = 2;
    private static final Duration DRAIN_TIMEOUT_MAX = Duration.ofDays(1);

    @Mixin
    private final EtcdOptions etcd = new EtcdOptions();

    @Option(
            names = "--cluster",
            paramLabel = "NAME",
            description = "Tells clusters apart that share an etcd. Default: ${DEFAULT-VALUE}.")
    private String name = "throng";

    @Option(
            names = "--shard",
            paramLabel = "NAME",
            description = "The copy of the world that it helps to run. Default: ${DEFAULT-VALUE}.")
    private String shard = "1";

    @Option(
            names = "--zone",
            paramLabel = "NAME",
            description = "A zone that it runs beside the game's first. Repeat it for each. Default: all.")
    private List<String> zones = new ArrayList<>();

    @Option(
            names = "--proxy",
            description = "Run no world, and keep one connection to each player as they move between the servers.")
    boolean isProxy;

    @Option(
            names = "--cluster-key-file",
            paramLabel = "FILE",
            description =
                    "The key between servers, which is not that of --key-file. Default: on loopback, a generated one.")
    private @Nullable Path keyFile;

    @Option(
            names = "--cluster-address",
            paramLabel = "HOST:PORT",
            description = "Where it listens for the other servers, on UDP and TCP. Default: a free port on loopback.")
    private @Nullable String address;

    @Option(
            names = "--lease",
            paramLabel = "TIME",
            defaultValue = "5s",
            description = "How long a silent server keeps its tiles. Default: ${DEFAULT-VALUE}.")
    private Duration lease = Duration.ZERO;

    @Option(
            names = "--drain-timeout",
            paramLabel = "TIME",
            defaultValue = "10m",
            description = "How long a drain or a stop lets instances go on. Default: ${DEFAULT-VALUE}.")
    Duration drainTimeout = Duration.ZERO;

    @Option(names = "--tiles", paramLabel = "SHAPE", description = "hexagons or rectangles. Default: ${DEFAULT-VALUE}.")
    private TileShape shape = TileShape.HEXAGONS;

    @Option(
            names = "--tile-size",
            paramLabel = "UNITS",
            converter = SizeConverter.class,
            description = "From one side of a tile to the opposite one. Default: twice the focus.")
    private double tileSize;

    @Option(
            names = "--release",
            paramLabel = "LABEL",
            description = "Names this release. Servers with different labels may have different game settings.")
    private String release = "";

    /** Returns null for a single server. Reads the key file, and opens nothing else. */
    @Nullable
    ClusterConfig toConfig(ServerConfig server, CommandFlags flags) {
        EtcdSettings store = etcd.toSettings(flags);
        if (store == null) {
            flags.refuseChanged("needs --etcd", "proxy", "zone", "cluster", "shard", "cluster-address");
            flags.refuseChanged("needs --etcd", "cluster-key-file", "lease", "tiles", "tile-size", "release");
            flags.refuseChanged("needs --etcd", "drain-timeout");
            return null;
        }
        SecurityConfig security = server.security();
        if (!(server.game() instanceof GameProvider.Ticked game) || security == null || game.schema() == null) {
            throw new SetupException(
                    "--etcd needs a game with a schema, and '" + server.game().name() + "' has none");
        }
        if (!game.allowsCluster()) {
            throw new SetupException("'" + game.name() + "' runs on one server only, so leave out --etcd");
        }
        if (isProxy) {
            flags.refuseChanged("is for a server, and a --proxy runs no world", "zone");
        } else {
            requireFitToServe(server, security);
        }
        if (drainTimeout.compareTo(DRAIN_TIMEOUT_MAX) > 0) {
            throw new SetupException("--drain-timeout must be at most 24h");
        }
        InetSocketAddress link = linkAddress();
        var config = new ClusterConfig(
                store,
                checkName("--cluster", name),
                checkName("--shard", shard),
                isProxy ? List.of() : zonesOf(game),
                keysFor(link, security),
                link,
                Duration.ofSeconds(ValueParsers.wholeSeconds("--lease", lease, LEASE_SECONDS_MIN)),
                shape,
                tileSize,
                server.gameSettings(),
                release.isEmpty() ? "" : checkName("--release", release));
        try {
            config.tileGridOf(requireNonNull(game.schema()), game.views());
        } catch (IllegalArgumentException tooSmall) {
            throw new SetupException("--tile-size is too small: " + tooSmall.getMessage(), tooSmall);
        }
        return config;
    }

    private static void requireFitToServe(ServerConfig server, SecurityConfig security) {
        if (server.worldCount() != 1) {
            throw new SetupException("--worlds must be 1 with --etcd; start a server for each --shard instead");
        }
        if (GameLoader.saveVersionOf(server.game()) > 0
                && server.storage().url().isSqlite()) {
            throw new SetupException(
                    "--etcd needs --database, since the servers share their characters through PostgreSQL");
        }
        if (server.address().getAddress().isAnyLocalAddress()
                && security.publicAddresses().isEmpty()) {
            throw new SetupException(
                    "--bind names every address, so the other servers need --public-address to send players here");
        }
    }

    private InetSocketAddress linkAddress() {
        InetSocketAddress link =
                address == null ? ValueParsers.address("127.0.0.1", 0) : ValueParsers.endpoint(address);
        if (link.getAddress().isAnyLocalAddress()) {
            throw new SetupException("--cluster-address must be one that the other servers can reach, not " + address);
        }
        return link;
    }

    /** The file of the cluster's keys. There is none with the generated key. */
    KeyFileSet keyFiles() {
        return KeyFileSet.NONE.with("--cluster-key-file", keyFile);
    }

    private KeyRing keysFor(InetSocketAddress link, SecurityConfig security) {
        if (keyFile == null && !link.getAddress().isLoopbackAddress()) {
            throw new SetupException(
                    "--cluster-address is not loopback, so it needs --cluster-key-file; throng token --new-key FILE makes one");
        }
        List<ServerKey> keys = keyFile == null
                ? List.of(KeyFiles.shared("cluster.key", "--cluster-key-file"))
                : keyFiles().read();
        KeyFileWatcher.requireDistinct(security.keys().current(), keys);
        return new KeyRing(keys);
    }

    private List<String> zonesOf(GameProvider.Ticked game) {
        List<String> all = game.zones();
        for (String zone : zones) {
            if (!all.contains(zone)) {
                throw new SetupException("there is no zone '" + zone + "'; choose --zone from " + all);
            }
        }
        return all.stream()
                .filter(zone -> zones.isEmpty() || zones.contains(zone) || zone.equals(all.getFirst()))
                .toList();
    }

    private static String checkName(String flag, String text) {
        try {
            return WorldAddress.checkName(text);
        } catch (IllegalArgumentException wrong) {
            throw new SetupException(flag + ": " + wrong.getMessage(), wrong);
        }
    }

    /** Zero, the default, stands for one that suits the game. */
    static final class SizeConverter implements ITypeConverter<Double> {
        @Override
        public Double convert(String text) {
            return ValueParsers.decimal(text, "a size such as 200 or 62.5");
        }
    }
}
