package dev.throng.internal.cli.generate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.throng.internal.cli.Dotnet;
import dev.throng.internal.cli.Product;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Gives generated C# to the compiler, with warnings as errors. CSharpIT plays it against servers. */
@Tag("full")
class CSharpWriterIT {
    private static final int RANDOM_GAME_COUNT = 30;

    /** The name in a declaration that a subclass can see, or in one of a public type. */
    private static final Pattern DECLARED_NAME =
            Pattern.compile("(?m)^ *(?:public|protected|internal) [^=;\\n]*?(\\w+)(?:<\\w+>)?(?:\\(| =| \\{| :|;|$)");

    private static final List<String> WRITERS_WORDS = List.of(
            "limits",
            "predicted",
            "of",
            "copy",
            "tick",
            "extent",
            "field",
            "fields",
            "async",
            "await",
            "value",
            "var",
            "global",
            "nameof",
            "dynamic",
            "record",
            "fill",
            "system",
            "task",
            "action",
            "throng",
            "generated",
            "game");

    @TempDir
    Path folder;

    /** The words come from the package's sources too, so this fails when it gains a member that is not reserved. */
    @Test
    void anySchemaGivesCodeThatCompiles() throws Exception {
        Set<String> words = new TreeSet<>(WRITERS_WORDS);
        words.addAll(new ReservedNames(CSharpWriter.NAMES_RESOURCE).of("keywords", "object"));
        words.addAll(namesInTheBaseClasses());
        assertThat(words).contains("TrySend", "All", "Crossed", "HasLeft", "State", "ThrongEntity", "RequireType");
        var schemas = new AwkwardSchemas(1, words);
        List<GameModel> games = new ArrayList<>(schemas.ofEveryWord());
        Stream.concat(AwkwardSchemas.GAME_NAMES.stream(), Stream.of("system", "game", "required", "global"))
                .forEach(name -> games.add(schemas.next(name)));
        for (int i = 0; i < RANDOM_GAME_COUNT; i++) {
            games.add(schemas.next("random" + i));
        }
        for (GameModel game : games) {
            write(game);
        }
        Files.writeString(folder.resolve("Program.cs"), "return 0;");
        Dotnet.compile(folder, "Awkward");
    }

    @Test
    void aMisspeltFieldOrAValueOfTheWrongKindDoesNotCompile() throws Exception {
        write(GameModel.of("kinds", 1, new KindsGame().schema()));
        Files.writeString(folder.resolve("Program.cs"), """
                var client = new Throng.Generated.Kinds.KindsClient();
                client.PlayerEntered += player => System.Console.WriteLine(player.Label + player.Lable);
                client.Input.Big = 0.5;
                client.Echoed += echoed => echoed.Ratio = 1;
                """);
        assertThatThrownBy(() -> Dotnet.compile(folder, "Misspelt"))
                .hasMessageContaining("'PlayerEntity' does not contain a definition for 'Lable'")
                .hasMessageContaining("Cannot implicitly convert type 'double' to 'long'")
                .hasMessageContaining("'EchoedEvent.Ratio' cannot be assigned to")
                .hasMessageNotContaining("KindsClient.cs");
    }

    private void write(GameModel game) throws IOException {
        for (GeneratedFile file : Language.CSHARP.write(game)) {
            Files.writeString(folder.resolve(file.name()), file.text());
        }
    }

    private static List<String> namesInTheBaseClasses() throws IOException {
        List<String> names = new ArrayList<>();
        try (Stream<Path> files = Files.walk(Product.ROOT.resolve("clients/csharp/Runtime"))) {
            for (Path file : files.toList()) {
                if (file.getFileName().toString().matches("Throng(Client|Entity).*\\.cs")) {
                    DECLARED_NAME.matcher(Files.readString(file)).results().forEach(found -> names.add(found.group(1)));
                }
            }
        }
        return names;
    }
}
