/* The methods that give poses. Each frame, scripts hear only of the followed entities that have moved or turned. */
#include "core.h"

#include <math.h>
#include <stdlib.h>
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
static int32_t drawn_kind(core *self, int64_t id) {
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

static throng_orientation turn_by(double heading) {
    return (throng_orientation){0, 0, sin(heading / 2), cos(heading / 2)};
}

static void drawn_pose(core *self, const argument *arguments, variant *result) {
    put_pose_of(result, self, arguments[0].whole, drawn_kind(self, arguments[0].whole));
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
    gd_put_int(result, throng_anticipate(self->client, arguments[0].whole, arguments[1].real, arguments[2].real,
                                         arguments[3].real, arguments[4].real));
}

/* Returns where the id is among the followed entities, or where it would go. */
static size_t place_of(const core *self, int64_t id) {
    size_t low = 0;
    size_t high = self->followed_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (self->followed[middle].id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool make_room(core *self, size_t place) {
    if (self->followed_count == self->followed_capacity) {
        size_t capacity = (2 * self->followed_capacity) + 64;
        followed_entity *grown = realloc(self->followed, capacity * sizeof *grown);
        if (!grown) {
            return false;
        }
        self->followed = grown;
        self->followed_capacity = capacity;
    }
    memmove(&self->followed[place + 1], &self->followed[place],
            (self->followed_count++ - place) * sizeof *self->followed);
    return true;
}

/* Starts to follow an entity in view, or starts again. The next call of `moved` reports it. */
static void follow(core *self, const argument *arguments, variant *result) {
    (void)result;
    int64_t id = arguments[0].whole;
    throng_entity entity;
    throng_declaration type;
    if (throng_find_entity(self->client, id, &entity) != THRONG_OK ||
        throng_schema_at(self->client, THRONG_SECTION_TYPES, throng_declaration_index(entity.values), &type) < 0) {
        return;
    }
    size_t place = place_of(self, id);
    if ((place < self->followed_count && self->followed[place].id == id) || make_room(self, place)) {
        bool has_orientation = (type.traits & (THRONG_TRAIT_ORIENTED | THRONG_TRAIT_ATTACHABLE)) != 0;
        self->followed[place] =
            (followed_entity){.id = id, .position = {NAN}, .rotation = {NAN}, .has_orientation = has_orientation};
    }
}

static void unfollow(core *self, const argument *arguments, variant *result) {
    (void)result;
    size_t place = place_of(self, arguments[0].whole);
    if (place < self->followed_count && self->followed[place].id == arguments[0].whole) {
        memmove(&self->followed[place], &self->followed[place + 1],
                (--self->followed_count - place) * sizeof *self->followed);
    }
}

/* Copies the numbers, and returns whether any of them has changed. */
static bool replace(double *kept, const double *next, size_t count) {
    bool has_changed = false;
    for (size_t i = 0; i < count; i++) {
        has_changed |= kept[i] != next[i];
        kept[i] = next[i];
    }
    return has_changed;
}

static void refresh(core *self, followed_entity *entity) {
    int32_t which = drawn_kind(self, entity->id);
    throng_pose pose;
    entity->has_moved = entity->has_turned = false;
    if (throng_get_pose(self->client, entity->id, which, &pose) != THRONG_OK) {
        return;
    }
    entity->has_moved = replace(entity->position, (double[]){pose.x, pose.y, pose.z}, 3);
    if (entity->has_orientation || pose.heading != entity->rotation[0]) {
        throng_orientation turn = turn_by(pose.heading);
        if (entity->has_orientation) {
            throng_get_orientation(self->client, entity->id, which, &turn);
        }
        entity->has_turned = replace(entity->rotation, (double[]){pose.heading, turn.x, turn.y, turn.z, turn.w}, 5);
    }
}

/* Fills two elements of the Array: the ids of the entities that have moved or turned, and the numbers of each. */
static void put_changes(variant *array, const core *self, bool is_turn, int64_t count) {
    size_t width = is_turn ? 5 : 3;
    int64_t *ids = gd_put_packed(gd_element(array, is_turn ? 2 : 0), GD_PACKED_INT64_ARRAY, count);
    double *numbers =
        gd_put_packed(gd_element(array, is_turn ? 3 : 1), GD_PACKED_FLOAT64_ARRAY, count * (int64_t)width);
    for (size_t i = 0; ids && numbers && i < self->followed_count; i++) {
        const followed_entity *entity = &self->followed[i];
        if (is_turn ? entity->has_turned : entity->has_moved) {
            *ids++ = entity->id;
            memcpy(numbers, is_turn ? entity->rotation : entity->position, width * sizeof *numbers);
            numbers += width;
        }
    }
}

/* Returns [ids that moved, x y z of each, ids that turned, the heading and the quaternion of each]. */
static void moved(core *self, const argument *arguments, variant *result) {
    (void)arguments;
    int64_t moved_count = 0;
    int64_t turned_count = 0;
    for (size_t i = 0; i < self->followed_count; i++) {
        refresh(self, &self->followed[i]);
        moved_count += self->followed[i].has_moved;
        turned_count += self->followed[i].has_turned;
    }
    gd_put_array(result, 4);
    put_changes(result, self, false, moved_count);
    put_changes(result, self, true, turned_count);
}

const method POSE_METHODS[] = {
    {"drawn_pose", "l", drawn_pose},
    {"latest_pose", "l", latest_pose},
    {"predicted_pose", "", predicted_pose},
    {"estimate", "lf", estimate},
    {"anticipate", "lffff", anticipate},
    {"follow", "l", follow},
    {"unfollow", "l", unfollow},
    {"moved", "", moved},
    {NULL, NULL, NULL},
};
