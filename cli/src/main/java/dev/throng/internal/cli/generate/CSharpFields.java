package dev.throng.internal.cli.generate;

import static dev.throng.internal.cli.generate.CSharpClasses.PACKAGE;

/** The C# for each kind of field, in terms of a property named Values. */
final class CSharpFields {
    private CSharpFields() {}

    /** The type in which a game gives a value of the field. */
    static String plainType(FieldModel field) {
        return switch (field.kind()) {
            case WHOLE -> "long";
            case REAL, ANGLE -> "double";
            case FLAG -> "bool";
            case TEXT -> "string";
            case LIST -> "int[]";
            case BYTES -> "byte[]";
            case ROWS -> throw new IllegalArgumentException("rows have no plain type");
        };
    }

    static String setter(FieldModel field, int position, String value) {
        return "Values.Set" + accessor(field) + "(" + reference(position) + ", " + value + ")";
    }

    /**
     * Writes a field's property. That of a list, bytes or rows is a view, which has its own ways to change the field.
     *
     * @param rowClass used only if the field holds rows
     */
    static void writeProperty(
            SourceText out, FieldModel field, int position, String name, String rowClass, boolean hasSetter) {
        String getter = "Values.Get" + accessor(field) + "(" + reference(position);
        switch (field.kind()) {
            case LIST -> out.line("public " + PACKAGE + "NumberList " + name + " => " + getter + ");");
            case BYTES -> out.line("public " + PACKAGE + "ByteList " + name + " => " + getter + ");");
            case ROWS ->
                out.line("public " + PACKAGE + "RowList<" + rowClass + "> " + name + " =>")
                        .line("    " + getter + ", row => new " + rowClass + "(row));");
            case WHOLE, REAL, FLAG, ANGLE, TEXT -> {
                String start = "public " + plainType(field) + " " + name;
                if (hasSetter) {
                    out.line(start).open("{").line("get => " + getter + ");");
                    out.line("set => " + setter(field, position, "value") + ";").close("}");
                } else {
                    out.line(start + " => " + getter + ");");
                }
            }
        }
    }

    static String constant(FieldLimit limit, String name) {
        String type = switch (limit.value()) {
            case Double _ -> "double";
            case Long _ -> "long";
            default -> "int";
        };
        return "public const " + type + " " + name + " = " + limit.value() + ";";
    }

    private static String reference(int position) {
        return PACKAGE + "FieldRef.Required(" + position + ")";
    }

    private static String accessor(FieldModel field) {
        return field.kind() == FieldKind.ANGLE
                ? "Real"
                : Words.of(field.kind().name()).pascal();
    }
}
