/* One entity: its fields, its recent keyframes, and the pose at which to draw it. */
#pragma once

#include "world/attachment.h"
#include "world/field_set.h"
#include "world/keyframe_history.h"

enum { NO_HANDLE = -1 };

/* Moves an entity towards its goal on the client, from a known starting pose. */
typedef struct goal_extrapolator {
    bool is_set;
    movement_goal goal;
    keyframe start;
} goal_extrapolator;

struct entity {
    int64_t id;
    const schema_entry *type;

    /* What the game has been shown. */
    bool is_visible;
    int role;
    int64_t updated_tick;
    throng_values *values;
    field_set unreported_changes;      /* The fields that have changed since the entity's last event */
    struct queued_change *last_update; /* Only while the playback applies one tick's updates */

    /* What the latest records say, which the game may not have been shown yet. */
    int handle;          /* NO_HANDLE while it is leaving, and from a handoff until the new server sends the entity */
    int64_t latest_tick; /* It never falls, so changes stay in order even if the next server's ticks are behind */
    bool is_avatar;
    bool lacks_avatar_lists; /* It has become the avatar, and has yet to get the lists that go with that */
    bool is_leaving;
    bool stops_early; /* It is leaving, and did not move in the tick of its despawn */

    keyframe latest;
    goal_extrapolator server_path; /* Starts at the server's latest keyframe */
    goal_extrapolator drawn_path;  /* Starts where the entity was drawn, or early for an anticipated order */
    bool is_anticipating;
    double anticipated_until_tick;
    correction_smoother smoother;
    double jump_tick;
    keyframe_history history;
    attachment_history attachments;

    /* Only an entity that has been the avatar has these: its fields by its latest record, and after all inputs. */
    throng_values *latest_values;
    throng_values *predicted_values;
};

/* Returns null if there is no memory. */
entity *tg_entity_create(int64_t id, const schema_entry *type);
void tg_entity_destroy(entity *self);

/* Gives the entity what prediction needs, unless it has that. Returns false if there is no memory. */
bool tg_entity_start_as_avatar(entity *self);

bool tg_entity_is_attached(const entity *self);

/* Applies the motion of a record of that tick. Returns whether that tells of a jump for the first time. */
bool tg_entity_on_motion(entity *self, const entity_view *view, const motion_update *next, double record_tick);

/*
 * Advances a pursuing or an attached entity to a tick. Call it before applying that tick's snapshot, while the target
 * still has the keyframe that was valid for the ticks in between.
 */
void tg_entity_advance(entity *self, const entity_view *view, double tick);

void tg_entity_anticipate(entity *self, const entity_view *view, vec3 to, double speed);

full_pose tg_entity_estimate(const entity *self, const entity_view *view, double tick);

/* The pose of an entity that leaves at its latest tick. */
full_pose tg_entity_final(const entity *self, const entity_view *view);

/* These three give the THRONG_POSE_* of their names. An entity whose leave waits to be shown stops at its tick. */
full_pose tg_entity_latest(const entity *self, const entity_view *view);
full_pose tg_entity_interpolate(const entity *self, const entity_view *view);
full_pose tg_entity_extrapolate(entity *self, const entity_view *view);
