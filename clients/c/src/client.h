/*
 * The struct behind the public handle. The handoff client, and all that it owns, is shared with whichever thread pumps,
 * so it is used only under the lock. The rest belongs to the game's thread. Received messages wait in the handoff
 * client's incoming queue until the game's thread polls.
 */
#pragma once

#include "frame_clock.h"
#include "net/handoff_client.h"
#include "os/file_lock.h"
#include "os/lock.h"
#include "world/mirror.h"
#include "world/requirements.h"

enum { USED_TOKENS_MAX = 256, FINGERPRINT_BYTES = 16 };

/* The client's state as the game knows it. It lags behind the connection's state until the game polls. */
typedef enum { PHASE_IDLE, PHASE_BACKOFF, PHASE_WANTS_TOKEN, PHASE_CONNECTING, PHASE_CONNECTED } client_phase;

/*
 * A round is the polls up to one that returns 0, or up to an update. It takes only the messages that had arrived at its
 * first poll, so that it ends even if another thread pumps them faster than the game handles them.
 */
typedef struct poll_round {
    bool has_begun;
    const message_buffer *last_message; /* Null once the round has taken all its messages */
    int64_t pumped_us;                  /* When the sockets had last been read */
} poll_round;

struct throng_client {
    lock *lock;
    handoff_client *handoff; /* Only the game's thread changes this pointer */

    connect_options options;
    int32_t retries_max;
    predictor predictor;
    int32_t timeline; /* The THRONG_TIMELINE_* that the game has stated, or 0 */
    requirement_set requirements;
    int32_t account_number; /* 0 until the game claims one */
    file_lock account_lock;

    client_phase phase;
    bool is_leaving;
    bool is_broken; /* A world message was malformed, so later ones are ignored */
    int32_t retry_count;
    int64_t retry_us;
    int64_t connected_us;
    disconnect_reason reason; /* Set when the attempt has ended, for the next poll to report */

    frame_clock clock;
    mirror *mirror;
    poll_round round;
    int32_t polled_kind;            /* The kind of the latest poll's event, or 0 */
    message_buffer *polled_message; /* Kept because the latest event points into it */
    disconnect_reason polled_reason;

    size_t token_count;
    uint8_t used_tokens[USED_TOKENS_MAX][FINGERPRINT_BYTES];
};

/* Returns the error for a public call that needs the mirror, or THRONG_OK. */
static inline int32_t check_mirror(const throng_client *self, bool has_valid_arguments) {
    if (!self || !has_valid_arguments) {
        return THRONG_ERROR_ARGUMENT;
    }
    return self->mirror ? THRONG_OK : THRONG_ERROR_STATE;
}

/* These functions take the lock themselves, so the caller must not hold it. */
int32_t tg_client_send_now(throng_client *self, int channel_id, const uint8_t *bytes, size_t length);
void tg_client_read_clock(throng_client *self);

/* Ends the connection, and ignores the world's messages that have yet to be polled. */
void tg_client_fail(throng_client *self, disconnect_reason reason);

/* Sends a message of inputs, if the game has given any since the last one. */
void tg_client_flush_inputs(throng_client *self);
