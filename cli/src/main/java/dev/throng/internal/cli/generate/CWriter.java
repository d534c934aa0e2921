package dev.throng.internal.cli.generate;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Writes one header for C11 and C++, with inline functions over throng.h. Each name that comes from the schema is in
 * the middle of an identifier that starts with the game's name, so no keyword or macro can match it.
 */
final class CWriter {
    private final SourceText out = new SourceText("    ");
    private final GameModel game;
    private final String prefix;

    /** The rows of the header's table of what it needs from a schema. */
    private final List<String> parts = new ArrayList<>();

    private final Map<String, Integer> partsByOrigin = new HashMap<>();

    private CWriter(GameModel game) {
        this.game = game;
        String words = game.words().snake();
        prefix = words.matches("throng(_.*)?") ? "game_" + words : words;
        for (Declaration declaration : game.declarations()) {
            String head = "THRONG_SECTION_" + declaration.section() + ", %s, \"" + declaration.name() + "\", ";
            int owner = addPart(declaration.origin(), head.formatted(-1) + "NULL, NULL, 0");
            for (FieldModel field : declaration.fields()) {
                String named = "\"" + field.name() + "\", ";
                String origin = declaration.origin(field);
                int rows = addPart(origin, head.formatted(owner) + named + "NULL, THRONG_FIELD_" + field.kind());
                for (FieldModel column : field.columns()) {
                    addPart(
                            origin + "/" + column.name(),
                            head.formatted(rows) + named + "\"" + column.name() + "\", THRONG_FIELD_" + column.kind());
                }
            }
        }
    }

    static List<GeneratedFile> write(GameModel game) {
        return List.of(new GeneratedFile(game.words().plus("client").snake() + ".h", new CWriter(game).text()));
    }

    private int addPart(String origin, String initializer) {
        partsByOrigin.put(origin, parts.size());
        parts.add("/* " + parts.size() + " */ {" + initializer + "},");
        return parts.size() - 1;
    }

    private String text() {
        out.line("/* " + game.notice() + " */");
        out.line(named("""
                /*
                 * Call game_client_init once, and game_client_poll in place of throng_poll. A view of an entity, an event or a reply
                 * is valid for as long as its throng_values are. If a view's `values` are null, its getters give 0 or "" and its
                 * setters return THRONG_ERROR_ARGUMENT.
                 */
                #ifndef GAME_CLIENT_H
                #define GAME_CLIENT_H

                #include <stdbool.h>
                #include <stddef.h>
                #include <stdint.h>
                #include <throng.h>

                /* The version of the game that this code was generated from, which the client states when it connects. */
                #define GAME_CLIENT_VERSION (%s)

                /* Every coordinate is from minus this to this. */
                #define GAME_CLIENT_EXTENT (%s)

                #define GAME_CLIENT_PART_COUNT (%s)

                /* A client, and where its server's schema has each part that this header names. It owns no memory. */
                typedef struct game_client {
                    throng_client *core;
                    int32_t indices[GAME_CLIENT_PART_COUNT];
                    const throng_layout *layouts[GAME_CLIENT_PART_COUNT];
                } game_client;
                """).formatted(game.version(), game.extent(), parts.size()));
        new CViews(game, prefix, partsByOrigin, out).write();
        writeParts();
        writeConnecting();
        return out.blank().line("#endif").toString();
    }

    private void writeParts() {
        out.blank().line(named("""
                /* ---- Matching the server's schema ---- */

                /* A declaration, a field or a column. `owner` is the number of the part that it is in, which comes before it. */
                typedef struct game_client_part {
                    int32_t section, owner;
                    const char *declaration, *field, *column;
                    int32_t kind;
                } game_client_part;
                """));
        out.blank().open(named("static inline const game_client_part *game_client_parts(void) {"));
        out.open(named("static const game_client_part parts[GAME_CLIENT_PART_COUNT] = {"));
        parts.forEach(out::line);
        out.close("};").line("return parts;").close("}");
    }

    private void writeConnecting() {
        out.blank().line(named("""
                /* Looks each part up by name. With no schema, each index is an error and each layout is null. */
                static inline void game_client_find_parts(game_client *client) {
                    for (int32_t i = 0; i < GAME_CLIENT_PART_COUNT; i++) {
                        const game_client_part *part = &game_client_parts()[i];
                        client->layouts[i] = NULL;
                        if (part->owner < 0) {
                            throng_declaration declaration;
                            client->indices[i] = throng_schema_find(client->core, part->section, part->declaration);
                            if (throng_schema_at(client->core, part->section, client->indices[i], &declaration) == THRONG_OK) {
                                client->layouts[i] = declaration.layout;
                            }
                        } else {
                            throng_field field;
                            const throng_layout *layout = client->layouts[part->owner];
                            client->indices[i] = throng_layout_find(layout, part->column ? part->column : part->field);
                            if (throng_layout_at(layout, client->indices[i], &field) == THRONG_OK) {
                                client->layouts[i] = field.columns;
                            }
                        }
                    }
                }

                /*
                 * Call it once, before throng_connect. A server that lacks any part then ends the connection with
                 * THRONG_END_WRONG_SCHEMA. Returns THRONG_OK or an error.
                 */
                static inline int32_t game_client_init(game_client *client, throng_client *core) {
                    int32_t result = throng_set_option(core, THRONG_OPTION_VERSION, GAME_CLIENT_VERSION);
                    for (int32_t i = 0; i < GAME_CLIENT_PART_COUNT && result == THRONG_OK; i++) {
                        const game_client_part *part = &game_client_parts()[i];
                        result = throng_require(core, part->section, part->declaration, part->field, part->column, part->kind);
                    }
                    client->core = core;
                    game_client_find_parts(client);
                    return result;
                }

                /* Does what throng_poll does, and matches the schema of each connection. */
                static inline int32_t game_client_poll(game_client *client, throng_event *event) {
                    int32_t result = throng_poll(client->core, event);
                    if (result == 1 && (event->kind == THRONG_EVENT_WORLD || event->kind == THRONG_EVENT_ENDED)) {
                        game_client_find_parts(client);
                    }
                    return result;
                }"""));
    }

    /** Puts the game's own name in a template. */
    private String named(String template) {
        return template.replace("game_client", prefix + "_client")
                .replace("GAME_CLIENT", prefix.toUpperCase(Locale.ROOT) + "_CLIENT");
    }
}
