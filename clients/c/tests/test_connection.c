/* Tests connecting, keep-alives, disconnecting and retrying, through the public calls. */
#include "suites.h"

static fake_server *connecting_server(void) {
    fake_server *server = new_server(1);
    CHECK(throng_connect(client, server->token.bytes, THRONG_TOKEN_BYTES) == THRONG_OK);
    return server;
}

static void bad_calls_are_refused(void) {
    fake_server *server = new_server(1);
    blob no_address = server->token;
    no_address.bytes[1089] = 0;
    CHECK(throng_connect(client, no_address.bytes, THRONG_TOKEN_BYTES) == THRONG_ERROR_BAD_TOKEN);
    CHECK(throng_connect(client, server->token.bytes, -1) == THRONG_ERROR_BAD_TOKEN);
    CHECK(throng_connect(NULL, server->token.bytes, THRONG_TOKEN_BYTES) == THRONG_ERROR_ARGUMENT);
    CHECK(throng_set_option(client, THRONG_OPTION_TRANSPORT, 3) == THRONG_ERROR_ARGUMENT);
    CHECK(throng_set_via(client, "127.0.0.1", 65536) == THRONG_ERROR_ARGUMENT);
    CHECK(throng_send(client, 0, NULL, 0) == THRONG_ERROR_STATE && throng_leave(client) == THRONG_ERROR_STATE);
    CHECK(throng_send_input(client) == THRONG_ERROR_STATE && !throng_input(client));
    server = connected_server();
    CHECK(throng_connect(client, server->token.bytes, THRONG_TOKEN_BYTES) == THRONG_ERROR_STATE);
    CHECK(throng_send(client, WORLD_ORDERED, NULL, 0) == THRONG_ERROR_ARGUMENT);
    CHECK(throng_send(client, 0, NULL, 1) == THRONG_ERROR_ARGUMENT);
    for (int32_t code = THRONG_ERROR_USED_TOKEN; code <= THRONG_END_MOVED; code++) {
        CHECK(strcmp(throng_code_text(code), throng_code_text(-99)) != 0);
    }
}

static void silent_udp_falls_back_to_tcp(void) {
    fake_server *server = connecting_server();
    pass(1490 * MILLISECOND);
    server_receive(server);
    CHECK(server->type_counts[0] == 15 && !fake_socket_to(1, true));
    pass(10 * MILLISECOND);
    server->is_stream = true;
    server_admit(server);
    CHECK(next_event() == THRONG_EVENT_CONNECTED && throng_gauge(client, THRONG_GAUGE_OVER_TCP) == 1);
    CHECK(!fake_socket_to(1, false));
    server_send(server, PACKET_REASON, hex("0561666b"));
    server->socket->has_ended = true;
    expect_disconnect(THRONG_END_KICKED, false);
}

static void closed_ports_end_the_address_search_at_once(void) {
    connecting_server();
    fake_socket_to(1, false)->failure = OS_REFUSED;
    throng_update(client);
    fake_socket_to(1, true)->failure = OS_REFUSED;
    CHECK(next_event() == THRONG_EVENT_ENDED && event.code == THRONG_END_NO_ANSWER);
}

static void expect_welcome_refused(size_t offset, uint8_t byte, int32_t code) {
    fake_server *server = connecting_server();
    blob welcome = example("welcome");
    welcome.bytes[offset] = byte;
    server_challenge(server);
    server_send(server, PACKET_WELCOME, welcome);
    expect_disconnect(code, false);
}

static void an_invalid_welcome_is_refused(void) {
    expect_welcome_refused(0, 2, THRONG_END_UPDATE_REQUIRED);
    expect_welcome_refused(20, 0xFF, THRONG_END_PROTOCOL_ERROR); /* The time */
    expect_welcome_refused(21, 3, THRONG_END_PROTOCOL_ERROR);    /* More channels than there are bytes for */
    expect_welcome_refused(22, 16, THRONG_END_PROTOCOL_ERROR);   /* A channel's id */
    expect_welcome_refused(22, 3, THRONG_END_PROTOCOL_ERROR);    /* One channel twice */
    expect_welcome_refused(23, 4, THRONG_END_PROTOCOL_ERROR);    /* A delivery */
}

static void a_stream_with_a_bad_length_is_lost(void) {
    throng_set_option(client, THRONG_OPTION_TRANSPORT, THRONG_TRANSPORT_TCP);
    server_send_raw(connected_server(), hex("d104"));
    expect_disconnect(THRONG_END_CONNECTION_LOST, true);
}

static void a_refusal_is_reported_unless_a_repeated_hello_may_have_caused_it(void) {
    fake_server *server = connecting_server();
    server_send_raw(server, server_seal(server, PACKET_REASON, UNCONNECTED_SEQUENCE, hex("0a")));
    CHECK(next_event() == THRONG_EVENT_ENDED && event.code == THRONG_END_SERVER_FULL);
    server = connecting_server();
    server_challenge(server);
    server_send_raw(server, server_seal(server, PACKET_REASON, UNCONNECTED_SEQUENCE, hex("0d")));
    pass(SECOND);
    server_admit(server);
    CHECK(next_event() == THRONG_EVENT_CONNECTED);
    server_send_raw(server, server_seal(server, PACKET_REASON, UNCONNECTED_SEQUENCE, hex("0a")));
    CHECK(!next_event());
}

static void data_that_overtakes_the_welcome_is_not_acked(void) {
    fake_server *server = connecting_server();
    server_challenge(server);
    server->sequence = 1;
    server_send_reliable(server, THRONG_CHANNEL_ORDERED, hex("01"));
    server->sequence = 0;
    server_admit(server);
    server_receive(server);
    CHECK(same(server->received_bodies[PACKET_DATA], hex("000000")));
}

static void replays_forgeries_and_socket_errors_change_nothing(void) {
    fake_server *server = connected_server();
    blob packet_bytes = server_seal(server, PACKET_DATA, 9, hex("0000000000000000012a"));
    blob forged = packet_bytes;
    forged.bytes[5] ^= 1;
    server->socket->failure = OS_REFUSED;
    server_send_raw(server, forged);
    server_send_raw(server, hex(""));
    server_send_raw(server, (blob){.length = 2000});
    CHECK(!next_event());
    server_send_raw(server, packet_bytes);
    server_send_raw(server, packet_bytes);
    CHECK(next_event() == THRONG_EVENT_MESSAGE && event.code == 0 && event.length == 1 && event.bytes[0] == 42);
    CHECK(!next_event());
}

static void a_silent_connection_reopens_its_socket_and_lasts_until_the_timeout(void) {
    fake_server *server = connected_server();
    int first_serial = server->socket->serial;
    pass(14900 * MILLISECOND);
    server_send(server, PACKET_PROBE, hex("010203040506"));
    CHECK(!next_event() && server->socket->serial != first_serial);
    server_receive(server);
    CHECK(same(server->received_bodies[PACKET_PROBE], hex("010203040506")));
    pass(14900 * MILLISECOND);
    CHECK(!next_event());
    expect_disconnect(THRONG_END_TIMED_OUT, true);
}

static void a_socket_that_cannot_send_is_replaced_at_once(void) {
    fake_server *server = connected_server();
    server->socket->send_failure = OS_FAILED;
    throng_send(client, THRONG_CHANNEL_ORDERED, (const uint8_t *)"\x07", 1);
    pass(SECOND);
    CHECK(server_got(server, THRONG_CHANNEL_ORDERED, hex("07")));
}

static void sockets_that_cannot_receive_do_not_put_off_the_timeout(void) {
    connected_server();
    for (int second = 0; second < 15; second++) {
        fake_socket_to(1, false)->is_broken = true;
        fake_now_us += SECOND;
        throng_update(client);
    }
    CHECK(throng_send(client, THRONG_CHANNEL_UNRELIABLE, NULL, 0) == THRONG_ERROR_STATE);
    expect_disconnect(THRONG_END_TIMED_OUT, true);
}

static void a_wall_clock_step_does_not_move_the_server_clock_estimate(void) {
    fake_server *server = connected_server();
    server->socket->age_us = 30 * SECOND;
    server_ack_all(server);
    CHECK_NEAR(throng_gauge(client, THRONG_GAUGE_SERVER_SECONDS), 5, 1e-3);
}

static void pumping_alone_keeps_the_connection_alive_and_loses_nothing(void) {
    fake_server *server = connected_server();
    for (uint8_t second = 0; second < 60; second++) {
        server_send_reliable(server, THRONG_CHANNEL_ORDERED, blob_of(&second, 1));
        fake_now_us += SECOND;
        throng_pump(client);
    }
    server_receive(server);
    CHECK(server->type_counts[PACKET_DATA] > 60);
    for (int second = 0; second < 60; second++) {
        CHECK(next_event() == THRONG_EVENT_MESSAGE && event.bytes[0] == second);
    }
}

/* Each event takes the game so long that another thread has pumped the next message by then. */
static void a_frame_ends_however_fast_another_thread_pumps(void) {
    fake_server *server = connected_server();
    server_send_reliable(server, THRONG_CHANNEL_ORDERED, hex("00"));
    throng_update(client);
    for (uint8_t frame = 0; frame < 3; frame++) {
        CHECK(throng_poll(client, &event) == 1 && event.kind == THRONG_EVENT_MESSAGE && event.bytes[0] == frame);
        blob next = hex("00");
        next.bytes[0] = (uint8_t)(frame + 1);
        server_send_reliable(server, THRONG_CHANNEL_ORDERED, next);
        if (frame == 2) {
            server_send(server, PACKET_REASON, hex("0561666b"));
        }
        throng_pump(client);
        CHECK(throng_poll(client, &event) == 0);
    }
    CHECK(next_event() == THRONG_EVENT_MESSAGE && event.bytes[0] == 3);
    expect_disconnect(THRONG_END_KICKED, false);
}

static void a_game_that_never_polls_is_cut_off_at_its_limit(void) {
    fake_server *server = connected_server();
    int count = 0;
    for (; throng_send(client, THRONG_CHANNEL_UNRELIABLE, NULL, 0) != THRONG_ERROR_STATE; count++) {
        CHECK(count < 50000);
        server_send_snapshot(server, (blob){.length = 1168});
        throng_pump(client);
    }
    CHECK(count == (48 << 20) / 1200 + 2);
    expect_disconnect(THRONG_END_TOO_SLOW, false);
}

static void a_message_that_never_ends_is_cut_off_at_its_limit(void) {
    fake_server *server = connected_server();
    for (uint64_t number = 0; number <= MESSAGE_BYTES_MAX / FRAGMENT_BYTES_MAX; number++) {
        CHECK(throng_send(client, THRONG_CHANNEL_UNRELIABLE, NULL, 0) == THRONG_OK);
        blob frame = {0};
        writer out = {.bytes = frame.bytes, .capacity = sizeof frame.bytes};
        write_frame_start(&out, FRAME_MORE, THRONG_CHANNEL_BULK);
        write_varint(&out, number);
        write_varint(&out, FRAGMENT_BYTES_MAX);
        frame.length = out.length + FRAGMENT_BYTES_MAX;
        server_send_frames(server, frame);
        throng_pump(client);
    }
    expect_disconnect(THRONG_END_PROTOCOL_ERROR, false);
    CHECK(strstr(event.text, "16 MiB") != NULL);
}

static void leaving_waits_for_what_was_sent_and_repeats_its_reason(void) {
    fake_server *server = connected_server();
    throng_send(client, THRONG_CHANNEL_ORDERED, (const uint8_t *)"\x07", 1);
    CHECK(throng_leave(client) == THRONG_OK);
    pass(50 * MILLISECOND);
    CHECK(server_got(server, THRONG_CHANNEL_ORDERED, hex("07")) && server->type_counts[PACKET_REASON] == 0);
    server_ack_all(server);
    expect_disconnect(THRONG_END_LEFT, false);
    server_receive(server);
    CHECK(server->type_counts[PACKET_REASON] == 12 && same(server->received_bodies[PACKET_REASON], hex("01")));
}

static void the_last_message_is_sent_however_late_the_next_update(void) {
    fake_server *server = connected_server();
    throng_send(client, THRONG_CHANNEL_ORDERED, (const uint8_t *)"\x07", 1);
    throng_leave(client);
    fake_now_us += SECOND;
    expect_disconnect(THRONG_END_LEFT, false);
    CHECK(server_got(server, THRONG_CHANNEL_ORDERED, hex("07")));
}

static void the_disconnect_reason_follows_the_last_message_and_is_sanitized(void) {
    fake_server *server = connected_server();
    server_send_reliable(server, THRONG_CHANNEL_ORDERED, hex("01"));
    server_send(server, PACKET_REASON, hex("63c3a900ffeda080e282"));
    CHECK(next_event() == THRONG_EVENT_MESSAGE);
    expect_disconnect(THRONG_END_UNKNOWN, false);
    CHECK(strcmp(event.text, "\xc3\xa9???????") == 0);
    server_receive(server);
    CHECK(server->type_counts[PACKET_REASON] == 1);
}

static void each_malformed_frame_or_ack_is_a_protocol_error(void) {
    const char *frames[] = {"0500",       "0300",     "200000",   "c0",           "0005",
                            "2380040100", "63000100", "83820400", "430000230100", "00ffffffffffffffffff"};
    for (size_t i = 0; i < sizeof frames / sizeof frames[0]; i++) {
        server_send_frames(connected_server(), hex(frames[i]));
        expect_disconnect(THRONG_END_PROTOCOL_ERROR, false);
    }
    fake_server *server = connected_server();
    server->acked_sequence = INT64_MAX;
    server_send_frames(server, hex(""));
    expect_disconnect(THRONG_END_PROTOCOL_ERROR, false);
}

static void await_token_wanted(int64_t backoff_max_us) {
    int64_t end_us = fake_now_us + backoff_max_us;
    for (; next_event() != THRONG_EVENT_TOKEN_WANTED; pass(MILLISECOND)) {
        CHECK(fake_now_us < end_us && !event.kind);
    }
    CHECK(fake_now_us >= end_us - backoff_max_us / 2);
}

static void the_client_retries_with_fresh_tokens_only_and_then_gives_up(void) {
    throng_set_option(client, THRONG_OPTION_RETRIES, 2);
    fake_server *server = connected_server();
    server_send(server, PACKET_REASON, hex("06"));
    expect_disconnect(THRONG_END_SHUTDOWN, true);
    await_token_wanted(500 * MILLISECOND);
    CHECK(throng_connect(client, server->token.bytes, THRONG_TOKEN_BYTES) == THRONG_ERROR_USED_TOKEN);
    CHECK(throng_no_token(client) == THRONG_OK);
    expect_disconnect(THRONG_END_NO_TOKEN, true);
    await_token_wanted(SECOND);
    connecting_server();
    expect_disconnect(THRONG_END_NO_ANSWER, false);
}

static void leaving_stops_the_retries(void) {
    server_send(connected_server(), PACKET_REASON, hex("0661666b"));
    expect_disconnect(THRONG_END_SHUTDOWN, true);
    throng_leave(client);
    CHECK(strcmp(event.text, "afk") == 0);
    expect_disconnect(THRONG_END_LEFT, false);
    pass(20 * SECOND);
    CHECK(!next_event());
}

void test_connection(void) {
    RUN(bad_calls_are_refused);
    RUN(silent_udp_falls_back_to_tcp);
    RUN(closed_ports_end_the_address_search_at_once);
    RUN(an_invalid_welcome_is_refused);
    RUN(a_stream_with_a_bad_length_is_lost);
    RUN(a_refusal_is_reported_unless_a_repeated_hello_may_have_caused_it);
    RUN(data_that_overtakes_the_welcome_is_not_acked);
    RUN(replays_forgeries_and_socket_errors_change_nothing);
    RUN(a_silent_connection_reopens_its_socket_and_lasts_until_the_timeout);
    RUN(a_socket_that_cannot_send_is_replaced_at_once);
    RUN(sockets_that_cannot_receive_do_not_put_off_the_timeout);
    RUN(a_wall_clock_step_does_not_move_the_server_clock_estimate);
    RUN(pumping_alone_keeps_the_connection_alive_and_loses_nothing);
    RUN(a_frame_ends_however_fast_another_thread_pumps);
    RUN(a_game_that_never_polls_is_cut_off_at_its_limit);
    RUN(a_message_that_never_ends_is_cut_off_at_its_limit);
    RUN(leaving_waits_for_what_was_sent_and_repeats_its_reason);
    RUN(the_last_message_is_sent_however_late_the_next_update);
    RUN(the_disconnect_reason_follows_the_last_message_and_is_sanitized);
    RUN(each_malformed_frame_or_ack_is_a_protocol_error);
    RUN(the_client_retries_with_fresh_tokens_only_and_then_gives_up);
    RUN(leaving_stops_the_retries);
}
