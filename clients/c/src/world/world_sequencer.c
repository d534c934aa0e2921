/* Leads the mirror through the player's worlds in order. A world is played to its end before the next one begins. */
#include "world/mirror.h"

#include <math.h>
#include <stdlib.h>

static bool poll_playback(mirror *self, throng_event *event) {
    double due_tick = tg_timeline_is_interpolated(&self->timeline) ? tg_interpolation_tick(&self->clock) : INFINITY;
    return tg_playback_poll(&self->playback, due_tick, self->is_world_over ? NEVER : self->caught_up_us, event);
}

/* The prediction is corrected at once, but the event waits until the game can find the avatar. */
static bool poll_reconciled(mirror *self, throng_event *event) {
    const entity *avatar = self->view.predicted_avatar;
    if (!self->is_reconciled || !avatar || !avatar->is_visible) {
        return false;
    }
    self->is_reconciled = false;
    *event = (throng_event){.kind = THRONG_EVENT_RECONCILED,
                            .entity = avatar->id,
                            .number = self->inputs.applied_count,
                            .tick = (int64_t)self->inputs.applied.tick,
                            .text = avatar->type->name};
    return true;
}

/* The game must have a turn to run a replay before the next snapshot, which starts from where the avatar is drawn. */
static bool poll_steps_due(mirror *self, throng_event *event) {
    if (!tg_inputs_announce_steps(&self->inputs, &self->view)) {
        return false;
    }
    *event = (throng_event){.kind = THRONG_EVENT_STEPS_DUE, .text = ""};
    return true;
}

/* Applies the next snapshot that was held for this world. Returns false if there is none. */
static bool apply_held(mirror *self) {
    if (self->failure != READ_OK) {
        tg_held_clear(&self->held);
    }
    held_snapshot *next = tg_held_take(&self->held, self->world);
    if (!next) {
        return false;
    }
    bit_reader in = bit_reader_of(next->bytes, next->length);
    tg_mirror_on_snapshot(self, &in, next->arrival_seconds);
    free(next);
    return true;
}

/* Returns the first message if it waits for a later world. Messages of this world that have yet to go may hide it. */
static const waiting_message *first_later_message(const mirror *self) {
    const waiting_message *first = tg_waiting_first(&self->playback.messages);
    return first && first->world > self->world ? first : NULL;
}

/* A world of which only messages have arrived is entered too, so that they are heard in it. NEVER stands for none. */
static int64_t next_world(const mirror *self) {
    const waiting_message *message = first_later_message(self);
    return min64(tg_held_first_world(&self->held), message ? message->world : NEVER);
}

static bool must_leave_world(const mirror *self) {
    const waiting_messages *messages = &self->playback.messages;
    const waiting_message *later = first_later_message(self);
    if (later && (tg_waiting_is_overfull(messages) || self->caught_up_us >= later->deadline_us)) {
        return true;
    }
    return self->is_connection_ended || messages->ordered_world >= tg_held_first_world(&self->held) ||
           self->caught_up_us >= tg_held_deadline_us(&self->held);
}

static void end_world(mirror *self) {
    self->is_world_over = true;
    self->view.predicted_avatar = NULL;
    tg_decoder_forget_handles(&self->decoder, NEVER);
}

static void start_world(mirror *self, int64_t world) {
    self->is_world_over = false;
    self->world = world;
    self->clock = tg_interpolation_start(self->clock.tick_rate, self->clock.now_seconds);
    tg_playback_start_world(&self->playback, world);
}

/* Once a world has been played to its end, every entity leaves, each with its pose at the newest snapshot. */
static bool poll_departure(mirror *self, throng_event *event) {
    int64_t world = next_world(self);
    if (self->view.visible.count > 0) {
        entity *leaving = self->view.visible.by_id[0];
        leaving->latest_tick = max64(leaving->latest_tick, self->clock.snapshot_tick);
        tg_view_remove(&self->view, leaving, world == NEVER ? THRONG_LEAVE_DISCONNECTED : THRONG_LEAVE_TELEPORTED,
                       event);
        return true;
    }
    tg_view_clear(&self->view);
    if (world == NEVER) {
        return tg_mirror_abandon_request(self, event);
    }
    start_world(self, world);
    *event = (throng_event){.kind = THRONG_EVENT_TELEPORTED, .text = ""};
    return true;
}

bool tg_mirror_poll(mirror *self, throng_event *event) {
    tg_view_release_departed(&self->view);
    while (!poll_playback(self, event) && !poll_reconciled(self, event) && !poll_steps_due(self, event)) {
        if (self->is_world_over) {
            return poll_departure(self, event);
        }
        if (apply_held(self)) {
            continue;
        }
        if (!must_leave_world(self)) {
            return false;
        }
        end_world(self);
    }
    return true;
}
