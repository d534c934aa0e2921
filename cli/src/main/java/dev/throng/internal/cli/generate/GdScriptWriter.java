package dev.throng.internal.cli.generate;

import static dev.throng.internal.cli.generate.GdScriptClasses.key;

import dev.throng.internal.cli.generate.GameModel.Exchange;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Writes one script that extends the Godot addon's ThrongClient. */
final class GdScriptWriter {
    static final String NAMES_RESOURCE = "gdscript-names.txt";

    private static final List<String> TYPE_MEMBERS = List.of("entered", "updated", "left", "avatar");

    private final ReservedNames reserved = new ReservedNames(NAMES_RESOURCE);
    private final SourceText out = new SourceText("\t");
    private final GameModel game;
    private final String clientName;
    private final GdScriptClasses classes;
    private final NameScope members;

    private GdScriptWriter(GameModel game) {
        this.game = game;
        String wanted = game.words().plus("client").pascal();
        clientName = reserved.of("classes").contains(wanted) ? wanted + "_" : wanted;
        classes = new GdScriptClasses(game, clientName, reserved, out);
        Set<String> taken = reserved.of("keywords", "functions", "Object", "Node", "ThrongClient");
        members = new NameScope(name -> taken.contains(name) || name.equals("input"));
        for (Declaration type : game.types()) {
            Words words = Words.of(type.name());
            TYPE_MEMBERS.forEach(use -> claim(type, use, words.plus(use)));
            claim(type, "list", Words.of("get").plus(words).plus("entities"));
        }
        game.events().forEach(event -> claim(event, "signal", Words.of(event.name())));
        game.requests().stream()
                .map(Exchange::request)
                .forEach(request -> claim(request, "method", Words.of("request").plus(request.name())));
    }

    static List<GeneratedFile> write(GameModel game) {
        return List.of(new GeneratedFile(game.words().plus("client").snake() + ".gd", new GdScriptWriter(game).text()));
    }

    private void claim(Declaration declaration, String use, Words words) {
        members.claim(declaration.origin() + "/" + use, words.snake());
    }

    private String member(Declaration declaration, String use) {
        return members.get(declaration.origin() + "/" + use);
    }

    private String text() {
        out.line("""
                # %s
                class_name %s
                extends ThrongClient
                ## A [ThrongClient] with the game's own entities, input, events and requests.
                ##
                ## To make a misspelt name a compile error, set Unsafe Property Access and Unsafe Method Access to Error, in
                ## Project Settings under Debug, GDScript.

                # A name from the game's schema may hide another, which nothing here uses, or may start with an underscore.
                @warning_ignore_start("shadowed_global_identifier", "shadowed_variable", "shadowed_variable_base_class")
                @warning_ignore_start("unused_private_class_variable")
                """.formatted(game.notice(), clientName));
        writeSignals();
        writeProperties();
        game.types().forEach(this::writeEntityList);
        game.requests().forEach(this::writeRequest);
        writeHooks();
        writeRequirements();
        game.declarations().forEach(classes::write);
        return out.toString();
    }

    private void writeSignals() {
        for (Declaration type : game.types()) {
            String entity = "(entity: " + classes.nameOf(type);
            String subject = "an entity of the type \"" + type.name() + "\"";
            out.blank()
                    .line("## Emitted when " + subject + " has come into view.")
                    .line("signal " + member(type, "entered") + entity + ")")
                    .line("## Emitted when fields of " + subject + " have changed, with their names in the schema.")
                    .line("signal " + member(type, "updated") + entity + ", names: Array[StringName])")
                    .line("## Emitted when " + subject + " has left.")
                    .line("signal " + member(type, "left") + entity + ", reason: ThrongEntity.LeaveReason)");
        }
        out.paragraph();
        for (Declaration event : game.events()) {
            out.line("## " + event.description())
                    .line("signal " + member(event, "signal") + "(event: " + classes.nameOf(event) + ")");
        }
    }

    private void writeProperties() {
        out.paragraph().line("""
                ## The version of the game that this code was generated from, which the client states when it connects.
                const GAME_VERSION: int = %s
                ## Every coordinate is from -EXTENT to EXTENT, in the game's units.
                const EXTENT: float = %s

                ## The next input, whose fields keep their values from one input to the next.
                var input: %3$s = %3$s.of_fields(input_fields)
                """.formatted(game.version(), game.extent(), classes.nameOf(game.input())));
        for (Declaration type : game.types()) {
            out.line("## The player's own entity if it is of the type \"" + type.name() + "\", or else null.")
                    .open("var " + member(type, "avatar") + ": " + classes.nameOf(type) + ":")
                    .line("get: return avatar_entity as " + classes.nameOf(type))
                    .close();
        }
    }

    private void writeEntityList(Declaration type) {
        out.blank().blank().line("""
                ## Returns the entities of the type "%1$s" that are in view.
                func %2$s() -> Array[%3$s]:
                \tvar found: Array[%3$s] = []
                \tfound.assign(get_entities_of(%3$s.TYPE))
                \treturn found""".formatted(type.name(), member(type, "list"), classes.nameOf(type)));
    }

    private void writeRequest(Exchange exchange) {
        Declaration request = exchange.request();
        String reply = classes.nameOf(exchange.reply());
        var parameters = new NameScope(reserved.of("keywords")::contains);
        request.fields()
                .forEach(field ->
                        parameters.claim(field.name(), Words.of(field.name()).snake()));
        out.blank().blank();
        out.line("## Sends the request \"" + request.name() + "\", and returns its answer to [code]await[/code].");
        request.fields()
                .forEach(field ->
                        out.line("## [br][param " + parameters.get(field.name()) + "]: " + field.description()));
        out.list(
                "func " + member(request, "method") + "(",
                request.fields().stream()
                        .map(field -> parameters.get(field.name()) + ": " + classes.typeOf(request, field))
                        .toList(),
                ") -> " + reply + ":");
        out.indent()
                .list(
                        "return await _request_into(" + reply + ".new(), " + key(request.name()) + ", {",
                        request.fields().stream()
                                .map(field -> key(field.name()) + ": " + parameters.get(field.name()))
                                .toList(),
                        "})")
                .close();
    }

    private void writeHooks() {
        out.blank().blank().line("func _default_version() -> int:\n\treturn GAME_VERSION");
        out.blank().blank().open("func _make_input() -> ThrongFields:");
        out.line("return " + classes.nameOf(game.input()) + ".new()").close();
        Function<Declaration, String> make = each -> "return " + classes.nameOf(each) + ".new()";
        if (!game.types().isEmpty()) {
            writeMatch("_make_entity(type: StringName) -> ThrongEntity", "type", game.types(), make);
            out.line("\treturn ThrongEntity.new()");
            writeEntityEmitter("entered", "", "");
            writeEntityEmitter("updated", ", names: Array[StringName]", ", names");
            writeEntityEmitter("left", ", reason: ThrongEntity.LeaveReason", ", reason");
        }
        if (!game.events().isEmpty()) {
            writeMatch("_make_event(event_name: StringName) -> ThrongEvent", "event_name", game.events(), make);
            out.line("\treturn ThrongEvent.new()");
            writeMatch(
                    "_emit_event(event: ThrongEvent) -> void",
                    "event.name",
                    game.events(),
                    // An event's signal may have the parameter's name.
                    event -> "self." + member(event, "signal") + ".emit(event)");
        }
    }

    private void writeEntityEmitter(String use, String parameters, String arguments) {
        writeMatch(
                "_emit_" + use + "(entity: ThrongEntity" + parameters + ") -> void",
                "entity.type",
                game.types(),
                type -> member(type, use) + ".emit(entity" + arguments + ")");
    }

    private void writeMatch(
            String head, String subject, List<Declaration> cases, Function<Declaration, String> action) {
        out.blank().blank().open("func " + head + ":").open("match " + subject + ":");
        cases.forEach(each -> out.line(key(each.name()) + ": " + action.apply(each)));
        out.close().close();
    }

    private void writeRequirements() {
        out.blank().blank().line("# A server that lacks any of these ends the connection with WRONG_SCHEMA.");
        out.open("func _requirements() -> Array[Array]:").open("return [");
        for (Requirement each : Requirement.of(game)) {
            out.line("[Section.%s, \"%s\", \"%s\", \"%s\", FieldKind.%s],"
                    .formatted(each.section(), each.declaration(), each.field(), each.column(), each.kind()));
        }
        out.close("]").close();
    }
}
