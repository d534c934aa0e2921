/*
 * Plays one session many times, and fails a later allocation of the mirror's each time. The linker sends every
 * allocation here, and AddressSanitizer reports what leaks or dangles afterwards.
 */
#include "change_checker.h"
#include "snapshot_builder.h"

enum { REQUEST_COUNT = 2 };

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *block, size_t size);

static bool may_fail;
static int allocations_left; /* Until the one that fails. It is negative once that has. */

static bool must_fail(void) {
    return may_fail && allocations_left-- == 0;
}

void *__wrap_malloc(size_t size) {
    return must_fail() ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size) {
    return must_fail() ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *block, size_t size) {
    return must_fail() ? NULL : __real_realloc(block, size);
}

/* The session has enters, a history that grows, events, answers, a despawn, and a world that is held. */
static void send_session(fake_server *server) {
    server_send_snapshot(server, example("enters"));
    server_send_reliable(server, WORLD_ORDERED, example("event"));
    server_send_reliable(server, WORLD_ORDERED, example("reply"));
    server_send_snapshot(server, example("changes"));
    server_send_reliable(server, WORLD_ORDERED, example("stamped"));
    server_send_snapshot(server, example("noted"));
    for (int tick = 104; tick < 120; tick++) {
        send_ship(server, 0, tick, 5, 20, 0);
    }
    snapshot_builder next;
    start_snapshot(&next, 1, 1, 3, 0);
    add_ship(&next, 0, 2, THRONG_ROLE_AVATAR, 0);
    start_appendix(&next, (appendix_parts){0});
    send_snapshot(server, &next);
    server_send_reliable(server, WORLD_ORDERED, example("arrived"));
    server_send_reliable(server, WORLD_ORDERED, stamped(example("failure"), 1, 3));
}

/* Only the library's allocations may fail, and not the checker's. */
static bool poll_and_step(change_checker *changes) {
    may_fail = true;
    bool has_event = throng_poll(client, &event) == 1;
    for (throng_step step; throng_next_step(client, &step) == 1;) {
        CHECK(throng_finish_step(client, &step) == THRONG_OK);
    }
    may_fail = false;
    CHECK(change_checker_on_event(changes, client, &event));
    return has_event;
}

/* Whatever fails, each entity that entered leaves, and each request gets one answer or failure. */
static void play_to_end(fake_server *server) {
    change_checker *changes = change_checker_create();
    int entity_count = 0;
    int answer_counts[REQUEST_COUNT] = {0};
    for (int step = 0; event.kind != THRONG_EVENT_ENDED; step++) {
        CHECK(step < 1000);
        pass(10 * MILLISECOND);
        while (poll_and_step(changes) && event.kind != THRONG_EVENT_ENDED) {
            entity_count += (event.kind == THRONG_EVENT_ENTERED) - (event.kind == THRONG_EVENT_LEFT);
            CHECK(event.entity == 0 || isfinite(pose_of(event.entity, THRONG_POSE_LATEST).x));
            if (event.kind == THRONG_EVENT_REPLY || event.kind == THRONG_EVENT_FAILURE) {
                answer_counts[event.number]++;
            }
        }
        if (step == 100) {
            server_send(server, PACKET_REASON, hex("05"));
        }
    }
    CHECK(entity_count == 0 && answer_counts[0] == 1 && answer_counts[1] == 1);
    change_checker_destroy(changes);
}

/* Whatever fails before there is a mirror, the connection ends with no world. */
static void fail_each_allocation_for_the_schema(void) {
    for (int failing = 0; failing == 0 || allocations_left < 0; failing++) {
        begin_test();
        server_send_reliable(connected_server(), WORLD_ORDERED, example("list-schema"));
        throng_update(client);
        allocations_left = failing;
        may_fail = true;
        throng_poll(client, &event);
        may_fail = false;
        bool has_world = event.kind == THRONG_EVENT_WORLD;
        CHECK((throng_schema_find(client, THRONG_SECTION_TYPES, "chest") == 0) == has_world);
        CHECK(has_world || allocations_left < 0);
        if (!has_world) {
            expect_disconnect(THRONG_END_OVERLOADED, true);
        }
        end_test();
    }
}

/* A call that runs out of memory says so, and changes nothing. */
static void fail_each_allocation_of_a_call(void) {
    for (int failing = 0; failing < 2; failing++) {
        begin_test();
        allocations_left = failing;
        may_fail = true;
        CHECK(throng_require(client, THRONG_SECTION_TYPES, "whale", NULL, NULL, 0) == THRONG_ERROR_MEMORY);
        may_fail = false;
        world_server(false);

        throng_values *draft = NULL;
        CHECK(throng_begin_request_at(client, 0, &draft) == THRONG_OK);
        allocations_left = 0;
        may_fail = true;
        CHECK(throng_begin_request_at(client, 0, &draft) == THRONG_ERROR_MEMORY);
        may_fail = false;
        CHECK(throng_set_whole_at(draft, 0, 5) == THRONG_OK && throng_send_request(client) == 0);
        end_test();
    }
}

int main(void) {
    fail_each_allocation_for_the_schema();
    fail_each_allocation_of_a_call();
    int overloaded_count = 0;
    for (int32_t timeline = THRONG_TIMELINE_INTERPOLATED; timeline <= THRONG_TIMELINE_EXTRAPOLATED; timeline++) {
        for (int failing = 0; failing == 0 || allocations_left < 0; failing++) {
            begin_test();
            throng_set_timeline(client, timeline);
            throng_predict_by_steps(client, THRONG_PREDICT_ENTITY);
            fake_server *server = world_server(false);
            throng_send_input(client);
            for (int number = 0; number < REQUEST_COUNT; number++) {
                throng_begin_request(client, "use", &(throng_values *){NULL});
                throng_send_request(client);
            }
            send_session(server);
            allocations_left = failing;
            play_to_end(server);
            CHECK(event.code == THRONG_END_KICKED || (event.code == THRONG_END_OVERLOADED && allocations_left < 0));
            overloaded_count += event.code == THRONG_END_OVERLOADED;
            end_test();
        }
    }
    CHECK(overloaded_count > 0);
    printf("%d sessions ran out of memory\n", overloaded_count);
    return 0;
}
