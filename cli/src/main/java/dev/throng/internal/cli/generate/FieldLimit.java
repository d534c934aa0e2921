package dev.throng.internal.cli.generate;

import dev.throng.world.Field;
import java.util.List;

/**
 * A bound of a field, for a constant.
 *
 * @param words such as HEALTH_MAX or NAME_BYTES_MAX
 * @param origin tells the bound from those of the declaration's other fields in a {@link NameScope}
 * @param value a Double for a real, a Long for a whole, and otherwise an Integer
 */
record FieldLimit(Words words, String origin, Number value) {
    static List<FieldLimit> of(List<FieldModel> fields) {
        return fields.stream().flatMap(field -> of(field).stream()).toList();
    }

    static List<FieldLimit> of(FieldModel field) {
        return switch (field.field()) {
            case Field.Whole whole ->
                whole.equals(Field.id(whole.name()))
                        ? List.of()
                        : List.of(limit(field, "min", whole.min()), limit(field, "max", whole.max()));
            case Field.Real real -> List.of(limit(field, "min", real.min()), limit(field, "max", real.max()));
            case Field.Flag _, Field.Angle _ -> List.of();
            case Field.Text _, Field.Bytes _ -> List.of(limit(field, "bytes max", field.capacity()));
            case Field.Wholes list ->
                List.of(
                        limit(field, "count max", field.capacity()),
                        limit(field, "min", list.min()),
                        limit(field, "max", list.max()));
            case Field.Rows _ -> List.of(limit(field, "count max", field.capacity()));
        };
    }

    private static FieldLimit limit(FieldModel field, String suffix, Number value) {
        return new FieldLimit(Words.of(field.name()).plus(suffix), field.name() + "/" + suffix, value);
    }
}
