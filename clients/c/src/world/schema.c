#include "world/schema.h"

#include "world/field_values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* With a position step in this range, no snapshot can make a pose overflow. */
#define STEP_MIN 1e-30
#define STEP_MAX 1e30

enum { TICK_RATE_MAX = 1000, RECORD_BYTES_MAX = 1000, RELIABLE_BYTES_MAX = 16000 };

enum { ROWS_MAX = 4096 };
/* In place of a type's replication, HAS_TRAITS says that a byte of traits comes first. */
enum { REPLICATION_GOALS = 2, HAS_TRAITS = 3 };
enum { TRAIT_ORIENTED = 1, TRAIT_ATTACHABLE = 2, TRAITS_KNOWN = TRAIT_ORIENTED | TRAIT_ATTACHABLE };

static void *resize(compiled_schema *self, void *block, size_t length, bit_reader *in) {
    void *resized = in->failed ? NULL : realloc(block, length);
    self->is_out_of_memory |= !resized && !in->failed;
    in->failed = !resized;
    return resized;
}

static char *read_name(compiled_schema *self, bit_reader *in) {
    char text[TEXT_BYTES_MAX + 1];
    size_t length = tg_read_text(in, text);
    char *name = resize(self, NULL, length + 1, in);
    return name ? memcpy(name, text, length + 1) : NULL;
}

static bool set_range(field_spec *parsed, int64_t min, int64_t max) {
    parsed->min = min;
    parsed->word_max = (uint64_t)max - (uint64_t)min;
    parsed->default_word = (uint64_t)clamp64(0, min, max) - (uint64_t)min;
    return min <= max && parsed->word_max <= INT64_MAX;
}

static bool read_whole(field_spec *parsed, bit_reader *in) {
    int64_t min = (int64_t)tg_read_bits(in, 64);
    return set_range(parsed, min, (int64_t)tg_read_bits(in, 64));
}

static bool read_real(field_spec *parsed, bit_reader *in) {
    double min = parsed->real_min = tg_read_real(in);
    double max = parsed->real_max = tg_read_real(in);
    double step = parsed->real_step = tg_read_real(in);
    if (!(min <= max && step > 0 && is_finite(step) && (max - min) / step <= 0x1p52)) {
        return false;
    }
    parsed->word_max = (uint64_t)llround((max - min) / step);
    parsed->default_word = (uint64_t)llround((clamp(0, min, max) - min) / step);
    return true;
}

static bool read_angle(field_spec *parsed, bit_reader *in) {
    uint64_t bits = tg_read_bits(in, 8);
    return bits >= 1 && bits <= 32 && set_range(parsed, 0, (INT64_C(1) << bits) - 1);
}

static bool read_sequence(field_spec *parsed, bit_reader *in) {
    bool is_text = parsed->kind == THRONG_FIELD_TEXT;
    parsed->capacity = (size_t)tg_read_bits(in, 8);
    int64_t min = is_text ? 0 : (int32_t)tg_read_bits(in, 32);
    bool has_range = set_range(parsed, min, is_text ? UINT8_MAX : (int32_t)tg_read_bits(in, 32));
    parsed->default_word = 0;
    /* An element takes only its wire size, rounded up to bytes, so that a small schema cannot claim much memory. */
    parsed->element_bytes = (size_t)(tg_bits_for(parsed->word_max) + 7) / 8;
    return has_range && parsed->capacity > 0;
}

static bool read_parameters(field_spec *parsed, bit_reader *in) {
    switch (parsed->kind) {
    case THRONG_FIELD_WHOLE:
        return read_whole(parsed, in);
    case THRONG_FIELD_REAL:
        return read_real(parsed, in);
    case THRONG_FIELD_FLAG:
        return set_range(parsed, 0, 1);
    case THRONG_FIELD_ANGLE:
        return read_angle(parsed, in);
    case THRONG_FIELD_TEXT:
    case THRONG_FIELD_LIST:
        return read_sequence(parsed, in);
    default:
        return false;
    }
}

/* Adds a field with its name and kind, for the caller to read the rest. Returns null if the reader has failed. */
static field_spec *start_field(compiled_schema *self, field_layout *layout, bit_reader *in) {
    field_spec *fields = resize(self, layout->fields, (layout->count + 1) * sizeof *fields, in);
    if (!fields) {
        return NULL;
    }
    layout->fields = fields;
    field_spec *parsed = &fields[layout->count++];
    *parsed = (field_spec){.name = read_name(self, in), .elements_offset = layout->elements_bytes};
    parsed->kind = (int32_t)tg_read_bits(in, 4);
    return parsed;
}

/* Reads the rest of any field but one of rows or bytes, and returns the most bits that its value can take. */
static size_t finish_field(field_layout *layout, field_spec *parsed, bit_reader *in) {
    if (!read_parameters(parsed, in)) {
        in->failed = true;
    }
    size_t bits_max =
        (size_t)(tg_bits_for(parsed->capacity) + max64(1, (int64_t)parsed->capacity) * tg_bits_for(parsed->word_max));
    layout->elements_bytes += parsed->capacity * parsed->element_bytes + (parsed->kind == THRONG_FIELD_TEXT);
    layout->bits_max += bits_max;
    return bits_max;
}

/* Returns the most bits of a row. A column counts as at least a byte, so a limit on the bits limits the memory too. */
static size_t read_columns(compiled_schema *self, field_spec *rows, bit_reader *in) {
    rows->columns = resize(self, NULL, sizeof *rows->columns, in);
    if (!rows->columns) {
        return 0;
    }
    *rows->columns = (field_layout){.declaration_index = THRONG_ERROR_NOT_FOUND};
    size_t bits_max = 0;
    for (int64_t count = tg_read_golomb(in, 2, ENTRIES_MAX); count > 0; count--) {
        field_spec *column = start_field(self, rows->columns, in);
        if (column) {
            bits_max += (size_t)max64(8, (int64_t)finish_field(rows->columns, column, in));
            in->failed |= column->kind == THRONG_FIELD_LIST;
        }
    }
    in->failed |= rows->columns->count == 0 || rows->capacity > ROWS_MAX;
    rows->element_bytes = tg_values_size(rows->columns);
    return bits_max;
}

static void finish_list(compiled_schema *self, field_layout *layout, field_spec *parsed, bit_reader *in) {
    parsed->capacity = (size_t)tg_read_bits(in, 16);
    parsed->element_bytes = 1;
    parsed->elements_offset = layout->lists_bytes;
    size_t element_bits = parsed->kind == THRONG_FIELD_ROWS ? read_columns(self, parsed, in) : 8;
    in->failed |= parsed->capacity == 0;
    if (!in->failed) {
        layout->first_list = layout->lists_bytes == 0 ? layout->count - 1 : layout->first_list;
        layout->lists_bytes += whole_words(parsed->capacity * parsed->element_bytes);
        layout->lists_bits_max += (size_t)tg_bits_for(parsed->capacity) + parsed->capacity * element_bits;
        in->failed = layout->lists_bits_max > (size_t)8 * LISTS_BYTES_MAX;
    }
}

static void add_any_fields(compiled_schema *self, field_layout *layout, bit_reader *in) {
    for (int64_t count = tg_read_golomb(in, 2, ENTRIES_MAX); count > 0; count--) {
        field_spec *parsed = start_field(self, layout, in);
        if (parsed && is_list(parsed)) {
            finish_list(self, layout, parsed, in);
        } else if (parsed) {
            (void)finish_field(layout, parsed, in);
        }
    }
}

static void add_fields(compiled_schema *self, field_layout *layout, size_t bytes_max, bit_reader *in) {
    add_any_fields(self, layout, in);
    in->failed |= layout->bits_max + layout->lists_bits_max > 8 * bytes_max;
}

/* An entity's lists need not fit its record. */
static void add_entity_fields(compiled_schema *self, field_layout *layout, bit_reader *in) {
    add_any_fields(self, layout, in);
    in->failed |= layout->bits_max > (size_t)8 * RECORD_BYTES_MAX;
}

static void read_type(compiled_schema *self, schema_entry *parsed, bit_reader *in) {
    parsed->is_spatial = tg_read_flag(in);
    uint64_t replication = tg_read_bits(in, 2);
    uint64_t traits = replication == HAS_TRAITS ? tg_read_bits(in, 8) : 0;
    replication = replication == HAS_TRAITS ? tg_read_up_to(in, REPLICATION_GOALS) : replication;
    in->failed |= (traits & ~(uint64_t)TRAITS_KNOWN) != 0;
    parsed->is_oriented = (traits & TRAIT_ORIENTED) != 0;
    parsed->is_attachable = (traits & TRAIT_ATTACHABLE) != 0;
    parsed->is_spatial |= parsed->is_oriented;
    parsed->has_goals = replication == REPLICATION_GOALS || parsed->is_attachable;
    add_entity_fields(self, &parsed->layout, in);
    parsed->shared_count = parsed->layout.count;
    add_entity_fields(self, &parsed->layout, in);
    for (size_t i = parsed->shared_count; i < parsed->layout.count; i++) {
        parsed->layout.fields[i].is_owner_only = true;
    }
}

static void read_event(compiled_schema *self, schema_entry *parsed, bit_reader *in) {
    (void)tg_read_flag(in); /* Skips the reliable flag, which only the sender needs */
    add_fields(self, &parsed->layout, RELIABLE_BYTES_MAX, in);
}

static void read_request(compiled_schema *self, schema_entry *parsed, bit_reader *in) {
    add_fields(self, &parsed->layout, REQUEST_BYTES_MAX, in);
    add_fields(self, &parsed->reply, RELIABLE_BYTES_MAX, in);
}

static void read_entries(compiled_schema *self, schema_list *list,
                         void (*read_rest)(compiled_schema *, schema_entry *, bit_reader *), bit_reader *in) {
    size_t count = (size_t)tg_read_golomb(in, 2, ENTRIES_MAX);
    list->entries = count > 0 ? resize(self, NULL, count * sizeof(schema_entry), in) : NULL;
    while (list->entries && list->count < count) {
        field_layout empty = {.declaration_index = (int32_t)list->count};
        schema_entry *parsed = &list->entries[list->count++];
        *parsed = (schema_entry){.name = read_name(self, in), .layout = empty, .reply = empty};
        read_rest(self, parsed, in);
    }
}

static bool read_quantization(quantization *parsed, bit_reader *in) {
    parsed->tick_rate = (double)tg_read_golomb(in, 4, TICK_RATE_MAX);
    parsed->extent = tg_read_real(in);
    parsed->step = tg_read_real(in);
    if (!(parsed->step >= STEP_MIN && parsed->step <= STEP_MAX && parsed->extent >= parsed->step &&
          parsed->extent / parsed->step <= 0x1p29)) {
        return false;
    }
    parsed->zero_steps = (int64_t)ceil(parsed->extent / parsed->step);
    return parsed->tick_rate > 0;
}

void tg_schema_read(compiled_schema *self, bit_reader *in) {
    if (!read_quantization(&self->quant, in)) {
        in->failed = true;
    }
    read_entries(self, &self->types, read_type, in);
    add_fields(self, &self->input, INPUT_BYTES_MAX, in);
    in->failed |= has_lists(&self->input, self->input.count);
    read_entries(self, &self->events, read_event, in);
    read_entries(self, &self->requests, read_request, in);
}

const schema_entry *tg_schema_read_index(const schema_list *list, int order, bit_reader *in) {
    int64_t index = tg_read_golomb(in, order, (int64_t)list->count - 1);
    return in->failed ? NULL : &list->entries[index];
}

int32_t tg_layout_find(const field_layout *layout, const char *name) {
    for (size_t i = 0; i < layout->count; i++) {
        if (strcmp(layout->fields[i].name, name) == 0) {
            return (int32_t)i;
        }
    }
    return THRONG_ERROR_NOT_FOUND;
}

static void clear_fields(field_layout *layout) {
    for (size_t i = 0; i < layout->count; i++) {
        free(layout->fields[i].name);
    }
    free(layout->fields);
}

static void clear_layout(field_layout *layout) {
    for (size_t i = 0; i < layout->count; i++) {
        if (layout->fields[i].columns) {
            clear_fields(layout->fields[i].columns);
            free(layout->fields[i].columns);
        }
    }
    clear_fields(layout);
}

static void clear_entries(schema_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(list->entries[i].name);
        clear_layout(&list->entries[i].layout);
        clear_layout(&list->entries[i].reply);
    }
    free(list->entries);
}

void tg_schema_clear(compiled_schema *self) {
    clear_entries(&self->types);
    clear_layout(&self->input);
    clear_entries(&self->events);
    clear_entries(&self->requests);
}
