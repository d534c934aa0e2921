package dev.throng.internal.cli.generate;

import static dev.throng.internal.cli.Product.ROOT;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.throng.internal.cli.CCompilers;
import dev.throng.internal.cli.Godot;
import dev.throng.internal.cli.Product;
import dev.throng.world.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real compilers accept the code for any names. {@code -Dthrong.seed} and {@code -Dthrong.games} try others. */
@Tag("full")
class AwkwardNamesIT {
    private static final long SEED = Long.getLong("throng.seed", 1);
    private static final int GAME_COUNT = Integer.getInteger("throng.games", 26);

    private static final String C_WORDS = """
            auto break case char const continue default do double else enum extern float for goto if inline int long
            register restrict return short signed sizeof static struct switch typedef union unsigned void volatile while
            _Bool _Atomic bool true false NULL nullptr asm typeof defined and or not xor catch class concept delete
            explicit friend namespace new operator private public requires template this throw try using virtual
            linux unix errno stdin assert complex I major si_pid st_mtime sa_handler EOF INT INT64 int64_t size_t near
            __LINE__ __cplusplus main view value values result core indices layouts editable part parts init poll find
            part_count version extent h begin edit resize throng throng_client throng_poll THRONG_OK""";

    /** Defines the macros among those words, as an engine's own headers would. */
    private static final String C_PRELUDE = """
            #define linux 1
            #define unix 1
            #define near
            #define min(a, b) a
            #define max(a, b) b
            #include <assert.h>
            #include <errno.h>
            #include <signal.h>
            #include <stdio.h>
            #include <sys/stat.h>
            """;

    private static final String GDSCRIPT_WORDS = """
            if elif else for while match when break continue pass return class class_name extends is in as self super
            signal func static const enum var breakpoint preload await yield assert void and or not true false null
            namespace trait abstract PI TAU INF NAN int float bool String Array Vector3 Node Object Timer Error OS
            load range len char ord free script value values view rows row found entity event names reason type
            event_name of_fields TYPE EXTENT GAME_VERSION Section FieldKind Role _init _ready _session _make_entity
            throng H.T.T.P avatar entities""";

    @TempDir
    Path folder;

    @Test
    void cAndCxxCompile() throws Exception {
        List<String> sources = new ArrayList<>();
        for (GameModel game : gamesOf(List.of(C_WORDS.split("\\s+", -1)))) {
            Path own = Files.createDirectory(folder.resolve("game" + sources.size()));
            GeneratedFile header = Language.C.write(game).getFirst();
            Files.writeString(own.resolve(header.name()), header.text());
            String include = "#include \"" + header.name() + "\"\n";
            sources.add(Files.writeString(own.resolve("use.c"), C_PRELUDE + include + include + usesOfConstants(header))
                    .toString());
        }

        for (List<String> compiler : List.of(CCompilers.C11, CCompilers.CXX11)) {
            try (Product compile =
                    CCompilers.start(compiler, List.of("-D_XOPEN_SOURCE=700", "-fsyntax-only"), sources)) {
                assertThat(compile.awaitSuccess()).as("seed %d", SEED).isEmpty();
            }
        }
    }

    @Test
    void gdScriptCompiles() throws Exception {
        var godot = new Godot(folder, "");
        Files.copy(ROOT.resolve("cli/src/test/resources/generate/compile_all.gd"), godot.project.resolve("all.gd"));
        godot.importProject();
        List<GameModel> games = gamesOf(godotWords(godot));
        Path generated = Files.createDirectory(godot.project.resolve("generated"));
        for (int i = 0; i < games.size(); i++) {
            Files.writeString(
                    generated.resolve("game" + i + ".gd"),
                    Language.GDSCRIPT.write(games.get(i)).getFirst().text());
        }
        // It is compiled first, and shows that a warning which is off by default has become an error.
        Files.writeString(generated.resolve("a_warning.gd"), "extends ThrongClient\nvar untyped = 1\n");

        try (Product compile = godot.start("--script", "all.gd")) {
            String output = compile.awaitSuccess();
            assertThat(output).contains("refused a_warning.gd");
            List<String> lines = output.substring(output.indexOf("refused a_warning.gd"))
                    .lines()
                    .toList();
            assertThat(lines)
                    .as("seed %d", SEED)
                    .filteredOn(line -> line.contains("ERROR"))
                    .isEmpty();
            assertThat(lines).filteredOn(line -> line.startsWith("compiled ")).hasSameSizeAs(games);
        }
    }

    private static List<GameModel> gamesOf(Collection<String> words) {
        var schemas = new AwkwardSchemas(SEED, words);
        List<GameModel> games = new ArrayList<>(schemas.ofEveryWord());
        games.add(GameModel.of("empty", 0, new Schema(1, 1)));
        for (int i = 0; i < GAME_COUNT; i++) {
            games.add(schemas.next(AwkwardSchemas.GAME_NAMES.get(i % AwkwardSchemas.GAME_NAMES.size())));
        }
        return games;
    }

    /** A compiler checks a macro's literal only where it is used. */
    private static String usesOfConstants(GeneratedFile header) {
        List<String> uses = Pattern.compile("(?m)^#define (\\w+) .")
                .matcher(header.text())
                .results()
                .map((MatchResult macro) -> "sizeof(" + macro.group(1) + ")")
                .toList();
        return "enum { SIZES = " + String.join(" +\n", uses) + " };\n";
    }

    /** Asks this Godot and the addon for their names, so that one which the writer does not know fails the test. */
    private static List<String> godotWords(Godot godot) throws IOException, InterruptedException {
        try (Product dump = godot.start("--dump-extension-api")) {
            dump.awaitSuccess();
        }
        JsonNode api = new ObjectMapper()
                .readTree(godot.project.resolve("extension_api.json").toFile());
        List<String> words = new ArrayList<>(List.of(GDSCRIPT_WORDS.split("\\s+", -1)));
        api.get("utility_functions").forEach(each -> words.add(each.get("name").asText()));
        List<String> suffixed = new ArrayList<>(api.get("global_enums").findValuesAsText("name"));
        for (JsonNode each : api.get("classes")) {
            suffixed.add(each.get("name").asText());
            if (Set.of("Object", "RefCounted", "Node").contains(each.get("name").asText())) {
                for (String members : List.of("methods", "properties", "signals")) {
                    each.path(members)
                            .forEach(member -> words.add(member.get("name").asText()));
                }
            }
        }
        for (String base : List.of("Fields", "Entity", "Event", "Reply", "Client")) {
            words.addAll(NamingTest.addonMembersOf(base));
        }
        // These are the names that would give one of the engine's once the writer has added to them.
        String affix =
                "^request_|^get_(?=.*_entities$)|(Entity|Event|Reply|Request|Row|_MIN|_MAX|_entered|_updated|_left)$";
        suffixed.addAll(words);
        suffixed.stream()
                .filter(Pattern.compile(affix).asPredicate())
                .forEach(name -> words.add(name.replaceAll(affix, "")));
        return words;
    }
}
