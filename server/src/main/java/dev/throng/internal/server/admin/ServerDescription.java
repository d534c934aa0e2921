package dev.throng.internal.server.admin;

import dev.throng.game.GameProvider;
import dev.throng.internal.server.Server;
import dev.throng.internal.server.ServerConfig;
import dev.throng.internal.server.spi.GameSettings;
import java.lang.management.ManagementFactory;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The answer to /server: what a load test's result needs to say which server it measured. It holds no secret. */
record ServerDescription(
        String id, boolean clustered, Map<String, String> build, Map<String, String> settings, List<String> jvmFlags) {
    private static final String HIDDEN = "(hidden)";

    /** The flags whose values are the user's own text: properties, agents' options, commands and recordings. */
    private static final Pattern FREE_TEXT = Pattern.compile(
            "(-D[^=]*=|-(?:javaagent|agentlib|agentpath):[^=]*=|-Xrun[^:]*:|-XX:[^=:]*[=:])(.*)", Pattern.DOTALL);

    private static final Pattern SECRET_NAME =
            Pattern.compile("(?i)-D.*(pass|pw|pin|secret|token|key|cred|auth|salt|seed).*");
    private static final Pattern PLAIN_VALUE = Pattern.compile("(?i)true|false|-?\\d{1,10}(\\.\\d{1,6})?[kmgt]?");

    static ServerDescription of(String id, Server server, ServerConfig config) {
        return new ServerDescription(
                id,
                server.cluster() != null,
                buildOf(config.game()),
                settingsOf(config),
                ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                        .map(ServerDescription::withoutSecrets)
                        .toList());
    }

    /** Any text may be a secret, so such a flag keeps its value only if that is a number or a boolean. */
    static String withoutSecrets(String flag) {
        Matcher parts = FREE_TEXT.matcher(flag);
        if (!parts.matches() || flag.startsWith("-XX:CompileCommand=")) {
            return flag;
        }
        boolean isPlain = PLAIN_VALUE.matcher(parts.group(2)).matches()
                && !SECRET_NAME.matcher(parts.group(1)).matches();
        return isPlain ? flag : parts.group(1) + HIDDEN;
    }

    private static Map<String, String> buildOf(GameProvider game) {
        Map<String, String> build = new LinkedHashMap<>();
        build.put(
                "throng", Objects.requireNonNullElse(Server.class.getPackage().getImplementationVersion(), "unknown"));
        build.put("throng-digest", CodeDigest.of(Server.class));
        build.put("game", game.name());
        if (game instanceof GameProvider.Ticked ticked) {
            build.put("game-version", Integer.toString(ticked.version()));
        }
        build.put("game-digest", CodeDigest.of(game.getClass()));
        build.put("java", Runtime.version() + " (" + System.getProperty("java.vendor") + ")");
        build.put(
                "os",
                System.getProperty("os.name") + " " + System.getProperty("os.version") + " "
                        + System.getProperty("os.arch"));
        return build;
    }

    /** By the names of the flags. Addresses, paths and keys are left out. */
    private static Map<String, String> settingsOf(ServerConfig config) {
        Map<String, Object> values = new LinkedHashMap<>();
        values.put("io", config.driver());
        values.put("io-threads", config.ioThreadCount());
        if (config.game() instanceof GameProvider.Ticked) {
            values.put("tick-threads", config.tickThreadCount());
            values.put("tick-rate", config.tickRate());
            values.put("worlds", config.worldCount());
        }
        values.put("max-clients", config.clientsMax());
        values.put(
                "cipher", config.security() == null ? "none" : config.security().cipher());
        values.put("socket-buffers", config.zeroBuffers() ? "zero" : "system");
        values.put("udp-segmentation", config.allowsSegmentation() ? "on" : "off");
        values.put("udp-buffer", config.udpBufferBytes());
        values.put("pin-threads", config.pinsThreads());
        values.put("spin", config.spins());
        values.put("cores", Runtime.getRuntime().availableProcessors());
        values.put("max-heap", (Runtime.getRuntime().maxMemory() >> 20) + "m");
        Map<String, String> settings = new LinkedHashMap<>();
        values.forEach((name, value) -> settings.put(name, value.toString().toLowerCase(Locale.ROOT)));
        settings.putAll(settingsOf(config.gameSettings()));
        return settings;
    }

    /** The prefix keeps a game's names apart from those of the build and the machine. */
    static Map<String, String> settingsOf(GameSettings game) {
        Map<String, String> settings = new LinkedHashMap<>();
        if (game.preset() != null) {
            settings.put("preset", game.preset());
        }
        game.declared().forEach(setting -> settings.put("game." + setting.name(), game.format(setting)));
        return settings;
    }
}
