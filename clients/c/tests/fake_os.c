#include "fake_os.h"

#include "check.h"

#include <string.h>

enum { STREAM_READ_BYTES = 97 };

int64_t fake_now_us = 77 * SECOND;

static fake_socket sockets[FAKE_SOCKETS_MAX];
static int opened_count;

fake_socket *fake_socket_to(int port, bool is_stream) {
    for (fake_socket *each = sockets; each < sockets + FAKE_SOCKETS_MAX; each++) {
        if (each->is_open && each->peer.port == port && each->is_stream == is_stream) {
            return each;
        }
    }
    return NULL;
}

void fake_reset(void) {
    for (size_t i = 0; i < FAKE_SOCKETS_MAX; i++) {
        CHECK(!sockets[i].is_open);
        tg_queue_clear(&sockets[i].to_server);
    }
    fake_now_us = 77 * SECOND;
}

bool tg_os_start(void) {
    return true;
}

void tg_os_stop(void) {}

int64_t tg_os_now_us(void) {
    return fake_now_us;
}

bool tg_os_parse_ip(const char *ip, address *parsed) {
    *parsed = (address){.ip = {127, 0, 0, 1}};
    return strcmp(ip, "127.0.0.1") == 0;
}

os_socket tg_os_open(const address *peer, bool is_stream) {
    for (int tries = 0; tries < FAKE_SOCKETS_MAX; tries++) {
        fake_socket *next = &sockets[++opened_count % FAKE_SOCKETS_MAX];
        if (!next->is_open) {
            tg_queue_clear(&next->to_server);
            *next = (fake_socket){.is_open = true, .is_stream = is_stream, .peer = *peer, .serial = opened_count};
            return next - sockets;
        }
    }
    return NO_SOCKET;
}

/* Keeps what the client sent, so that a test can still read it. */
void tg_os_close(os_socket socket) {
    CHECK(sockets[socket].is_open);
    sockets[socket].is_open = false;
    tg_queue_clear(&sockets[socket].to_client);
}

int tg_os_send(os_socket socket, const uint8_t *bytes, size_t length) {
    CHECK(sockets[socket].is_open && (sockets[socket].is_stream || length <= 1232));
    if (sockets[socket].send_failure) {
        return sockets[socket].send_failure;
    }
    message_buffer *sent = tg_message_create(0, bytes, length);
    if (!sent) {
        return OS_WAIT;
    }
    tg_queue_add(&sockets[socket].to_server, sent);
    return (int)length;
}

int tg_os_receive(os_socket socket, uint8_t *bytes, size_t capacity, int64_t *age_us) {
    fake_socket *self = &sockets[socket];
    CHECK(self->is_open && capacity > 0);
    const message_buffer *first = self->to_client.first;
    *age_us = self->age_us;
    if (self->is_broken) {
        return OS_FAILED;
    }
    if (!first) {
        int failure = self->failure ? self->failure : OS_WAIT;
        self->failure = 0;
        return self->has_ended ? 0 : failure;
    }
    int64_t room = self->is_stream ? min64((int64_t)capacity, STREAM_READ_BYTES) : (int64_t)capacity;
    size_t length = (size_t)min64(room, (int64_t)(first->length - self->read_bytes));
    memcpy(bytes, first->bytes + self->read_bytes, length);
    self->read_bytes += length;
    if (!self->is_stream || self->read_bytes == first->length) {
        free(tg_queue_take(&self->to_client));
        self->read_bytes = 0;
    }
    return (int)length;
}
