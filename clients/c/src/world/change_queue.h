/*
 * The enters, updates and leaves that have arrived, and that the game has yet to be shown. Motion is not queued,
 * because each pose is computed for the tick that is asked for.
 */
#pragma once

#include "world/entity.h"
#include "world/snapshot.h"

/* Nothing waits longer than this for what was sent before it. */
#define WAIT_MAX_US (2 * SECOND)

/* An enter or an update. */
typedef struct queued_update {
    entity *entity; /* Its leave is never shown before its updates, so the pointer stays valid */
    bool enters;
    int role;
    record_fields fields; /* Within the change's own bytes */
    size_t visible_count;
    bool is_list_delta; /* The change's own bytes are a delta of lists, which follows the entity's other changes */
    bool is_silent;     /* A delta follows it, or the entity has yet to get its first lists */
} queued_update;

/* A leave, with what its snapshot said of the messages that were sent before it. */
typedef struct queued_leave {
    int64_t entity_id; /* The entity may have come back since, and even have left again */
    int32_t reason;
    int64_t epoch;
    int64_t ordered_count;
    int64_t unreliable_tick;
    int64_t unreliable_deadline_us; /* An unreliable event may have been lost, so the wait for it is short */
} queued_leave;

typedef struct queued_change {
    int64_t tick;
    uint64_t sequence; /* Keeps the changes of one tick in the order of their arrival */
    int64_t deadline_us;
    union {
        queued_update update;
        queued_leave leave;
    };

    /* These three are for an update that has been taken from the queue, with the others of its tick. */
    struct queued_change *next;
    struct queued_change *next_of_entity;
    int32_t event_kind;

    size_t length;
    uint8_t bytes[];
} queued_change;

/* A binary heap, with the earliest tick first. A zeroed struct is empty. */
typedef struct change_queue {
    queued_change **heap;
    size_t count;
    size_t capacity;
    size_t held_bytes;
    uint64_t added_count;
} change_queue;

/*
 * Queues a change with a copy of these bytes, and returns it for the caller to fill in. Returns null if there is no
 * memory.
 */
queued_change *tg_changes_add(change_queue *self, int64_t tick, const uint8_t *bytes, size_t length, int64_t now_us);

/* Returns null if the queue is empty. */
const queued_change *tg_changes_first(const change_queue *self);

/* Removes the first change, which the caller releases with free. The queue must not be empty. */
queued_change *tg_changes_take(change_queue *self);

/* Whether the queue is past its limit, so that nothing may wait any longer. */
bool tg_changes_are_overfull(const change_queue *self);

void tg_changes_clear(change_queue *self);
