/* The Linux and macOS part of os.c. */
#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

typedef int native_socket;

static int64_t read_clock_us(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * SECOND + now.tv_nsec / 1000;
}

#ifdef __APPLE__
enum { SEND_FLAGS = 0 };

/* socket takes no flags here, and SIGPIPE is turned off for the socket rather than for each send. */
static os_socket open_nonblocking(int family, int type) {
    int handle = socket(family, type, 0);
    int yes = 1;
    if (handle >= 0 && (fcntl(handle, F_SETFD, FD_CLOEXEC) == -1 || fcntl(handle, F_SETFL, O_NONBLOCK) == -1 ||
                        setsockopt(handle, SOL_SOCKET, SO_NOSIGPIPE, &yes, sizeof yes) != 0)) {
        close(handle);
        return NO_SOCKET;
    }
    return handle;
}
#else
enum { SEND_FLAGS = MSG_NOSIGNAL };

static os_socket open_nonblocking(int family, int type) {
    return socket(family, type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}
#endif

static int last_failure(native_socket handle) {
    (void)handle;
    if (errno == EAGAIN || errno == EINPROGRESS || errno == EINTR || errno == ENOBUFS) {
        return OS_WAIT;
    }
    return errno == ECONNREFUSED ? OS_REFUSED : OS_FAILED;
}

/*
 * Returns how long a datagram waited in the kernel, whose timestamp is by the wall clock. Without this, the wait for
 * the game's next update would count as network delay.
 */
static int64_t age_us_of(struct msghdr *message) {
    struct cmsghdr *header = CMSG_FIRSTHDR(message);
    if (!header || header->cmsg_level != SOL_SOCKET || header->cmsg_type != SCM_TIMESTAMP) {
        return 0;
    }
    struct timeval stamp;
    memcpy(&stamp, CMSG_DATA(header), sizeof stamp);
    return clamp64(read_clock_us(CLOCK_REALTIME) - (stamp.tv_sec * SECOND + stamp.tv_usec), 0, 60 * SECOND);
}

bool tg_os_start(void) {
    return true;
}

void tg_os_stop(void) {}

int64_t tg_os_now_us(void) {
    return read_clock_us(CLOCK_MONOTONIC);
}

void tg_os_close(os_socket socket) {
    close((int)socket);
}

int tg_os_send(os_socket socket, const uint8_t *bytes, size_t length) {
    ssize_t sent = send((int)socket, bytes, length, SEND_FLAGS);
    if (sent >= 0) {
        return (int)sent;
    }
    /* macOS says so while a TCP socket connects. To a receive, it says so only once the connection has failed. */
    return errno == ENOTCONN ? OS_WAIT : last_failure((int)socket);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the kernel writes to it through the iovec. */
int tg_os_receive(os_socket socket, uint8_t *bytes, size_t capacity, int64_t *age_us) {
    _Alignas(struct cmsghdr) uint8_t control[CMSG_SPACE(sizeof(struct timeval))];
    struct iovec part = {.iov_base = bytes, .iov_len = capacity};
    struct msghdr message = {
        .msg_iov = &part, .msg_iovlen = 1, .msg_control = control, .msg_controllen = sizeof control};
    ssize_t received = recvmsg((int)socket, &message, 0);
    if (received < 0) {
        return last_failure((int)socket);
    }
    *age_us = age_us_of(&message);
    return (int)received;
}
