package dev.throng.internal.cluster;

import dev.throng.internal.protocol.world.FieldLayout;
import dev.throng.internal.protocol.world.FieldValues;
import dev.throng.world.Draft;
import dev.throng.world.Field;
import dev.throng.world.Values;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** Sets and reads fields of whatever kind, through the public interfaces alone. */
final class AnyFields {
    private AnyFields() {}

    static void randomize(Draft draft, List<Field> fields, RandomGenerator random) {
        for (Field any : fields) {
            switch (any) {
                case Field.Whole field -> draft.set(field, random.nextLong(field.min(), field.max() + 1));
                case Field.Real field -> draft.set(field, random.nextDouble(field.min(), field.max()));
                case Field.Flag field -> draft.set(field, random.nextBoolean());
                case Field.Angle field -> draft.set(field, random.nextDouble(6));
                case Field.Text field ->
                    draft.set(
                            field, Character.toString(random.nextInt('a', 'z')).repeat(upTo(field.bytesMax(), random)));
                case Field.Wholes field ->
                    draft.set(
                            field,
                            random.ints(upTo(field.countMax(), random), field.min(), field.max() + 1)
                                    .toArray());
                case Field.Bytes field -> {
                    byte[] bytes = new byte[upTo(field.bytesMax(), random)];
                    random.nextBytes(bytes);
                    draft.set(field, bytes);
                }
                case Field.Rows field -> {
                    draft.resize(field, upTo(field.countMax(), random));
                    for (int row = random.nextInt(2); row < draft.size(field); row += 2) {
                        randomize(draft.row(field, row), field.columns(), random);
                    }
                }
            }
        }
    }

    /** The values of these fields, by name. */
    static Map<String, Object> read(Values values, List<Field> fields) {
        Map<String, Object> byName = new TreeMap<>();
        fields.forEach(field -> byName.put(field.name(), read(values, field)));
        return byName;
    }

    /** The initial values of these fields, with any that are given in their place. */
    static Map<String, Object> initialOr(Map<String, Object> given, List<Field> fields) {
        Map<String, Object> byName = read(new FieldValues(new FieldLayout("initial", fields)), fields);
        byName.replaceAll(given::getOrDefault);
        return byName;
    }

    private static Object read(Values values, Field any) {
        return switch (any) {
            case Field.Whole field -> values.get(field);
            case Field.Real field -> values.get(field);
            case Field.Flag field -> values.get(field);
            case Field.Angle field -> values.get(field);
            case Field.Text field -> values.get(field);
            case Field.Wholes field ->
                IntStream.range(0, values.size(field))
                        .mapToObj(index -> values.get(field, index))
                        .toList();
            case Field.Bytes field -> HexFormat.of().formatHex(values.get(field));
            case Field.Rows field ->
                IntStream.range(0, values.size(field))
                        .mapToObj(index -> read(values.row(field, index), field.columns()))
                        .toList();
        };
    }

    private static int upTo(int max, RandomGenerator random) {
        return random.nextInt(max + 1);
    }
}
