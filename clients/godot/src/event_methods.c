/* The methods that advance a frame, give its events, and describe the mirror's entities. */
#include "core.h"

#include <string.h>

/* The elements of the Array that poll returns. internal/session.gd has the same list. */
enum { AT_KIND, AT_CODE, AT_ENTITY, AT_NUMBER, AT_TICK, AT_TEXT, AT_PAYLOAD, AT_AVATAR, EVENT_ELEMENTS };

/* The most fields that a type may have. */
enum { CHANGED_FIELDS_MAX = 512 };

static void update(core *self, const argument *arguments, variant *result) {
    self->has_step = false;
    if (throng_set_timeline(self->client, arguments[0].small) == THRONG_OK) {
        self->timeline = arguments[0].small;
    }
    gd_put_int(result, throng_update(self->client));
}

static void put_payload(variant *slot, core *self, const throng_event *event) {
    if (event->kind == THRONG_EVENT_MESSAGE) {
        uint8_t *copy = gd_put_packed(slot, GD_PACKED_BYTE_ARRAY, event->length);
        if (copy) {
            memcpy(copy, event->bytes, (size_t)event->length);
        }
        return;
    }
    const throng_values *values = event->kind == THRONG_EVENT_WORLD ? throng_input(self->client) : event->values;
    throng_entity entity;
    if ((event->kind == THRONG_EVENT_ENTERED || event->kind == THRONG_EVENT_UPDATED) &&
        throng_find_entity(self->client, event->entity, &entity) == THRONG_OK) {
        values = entity.values;
    }
    int32_t changed[CHANGED_FIELDS_MAX];
    int32_t count =
        event->kind == THRONG_EVENT_UPDATED ? throng_changed_fields(self->client, changed, CHANGED_FIELDS_MAX) : -1;
    if (count >= 0 && count <= CHANGED_FIELDS_MAX) {
        fields_put_some(slot, values, changed, count);
    } else {
        fields_put_all(slot, values);
    }
}

static bool is_motion_alone(core *self, const throng_event *event) {
    int32_t first = 0;
    return event->kind == THRONG_EVENT_UPDATED && throng_changed_fields(self->client, &first, 1) == 0;
}

/*
 * Returns the next event, or nil. Most updates are of motion alone, which scripts need not see, so it passes over those
 * unless a step of prediction must be run first.
 */
static void poll_event(core *self, const argument *arguments, variant *result) {
    (void)arguments;
    throng_event event;
    do {
        self->has_step = false;
        if (throng_poll(self->client, &event) != 1) {
            return;
        }
        core_wake(self, event.entity);
    } while (is_motion_alone(self, &event) && !core_fetch_step(self));
    gd_put_array(result, EVENT_ELEMENTS);
    gd_put_int(gd_element(result, AT_KIND), event.kind);
    gd_put_int(gd_element(result, AT_CODE), event.code);
    gd_put_int(gd_element(result, AT_ENTITY), event.entity);
    gd_put_int(gd_element(result, AT_NUMBER), event.number);
    gd_put_int(gd_element(result, AT_TICK), event.tick);
    gd_put_string(gd_element(result, AT_TEXT), event.kind == THRONG_EVENT_UPDATED ? "" : event.text);
    put_payload(gd_element(result, AT_PAYLOAD), self, &event);
    gd_put_int(gd_element(result, AT_AVATAR), throng_avatar(self->client));
}

static void avatar(core *self, const argument *arguments, variant *result) {
    (void)arguments;
    gd_put_int(result, throng_avatar(self->client));
}

static throng_entity entity_or_zero(core *self, int64_t id) {
    throng_entity entity = {0};
    throng_find_entity(self->client, id, &entity);
    return entity;
}

static void role(core *self, const argument *arguments, variant *result) {
    gd_put_int(result, entity_or_zero(self, arguments[0].whole).role);
}

static void updated_tick(core *self, const argument *arguments, variant *result) {
    gd_put_int(result, entity_or_zero(self, arguments[0].whole).updated_tick);
}

static void parent(core *self, const argument *arguments, variant *result) {
    gd_put_int(result, throng_parent(self->client, arguments[0].whole));
}

const method EVENT_METHODS[] = {
    {"update", "i", update},
    {"poll", "", poll_event},
    {"avatar", "", avatar},
    {"role", "l", role},
    {"updated_tick", "l", updated_tick},
    {"parent", "l", parent},
    {NULL, NULL, NULL},
};
