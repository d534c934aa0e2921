/* The compiled schema: the fields of a game's entities, inputs, events and requests. It never changes once read. */
#pragma once

#include "world/bits.h"

/* A section has at most ENTRIES_MAX declarations. A type has as many shared fields, and as many for its owner. */
enum { ENTRIES_MAX = 256, FIELDS_MAX = 2 * ENTRIES_MAX };

enum { SCHEMA_VERSION = 1, INPUT_BYTES_MAX = 128, REQUEST_BYTES_MAX = 1000, LISTS_BYTES_MAX = 128 << 10 };

/*
 * Describes one field. The wire has a scalar, or each element of a text or a list, as a "word": an unsigned number that
 * counts up from the field's minimum.
 */
typedef struct field_spec {
    char *name;
    int32_t kind;
    uint64_t word_max;
    uint64_t default_word;
    int64_t min;
    double real_min;
    double real_max;
    double real_step;
    size_t capacity;      /* The most elements in a text or a list, or 0 for a scalar */
    size_t element_bytes; /* The size of one element in memory */
    size_t elements_offset;
    struct throng_layout *columns; /* Only for rows */
    bool is_owner_only;
} field_spec;

/* Whether the field is one of those in lists.h. */
static inline bool is_list(const field_spec *field) {
    return field->kind == THRONG_FIELD_BYTES || field->kind == THRONG_FIELD_ROWS;
}

typedef struct throng_layout {
    int32_t declaration_index; /* In its section. For the columns of rows it is THRONG_ERROR_NOT_FOUND. */
    field_spec *fields;
    size_t count;
    size_t elements_bytes;
    size_t bits_max;

    /* Rows and bytes count in these, and not in the two above. */
    size_t lists_bytes;
    size_t lists_bits_max;
    size_t first_list; /* Only if there is one */
} field_layout;

/* Whether there is a field of rows or bytes among the first `count`. */
static inline bool has_lists(const field_layout *layout, size_t count) {
    return layout->lists_bytes > 0 && layout->first_list < count;
}

/* The declaration of an entity type, an event or a request. */
typedef struct schema_entry {
    char *name;
    field_layout layout;
    field_layout reply;  /* For requests only */
    size_t shared_count; /* For entity types only, like those below. Fields past this count go only to the owner. */
    bool is_spatial;
    bool is_oriented;
    bool is_attachable;
    bool has_goals; /* An attachment is sent as a goal too */
} schema_entry;

typedef struct schema_list {
    schema_entry *entries;
    size_t count;
} schema_list;

typedef struct quantization {
    double tick_rate;
    double extent;
    double step;
    int64_t zero_steps; /* The wire value of the coordinate 0 */
} quantization;

typedef struct compiled_schema {
    quantization quant;
    schema_list types;
    field_layout input;
    schema_list events;
    schema_list requests;
    bool is_out_of_memory;
} compiled_schema;

/* Reads a schema, after its version, into a zeroed struct. Call tg_schema_clear even if the reader fails. */
void tg_schema_read(compiled_schema *self, bit_reader *in);
void tg_schema_clear(compiled_schema *self);

/*
 * Reads an index as a Golomb code of that order, and returns its entry. A bad index fails the reader and returns null.
 */
const schema_entry *tg_schema_read_index(const schema_list *list, int order, bit_reader *in);

/* Returns a field's index, or THRONG_ERROR_NOT_FOUND. */
int32_t tg_layout_find(const field_layout *layout, const char *name);
