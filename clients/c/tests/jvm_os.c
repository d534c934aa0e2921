/*
 * The clock and sockets of the Java test kit's simulated server, which its scenarios link in place of os.c. Each call
 * goes to the JVM, which knows whose turn it is. A socket's number is its peer's port, and there is no TCP.
 */
#include "os/os.h"

typedef int64_t (*clock_function)(void);
typedef void (*send_function)(int port, const uint8_t *bytes, size_t length);
typedef int (*receive_function)(int port, uint8_t *bytes, size_t capacity, int64_t *age_us);

void jvm_os_attach(clock_function now_us, send_function send, receive_function receive);

static clock_function jvm_now_us;
static send_function jvm_send;
static receive_function jvm_receive;

void jvm_os_attach(clock_function now_us, send_function send, receive_function receive) {
    jvm_now_us = now_us;
    jvm_send = send;
    jvm_receive = receive;
}

bool tg_os_start(void) {
    return true;
}

void tg_os_stop(void) {}

int64_t tg_os_now_us(void) {
    return jvm_now_us();
}

bool tg_os_parse_ip(const char *ip, address *parsed) {
    (void)ip;
    (void)parsed;
    return false;
}

os_socket tg_os_open(const address *peer, bool is_stream) {
    return is_stream ? NO_SOCKET : peer->port;
}

void tg_os_close(os_socket socket) {
    (void)socket;
}

int tg_os_send(os_socket socket, const uint8_t *bytes, size_t length) {
    jvm_send((int)socket, bytes, length);
    return (int)length;
}

int tg_os_receive(os_socket socket, uint8_t *bytes, size_t capacity, int64_t *age_us) {
    return jvm_receive((int)socket, bytes, capacity, age_us);
}
