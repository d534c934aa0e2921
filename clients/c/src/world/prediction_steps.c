/* Applies inputs to the predicted avatar one step at a time, and gives the pose to draw it at. */
#include "world/input_prediction.h"

static bool is_predicting(const input_prediction *self, const entity_view *view) {
    return has_predictor(self) && view->predicted_avatar;
}

/* ---- Drawing ---- */

/* Interpolates between the poses after the last two inputs, so that the avatar moves evenly at any rendering rate. */
static full_pose unsmoothed_pose(const input_prediction *self, const entity_view *view) {
    full_pose pose = self->predicted;
    double drawn_share = clamp(clock_tick(view->clock) - self->step_tick, 0, 1);
    tg_add_difference(&pose, &self->predicted, &self->previous, 1 - drawn_share);
    return pose;
}

full_pose tg_inputs_drawn_pose(const input_prediction *self, const entity_view *view) {
    return tg_smooth(&self->smoother, unsmoothed_pose(self, view), view->quant, clock_tick(view->clock));
}

void tg_inputs_update_view(const input_prediction *self, entity_view *view) {
    view->is_predicting = is_predicting(self, view);
    if (view->is_predicting) {
        view->predicted_pose = tg_inputs_drawn_pose(self, view);
    }
}

/* ---- One step ---- */

static bool is_same_orientation(throng_orientation one, throng_orientation other) {
    return one.x == other.x && one.y == other.y && one.z == other.z && one.w == other.w;
}

static void take_predicted(full_pose *pose, const throng_pose *body, throng_orientation orientation) {
    if (!pose->is_oriented) {
        pose->heading = body->heading;
    } else if (!is_same_orientation(orientation, pose->orientation) && tg_orientation_normalize(&orientation)) {
        tg_pose_set_orientation(pose, orientation);
    } else {
        tg_pose_set_heading(pose, body->heading);
    }
    pose->x = body->x;
    pose->y = body->y;
    pose->z = body->z;
    pose->velocity_x = body->velocity_x;
    pose->velocity_y = body->velocity_y;
    pose->velocity_z = body->velocity_z;
}

static bool is_step_due(const input_prediction *self, const entity_view *view) {
    return is_predicting(self, view) && self->stepped_count < self->sent_count;
}

static throng_step begin_step(input_prediction *self, const entity_view *view) {
    int64_t number = self->stepped_count + 1;
    self->is_step_open = true;
    self->has_step_jumped = false;
    return (throng_step){.body = public_pose(self->predicted),
                         .orientation = tg_pose_orientation(&self->predicted),
                         .seconds = 1 / view->quant->tick_rate,
                         .number = number,
                         .is_replay = number <= self->replay.last_number,
                         .input = self->history[number % INPUT_HISTORY]};
}

/* The size of a correction is known only once the replay's last step has ended. */
static void end_replay_if_done(input_prediction *self, const entity_view *view) {
    replay_state *replay = &self->replay;
    if (replay->is_running && self->stepped_count >= replay->last_number) {
        replay->is_running = false;
        full_pose corrected = unsmoothed_pose(self, view);
        tg_smoother_start(&self->smoother, replay->is_smoothed ? &replay->was_drawn : &corrected, &corrected,
                          view->quant, clock_tick(view->clock));
    }
}

static void end_step(input_prediction *self, const entity_view *view) {
    self->is_step_open = false;
    self->stepped_count++;
    end_replay_if_done(self, view);
}

static void apply_step(input_prediction *self, const entity_view *view, const throng_step *step) {
    self->previous = self->predicted;
    /* The server ignores the moves of an attached entity too. */
    if (!tg_entity_is_attached(view->predicted_avatar)) {
        bool may_turn = self->predictor.mode == THRONG_PREDICT_ENTITY;
        take_predicted(&self->predicted, &step->body,
                       may_turn ? step->orientation : tg_pose_orientation(&self->predicted));
    }
    if (self->has_step_jumped || step->has_jumped != 0) {
        self->previous = self->predicted;
    }
    end_step(self, view);
}

void tg_inputs_abandon_step(input_prediction *self, const entity_view *view) {
    if (self->is_step_open) {
        self->previous = self->predicted;
        end_step(self, view);
    }
}

/* ---- Steps that the library runs ---- */

static bool has_function(const predictor *self) {
    return self->apply || self->apply_to_entity;
}

/* Runs the steps that are due, unless they are for the game to run. Those that wait for rows and bytes move nothing. */
static void run_steps(input_prediction *self, const entity_view *view) {
    const predictor *move = &self->predictor;
    bool lacks_lists = move->mode == THRONG_PREDICT_ENTITY && self->lacks_lists;
    self->are_steps_announced = false;
    while ((has_function(move) || lacks_lists) && is_step_due(self, view)) {
        throng_step step = begin_step(self, view);
        if (move->apply) {
            move->apply(move->context, &step.body, step.input, step.seconds);
        } else if (!lacks_lists) {
            move->apply_to_entity(move->context, &step.body, &step.orientation,
                                  view->predicted_avatar->predicted_values, step.input, step.seconds);
        }
        apply_step(self, view, &step);
    }
}

void tg_inputs_predict_newest(input_prediction *self, const entity_view *view) {
    int64_t waiting_max = is_predicting(self, view) ? INPUT_HISTORY : 0;
    self->stepped_count = max64(self->stepped_count, self->sent_count - waiting_max);
    run_steps(self, view);
}

void tg_inputs_replay(input_prediction *self, const entity_view *view, const full_pose *was_drawn) {
    if (!is_predicting(self, view)) {
        return;
    }
    if (self->predictor.mode == THRONG_PREDICT_ENTITY) {
        tg_values_copy(view->predicted_avatar->predicted_values, view->predicted_avatar->latest_values);
        self->lacks_lists = view->predicted_avatar->lacks_avatar_lists;
    }
    if (!was_drawn || tg_is_jump(&self->predicted, &self->applied.pose, view->quant)) {
        self->previous = self->applied.pose;
    } else {
        /* With no input to replay, the last step is still being drawn, and moves with the correction. */
        tg_add_difference(&self->previous, &self->predicted, &self->applied.pose, 1);
    }
    self->predicted = self->applied.pose;
    self->stepped_count = max64(self->applied_count, self->sent_count - INPUT_HISTORY);
    self->replay = (replay_state){.is_running = true,
                                  .is_smoothed = was_drawn != NULL,
                                  .last_number = self->sent_count,
                                  .was_drawn = was_drawn ? *was_drawn : (full_pose){0}};
    end_replay_if_done(self, view);
    run_steps(self, view);
}

/* ---- Steps that the game runs ---- */

bool tg_inputs_announce_steps(input_prediction *self, const entity_view *view) {
    if (self->are_steps_announced || !is_step_due(self, view)) {
        return false;
    }
    self->are_steps_announced = true;
    return true;
}

bool tg_inputs_next_step(input_prediction *self, const entity_view *view, throng_step *step) {
    if (has_function(&self->predictor)) {
        return false;
    }
    tg_inputs_abandon_step(self, view);
    if (!is_step_due(self, view)) {
        return false;
    }
    *step = begin_step(self, view);
    if (self->predictor.mode == THRONG_PREDICT_ENTITY) {
        tg_values_copy(self->step_fields, view->predicted_avatar->predicted_values);
        step->fields = self->step_fields;
    }
    return true;
}

bool tg_inputs_finish_step(input_prediction *self, const entity_view *view, const throng_step *step) {
    if (has_function(&self->predictor) || !self->is_step_open || step->number != self->stepped_count + 1) {
        return false;
    }
    if (self->predictor.mode == THRONG_PREDICT_ENTITY) {
        tg_values_copy(view->predicted_avatar->predicted_values, self->step_fields);
    }
    apply_step(self, view, step);
    return true;
}
