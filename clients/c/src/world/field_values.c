#include "world/field_values.h"

#include "utf8.h"
#include "world/lists.h"

#include <stdlib.h>
#include <string.h>

size_t tg_values_head_size(const field_layout *layout) {
    return sizeof(throng_values) + layout->count * sizeof(uint64_t) + whole_words(layout->elements_bytes);
}

size_t tg_values_size(const field_layout *layout) {
    return tg_values_head_size(layout) + layout->lists_bytes;
}

throng_values *tg_values_create(const field_layout *layout) {
    throng_values *self = malloc(tg_values_size(layout));
    if (self) {
        self->layout = layout;
        tg_values_reset(self);
    }
    return self;
}

throng_values *tg_values_create_scratch(const schema_list *types) {
    size_t size = sizeof(throng_values);
    for (size_t i = 0; i < types->count; i++) {
        size_t type_size = tg_values_size(&types->entries[i].layout);
        size = type_size > size ? type_size : size;
    }
    return malloc(size);
}

void tg_values_reset(throng_values *self) {
    tg_values_reset_keeping_lists(self, 0);
}

void tg_values_reset_keeping_lists(throng_values *self, size_t count) {
    for (size_t i = 0; i < self->layout->count; i++) {
        if (i >= count || !is_list(&self->layout->fields[i])) {
            self->words[i] = self->layout->fields[i].default_word;
        }
    }
    memset(self->words + self->layout->count, 0, self->layout->elements_bytes);
}

void tg_values_copy(throng_values *self, const throng_values *from) {
    memcpy(self, from, tg_values_head_size(from->layout));
    for (size_t i = 0; from->layout->lists_bytes > 0 && i < from->layout->count; i++) {
        if (is_list(&from->layout->fields[i])) {
            tg_list_copy(self, from, i);
        }
    }
}

void tg_values_read_field(throng_values *self, const field_layout *layout, size_t index, bit_reader *in) {
    const field_spec *field = &layout->fields[index];
    uint64_t word = tg_read_up_to(in, field->capacity > 0 ? field->capacity : field->word_max);
    for (size_t i = 0; field->capacity > 0 && field->word_max > 0 && i < word; i++) {
        uint64_t element = tg_read_up_to(in, field->word_max);
        if (self) {
            set_element(self, field, i, element);
        }
    }
    if (self) {
        self->words[index] = word;
    }
    if (self && field->kind == THRONG_FIELD_TEXT) {
        tg_utf8_sanitize((char *)elements_of(self, field), (size_t)word);
    }
}

void tg_values_read(throng_values *self, bit_reader *in) {
    for (size_t i = 0; i < self->layout->count; i++) {
        if (is_list(&self->layout->fields[i])) {
            tg_list_read(self, i, in);
        } else {
            tg_values_read_field(self, self->layout, i, in);
        }
    }
}

void tg_values_read_flagged(throng_values *self, const field_layout *layout, size_t count, bit_reader *in) {
    for (size_t i = 0; i < count; i++) {
        if (!is_list(&layout->fields[i]) && tg_read_flag(in)) {
            tg_values_read_field(self, layout, i, in);
        }
    }
}

static void write_field(const throng_values *self, size_t index, bit_writer *out) {
    const field_spec *field = &self->layout->fields[index];
    int bits = tg_bits_for(field->word_max);
    tg_write_bits(out, self->words[index], field->capacity > 0 ? tg_bits_for(field->capacity) : bits);
    for (size_t i = 0; field->capacity > 0 && i < self->words[index]; i++) {
        tg_write_bits(out, element_at(self, field, i), bits);
    }
}

void tg_values_write(const throng_values *self, bit_writer *out) {
    for (size_t index = 0; index < self->layout->count; index++) {
        if (is_list(&self->layout->fields[index])) {
            tg_list_write(self, index, out);
        } else {
            write_field(self, index, out);
        }
    }
}

void tg_values_write_row(const throng_values *self, bit_writer *out) {
    for (size_t index = 0; index < self->layout->count; index++) {
        write_field(self, index, out);
    }
}
