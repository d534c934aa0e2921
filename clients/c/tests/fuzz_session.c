/*
 * libFuzzer's input is a script for a hostile server and for the game. Each step is  action(1)  length(1)  bytes. The
 * server encrypts with the right keys, so that the bytes reach the decoders behind the cipher. Some steps mutate an
 * example from the protocol docs, so that the fuzzer gets far without a corpus.
 */
#include "change_checker.h"
#include "fuzz.h"
#include "net/connect_token.h"
#include "snapshot_builder.h"

enum { SERVERS = 3, STEPS_MAX = 64 };

enum { SCHEMA, ENTERS, CHANGES, EVENT, REPLY, FAILURE, FRAMES, WELCOME, INVITE, SWITCH, EXAMPLE_COUNT };

static blob examples[EXAMPLE_COUNT];
static fake_server *servers[SERVERS];
static change_checker *checker;
static throng_step latest_step;

/* `changes` holds pairs of an offset and the bits to flip there. */
static blob mutated(blob original, blob changes) {
    for (size_t i = 0; i + 1 < changes.length; i += 2) {
        original.bytes[changes.bytes[i] % original.length] ^= changes.bytes[i + 1];
    }
    return original;
}

static void check_world(void) {
    throng_entity entity;
    for (int32_t i = 0; throng_entity_at(client, i, &entity) == THRONG_OK; i++) {
        check_values(entity.values);
        for (int32_t which = THRONG_POSE_LATEST; which <= THRONG_POSE_PREDICTED; which++) {
            throng_pose pose = {0};
            throng_get_pose(client, entity.id, which, &pose);
            check_pose(pose);
        }
    }
    for (int32_t gauge = THRONG_GAUGE_SERVER_SECONDS; gauge <= THRONG_GAUGE_CONFIRMED_INPUT; gauge++) {
        CHECK(isfinite(throng_gauge(client, gauge)));
    }
}

static void check_schema(void) {
    for (int32_t section = THRONG_SECTION_TYPES; section <= THRONG_SECTION_REPLIES; section++) {
        throng_declaration declaration;
        for (int32_t i = 0; throng_schema_at(client, section, i, &declaration) == THRONG_OK; i++) {
            int32_t first = throng_schema_find(client, section, declaration.name);
            CHECK(first >= 0 && first <= i);
            check_layout(declaration.layout);
        }
    }
}

static void poll_all(void) {
    while (throng_poll(client, &event) == 1) {
        check_text(event.text);
        check_values(event.values);
        CHECK(change_checker_on_event(checker, client, &event));
        if (event.kind == THRONG_EVENT_WORLD) {
            check_schema();
        }
    }
}

static void drift(void *context, throng_pose *body, const throng_values *input, double seconds) {
    (void)context;
    (void)input;
    body->x += body->velocity_x * seconds;
}

/* The game may leave a step open, and may finish one that it began long ago. */
static void call_steps(uint8_t choices) {
    if (choices % 8 == 7) {
        throng_predict_by_steps(client, choices / 8 % 4);
    }
    for (int i = 0; i < choices / 32; i++) {
        if (choices & 1 && throng_next_step(client, &latest_step) == 1) {
            check_values(latest_step.input);
            check_values(latest_step.fields);
            drift(NULL, &latest_step.body, latest_step.input, latest_step.seconds);
            latest_step.has_jumped = choices & 4;
        }
        if (choices & 2) {
            throng_finish_step(client, &latest_step);
        }
    }
}

/* Each name is one of the documented schema's, or null, or the script's own text. */
static void require(blob choices) {
    const char *names[] = {NULL, "", "ship", "hull", "bag", "said", "use", (const char *)choices.bytes + 5};
    throng_require(client, choices.bytes[0] % 6, names[choices.bytes[1] % 8], names[choices.bytes[2] % 8],
                   names[choices.bytes[3] % 8], choices.bytes[4] % 9);
}

static void set_by_index(throng_values *values, blob choices) {
    int32_t index = choices.bytes[1] % 4 - 1;
    throng_values *row = NULL;
    throng_set_whole_at(values, index, (int8_t)choices.bytes[2]);
    throng_set_real_at(values, index, (int8_t)choices.bytes[2]);
    throng_set_text_at(values, index, (const char *)choices.bytes + 2);
    throng_set_list_at(values, index, (int32_t[]){choices.bytes[2], 0}, 2);
    throng_set_bytes_at(values, index, choices.bytes, (int32_t)choices.length);
    throng_resize_rows_at(values, index, choices.bytes[2]);
    throng_edit_row_at(values, index, choices.bytes[3], &row);
    check_values(values);
}

static void play(uint8_t choice, blob bytes) {
    throng_values *request = NULL;
    throng_send(client, choice % 5, bytes.bytes, (int32_t)bytes.length * 20 % (int32_t)sizeof bytes.bytes);
    throng_send_input(client);
    call_steps(bytes.bytes[0]);
    set_by_index(throng_input(client), bytes);
    throng_anticipate(client, 9, choice, 0, 0, 1);
    if (throng_begin_request(client, "use", &request) == THRONG_OK ||
        throng_begin_request_at(client, choice % 2, &request) == THRONG_OK) {
        set_by_index(request, bytes);
        throng_send_request(client);
    }
    for (size_t i = 0; choice % 8 == 6 && i < 3 && i < bytes.length; i++) {
        require(blob_of(bytes.bytes + i, bytes.length - i));
    }
    if (choice == UINT8_MAX) {
        throng_leave(client);
    }
}

static void act(fake_server *server, int action, blob bytes) {
    uint8_t first = bytes.bytes[0];
    blob rest = blob_of(bytes.bytes + 1, bytes.length - (bytes.length > 0));
    switch (action) {
    case 0:
        server_send_raw(server, bytes);
        break;
    case 1:
        server_send_raw(server, server_seal(server, first % 16, UNCONNECTED_SEQUENCE - first / 16, rest));
        break;
    case 2:
        server_send(server, first % 16, rest);
        break;
    case 3:
        server_send(server, first % 2 ? PACKET_DATA : PACKET_WELCOME,
                    mutated(examples[first % 2 ? FRAMES : WELCOME], rest));
        break;
    case 4:
        server_send_frames(server, bytes);
        break;
    case 5:
        server_send_snapshot(server, bytes);
        break;
    case 6:
        server_send_snapshot(server, mutated(examples[ENTERS + first % 2], rest));
        break;
    case 7:
        server_send_reliable(server, WORLD_ORDERED, bytes);
        break;
    case 8:
        server_send_reliable(server, WORLD_ORDERED, mutated(examples[first % (FAILURE + 1)], rest));
        break;
    case 9:
        server_send_reliable(
            server, WORLD_ORDERED,
            joined(blob_of((uint8_t[]){7, first % 4, 0, 0, 0, 3}, 6), servers[first / 4 % SERVERS]->token));
        break;
    case 10:
        server_send_reliable(server, WORLD_ORDERED, blob_of((uint8_t[]){8 + first / 4 % 2, first % 4, 0, 0, 0}, 5));
        break;
    case 11:
        (first % 2 ? server_admit : server_challenge)(server);
        break;
    case 12:
        fake_now_us += MILLISECOND * first * first / 4;
        server->acked_sequence = rest.bytes[0];
        break;
    case 13:
        send_ship(server, first % 4, 100 + first / 4, rest.bytes[0] % 4, 7 + rest.bytes[1] % 4, 0);
        break;
    case 14:
        rest = mutated(blob_of(server->token.bytes + 1085, 256), bytes);
        bytes = joined(blob_of(server->token.bytes, 1085), rest);
        tg_token_read(&(connect_token){0}, bytes.bytes, THRONG_TOKEN_BYTES);
        break;
    default:
        play(first, rest);
    }
}

/* Plays one step of a valid session. A script can start after any step, which random bytes would seldom reach. */
static void advance_session(uint64_t step) {
    switch (step) {
    case 0:
        server_challenge(servers[0]);
        break;
    case 1:
        server_admit(servers[0]);
        break;
    case 2:
        server_send_reliable(servers[0], WORLD_ORDERED, examples[SCHEMA]);
        break;
    case 3:
        server_send_snapshot(servers[0], examples[ENTERS]);
        throng_update(client);
        poll_all();
        play(0, hex(""));
        break;
    case 4:
        server_send_reliable(servers[0], WORLD_ORDERED, joined(examples[INVITE], servers[1]->token));
        throng_update(client);
        server_admit(servers[1]);
        break;
    case 5:
        server_send_reliable(servers[0], WORLD_ORDERED, examples[SWITCH]);
        break;
    default:
        server_send(servers[0], PACKET_REASON, hex("10"));
    }
}

static void start(uint64_t how) {
    const char *names[] = {"schema",  "enters", "changes", "event",  "reply",
                           "failure", "frames", "welcome", "invite", "summon"};
    for (size_t i = 0; i < EXAMPLE_COUNT && examples[i].length == 0; i++) {
        examples[i] = example(names[i]);
    }
    begin_test();
    checker = change_checker_create();
    latest_step = (throng_step){0};
    if (how & 32) {
        throng_predict_by_steps(client, how & 1 ? THRONG_PREDICT_POSE : THRONG_PREDICT_ENTITY);
    } else {
        throng_predict_with(client, how & 1 ? drift : NULL, NULL);
    }
    throng_set_option(client, THRONG_OPTION_TRANSPORT, how & 2 ? THRONG_TRANSPORT_TCP : THRONG_TRANSPORT_AUTO);
    for (int i = 0; i < SERVERS; i++) {
        servers[i] = new_server(i + 1);
        servers[i]->is_stream = how & 2;
    }
    throng_connect(client, servers[0]->token.bytes, THRONG_TOKEN_BYTES);
    for (uint64_t step = 0; step < how / 4 % 8; step++) {
        advance_session(step);
        throng_update(client);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    reader script = reader_of(data, size);
    start(read_number(&script, 1));
    for (int step = 0; step < STEPS_MAX && script.left > 0; step++) {
        int action = (int)read_number(&script, 1);
        reader bytes = next_bytes(&script);
        act(servers[action / 16 % SERVERS], action % 16, blob_of(bytes.at, bytes.left));
        throng_update(client);
        if (action < 192) {
            poll_all();
        }
        check_world();
    }
    end_test();
    change_checker_destroy(checker);
    return 0;
}
