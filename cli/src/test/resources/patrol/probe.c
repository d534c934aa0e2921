/*
 * Plays the patrol game, and prints its view in the form that PatrolView.java reads. Fields come from a copy that only
 * the reports of changed fields keep up to date.
 *
 *     probe NAME LOGIN_URL RELAY_PORT_OR_0
 */
#include "login.h"
#include "patrol_client.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
#define WAIT_A_FRAME() Sleep(33)
#else
#include <time.h>
#define WAIT_A_FRAME() nanosleep(&(struct timespec){.tv_nsec = 33000000}, NULL)
#endif

#define APPEND(text, ...) snprintf((text) + strlen(text), TEXT_BYTES - strlen(text), __VA_ARGS__)

enum { SPEED = 8, FRAMES_PER_REQUEST = 8, ENTITIES_MAX = 256, FIELDS_MAX = 8, TEXT_BYTES = 1024 };

/* An entity's fields as text, in the schema's order. An id of 0 marks a free place. */
typedef struct field_copy {
    int64_t id;
    char texts[FIELDS_MAX][TEXT_BYTES];
} field_copy;

static patrol_client client;
static field_copy copies[ENTITIES_MAX];
static int64_t chime_count, reply_count;
static char chime_label[TEXT_BYTES], receipt[TEXT_BYTES], failure[TEXT_BYTES];
static bool may_request;

static field_copy *find_copy(int64_t id) {
    for (int i = 0; i < ENTITIES_MAX; i++) {
        if (copies[i].id == id) {
            return &copies[i];
        }
    }
    printf("ERROR: there is no copy of entity %" PRId64 "\n", id);
    exit(1);
}

static void describe_walker(patrol_walker_entity walker, field_copy *copy) {
    APPEND(copy->texts[0], "%s", patrol_walker_entity_get_caller(walker));
    APPEND(copy->texts[1], "%.4f", patrol_walker_entity_get_goal_x(walker));
    APPEND(copy->texts[2], "%.4f", patrol_walker_entity_get_goal_y(walker));
    APPEND(copy->texts[3], "%d", patrol_walker_entity_get_rests(walker));
    for (int32_t i = 0; i < patrol_walker_entity_count_bag(walker); i++) {
        patrol_walker_bag_row row = patrol_walker_entity_get_bag(walker, i);
        APPEND(copy->texts[4], "%" PRId64 ",%s;", patrol_walker_bag_row_get_item(row),
               patrol_walker_bag_row_get_note(row));
    }
}

static void describe_drone(patrol_drone_entity drone, field_copy *copy) {
    APPEND(copy->texts[0], "%" PRId64, patrol_drone_entity_get_mileage(drone));
    APPEND(copy->texts[1], "%.4f", patrol_drone_entity_get_charge(drone));
    APPEND(copy->texts[2], "%d", patrol_drone_entity_get_lit(drone));
    APPEND(copy->texts[3], "%.4f", patrol_drone_entity_get_bearing(drone));
    APPEND(copy->texts[4], "%s", patrol_drone_entity_get_label(drone));
    int32_t codes[PATROL_DRONE_ENTITY_CODES_COUNT_MAX];
    int32_t code_count = patrol_drone_entity_get_codes(drone, codes, PATROL_DRONE_ENTITY_CODES_COUNT_MAX);
    for (int32_t i = 0; i < code_count; i++) {
        APPEND(copy->texts[5], "%" PRId32 ";", codes[i]);
    }
    const uint8_t *payload = NULL;
    for (int32_t i = 0, count = patrol_drone_entity_get_payload(drone, &payload); i < count; i++) {
        APPEND(copy->texts[6], "%02x", payload[i]);
    }
    for (int32_t i = 0; i < patrol_drone_entity_count_cargo(drone); i++) {
        patrol_drone_cargo_row row = patrol_drone_entity_get_cargo(drone, i);
        APPEND(copy->texts[7], "%" PRId64 ",%.4f,%d,%.4f,%s;", patrol_drone_cargo_row_get_item(row),
               patrol_drone_cargo_row_get_weight(row), patrol_drone_cargo_row_get_fragile(row),
               patrol_drone_cargo_row_get_tilt(row), patrol_drone_cargo_row_get_note(row));
    }
}

static field_copy describe(int64_t id) {
    throng_entity entity = {0};
    throng_find_entity(client.core, id, &entity);
    field_copy copy = {.id = id};
    patrol_walker_entity walker = patrol_as_walker_entity(&client, entity.values);
    patrol_drone_entity drone = patrol_as_drone_entity(&client, entity.values);
    if (walker.values) {
        describe_walker(walker, &copy);
    } else if (drone.values) {
        describe_drone(drone, &copy);
    } else {
        APPEND(copy.texts[0], "%" PRId64,
               patrol_spark_entity_get_serial(patrol_as_spark_entity(&client, entity.values)));
    }
    return copy;
}

static void copy_changed_fields(int64_t id) {
    int32_t indices[FIELDS_MAX];
    int32_t count = throng_changed_fields(client.core, indices, FIELDS_MAX);
    if (count == 0) {
        return;
    }
    field_copy now = describe(id);
    for (int32_t i = 0; i < count; i++) {
        char *text = find_copy(id)->texts[indices[i]];
        if (strcmp(text, now.texts[indices[i]]) == 0) {
            printf("ERROR: field %d of entity %" PRId64 " has not changed\n", indices[i], id);
        }
        strcpy(text, now.texts[indices[i]]);
    }
}

static void print_pose(int64_t id) {
    throng_pose pose = {0};
    throng_orientation q = {0};
    throng_get_pose(client.core, id, THRONG_POSE_EXTRAPOLATED, &pose);
    throng_get_orientation(client.core, id, THRONG_POSE_EXTRAPOLATED, &q);
    printf(" %.4f %.4f %.4f", pose.x, pose.y, pose.z);
    printf(" %.4f %.4f %.4f", 1 - 2 * (q.y * q.y + q.z * q.z), 2 * (q.x * q.y + q.w * q.z),
           2 * (q.x * q.z - q.w * q.y));
    printf(" %.4f %.4f %.4f", 2 * (q.x * q.z + q.w * q.y), 2 * (q.y * q.z - q.w * q.x),
           1 - 2 * (q.x * q.x + q.y * q.y));
}

static void print_view(void) {
    puts("view begins");
    throng_entity entity;
    for (int32_t i = 0; throng_entity_at(client.core, i, &entity) == THRONG_OK; i++) {
        printf("entity %" PRId64, entity.id);
        print_pose(entity.id);
        printf(": %s", entity.type);
        const char *name = NULL;
        for (int32_t field = 0; throng_field_at(entity.values, field, &name) >= 0; field++) {
            printf(" %s=%s", name, find_copy(entity.id)->texts[field]);
        }
        printf("\n");
    }
    printf("avatar: %" PRId64 "\n", throng_avatar(client.core));
    printf("chimes: %" PRId64 " %s\n", chime_count, chime_label);
    printf("replies: %" PRId64 " %s\n", reply_count, receipt);
    printf("failure: %s\nview ends\n", failure);
}

static void take_steps(void) {
    throng_step step;
    while (throng_next_step(client.core, &step) == 1) {
        patrol_player_input input = patrol_as_player_input(&client, step.input);
        double course = patrol_player_input_get_course(input);
        double speed = patrol_player_input_get_walks(input) ? SPEED : 0;
        step.body.velocity_x = speed * cos(course);
        step.body.velocity_y = speed * sin(course);
        step.body.x += step.body.velocity_x * step.seconds;
        step.body.y += step.body.velocity_y * step.seconds;
        step.body.heading = speed > 0 ? course : step.body.heading;
        throng_finish_step(client.core, &step);
    }
}

/* With no avatar, the view's values are null. */
static patrol_walker_entity own_walker(void) {
    throng_entity entity = {0};
    throng_find_entity(client.core, throng_avatar(client.core), &entity);
    return patrol_as_walker_entity(&client, entity.values);
}

static void steer(void) {
    patrol_walker_entity walker = own_walker();
    throng_pose pose = {0};
    throng_get_pose(client.core, throng_avatar(client.core), THRONG_POSE_PREDICTED, &pose);
    patrol_player_input input = patrol_edit_player_input(&client);
    patrol_player_input_set_walks(input, walker.values && !patrol_walker_entity_get_rests(walker));
    patrol_player_input_set_course(input, atan2(patrol_walker_entity_get_goal_y(walker) - pose.y,
                                                patrol_walker_entity_get_goal_x(walker) - pose.x));
    throng_send_input(client.core);
    take_steps();
}

static void stow(const char *caller) {
    patrol_stow_request request = patrol_begin_stow_request(&client);
    patrol_stow_request_set_caller(request, caller);
    patrol_stow_request_set_payload(request, (const uint8_t[]){0x00, 0xff, 0x80}, 3);
    patrol_stow_request_resize_bag(request, 2);
    for (int32_t i = 0; i < 2; i++) {
        patrol_stow_request_bag_row row = patrol_stow_request_edit_bag(request, i);
        patrol_stow_request_bag_row_set_item(row, i == 0 ? -7 : 1000);
        patrol_stow_request_bag_row_set_note(row, i == 0 ? "naïve" : "🦊");
    }
    may_request = throng_send_request(client.core) < 0;
}

static void on_chime(patrol_chime_event chime) {
    snprintf(chime_label, TEXT_BYTES, "%s", patrol_chime_event_get_label(chime));
    if (patrol_chime_event_get_serial(chime) != ++chime_count) {
        printf("ERROR: another chime came in place of %" PRId64 "\n", chime_count);
    }
}

static void on_event(const throng_event *event) {
    switch (event->kind) {
    case THRONG_EVENT_WORLD:
        may_request = true;
        break;
    case THRONG_EVENT_ENTERED:
        printf("entered %" PRId64 "\n", event->entity);
        *find_copy(0) = describe(event->entity);
        break;
    case THRONG_EVENT_UPDATED:
        copy_changed_fields(event->entity);
        break;
    case THRONG_EVENT_LEFT:
        find_copy(event->entity)->id = 0;
        if (event->code == THRONG_LEAVE_DESPAWNED) {
            printf("despawned %" PRId64 "\n", event->entity);
        }
        break;
    case THRONG_EVENT_GAME:
        on_chime(patrol_as_chime_event(&client, event->values));
        break;
    case THRONG_EVENT_REPLY:
        reply_count++;
        snprintf(receipt, TEXT_BYTES, "%s",
                 patrol_stow_reply_get_receipt(patrol_as_stow_reply(&client, event->values)));
        may_request = true;
        break;
    case THRONG_EVENT_FAILURE:
        snprintf(failure, TEXT_BYTES, "%s", event->text);
        may_request = true;
        break;
    case THRONG_EVENT_CROSSED:
        puts("crossed");
        break;
    case THRONG_EVENT_ENDED:
        printf("ended: %s\n", event->text);
        throng_destroy(client.core);
        exit(0);
    }
}

static bool connect_to_server(const char *caller, const char *login_url, int relay_port) {
    uint8_t token[THRONG_TOKEN_BYTES];
    throng_client *core = NULL;
    return fetch_token(login_url, caller, token) && throng_create(&core) == THRONG_OK &&
           patrol_client_init(&client, core) == THRONG_OK &&
           throng_set_via(core, relay_port ? "127.0.0.1" : NULL, relay_port) == THRONG_OK &&
           throng_set_timeline(core, THRONG_TIMELINE_EXTRAPOLATED) == THRONG_OK &&
           throng_predict_by_steps(core, THRONG_PREDICT_POSE) == THRONG_OK &&
           throng_connect(core, token, sizeof token) == THRONG_OK;
}

int main(int count, char **arguments) {
    if (count != 4 || !connect_to_server(arguments[1], arguments[2], atoi(arguments[3]))) {
        puts("ERROR: the probe cannot start");
        return 1;
    }
    for (int64_t frame = 0;; frame++) {
        throng_update(client.core);
        throng_event event;
        while (patrol_client_poll(&client, &event) == 1) {
            take_steps();
            on_event(&event);
        }
        take_steps();
        while (throng_input_due(client.core) == 1) {
            steer();
        }
        if (frame % FRAMES_PER_REQUEST == 0 && may_request) {
            stow(arguments[1]);
            if (patrol_walker_entity_get_rests(own_walker())) {
                print_view();
            }
        }
        fflush(stdout);
        WAIT_A_FRAME();
    }
}
