/* The methods for what the player does: inputs, their prediction, and requests. */
#include "core.h"

#include <math.h>
#include <string.h>

/* The elements of the Array that next_step returns. internal/prediction.gd has the same list. */
enum { AT_POSE, AT_SECONDS, AT_NUMBER, AT_IS_REPLAY, AT_INPUT, AT_FIELDS, STEP_ELEMENTS };

static void input_due(core *self, const argument *arguments, variant *result) {
    (void)arguments;
    gd_put_bool(result, throng_input_due(self->client) == 1);
}

/* Returns what is wrong with the fields, or "". A field that is wrong keeps its value, and the input is still sent. */
static void send_input(core *self, const argument *arguments, variant *result) {
    problem first = {""};
    throng_values *input = throng_input(self->client);
    self->has_step = false;
    if (input) {
        fields_set(input, arguments[0].container, &first);
        throng_send_input(self->client);
    }
    gd_put_string(result, first.text);
}

/* Returns the request's number, a negative error, or a String that says what is wrong with the fields. */
static void send_request(core *self, const argument *arguments, variant *result) {
    problem first = {""};
    throng_values *values = NULL;
    int32_t begun = throng_begin_request(self->client, arguments[0].text, &values);
    if (begun != THRONG_OK) {
        gd_put_int(result, begun);
        return;
    }
    fields_set(values, arguments[1].container, &first);
    if (first.text[0]) {
        gd_put_string(result, first.text);
    } else {
        gd_put_int(result, throng_send_request(self->client));
    }
}

static void predict(core *self, const argument *arguments, variant *result) {
    (void)result;
    self->has_step = false;
    if (throng_predict_by_steps(self->client, arguments[0].small) == THRONG_OK) {
        self->prediction = arguments[0].small;
    }
}

bool core_fetch_step(core *self) {
    self->has_step = self->has_step || throng_next_step(self->client, &self->step) == 1;
    return self->has_step;
}

static void next_step(core *self, const argument *arguments, variant *result) {
    (void)arguments;
    if (!core_fetch_step(self)) {
        return;
    }
    const throng_step *step = &self->step;
    gd_put_array(result, STEP_ELEMENTS);
    put_pose(gd_element(result, AT_POSE), &step->body, &step->orientation);
    gd_put_float(gd_element(result, AT_SECONDS), step->seconds);
    gd_put_int(gd_element(result, AT_NUMBER), step->number);
    gd_put_bool(gd_element(result, AT_IS_REPLAY), step->is_replay != 0);
    fields_put_all(gd_element(result, AT_INPUT), step->input);
    fields_put_all(gd_element(result, AT_FIELDS), step->fields);
}

static bool is_pose_finite(const variant *pose) {
    const double *numbers = gd_size(pose) == POSE_NUMBERS ? gd_packed(pose) : NULL;
    for (int i = 0; numbers && i < POSE_NUMBERS; i++) {
        if (!isfinite(numbers[i])) {
            return false;
        }
    }
    return numbers != NULL;
}

/* Takes the pose, whether it was a jump, and the fields. Returns what is wrong with them, or "". */
static void finish_step(core *self, const argument *arguments, variant *result) {
    problem first = {""};
    throng_step *step = &self->step;
    int32_t finished = THRONG_ERROR_STATE;
    if (!is_pose_finite(arguments[0].container)) {
        self->has_step = false;
        gd_put_string(result, "the pose is not finite, so the move is ignored");
        return;
    }
    if (self->has_step) {
        const uint8_t *numbers = gd_packed(arguments[0].container);
        memcpy(&step->body, numbers, sizeof step->body);
        memcpy(&step->orientation, numbers + sizeof step->body, sizeof step->orientation);
        step->has_jumped = arguments[1].flag;
        if (step->fields) {
            fields_set(step->fields, arguments[2].container, &first);
        }
        finished = throng_finish_step(self->client, step);
    }
    self->has_step = false;
    gd_put_string(result, finished < 0 ? throng_code_text(finished) : first.text);
}

static void predicted_fields(core *self, const argument *arguments, variant *result) {
    (void)arguments;
    fields_put_all(result, throng_predicted_fields(self->client));
}

const method ACTION_METHODS[] = {
    {"input_due", "", input_due},
    {"send_input", "D", send_input},
    {"send_request", "sD", send_request},
    {"predict", "i", predict},
    {"next_step", "", next_step},
    {"finish_step", "FbD", finish_step},
    {"predicted_fields", "", predicted_fields},
    {NULL, NULL, NULL},
};
