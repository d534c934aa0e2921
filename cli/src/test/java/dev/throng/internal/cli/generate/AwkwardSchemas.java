package dev.throng.internal.cli.generate;

import dev.throng.world.EntityType;
import dev.throng.world.EventType;
import dev.throng.world.Field;
import dev.throng.world.Replication;
import dev.throng.world.RequestType;
import dev.throng.world.Schema;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/** Makes games whose names are likely to break a writer. The same seed and words always give the same games. */
final class AwkwardSchemas {
    /** A game's name, unlike those in its schema, may be any text. */
    static final List<String> GAME_NAMES = List.of(
            "",
            "throng",
            "Throng",
            "3d",
            "int",
            "H-T-T-P",
            "say \"hi\" \\",
            "two\nlines\r\u2028\0",
            "*/ /* ??/ ## <b>&%s",
            "../../up",
            "Café Ünï",
            "游戏\uD83C\uDFAE",
            "x".repeat(300));

    /** What a writer adds to names, and so what a name may collide with. */
    private static final List<String> AFFIXES = List.of(
            "entity", "event", "request", "reply", "row", "input", "player", "client", "entered", "updated", "left",
            "min", "max", "step", "count", "bytes", "length", "get", "set", "read", "send", "as", "at", "on", "index");

    private static final List<String> ODDITIES = List.of(
            "_",
            "-",
            ".",
            "__",
            "-.-",
            "0",
            "1",
            "2d",
            "2D",
            "_2d",
            "1e5",
            "0x1F",
            "a",
            "A",
            "unnamed",
            "__init__",
            "_a",
            "a_",
            "HTTPServer",
            "x".repeat(64),
            "X".repeat(64));

    private static final int PART_COUNT_MAX = 256;

    private final Random random;
    private final List<String> words;

    /** Takes the words that are special in a language. Those that no schema allows are left out. */
    AwkwardSchemas(long seed, Collection<String> special) {
        random = new Random(seed);
        words = List.copyOf(new TreeSet<>(Stream.of(special, AFFIXES, ODDITIES)
                .flatMap(Collection::stream)
                .filter(AwkwardSchemas::isAllowed)
                .toList()));
    }

    /**
     * Games that between them have every word as the name of each kind of part. Names that could collide are in
     * different games, since the suffixes that they would get would hide a reserved name.
     */
    List<GameModel> ofEveryWord() {
        List<GameModel> games = new ArrayList<>();
        List<String> none = List.of();
        for (List<String> names : batches()) {
            List<Field> fields =
                    names.stream().map(name -> field(name, 5, names)).toList();
            List<Field> rows = List.of(rows("table", fields));
            Function<String, List<Field>> fieldsOf =
                    name -> name.equals(names.getFirst()) ? fields : name.equals(names.getLast()) ? rows : List.of();
            for (Schema schema : List.of(
                    schemaOf(names, none, none, fields, fieldsOf),
                    schemaOf(none, names, none, List.of(), fieldsOf),
                    schemaOf(none, none, names, List.of(), fieldsOf))) {
                games.add(GameModel.of("words" + games.size(), 1, schema));
            }
        }
        return games;
    }

    /** Splits the words into lists that fit a schema, and in which no two are spelt alike. */
    private List<List<String>> batches() {
        List<List<String>> batches = new ArrayList<>();
        List<String> left = new ArrayList<>(words);
        while (!left.isEmpty()) {
            Set<String> spellings = new HashSet<>();
            List<String> batch = new ArrayList<>();
            for (String word : left) {
                if (batch.size() < PART_COUNT_MAX
                        && spellings.add(Words.of(word).snake())) {
                    batch.add(word);
                }
            }
            left.removeAll(batch);
            batches.add(batch);
        }
        return batches;
    }

    /** A game with a few parts, whose names are made of the same few words so that they often collide. */
    GameModel next(String gameName) {
        List<String> stems = Stream.generate(() -> pick(words)).limit(3).toList();
        return GameModel.of(
                gameName,
                1,
                schemaOf(names(stems), names(stems), names(stems), fields(stems, 6), _ -> fields(stems, 8)));
    }

    private static Schema schemaOf(
            List<String> types,
            List<String> events,
            List<String> requests,
            List<Field> input,
            Function<String, List<Field>> fieldsOf) {
        return new Schema(100, 0.5)
                .withEntities(types.stream()
                        .map(name -> new EntityType(name, new Replication.FullState())
                                .withFields(fieldsOf.apply(name).toArray(Field[]::new)))
                        .toArray(EntityType[]::new))
                .withInput(input.toArray(Field[]::new))
                .withEvents(events.stream()
                        .map(name -> new EventType(name, true, fieldsOf.apply(name)))
                        .toArray(EventType[]::new))
                .withRequests(requests.stream()
                        .map(name -> new RequestType(name, fieldsOf.apply(name), fieldsOf.apply(name)))
                        .toArray(RequestType[]::new));
    }

    private List<Field> fields(List<String> stems, int kindCount) {
        return names(stems).stream().map(name -> field(name, kindCount, stems)).toList();
    }

    /** The first five kinds may be columns, and the first six may be in an input. Ranges reach their extremes. */
    private Field field(String name, int kindCount, List<String> stems) {
        return switch (random.nextInt(kindCount)) {
            case 0 ->
                pick(List.of(new Field.Whole(name, Long.MIN_VALUE, -1), Field.id(name), new Field.Whole(name, 5, 5)));
            case 1 ->
                pick(List.of(
                        new Field.Real(name, -1, 1, 0.1),
                        new Field.Real(name, -1e300, 1e300, 1e299),
                        new Field.Real(name, 0, 1e-300, 1e-301)));
            case 2 -> new Field.Flag(name);
            case 3 -> new Field.Angle(name, pick(List.of(1, 32)));
            case 4 -> new Field.Text(name, pick(List.of(1, 255)));
            case 5 -> new Field.Wholes(name, pick(List.of(1, 255)), Integer.MIN_VALUE, Integer.MAX_VALUE);
            case 6 -> new Field.Bytes(name, pick(List.of(1, 65_535)));
            default -> {
                List<Field> columns = fields(stems, 5);
                yield rows(name, columns.isEmpty() ? List.of(new Field.Flag(name)) : columns);
            }
        };
    }

    private static Field rows(String name, List<Field> columns) {
        return new Field.Rows(name, 2, columns);
    }

    private List<String> names(List<String> stems) {
        Set<String> names = new LinkedHashSet<>();
        for (int count = random.nextInt(7); count > 0; count--) {
            String stem = pick(stems);
            String other = random.nextBoolean() ? pick(AFFIXES) : pick(stems);
            String joint = pick(List.of("_", "-", ".", "__"));
            names.add(pick(List.of(
                    stem,
                    stem.toUpperCase(Locale.ROOT),
                    stem + joint,
                    joint + stem,
                    stem + joint + other,
                    other + joint + stem,
                    stem + other.substring(0, 1).toUpperCase(Locale.ROOT) + other.substring(1))));
        }
        return names.stream().filter(AwkwardSchemas::isAllowed).toList();
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    static boolean isAllowed(String name) {
        try {
            return new Field.Flag(name).name().equals(name);
        } catch (IllegalArgumentException _) {
            return false;
        }
    }
}
