/*
 * ThrongCore, the one class that the extension registers. Only the addon's scripts use it. It hands out copies and ids,
 * and never a pointer, so no order of calls can reach freed memory.
 */
#ifndef THRONG_GODOT_CORE_H
#define THRONG_GODOT_CORE_H

#include "fields.h"
#include "pump_thread.h"

#include <stdatomic.h>
#include <stddef.h>

/* An entity that has a node, and the pose that the node was last given. */
typedef struct followed_entity {
    int64_t id;
    double position[3];
    double rotation[5];
    double active_seconds; /* When it last moved, turned or was updated, or infinity for the next frame */
    bool has_orientation;
    bool is_attachable;
    bool has_moved;
    bool has_turned;
} followed_entity;

typedef struct core {
    throng_client *client; /* Null once closed, which every call of the C client refuses */
    pump_thread *pump;
    atomic_bool is_in_call;
    int32_t timeline;
    int32_t prediction;
    bool has_step; /* Whatever may invalidate the step's pointers clears this */
    throng_step step;
    followed_entity *followed; /* In the order of their ids */
    size_t followed_count;
    size_t followed_capacity;
    size_t frame_count;
} core;

typedef union argument {
    int32_t small;
    int64_t whole;
    double real;
    bool flag;
    char *text;
    const variant *container;
} argument;

enum { ARGUMENTS_MAX = 5 };

/*
 * `parameters` has a letter for each argument, which is checked before the call: i small, l whole, f real, b flag,
 * s text, and for containers D a Dictionary, B a PackedByteArray and F a PackedFloat64Array. The result starts as nil.
 */
typedef struct method {
    const char *name;
    const char *parameters;
    void (*call)(core *self, const argument *arguments, variant *result);
} method;

/* Each list ends with an entry that has no name. */
extern const method CONNECTION_METHODS[];
extern const method EVENT_METHODS[];
extern const method POSE_METHODS[];
extern const method FOLLOW_METHODS[];
extern const method ACTION_METHODS[];

void core_close(core *self);

/* Returns whether a step of prediction waits, and keeps it in `step`. */
bool core_fetch_step(core *self);

/* Says that an entity may be about to move. */
void core_wake(core *self, int64_t id);

/* Returns the THRONG_POSE_* that an entity is drawn by. */
int32_t core_drawn_kind(core *self, int64_t id);

throng_orientation turn_by(double heading);

/* A pose crosses to scripts as the members of throng_pose and then those of throng_orientation. */
enum { POSE_NUMBERS = 11 };
void put_pose(variant *slot, const throng_pose *pose, const throng_orientation *orientation);

#endif
