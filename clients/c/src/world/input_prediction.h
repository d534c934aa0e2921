/* Keeps inputs until the server confirms them, and predicts the avatar from them. */
#pragma once

#include "world/entity_view.h"

/* How many inputs are kept. An older input can be neither sent again nor replayed. */
enum { INPUT_HISTORY = 128 };

/* Room for the eight newest inputs at their longest, with a margin. Older inputs are added only while they fit. */
enum { INPUTS_MESSAGE_BYTES_MAX = 10 * INPUT_BYTES_MAX };

/* At most one of the two functions is set. With neither, the game runs the steps itself. */
typedef struct predictor {
    int32_t mode; /* A THRONG_PREDICT_* */
    throng_predictor apply;
    throng_entity_predictor apply_to_entity;
    void *context;
} predictor;

/* A replay lasts from a correction until the step of the last input that had been sent by then. */
typedef struct replay_state {
    bool is_running;
    bool is_smoothed;
    int64_t last_number;
    full_pose was_drawn;
} replay_state;

/* Its own ticks are the server's clock times the tick rate. Unlike a world's, they never step. */
typedef struct input_prediction {
    throng_values *next;
    throng_values *history[INPUT_HISTORY];
    int64_t view_sixteenths[INPUT_HISTORY];
    int64_t sent_count;    /* How many inputs the game has given */
    int64_t written_count; /* How many of those have been in a message */
    int64_t confirmed_count;
    double due_tick;
    bool was_due; /* The game has been told that an input is due, and has yet to send it */

    predictor predictor;
    int64_t stepped_count; /* How many inputs the predicted pose includes. The steps of the rest are due. */
    bool is_step_open;     /* The next input's step has begun, and has been neither finished nor abandoned */
    bool has_step_jumped;
    bool are_steps_announced;   /* THRONG_EVENT_STEPS_DUE has been reported for the steps that are due */
    throng_values *step_fields; /* A copy of the predicted fields, so that an abandoned step changes nothing */
    replay_state replay;
    bool lacks_lists; /* The predicted fields have yet to get their rows and bytes, which their predictor waits for */
    keyframe applied; /* The server's latest motion of the avatar, at one of the world's ticks */
    int64_t applied_count; /* How many inputs that motion includes */
    full_pose previous;    /* The predicted pose before the last input */
    full_pose predicted;
    double step_tick; /* When the last input's movement starts to be drawn */
    correction_smoother smoother;
} input_prediction;

/* ---- input_prediction.c ---- */

/* Initializes a zeroed struct. Returns false if there is no memory. Call tg_inputs_clear in either case. */
bool tg_inputs_start(input_prediction *self, const compiled_schema *schema);
void tg_inputs_clear(input_prediction *self);

bool tg_inputs_is_due(input_prediction *self, const interpolation_clock *clock);

/*
 * Adds the next input, and predicts its movement. Returns whether to write a message now. If not, another input is due
 * already, and the two can share a message.
 */
bool tg_inputs_add(input_prediction *self, const entity_view *view, double view_tick);

/*
 * Writes the latest unconfirmed inputs. Each input is  change in view(s 5)  values.
 *
 *     first number(g 12)  view(g 20)  count - 1(g 0)  inputs  [older count - 1(g 3)  inputs]
 */
void tg_inputs_write(input_prediction *self, double tick_rate, bit_writer *out);

/* ---- prediction_steps.c. Each input is applied in one step, by the predictor's function or else by the game. ---- */

static inline double clock_tick(const interpolation_clock *clock) {
    return clock->now_seconds * clock->tick_rate;
}

static inline bool has_predictor(const input_prediction *self) {
    return self->predictor.mode != THRONG_PREDICT_OFF;
}

/*
 * Starts from the applied motion and the latest fields, and applies the inputs that those do not include. The change
 * from where the avatar was drawn is smoothed. For a jump, that pose is null.
 */
void tg_inputs_replay(input_prediction *self, const entity_view *view, const full_pose *was_drawn);

/* Makes the step of the input that has just been added due. */
void tg_inputs_predict_newest(input_prediction *self, const entity_view *view);

/* These two do what throng_next_step and throng_finish_step do, and return whether they did it. */
bool tg_inputs_next_step(input_prediction *self, const entity_view *view, throng_step *step);
bool tg_inputs_finish_step(input_prediction *self, const entity_view *view, const throng_step *step);

/* Ends the open step, if there is one, with no movement. Call it before the avatar or the predictor can change. */
void tg_inputs_abandon_step(input_prediction *self, const entity_view *view);

/* Returns true if steps wait for the game, but only once for the same steps. */
bool tg_inputs_announce_steps(input_prediction *self, const entity_view *view);

/* Tells the view where the avatar is drawn at the clock's present time. */
void tg_inputs_update_view(const input_prediction *self, entity_view *view);

full_pose tg_inputs_drawn_pose(const input_prediction *self, const entity_view *view);
