package dev.throng.internal.cli.serve;

import static java.util.Objects.requireNonNull;

import dev.throng.game.GameProvider;
import dev.throng.game.Setting;
import dev.throng.internal.base.SetupException;
import dev.throng.internal.cli.command.ClassPathOption;
import dev.throng.internal.cli.settings.CommandFlags;
import dev.throng.internal.cli.settings.EnvironmentSettings;
import dev.throng.internal.cli.settings.FileOrEnvSetting;
import dev.throng.internal.cli.settings.GameSettingFlags;
import dev.throng.internal.server.GameLoader;
import dev.throng.internal.server.spi.GameSettings;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** The flags that choose a game, and through them the flags that the game declares. */
public final class GameOptions {
    /** The keys of the flags below, which must be read before any of the game's can be. */
    static final List<String> CHOICE_KEYS = List.of("game", "preset", "game-jar", "class-path");

    @Option(
            names = "--game",
            paramLabel = "NAME",
            description = "arena, realm, ping, echo, tick-echo, lockstep, rts, repository, or a game of yours."
                    + " Default: the only one in --game-jar. With --help, lists that game's own flags too.")
    private @Nullable String name;

    @Option(
            names = "--preset",
            paramLabel = "NAME",
            description = "A variant of the game. The arena has phoenix and crowd.")
    private @Nullable String preset;

    @Mixin
    final ClassPathOption classPath = new ClassPathOption();

    /** The game to run if no flag chooses one. */
    private final @Nullable String fallback;

    private @Nullable GameProvider provider;
    private @Nullable String foundName;
    private GameSettings settings = GameSettings.NONE;

    GameOptions(@Nullable String fallback) {
        this.fallback = fallback;
    }

    /** The keys of a server's settings file, apart from those of its game. */
    static Set<String> serverKeys() {
        return CommandSpec.forAnnotatedObject(new ConfigCommand()).options().stream()
                .map(option -> option.longestName().substring(2))
                .collect(Collectors.toSet());
    }

    /**
     * Finds the game and adds its flags to the command. If it cannot be found, but no name is unknown without it, the
     * failure waits for {@link #provider}, which a command may never call.
     */
    void addGameFlags(CommandFlags flags, Map<String, String> environment, List<FileOrEnvSetting> file) {
        addGameFlags(flags, environment, file, Set.of());
    }

    /** The same, for a command that has no use for the game's settings with these names. */
    void addGameFlags(
            CommandFlags flags, Map<String, String> environment, List<FileOrEnvSetting> file, Set<String> leftOut) {
        flags.fillFrom(EnvironmentSettings.read(EnvironmentSettings.only(environment, CHOICE_KEYS::contains), flags));
        flags.fillFrom(
                file.stream().filter(each -> CHOICE_KEYS.contains(each.key())).toList());
        List<Setting<?>> declared = List.of();
        try {
            declared = GameLoader.settingsOf(provider()).stream()
                    .filter(setting -> !leftOut.contains(setting.name()))
                    .toList();
        } catch (SetupException noGame) {
            if (CHOICE_KEYS.stream().anyMatch(flags::isGiven) && explainsUnknownNames(flags, file)) {
                throw flags.located(noGame);
            }
        }
        requireNoClash(declared, flags);
        flags.addAndRefuseUnknown(
                declared.stream().map(GameSettingFlags::flagOf).toList());
        settings = new GameSettings(preset, declared, Map.of());
    }

    /** Checks and keeps the values of the game's flags. Call it once they have all been filled in. */
    void takeValues(CommandFlags flags) {
        settings = new GameSettings(preset, settings.declared(), GameSettingFlags.valuesOf(settings.declared(), flags));
    }

    GameProvider provider() {
        if (provider == null) {
            classPath.install();
            foundName = name != null ? name : fallback != null && classPath.isEmpty() ? fallback : classPath.onlyGame();
            GameProvider found = preset == null ? GameLoader.find(foundName) : GameLoader.find(foundName, preset);
            // A game whose settings are wrong is never kept, so that each call fails.
            GameLoader.settingsOf(found);
            provider = found;
        }
        return provider;
    }

    /** The name by which the game was found, which its preset need not have. */
    String gameName() {
        provider();
        return requireNonNull(foundName);
    }

    GameSettings settings() {
        return settings;
    }

    /** Unknown names may well be the missing game's, unless one of them is a misspelt choice of that game. */
    private static boolean explainsUnknownNames(CommandFlags flags, List<FileOrEnvSetting> file) {
        List<String> unknown = Stream.concat(
                        flags.unknownKeys().stream(),
                        file.stream().map(FileOrEnvSetting::key).filter(key -> !flags.knows(key)))
                .toList();
        return !unknown.isEmpty()
                && unknown.stream()
                        .noneMatch(key -> flags.isNearMiss(key) && CHOICE_KEYS.contains(flags.nearestKey(key)));
    }

    private void requireNoClash(List<Setting<?>> declared, CommandFlags flags) {
        if (declared.isEmpty()) {
            return;
        }
        Set<String> taken = new HashSet<>(serverKeys());
        taken.addAll(EnvironmentSettings.OTHERS);
        for (Setting<?> setting : declared) {
            if (taken.contains(setting.name()) || flags.hasFlag(setting.name())) {
                throw new SetupException("the game '" + gameName() + "' has a setting '" + setting
                        + "', but that is the name of one of Throng's own flags or variables; rename the setting");
            }
        }
    }
}
