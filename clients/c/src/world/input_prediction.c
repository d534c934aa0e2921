#include "world/input_prediction.h"

#include "net/packet_frames.h"

#include <math.h>
#include <stdlib.h>

/*
 * The view tick is limited so that eight of the longest inputs, each with its change of view tick, fit in one frame of
 * a packet.
 */
#define VIEW_SIXTEENTHS_MAX 0x1p44

/* An input is sent again with the later inputs of this long, until it is confirmed. */
#define REPEAT_SECONDS 0.4

/* A frame that took longer does not make up for its inputs. The server lets a player save up a little more. */
#define BACKLOG_SECONDS_MAX 0.45

enum {
    NEWEST_INPUTS_MAX = 8,
    INPUTS_PER_MESSAGE_MAX = 64,
    BACKLOG_INPUTS_MIN = 4,
    VIEW_CHANGE_BITS_MAX = 96,
    OLDER_COUNT_BITS_MAX = 16
};

bool tg_inputs_start(input_prediction *self, const compiled_schema *schema) {
    const field_layout *layout = &schema->input;
    self->due_tick = -INFINITY;
    self->next = tg_values_create(layout);
    self->step_fields = tg_values_create_scratch(&schema->types);
    bool has_all = self->next && self->step_fields;
    for (size_t i = 0; i < INPUT_HISTORY; i++) {
        self->history[i] = tg_values_create(layout);
        has_all = has_all && self->history[i];
    }
    return has_all;
}

void tg_inputs_clear(input_prediction *self) {
    free(self->next);
    free(self->step_fields);
    for (size_t i = 0; i < INPUT_HISTORY; i++) {
        free(self->history[i]);
    }
}

static double inputs_in(double seconds, double tick_rate, double least) {
    return clamp(seconds * tick_rate, least, INPUTS_PER_MESSAGE_MAX);
}

bool tg_inputs_is_due(input_prediction *self, const interpolation_clock *clock) {
    double now_tick = clock_tick(clock);
    if (now_tick - self->due_tick > inputs_in(BACKLOG_SECONDS_MAX, clock->tick_rate, BACKLOG_INPUTS_MIN)) {
        self->due_tick = now_tick;
    }
    self->was_due = now_tick >= self->due_tick;
    return self->was_due;
}

bool tg_inputs_add(input_prediction *self, const entity_view *view, double view_tick) {
    tg_inputs_abandon_step(self, view);
    int64_t number = ++self->sent_count;
    tg_values_copy(self->history[number % INPUT_HISTORY], self->next);
    self->view_sixteenths[number % INPUT_HISTORY] = llround(clamp(16 * view_tick, 0, VIEW_SIXTEENTHS_MAX));

    /* The movement starts when the input fell due, and not at the frame that noticed, or the avatar would judder. */
    double now_tick = clock_tick(view->clock);
    self->step_tick = self->was_due ? self->due_tick : now_tick;
    self->due_tick++;
    bool is_next_due = self->was_due && now_tick >= self->due_tick;
    self->was_due = false;
    tg_inputs_predict_newest(self, view);
    return !is_next_due || self->sent_count - self->written_count >= NEWEST_INPUTS_MAX;
}

static void write_run(const input_prediction *self, int64_t first, int64_t count, int64_t sixteenths, bit_writer *out) {
    for (int64_t number = first; number < first + count; number++) {
        tg_write_signed(out, self->view_sixteenths[number % INPUT_HISTORY] - sixteenths, 5);
        sixteenths = self->view_sixteenths[number % INPUT_HISTORY];
        tg_values_write(self->history[number % INPUT_HISTORY], out);
    }
}

void tg_inputs_write(input_prediction *self, double tick_rate, bit_writer *out) {
    int64_t count_max = (int64_t)inputs_in(REPEAT_SECONDS, tick_rate, NEWEST_INPUTS_MAX);
    int64_t count = clamp64(self->sent_count - self->confirmed_count, 1, count_max);
    int64_t newest_count = min64(count, NEWEST_INPUTS_MAX);
    int64_t first = self->sent_count - newest_count + 1;
    int64_t sixteenths = self->view_sixteenths[first % INPUT_HISTORY];
    tg_write_golomb(out, first, 12);
    tg_write_golomb(out, sixteenths, 20);
    tg_write_golomb(out, newest_count - 1, 0);
    write_run(self, first, newest_count, sixteenths, out);

    int64_t room_bits = 8 * FRAGMENT_BYTES_MAX - OLDER_COUNT_BITS_MAX - (int64_t)out->position;
    int64_t input_bits_max = VIEW_CHANGE_BITS_MAX + (int64_t)self->next->layout->bits_max;
    int64_t older_count = min64(count - newest_count, room_bits / input_bits_max);
    if (older_count > 0) {
        tg_write_bits(out, 1, 1);
        tg_write_golomb(out, older_count - 1, 3);
        write_run(self, first - older_count, older_count, sixteenths, out);
    }
    self->written_count = self->sent_count;
}
