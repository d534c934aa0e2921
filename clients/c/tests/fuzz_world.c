/*
 * libFuzzer's input goes straight to the mirror, with no connection in between. It starts with a schema's declarations,
 * or with none to use the documented example. A quarter of all inputs use the example with lists instead, and a quarter
 * the one with a rider.
 * Each step after that is  kind(1)  time(1)  length(1)  bytes.
 * A quarter of all inputs are played again with the game running the prediction's steps, which must change nothing.
 */
#include "change_checker.h"
#include "digest.h"
#include "doc_examples.h"
#include "fuzz.h"
#include "net/packet_frames.h"
#include "world/mirror.h"
#include "world/schema_sections.h"

enum { STEPS_MAX = 32, VERSION_BYTES = 2, SPACE_BITS = 7 + 64 + 64, OPEN_REQUEST_COUNT = 2 };

/* A step's kind has these flags above its STEP_*, or the kind of its message. */
enum { KIND_MASK = 31, IS_UNRELIABLE = 32, IS_INTERPOLATED = 64, IS_CAUGHT_UP = 128 };
enum { STEP_SNAPSHOT = 14, STEP_BODY = 16, STEP_EXAMPLE = 24 };
enum { FIRST_RIDER_EXAMPLE = 12 };

/* The documented sessions. Each has a schema, and examples of its own for STEP_EXAMPLE. */
typedef enum { SESSION_PLAIN, SESSION_LISTS, SESSION_RIDER, SESSION_COUNT } session;

/* What the game has been told, which must always agree with the mirror. */
typedef struct game_view {
    size_t entity_count;
    int64_t answer_count;
    bool is_answered[STEPS_MAX * OPEN_REQUEST_COUNT];
    change_checker *changes;
    uint64_t digest; /* Of the predicted poses and fields */
} game_view;

/* The quantization always comes from the documented example, because few random ones are valid. */
static mirror *new_mirror(reader entries, session which) {
    static const char *const NAMES[] = {"schema", "list-schema", "motion-schema"};
    static blob documented[SESSION_COUNT];
    if (documented[which].length == 0) {
        documented[which] = example(NAMES[which]);
    }
    const blob *schema = &documented[which];
    bit_reader in = bit_reader_of(schema->bytes + VERSION_BYTES, schema->length - VERSION_BYTES);
    uint8_t made_up[2 * UINT8_MAX] = {0};
    if (entries.left > 0) {
        bit_writer out = {.bytes = made_up, .capacity_bytes = sizeof made_up};
        while (out.position < SPACE_BITS) {
            tg_write_bits(&out, tg_read_flag(&in), 1);
        }
        while (entries.left > 0) {
            tg_write_bits(&out, read_number(&entries, 1), 8);
        }
        in = bit_reader_of(made_up, sizeof made_up);
    }
    mirror *created = NULL;
    (void)tg_mirror_create(&created, &in);
    return created;
}

static void check_full_pose(full_pose pose) {
    check_pose(public_pose(pose));
    throng_orientation q = tg_pose_orientation(&pose);
    CHECK(fabs(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) < 1e-6);
}

static void drift(void *context, throng_pose *body, throng_orientation *orientation, throng_values *fields,
                  const throng_values *input, double seconds) {
    (void)context;
    check_values(input);
    check_values(fields);
    body->x += seconds;
    orientation->y += seconds;
    throng_field first;
    int64_t whole = 0;
    if (throng_layout_at(throng_layout_of(fields), 0, &first) == THRONG_OK) {
        throng_get_whole_at(fields, 0, &whole);
        throng_set_whole_at(fields, 0, whole == first.whole_min ? first.whole_max : first.whole_min);
        throng_resize_rows_at(fields, 0, throng_row_count_at(fields, 0) + 1);
    }
}

static void run_steps(mirror *world) {
    for (throng_step step; tg_inputs_next_step(&world->inputs, &world->view, &step);) {
        drift(NULL, &step.body, &step.orientation, step.fields, step.input, step.seconds);
        CHECK(tg_inputs_finish_step(&world->inputs, &world->view, &step));
    }
}

static void add_requests_and_input(mirror *world) {
    const schema_list *requests = &world->schema.requests;
    for (; world->pending_count < OPEN_REQUEST_COUNT && requests->count > 0; world->request_count++) {
        world->pending[world->pending_count++] =
            (pending_request){world->request_count, &requests->entries[(size_t)world->request_count % requests->count]};
    }
    uint8_t message[INPUTS_MESSAGE_BYTES_MAX] = {0};
    bit_writer out = {.bytes = message, .capacity_bytes = sizeof message, .position = 8};
    (void)tg_inputs_is_due(&world->inputs, &world->clock);
    (void)tg_inputs_add(&world->inputs, &world->view, tg_mirror_view_tick(world));
    run_steps(world);
    tg_inputs_write(&world->inputs, world->clock.tick_rate, &out);
    CHECK(written_bytes(&out) <= FRAGMENT_BYTES_MAX);
}

static void check_event(const mirror *world, game_view *game, const throng_event *polled) {
    check_text(polled->text);
    check_values(polled->values);
    const entity *found = tg_table_find(&world->view.visible, polled->entity);
    CHECK((found != NULL) == (polled->entity != 0 && polled->kind != THRONG_EVENT_LEFT));
    int32_t changed[FIELDS_MAX];
    int32_t changed_count = tg_field_set_list(&world->playback.polled_changes, changed, FIELDS_MAX);
    CHECK(change_checker_on_values(game->changes, polled, found ? found->values : NULL, changed, changed_count));
    if (polled->kind == THRONG_EVENT_ENTERED) {
        game->entity_count++;
    } else if (polled->kind == THRONG_EVENT_LEFT) {
        game->entity_count--;
        CHECK(polled->code >= THRONG_LEAVE_DESPAWNED && polled->code <= THRONG_LEAVE_DISCONNECTED && polled->values);
        check_full_pose(world->view.departed_pose);
    } else if (polled->kind == THRONG_EVENT_TELEPORTED) {
        CHECK(game->entity_count == 0);
    } else if (polled->kind == THRONG_EVENT_REPLY || polled->kind == THRONG_EVENT_FAILURE) {
        CHECK(!game->is_answered[polled->number]);
        game->is_answered[polled->number] = true;
        game->answer_count++;
    }
}

static void check_mirror(mirror *world, game_view *game) {
    for (throng_event polled; tg_mirror_poll(world, &polled);) {
        run_steps(world);
        check_event(world, game, &polled);
    }
    entity_view *view = &world->view;
    CHECK(game->entity_count == view->visible.count);
    CHECK(!view->avatar || tg_table_find(&view->visible, view->avatar->id) == view->avatar);
    tg_inputs_update_view(&world->inputs, view);
    for (size_t i = 0; i < view->known.count; i++) {
        entity *each = view->known.by_id[i];
        CHECK(i == 0 || view->known.by_id[i - 1]->id < each->id);
        CHECK(each->handle == NO_HANDLE || (world->decoder.handles[each->handle].entity == each && !each->is_leaving));
        CHECK(each->is_visible == (tg_table_find(&view->visible, each->id) == each));
        check_values(each->values);
        check_full_pose(tg_entity_latest(each, view));
        check_full_pose(tg_entity_interpolate(each, view));
        check_full_pose(tg_entity_extrapolate(each, view));
    }
    check_full_pose(tg_inputs_drawn_pose(&world->inputs, view));
    throng_pose drawn = public_pose(tg_inputs_drawn_pose(&world->inputs, view));
    game->digest = digest_bytes(game->digest, &drawn, sizeof drawn);
    game->digest =
        digest_values(game->digest, view->predicted_avatar ? view->predicted_avatar->predicted_values : NULL);
}

static void check_schema(const compiled_schema *schema) {
    for (int32_t section = THRONG_SECTION_TYPES; section <= THRONG_SECTION_REPLIES; section++) {
        throng_declaration declaration;
        for (int32_t i = 0; tg_section_at(schema, section, i, &declaration); i++) {
            check_text(declaration.name);
            check_layout(declaration.layout);
            CHECK(declaration.layout->declaration_index == i);
        }
    }
}

/* Copies the bytes to a block of their exact size, so that AddressSanitizer catches a read past their end. */
static void feed(mirror *world, int kind, bool is_reliable, reader bytes) {
    uint8_t *copy = malloc(bytes.left);
    bit_reader in = bit_reader_of(copy, bytes.left);
    read_into(&bytes, copy, bytes.left);
    if (kind < STEP_SNAPSHOT) {
        tg_mirror_on_message(world, kind, is_reliable, &in);
    } else {
        tg_mirror_on_snapshot(world, &in, world->clock.now_seconds);
    }
    free(copy);
}

/* Starts a snapshot with a header near the mirror's world, epoch and tick, which few random ones are. */
static void write_header(const mirror *world, reader *script, bit_writer *out) {
    int64_t change = (int64_t)read_number(script, 1);
    tg_write_golomb(out, min64(world->world, INT32_MAX) + (change % 8 == 7), 0);
    tg_write_golomb(out, min64(world->epoch, INT32_MAX) + (change % 8 >= 6), 0);
    tg_write_golomb(out, (int64_t)(world->clock.now_seconds * world->clock.tick_rate) - 8 + change / 8 % 16, 16);
    tg_write_golomb(out, 0, 6);
    tg_write_golomb(out, (int64_t)read_number(script, 1), 12);
    tg_write_bits(out, 0, 1);
}

static void feed_body(mirror *world, reader bytes) {
    uint8_t whole[2 * UINT8_MAX] = {0};
    bit_writer out = {.bytes = whole, .capacity_bytes = sizeof whole};
    write_header(world, &bytes, &out);
    while (bytes.left > 0) {
        tg_write_bits(&out, read_number(&bytes, 1), 8);
    }
    feed(world, STEP_SNAPSHOT, false, reader_of(whole, written_bytes(&out)));
}

/* Feeds one of the documented snapshots or messages, with the bits flipped that are set in `flips`. */
static void feed_example(mirror *world, size_t index, bool is_reliable, reader flips) {
    static const char *const NAMES[] = {"enters",      "changes",    "noted",   "event",          "reply",
                                        "failure",     "stamped",    "arrived", "first-fragment", "second-fragment",
                                        "changed-row", "list-event", "mounted", "dismounted"};
    bool is_snapshot = index < 3;
    const schema_list *types = &world->schema.types;
    if (index < 4 && types->count > 0 && has_lists(&types->entries[0].layout, types->entries[0].layout.count)) {
        index += 8;
    } else if (index < 2 && types->count > 0 && types->entries[0].is_oriented) {
        index += FIRST_RIDER_EXAMPLE;
    }
    static blob examples[sizeof NAMES / sizeof NAMES[0]];
    examples[index] = examples[index].length > 0 ? examples[index] : example(NAMES[index]);
    blob changed = examples[index];
    size_t length = changed.length > flips.left ? changed.length : flips.left;
    if (index >= FIRST_RIDER_EXAMPLE) {
        /* These snapshots are long, so only one byte changes, and the rest can still be reached. */
        size_t position = (size_t)read_number(&flips, 1) % changed.length;
        changed.bytes[position] ^= (uint8_t)read_number(&flips, 1);
        flips.left = 0;
        length = changed.length;
    }
    for (size_t i = 0; flips.left > 0; i++) {
        changed.bytes[i] ^= (uint8_t)read_number(&flips, 1);
    }
    reader bytes = reader_of(changed.bytes, length);
    int kind = is_snapshot ? STEP_SNAPSHOT : (int)read_number(&bytes, 1);
    feed(world, kind, is_reliable, bytes);
}

static void take_step(mirror *world, reader *script) {
    int flags = (int)read_number(script, 1);
    world->pumped_us += 10 * MILLISECOND * (int64_t)read_number(script, 1);
    world->caught_up_us = flags & IS_CAUGHT_UP ? world->pumped_us : world->caught_up_us;
    world->clock.now_seconds = 5 + (double)world->pumped_us / (double)SECOND; /* The examples start at tick 100 */
    world->timeline.stated = flags & IS_INTERPOLATED ? THRONG_TIMELINE_INTERPOLATED : THRONG_TIMELINE_EXTRAPOLATED;
    add_requests_and_input(world);
    int kind = flags & KIND_MASK;
    if (kind >= STEP_EXAMPLE) {
        feed_example(world, (size_t)(kind - STEP_EXAMPLE), !(flags & IS_UNRELIABLE), next_bytes(script));
    } else if (kind >= STEP_BODY) {
        feed_body(world, next_bytes(script));
    } else {
        feed(world, kind, !(flags & IS_UNRELIABLE), next_bytes(script));
    }
}

/* Returns the digest of the prediction. With no function, the game runs the steps. */
static uint64_t play(const uint8_t *data, size_t size, throng_entity_predictor apply) {
    reader script = reader_of(data, size);
    /* The size's lowest two bits decide something else, below. */
    session which = (session)(size / 4 % 4 % SESSION_COUNT);
    mirror *world = new_mirror(which == SESSION_PLAIN ? next_bytes(&script) : reader_of(data, 0), which);
    if (!world) {
        return 0;
    }
    check_schema(&world->schema);
    world->inputs.predictor = (predictor){.mode = THRONG_PREDICT_ENTITY, .apply_to_entity = apply};
    game_view game = {.changes = change_checker_create(), .digest = DIGEST_START};
    /* Half of the inputs with lists start once the chest has entered, which few random ones reach. */
    for (size_t fragment = 0; which == SESSION_LISTS && size / 32 % 2 == 0 && fragment < 2; fragment++) {
        feed_example(world, fragment, true, reader_of(data, 0));
        check_mirror(world, &game);
    }
    for (int step = 0; world->failure == READ_OK && step < STEPS_MAX && script.left > 0; step++) {
        take_step(world, &script);
        check_mirror(world, &game);
    }
    /* The other inputs destroy the mirror with things still waiting in it. */
    if (size % 4 != 0) {
        world->is_connection_ended = true;
        check_mirror(world, &game);
        CHECK(world->view.known.count == 0 && game.answer_count == world->request_count);
    }
    tg_mirror_destroy(world);
    change_checker_destroy(game.changes);
    return game.digest;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint64_t digest = play(data, size, drift);
    CHECK(size / 16 % 4 != 1 || play(data, size, NULL) == digest);
    return 0;
}
