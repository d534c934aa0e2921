/* Holds a value for each field of a layout. Every value is always within its field's range. */
#pragma once

#include "world/schema.h"

/*
 * Each field has one word. A scalar's word is its value, counted from the field's minimum. A text's or a list's word is
 * its length, and its elements are stored after all the words. Rows and bytes come last: see lists.h.
 */
struct throng_values {
    const field_layout *layout;
    uint64_t words[];
};

/* Rounds a size up, so that what follows is aligned. */
static inline size_t whole_words(size_t bytes) {
    return (bytes + sizeof(uint64_t) - 1) / sizeof(uint64_t) * sizeof(uint64_t);
}

/* These three are for the elements of a text or a list. */
static inline uint8_t *elements_of(const throng_values *self, const field_spec *field) {
    return (uint8_t *)(self->words + self->layout->count) + field->elements_offset;
}

static inline uint64_t element_at(const throng_values *self, const field_spec *field, size_t position) {
    uint64_t word = 0;
    for (size_t i = 0; i < field->element_bytes; i++) {
        word |= (uint64_t)elements_of(self, field)[position * field->element_bytes + i] << 8 * i;
    }
    return word;
}

static inline void set_element(throng_values *self, const field_spec *field, size_t position, uint64_t word) {
    for (size_t i = 0; i < field->element_bytes; i++) {
        elements_of(self, field)[position * field->element_bytes + i] = (uint8_t)(word >> 8 * i);
    }
}

/* Returns default values, which the caller releases with free, or null if there is no memory. */
throng_values *tg_values_create(const field_layout *layout);

/* Like tg_values_create, but with no layout yet, and with room for a copy of the values of any of these types. */
throng_values *tg_values_create_scratch(const schema_list *types);

/* Returns how many bytes the values of a layout take in memory. */
size_t tg_values_size(const field_layout *layout);

/* The same, without the rows and the bytes. */
size_t tg_values_head_size(const field_layout *layout);

void tg_values_reset(throng_values *self);

/* Resets every field but the rows and bytes among the first `count`. */
void tg_values_reset_keeping_lists(throng_values *self, size_t count);

void tg_values_copy(throng_values *self, const throng_values *from);

/* Reads a field that is not rows or bytes. A null `self` skips it. */
void tg_values_read_field(throng_values *self, const field_layout *layout, size_t index, bit_reader *in);

/*
 * Reads a flag for each of the first `count` fields that is not rows or bytes, and the value after each set flag. A
 * null `self` skips them.
 */
void tg_values_read_flagged(throng_values *self, const field_layout *layout, size_t count, bit_reader *in);

void tg_values_read(throng_values *self, bit_reader *in);
void tg_values_write(const throng_values *self, bit_writer *out);

/* Writes values that have no rows or bytes. */
void tg_values_write_row(const throng_values *self, bit_writer *out);
