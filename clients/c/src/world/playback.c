#include "world/playback.h"

#include "world/lists.h"

#include <stdlib.h>
#include <string.h>

bool tg_playback_start(playback *self, entity_view *view, const schema_list *types) {
    self->view = view;
    self->former_values = tg_values_create_scratch(types);
    return self->former_values != NULL;
}

void tg_playback_start_world(playback *self, int64_t world) {
    self->left_tick = -1;
    tg_waiting_start_world(&self->messages, world);
}

void tg_playback_clear(playback *self) {
    while (self->unreported) {
        queued_change *next = self->unreported->next;
        free(self->unreported);
        self->unreported = next;
    }
    tg_changes_clear(&self->updates);
    tg_changes_clear(&self->leaves);
    tg_waiting_clear(&self->messages);
    tg_waiting_message_destroy(self->polled_message);
    free(self->former_values);
}

/* ---- What is next. A tick is NEVER if there is no such thing, or if it cannot be passed on yet. ---- */

static const waiting_message *first_message(const playback *self) {
    const waiting_message *first = tg_waiting_first(&self->messages);
    return first && first->world <= self->messages.world ? first : NULL;
}

static int64_t next_update_tick(const playback *self) {
    const queued_change *first = tg_changes_first(&self->updates);
    return first ? first->tick : NEVER;
}

static int64_t next_message_tick(const playback *self, int64_t now_us) {
    const waiting_message *first = first_message(self);
    if (!first) {
        return NEVER;
    }
    return first->ready_tick == NEVER && now_us >= first->deadline_us ? first->tick : first->ready_tick;
}

static int64_t next_leave_tick(const playback *self, int64_t now_us) {
    const queued_change *first = tg_changes_first(&self->leaves);
    const waiting_message *message = first_message(self);
    if (!first || (message && message->tick <= first->tick)) {
        return NEVER;
    }
    const queued_leave *leave = &first->leave;
    bool has_ordered = tg_waiting_has_ordered(&self->messages, leave->epoch, leave->ordered_count);
    bool has_unreliable =
        self->messages.unreliable_tick >= leave->unreliable_tick || now_us >= leave->unreliable_deadline_us;
    return (has_ordered && has_unreliable) || now_us >= first->deadline_us ? first->tick : NEVER;
}

static int64_t deadline_of(const change_queue *changes) {
    const queued_change *first = tg_changes_first(changes);
    return first ? first->deadline_us : NEVER;
}

static int64_t first_deadline_us(const playback *self) {
    const waiting_message *message = first_message(self);
    return min64(message ? message->deadline_us : NEVER,
                 min64(deadline_of(&self->updates), deadline_of(&self->leaves)));
}

static bool is_overfull(const playback *self) {
    return tg_changes_are_overfull(&self->updates) || tg_changes_are_overfull(&self->leaves) ||
           tg_waiting_is_overfull(&self->messages) || self->view->known.count > ENTITIES_MAX;
}

/* ---- Showing it ---- */

void tg_apply_fields(const queued_change *change, throng_values *values) {
    const queued_update *update = &change->update;
    if (update->is_list_delta) {
        bit_reader in = bit_reader_of(change->bytes, change->length);
        tg_lists_apply_delta(values, values->layout, update->visible_count, &in);
        return;
    }
    if (update->enters) {
        tg_values_reset_keeping_lists(values, update->visible_count);
    }
    bit_reader in = {.bytes = change->bytes, .bit_count = update->fields.end_bit, .position = update->fields.start_bit};
    tg_values_read_flagged(values, values->layout, update->fields.count, &in);
}

/* Applies all of an update but its fields, and links it to its entity's earlier updates of the same tick. */
static void show_update(entity_view *view, queued_change *change) {
    const queued_update *update = &change->update;
    entity *target = update->entity;
    change->event_kind = target->is_visible ? THRONG_EVENT_UPDATED : THRONG_EVENT_ENTERED;
    target->updated_tick = change->tick;
    target->role = update->enters ? update->role : target->role;
    if (target->last_update) {
        target->last_update->next_of_entity = change;
    }
    target->last_update = change;
    if (!update->is_silent || target->is_visible) {
        tg_view_show(view, target);
    }
}

/*
 * Applies the fields of one entity's updates of a tick, and notes which differ afterwards. An update may repeat a
 * value, and a later one may undo an earlier one, so only a comparison can tell.
 */
static void apply_fields_of_entity(playback *self, const queued_change *first) {
    entity *target = first->update.entity;
    bool touches_fields = false;
    bool touches_lists = false;
    for (const queued_change *change = first; change; change = change->next_of_entity) {
        touches_fields |= change->update.fields.count > 0;
        touches_lists |= change->update.is_list_delta || change->update.enters;
    }
    bool compares = first->event_kind == THRONG_EVENT_UPDATED && (touches_fields || touches_lists);
    if (compares && touches_lists) {
        tg_values_copy(self->former_values, target->values);
    } else if (compares) {
        memcpy(self->former_values, target->values, tg_values_head_size(&target->type->layout));
    }
    for (const queued_change *change = first; change; change = change->next_of_entity) {
        tg_apply_fields(change, target->values);
    }
    if (compares) {
        tg_field_set_add_differences(&target->unreported_changes, self->former_values, target->values, touches_lists);
    }
    target->last_update = NULL;
}

/* An update that was queued as silent must still be reported if its entity is visible by now and no other follows. */
static bool must_report(const queued_change *change) {
    return !change->update.is_silent || (change->event_kind == THRONG_EVENT_UPDATED && !change->next_of_entity);
}

/* Applies all the updates of a tick before any is reported, so that one entity's event can find the others. */
static void apply_updates(playback *self, int64_t tick) {
    for (queued_change **end = &self->unreported; next_update_tick(self) == tick; end = &(*end)->next) {
        *end = tg_changes_take(&self->updates);
        show_update(self->view, *end);
    }
    for (queued_change **link = &self->unreported; *link;) {
        queued_change *change = *link;
        if (change->update.entity->last_update) {
            apply_fields_of_entity(self, change);
        }
        if (!must_report(change)) {
            *link = change->next;
            free(change);
        } else {
            link = &change->next;
        }
    }
}

static void report_update(playback *self, throng_event *event) {
    queued_change *change = self->unreported;
    entity *source = change->update.entity;
    *event = (throng_event){.kind = change->event_kind, .entity = source->id, .text = source->type->name};
    self->polled_changes = source->unreported_changes;
    source->unreported_changes = (field_set){0};
    self->unreported = change->next;
    free(change);
}

/* An id's field is a whole number with the range that Field.id gives it on the server. */
static bool has_absent_id(const playback *self, const throng_values *values) {
    for (size_t i = 0; i < values->layout->count; i++) {
        const field_spec *field = &values->layout->fields[i];
        bool is_id = field->kind == THRONG_FIELD_WHOLE && field->min == 0 && field->word_max == INT64_MAX;
        if (is_id && values->words[i] != 0 && !tg_table_find(&self->view->visible, (int64_t)values->words[i])) {
            return true;
        }
    }
    return false;
}

static bool names_absent_entity(const playback *self, const throng_values *values) {
    for (size_t i = 0; i < values->layout->count; i++) {
        for (size_t row = 0; values->layout->fields[i].columns && row < values->words[i]; row++) {
            if (has_absent_id(self, tg_list_row(values, i, row))) {
                return true;
            }
        }
    }
    return has_absent_id(self, values);
}

/* Drops an unreliable event if its world is over, or if a leave may have taken an entity that it names. */
static bool show_message(playback *self, throng_event *event) {
    tg_waiting_message_destroy(self->polled_message);
    const waiting_message *message = self->polled_message = tg_waiting_take(&self->messages);
    if (!message->is_reliable &&
        (message->world != self->messages.world ||
         (message->tick <= self->left_tick && message->values && names_absent_entity(self, message->values)))) {
        return false;
    }
    *event = message->event;
    return true;
}

/* An entity that has come back into view while its leave waited just stays. */
static bool show_leave(playback *self, throng_event *event) {
    queued_change *change = tg_changes_take(&self->leaves);
    entity *leaving = tg_table_find(&self->view->known, change->leave.entity_id);
    bool is_leaving = leaving && leaving->is_leaving && leaving->latest_tick == change->tick;
    bool is_shown = is_leaving && leaving->is_visible;
    if (is_leaving) {
        self->left_tick = max64(self->left_tick, change->tick);
    }
    if (is_shown) {
        tg_view_remove(self->view, leaving, change->leave.reason, event);
    } else if (is_leaving) {
        tg_view_discard(self->view, leaving);
    }
    free(change);
    return is_shown;
}

bool tg_playback_poll(playback *self, double due_tick, int64_t now_us, throng_event *event) {
    while (!self->unreported) {
        int64_t waited_to_us = is_overfull(self) ? NEVER : now_us;
        int64_t update_tick = next_update_tick(self);
        int64_t message_tick = next_message_tick(self, waited_to_us);
        int64_t tick = min64(update_tick, min64(message_tick, next_leave_tick(self, waited_to_us)));
        if (tick == NEVER || ((double)tick > due_tick && waited_to_us < first_deadline_us(self))) {
            return false;
        }
        if (tick == update_tick) {
            apply_updates(self, tick);
        } else if (tick == message_tick ? show_message(self, event) : show_leave(self, event)) {
            return true;
        }
    }
    report_update(self, event);
    return true;
}
