/*
 * Scenarios against real servers, which CClientIT starts. Each waits for what it needs, however long that takes.
 *
 *     throng_live channels|loading TOKEN_FILE [RELAY_PORT]
 *     throng_live crossing TOKEN_FILE COUNT
 */
#include "change_checker.h"
#include "check.h"
#include "throng.h"

#include <stdatomic.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
#define WAIT_A_FRAME() Sleep(5)
#else
#include <time.h>
#define WAIT_A_FRAME() nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL)
#include <pthread.h>
#endif

enum { MODES = 5, MESSAGE_COUNT = 700, UNRELIABLE_COUNT = 20, LONG_BYTES = 100000 };

static throng_client *client;
static throng_event event;
static change_checker *changes;
static int handoff_count;

/* Polls one event. If there is none, waits, updates and returns false. A disconnect fails the scenario. */
static bool poll_event(void) {
    if (throng_poll(client, &event) == 0) {
        fflush(stdout);
        WAIT_A_FRAME();
        throng_update(client);
        return false;
    }
    if (event.kind == THRONG_EVENT_ENDED) {
        printf("ended: %s\n", event.text);
    }
    CHECK(event.kind != THRONG_EVENT_ENDED);
    CHECK(change_checker_on_event(changes, client, &event));
    handoff_count += event.kind == THRONG_EVENT_CROSSED;
    return true;
}

static void await_event(int32_t kind) {
    while (!poll_event() || event.kind != kind) {
    }
}

static int32_t write_message(uint8_t *bytes, int channel, int32_t number) {
    int32_t length = channel == THRONG_CHANNEL_BULK && number == 1 ? LONG_BYTES : 4 + number % 9;
    for (int32_t i = 0; i < length; i++) {
        bytes[i] = (uint8_t)(i * 31 + number);
    }
    memcpy(bytes, &number, sizeof number);
    return length;
}

typedef struct channel_counts {
    int32_t sent_count;
    int32_t received_count;
    int32_t next_number;
    bool was_received[MESSAGE_COUNT];
} channel_counts;

static void count_echo(channel_counts *self) {
    static uint8_t expected[LONG_BYTES];
    int32_t number = 0;
    memcpy(&number, event.bytes, sizeof number);
    CHECK(event.length == write_message(expected, event.code, number));
    CHECK(memcmp(event.bytes, expected, (size_t)event.length) == 0);
    CHECK(event.code != THRONG_CHANNEL_SEQUENCED || number >= self->next_number);
    CHECK(event.code < THRONG_CHANNEL_ORDERED || number == self->next_number);
    if (event.code >= THRONG_CHANNEL_RELIABLE) {
        CHECK(number >= 0 && number < MESSAGE_COUNT && !self->was_received[number]);
        self->was_received[number] = true;
    }
    self->next_number = number + 1;
    self->received_count++;
}

/* Needs the ping game. Sends more reliable messages than a channel's window holds. */
static void echo_on_every_channel(void) {
    static uint8_t bytes[LONG_BYTES];
    static channel_counts tallies[MODES];
    for (bool is_done = false; !is_done;) {
        is_done = true;
        for (int turn = 0; turn < MODES * 4; turn++) {
            int channel = turn % MODES;
            channel_counts *each = &tallies[channel];
            bool is_reliable = channel >= THRONG_CHANNEL_RELIABLE;
            if (is_reliable ? each->sent_count < MESSAGE_COUNT : turn < MODES) {
                CHECK(throng_send(client, channel, bytes, write_message(bytes, channel, each->sent_count++)) == 0);
            }
            is_done = is_done && each->received_count >= (is_reliable ? MESSAGE_COUNT : UNRELIABLE_COUNT);
        }
        while (poll_event()) {
            count_echo(&tallies[event.code]);
        }
    }
    CHECK(throng_gauge(client, THRONG_GAUGE_RTT_SECONDS) > 0);
    printf("echoed over %s\n", throng_gauge(client, THRONG_GAUGE_OVER_TCP) == 1 ? "tcp" : "udp");
}

static atomic_bool is_loading;

#ifdef _WIN32
static DWORD WINAPI keep_alive(void *unused) {
#else
static void *keep_alive(void *unused) {
#endif
    (void)unused;
    while (atomic_load(&is_loading)) {
        throng_pump(client);
        WAIT_A_FRAME();
    }
    return 0;
}

/* A second thread pumps while this one waits for a line on stdin, and keeps pumping during the echo test. */
static void load_and_echo(void) {
    atomic_store(&is_loading, true);
#ifdef _WIN32
    HANDLE thread = CreateThread(NULL, 0, keep_alive, NULL, 0, NULL);
#else
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, keep_alive, NULL) == 0);
#endif
    puts("loading");
    fflush(stdout);
    (void)getchar();
    echo_on_every_channel();
    atomic_store(&is_loading, false);
#ifdef _WIN32
    WaitForSingleObject(thread, INFINITE);
#else
    pthread_join(thread, NULL);
#endif
}

/* Flies the ship to and fro on a diagonal, so that it crosses any frontier near the middle of the arena. */
static void steer(void) {
    static double corner = 60;
    throng_pose ship = {0};
    throng_get_pose(client, throng_avatar(client), THRONG_POSE_EXTRAPOLATED, &ship);
    corner = hypot(corner - ship.x, corner - ship.y) < 20 ? -corner : corner;
    double course = atan2(corner - ship.y - ship.velocity_y, corner - ship.x - ship.velocity_x);
    double off_course = remainder(course - ship.heading, 4 * acos(0));
    throng_set_whole(throng_input(client), "turn", (off_course > 0.2) - (off_course < -0.2));
    throng_set_whole(throng_input(client), "thrust", fabs(off_course) < 0.6);
    throng_send_input(client);
}

/* Needs the arena game. Keeps requests in flight throughout, and checks that each is answered once and in order. */
static void play_through_handoffs(int wanted_count) {
    await_event(THRONG_EVENT_RECONCILED);
    puts("flying");
    int64_t avatar = throng_avatar(client);
    int64_t asked_count = 0;
    int64_t answered_count = 0;
    int64_t last_input = INT64_MAX;
    while (answered_count < asked_count || throng_gauge(client, THRONG_GAUGE_CONFIRMED_INPUT) < (double)last_input) {
        throng_values *request = NULL;
        if (last_input == INT64_MAX && asked_count - answered_count < 8) {
            CHECK(throng_begin_request(client, "use", &request) == THRONG_OK);
            CHECK(throng_send_request(client) == asked_count++);
            last_input = handoff_count >= wanted_count ? throng_send_input(client) : last_input;
        }
        while (throng_input_due(client)) {
            steer();
        }
        while (poll_event()) {
            if (event.kind == THRONG_EVENT_REPLY || event.kind == THRONG_EVENT_FAILURE) {
                CHECK(event.number == answered_count++);
            }
            CHECK(throng_avatar(client) == avatar);
        }
    }
    printf("crossed %d times with %d answers\n", handoff_count, (int)answered_count);
}

int main(int count, char **arguments) {
    CHECK(count >= 3 && throng_create(&client) == THRONG_OK);
    changes = change_checker_create();
    uint8_t token[THRONG_TOKEN_BYTES];
    FILE *file = fopen(arguments[2], "rb");
    CHECK(file && fread(token, sizeof token, 1, file) == 1);
    fclose(file);
    bool is_handoff_test = strcmp(arguments[1], "crossing") == 0;
    int32_t number = count > 3 ? (int32_t)strtol(arguments[3], NULL, 10) : 0;
    CHECK(is_handoff_test || number == 0 || throng_set_via(client, "127.0.0.1", number) == THRONG_OK);
    CHECK(throng_connect(client, token, sizeof token) == THRONG_OK);
    await_event(THRONG_EVENT_CONNECTED);
    if (is_handoff_test) {
        play_through_handoffs(number);
    } else if (strcmp(arguments[1], "loading") == 0) {
        load_and_echo();
    } else {
        echo_on_every_channel();
    }
    throng_leave(client);
    while (throng_poll(client, &event) == 1 ? event.kind != THRONG_EVENT_ENDED : throng_update(client) == THRONG_OK) {
        WAIT_A_FRAME();
    }
    CHECK(event.code == THRONG_END_LEFT);
    throng_destroy(client);
    change_checker_destroy(changes);
    return 0;
}
