#include "fake_server.h"

#include <sodium.h>

enum { FAKE_SERVERS_MAX = 16 };

throng_client *client;
throng_event event;

static fake_server fake_servers[FAKE_SERVERS_MAX];
static size_t server_count;

void begin_test(void) {
    CHECK(throng_create(&client) == THRONG_OK);
}

void end_test(void) {
    throng_destroy(client);
    for (; server_count > 0; server_count--) {
        tg_queue_clear(&fake_servers[server_count - 1].received_messages);
    }
    fake_reset();
}

static writer writer_on(blob *target) {
    return (writer){target->bytes, sizeof target->bytes, target->length};
}

fake_server *new_server(int port) {
    CHECK(server_count < FAKE_SERVERS_MAX);
    fake_server *self = &fake_servers[server_count++];
    *self = (fake_server){.port = port, .token = {.length = THRONG_TOKEN_BYTES}};
    memset(self->from_client.secret, (int)server_count, KEY_BYTES);
    memset(self->to_client.secret, 0x80 + (int)server_count, KEY_BYTES);
    memcpy(self->token.bytes, NETCODE_VERSION, sizeof NETCODE_VERSION);
    writer connection_data = {self->token.bytes, THRONG_TOKEN_BYTES, 13 + 3 * 8 + 24 + 1024};
    blob start = hex("0f00000001000000017f000001");
    write_bytes(&connection_data, start.bytes, start.length);
    write_number(&connection_data, (uint64_t)port, 2);
    write_bytes(&connection_data, self->from_client.secret, KEY_BYTES);
    write_bytes(&connection_data, self->to_client.secret, KEY_BYTES);
    return self;
}

static fake_socket *socket_of(fake_server *self) {
    fake_socket *open = fake_socket_to(self->port, self->is_stream);
    self->socket = open ? open : self->socket;
    return open;
}

void server_send_raw(fake_server *self, blob bytes) {
    if (socket_of(self) && (bytes.length > 0 || !self->is_stream)) {
        tg_queue_add(&self->socket->to_client, tg_message_create(0, bytes.bytes, bytes.length));
    }
}

blob server_seal(const fake_server *self, int type, uint64_t sequence, blob body) {
    blob sealed = {0};
    packet plain = {.type = type, .sequence = sequence, .body = reader_of(body.bytes, body.length)};
    sealed.length = tg_packet_seal(&self->to_client, &plain, sealed.bytes);
    uint8_t length[] = {(uint8_t)sealed.length, (uint8_t)(sealed.length >> 8)};
    return self->is_stream ? joined(blob_of(length, 2), sealed) : sealed;
}

void server_send(fake_server *self, int type, blob body) {
    server_send_raw(self, server_seal(self, type, self->sequence++, body));
}

void server_send_frames(fake_server *self, blob frames) {
    blob body = {0};
    writer out = writer_on(&body);
    write_varint(&out, self->acked_sequence);
    write_varint(&out, 0);
    write_bytes(&out, "\x04\xff\xff\xff\xff", 5);
    write_number(&out, (uint64_t)(fake_now_us + self->time_us), 4);
    body.length = out.length;
    server_send(self, PACKET_DATA, joined(body, frames));
}

void server_send_reliable(fake_server *self, int channel_id, blob message) {
    size_t start = 0;
    do {
        size_t length = (size_t)min64(FRAGMENT_BYTES_MAX, (int64_t)(message.length - start));
        int end_kind = start == 0 ? FRAME_WHOLE : FRAME_LAST;
        blob frame = {0};
        writer out = writer_on(&frame);
        write_frame_start(&out, start + length < message.length ? FRAME_MORE : end_kind, channel_id);
        write_varint(&out, self->fragment_counts[channel_id]++);
        write_varint(&out, length);
        write_bytes(&out, message.bytes + start, length);
        frame.length = out.length;
        server_send_frames(self, frame);
        start += length;
    } while (start < message.length);
}

void server_send_snapshot(fake_server *self, blob snapshot) {
    server_send_frames(self, joined(hex("a0"), snapshot));
}

void server_challenge(fake_server *self) {
    server_send_raw(self, server_seal(self, PACKET_CHALLENGE, UNCONNECTED_SEQUENCE, (blob){.length = 308}));
    throng_update(client);
}

void server_admit(fake_server *self) {
    server_challenge(self);
    self->time_us = 5 * SECOND - fake_now_us;
    server_send(self, PACKET_WELCOME,
                hex("010500400003000000"
                    "00001000404b4c0000000000"
                    "07000064010164020264030364040300"
                    "0e03960f00c8"));
    throng_update(client);
}

static void receive_frames(fake_server *self, reader in) {
    (void)read_varint(&in);
    (void)read_varint(&in);
    (void)read_bytes(&in, read_number(&in, 1));
    while (in.left > 0) {
        int start = (int)read_number(&in, 1);
        (void)(start / 32 == FRAME_UNRELIABLE ? 0 : read_varint(&in));
        size_t length = start / 32 == FRAME_WINDOW ? 0 : (size_t)read_varint(&in);
        const uint8_t *bytes = read_bytes(&in, length);
        CHECK(!in.failed);
        if (start / 32 <= FRAME_WHOLE) {
            tg_queue_add(&self->received_messages, tg_message_create(start % 32, bytes, length));
        }
    }
}

/* Decrypts with libsodium directly, so that the library's encryption is checked by independent code. */
static void receive_packet(fake_server *self, reader in) {
    uint8_t prefix = (uint8_t)read_number(&in, 1);
    int type = prefix % 16;
    self->type_counts[type]++;
    if (type == 0) {
        return;
    }
    uint8_t nonce[12] = {0};
    read_into(&in, nonce + 4, prefix / 16U);
    uint64_t sequence = read_number(&(reader){.at = nonce + 4, .left = 8}, 8);
    CHECK(sequence > self->received_sequence || sequence == 0);
    self->received_sequence = sequence;
    uint8_t associated[13 + 8 + 1 + 4] = NETCODE_VERSION;
    associated[21] = prefix;
    size_t id_bytes = type >= PACKET_REASON ? 4 : 0;
    read_into(&in, associated + 22, id_bytes);
    blob *body = &self->received_bodies[type];
    CHECK(crypto_aead_chacha20poly1305_ietf_decrypt(body->bytes, NULL, NULL, in.at, in.left, associated, 22 + id_bytes,
                                                    nonce, self->from_client.secret) == 0);
    body->length = in.left - 16;
    if (type == PACKET_DATA) {
        receive_frames(self, reader_of(body->bytes, body->length));
    }
}

void server_receive(fake_server *self) {
    (void)socket_of(self);
    while (self->socket && self->socket->to_server.first) {
        message_buffer *sent = tg_queue_take(&self->socket->to_server);
        for (reader in = reader_of(sent->bytes, sent->length); in.left > 0;) {
            size_t length = self->is_stream ? (size_t)read_number(&in, 2) : in.left;
            receive_packet(self, reader_of(read_bytes(&in, length), length));
        }
        free(sent);
    }
}

void server_ack_all(fake_server *self) {
    server_receive(self);
    self->acked_sequence = self->received_sequence;
    server_send_frames(self, hex(""));
    throng_update(client);
}

bool server_got(fake_server *self, int channel_id, blob message) {
    server_receive(self);
    message_buffer *next = tg_queue_take(&self->received_messages);
    bool is_it = next && next->tag == channel_id && same(blob_of(next->bytes, next->length), message);
    free(next);
    return is_it;
}

void pass(int64_t duration_us) {
    for (int64_t end_us = fake_now_us + duration_us; fake_now_us < end_us;) {
        fake_now_us = min64(end_us, fake_now_us + 10 * MILLISECOND);
        throng_update(client);
    }
}

int32_t next_event(void) {
    throng_update(client);
    int32_t count = throng_poll(client, &event);
    CHECK(count == (event.kind != 0));
    return event.kind;
}

void skip_events(void) {
    while (next_event()) {
        CHECK(event.kind != THRONG_EVENT_ENDED);
    }
}

void expect_disconnect(int32_t code, bool retries) {
    for (int step = 0; !next_event(); step++) {
        CHECK(step < 2000);
        pass(10 * MILLISECOND);
    }
    CHECK(event.kind == THRONG_EVENT_ENDED);
    CHECK(event.code == code);
    CHECK(event.number == retries && event.text[0]);
}

fake_server *connected_server(void) {
    fake_server *self = new_server(1);
    CHECK(throng_connect(client, self->token.bytes, THRONG_TOKEN_BYTES) == THRONG_OK);
    self->is_stream = fake_socket_to(1, true) != NULL;
    server_admit(self);
    CHECK(next_event() == THRONG_EVENT_CONNECTED && event.code == 3);
    return self;
}

fake_server *server_with_schema(blob schema) {
    fake_server *self = connected_server();
    server_send_reliable(self, WORLD_ORDERED, schema);
    CHECK(next_event() == THRONG_EVENT_WORLD);
    CHECK(server_got(self, WORLD_ORDERED, example("ready")));
    server_ack_all(self);
    return self;
}

fake_server *world_server(bool has_entities) {
    fake_server *self = server_with_schema(example("schema"));
    if (has_entities) {
        server_send_snapshot(self, example("enters"));
        skip_events();
    }
    return self;
}
