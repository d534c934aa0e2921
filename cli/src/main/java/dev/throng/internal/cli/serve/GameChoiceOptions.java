package dev.throng.internal.cli.serve;

import dev.throng.game.GameProvider;
import dev.throng.internal.cli.settings.CommandFlags;
import dev.throng.internal.cli.settings.EnvironmentSettings;
import dev.throng.internal.cli.settings.FileOrEnvSetting;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * The flags of a command that looks at a game and does not run it. They choose the game that {@code serve} would, from
 * the same flags, variables and file.
 */
public final class GameChoiceOptions {
    @Mixin
    final GameOptions game = new GameOptions(null);

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "A server's TOML file, of which only the choice of game and the game's own settings count.")
    private @Nullable Path configFile;

    public Map<String, String> environment = System.getenv();

    /**
     * Adds the game's flags to the command, and fills them in. The command's own flags can only be typed, and a game's
     * setting with the name of one of them is passed over.
     */
    public void read(CommandFlags flags) {
        List<FileOrEnvSetting> file = ServerSettingsCommand.readFile(configFile, environment);
        Set<String> ownKeys = new HashSet<>(flags.byKey().keySet());
        Set<String> known = GameOptions.serverKeys();
        ownKeys.removeAll(known);
        flags.restrictTo(GameOptions.CHOICE_KEYS, known);
        flags.restrictTo(GameOptions.CHOICE_KEYS, ownKeys);
        game.addGameFlags(flags, environment, file, ownKeys);
        flags.fillFrom(EnvironmentSettings.read(environment, flags));
        flags.fillFrom(file);
        game.takeValues(flags);
    }

    public GameProvider provider() {
        return game.provider();
    }

    /** The name by which the game was found, which its preset need not have. */
    public String name() {
        return game.gameName();
    }
}
