package dev.throng.internal.cli.generate;

import dev.throng.world.Field;
import java.util.List;
import java.util.Set;

/** Writes the inner classes of a generated GDScript client, whose properties are typed views of a dictionary. */
final class GdScriptClasses {
    private static final String FACTORY = "of_fields";

    private final ReservedNames reserved;
    private final NameScope names;
    private final SourceText out;

    GdScriptClasses(GameModel game, String clientName, ReservedNames reserved, SourceText out) {
        this.reserved = reserved;
        this.out = out;
        names = new NameScope(
                name -> name.equals(clientName) || reserved.of("classes").contains(name));
        for (Declaration each : game.declarations()) {
            names.claim(each.origin(), each.classWords().pascal());
            each.rowFields()
                    .forEach(rows -> names.claim(
                            each.origin(rows), each.rowClassWords(rows).pascal()));
        }
    }

    String nameOf(Declaration declaration) {
        return names.get(declaration.origin());
    }

    String typeOf(Declaration owner, FieldModel field) {
        return switch (field.kind()) {
            case WHOLE -> "int";
            case REAL, ANGLE -> "float";
            case FLAG -> "bool";
            case TEXT -> "String";
            case LIST -> "PackedInt32Array";
            case BYTES -> "PackedByteArray";
            case ROWS -> "Array[" + names.get(owner.origin(field)) + "]";
        };
    }

    /** Writes the declaration's class, and then those of its rows. */
    void write(Declaration declaration) {
        switch (declaration.section()) {
            case TYPES -> writeView(declaration, "ThrongEntity");
            case INPUT -> writeView(declaration, "ThrongFields");
            case EVENTS -> writeView(declaration, "ThrongEvent");
            case REQUESTS -> writeRequestLimits(declaration);
            case REPLIES -> writeView(declaration, "ThrongReply");
        }
        for (FieldModel rows : declaration.rowFields()) {
            String name = names.get(declaration.origin(rows));
            begin("A row of the field \"" + rows.name() + "\".", name + " extends ThrongFields");
            writeMembers(declaration, name, "ThrongFields", rows.columns());
            out.close();
        }
    }

    static String key(String name) {
        return "&\"" + name + "\"";
    }

    private void writeView(Declaration declaration, String base) {
        begin(declaration.description(), nameOf(declaration) + " extends " + base);
        if (declaration.section() == Section.TYPES) {
            out.line("const TYPE: StringName = " + key(declaration.name()));
        }
        writeMembers(declaration, nameOf(declaration), base, declaration.fields());
        out.close();
    }

    /** A request's fields are the arguments of its method, so its class has only constants. */
    private void writeRequestLimits(Declaration request) {
        if (!FieldLimit.of(request.fields()).isEmpty()) {
            begin("The limits of the request \"" + request.name() + "\".", nameOf(request));
            writeLimits(request.fields());
            out.close();
        }
    }

    private void begin(String description, String head) {
        out.blank().blank().line("## " + description).open("class " + head + ":");
    }

    private void writeMembers(Declaration owner, String className, String base, List<FieldModel> fields) {
        boolean isWritable = base.equals("ThrongEntity") || base.equals("ThrongFields");
        Set<String> taken = reserved.of("keywords", "Object", "RefCounted", "ThrongFields", base);
        var properties = new NameScope(name -> taken.contains(name) || name.equals(FACTORY));
        fields.forEach(
                field -> properties.claim(field.name(), Words.of(field.name()).snake()));
        writeLimits(fields);
        for (FieldModel field : fields) {
            out.paragraph().line("## " + field.description());
            out.open("var " + properties.get(field.name()) + ": " + typeOf(owner, field) + ":");
            writeGetter(owner, field);
            if (isWritable) {
                writeSetter(field);
            }
            out.close();
        }
        if (isWritable) {
            out.paragraph().line("""
                    ## Returns a typed view of a dictionary of fields, which shares that dictionary.
                    static func %1$s(values: Dictionary) -> %2$s:
                    \tvar view: %2$s = %2$s.new()
                    \tview.fields = values
                    \treturn view""".formatted(FACTORY, className));
        } else if (fields.isEmpty()) {
            out.line("pass");
        }
    }

    private void writeLimits(List<FieldModel> fields) {
        List<FieldLimit> limits = FieldLimit.of(fields);
        var constants = new NameScope(_ -> false);
        limits.forEach(limit -> constants.claim(limit.origin(), limit.words().upperSnake()));
        for (FieldLimit limit : limits) {
            String type = limit.value() instanceof Double ? "float" : "int";
            out.line("const " + constants.get(limit.origin()) + ": " + type + " = " + limit.value());
        }
    }

    private void writeGetter(Declaration owner, FieldModel field) {
        // A list that is missing is added, so that what the game appends to it is not lost.
        String getter = field.kind() == FieldKind.LIST && owner.section() == Section.INPUT ? "get_or_add" : "get";
        String value = "fields." + getter + "(" + key(field.name()) + ", " + defaultOf(field) + ")";
        if (field.kind() != FieldKind.ROWS) {
            out.line("get: return " + value);
            return;
        }
        out.line("""
                get:
                \tvar rows: Array[%1$s] = []
                \tfor row: Dictionary in %2$s:
                \t\trows.append(%1$s.%3$s(row))
                \treturn rows""".formatted(names.get(owner.origin(field)), value, FACTORY));
    }

    private void writeSetter(FieldModel field) {
        String assignment = "fields[" + key(field.name()) + "] = value";
        out.line(
                field.kind() == FieldKind.ROWS
                        ? "set(value):\n\t" + assignment
                                + ".map(func(row: ThrongFields) -> Dictionary: return row.fields)"
                        : "set(value): " + assignment);
    }

    /** What a field reads as before the join, or in a reply that failed. */
    private static String defaultOf(FieldModel field) {
        return switch (field.field()) {
            case Field.Whole whole -> Long.toString(Math.clamp(0, whole.min(), whole.max()));
            case Field.Real real -> Double.toString(Math.max(real.min(), Math.min(0, real.max())));
            case Field.Flag _ -> "false";
            case Field.Angle _ -> "0.0";
            case Field.Text _ -> "\"\"";
            case Field.Wholes _ -> "PackedInt32Array()";
            case Field.Bytes _ -> "PackedByteArray()";
            case Field.Rows _ -> "[]";
        };
    }
}
