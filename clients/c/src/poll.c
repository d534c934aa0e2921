/* Turns incoming messages into events, one at a time, and decides whether to retry after a disconnect. */
#include "client.h"

#include <sodium.h>

#define BACKOFF_FIRST_US (500 * MILLISECOND)
#define STABLE_US (10 * SECOND)

enum { BACKOFF_DOUBLINGS_MAX = 5 };

void tg_client_fail(throng_client *self, disconnect_reason reason) {
    self->is_broken = true;
    tg_lock(self->lock);
    tg_handoff_abort(self->handoff, reason);
    tg_unlock(self->lock);
}

static void fail_on_error(throng_client *self, read_result result) {
    if (result != READ_OK) {
        const char *mismatch = "what the server sent does not fit its schema";
        tg_client_fail(self, tg_reason_for_fault(result == READ_NO_MEMORY ? TG_OUT_OF_MEMORY : mismatch));
    }
}

static void on_schema(throng_client *self, bit_reader *in, throng_event *event) {
    if (tg_read_bits(in, 8) != SCHEMA_VERSION) {
        tg_client_fail(self,
                       tg_reason(THRONG_END_UPDATE_REQUIRED, "the server replicates in a way that is not known here"));
        return;
    }
    fail_on_error(self, tg_mirror_create(&self->mirror, in));
    if (!self->mirror) {
        return;
    }
    mismatch_text mismatch;
    if (!tg_requirements_are_met(&self->requirements, &self->mirror->schema, &mismatch)) {
        tg_mirror_destroy(self->mirror);
        self->mirror = NULL;
        tg_client_fail(self, tg_reason(THRONG_END_WRONG_SCHEMA, mismatch.bytes));
        return;
    }
    self->mirror->inputs.predictor = self->predictor;
    self->mirror->timeline.stated = self->timeline;
    self->mirror->clock.now_seconds = self->clock.server_seconds;
    int32_t sent = tg_client_send_now(self, WORLD_ORDERED, (const uint8_t[]){MESSAGE_READY, 0}, 2);
    if (sent != THRONG_OK && sent != THRONG_ERROR_STATE) {
        fail_on_error(self, sent == THRONG_ERROR_MEMORY ? READ_NO_MEMORY : READ_MALFORMED);
    }
    event->kind = THRONG_EVENT_WORLD;
}

/*
 * Ignores anything that precedes the schema, because an unreliable event or a snapshot can overtake it. Ignores unknown
 * kinds of message too, because a later release may add some.
 */
static void on_world_message(throng_client *self, const message_buffer *message, throng_event *event) {
    bit_reader in = bit_reader_of(message->bytes, message->length);
    if (message->tag == TAG_SNAPSHOT) {
        if (self->mirror) {
            tg_mirror_on_snapshot(self->mirror, &in, tg_frame_clock_seconds_at(&self->clock, message->stamp));
        }
        return;
    }
    int kind = (int)tg_read_bits(&in, 8);
    if (in.failed) {
        fail_on_error(self, READ_MALFORMED);
    } else if (self->mirror) {
        tg_mirror_on_message(self->mirror, kind, message->tag == WORLD_ORDERED, &in);
    } else if (kind == MESSAGE_SCHEMA) {
        on_schema(self, &in, event);
    }
}

static void on_message(throng_client *self, const message_buffer *message, throng_event *event) {
    if (message->tag == TAG_CONNECTED) {
        self->phase = PHASE_CONNECTED;
        self->connected_us = tg_os_now_us();
        tg_client_read_clock(self);
        event->kind = THRONG_EVENT_CONNECTED;
        event->code = (int32_t)message->stamp;
    } else if (message->tag == TAG_HANDED_OFF) {
        event->kind = THRONG_EVENT_CROSSED;
    } else if (message->tag < WORLD_ORDERED) {
        event->kind = THRONG_EVENT_MESSAGE;
        event->code = message->tag;
        event->bytes = message->bytes;
        event->length = (int64_t)message->length;
    } else if (!self->is_broken) {
        on_world_message(self, message, event);
    }
}

static void begin_round(throng_client *self) {
    self->round = (poll_round){.has_begun = true};
    if (self->handoff) {
        tg_lock(self->lock);
        self->round.last_message = self->handoff->incoming.last;
        self->round.pumped_us = self->handoff->pumped_us;
        tg_unlock(self->lock);
    }
}

/*
 * Takes the round's next message. If there is none, returns false, and copies the disconnect reason if the session has
 * ended and no message waits. So the game gets every message before it hears of the end.
 */
static bool take_message(throng_client *self) {
    free(self->polled_message);
    tg_lock(self->lock);
    self->polled_message = self->handoff && self->round.last_message ? tg_queue_take(&self->handoff->incoming) : NULL;
    if (self->polled_message == self->round.last_message) {
        self->round.last_message = NULL;
    }
    if (!self->polled_message && self->handoff && !self->handoff->incoming.first &&
        tg_handoff_has_ended(self->handoff)) {
        self->reason = self->handoff->reason;
    }
    if (self->handoff && self->mirror) {
        self->mirror->pumped_us = self->handoff->pumped_us;
    }
    tg_unlock(self->lock);
    return self->polled_message != NULL;
}

static bool poll_mirror(throng_client *self, throng_event *event) {
    if (!self->mirror) {
        return false;
    }
    bool has_event = tg_mirror_poll(self->mirror, event);
    if (!self->is_broken) {
        fail_on_error(self, self->mirror->failure);
    }
    return has_event;
}

/* Polls the mirror once it has been given all the messages of the round, which is when its waits may run out. */
static bool poll_caught_up_mirror(throng_client *self, throng_event *event) {
    if (self->mirror) {
        self->mirror->caught_up_us = self->round.pumped_us;
        self->mirror->is_connection_ended = self->reason.code != 0;
    }
    return poll_mirror(self, event);
}

static bool is_worth_retrying(int32_t code) {
    switch (code) {
    case THRONG_END_TIMED_OUT:
    case THRONG_END_CONNECTION_LOST:
    case THRONG_END_SHUTDOWN:
    case THRONG_END_OVERLOADED:
    case THRONG_END_SERVER_FULL:
    case THRONG_END_TOKEN_REFUSED:
    case THRONG_END_NO_ANSWER:
    case THRONG_END_NO_TOKEN:
        return true;
    default:
        return false;
    }
}

/* The backoff is random, so that players who lost the same server do not all reconnect at once. */
static void schedule_retry(throng_client *self) {
    int64_t now_us = tg_os_now_us();
    if (self->phase == PHASE_CONNECTED && now_us - self->connected_us >= STABLE_US) {
        self->retry_count = 0;
    }
    bool retries = !self->is_leaving && is_worth_retrying(self->reason.code) && self->retry_count < self->retries_max;
    int64_t backoff_max_us = BACKOFF_FIRST_US << min64(self->retry_count, BACKOFF_DOUBLINGS_MAX);
    self->retry_us = now_us + backoff_max_us / 2 + randombytes_uniform((uint32_t)(backoff_max_us / 2));
    self->retry_count = retries ? self->retry_count + 1 : 0;
    self->phase = retries ? PHASE_BACKOFF : PHASE_IDLE;
}

static void report_ended(throng_client *self, throng_event *event) {
    tg_lock(self->lock);
    tg_handoff_destroy(self->handoff);
    self->handoff = NULL;
    tg_unlock(self->lock);
    tg_mirror_destroy(self->mirror);
    self->mirror = NULL;
    self->clock = (frame_clock){0};
    schedule_retry(self);
    self->is_leaving = false;
    self->is_broken = false;
    event->kind = THRONG_EVENT_ENDED;
    event->code = self->reason.code;
    self->polled_reason = self->reason;
    event->text = self->reason.text[0] ? self->polled_reason.text : throng_code_text(self->reason.code);
    event->number = self->phase == PHASE_BACKOFF;
}

static void find_next_event(throng_client *client, throng_event *event) {
    while (!event->kind && !poll_mirror(client, event) && take_message(client)) {
        on_message(client, client->polled_message, event);
    }
    if (event->kind || poll_caught_up_mirror(client, event)) {
        return;
    }
    if (client->phase >= PHASE_CONNECTING && client->reason.code) {
        report_ended(client, event);
    } else if (client->phase == PHASE_BACKOFF && tg_os_now_us() >= client->retry_us) {
        client->phase = PHASE_WANTS_TOKEN;
        event->kind = THRONG_EVENT_TOKEN_WANTED;
    }
}

int32_t throng_poll(throng_client *client, throng_event *event) {
    if (!client || !event) {
        return THRONG_ERROR_ARGUMENT;
    }
    if (client->mirror) {
        tg_inputs_abandon_step(&client->mirror->inputs, &client->mirror->view);
    }
    if (!client->round.has_begun) {
        begin_round(client);
    }
    *event = (throng_event){.text = ""};
    find_next_event(client, event);
    client->round.has_begun = event->kind != 0;
    client->polled_kind = event->kind;
    return event->kind != 0;
}
