/* Prediction by steps that the game runs, which must give what a predictor's function gives, bit for bit. */
#include "digest.h"
#include "snapshot_builder.h"
#include "suites.h"

enum { FRAME_COUNT = 300, SEED_COUNT = 4, HORSE = 7 };

/* One play of a session whose snapshots, frames and inputs follow from a seed. */
typedef struct session {
    int32_t mode;
    int32_t timeline;
    bool is_by_steps;
    uint64_t random;
    uint64_t digest; /* Of every step's arguments, and of all that the game can see of the avatar at every event */
    int64_t tick;
    int64_t sent_count;
    int step_count;
    int abandoned_count;
    int steps_due_count;
} session;

static int64_t random_below(session *self, int64_t limit) {
    self->random = self->random * UINT64_C(6364136223846793005) + 1;
    return (int64_t)(self->random >> 33) % limit;
}

/* Some steps fail, and a predictor's function then does nothing. Returns whether this one does. */
static bool begin_move(session *self, const throng_pose *body, const throng_values *input) {
    self->digest = digest_values(digest_bytes(self->digest, body, sizeof *body), input);
    return ++self->step_count % 7 == 0;
}

/* Returns whether the move is a jump. The order and the number of moves both show in the result. */
static bool move(throng_pose *body, throng_values *fields, const throng_values *input, double seconds) {
    double aim = 0;
    double fuel = 0;
    throng_get_real(input, "aim", &aim);
    throng_get_real(fields, "fuel", &fuel);
    throng_set_real(fields, "fuel", fmod(fuel + aim, 10));
    body->velocity_x = 0.9 * body->velocity_x + cos(aim) + fuel / 7;
    body->x += body->velocity_x * seconds;
    body->y += sin(body->heading) * seconds;
    body->heading = aim;
    return aim > 6;
}

static void predict_entity(void *context, throng_pose *body, throng_orientation *orientation, throng_values *fields,
                           const throng_values *input, double seconds) {
    (void)orientation;
    if (!begin_move(context, body, input) && move(body, fields, input, seconds)) {
        CHECK(throng_mark_jump(client) == THRONG_OK);
    }
}

static void predict_pose(void *context, throng_pose *body, const throng_values *input, double seconds) {
    predict_entity(context, body, NULL, NULL, input, seconds);
}

/* A step that fails is abandoned after it has changed all that it can. */
static void run_steps(session *self) {
    throng_step step;
    while (throng_next_step(client, &step) == 1) {
        CHECK(self->is_by_steps && (step.fields != NULL) == (self->mode == THRONG_PREDICT_ENTITY));
        bool fails = begin_move(self, &step.body, step.input);
        step.has_jumped = move(&step.body, step.fields, step.input, step.seconds);
        self->abandoned_count += fails;
        CHECK(fails || throng_finish_step(client, &step) == THRONG_OK);
    }
}

static void look(session *self) {
    for (int32_t which = THRONG_POSE_LATEST; which <= THRONG_POSE_PREDICTED; which++) {
        throng_pose pose = {0};
        throng_get_pose(client, throng_avatar(client), which, &pose);
        self->digest = digest_bytes(self->digest, &pose, sizeof pose);
    }
    self->digest = digest_values(self->digest, throng_predicted_fields(client));
}

/* Mostly corrects the avatar. Now and then the player loses it, or gets another that has yet to be shown. */
static void send_random_snapshot(session *self, fake_server *server) {
    self->tick = max64(self->tick + 1, tick_of(server) - 1);
    int handle = (int)(self->tick / 40);
    snapshot_builder next;
    start_snapshot(&next, 0, 0, self->tick, max64(0, self->sent_count - random_below(self, 6)));
    int role = random_below(self, 20) == 0 ? THRONG_ROLE_OWNED : THRONG_ROLE_AVATAR;
    add_ship(&next, handle, 1 + handle, role, (double)random_below(self, 8) / 4);
    send_snapshot(server, &next);
}

static void play_frame(session *self, fake_server *server) {
    pass((5 + random_below(self, 120)) * MILLISECOND);
    while (self->tick < tick_of(server) && random_below(self, 3) != 0) {
        send_random_snapshot(self, server);
    }
    throng_update(client);
    do {
        throng_poll(client, &event);
        run_steps(self);
        if (event.kind == THRONG_EVENT_STEPS_DUE) {
            self->steps_due_count++;
        } else {
            self->digest = digest_bytes(self->digest, &event.kind, sizeof event.kind);
            look(self);
        }
        CHECK(event.kind != THRONG_EVENT_ENDED);
    } while (event.kind != 0);
    while (throng_input_due(client)) {
        throng_set_real(throng_input(client), "aim", (double)random_below(self, 628) / 100);
        self->sent_count = throng_send_input(client);
        run_steps(self);
        look(self);
    }
    server_ack_all(server);
}

static session play(session self) {
    throng_set_timeline(client, self.timeline);
    if (self.is_by_steps) {
        throng_predict_by_steps(client, self.mode);
    } else if (self.mode == THRONG_PREDICT_POSE) {
        throng_predict_with(client, predict_pose, &self);
    } else {
        throng_predict_entity_with(client, predict_entity, &self);
    }
    fake_server *server = world_server(false);
    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        play_frame(&self, server);
    }
    end_test();
    begin_test();
    return self;
}

static void steps_give_what_a_predictor_gives(void) {
    for (int i = 0; i < 4 * SEED_COUNT; i++) {
        session start = {.mode = i % 2 ? THRONG_PREDICT_POSE : THRONG_PREDICT_ENTITY,
                         .timeline = i / 2 % 2 ? THRONG_TIMELINE_INTERPOLATED : THRONG_TIMELINE_EXTRAPOLATED,
                         .random = (uint64_t)i};
        session by_function = play(start);
        start.is_by_steps = true;
        session by_steps = play(start);
        CHECK(by_steps.digest == by_function.digest && by_steps.step_count == by_function.step_count);
        CHECK(by_steps.abandoned_count > 50 && by_function.steps_due_count == 0);
        CHECK((by_steps.steps_due_count > 0) == (start.timeline == THRONG_TIMELINE_INTERPOLATED));
    }
}

static void send_avatar(fake_server *server, int64_t tick, int64_t input, int role) {
    snapshot_builder next;
    start_snapshot(&next, 0, 0, tick, input);
    add_ship(&next, 0, 1, role, 10);
    send_snapshot(server, &next);
}

/* The avatar is ship 1, at 10. */
static fake_server *server_with_avatar(int32_t mode) {
    CHECK(throng_predict_by_steps(client, mode) == THRONG_OK);
    fake_server *server = world_server(false);
    send_avatar(server, 100, 0, THRONG_ROLE_AVATAR);
    skip_events();
    return server;
}

/* Begins the step of that input, and moves the body by 1. */
static throng_step begin_step(int64_t number, bool is_replay) {
    throng_step step;
    CHECK(throng_next_step(client, &step) == 1 && step.number == number && step.is_replay == is_replay);
    CHECK(step.seconds == 0.05 && step.has_jumped == 0);
    step.body.x++;
    return step;
}

static void take_step(int64_t number, bool is_replay) {
    throng_step step = begin_step(number, is_replay);
    CHECK(throng_finish_step(client, &step) == THRONG_OK);
}

static bool is_step_due(void) {
    return throng_next_step(client, &(throng_step){0}) != 0;
}

static void each_replay_of_a_poll_loop_gets_its_turn_while_the_avatar_is_hidden(void) {
    throng_set_timeline(client, THRONG_TIMELINE_INTERPOLATED);
    throng_predict_by_steps(client, THRONG_PREDICT_POSE);
    fake_server *server = world_server(false);
    throng_send_input(client);
    throng_send_input(client);
    CHECK(!is_step_due());
    send_avatar(server, 100, 0, THRONG_ROLE_AVATAR);
    send_avatar(server, 101, 1, THRONG_ROLE_AVATAR);
    send_avatar(server, 102, 2, THRONG_ROLE_AVATAR);
    CHECK(is_next(THRONG_EVENT_STEPS_DUE, 0));
    take_step(1, true);
    take_step(2, true);
    CHECK(!is_step_due() && is_next(THRONG_EVENT_STEPS_DUE, 0));
    take_step(2, true);
    CHECK(!next_event() && !is_step_due());
}

static void an_abandoned_step_changes_neither_the_pose_nor_the_fields(void) {
    server_with_avatar(THRONG_PREDICT_ENTITY);
    for (int way = 0; way < 4; way++) {
        throng_step step = begin_step(throng_send_input(client), false);
        CHECK(throng_set_whole(step.fields, "hull", 4) == THRONG_OK);
        if (way == 0) {
            CHECK(!is_step_due());
        } else if (way == 1) {
            CHECK(!next_event());
        } else if (way == 2) {
            throng_send_input(client);
            CHECK(throng_finish_step(client, &step) == THRONG_ERROR_STATE && is_step_due());
        } else {
            throng_predict_by_steps(client, THRONG_PREDICT_ENTITY);
        }
        int64_t hull = -1;
        CHECK(throng_finish_step(client, &step) == THRONG_ERROR_STATE);
        CHECK(throng_get_whole(throng_predicted_fields(client), "hull", &hull) == THRONG_OK && hull == 0);
        CHECK(pose_of(1, THRONG_POSE_PREDICTED).x == 10);
    }
}

static void an_avatar_that_is_lost_in_mid_step_takes_its_steps_with_it(void) {
    fake_server *server = server_with_avatar(THRONG_PREDICT_ENTITY);
    throng_send_input(client);
    throng_send_input(client);
    throng_step step = begin_step(1, false);
    snapshot_builder next;
    start_snapshot(&next, 0, 0, 101, 0);
    add_leave(&next, 0);
    send_snapshot(server, &next);
    CHECK(is_next(THRONG_EVENT_STEPS_DUE, 0) && is_next(THRONG_EVENT_LEFT, 1) && !next_event());
    CHECK(throng_finish_step(client, &step) == THRONG_ERROR_STATE && !is_step_due());

    send_avatar(server, 102, 1, THRONG_ROLE_AVATAR);
    CHECK(is_next(THRONG_EVENT_ENTERED, 1));
    take_step(2, true);
    CHECK(pose_of(1, THRONG_POSE_PREDICTED).x == 11);

    step = begin_step(throng_send_input(client), false);
    server_send(server, PACKET_REASON, hex("05"));
    for (int turn = 0; next_event() != THRONG_EVENT_ENDED; turn++, pass(10 * MILLISECOND)) {
        CHECK(turn < 1000);
    }
    CHECK(throng_finish_step(client, &step) == THRONG_ERROR_STATE && !is_step_due());
}

static void steps_that_were_never_begun_stay_due_as_far_as_inputs_are_kept(void) {
    server_with_avatar(THRONG_PREDICT_POSE);
    for (int i = 0; i < 130; i++) {
        throng_send_input(client);
    }
    CHECK(is_next(THRONG_EVENT_STEPS_DUE, 0) && !next_event());
    for (int64_t number = 3; number <= 130; number++) {
        take_step(number, false);
    }
    CHECK(!is_step_due() && pose_of(1, THRONG_POSE_PREDICTED).x == 10 + 128);
}

static void only_an_entity_step_turns_the_orientation(void) {
    fake_server *server = server_with_schema(example("motion-schema"));
    server_send_snapshot(server, example("mounted"));
    skip_events();
    throng_send_input(client);
    for (int32_t mode = THRONG_PREDICT_POSE; mode <= THRONG_PREDICT_ENTITY; mode++) {
        throng_predict_by_steps(client, mode);
        throng_step step = begin_step(1, true);
        step.orientation = (throng_orientation){.x = 3, .w = 4};
        CHECK(throng_finish_step(client, &step) == THRONG_OK);
        throng_get_orientation(client, HORSE, THRONG_POSE_PREDICTED, &step.orientation);
        CHECK_NEAR(step.orientation.x, mode == THRONG_PREDICT_ENTITY ? 0.6 : 0, 1e-4);
    }
}

static void send_chest_as_avatar(fake_server *server, int64_t tick, bool has_lists) {
    snapshot_builder next;
    start_snapshot(&next, 0, 0, tick, 0);
    add_ship(&next, 0, 1, THRONG_ROLE_AVATAR, 10);
    if (has_lists) {
        write_note_delta(&next, 5);
    } else {
        write_flag(&next, false);
    }
    send_snapshot(server, &next);
}

static void entity_steps_wait_for_the_avatars_rows_and_bytes_and_may_change_them(void) {
    throng_predict_by_steps(client, THRONG_PREDICT_ENTITY);
    fake_server *server = server_with_schema(example("list-schema"));
    send_chest_as_avatar(server, 100, false);
    CHECK(!next_event() && throng_send_input(client) == 1 && !is_step_due());
    send_chest_as_avatar(server, 101, true);
    CHECK(is_next(THRONG_EVENT_ENTERED, 1));
    throng_step step = begin_step(1, true);
    const uint8_t *note = NULL;
    CHECK(throng_get_bytes(step.fields, "note", &note) == 1 && note[0] == 5);
    CHECK(throng_resize_rows(step.fields, "bag", 40) == THRONG_OK && throng_finish_step(client, &step) == THRONG_OK);
    CHECK(throng_row_count(throng_predicted_fields(client), "bag") == 40);
}

static void call_steps_from_a_predictor(void *context, throng_pose *body, const throng_values *input, double seconds) {
    (void)input;
    (void)seconds;
    CHECK(!is_step_due() && throng_finish_step(client, context) == THRONG_ERROR_STATE);
    body->x += 2;
}

static void steps_and_a_predictor_replace_each_other(void) {
    server_with_avatar(THRONG_PREDICT_POSE);
    throng_step step = begin_step(throng_send_input(client), false);
    throng_predict_with(client, call_steps_from_a_predictor, &step);
    CHECK(pose_of(1, THRONG_POSE_PREDICTED).x == 12);
    throng_predict_by_steps(client, THRONG_PREDICT_POSE);
    take_step(1, true);
    CHECK(pose_of(1, THRONG_POSE_PREDICTED).x == 11 && !throng_predicted_fields(client));
    throng_predict_by_steps(client, THRONG_PREDICT_OFF);
    CHECK(throng_send_input(client) == 2 && !is_step_due());
    CHECK(throng_get_pose(client, 1, THRONG_POSE_PREDICTED, &step.body) == THRONG_ERROR_STATE);
}

static void bad_calls_about_steps_are_refused(void) {
    throng_step step = {.number = 1};
    CHECK(throng_predict_by_steps(client, -1) == THRONG_ERROR_ARGUMENT);
    CHECK(throng_predict_by_steps(client, THRONG_PREDICT_ENTITY + 1) == THRONG_ERROR_ARGUMENT);
    CHECK(throng_predict_by_steps(NULL, THRONG_PREDICT_POSE) == THRONG_ERROR_ARGUMENT);
    CHECK(throng_next_step(NULL, &step) == THRONG_ERROR_ARGUMENT &&
          throng_next_step(client, NULL) == THRONG_ERROR_ARGUMENT);
    CHECK(!is_step_due() && throng_finish_step(client, &step) == THRONG_ERROR_STATE);
    server_with_avatar(THRONG_PREDICT_POSE);
    throng_send_input(client);
    CHECK(throng_finish_step(client, &step) == THRONG_ERROR_STATE && throng_mark_jump(client) == THRONG_ERROR_STATE);
    step = begin_step(1, false);
    CHECK(throng_finish_step(client, NULL) == THRONG_ERROR_ARGUMENT);
    CHECK(throng_finish_step(client, &(throng_step){.number = 2}) == THRONG_ERROR_STATE);
    CHECK(throng_finish_step(client, &step) == THRONG_OK && throng_finish_step(client, &step) == THRONG_ERROR_STATE);
}

void test_steps(void) {
    RUN(steps_give_what_a_predictor_gives);
    RUN(each_replay_of_a_poll_loop_gets_its_turn_while_the_avatar_is_hidden);
    RUN(an_abandoned_step_changes_neither_the_pose_nor_the_fields);
    RUN(an_avatar_that_is_lost_in_mid_step_takes_its_steps_with_it);
    RUN(steps_that_were_never_begun_stay_due_as_far_as_inputs_are_kept);
    RUN(only_an_entity_step_turns_the_orientation);
    RUN(entity_steps_wait_for_the_avatars_rows_and_bytes_and_may_change_them);
    RUN(steps_and_a_predictor_replace_each_other);
    RUN(bad_calls_about_steps_are_refused);
}
