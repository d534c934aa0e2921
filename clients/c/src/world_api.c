/* The public calls that read the mirror and act in the world. */
#include "client.h"

#include <math.h>

/* This limit is far beyond any real tick, but small enough that no pose overflows. */
#define TICK_MAX 0x1p60

/* Finds an entity for a public call. Returns null after setting `*result` to an error. */
static entity *look_up(const throng_client *self, int64_t id, bool has_valid_arguments, int32_t *result) {
    *result = check_mirror(self, has_valid_arguments);
    if (*result != THRONG_OK) {
        return NULL;
    }
    entity *found = tg_table_find(&self->mirror->view.visible, id);
    *result = found ? THRONG_OK : THRONG_ERROR_NOT_FOUND;
    return found;
}

static throng_entity describe(const entity *source) {
    return (throng_entity){source->id, source->updated_tick, source->role, source->type->name, source->values};
}

int32_t throng_set_timeline(throng_client *client, int32_t timeline) {
    if (!client || (timeline != THRONG_TIMELINE_INTERPOLATED && timeline != THRONG_TIMELINE_EXTRAPOLATED)) {
        return THRONG_ERROR_ARGUMENT;
    }
    client->timeline = timeline;
    if (client->mirror) {
        client->mirror->timeline.stated = timeline;
    }
    return THRONG_OK;
}

int32_t throng_entity_at(throng_client *client, int32_t index, throng_entity *described) {
    int32_t result = check_mirror(client, described != NULL);
    if (result != THRONG_OK) {
        return result;
    }
    if (index < 0 || (size_t)index >= client->mirror->view.visible.count) {
        return THRONG_ERROR_NOT_FOUND;
    }
    *described = describe(client->mirror->view.visible.by_id[index]);
    return THRONG_OK;
}

int32_t throng_find_entity(throng_client *client, int64_t id, throng_entity *described) {
    int32_t result = THRONG_OK;
    const entity *found = look_up(client, id, described != NULL, &result);
    if (found) {
        *described = describe(found);
    }
    return result;
}

int32_t throng_changed_fields(throng_client *client, int32_t *indices, int32_t capacity) {
    int32_t result = check_mirror(client, capacity == 0 || (indices && capacity > 0));
    if (result != THRONG_OK) {
        return result;
    }
    if (client->polled_kind != THRONG_EVENT_UPDATED) {
        return THRONG_ERROR_STATE;
    }
    return tg_field_set_list(&client->mirror->playback.polled_changes, indices, capacity);
}

int64_t throng_avatar(throng_client *client) {
    return client && client->mirror && client->mirror->view.avatar ? client->mirror->view.avatar->id : 0;
}

static full_pose extrapolated_pose(mirror *world, entity *source) {
    const entity *root = tg_chain_at(source, &world->view, LATEST_ATTACHMENT).root;
    if (source->role == THRONG_ROLE_OTHERS && (!root || root->role == THRONG_ROLE_OTHERS)) {
        tg_timeline_on_extrapolated_read(&world->timeline, world->clock.now_seconds);
    }
    tg_inputs_update_view(&world->inputs, &world->view);
    return tg_entity_extrapolate(source, &world->view);
}

static int32_t get_predicted_pose(const mirror *world, const entity *source, full_pose *pose) {
    const entity_view *view = &world->view;
    if (!has_predictor(&world->inputs) || (source != view->predicted_avatar && source != view->avatar)) {
        return THRONG_ERROR_STATE;
    }
    /* The game may still be shown an avatar that the player has lost, which inputs no longer move. */
    *pose = source == view->predicted_avatar ? world->inputs.predicted : tg_entity_latest(source, view);
    return THRONG_OK;
}

static int32_t get_full_pose(throng_client *client, int64_t id, int32_t which, full_pose *pose) {
    int32_t result = check_mirror(client, which >= 0 && which <= THRONG_POSE_PREDICTED);
    if (result != THRONG_OK) {
        return result;
    }
    mirror *world = client->mirror;
    if (world->view.departed && world->view.departed->id == id) {
        *pose = world->view.departed_pose;
        return THRONG_OK;
    }
    entity *found = tg_table_find(&world->view.visible, id);
    if (!found) {
        return THRONG_ERROR_NOT_FOUND;
    }
    if (which == THRONG_POSE_LATEST) {
        *pose = tg_entity_latest(found, &world->view);
    } else if (which == THRONG_POSE_INTERPOLATED) {
        tg_timeline_on_interpolated_read(&world->timeline);
        *pose = tg_entity_interpolate(found, &world->view);
    } else if (which == THRONG_POSE_EXTRAPOLATED) {
        *pose = extrapolated_pose(world, found);
    } else {
        return get_predicted_pose(world, found, pose);
    }
    return THRONG_OK;
}

int32_t throng_get_pose(throng_client *client, int64_t id, int32_t which, throng_pose *pose) {
    full_pose found = {0};
    int32_t result = pose ? get_full_pose(client, id, which, &found) : THRONG_ERROR_ARGUMENT;
    if (result == THRONG_OK) {
        *pose = public_pose(found);
    }
    return result;
}

int32_t throng_get_orientation(throng_client *client, int64_t id, int32_t which, throng_orientation *orientation) {
    full_pose found = {0};
    int32_t result = orientation ? get_full_pose(client, id, which, &found) : THRONG_ERROR_ARGUMENT;
    if (result == THRONG_OK) {
        *orientation = tg_pose_orientation(&found);
    }
    return result;
}

int64_t throng_parent(throng_client *client, int64_t id) {
    int32_t result = THRONG_OK;
    const entity *found = look_up(client, id, true, &result);
    if (!found) {
        return result;
    }
    const mirror *world = client->mirror;
    bool is_past = tg_timeline_is_interpolated(&world->timeline);
    double tick = is_past ? tg_interpolated_pose_tick(&world->clock) : LATEST_ATTACHMENT;
    int64_t parent_id = tg_attachment_at(&found->attachments, tick).parent_id;
    return tg_table_find(&world->view.visible, parent_id) ? parent_id : 0;
}

int32_t throng_estimate(throng_client *client, int64_t id, double tick, throng_pose *pose) {
    int32_t result = THRONG_OK;
    const entity *found = look_up(client, id, pose && fabs(tick) <= TICK_MAX, &result);
    if (found) {
        /* A game that rewinds its own physics needs the motion to predict from, and not the motion to draw. */
        const mirror *world = client->mirror;
        bool is_reconciled_pose = found == world->view.predicted_avatar && tick == world->inputs.applied.tick;
        *pose = public_pose(is_reconciled_pose ? world->inputs.applied.pose
                                               : tg_entity_estimate(found, &world->view, tick));
    }
    return result;
}

int32_t throng_anticipate(throng_client *client, int64_t id, double x, double y, double z, double speed) {
    int32_t result = THRONG_OK;
    entity *found = look_up(client, id, is_finite(fabs(x) + fabs(y) + fabs(z) + speed) && speed > 0, &result);
    if (found) {
        tg_entity_anticipate(found, &client->mirror->view, (vec3){x, y, z}, speed);
    }
    return result;
}

/* ---- Requests ---- */

int32_t throng_begin_request_at(throng_client *client, int32_t index, throng_values **values) {
    int32_t result = check_mirror(client, values != NULL);
    if (result != THRONG_OK) {
        return result;
    }
    mirror *world = client->mirror;
    if (index < 0 || (size_t)index >= world->schema.requests.count) {
        return THRONG_ERROR_NOT_FOUND;
    }
    const schema_entry *entry = &world->schema.requests.entries[index];
    throng_values *draft = tg_values_create(&entry->layout);
    if (!draft) {
        return THRONG_ERROR_MEMORY;
    }
    free(world->draft);
    world->draft_entry = entry;
    *values = world->draft = draft;
    return THRONG_OK;
}

int32_t throng_begin_request(throng_client *client, const char *name, throng_values **values) {
    return name ? throng_begin_request_at(client, throng_schema_find(client, THRONG_SECTION_REQUESTS, name), values)
                : THRONG_ERROR_ARGUMENT;
}

int64_t throng_send_request(throng_client *client) {
    int32_t result = check_mirror(client, true);
    if (result != THRONG_OK) {
        return result;
    }
    mirror *world = client->mirror;
    if (!world->draft_entry || world->pending_count == PENDING_REQUESTS_MAX) {
        return world->draft_entry ? THRONG_ERROR_FULL : THRONG_ERROR_STATE;
    }
    uint8_t message[FRAGMENT_BYTES_MAX] = {MESSAGE_REQUEST};
    bit_writer out = {.bytes = message, .capacity_bytes = sizeof message, .position = 8};
    tg_write_golomb(&out, world->request_count, 4);
    tg_write_golomb(&out, world->draft_entry - world->schema.requests.entries, 2);
    tg_values_write(world->draft, &out);
    result = tg_client_send_now(client, WORLD_ORDERED, message, written_bytes(&out));
    if (result != THRONG_OK) {
        return result;
    }
    world->pending[world->pending_count++] = (pending_request){world->request_count, world->draft_entry};
    world->draft_entry = NULL;
    return world->request_count++;
}
