package dev.throng.internal.cli.generate;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Names and writes the C# types of a game's declarations. An entity is a class. Everything else is a struct around the
 * package's ThrongValues, so that it makes no garbage.
 */
final class CSharpClasses {
    static final String PACKAGE = "global::Throng.";

    private static final String VALUES = PACKAGE + "ThrongValues";

    private final GameModel game;
    private final ReservedNames reserved;
    private final SourceText out;
    private final NameScope names;

    CSharpClasses(GameModel game, ReservedNames reserved, SourceText out) {
        this.game = game;
        this.reserved = reserved;
        this.out = out;
        names = new NameScope(reserved.of("types")::contains);
        names.claim("client", game.words().plus("client").pascal());
        for (Declaration declaration : game.declarations()) {
            // Unity's input system has a PlayerInput.
            Words words =
                    declaration.section() == Section.INPUT ? game.words().plus("input") : declaration.classWords();
            names.claim(declaration.origin(), words.pascal());
            for (FieldModel rows : declaration.rowFields()) {
                names.claim(
                        declaration.origin(rows),
                        declaration.rowClassWords(rows).pascal());
            }
        }
        for (Declaration type : game.types()) {
            names.claim(
                    type.origin() + " field",
                    Words.of(type.name()).plus("field").pascal());
            names.claim(
                    type.origin() + " fields",
                    Words.of(type.name()).plus("fields").pascal());
        }
    }

    static void summary(SourceText out, String text) {
        out.paragraph().line("/// <summary>" + text + "</summary>");
    }

    String client() {
        return names.get("client");
    }

    String of(Declaration declaration) {
        return names.get(declaration.origin());
    }

    void writeAll() {
        for (Declaration declaration : game.declarations()) {
            switch (declaration.section()) {
                case TYPES -> writeEntity(declaration);
                case EVENTS -> writeEvent(declaration);
                case INPUT, REPLIES -> writePlain(declaration);
                case REQUESTS -> {
                    if (!declaration.fields().isEmpty()) {
                        writePlain(declaration);
                    }
                }
            }
            for (FieldModel rows : declaration.rowFields()) {
                String name = names.get(declaration.origin(rows));
                openStruct(name, "A row of \"" + rows.name() + "\".");
                writeFields(declaration, rows.columns(), scopeOf(rows.columns(), name), isWritable(declaration));
                writeLimits(rows.columns());
                out.close("}");
            }
        }
    }

    /** A predictor may write an entity's fields. */
    private static boolean isWritable(Declaration declaration) {
        return declaration.section() != Section.EVENTS && declaration.section() != Section.REPLIES;
    }

    private void writePlain(Declaration declaration) {
        openStruct(of(declaration), declaration.description());
        List<FieldModel> fields = declaration.fields();
        writeFields(declaration, fields, scopeOf(fields, of(declaration)), isWritable(declaration));
        writeLimits(fields);
        out.close("}");
    }

    private void writeEvent(Declaration event) {
        summary(out, event.description() + " Its fields are valid only in the handler, unless it is copied.");
        out.line("public readonly partial struct " + of(event)).open("{").line("""
                internal {event}({values} values, long tick)
                {
                    Values = values;
                    Tick = tick;
                }

                /// <summary>The same fields, by name.</summary>
                public {values} Values { get; }

                /// <summary>The tick at which it happened.</summary>
                public long Tick { get; }

                /// <summary>Returns an event that can be kept.</summary>
                public {event} Copy() => new {event}(Values.Copy(), Tick);
                """.replace("{values}", VALUES)
                .replace("{event}", of(event)));
        writeFields(event, event.fields(), scopeOf(event.fields(), of(event), "Tick", "Copy"), false);
        writeLimits(event.fields());
        out.close("}");
    }

    /** The class, the struct and the enum give a field the same name. */
    private void writeEntity(Declaration type) {
        String struct = names.get(type.origin() + " fields");
        String enumeration = names.get(type.origin() + " field");
        Set<String> taken = new HashSet<>(reserved.of("ThrongEntity"));
        taken.addAll(List.of(of(type), struct, "Predicted", "Of"));
        NameScope properties = scopeOf(type.fields(), taken.toArray(String[]::new));
        summary(out, type.description());
        out.line("public sealed partial class " + of(type) + " : " + PACKAGE + "ThrongEntity")
                .open("{");
        out.line("internal " + of(type) + "() { }");
        if (type.fields().isEmpty()) {
            out.close("}");
            return;
        }
        writeFields(type, type.fields(), properties, false);
        summary(out, "The avatar's fields after all the inputs so far, with PredictsFields. Otherwise the server's.");
        out.line("public " + struct + " Predicted => new " + struct + "(PredictedValues);");
        summary(out, "Returns whether the update being reported has changed a field.");
        out.line("public bool HasChanged(" + enumeration + " field) => HasChanged(" + PACKAGE
                + "FieldRef.Required((int)field));");
        writeLimits(type.fields());
        out.close("}");
        writePredictedFields(type, struct, properties);

        summary(out, "Names a field of the type \"" + type.name() + "\".");
        out.line("public enum " + enumeration).open("{");
        for (FieldModel field : type.fields()) {
            summary(out, field.description());
            out.line(properties.get(field.name()) + ",");
        }
        out.close("}");
    }

    private void writePredictedFields(Declaration type, String struct, NameScope properties) {
        openStruct(struct, "The fields of the type \"" + type.name() + "\", as prediction has them.");
        summary(
                out,
                "Returns the avatar's fields for a predictor to change. It throws if the avatar is of another type.");
        out.line("""
                public static {struct} Of({package}PredictionStep step) => step.Fields.Layout.Name == "{type}"
                    ? new {struct}(step.Fields)
                    : throw new global::System.InvalidOperationException("The avatar is not of the type {type}.");
                """.replace("{struct}", struct).replace("{package}", PACKAGE).replace("{type}", type.name()));
        writeFields(type, type.fields(), properties, true);
        out.close("}");
    }

    private void openStruct(String name, String description) {
        summary(out, description);
        out.line("public readonly partial struct " + name).open("{");
        out.line("internal " + name + "(" + VALUES + " values) => Values = values;");
        summary(out, "The same fields, by name.");
        out.line("public " + VALUES + " Values { get; }");
    }

    /** No member may have the name of its type, so that is among those taken. */
    private NameScope scopeOf(List<FieldModel> fields, String... taken) {
        Set<String> all = new HashSet<>(reserved.of("object"));
        all.addAll(List.of("Values", "Limits"));
        all.addAll(List.of(taken));
        var scope = new NameScope(all::contains);
        fields.forEach(field -> scope.claim(field.name(), Words.of(field.name()).pascal()));
        return scope;
    }

    private void writeFields(Declaration owner, List<FieldModel> fields, NameScope scope, boolean hasSetters) {
        for (int position = 0; position < fields.size(); position++) {
            FieldModel field = fields.get(position);
            String rowClass = field.kind() == FieldKind.ROWS ? names.get(owner.origin(field)) : "";
            summary(out, field.description());
            CSharpFields.writeProperty(out, field, position, scope.get(field.name()), rowClass, hasSetters);
        }
    }

    /** The constants have a class of their own, since a type often has both "health" and "healthMax". */
    private void writeLimits(List<FieldModel> fields) {
        List<FieldLimit> limits = FieldLimit.of(fields);
        if (limits.isEmpty()) {
            return;
        }
        var scope = new NameScope(_ -> false);
        limits.forEach(limit -> scope.claim(limit.origin(), limit.words().pascal()));
        summary(out, "The limits of the fields, as they were when this code was generated.");
        out.line("public static class Limits").open("{");
        for (FieldLimit limit : limits) {
            summary(out, "The " + limit.origin().replace("/", "'s ") + ".");
            out.line(CSharpFields.constant(limit, scope.get(limit.origin())));
        }
        out.close("}");
    }
}
