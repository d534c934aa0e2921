/* A server that does only what the test tells it, on the fake network. */
#pragma once

#include "check.h"
#include "doc_examples.h"
#include "fake_os.h"
#include "net/packet.h"
#include "net/packet_frames.h"

typedef struct fake_server {
    int port;
    bool is_stream;
    fake_socket *socket; /* The socket last used. What the client sent on it can be read even after it closes. */
    packet_key from_client;
    packet_key to_client;
    blob token;
    uint64_t sequence;
    uint64_t acked_sequence; /* The sequence that this server's packets ack */
    uint64_t fragment_counts[CHANNELS_MAX];
    int64_t time_us; /* The server's clock minus the fake clock */

    /* What the server has received. A test may clear these. */
    int type_counts[16];
    uint64_t received_sequence;
    blob received_bodies[16];
    message_queue received_messages; /* Unreliable and single-fragment messages, each tagged with its channel */
} fake_server;

/* The client of the test that is running, and its latest event. */
extern throng_client *client;
extern throng_event event;

void begin_test(void);
void end_test(void);

/* Makes a server that lasts until the test ends. Its token has its own keys, and a time-out of 15 s. */
fake_server *new_server(int port);

void server_send_raw(fake_server *self, blob bytes);
blob server_seal(const fake_server *self, int type, uint64_t sequence, blob body);
void server_send(fake_server *self, int type, blob body);
void server_send_frames(fake_server *self, blob frames);
void server_send_reliable(fake_server *self, int channel_id, blob message);
void server_send_snapshot(fake_server *self, blob snapshot);
void server_challenge(fake_server *self);

/* Completes the handshake. The welcome lists the default and world channels, and a server time of five seconds. */
void server_admit(fake_server *self);

void server_receive(fake_server *self);
void server_ack_all(fake_server *self);

/* Takes the next message that the server received, and returns whether it is the given one. */
bool server_got(fake_server *self, int channel_id, blob message);

/* Advances the fake clock, and updates the client every 10 ms. */
void pass(int64_t duration_us);

/* Updates, and returns the next event's kind, or 0. */
int32_t next_event(void);
void skip_events(void);

/* Advances time until the next event, which must be THRONG_EVENT_ENDED. */
void expect_disconnect(int32_t code, bool retries);

fake_server *connected_server(void);

/* Connects, and sends a schema. */
fake_server *server_with_schema(blob schema);

/*
 * Connects, and sends the documented schema and, if `has_entities`, the documented first snapshot. The server's clock
 * is at that snapshot's tick.
 */
fake_server *world_server(bool has_entities);
