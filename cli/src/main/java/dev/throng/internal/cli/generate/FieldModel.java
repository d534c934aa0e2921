package dev.throng.internal.cli.generate;

import dev.throng.world.Field;
import java.math.BigDecimal;
import java.util.List;

/**
 * A field or a column, as a writer needs it.
 *
 * @param audience a sentence that says who is sent the field, or empty if everyone is
 */
record FieldModel(Field field, String audience) {
    /** From 1 to 64 ASCII letters, digits, '_', '.' or '-', so it needs no escape in a string or a comment. */
    String name() {
        return field.name();
    }

    FieldKind kind() {
        return switch (field) {
            case Field.Whole _ -> FieldKind.WHOLE;
            case Field.Real _ -> FieldKind.REAL;
            case Field.Flag _ -> FieldKind.FLAG;
            case Field.Angle _ -> FieldKind.ANGLE;
            case Field.Text _ -> FieldKind.TEXT;
            case Field.Wholes _ -> FieldKind.LIST;
            case Field.Bytes _ -> FieldKind.BYTES;
            case Field.Rows _ -> FieldKind.ROWS;
        };
    }

    /** The most bytes, numbers or rows that the field holds, or 0 if it is a single value. */
    int capacity() {
        return switch (field) {
            case Field.Text text -> text.bytesMax();
            case Field.Wholes list -> list.countMax();
            case Field.Bytes bytes -> bytes.bytesMax();
            case Field.Rows rows -> rows.countMax();
            case Field.Whole _, Field.Real _, Field.Flag _, Field.Angle _ -> 0;
        };
    }

    /** Empty unless the field holds rows. */
    List<FieldModel> columns() {
        return field instanceof Field.Rows rows ? listOf(rows.columns(), "") : List.of();
    }

    /** One line for a comment, with the field's range. It is plain ASCII, and safe in XML too. */
    String description() {
        String range = switch (field) {
            case Field.Whole whole ->
                whole.equals(Field.id(name()))
                        ? "An id, or any other number from 0 up."
                        : "From " + whole.min() + " to " + whole.max() + ".";
            case Field.Real real ->
                "From " + plain(real.min()) + " to " + plain(real.max()) + ", in steps of " + plain(real.step()) + ".";
            case Field.Flag _ -> "True or false.";
            case Field.Angle angle -> "Radians, in " + (1L << angle.bits()) + " steps to the turn.";
            case Field.Text _ -> "At most " + counted("byte") + " of UTF-8.";
            case Field.Wholes list ->
                "At most " + counted("number") + ", from " + list.min() + " to " + list.max() + ".";
            case Field.Bytes _ -> "At most " + counted("byte") + ".";
            case Field.Rows _ -> "At most " + counted("row") + ".";
        };
        return audience.isEmpty() ? range : range + " " + audience;
    }

    static List<FieldModel> listOf(List<Field> fields, String audience) {
        return fields.stream().map(field -> new FieldModel(field, audience)).toList();
    }

    /** A number for people to read, with an exponent only if it would otherwise be very long. */
    static String plain(double number) {
        String digits = BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
        return digits.length() <= 20 ? digits : Double.toString(number);
    }

    private String counted(String noun) {
        return capacity() + " " + noun + (capacity() == 1 ? "" : "s");
    }
}
