package dev.throng.internal.cli.generate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.internal.cli.Product;
import dev.throng.world.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NamingTest {
    @Test
    void namesAreSplitAtCapitalsAndPunctuation() {
        assertThat(Stream.of(
                                "hitPoints",
                                "HIT_POINTS",
                                "hit.points-",
                                "HTTPServer",
                                "slot2",
                                "vec3D",
                                "2d",
                                "-",
                                "Café")
                        .map(Words::of)
                        .map(words -> words.snake() + " " + words.pascal() + " " + words.camel()))
                .containsExactly(
                        "hit_points HitPoints hitPoints",
                        "hit_points HitPoints hitPoints",
                        "hit_points HitPoints hitPoints",
                        "http_server HttpServer httpServer",
                        "slot2 Slot2 slot2",
                        "vec3_d Vec3D vec3D",
                        "_2d _2d _2d",
                        "unnamed Unnamed unnamed",
                        "cafe Cafe cafe");
    }

    /** Writers put a schema's names in strings and comments as they are. */
    @Test
    void aSchemaAllowsNoCharacterThatNeedsAnEscape() {
        String allowed = IntStream.concat(IntStream.range(0, 0x180), IntStream.of(0x2028, 0x6e38, 0x1f3ae))
                .mapToObj(Character::toString)
                .filter(AwkwardSchemas::isAllowed)
                .collect(Collectors.joining());

        assertThat(allowed).matches("[-.0-9A-Z_a-z]{65}");
    }

    @Test
    void anyNameOfAGameGivesAPlainFileNameAndAOneLineNotice() {
        for (String name : AwkwardSchemas.GAME_NAMES) {
            GameModel game = GameModel.of(name, 1, new Schema(1, 1));
            assertThat(game.notice())
                    .matches(GameModel.MARK + " from the game \"[\\w .-]{1,69}\". Edits will be lost.");
            for (Language language : Language.values()) {
                assertThat(language.write(game))
                        .allSatisfy(file -> assertThat(file.name()).matches("[A-Za-z]\\w{1,90}(\\.[a-z]+)+"));
            }
        }
    }

    @Test
    void aReservedNameGetsAnUnderscore() {
        assertThat(allocate("class", "purse")).isEqualTo(Map.of("class", "class_", "purse", "purse"));
    }

    @Test
    void neitherOrderNorGrowthMovesAnIdentifierToAnotherName() {
        Map<String, String> before = allocate("purse", "hitPoints", "hit_points");
        Map<String, String> after = allocate("HitPoints", "hit_points", "gold", "hitPoints", "purse");

        assertThat(before.get("hitPoints")).matches("hit_points_[0-9a-f]{4}");
        assertThat(after).containsAllEntriesOf(before).doesNotContainValue("hit_points");
        assertThat(after.values()).doesNotHaveDuplicates();
    }

    @Test
    void aNameThatLooksLikeASuffixedOneKeepsItsIdentifier() {
        String suffixed = allocate("aB", "a_b").get("aB");

        Map<String, String> given = allocate("aB", "a_b", suffixed);

        assertThat(given).containsEntry(suffixed, suffixed);
        assertThat(given.values()).doesNotHaveDuplicates();
    }

    @Test
    void everyPublicMemberOfTheGodotAddonIsReserved() throws IOException {
        var reserved = new ReservedNames(GdScriptWriter.NAMES_RESOURCE);
        for (String base : List.of("Fields", "Entity", "Event", "Reply", "Client")) {
            assertThat(reserved.of("Throng" + base))
                    .as("[Throng%s] in %s", base, GdScriptWriter.NAMES_RESOURCE)
                    .containsAll(addonMembersOf(base));
        }
    }

    static List<String> addonMembersOf(String base) throws IOException {
        String file = "clients/godot/addons/throng/throng_" + Words.of(base).snake() + ".gd";
        return Pattern.compile("(?m)^(?:@\\S+(?:\\(.*?\\))? )?(?:static )?(?:var|func|signal) ([a-z]\\w*)")
                .matcher(Files.readString(Product.ROOT.resolve(file)))
                .results()
                .map(member -> member.group(1))
                .toList();
    }

    private static Map<String, String> allocate(String... names) {
        var scope = new NameScope("class"::equals);
        Stream.of(names).forEach(name -> scope.claim(name, Words.of(name).snake()));
        return Stream.of(names).collect(Collectors.toMap(Function.identity(), scope::get));
    }
}
