package dev.throng.internal.cli.generate;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Writes a C struct for each declaration and each kind of row, with its constants and the functions on its fields. */
final class CViews {
    /** A declaration, or the rows of one of its fields. */
    private record View(String origin, Words words, Section section, List<FieldModel> fields, String description) {
        String origin(FieldModel field) {
            return origin + "/" + field.name();
        }

        boolean hasGetters() {
            return section != Section.REQUESTS;
        }

        boolean hasSetters() {
            return section != Section.EVENTS && section != Section.REPLIES;
        }
    }

    private final GameModel game;
    private final String prefix;
    private final Map<String, Integer> partsByOrigin;
    private final SourceText out;
    private final NameScope names;

    CViews(GameModel game, String prefix, Map<String, Integer> partsByOrigin, SourceText out) {
        this.game = game;
        this.prefix = prefix;
        this.partsByOrigin = partsByOrigin;
        this.out = out;
        // Each of these names has a word such as "entity" or "row", which none of the client's own has.
        names = new NameScope(_ -> false);
        for (Declaration declaration : game.declarations()) {
            View view = viewOf(declaration);
            verbsOf(view)
                    .forEach(verb -> claim(view.origin(), verb, Words.of(verb).plus(view.words())));
            claimMembers(view);
            rowViewsOf(declaration).forEach(this::claimMembers);
        }
    }

    void write() {
        for (Declaration declaration : game.declarations()) {
            View view = viewOf(declaration);
            // The reply's own event says all that there is to know.
            if (view.section() == Section.REPLIES && view.fields().isEmpty()) {
                continue;
            }
            out.blank().line("/* ---- " + view.description() + " ---- */").blank();
            writeStruct(view);
            for (View rows : rowViewsOf(declaration)) {
                out.blank().line("/* " + rows.description() + " */");
                writeStruct(rows);
            }
            verbsOf(view).forEach(verb -> writeMaker(view, verb));
            view.fields().forEach(field -> writeField(view, field));
            rowViewsOf(declaration).forEach(rows -> rows.fields().forEach(column -> writeField(rows, column)));
        }
    }

    private static View viewOf(Declaration each) {
        return new View(each.origin(), each.classWords(), each.section(), each.fields(), each.description());
    }

    private static List<View> rowViewsOf(Declaration owner) {
        return owner.rowFields().stream()
                .map(rows -> new View(
                        owner.origin(rows),
                        owner.rowClassWords(rows),
                        owner.section(),
                        rows.columns(),
                        "A row of the field \"" + rows.name() + "\"."))
                .toList();
    }

    private static List<String> verbsOf(View view) {
        return switch (view.section()) {
            case TYPES, INPUT -> List.of("as", "edit");
            case EVENTS, REPLIES -> List.of("as");
            case REQUESTS -> List.of("begin");
        };
    }

    private static List<String> verbsOf(View view, FieldModel field) {
        boolean isRows = field.kind() == FieldKind.ROWS;
        List<String> verbs = new ArrayList<>();
        if (view.hasGetters()) {
            verbs.addAll(isRows ? List.of("count", "get") : List.of("get"));
        }
        if (view.hasSetters()) {
            verbs.addAll(isRows ? List.of("resize", "edit") : List.of("set"));
        }
        return verbs;
    }

    private void claimMembers(View view) {
        claim(view.origin(), "struct", view.words());
        for (FieldModel field : view.fields()) {
            verbsOf(view, field)
                    .forEach(verb -> claim(
                            view.origin(field),
                            "field " + verb,
                            view.words().plus(verb).plus(field.name())));
            FieldLimit.of(field)
                    .forEach(limit -> names.claim(
                            view.origin() + " " + limit.origin(),
                            (prefix + "_" + view.words().plus(limit.words()).bareSnake()).toUpperCase(Locale.ROOT)));
        }
    }

    private void claim(String origin, String use, Words words) {
        names.claim(origin + " " + use, prefix + "_" + words.bareSnake());
    }

    private String nameOf(String origin, String use) {
        return names.get(origin + " " + use);
    }

    private void writeStruct(View view) {
        String type = nameOf(view.origin(), "struct");
        out.open("typedef struct " + type + " {").line("const " + prefix + "_client *client;");
        out.line("const throng_values *values;");
        if (view.hasSetters()) {
            out.line("throng_values *editable;");
        }
        out.close("} " + type + ";");
    }

    private void writeMaker(View view, String verb) {
        String type = nameOf(view.origin(), "struct");
        String head = "static inline " + type + " " + nameOf(view.origin(), verb) + "(";
        String client = "const " + prefix + "_client *client";
        int part = requireNonNull(partsByOrigin.get(view.origin()));
        out.blank();
        if (verb.equals("begin")) {
            out.line("/* Begins the request. Set its fields, and then call throng_send_request. */");
            begin(head, List.of(client))
                    .line("throng_values *values = NULL;")
                    .line("throng_begin_request_at(client->core, client->indices[" + part + "], &values);");
        } else if (verb.equals("edit") && view.section() == Section.INPUT) {
            out.line("/* Returns the next input, for its fields to be set. With no mirror, the view's are null. */");
            begin(head, List.of(client)).line("throng_values *values = throng_input(client->core);");
        } else {
            out.line(
                    verb.equals("as")
                            ? "/* Returns a view for reading. If the values are of anything else, the view's are null. */"
                            : "/* The same with setters, for the avatar's fields in a predictor. */");
            begin(head, List.of(client, (verb.equals("as") ? "const " : "") + "throng_values *values"))
                    .line("values = throng_layout_of(values) == client->layouts[" + part + "] ? values : NULL;");
        }
        writeReturnOf(view.origin(), view, "client", !verb.equals("as"));
    }

    private void writeReturnOf(String origin, View view, String client, boolean isEditable) {
        String editable = !view.hasSetters() ? "" : isEditable ? ", values" : ", NULL";
        out.line(nameOf(origin, "struct") + " result = {" + client + ", values" + editable + "};")
                .line("return result;")
                .close("}");
    }

    private void writeField(View view, FieldModel field) {
        out.blank().line("/* \"" + field.name() + "\": " + field.description() + usageOf(view, field) + " */");
        for (FieldLimit limit : FieldLimit.of(field)) {
            out.line("#define " + nameOf(view.origin(), limit.origin()) + " " + literalOf(limit.value()));
        }
        for (String verb : verbsOf(view, field)) {
            boolean isReading = verb.equals("get") || verb.equals("count");
            String target = (isReading ? "view.values" : "view.editable") + ", view.client->indices["
                    + requireNonNull(partsByOrigin.get(view.origin(field))) + "]";
            var function = new Accessor(nameOf(view.origin(field), "field " + verb), view, target);
            if (field.kind() == FieldKind.ROWS) {
                writeRowsFunction(function, verb, view.origin(field));
            } else if (isReading) {
                writeGetter(function, field.kind());
            } else {
                writeSetter(function, field.kind());
            }
        }
    }

    /**
     * A function on a field.
     *
     * @param target the values and the index, as the first two arguments of the library's function
     */
    private record Accessor(String name, View view, String target) {}

    private static String usageOf(View view, FieldModel field) {
        boolean returnsLength =
                view.hasGetters() && (field.kind() == FieldKind.LIST || field.kind() == FieldKind.BYTES);
        return returnsLength ? " The getter returns how many, or an error." : "";
    }

    private void writeGetter(Accessor function, FieldKind kind) {
        switch (kind) {
            case WHOLE -> writeValueGetter(function, "int64_t ", "int64_t value = 0", "whole", "value");
            case FLAG -> writeValueGetter(function, "bool ", "int64_t value = 0", "whole", "value != 0");
            case REAL, ANGLE -> writeValueGetter(function, "double ", "double value = 0", "real", "value");
            case TEXT -> writeValueGetter(function, "const char *", "const char *value = \"\"", "text", "value");
            case LIST -> writeCall(function, "get_list", ", numbers, capacity", "int32_t *numbers", "int32_t capacity");
            case BYTES -> writeCall(function, "get_bytes", ", bytes", "const uint8_t **bytes");
            case ROWS -> throw new IllegalArgumentException("rows have no single value");
        }
    }

    private void writeSetter(Accessor function, FieldKind kind) {
        switch (kind) {
            case WHOLE -> writeCall(function, "set_whole", ", value", "int64_t value");
            case FLAG -> writeCall(function, "set_whole", ", value ? 1 : 0", "bool value");
            case REAL, ANGLE -> writeCall(function, "set_real", ", value", "double value");
            case TEXT -> writeCall(function, "set_text", ", value", "const char *value");
            case LIST -> writeCall(function, "set_list", ", numbers, count", "const int32_t *numbers", "int32_t count");
            case BYTES -> writeCall(function, "set_bytes", ", bytes, length", "const uint8_t *bytes", "int32_t length");
            case ROWS -> throw new IllegalArgumentException("rows have no single value");
        }
    }

    private void writeRowsFunction(Accessor function, String verb, String rowsOrigin) {
        switch (verb) {
            case "count" -> writeCall(function, "row_count", "");
            case "resize" -> writeCall(function, "resize_rows", ", count", "int32_t count");
            default -> {
                boolean isEditable = verb.equals("edit");
                begin(function, nameOf(rowsOrigin, "struct") + " ", "int32_t row")
                        .line((isEditable ? "" : "const ") + "throng_values *values = NULL;")
                        .line("throng_" + verb + "_row_at(" + function.target() + ", row, &values);");
                writeReturnOf(rowsOrigin, function.view(), "view.client", isEditable);
            }
        }
    }

    private void writeValueGetter(Accessor function, String type, String variable, String kind, String result) {
        begin(function, type)
                .line(variable + ";")
                .line("throng_get_" + kind + "_at(" + function.target() + ", &value);")
                .line("return " + result + ";")
                .close("}");
    }

    private void writeCall(Accessor function, String callee, String arguments, String... parameters) {
        begin(function, "int32_t ", parameters)
                .line("return throng_" + callee + "_at(" + function.target() + arguments + ");")
                .close("}");
    }

    private SourceText begin(Accessor function, String type, String... parameters) {
        List<String> all = new ArrayList<>(List.of(parameters));
        all.addFirst(nameOf(function.view().origin(), "struct") + " view");
        return begin("static inline " + type + function.name() + "(", all);
    }

    private SourceText begin(String head, List<String> parameters) {
        return out.list(head, parameters, ") {").indent();
    }

    /** C has no negative literals, and the least 64-bit number has no positive counterpart. */
    private static String literalOf(Number value) {
        if (value instanceof Long whole) {
            return whole == Long.MIN_VALUE
                    ? "INT64_MIN"
                    : "(" + (whole < 0 ? "-" : "") + "INT64_C(" + Math.abs(whole) + "))";
        }
        return value.equals(Integer.MIN_VALUE) ? "INT32_MIN" : "(" + value + ")";
    }
}
