/* Which fields an update changed. The test kit's scenarios check the same of every update from a real server. */
#include "snapshot_builder.h"
#include "suites.h"

enum { HULL = 1, NAME = 2, BAG = 4, FUEL = 8 }; /* A ship's fields, each as a bit */
enum { CHEST_BAG = 1, CHEST_NOTE = 2 };
enum { SPACE_BITS = 16 + 7 + 64 + 64 }; /* A schema message, up to its types */

/* Polls an update of that entity, and returns a bit for each field that it changed. */
static int next_changes(int64_t id) {
    CHECK(is_next(THRONG_EVENT_UPDATED, id));
    int32_t indices[4];
    int32_t count = throng_changed_fields(client, indices, 4);
    CHECK(count >= 0 && count <= 4);
    int bits = 0;
    for (int32_t i = 0; i < count; i++) {
        bits |= 1 << indices[i];
    }
    return bits;
}

/* Ends a record of another's ship. A negative hull or a null name is left out. */
static void write_fields(snapshot_builder *self, int hull, const char *name) {
    write_flag(self, true);
    if (write_flag(self, hull >= 0)) {
        tg_write_bits(&self->out, (uint64_t)hull, 3);
    }
    if (write_flag(self, name != NULL)) {
        tg_write_bits(&self->out, strlen(name), 4);
        for (; *name; name++) {
            tg_write_bits(&self->out, (uint8_t)*name, 8);
        }
    }
}

static void add_fields(snapshot_builder *self, int handle, int hull, const char *name) {
    start_update(self, handle, SHIP, false);
    write_fields(self, hull, name);
}

static void send_fields(fake_server *server, int64_t tick, int hull, const char *name) {
    snapshot_builder next;
    start_snapshot(&next, 0, 0, tick, 0);
    add_fields(&next, 0, hull, name);
    send_snapshot(server, &next);
}

static fake_server *server_with_ship(void) {
    fake_server *server = world_server(false);
    send_ship(server, 0, 100, 0, 1, 0);
    CHECK(is_next(THRONG_EVENT_ENTERED, 1));
    return server;
}

static void a_repeated_value_and_a_move_change_nothing(void) {
    fake_server *server = server_with_ship();
    send_ship(server, 0, 101, 0, 1, 5);
    send_fields(server, 102, 2, "Anna");
    send_fields(server, 103, 2, "Anne");
    send_fields(server, 104, 3, "An");
    send_fields(server, 105, 4, "An");
    send_fields(server, 106, 4, "An");
    CHECK(next_changes(1) == 0 && next_changes(1) == (HULL | NAME) && next_changes(1) == NAME);
    CHECK(next_changes(1) == (HULL | NAME) && next_changes(1) == HULL && next_changes(1) == 0);
}

static void a_ticks_first_update_of_an_entity_has_the_net_change(void) {
    fake_server *server = server_with_ship();
    snapshot_builder next;
    start_snapshot(&next, 0, 0, 101, 0);
    add_fields(&next, 0, 2, NULL);
    add_ship(&next, 1, 2, THRONG_ROLE_OTHERS, 0);
    add_fields(&next, 1, 3, NULL);
    add_fields(&next, 0, 0, "Ann");
    send_snapshot(server, &next);
    CHECK(next_changes(1) == NAME && is_next(THRONG_EVENT_ENTERED, 2));
    CHECK(next_changes(2) == 0 && next_changes(1) == 0 && !next_event());
}

static void on_the_interpolated_timeline_each_change_comes_with_its_tick(void) {
    fake_server *server = server_with_ship();
    throng_set_timeline(client, THRONG_TIMELINE_INTERPOLATED);
    pass(2 * TICK_US);
    send_fields(server, 101, 2, NULL);
    send_fields(server, 102, 2, "Ann");
    CHECK(!next_event());
    pass(10 * TICK_US);
    CHECK(next_changes(1) == HULL && next_changes(1) == NAME && !next_event());
}

static void the_next_servers_enter_changes_only_what_differs(void) {
    fake_server *server = server_with_ship();
    send_fields(server, 101, 2, "Annette");
    send_fields(server, 102, 2, "Ann");
    skip_events();
    snapshot_builder next;
    start_snapshot(&next, 0, 1, 103, 0);
    start_enter(&next, 9, SHIP, 1, THRONG_ROLE_OTHERS);
    write_motion(&next, SHIP, 0, 0);
    write_fields(&next, 3, "Ann");
    send_snapshot(server, &next);
    send_ship(server, 2, 104, 4, 1, 0);
    CHECK(next_changes(1) == HULL && next_changes(1) == (HULL | NAME));
}

static void an_owners_fields_change_when_the_entity_is_lost(void) {
    fake_server *server = world_server(true);
    snapshot_builder next;
    start_snapshot(&next, 0, 0, 101, 0);
    add_ship_with_hull(&next, 0, 7, 10, 3);
    send_snapshot(server, &next);
    CHECK(next_changes(7) == (NAME | BAG | FUEL));
}

static void send_note(fake_server *server, int64_t tick, uint8_t note) {
    snapshot_builder next;
    start_snapshot(&next, 0, 0, tick, 0);
    start_update(&next, 0, 0, false);
    write_flag(&next, false);
    write_note_delta(&next, note);
    send_snapshot(server, &next);
}

static void rows_and_bytes_change_only_if_their_contents_do(void) {
    fake_server *server = server_with_schema(example("list-schema"));
    server_send_snapshot(server, example("first-fragment"));
    server_send_snapshot(server, example("second-fragment"));
    server_send_snapshot(server, example("changed-row"));
    send_note(server, 103, 1);
    send_note(server, 104, 1);
    send_note(server, 105, 2);
    CHECK(is_next(THRONG_EVENT_ENTERED, 7) && next_changes(7) == CHEST_BAG);
    CHECK(next_changes(7) == (CHEST_BAG | CHEST_NOTE) && next_changes(7) == 0 && next_changes(7) == CHEST_NOTE);
}

/* Makes a schema of one type, whose shared and owner's fields `write_specs` writes. Every name is empty. */
static blob schema_of(void (*write_specs)(bit_writer *)) {
    blob documented = example("schema");
    bit_reader in = bit_reader_of(documented.bytes, documented.length);
    blob schema = {0};
    bit_writer out = {.bytes = schema.bytes, .capacity_bytes = sizeof schema.bytes};
    while (out.position < SPACE_BITS) {
        tg_write_bits(&out, tg_read_flag(&in), 1);
    }
    tg_write_golomb(&out, 1, 2);
    tg_write_bits(&out, 0, 8 + 1 + 2);
    write_specs(&out);
    for (int empty_list = 0; empty_list < 3; empty_list++) {
        tg_write_golomb(&out, 0, 2);
    }
    schema.length = written_bytes(&out);
    return schema;
}

static void write_spec(bit_writer *out, int32_t kind) {
    tg_write_bits(out, 0, 8);
    tg_write_bits(out, (uint64_t)kind, 4);
    tg_write_bits(out, 300, kind == THRONG_FIELD_BYTES ? 16 : 0);
}

static void write_two_lists_and_a_flag(bit_writer *out) {
    tg_write_golomb(out, 3, 2);
    write_spec(out, THRONG_FIELD_BYTES);
    write_spec(out, THRONG_FIELD_BYTES);
    write_spec(out, THRONG_FIELD_FLAG);
    tg_write_golomb(out, 0, 2);
}

/* The enter still waits for its tick when the next server's record arrives, whose lists have yet to follow. */
static void a_change_that_comes_ahead_of_the_next_servers_lists_is_reported(void) {
    throng_set_timeline(client, THRONG_TIMELINE_INTERPOLATED);
    fake_server *server = server_with_schema(schema_of(write_two_lists_and_a_flag));
    snapshot_builder next;
    start_snapshot(&next, 0, 0, 100, 0);
    add_ship(&next, 0, 1, THRONG_ROLE_OTHERS, 0);
    write_note_delta(&next, 5);
    send_snapshot(server, &next);
    start_snapshot(&next, 0, 1, 101, 0);
    start_enter(&next, 0, 0, 1, THRONG_ROLE_OTHERS);
    write_motion(&next, 0, 0, 0);
    tg_write_bits(&next.out, 7, 3); /* There are fields, the flag is one of them, and it is set */
    write_flag(&next, false);
    send_snapshot(server, &next);
    CHECK(!next_event());
    pass(10 * TICK_US);
    CHECK(is_next(THRONG_EVENT_ENTERED, 1) && next_changes(1) == 1 << 2);
}

static void write_512_flags(bit_writer *out) {
    for (int i = 0; i < 512; i++) {
        if (i % 256 == 0) {
            tg_write_golomb(out, 256, 2);
        }
        write_spec(out, THRONG_FIELD_FLAG);
    }
}

static void the_indices_ascend_and_only_those_that_fit_are_copied(void) {
    fake_server *server = server_with_schema(schema_of(write_512_flags));
    snapshot_builder next;
    start_snapshot(&next, 0, 0, 100, 0);
    add_ship(&next, 0, 1, THRONG_ROLE_OWNED, 0);
    send_snapshot(server, &next);
    start_snapshot(&next, 0, 0, 101, 0);
    start_update(&next, 0, 0, true);
    write_flag(&next, true);
    for (int i = 0; i < 512; i++) {
        write_flag(&next, true);
        write_flag(&next, i == 0 || i == 63 || i == 64 || i == 511);
    }
    send_snapshot(server, &next);
    CHECK(is_next(THRONG_EVENT_ENTERED, 1) && is_next(THRONG_EVENT_UPDATED, 1));
    int32_t indices[4] = {-1, -1, -1, -1};
    CHECK(throng_changed_fields(client, NULL, 0) == 4);
    CHECK(throng_changed_fields(client, indices, 2) == 4 && indices[1] == 63 && indices[2] == -1);
    CHECK(throng_changed_fields(client, indices, 4) == 4 && indices[0] == 0 && indices[2] == 64 && indices[3] == 511);
}

static void only_an_update_has_changed_fields(void) {
    CHECK(throng_changed_fields(client, NULL, 0) == THRONG_ERROR_STATE);
    fake_server *server = server_with_ship();
    CHECK(throng_changed_fields(client, NULL, 0) == THRONG_ERROR_STATE);
    send_fields(server, 101, 2, NULL);
    CHECK(next_changes(1) == HULL);
    CHECK(throng_changed_fields(client, NULL, 1) == THRONG_ERROR_ARGUMENT);
    CHECK(throng_changed_fields(client, &(int32_t){0}, -1) == THRONG_ERROR_ARGUMENT);
    CHECK(throng_changed_fields(NULL, NULL, 0) == THRONG_ERROR_ARGUMENT);
    CHECK(!next_event() && throng_changed_fields(client, NULL, 0) == THRONG_ERROR_STATE);
}

void test_changed_fields(void) {
    RUN(a_repeated_value_and_a_move_change_nothing);
    RUN(a_ticks_first_update_of_an_entity_has_the_net_change);
    RUN(on_the_interpolated_timeline_each_change_comes_with_its_tick);
    RUN(the_next_servers_enter_changes_only_what_differs);
    RUN(an_owners_fields_change_when_the_entity_is_lost);
    RUN(rows_and_bytes_change_only_if_their_contents_do);
    RUN(a_change_that_comes_ahead_of_the_next_servers_lists_is_reported);
    RUN(the_indices_ascend_and_only_those_that_fit_are_copied);
    RUN(only_an_update_has_changed_fields);
}
