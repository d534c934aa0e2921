package dev.throng.internal.cli.serve;

import dev.throng.game.Setting;
import dev.throng.internal.cli.command.ExitCode;
import dev.throng.internal.cli.settings.CommandFlags;
import dev.throng.internal.cli.settings.FileOrEnvSetting;
import dev.throng.internal.cli.settings.TomlFile;
import dev.throng.internal.cluster.ClusterConfig;
import dev.throng.internal.cluster.etcd.EtcdCredentials;
import dev.throng.internal.server.ServerConfig;
import dev.throng.internal.server.spi.GameSettings;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.ArgSpec;

@Command(name = "config", description = "Checks a server's settings, and prints each with where it came from.")
public final class ConfigCommand extends ServerSettingsCommand {
    @Override
    int run(CommandFlags flags) {
        ServerConfig config = toConfig(game.provider());
        admin.token();
        ClusterConfig membership = cluster.toConfig(config, flags);
        if (membership != null) {
            EtcdCredentials.check(membership.etcd());
        }
        Map<String, String> derived = new HashMap<>(Map.of(
                "game", config.game().name(),
                "socket-buffers", config.zeroBuffers() ? "zero" : "system",
                "admin-port", Integer.toString(admin.portBeside(port))));
        derived.put("data-dir", storage.folderFor(config.game().name()).toString());
        Stream.ofNullable(config.security()).forEach(each -> derived.put("clock-skew", each.clockSkewSeconds() + "s"));
        derived.put("warmup", warmup.lengthFor(config).toSeconds() + "s");
        Map<String, Setting<?>> own = new HashMap<>();
        config.gameSettings().declared().forEach(setting -> own.put(setting.name(), setting));
        flags.byKey().forEach((key, argument) -> {
            Setting<?> setting = own.get(key);
            if (setting != null) {
                out().println(lineOf(setting, config.gameSettings(), flags));
                return;
            }
            List<String> given = flags.valuesOf(argument);
            List<String> values = given == null
                    ? defaultOf(argument, derived.get(key))
                    : key.equals("database") ? List.of(config.storage().url().toString()) : given;
            List<String> shown = CommandFlags.withPaths(argument, values, Path::toAbsolutePath);
            String assignment = TomlFile.assignment(key, shown, argument.isMultiValue());
            out().println(values.isEmpty() ? "# " + key + " is not set" : withPlace(assignment, key, flags));
        });
        return ExitCode.OK;
    }

    private static String lineOf(Setting<?> setting, GameSettings settings, CommandFlags flags) {
        String key = setting.name();
        if (setting.isSecret()) {
            boolean isSet = !settings.get(setting).equals("");
            return isSet ? withPlace("# " + key + " is set, and hidden", key, flags) : "# " + key + " is not set";
        }
        String value = settings.format(setting);
        String assignment = setting.defaultValue() instanceof String
                ? key + " = " + TomlFile.quoted(value)
                : TomlFile.assignment(key, List.of(value), false);
        return withPlace(assignment, key, flags);
    }

    private static String withPlace(String text, String key, CommandFlags flags) {
        FileOrEnvSetting source = flags.sourceOf(key);
        String place =
                source != null ? source.place().replace(", " + key, "") : flags.isGiven(key) ? "--" + key : "default";
        return String.format("%-40s # %s", text, place.replaceAll("\\p{Cntrl}", "?"));
    }

    private static List<String> defaultOf(ArgSpec argument, @Nullable String derived) {
        Object value = derived != null
                ? derived
                : argument.defaultValue() != null ? argument.defaultValue() : argument.getValue();
        return value == null || argument.isMultiValue() ? List.of() : List.of(value.toString());
    }
}
