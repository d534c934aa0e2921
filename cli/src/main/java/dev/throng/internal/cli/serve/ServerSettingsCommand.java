package dev.throng.internal.cli.serve;

import dev.throng.game.GameProvider;
import dev.throng.internal.base.SetupException;
import dev.throng.internal.cli.command.ExitCode;
import dev.throng.internal.cli.command.GameCommand;
import dev.throng.internal.cli.command.SocketDriverCommand;
import dev.throng.internal.cli.data.StorageOptions;
import dev.throng.internal.cli.keys.SecurityOptions;
import dev.throng.internal.cli.settings.CommandFlags;
import dev.throng.internal.cli.settings.EnvironmentSettings;
import dev.throng.internal.cli.settings.FileOrEnvSetting;
import dev.throng.internal.cli.settings.PathParser;
import dev.throng.internal.cli.settings.TomlFile;
import dev.throng.internal.cli.settings.ValueParsers;
import dev.throng.internal.server.Server;
import dev.throng.internal.server.ServerConfig;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that takes a server's settings: from flags, else from the environment, else from a file. */
public abstract class ServerSettingsCommand extends SocketDriverCommand implements GameCommand {
    private static final String CONFIG_FLAG = "--config";

    @Option(
            names = CONFIG_FLAG,
            paramLabel = "FILE",
            description = "TOML whose keys are these flags. THRONG_* variables override it, and flags override those.")
    private @Nullable Path configFile;

    @Mixin
    final GameOptions game = new GameOptions(null);

    @Option(
            names = "--bind",
            paramLabel = "HOST",
            description = "0.0.0.0 is every IPv4 address, and :: every address. Default: ${DEFAULT-VALUE}.")
    private String host = "127.0.0.1";

    @Option(names = "--port", paramLabel = "N", description = "0 picks a free one. Default: ${DEFAULT-VALUE}.")
    int port = 7777;

    @Option(
            names = "--max-clients",
            paramLabel = "N",
            description = "In all or, in a plain game, on each transport. Default: ${DEFAULT-VALUE}.")
    int clientsMax = 16_000;

    @Option(
            names = "--stall-timeout",
            paramLabel = "TIME",
            defaultValue = "30s",
            description =
                    "How long a thread may be stuck before the server saves and exits. Default: ${DEFAULT-VALUE}.")
    Duration stallTimeout = Server.DEFAULT_STALL_TIMEOUT;

    @Option(
            names = "--retry-exit-code",
            paramLabel = "N",
            description = "The exit code of a start that may work later, as when the port is taken."
                    + " Default: ${DEFAULT-VALUE}, as for wrong settings.")
    int retryExitCode = ExitCode.USAGE;

    @Mixin
    final ServerOptions options = new ServerOptions();

    @Mixin
    final SecurityOptions security = new SecurityOptions();

    @Mixin
    final WarmupOptions warmup = new WarmupOptions();

    @Mixin
    final StorageOptions storage = new StorageOptions();

    @Mixin
    final ClusterOptions cluster = new ClusterOptions();

    @Mixin
    final AdminOptions admin = new AdminOptions();

    @Mixin
    final LogOptions logs = new LogOptions();

    public Map<String, String> environment = System.getenv();

    /** Runs once the settings from all sources are in place, and returns the exit code. */
    abstract int run(CommandFlags flags);

    @Override
    public final Integer call() {
        CommandFlags flags = readSettings();
        return flags.locatingMistakes(() -> run(flags));
    }

    @Override
    public final CommandFlags readSettings() {
        CommandFlags flags = flags(CONFIG_FLAG);
        List<FileOrEnvSetting> inFile = readFile(configFile, environment);
        game.addGameFlags(flags, environment, inFile);
        flags.fillFrom(EnvironmentSettings.read(environment, flags));
        flags.fillFrom(inFile);
        game.takeValues(flags);
        return flags;
    }

    /** The settings in the file that the flag names, or else the environment. */
    static List<FileOrEnvSetting> readFile(@Nullable Path configFile, Map<String, String> environment) {
        String named = environment
                .getOrDefault(EnvironmentSettings.PREFIX + "CONFIG", "")
                .strip();
        Path file = configFile != null || named.isEmpty() ? configFile : PathParser.parse("THRONG_CONFIG", named);
        return file == null ? List.of() : TomlFile.read(file);
    }

    /** Reads the key files, and opens nothing else. */
    final ServerConfig toConfig(GameProvider provider) {
        if (stallTimeout.compareTo(Server.STALL_TIMEOUT_MIN) < 0) {
            throw new SetupException("--stall-timeout must be at least " + Server.STALL_TIMEOUT_MIN.toSeconds() + "s");
        }
        ValueParsers.inRange("--retry-exit-code", retryExitCode, 1, 125);
        InetSocketAddress address = ValueParsers.address(host, ValueParsers.inRange("--port", port, 0, 65_535));
        return options.toConfig(
                provider,
                game.settings(),
                address,
                ValueParsers.inRange("--max-clients", clientsMax, 1, CLIENTS_MAX),
                driver,
                storage.toConfig(provider.name(), origin().host(), address),
                ServerConfig.needsSecurity(provider) ? security.toSecurity(address, storage.tokenFolder()) : null);
    }
}
