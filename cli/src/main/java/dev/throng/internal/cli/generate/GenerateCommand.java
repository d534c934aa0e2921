package dev.throng.internal.cli.generate;

import dev.throng.game.GameProvider;
import dev.throng.internal.base.SetupException;
import dev.throng.internal.cli.command.BaseCommand;
import dev.throng.internal.cli.command.ExitCode;
import dev.throng.internal.cli.command.GameCommand;
import dev.throng.internal.cli.serve.GameChoiceOptions;
import dev.throng.internal.cli.settings.CommandFlags;
import dev.throng.internal.cli.settings.ValueParsers;
import dev.throng.internal.server.GameLoader;
import dev.throng.world.Schema;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "generate", description = "Writes a client's typed classes from a game's schema.")
public final class GenerateCommand extends BaseCommand implements GameCommand {
    @Option(
            names = "--lang",
            paramLabel = "NAME",
            converter = LanguageParser.class,
            description = "c, csharp or gdscript. Required.")
    private @Nullable Language language;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "The folder to write in, which need not exist. Required.")
    private @Nullable Path folder;

    @Mixin
    final GameChoiceOptions game = new GameChoiceOptions();

    @Override
    public CommandFlags readSettings() {
        CommandFlags flags = flags();
        game.read(flags);
        return flags;
    }

    @Override
    public Integer call() {
        CommandFlags flags = readSettings();
        if (language == null || folder == null) {
            throw new SetupException("generate needs --lang c, csharp or gdscript, and --out with a folder");
        }
        GameProvider provider = flags.locatingMistakes(game::provider);
        Schema schema = GameLoader.schemaOf(provider);
        if (schema == null || !(provider instanceof GameProvider.Ticked ticked)) {
            throw new SetupException("generate needs a game with a schema, and '" + game.name() + "' has none");
        }
        GameModel model = GameModel.of(game.name(), ticked.version(), schema);
        OutputFolder.write(folder, language.write(model)).forEach(out()::println);
        if (language == Language.GDSCRIPT) {
            GodotWarnings.adviceFor(folder).forEach(out()::println);
        }
        return ExitCode.OK;
    }

    static final class LanguageParser implements ITypeConverter<Language> {
        @Override
        public Language convert(String text) throws Exception {
            return ValueParsers.oneOf(Language.values()).convert(text);
        }
    }
}
