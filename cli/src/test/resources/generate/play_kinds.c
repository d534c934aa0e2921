/* Plays KindsGame through its generated header, with one client, once for each token file. */
#include "kinds_client.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define CHECK(condition) check((condition), #condition)

/* Each owner has the same fields, and its own functions for them. */
#define SET_VALUES(owner, view, big)                                                                                   \
    CHECK(owner##_set_big(view, big) == THRONG_OK && owner##_set_ratio(view, -2.25) == THRONG_OK);                     \
    CHECK(owner##_set_on(view, true) == THRONG_OK && owner##_set_aim(view, HALF_TURN) == THRONG_OK);                   \
    CHECK(owner##_set_label(view, LABEL) == THRONG_OK)

#define CHECK_VALUES(owner, view, big)                                                                                 \
    CHECK(owner##_get_big(view) == (big) && owner##_get_ratio(view) == -2.25 && owner##_get_on(view));                 \
    CHECK(owner##_get_aim(view) > HALF_TURN - 0.001 && owner##_get_aim(view) < HALF_TURN + 0.001);                     \
    CHECK(strcmp(owner##_get_label(view), LABEL) == 0)

#define CHECK_ECHO(owner, row_owner, view)                                                                             \
    do {                                                                                                               \
        int32_t numbers[4];                                                                                            \
        const uint8_t *blob = NULL;                                                                                    \
        CHECK_VALUES(owner, view, ECHOED);                                                                             \
        CHECK(owner##_get_numbers(view, numbers, 4) == 2 && memcmp(numbers, NUMBERS, sizeof NUMBERS) == 0);            \
        CHECK(owner##_get_blob(view, &blob) == 3 && memcmp(blob, BLOB, sizeof BLOB) == 0);                             \
        CHECK(owner##_count_items(view) == 2 && owner##_get_items(view, 2).values == NULL);                            \
        CHECK_VALUES(row_owner, owner##_get_items(view, 1), 77);                                                       \
    } while (0)

static const double HALF_TURN = 3.14159265358979;
static const char LABEL[] = "caf\xc3\xa9 \"x\"";
static const int32_t NUMBERS[] = {-100, 5};
static const uint8_t BLOB[] = {0, 255, 7};
static const int64_t ECHOED = KINDS_PLAYER_ENTITY_BIG_MIN;
static const int64_t STEERED = KINDS_PLAYER_INPUT_BIG_MAX;

static void check(bool holds, const char *condition) {
    if (!holds) {
        printf("failed: %s\n", condition);
        exit(1);
    }
}

static void send_requests(const kinds_client *client) {
    kinds_echo_request echo = kinds_begin_echo_request(client);
    CHECK(kinds_echo_request_set_big(echo, KINDS_ECHO_REQUEST_BIG_MAX + 1) == THRONG_ERROR_RANGE);
    SET_VALUES(kinds_echo_request, echo, ECHOED);
    CHECK(kinds_echo_request_set_numbers(echo, NUMBERS, 2) == THRONG_OK);
    CHECK(kinds_echo_request_set_blob(echo, BLOB, 3) == THRONG_OK);
    CHECK(kinds_echo_request_resize_items(echo, 2) == THRONG_OK);
    SET_VALUES(kinds_echo_request_items_row, kinds_echo_request_edit_items(echo, 1), 77);
    CHECK(throng_send_request(client->core) >= 0);
    kinds_begin_free_request(client);
    CHECK(throng_send_request(client->core) >= 0);
    kinds_begin_refuse_request(client);
    CHECK(throng_send_request(client->core) >= 0);
}

static void on_entity(const kinds_client *client, const throng_event *event, bool *was_echoed) {
    throng_entity entity;
    CHECK(throng_find_entity(client->core, event->entity, &entity) == THRONG_OK);
    kinds_node_entity node = kinds_as_node_entity(client, entity.values);
    kinds_player_entity player = kinds_as_player_entity(client, entity.values);
    if (node.values && event->kind == THRONG_EVENT_ENTERED) {
        CHECK(kinds_node_entity_get_class(node) == 1 && kinds_node_entity_get_errno(node) == 2);
        CHECK(kinds_node_entity_get_2d(node) == 6 && kinds_node_entity_get_a_b_c(node) == 10);
        CHECK(kinds_node_entity_set_class(node, 2) == THRONG_ERROR_ARGUMENT);
        CHECK(!player.values && kinds_player_entity_get_big(player) == 0 && !*kinds_player_entity_get_label(player));
        puts("node");
    } else if (kinds_player_entity_get_big(player) == ECHOED && !*was_echoed) {
        CHECK_ECHO(kinds_player_entity, kinds_player_items_row, player);
        puts("avatar");
        *was_echoed = true;
    } else if (kinds_player_entity_get_big(player) == STEERED && *was_echoed) {
        CHECK_VALUES(kinds_player_entity, player, STEERED);
        puts("input");
        *was_echoed = false;
        throng_leave(client->core);
    }
}

static void on_answer(const kinds_client *client, const throng_event *event) {
    kinds_echoed_event echoed = kinds_as_echoed_event(client, event->values);
    kinds_echo_reply reply = kinds_as_echo_reply(client, event->values);
    if (echoed.values) {
        CHECK_ECHO(kinds_echoed_event, kinds_echoed_event_items_row, echoed);
        puts("event");
    }
    if (reply.values) {
        CHECK_ECHO(kinds_echo_reply, kinds_echo_reply_items_row, reply);
        puts("reply");
    }
    if (kinds_as_ready_event(client, event->values).values) {
        puts("ready");
    }
}

/* Sets the avatar's predicted label, which shows that both views of a step have the right indices. */
static void predict(void *context, throng_pose *body, throng_orientation *orientation, throng_values *fields,
                    const throng_values *input, double seconds) {
    const kinds_client *client = (const kinds_client *)context;
    (void)body, (void)orientation, (void)seconds;
    const char *label = kinds_player_input_get_label(kinds_as_player_input(client, input));
    CHECK(kinds_player_entity_set_label(kinds_edit_player_entity(client, fields), *label ? "predicted" : "") == 0);
}

static void steer(const kinds_client *client) {
    kinds_player_input input = kinds_edit_player_input(client);
    SET_VALUES(kinds_player_input, input, STEERED);
    CHECK(throng_send_input(client->core) > 0);
    kinds_player_entity predicted = kinds_as_player_entity(client, throng_predicted_fields(client->core));
    CHECK(strcmp(kinds_player_entity_get_label(predicted), "predicted") == 0);
}

static void play(kinds_client *client) {
    bool was_echoed = false;
    bool was_refused = false;
    for (;;) {
        throng_event event;
        throng_update(client->core);
        while (kinds_client_poll(client, &event) == 1) {
            if (event.kind == THRONG_EVENT_WORLD) {
                puts("world");
                send_requests(client);
            } else if (event.kind == THRONG_EVENT_ENTERED || event.kind == THRONG_EVENT_UPDATED) {
                on_entity(client, &event, &was_echoed);
            } else if (event.kind == THRONG_EVENT_GAME || event.kind == THRONG_EVENT_REPLY) {
                on_answer(client, &event);
            } else if (event.kind == THRONG_EVENT_FAILURE) {
                printf("refused: %s\n", event.text);
                was_refused = true;
            } else if (event.kind == THRONG_EVENT_ENDED) {
                printf("ended %d, retry %d: %s\n", event.code, event.number != 0, event.text);
                return;
            }
        }
        while (was_echoed && was_refused && throng_input_due(client->core) == 1) {
            steer(client);
        }
        struct timespec frame = {0, 5000000};
        nanosleep(&frame, NULL);
    }
}

int main(int count, char **arguments) {
    throng_client *core = NULL;
    kinds_client client;
    CHECK(throng_create(&core) == THRONG_OK && kinds_client_init(&client, core) == THRONG_OK);
    CHECK(throng_predict_entity_with(core, predict, &client) == THRONG_OK);
    for (int i = 1; i < count; i++) {
        uint8_t token[THRONG_TOKEN_BYTES];
        FILE *file = fopen(arguments[i], "rb");
        CHECK(file && fread(token, 1, sizeof token, file) == sizeof token && fclose(file) == 0);
        CHECK(!kinds_begin_echo_request(&client).values && !kinds_edit_player_input(&client).values);
        CHECK(throng_connect(core, token, THRONG_TOKEN_BYTES) == THRONG_OK);
        play(&client);
    }
    throng_destroy(core);
    return 0;
}
