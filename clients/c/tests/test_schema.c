/* Lists the documented schemas, reaches their fields by index, and requires things of them. */
#include "snapshot_builder.h"
#include "suites.h"
#include "world/requirements.h"

#define PI 3.14159265358979323846
#define ADVICE ": generate the client's code again"

static throng_declaration declaration_named(int32_t section, int32_t index, const char *name) {
    throng_declaration found;
    CHECK(throng_schema_at(client, section, index, &found) == THRONG_OK && strcmp(found.name, name) == 0);
    CHECK(throng_schema_find(client, section, name) == index);
    return found;
}

static bool has_field(const throng_layout *layout, int32_t index, throng_field expected) {
    throng_field found;
    CHECK(throng_layout_at(layout, index, &found) == THRONG_OK && strcmp(found.name, expected.name) == 0);
    CHECK(throng_layout_find(layout, expected.name) == index && !found.columns == (found.kind != THRONG_FIELD_ROWS));
    expected.name = found.name;
    expected.columns = found.columns;
    return memcmp(&found, &expected, sizeof found) == 0;
}

static void the_library_has_the_headers_version(void) {
    CHECK(throng_version() == THRONG_VERSION);
}

static void the_schema_is_listed_as_the_manual_gives_it(void) {
    world_server(false);
    const throng_layout *ship = declaration_named(THRONG_SECTION_TYPES, SHIP, "ship").layout;
    CHECK(has_field(ship, 0, (throng_field){.name = "hull", .kind = THRONG_FIELD_WHOLE, .whole_max = 4}));
    CHECK(has_field(ship, 1, (throng_field){.name = "name", .kind = THRONG_FIELD_TEXT, .capacity = 8}));
    throng_field bag = {.name = "bag", .kind = THRONG_FIELD_LIST, .capacity = 3, .whole_min = -2, .whole_max = 5};
    throng_field fuel = {.name = "fuel", .kind = THRONG_FIELD_REAL, .real_max = 10, .real_step = 0.5};
    bag.is_owner_only = fuel.is_owner_only = 1;
    CHECK(has_field(ship, 2, bag) && has_field(ship, 3, fuel));
    CHECK(throng_layout_at(ship, 4, &bag) == THRONG_ERROR_NOT_FOUND);
    CHECK(declaration_named(THRONG_SECTION_TYPES, SHIP, "ship").traits == 0);
    CHECK(declaration_named(THRONG_SECTION_TYPES, DRONE, "drone").traits == THRONG_TRAIT_SPATIAL);

    const throng_layout *input = declaration_named(THRONG_SECTION_INPUT, 0, "").layout;
    throng_field aim = {.name = "aim", .kind = THRONG_FIELD_ANGLE, .real_max = 255 * PI / 128, .real_step = PI / 128};
    CHECK(has_field(input, 0, (throng_field){.name = "fire", .kind = THRONG_FIELD_FLAG, .whole_max = 1}));
    CHECK(has_field(input, 1, aim) && throng_layout_of(throng_input(client)) == input);

    CHECK(throng_layout_find(declaration_named(THRONG_SECTION_EVENTS, 0, "said").layout, "text") == 0);
    CHECK(throng_layout_find(declaration_named(THRONG_SECTION_REQUESTS, 0, "use").layout, "slot") == 0);
    CHECK(has_field(declaration_named(THRONG_SECTION_REPLIES, 0, "use").layout, 0,
                    (throng_field){.name = "item", .kind = THRONG_FIELD_WHOLE, .whole_min = -1, .whole_max = 1}));
    for (int32_t section = THRONG_SECTION_TYPES; section <= THRONG_SECTION_REPLIES; section++) {
        throng_declaration none;
        CHECK(throng_schema_at(client, section, section == THRONG_SECTION_TYPES ? 2 : 1, &none) ==
              THRONG_ERROR_NOT_FOUND);
        CHECK(throng_schema_at(client, section, -1, &none) == THRONG_ERROR_NOT_FOUND);
        CHECK(throng_schema_find(client, section, "whale") == THRONG_ERROR_NOT_FOUND);
    }
}

static void rows_have_a_layout_of_columns(void) {
    server_with_schema(example("list-schema"));
    const throng_layout *chest = declaration_named(THRONG_SECTION_TYPES, 0, "chest").layout;
    CHECK(has_field(chest, 0, (throng_field){.name = "bag", .kind = THRONG_FIELD_ROWS, .capacity = 40}));
    CHECK(has_field(chest, 1, (throng_field){.name = "note", .kind = THRONG_FIELD_BYTES, .capacity = 300}));
    throng_field bag;
    throng_layout_at(chest, 0, &bag);
    CHECK(has_field(bag.columns, 0, (throng_field){.name = "item", .kind = THRONG_FIELD_WHOLE, .whole_max = 200}));
    CHECK(has_field(bag.columns, 1, (throng_field){.name = "name", .kind = THRONG_FIELD_TEXT, .capacity = 8}));
}

static void types_have_their_traits(void) {
    server_with_schema(example("motion-schema"));
    CHECK(declaration_named(THRONG_SECTION_TYPES, 0, "horse").traits == (THRONG_TRAIT_SPATIAL | THRONG_TRAIT_ORIENTED));
    CHECK(declaration_named(THRONG_SECTION_TYPES, 1, "rider").traits ==
          (THRONG_TRAIT_SPATIAL | THRONG_TRAIT_ATTACHABLE));
}

static void values_know_their_declaration(void) {
    fake_server *server = world_server(true);
    throng_entity entity;
    CHECK(throng_find_entity(client, 7, &entity) == THRONG_OK && throng_declaration_index(entity.values) == SHIP);
    CHECK(throng_find_entity(client, 9, &entity) == THRONG_OK && throng_declaration_index(entity.values) == DRONE);
    CHECK(throng_layout_of(entity.values) == declaration_named(THRONG_SECTION_TYPES, DRONE, "drone").layout);
    CHECK(throng_declaration_index(throng_input(client)) == 0);

    throng_values *use = NULL;
    CHECK(throng_begin_request_at(client, 1, &use) == THRONG_ERROR_NOT_FOUND);
    CHECK(throng_begin_request_at(client, -1, &use) == THRONG_ERROR_NOT_FOUND && !use);
    CHECK(throng_begin_request_at(client, 0, &use) == THRONG_OK && throng_set_whole_at(use, 0, 5) == THRONG_OK);
    CHECK(throng_send_request(client) == 0 && server_got(server, WORLD_ORDERED, example("request")));
    server_send_reliable(server, WORLD_ORDERED, example("reply"));
    CHECK(next_event() == THRONG_EVENT_REPLY && throng_declaration_index(event.values) == 0);
    CHECK(throng_layout_of(event.values) == declaration_named(THRONG_SECTION_REPLIES, 0, "use").layout);
}

static void an_entitys_fields_are_read_by_index(void) {
    world_server(true);
    throng_entity ship;
    throng_find_entity(client, 7, &ship);
    int64_t hull = 0;
    const char *name = NULL;
    int32_t bag[3] = {0};
    double fuel = 0;
    CHECK(throng_get_whole_at(ship.values, 0, &hull) == THRONG_OK && hull == 3);
    CHECK(throng_get_text_at(ship.values, 1, &name) == THRONG_OK && strcmp(name, "Ann") == 0);
    CHECK(throng_get_list_at(ship.values, 2, bag, 3) == 2 && bag[0] == -2 && bag[1] == 5);
    CHECK(throng_get_real_at(ship.values, 3, &fuel) == THRONG_OK && fuel == 7.5);

    CHECK(throng_get_whole_at(ship.values, 1, &hull) == THRONG_ERROR_FIELD_KIND);
    CHECK(throng_get_whole_at(ship.values, 4, &hull) == THRONG_ERROR_NOT_FOUND);
    CHECK(throng_get_whole_at(ship.values, INT32_MIN, &hull) == THRONG_ERROR_NOT_FOUND);
    CHECK(throng_get_whole_at(ship.values, 0, NULL) == THRONG_ERROR_ARGUMENT);
    CHECK(throng_get_whole_at(NULL, 0, &hull) == THRONG_ERROR_ARGUMENT && hull == 3);
}

static void rows_and_bytes_are_set_by_index(void) {
    server_with_schema(example("list-schema"));
    throng_values *swap = NULL;
    throng_values *row = NULL;
    throng_begin_request_at(client, 0, &swap);
    CHECK(throng_resize_rows_at(swap, 0, 2) == THRONG_OK && throng_edit_row_at(swap, 0, 1, &row) == THRONG_OK);
    CHECK(throng_set_text_at(row, 1, "axe") == THRONG_OK && throng_declaration_index(row) == THRONG_ERROR_NOT_FOUND);
    CHECK(throng_set_bytes_at(swap, 1, (const uint8_t *)"hi", 2) == THRONG_OK);
    CHECK(throng_edit_row_at(swap, 0, 2, &row) == THRONG_ERROR_NOT_FOUND);
    CHECK(throng_edit_row_at(swap, 1, 0, &row) == THRONG_ERROR_FIELD_KIND);

    const throng_values *read = NULL;
    const char *name = NULL;
    const uint8_t *note = NULL;
    CHECK(throng_row_count(swap, "bag") == 2 && throng_get_row(swap, "bag", 1, &read) == THRONG_OK);
    CHECK(throng_get_text(read, "name", &name) == THRONG_OK && strcmp(name, "axe") == 0);
    CHECK(throng_get_bytes(swap, "note", &note) == 2 && memcmp(note, "hi", 2) == 0);
}

static void bad_calls_about_the_schema_are_refused(void) {
    throng_declaration found;
    CHECK(throng_schema_at(client, THRONG_SECTION_TYPES, 0, &found) == THRONG_ERROR_STATE);
    CHECK(throng_schema_find(client, THRONG_SECTION_TYPES, "ship") == THRONG_ERROR_STATE);
    CHECK(throng_begin_request(client, "use", &(throng_values *){NULL}) == THRONG_ERROR_STATE);
    world_server(false);
    CHECK(throng_schema_at(NULL, THRONG_SECTION_TYPES, 0, &found) == THRONG_ERROR_ARGUMENT);
    CHECK(throng_schema_at(client, THRONG_SECTION_TYPES, 0, NULL) == THRONG_ERROR_ARGUMENT);
    CHECK(throng_schema_at(client, THRONG_SECTION_REPLIES + 1, 0, &found) == THRONG_ERROR_ARGUMENT);
    CHECK(throng_schema_find(client, -1, "ship") == THRONG_ERROR_ARGUMENT);
    CHECK(throng_schema_find(client, THRONG_SECTION_TYPES, NULL) == THRONG_ERROR_ARGUMENT);
    CHECK(throng_layout_at(NULL, 0, &(throng_field){0}) == THRONG_ERROR_ARGUMENT);
    CHECK(throng_layout_at(throng_layout_of(throng_input(client)), 0, NULL) == THRONG_ERROR_ARGUMENT);
    CHECK(throng_layout_find(throng_layout_of(throng_input(client)), NULL) == THRONG_ERROR_ARGUMENT);
    CHECK(!throng_layout_of(NULL) && throng_declaration_index(NULL) == THRONG_ERROR_ARGUMENT);
    CHECK(throng_set_whole(throng_input(client), NULL, 1) == THRONG_ERROR_ARGUMENT);
    CHECK(throng_get_whole(throng_input(client), "whale", NULL) == THRONG_ERROR_ARGUMENT);
    CHECK(throng_set_whole(NULL, "fire", 1) == THRONG_ERROR_ARGUMENT);
}

/* ---- Requirements ---- */

static int32_t require(requirement needed) {
    return throng_require(client, needed.section, needed.declaration, needed.field, needed.column, needed.kind);
}

static void require_part_of_the_list_schema(void) {
    CHECK(throng_require(client, THRONG_SECTION_TYPES, "chest", "bag", "name", THRONG_FIELD_TEXT) == THRONG_OK);
    CHECK(throng_require(client, THRONG_SECTION_INPUT, "", NULL, NULL, 0) == THRONG_OK);
    CHECK(throng_require(client, THRONG_SECTION_EVENTS, "mail", NULL, NULL, -1) == THRONG_OK);
    CHECK(throng_require(client, THRONG_SECTION_REQUESTS, "swap", "bag", NULL, THRONG_FIELD_ROWS) == THRONG_OK);
    CHECK(throng_require(client, THRONG_SECTION_REPLIES, "swap", "note", NULL, THRONG_FIELD_BYTES) == THRONG_OK);
}

static void a_schema_with_more_than_is_required_is_accepted(void) {
    require_part_of_the_list_schema();
    server_with_schema(example("list-schema"));
    require_part_of_the_list_schema();
    pass(SECOND);
    CHECK(!next_event());
}

static const struct {
    requirement needed;
    const char *text;
} MISMATCHES[] = {
    {{THRONG_SECTION_TYPES, 0, "mail", NULL, NULL}, "the server has no type mail" ADVICE},
    {{THRONG_SECTION_EVENTS, THRONG_FIELD_ROWS, "chest", "bag", NULL}, "the server has no event chest" ADVICE},
    {{THRONG_SECTION_REQUESTS, 0, "use", NULL, NULL}, "the server has no request use" ADVICE},
    {{THRONG_SECTION_INPUT, THRONG_FIELD_FLAG, "", "%s", NULL}, "the server's input has no field %s" ADVICE},
    {{THRONG_SECTION_REPLIES, THRONG_FIELD_ROWS, "swap", "bag", NULL},
     "the server's reply to swap has no field bag" ADVICE},
    {{THRONG_SECTION_TYPES, THRONG_FIELD_TEXT, "chest", "note", NULL},
     "the server's type chest has the field note as bytes, not a text" ADVICE},
    {{THRONG_SECTION_TYPES, THRONG_FIELD_WHOLE, "chest", "note", "item"},
     "the server's type chest has the field note as bytes, not rows" ADVICE},
    {{THRONG_SECTION_TYPES, THRONG_FIELD_WHOLE, "chest", "bag", "count"},
     "the server's type chest has no column count in bag" ADVICE},
    {{THRONG_SECTION_TYPES, THRONG_FIELD_WHOLE, "chest", "bag", "name"},
     "the server's type chest has the column name in bag as a text, not a whole" ADVICE}};

static size_t mismatch_index;

static void a_mismatch_ends_each_connection_before_its_world(void) {
    require_part_of_the_list_schema();
    CHECK(require(MISMATCHES[mismatch_index].needed) == THRONG_OK);
    for (int attempt = 0; attempt < 2; attempt++) {
        fake_server *server = connected_server();
        server_send_reliable(server, WORLD_ORDERED, example("list-schema"));
        server_send_snapshot(server, example("first-fragment"));
        server_send_snapshot(server, example("second-fragment"));
        expect_disconnect(THRONG_END_WRONG_SCHEMA, false);
        CHECK(strcmp(event.text, MISMATCHES[mismatch_index].text) == 0);
        CHECK(!server_got(server, WORLD_ORDERED, example("ready")));
        CHECK(server->type_counts[PACKET_REASON] > 0 &&
              server->received_bodies[PACKET_REASON].bytes[0] == THRONG_END_LEFT);
    }
}

static void a_requirement_after_the_schema_is_checked_at_once(void) {
    world_server(false);
    CHECK(throng_require(client, THRONG_SECTION_TYPES, "ship", "purse", NULL, THRONG_FIELD_WHOLE) == THRONG_OK);
    expect_disconnect(THRONG_END_WRONG_SCHEMA, false);
    CHECK(strcmp(event.text, "the server's type ship has no field purse" ADVICE) == 0);
}

static void bad_requirements_are_refused_and_require_nothing(void) {
    char name[TEXT_BYTES_MAX + 2] = {0};
    memset(name, 'n', TEXT_BYTES_MAX + 1);
    CHECK(throng_require(NULL, THRONG_SECTION_TYPES, "whale", NULL, NULL, 0) == THRONG_ERROR_ARGUMENT);
    CHECK(throng_require(client, THRONG_SECTION_REPLIES + 1, "whale", NULL, NULL, 0) == THRONG_ERROR_ARGUMENT);
    CHECK(throng_require(client, THRONG_SECTION_TYPES, NULL, NULL, NULL, 0) == THRONG_ERROR_ARGUMENT);
    CHECK(throng_require(client, THRONG_SECTION_INPUT, "whale", NULL, NULL, 0) == THRONG_ERROR_ARGUMENT);
    CHECK(throng_require(client, THRONG_SECTION_TYPES, "whale", NULL, "column", 0) == THRONG_ERROR_ARGUMENT);
    CHECK(throng_require(client, THRONG_SECTION_TYPES, "whale", "fin", NULL, -1) == THRONG_ERROR_ARGUMENT);
    CHECK(throng_require(client, THRONG_SECTION_TYPES, "whale", "fin", NULL, THRONG_FIELD_ROWS + 1) ==
          THRONG_ERROR_ARGUMENT);
    CHECK(throng_require(client, THRONG_SECTION_TYPES, "whale", "fin", name, 0) == THRONG_ERROR_TOO_LONG);
    world_server(false);
    CHECK(throng_require(client, THRONG_SECTION_TYPES, "ship", name + 1, name + 1, 0) == THRONG_OK);
    expect_disconnect(THRONG_END_WRONG_SCHEMA, false);
}

static void requirements_have_a_limit_that_repeats_do_not_count_towards(void) {
    char name[16];
    for (int i = 0; i <= REQUIREMENTS_MAX; i++) {
        snprintf(name, sizeof name, "%06d", i);
        int32_t result = throng_require(client, THRONG_SECTION_TYPES, name, NULL, NULL, 0);
        CHECK(result == (i < REQUIREMENTS_MAX ? THRONG_OK : THRONG_ERROR_FULL));
    }
    CHECK(throng_require(client, THRONG_SECTION_TYPES, "012345", NULL, NULL, 0) == THRONG_OK);
}

void test_schema(void) {
    RUN(the_library_has_the_headers_version);
    RUN(the_schema_is_listed_as_the_manual_gives_it);
    RUN(rows_have_a_layout_of_columns);
    RUN(types_have_their_traits);
    RUN(values_know_their_declaration);
    RUN(an_entitys_fields_are_read_by_index);
    RUN(rows_and_bytes_are_set_by_index);
    RUN(bad_calls_about_the_schema_are_refused);
    RUN(a_schema_with_more_than_is_required_is_accepted);
    for (mismatch_index = 0; mismatch_index < sizeof MISMATCHES / sizeof MISMATCHES[0]; mismatch_index++) {
        RUN(a_mismatch_ends_each_connection_before_its_world);
    }
    RUN(a_requirement_after_the_schema_is_checked_at_once);
    RUN(bad_requirements_are_refused_and_require_nothing);
    RUN(requirements_have_a_limit_that_repeats_do_not_count_towards);
}
