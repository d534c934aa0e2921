/* The methods that give poses. */
#include "core.h"

#include <math.h>
#include <string.h>

/* This is more than the longest chain of attachments that a server allows. */
enum { ATTACHMENT_DEPTH_MAX = 32 };

void put_pose(variant *slot, const throng_pose *pose, const throng_orientation *orientation) {
    _Static_assert(sizeof *pose + sizeof *orientation == POSE_NUMBERS * sizeof(double), "a pose is only numbers");
    uint8_t *numbers = gd_put_packed(slot, GD_PACKED_FLOAT64_ARRAY, POSE_NUMBERS);
    if (numbers) {
        memcpy(numbers, pose, sizeof *pose);
        memcpy(numbers + sizeof *pose, orientation, sizeof *orientation);
    }
}

/* A predicted avatar, and whatever it carries, is drawn in the present on either timeline. */
int32_t core_drawn_kind(core *self, int64_t id) {
    if (self->timeline != THRONG_TIMELINE_INTERPOLATED) {
        return THRONG_POSE_EXTRAPOLATED;
    }
    if (self->prediction == THRONG_PREDICT_OFF) {
        return THRONG_POSE_INTERPOLATED;
    }
    int64_t root = id;
    for (int depth = 0; depth < ATTACHMENT_DEPTH_MAX; depth++) {
        int64_t parent = throng_parent(self->client, root);
        if (parent <= 0) {
            break;
        }
        root = parent;
    }
    return root == throng_avatar(self->client) ? THRONG_POSE_EXTRAPOLATED : THRONG_POSE_INTERPOLATED;
}

static void put_pose_of(variant *slot, core *self, int64_t id, int32_t which) {
    throng_pose pose;
    throng_orientation orientation;
    if (throng_get_pose(self->client, id, which, &pose) == THRONG_OK &&
        throng_get_orientation(self->client, id, which, &orientation) == THRONG_OK) {
        put_pose(slot, &pose, &orientation);
    }
}

throng_orientation turn_by(double heading) {
    return (throng_orientation){0, 0, sin(heading / 2), cos(heading / 2)};
}

static void drawn_pose(core *self, const argument *arguments, variant *result) {
    put_pose_of(result, self, arguments[0].whole, core_drawn_kind(self, arguments[0].whole));
}

static void latest_pose(core *self, const argument *arguments, variant *result) {
    put_pose_of(result, self, arguments[0].whole, THRONG_POSE_LATEST);
}

static void predicted_pose(core *self, const argument *arguments, variant *result) {
    (void)arguments;
    put_pose_of(result, self, throng_avatar(self->client), THRONG_POSE_PREDICTED);
}

static void estimate(core *self, const argument *arguments, variant *result) {
    throng_pose pose;
    if (throng_estimate(self->client, arguments[0].whole, arguments[1].real, &pose) == THRONG_OK) {
        throng_orientation orientation = turn_by(pose.heading);
        put_pose(result, &pose, &orientation);
    }
}

static void anticipate(core *self, const argument *arguments, variant *result) {
    core_wake(self, arguments[0].whole);
    gd_put_int(result, throng_anticipate(self->client, arguments[0].whole, arguments[1].real, arguments[2].real,
                                         arguments[3].real, arguments[4].real));
}

const method POSE_METHODS[] = {
    {"drawn_pose", "l", drawn_pose}, {"latest_pose", "l", latest_pose},   {"predicted_pose", "", predicted_pose},
    {"estimate", "lf", estimate},    {"anticipate", "lffff", anticipate}, {NULL, NULL, NULL},
};
