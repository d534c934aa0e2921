/* Makes a mirror, and applies snapshots to it. */
#include "world/mirror.h"

#include <math.h>
#include <stdlib.h>

read_result tg_mirror_create(mirror **created, bit_reader *in) {
    mirror *self = calloc(1, sizeof *self);
    if (!self) {
        return READ_NO_MEMORY;
    }
    tg_schema_read(&self->schema, in);
    if (in->failed || !tg_inputs_start(&self->inputs, &self->schema) ||
        !tg_playback_start(&self->playback, &self->view, &self->schema.types)) {
        read_result result = in->failed && !self->schema.is_out_of_memory ? READ_MALFORMED : READ_NO_MEMORY;
        tg_mirror_destroy(self);
        return result;
    }
    self->clock = tg_interpolation_start(self->schema.quant.tick_rate, 0);
    self->view.quant = &self->schema.quant;
    self->view.clock = &self->clock;
    self->decoder.view = &self->view;
    self->decoder.playback = &self->playback;
    self->decoder.unbound_expiry_tick = NEVER;
    tg_playback_start_world(&self->playback, 0);
    *created = self;
    return READ_OK;
}

void tg_mirror_destroy(mirror *self) {
    if (self) {
        tg_held_clear(&self->held);
        tg_playback_clear(&self->playback);
        tg_snapshot_clear(&self->parsed);
        tg_decoder_forget_handles(&self->decoder, NEVER);
        tg_view_clear(&self->view);
        tg_inputs_clear(&self->inputs);
        tg_schema_clear(&self->schema);
        free(self->draft);
        free(self);
    }
}

double tg_mirror_view_tick(const mirror *self) {
    return tg_timeline_is_interpolated(&self->timeline) ? tg_interpolation_tick(&self->clock)
                                                        : tg_present_tick(&self->clock);
}

static void follow_epoch_and_tick(mirror *self, const snapshot *arrived, double arrival_seconds) {
    if (arrived->epoch > self->epoch) {
        self->epoch = arrived->epoch;
        self->numbers = (replay_window){0};
        tg_decoder_forget_handles(&self->decoder, arrived->tick + (int64_t)ceil(self->schema.quant.tick_rate / 2));
    }
    if (arrived->tick > self->clock.snapshot_tick) {
        for (size_t i = 0; i < self->view.known.count; i++) {
            tg_entity_advance(self->view.known.by_id[i], &self->view, (double)arrived->tick);
        }
        tg_interpolation_on_snapshot(&self->clock, arrived, arrival_seconds);
    }
}

/* The avatar's motion in a snapshot is the one after the snapshot's input. */
static void reconcile(mirror *self, const snapshot *arrived, const full_pose *was_drawn) {
    int64_t applied_count = min64(arrived->input, self->inputs.sent_count);
    self->inputs.confirmed_count = max64(self->inputs.confirmed_count, applied_count);
    const snapshot_record *record = self->decoder.avatar_record;
    if (record && self->view.predicted_avatar) {
        self->inputs.applied_count = applied_count;
        self->inputs.applied = record->has_exact_motion ? record->exact_motion : record->motion.keyframe;
        tg_inputs_replay(&self->inputs, &self->view, self->decoder.has_avatar_jumped ? NULL : was_drawn);
        self->is_reconciled = true;
    }
}

/* Tells the waiting messages up to which tick every change has arrived. */
static void follow_progress(mirror *self, const snapshot_appendix *appendix) {
    if (appendix->number != ABSENT && tg_replay_is_new(&self->numbers, (uint64_t)appendix->number)) {
        tg_replay_add(&self->numbers, (uint64_t)appendix->number, 0);
    }
    bool has_all_sent = appendix->sent_tick != ABSENT;
    for (int64_t i = 0; has_all_sent && i < appendix->open_count; i++) {
        has_all_sent = tg_replay_has(&self->numbers, (uint64_t)appendix->first_open_number + (uint64_t)i);
    }
    tg_waiting_on_complete(&self->playback.messages, has_all_sent ? appendix->sent_tick : appendix->acked_tick,
                           self->clock.snapshot_tick);
}

static read_result apply(mirror *self, const snapshot *arrived, double arrival_seconds) {
    follow_epoch_and_tick(self, arrived, arrival_seconds);
    tg_inputs_update_view(&self->inputs, &self->view);
    full_pose was_drawn =
        self->view.is_predicting ? tg_entity_extrapolate(self->view.predicted_avatar, &self->view) : (full_pose){0};
    read_result result = tg_decoder_apply(&self->decoder, arrived, self->pumped_us);
    if (result == READ_OK) {
        reconcile(self, arrived, &was_drawn);
        follow_progress(self, &arrived->appendix);
    }
    return result;
}

/* A server that sends no appendix sends no ARRIVED either, so its snapshots do not wait for one. */
static read_result hold(mirror *self, const snapshot *arrived, size_t length, double arrival_seconds) {
    held_snapshot details = {.world = arrived->world,
                             .arrival_seconds = arrival_seconds,
                             .deadline_us = arrived->appendix.is_present ? self->pumped_us + WAIT_MAX_US : LONG_AGO,
                             .length = length};
    return tg_held_add(&self->held, &details, arrived->bytes) ? READ_OK : READ_NO_MEMORY;
}

void tg_mirror_on_snapshot(mirror *self, bit_reader *in, double arrival_seconds) {
    const snapshot *arrived = &self->parsed;
    self->failure = tg_snapshot_read(&self->parsed, &self->schema, in);
    if (self->failure == READ_OK && arrived->epoch >= self->epoch && arrived->world >= self->world) {
        self->failure = arrived->world > self->world ? hold(self, arrived, in->bit_count / 8, arrival_seconds)
                                                     : apply(self, arrived, arrival_seconds);
    }
}
