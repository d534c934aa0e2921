/* The methods that follow the entities which have nodes, so that scripts hear only of those that move or turn. */
#include "core.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/*
 * An entity that has stood for this long with no update is at rest. A pursuer can set off with no update, but its goal
 * is sent again every two seconds. In case those updates are lost, one at rest is still looked at in some frames.
 */
#define REST_SECONDS 3.0
enum { FRAMES_PER_LOOK_AT_REST = 16 };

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

static followed_entity *find(const core *self, int64_t id) {
    size_t place = place_of(self, id);
    return place < self->followed_count && self->followed[place].id == id ? &self->followed[place] : NULL;
}

void core_wake(core *self, int64_t id) {
    followed_entity *entity = find(self, id);
    if (entity) {
        entity->active_seconds = INFINITY;
    }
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
    if (find(self, id) || make_room(self, place)) {
        bool has_orientation = (type.traits & (THRONG_TRAIT_ORIENTED | THRONG_TRAIT_ATTACHABLE)) != 0;
        self->followed[place] = (followed_entity){.id = id,
                                                  .position = {NAN},
                                                  .rotation = {NAN},
                                                  .active_seconds = INFINITY,
                                                  .has_orientation = has_orientation,
                                                  .is_attachable = (type.traits & THRONG_TRAIT_ATTACHABLE) != 0};
    }
}

static void unfollow(core *self, const argument *arguments, variant *result) {
    (void)result;
    size_t place = place_of(self, arguments[0].whole);
    if (find(self, arguments[0].whole)) {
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
    int32_t which = core_drawn_kind(self, entity->id);
    throng_pose pose;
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

/* An attached entity moves with its parent, and an interpolated one sets off before its update is due. */
static bool is_at_rest(const core *self, const followed_entity *entity, double now_seconds) {
    return now_seconds - entity->active_seconds > REST_SECONDS && !entity->is_attachable &&
           self->timeline == THRONG_TIMELINE_EXTRAPOLATED;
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
    double now_seconds = throng_gauge(self->client, THRONG_GAUGE_SERVER_SECONDS);
    core_wake(self, throng_avatar(self->client));
    self->frame_count++;
    for (size_t i = 0; i < self->followed_count; i++) {
        followed_entity *entity = &self->followed[i];
        entity->has_moved = entity->has_turned = false;
        if (!is_at_rest(self, entity, now_seconds) || (i + self->frame_count) % FRAMES_PER_LOOK_AT_REST == 0) {
            refresh(self, entity);
        }
        if (entity->has_moved || entity->has_turned || entity->active_seconds > now_seconds) {
            entity->active_seconds = now_seconds;
        }
        moved_count += entity->has_moved;
        turned_count += entity->has_turned;
    }
    gd_put_array(result, 4);
    put_changes(result, self, false, moved_count);
    put_changes(result, self, true, turned_count);
}

const method FOLLOW_METHODS[] = {
    {"follow", "l", follow},
    {"unfollow", "l", unfollow},
    {"moved", "", moved},
    {NULL, NULL, NULL},
};
