/* The public calls that make a client, connect it, and send. */
#include "client.h"

#include <sodium.h>

enum { RETRIES_DEFAULT = 8 };

int32_t throng_version(void) {
    return THRONG_VERSION;
}

int32_t throng_create(throng_client **client) {
    if (!client) {
        return THRONG_ERROR_ARGUMENT;
    }
    if (sodium_init() < 0 || !tg_os_start()) {
        return THRONG_ERROR_SYSTEM;
    }
    throng_client *self = calloc(1, sizeof *self);
    lock *mutex = self ? tg_lock_create() : NULL;
    if (!mutex) {
        free(self);
        tg_os_stop();
        return THRONG_ERROR_MEMORY;
    }
    self->lock = mutex;
    self->options.client_version = 1;
    self->retries_max = RETRIES_DEFAULT;
    *client = self;
    return THRONG_OK;
}

void throng_destroy(throng_client *client) {
    if (client) {
        tg_handoff_destroy(client->handoff);
        tg_mirror_destroy(client->mirror);
        tg_lock_destroy(client->lock);
        tg_requirements_clear(&client->requirements);
        if (client->account_number != 0) {
            tg_file_unlock(client->account_lock);
        }
        free(client->polled_message);
        free(client);
        tg_os_stop();
    }
}

int32_t throng_set_option(throng_client *client, int32_t option, int32_t value) {
    if (client && option == THRONG_OPTION_VERSION && value >= 1) {
        client->options.client_version = (uint32_t)value;
    } else if (client && option == THRONG_OPTION_TRANSPORT && value >= 0 && value <= THRONG_TRANSPORT_TCP) {
        client->options.transport = value;
    } else if (client && option == THRONG_OPTION_RETRIES && value >= 0) {
        client->retries_max = value;
    } else {
        return THRONG_ERROR_ARGUMENT;
    }
    return THRONG_OK;
}

int32_t throng_set_via(throng_client *client, const char *ip, int32_t port) {
    address via = {0};
    if (!client || (ip && (port < 1 || port > UINT16_MAX || !tg_os_parse_ip(ip, &via)))) {
        return THRONG_ERROR_ARGUMENT;
    }
    via.port = (uint16_t)port;
    client->options.has_via = ip != NULL;
    client->options.via = via;
    return THRONG_OK;
}

/* Refuses a token that was used before, because a second attempt would repeat nonces under the token's key. */
static int32_t start_attempt(throng_client *self, const connect_token *token) {
    uint8_t fingerprint[FINGERPRINT_BYTES];
    crypto_generichash(fingerprint, sizeof fingerprint, token->send_key.secret, KEY_BYTES, NULL, 0);
    for (size_t i = 0; i < self->token_count && i < USED_TOKENS_MAX; i++) {
        if (memcmp(self->used_tokens[i], fingerprint, sizeof fingerprint) == 0) {
            return THRONG_ERROR_USED_TOKEN;
        }
    }
    handoff_client *created = tg_handoff_create(token, &self->options);
    if (!created) {
        return THRONG_ERROR_MEMORY;
    }
    memcpy(self->used_tokens[self->token_count++ % USED_TOKENS_MAX], fingerprint, sizeof fingerprint);
    tg_handoff_flush(created);
    tg_lock(self->lock);
    self->handoff = created;
    tg_unlock(self->lock);
    self->phase = PHASE_CONNECTING;
    self->reason.code = 0;
    return THRONG_OK;
}

int32_t throng_connect(throng_client *client, const uint8_t *bytes, int32_t length) {
    if (!client || !bytes) {
        return THRONG_ERROR_ARGUMENT;
    }
    if (client->phase >= PHASE_CONNECTING) {
        return THRONG_ERROR_STATE;
    }
    connect_token token;
    bool is_token = tg_token_read(&token, bytes, (size_t)length);
    int32_t result = is_token ? start_attempt(client, &token) : THRONG_ERROR_BAD_TOKEN;
    sodium_memzero(&token, sizeof token);
    return result;
}

/* Ends an attempt that has no connection yet. The next poll reports the end like any other. */
static void end_before_connecting(throng_client *self, int32_t code) {
    self->phase = PHASE_CONNECTING;
    self->reason = tg_reason(code, "");
}

int32_t throng_no_token(throng_client *client) {
    if (!client || client->phase >= PHASE_CONNECTING) {
        return client ? THRONG_ERROR_STATE : THRONG_ERROR_ARGUMENT;
    }
    end_before_connecting(client, THRONG_END_NO_TOKEN);
    return THRONG_OK;
}

int32_t throng_leave(throng_client *client) {
    if (!client || client->phase == PHASE_IDLE) {
        return client ? THRONG_ERROR_STATE : THRONG_ERROR_ARGUMENT;
    }
    client->is_leaving = true;
    if (client->handoff) {
        tg_lock(client->lock);
        tg_handoff_leave(client->handoff);
        tg_unlock(client->lock);
    } else {
        end_before_connecting(client, THRONG_END_LEFT);
    }
    return THRONG_OK;
}

int32_t throng_pump(throng_client *client) {
    if (!client) {
        return THRONG_ERROR_ARGUMENT;
    }
    tg_lock(client->lock);
    if (client->handoff) {
        tg_handoff_pump(client->handoff);
    }
    tg_unlock(client->lock);
    return THRONG_OK;
}

void tg_client_read_clock(throng_client *self) {
    if (self->phase != PHASE_CONNECTED) {
        return;
    }
    tg_lock(self->lock);
    int64_t offset_us = self->handoff->snapshots_from->connection->channels.sent.clock.offset_us;
    tg_unlock(self->lock);
    tg_frame_clock_read(&self->clock, offset_us, tg_os_now_us());
    if (self->mirror) {
        self->mirror->clock.now_seconds = self->clock.server_seconds;
    }
}

int32_t throng_update(throng_client *client) {
    int32_t result = throng_pump(client);
    if (result == THRONG_OK) {
        client->round.has_begun = false;
        tg_client_flush_inputs(client);
        tg_client_read_clock(client);
    }
    return result;
}

static int32_t check_channel(const throng_client *self, int32_t channel_id) {
    if (!self || channel_id < 0 || channel_id >= WORLD_ORDERED) {
        return THRONG_ERROR_ARGUMENT;
    }
    return self->phase == PHASE_CONNECTED ? THRONG_OK : THRONG_ERROR_STATE;
}

int32_t throng_send(throng_client *client, int32_t channel_id, const uint8_t *bytes, int32_t length) {
    int32_t result = length == 0 || (bytes && length > 0) ? check_channel(client, channel_id) : THRONG_ERROR_ARGUMENT;
    if (result == THRONG_OK) {
        tg_lock(client->lock);
        result = tg_handoff_send(client->handoff, channel_id, bytes, (size_t)length);
        tg_unlock(client->lock);
    }
    return result;
}

int32_t tg_client_send_now(throng_client *self, int channel_id, const uint8_t *bytes, size_t length) {
    tg_lock(self->lock);
    int32_t result = tg_handoff_send(self->handoff, channel_id, bytes, length);
    tg_handoff_flush(self->handoff);
    tg_unlock(self->lock);
    return result;
}

int32_t throng_queued_bytes(throng_client *client, int32_t channel_id) {
    int32_t result = check_channel(client, channel_id);
    if (result == THRONG_OK) {
        tg_lock(client->lock);
        const channel *chan = client->handoff->send_to->connection->channels.by_id[channel_id];
        result = chan ? (int32_t)tg_sender_held_bytes(&chan->sender) : THRONG_ERROR_NOT_FOUND;
        tg_unlock(client->lock);
    }
    return result;
}
