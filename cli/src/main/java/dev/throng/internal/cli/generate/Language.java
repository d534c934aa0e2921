package dev.throng.internal.cli.generate;

import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** The languages that follow {@code --lang}, each with its writer. */
enum Language {
    C(CWriter::write),
    CSHARP(CSharpWriter::write),
    GDSCRIPT(GdScriptWriter::write);

    @SuppressWarnings("ImmutableEnumChecker") // A writer is a pure function.
    private final Function<GameModel, List<GeneratedFile>> writer;

    Language(Function<GameModel, List<GeneratedFile>> writer) {
        this.writer = writer;
    }

    /** The same game always gives the same files. */
    List<GeneratedFile> write(GameModel game) {
        return writer.apply(game);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
