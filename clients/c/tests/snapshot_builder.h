/* Builds snapshots and stamped messages for the example schema in docs/reference/replication-protocol.md. */
#pragma once

#include "fake_server.h"
#include "world/bits.h"

enum { SHIP, DRONE };
enum { JUMP_NOTE = 1, DESPAWN_NOTE, EXACT_MOTION_NOTE };

#define TICK_US (50 * MILLISECOND)
#define FOREIGN_ID ((INT64_C(1) << 52) + (1 << 20) + 8)

typedef struct snapshot_builder {
    blob bytes;
    bit_writer out;
    int64_t tick;
} snapshot_builder;

/* A tick of 0 leaves its part out. The open snapshots are numbered from 0. */
typedef struct appendix_parts {
    int period;
    bool is_numbered;
    int64_t number;
    int64_t ordered_count;
    int64_t unreliable_tick;
    int64_t acked_tick;
    int64_t sent_tick;
    int64_t open_count;
} appendix_parts;

static inline void start_snapshot(snapshot_builder *self, int world, int epoch, int64_t tick, int64_t input) {
    *self = (snapshot_builder){.out = {.bytes = self->bytes.bytes, .capacity_bytes = FRAGMENT_BYTES_MAX}, .tick = tick};
    tg_write_golomb(&self->out, world, 0);
    tg_write_golomb(&self->out, epoch, 0);
    tg_write_golomb(&self->out, tick, 16);
    tg_write_golomb(&self->out, 0, 6);
    tg_write_golomb(&self->out, input, 12);
    tg_write_bits(&self->out, 0, 1);
}

static inline void write_place(snapshot_builder *self, int type, double x) {
    tg_write_bits(&self->out, (uint64_t)(400 + 4 * x), 10);
    tg_write_bits(&self->out, 400, 10);
    tg_write_bits(&self->out, 400, type == DRONE ? 10 : 0);
}

static inline bool write_flag(snapshot_builder *self, bool is_set) {
    tg_write_bits(&self->out, is_set, 1);
    return is_set;
}

/* Writes a motion along the x axis. Only a ship may have a velocity. */
static inline void write_motion(snapshot_builder *self, int type, double x, int64_t velocity_x) {
    tg_write_golomb(&self->out, 0, 0);
    write_place(self, type, x);
    tg_write_bits(&self->out, 0, 10);
    if (write_flag(self, velocity_x != 0)) {
        tg_write_signed(&self->out, velocity_x, 7);
        tg_write_signed(&self->out, 0, 7);
    }
    tg_write_bits(&self->out, 0, 2);
}

/* Starts an enter record. The caller then writes the motion, a drone's goal, and the fields. */
static inline void start_enter(snapshot_builder *self, int handle, int type, int64_t id, int role) {
    tg_write_bits(&self->out, 2, 2);
    tg_write_golomb(&self->out, handle, 6);
    tg_write_golomb(&self->out, type, 1);
    tg_write_golomb(&self->out, id, 8);
    tg_write_golomb(&self->out, 0, 4);
    tg_write_golomb(&self->out, 0, 0);
    tg_write_bits(&self->out, (uint64_t)role, 2);
}

static inline void add_ship(snapshot_builder *self, int handle, int64_t id, int role, double x) {
    start_enter(self, handle, SHIP, id, role);
    write_motion(self, SHIP, x, 0);
    write_flag(self, false);
}

static inline void add_running_ship(snapshot_builder *self, int handle, int64_t id, double x, int64_t velocity_x) {
    start_enter(self, handle, SHIP, id, THRONG_ROLE_OTHERS);
    write_motion(self, SHIP, x, velocity_x);
    write_flag(self, false);
}

static inline void add_ship_with_hull(snapshot_builder *self, int handle, int64_t id, double x, uint64_t hull) {
    start_enter(self, handle, SHIP, id, THRONG_ROLE_OTHERS);
    write_motion(self, SHIP, x, 0);
    tg_write_bits(&self->out, 3, 2);
    tg_write_bits(&self->out, hull, 3);
    write_flag(self, false);
}

/* Starts an update with no motion. The caller then writes the fields. */
static inline void start_update(snapshot_builder *self, int handle, int type, bool is_owned) {
    tg_write_bits(&self->out, 1, 2);
    tg_write_golomb(&self->out, handle, 6);
    tg_write_golomb(&self->out, type, 0);
    write_flag(self, is_owned);
    write_flag(self, false);
}

/* Ends a record of the type with lists: a whole delta that gives it an empty bag, and a note of one byte. */
static inline void write_note_delta(snapshot_builder *self, uint8_t note) {
    write_flag(self, true);
    tg_write_golomb(&self->out, 0, 0);
    tg_write_golomb(&self->out, 3 - 1, 3);
    write_flag(self, false);
    size_t end = self->out.position + 3 * 8;
    write_flag(self, true);
    write_flag(self, false);
    write_flag(self, true);
    tg_write_bits(&self->out, 1, 9);
    write_flag(self, true);
    tg_write_golomb(&self->out, 0, 0);
    tg_write_bits(&self->out, note, 8);
    tg_write_bits(&self->out, 0, (int)(end - self->out.position));
}

static inline void add_drone(snapshot_builder *self, int handle, int64_t id, double x, double goal_x, int64_t ticks) {
    start_enter(self, handle, DRONE, id, THRONG_ROLE_OWNED);
    write_motion(self, DRONE, x, 0);
    tg_write_bits(&self->out, 1, 2);
    write_place(self, DRONE, goal_x);
    tg_write_golomb(&self->out, 16 * ticks, 10);
    tg_write_bits(&self->out, 0, 1);
}

static inline void add_leave(snapshot_builder *self, int handle) {
    tg_write_bits(&self->out, 3, 2);
    tg_write_golomb(&self->out, handle, 6);
}

/* Ends the records. Notes may follow. */
static inline void start_appendix(snapshot_builder *self, appendix_parts parts) {
    tg_write_bits(&self->out, 0, 2);
    write_flag(self, true);
    tg_write_golomb(&self->out, parts.period, 0);
    if (write_flag(self, parts.is_numbered)) {
        tg_write_golomb(&self->out, parts.number, 8);
    }
    if (write_flag(self, parts.ordered_count || parts.unreliable_tick)) {
        tg_write_golomb(&self->out, parts.ordered_count, 2);
        if (write_flag(self, parts.unreliable_tick)) {
            tg_write_golomb(&self->out, self->tick - parts.unreliable_tick, 0);
        }
    }
    if (write_flag(self, parts.acked_tick)) {
        tg_write_golomb(&self->out, self->tick - parts.acked_tick, 2);
        if (write_flag(self, parts.sent_tick)) {
            tg_write_golomb(&self->out, self->tick - parts.sent_tick, 0);
            tg_write_golomb(&self->out, 0, 8);
            tg_write_golomb(&self->out, parts.open_count, 0);
        }
    }
}

/* Writes a jump note, or a despawn note up to its flag `stood`. */
static inline void start_note(snapshot_builder *self, int note, int record_index, int64_t tick) {
    tg_write_bits(&self->out, (uint64_t)note, 2);
    tg_write_golomb(&self->out, record_index, 3);
    tg_write_golomb(&self->out, self->tick - tick, 0);
}

static inline void add_exact_motion_note(snapshot_builder *self, int record_index, double x, int64_t velocity_x) {
    tg_write_bits(&self->out, EXACT_MOTION_NOTE, 2);
    tg_write_golomb(&self->out, record_index, 3);
    write_motion(self, SHIP, x, velocity_x);
}

static inline void send_snapshot(fake_server *from, snapshot_builder *self) {
    tg_write_bits(&self->out, 0, 2);
    self->bytes.length = written_bytes(&self->out);
    server_send_snapshot(from, self->bytes);
}

static inline void send_ship(fake_server *from, int epoch, int64_t tick, int handle, int64_t id, double x) {
    snapshot_builder next;
    start_snapshot(&next, 0, epoch, tick, 0);
    add_ship(&next, handle, id, THRONG_ROLE_OTHERS, x);
    send_snapshot(from, &next);
}

/* Sends an empty snapshot, which says that the client has every change up to its tick. */
static inline void send_progress(fake_server *from, int64_t tick) {
    snapshot_builder next;
    start_snapshot(&next, 0, 0, tick, 0);
    start_appendix(&next, (appendix_parts){.acked_tick = tick});
    send_snapshot(from, &next);
}

static inline blob stamped(blob message, int world, int64_t tick) {
    blob stamp = {0};
    bit_writer out = {.bytes = stamp.bytes, .capacity_bytes = sizeof stamp.bytes};
    tg_write_golomb(&out, world, 0);
    tg_write_golomb(&out, tick, 16);
    stamp.length = written_bytes(&out);
    return joined(message, stamp);
}

/* Sends the event "said", with no text, on one of the two world channels. */
static inline void send_said(fake_server *from, int channel_id, int world, int64_t tick) {
    blob message = {.bytes = {2}};
    bit_writer out = {.bytes = message.bytes, .capacity_bytes = sizeof message.bytes, .position = 8};
    tg_write_golomb(&out, 0, 2);
    tg_write_golomb(&out, tick, 16);
    tg_write_bits(&out, 0, 4);
    message.length = written_bytes(&out);
    message = stamped(message, world, tick);
    if (channel_id == WORLD_ORDERED) {
        server_send_reliable(from, channel_id, message);
    } else {
        server_send_frames(from, joined(blob_of((uint8_t[]){WORLD_UNRELIABLE, (uint8_t)message.length}, 2), message));
    }
}

static inline int64_t tick_of(const fake_server *server) {
    return (fake_now_us + server->time_us) / TICK_US;
}

/* Passes some ticks, each with an empty snapshot, and skips their events. */
static inline void pass_with_heartbeats(fake_server *from, int tick_count) {
    for (int i = 0; i < tick_count; i++) {
        pass(TICK_US);
        send_progress(from, tick_of(from));
        skip_events();
    }
}

static inline throng_pose pose_of(int64_t id, int32_t which) {
    throng_pose pose;
    CHECK(throng_get_pose(client, id, which, &pose) == THRONG_OK);
    return pose;
}

static inline bool is_next(int32_t kind, int64_t id) {
    return next_event() == kind && event.entity == id;
}
