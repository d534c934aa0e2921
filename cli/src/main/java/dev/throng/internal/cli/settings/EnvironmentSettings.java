package dev.throng.internal.cli.settings;

import dev.throng.internal.base.SetupException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import picocli.CommandLine.Model.ArgSpec;

/** Reads settings from the environment, where {@code THRONG_IO_THREADS} is {@code --io-threads}. */
public final class EnvironmentSettings {
    public static final String PREFIX = "THRONG_";

    /** Variables that are not flags: the launchers' own, and the one that names the file. */
    public static final Set<String> OTHERS = Set.of("home", "java", "java-opts", "root", "jar", "config");

    private EnvironmentSettings() {}

    /**
     * An empty variable counts as unset. A list is separated by commas. Other programs may use the prefix, so only a
     * near miss is taken for a mistake.
     */
    public static List<FileOrEnvSetting> read(Map<String, String> environment, CommandFlags flags) {
        List<FileOrEnvSetting> settings = new ArrayList<>();
        Set<String> ofLinks = ContainerLinks.variablesIn(environment);
        new TreeMap<>(environment).forEach((name, text) -> {
            if (!name.startsWith(PREFIX) || text.isBlank() || ofLinks.contains(name)) {
                return;
            }
            String key = keyOf(name);
            ArgSpec argument = flags.byKey().get(key);
            if (argument != null) {
                Stream<String> values = argument.isMultiValue() ? Stream.of(text.split(",", -1)) : Stream.of(text);
                settings.add(new FileOrEnvSetting(
                        name, key, values.map(String::strip).toList(), true, path -> path));
            } else if (!OTHERS.contains(key) && !flags.knows(key) && flags.isNearMiss(key)) {
                throw new SetupException(
                        name + ": there is no such setting; did you mean " + nameOf(flags.nearestKey(key)) + "?");
            }
        });
        return settings;
    }

    /** The variables whose keys pass a test. */
    public static Map<String, String> only(Map<String, String> environment, Predicate<String> isWanted) {
        Map<String, String> wanted = new TreeMap<>(environment);
        wanted.keySet().removeIf(name -> !name.startsWith(PREFIX) || !isWanted.test(keyOf(name)));
        return wanted;
    }

    public static String nameOf(String key) {
        return PREFIX + key.toUpperCase(Locale.ROOT).replace('-', '_');
    }

    private static String keyOf(String name) {
        return name.substring(PREFIX.length()).toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
