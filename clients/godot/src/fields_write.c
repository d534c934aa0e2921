#include "fields.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Describes what a field takes, for a value that it has refused. */
static void describe(problem *out, const throng_field *field) {
    char takes[120];
    switch (field->kind) {
    case THRONG_FIELD_WHOLE:
        (void)snprintf(takes, sizeof takes, "an int from %" PRId64 " to %" PRId64, field->whole_min, field->whole_max);
        break;
    case THRONG_FIELD_REAL:
        (void)snprintf(takes, sizeof takes, "a float from %g to %g", field->real_min, field->real_max);
        break;
    case THRONG_FIELD_FLAG:
        (void)snprintf(takes, sizeof takes, "a bool");
        break;
    case THRONG_FIELD_ANGLE:
        (void)snprintf(takes, sizeof takes, "a finite float");
        break;
    case THRONG_FIELD_TEXT:
        (void)snprintf(takes, sizeof takes, "a String of at most %" PRId64 " bytes", field->capacity);
        break;
    case THRONG_FIELD_LIST:
        (void)snprintf(takes, sizeof takes, "an array of at most %" PRId64 " ints from %" PRId64 " to %" PRId64,
                       field->capacity, field->whole_min, field->whole_max);
        break;
    case THRONG_FIELD_BYTES:
        (void)snprintf(takes, sizeof takes, "a PackedByteArray of at most %" PRId64 " bytes", field->capacity);
        break;
    default:
        (void)snprintf(takes, sizeof takes, "an Array of at most %" PRId64 " Dictionaries", field->capacity);
        break;
    }
    (void)snprintf(out->text, sizeof out->text, "the field %s takes %s", field->name, takes);
}

static bool fits(const variant *value, int32_t type, const throng_field *field) {
    return gd.variant_get_type(value) == type && gd_size(value) <= field->capacity;
}

static bool set_real(throng_values *values, int32_t index, const variant *value) {
    int32_t type = gd.variant_get_type(value);
    return (type == GD_FLOAT || type == GD_INT) &&
           throng_set_real_at(values, index, type == GD_INT ? (double)gd_int(value) : gd_float(value)) == THRONG_OK;
}

static bool set_text(throng_values *values, int32_t index, const variant *value) {
    char *text = gd_is_text(value) ? gd_copy_text(value) : NULL;
    bool is_set = text && throng_set_text_at(values, index, text) == THRONG_OK;
    free(text);
    return is_set;
}

static bool set_list_from_array(throng_values *values, int32_t index, const variant *array) {
    int32_t count = (int32_t)gd_size(array);
    int32_t *numbers = calloc((size_t)count + 1, sizeof *numbers);
    bool is_valid = numbers != NULL;
    for (int32_t i = 0; i < count && is_valid; i++) {
        const variant *element = gd_element(array, i);
        int64_t number = gd.variant_get_type(element) == GD_INT ? gd_int(element) : INT64_MAX;
        is_valid = number >= INT32_MIN && number <= INT32_MAX;
        numbers[i] = (int32_t)number;
    }
    is_valid = is_valid && throng_set_list_at(values, index, numbers, count) == THRONG_OK;
    free(numbers);
    return is_valid;
}

static bool set_list(throng_values *values, int32_t index, const throng_field *field, const variant *value) {
    if (fits(value, GD_PACKED_INT32_ARRAY, field)) {
        return throng_set_list_at(values, index, gd_packed(value), (int32_t)gd_size(value)) == THRONG_OK;
    }
    return fits(value, GD_ARRAY, field) && set_list_from_array(values, index, value);
}

// NOLINTBEGIN(misc-no-recursion): a column cannot be rows, so this goes one level deep
static bool set_rows(throng_values *values, int32_t index, const variant *rows, problem *first) {
    int32_t count = (int32_t)gd_size(rows);
    for (int32_t i = 0; i < count; i++) {
        if (gd.variant_get_type(gd_element(rows, i)) != GD_DICTIONARY) {
            return false;
        }
    }
    /* Emptying the rows first gives a column that is left out its default value. */
    if (throng_resize_rows_at(values, index, 0) != THRONG_OK ||
        throng_resize_rows_at(values, index, count) != THRONG_OK) {
        return false;
    }
    for (int32_t i = 0; i < count; i++) {
        throng_values *row = NULL;
        throng_edit_row_at(values, index, i, &row);
        fields_set(row, gd_element(rows, i), first);
    }
    return true;
}

static bool set_field(throng_values *values, int32_t index, const throng_field *field, const variant *value,
                      problem *first) {
    int32_t type = gd.variant_get_type(value);
    switch (field->kind) {
    case THRONG_FIELD_WHOLE:
        return type == GD_INT && throng_set_whole_at(values, index, gd_int(value)) == THRONG_OK;
    case THRONG_FIELD_FLAG:
        return type == GD_BOOL && throng_set_whole_at(values, index, gd_bool(value)) == THRONG_OK;
    case THRONG_FIELD_REAL:
    case THRONG_FIELD_ANGLE:
        return set_real(values, index, value);
    case THRONG_FIELD_TEXT:
        return set_text(values, index, value);
    case THRONG_FIELD_LIST:
        return set_list(values, index, field, value);
    case THRONG_FIELD_BYTES:
        return fits(value, GD_PACKED_BYTE_ARRAY, field) &&
               throng_set_bytes_at(values, index, gd_packed(value), (int32_t)gd_size(value)) == THRONG_OK;
    default:
        return fits(value, GD_ARRAY, field) && set_rows(values, index, value, first);
    }
}

static void set_entry(throng_values *values, const variant *dictionary, const variant *key, problem *first) {
    const throng_layout *layout = throng_layout_of(values);
    char *name = gd_is_text(key) ? gd_copy_text(key) : NULL;
    int32_t index = name ? throng_layout_find(layout, name) : THRONG_ERROR_NOT_FOUND;
    throng_field field;
    if (index >= 0 && throng_layout_at(layout, index, &field) >= 0) {
        if (!set_field(values, index, &field, gd_lookup(dictionary, key), first) && !first->text[0]) {
            describe(first, &field);
        }
    } else if (!first->text[0]) {
        (void)snprintf(first->text, sizeof first->text, "there is no field %s", name ? name : "whose name is not text");
    }
    free(name);
}

void fields_set(throng_values *values, const variant *dictionary, problem *first) {
    variant keys;
    gd_put_keys(&keys, dictionary);
    int64_t count = gd_size(&keys);
    for (int64_t i = 0; i < count; i++) {
        set_entry(values, dictionary, gd_element(&keys, i), first);
    }
    gd.variant_destroy(&keys);
}
// NOLINTEND(misc-no-recursion)
