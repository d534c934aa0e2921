/*
 * Passes one world's changes and messages to the game, in the order of their ticks. Within a tick, enters and updates
 * come first, then events and answers, and then leaves.
 *
 * A message waits until every change of its tick has arrived. A leave waits for the messages that were sent before it.
 * Enters and updates wait for no message, because a lost message would then stop the whole world.
 */
#pragma once

#include "world/change_queue.h"
#include "world/entity_view.h"
#include "world/waiting_messages.h"

typedef struct playback {
    entity_view *view;
    change_queue updates;
    change_queue leaves;
    waiting_messages messages;
    int64_t left_tick; /* The latest tick of a leave that the game has been shown in this world */

    queued_change *unreported;       /* Updates that have been applied together, and are reported one at a time */
    waiting_message *polled_message; /* Kept because the latest event points into it */
    field_set polled_changes;        /* The fields that the latest update changed */
    throng_values *former_values;    /* Scratch for an entity's values before one tick's updates */
} playback;

/* Initializes a zeroed struct. Returns false if there is no memory. Call tg_playback_clear in either case. */
bool tg_playback_start(playback *self, entity_view *view, const schema_list *types);

/* Call it for the first world too. Nothing of the world before may be left. */
void tg_playback_start_world(playback *self, int64_t world);
void tg_playback_clear(playback *self);

/*
 * Shows the next thing that is ready, up to a tick, and fills in its event. Returns false if there is none. With NEVER
 * as the time, nothing waits.
 */
bool tg_playback_poll(playback *self, double due_tick, int64_t now_us, throng_event *event);

/* Makes the changes of a queued update in these values of its entity. */
void tg_apply_fields(const queued_change *change, throng_values *values);
