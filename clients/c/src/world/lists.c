#include "world/lists.h"

#include <string.h>

enum { BYTES_PER_ROW = 16 };

uint8_t *tg_list_bytes(const throng_values *self, size_t index) {
    return (uint8_t *)self + tg_values_head_size(self->layout) + self->layout->fields[index].elements_offset;
}

throng_values *tg_list_row(const throng_values *self, size_t index, size_t row) {
    return (void *)(tg_list_bytes(self, index) + row * self->layout->fields[index].element_bytes);
}

static size_t row_count_of(const field_spec *field, size_t count) {
    return field->columns ? count : (count + BYTES_PER_ROW - 1) / BYTES_PER_ROW;
}

void tg_list_resize(throng_values *self, size_t index, size_t count) {
    const field_spec *field = &self->layout->fields[index];
    size_t former_count = (size_t)self->words[index];
    if (!field->columns && count > former_count) {
        memset(tg_list_bytes(self, index) + former_count, 0, count - former_count);
    }
    for (size_t row = former_count; field->columns && row < count; row++) {
        tg_list_row(self, index, row)->layout = field->columns;
        tg_values_reset(tg_list_row(self, index, row));
    }
    self->words[index] = count;
}

void tg_list_copy(throng_values *self, const throng_values *from, size_t index) {
    self->words[index] = from->words[index];
    memcpy(tg_list_bytes(self, index), tg_list_bytes(from, index),
           (size_t)from->words[index] * from->layout->fields[index].element_bytes);
}

/* Reads one row of a list with this count. If `self` is null, skips the row. */
static void read_row(throng_values *self, const field_layout *layout, size_t index, size_t row, size_t count,
                     bit_reader *in) {
    const field_layout *columns = layout->fields[index].columns;
    for (size_t column = 0; columns && column < columns->count; column++) {
        tg_values_read_field(self ? tg_list_row(self, index, row) : NULL, columns, column, in);
    }
    for (size_t i = row * BYTES_PER_ROW; !columns && i < count && i < (row + 1) * BYTES_PER_ROW; i++) {
        uint8_t byte = (uint8_t)tg_read_bits(in, 8);
        if (self) {
            tg_list_bytes(self, index)[i] = byte;
        }
    }
}

void tg_list_read(throng_values *self, size_t index, bit_reader *in) {
    const field_spec *field = &self->layout->fields[index];
    size_t count = (size_t)tg_read_up_to(in, field->capacity);
    tg_list_resize(self, index, count);
    for (size_t row = 0; row < row_count_of(field, count) && !in->failed; row++) {
        read_row(self, self->layout, index, row, count, in);
    }
}

void tg_list_write(const throng_values *self, size_t index, bit_writer *out) {
    const field_spec *field = &self->layout->fields[index];
    tg_write_bits(out, self->words[index], tg_bits_for(field->capacity));
    for (size_t i = 0; i < self->words[index]; i++) {
        if (field->columns) {
            tg_values_write_row(tg_list_row(self, index, i), out);
        } else {
            tg_write_bits(out, tg_list_bytes(self, index)[i], 8);
        }
    }
}

static void apply_rows(throng_values *self, const field_layout *layout, size_t index, bit_reader *in) {
    size_t count = (size_t)tg_read_up_to(in, layout->fields[index].capacity);
    int64_t last_row = (int64_t)row_count_of(&layout->fields[index], count) - 1;
    if (self) {
        tg_list_resize(self, index, count);
    }
    for (int64_t row = 0; tg_read_flag(in); row++) {
        in->failed |= row > last_row;
        row += tg_read_golomb(in, 0, last_row - row);
        if (!in->failed) {
            read_row(self, layout, index, (size_t)row, count, in);
        }
    }
}

void tg_lists_apply_delta(throng_values *self, const field_layout *layout, size_t count, bit_reader *in) {
    bool is_whole = tg_read_flag(in);
    for (size_t index = 0; index < layout->count; index++) {
        if (!is_list(&layout->fields[index])) {
            continue;
        }
        if (self && is_whole) {
            tg_list_resize(self, index, 0);
        }
        if (index < count && tg_read_flag(in)) {
            apply_rows(self, layout, index, in);
        }
    }
}
