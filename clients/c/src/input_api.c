/* The public calls that send inputs and predict the avatar. */
#include "client.h"

throng_values *throng_input(throng_client *client) {
    return client && client->mirror ? client->mirror->inputs.next : NULL;
}

int32_t throng_input_due(throng_client *client) {
    return client && client->mirror && tg_inputs_is_due(&client->mirror->inputs, &client->mirror->clock);
}

void tg_client_flush_inputs(throng_client *self) {
    mirror *world = self->mirror;
    if (!world || world->inputs.written_count == world->inputs.sent_count) {
        return;
    }
    uint8_t message[INPUTS_MESSAGE_BYTES_MAX] = {MESSAGE_INPUTS};
    bit_writer out = {.bytes = message, .capacity_bytes = sizeof message, .position = 8};
    tg_inputs_write(&world->inputs, world->schema.quant.tick_rate, &out);
    /* A failed send is treated like a lost packet, because the next message repeats these inputs. */
    (void)tg_client_send_now(self, WORLD_UNRELIABLE, message, written_bytes(&out));
}

int64_t throng_send_input(throng_client *client) {
    int32_t result = check_mirror(client, true);
    if (result != THRONG_OK) {
        return result;
    }
    mirror *world = client->mirror;
    if (tg_inputs_add(&world->inputs, &world->view, tg_mirror_view_tick(world))) {
        tg_client_flush_inputs(client);
    }
    return world->inputs.sent_count;
}

static int32_t set_predictor(throng_client *client, predictor next) {
    if (!client) {
        return THRONG_ERROR_ARGUMENT;
    }
    client->predictor = next;
    if (client->mirror) {
        tg_inputs_abandon_step(&client->mirror->inputs, &client->mirror->view);
        client->mirror->inputs.predictor = client->predictor;
        tg_inputs_replay(&client->mirror->inputs, &client->mirror->view, NULL);
    }
    return THRONG_OK;
}

int32_t throng_predict_with(throng_client *client, throng_predictor apply, void *context) {
    int32_t mode = apply ? THRONG_PREDICT_POSE : THRONG_PREDICT_OFF;
    return set_predictor(client, (predictor){.mode = mode, .apply = apply, .context = context});
}

int32_t throng_predict_entity_with(throng_client *client, throng_entity_predictor apply, void *context) {
    int32_t mode = apply ? THRONG_PREDICT_ENTITY : THRONG_PREDICT_OFF;
    return set_predictor(client, (predictor){.mode = mode, .apply_to_entity = apply, .context = context});
}

int32_t throng_predict_by_steps(throng_client *client, int32_t mode) {
    if (mode < THRONG_PREDICT_OFF || mode > THRONG_PREDICT_ENTITY) {
        return THRONG_ERROR_ARGUMENT;
    }
    return set_predictor(client, (predictor){.mode = mode});
}

int32_t throng_next_step(throng_client *client, throng_step *step) {
    if (!client || !step) {
        return THRONG_ERROR_ARGUMENT;
    }
    return client->mirror && tg_inputs_next_step(&client->mirror->inputs, &client->mirror->view, step);
}

int32_t throng_finish_step(throng_client *client, const throng_step *step) {
    int32_t result = check_mirror(client, step != NULL);
    if (result != THRONG_OK) {
        return result;
    }
    return tg_inputs_finish_step(&client->mirror->inputs, &client->mirror->view, step) ? THRONG_OK : THRONG_ERROR_STATE;
}

const throng_values *throng_predicted_fields(throng_client *client) {
    const entity *avatar = client && client->mirror ? client->mirror->view.predicted_avatar : NULL;
    return avatar && client->predictor.mode == THRONG_PREDICT_ENTITY ? avatar->predicted_values : NULL;
}

int32_t throng_mark_jump(throng_client *client) {
    int32_t result = check_mirror(client, true);
    if (result != THRONG_OK) {
        return result;
    }
    if (!client->mirror->inputs.is_step_open) {
        return THRONG_ERROR_STATE;
    }
    client->mirror->inputs.has_step_jumped = true;
    return THRONG_OK;
}
