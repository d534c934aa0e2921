#include "fields.h"

#include <string.h>

static void put_list(variant *slot, const throng_values *values, int32_t index) {
    int32_t none = 0;
    int32_t count = throng_get_list_at(values, index, &none, 0);
    int32_t *numbers = gd_put_packed(slot, GD_PACKED_INT32_ARRAY, count);
    if (numbers) {
        throng_get_list_at(values, index, numbers, count);
    }
}

static void put_bytes(variant *slot, const throng_values *values, int32_t index) {
    const uint8_t *bytes = NULL;
    int32_t length = throng_get_bytes_at(values, index, &bytes);
    uint8_t *copy = gd_put_packed(slot, GD_PACKED_BYTE_ARRAY, length);
    if (copy) {
        memcpy(copy, bytes, (size_t)length);
    }
}

// NOLINTBEGIN(misc-no-recursion): a column cannot be rows, so this goes one level deep
static void put_rows(variant *slot, const throng_values *values, int32_t index) {
    int32_t count = throng_row_count_at(values, index);
    gd_put_array(slot, count);
    for (int32_t i = 0; i < count; i++) {
        const throng_values *row = NULL;
        throng_get_row_at(values, index, i, &row);
        fields_put_all(gd_element(slot, i), row);
    }
}

/* Returns false past the last field. A kind from a later release is nil. */
static bool add_field(variant *dictionary, const throng_values *values, int32_t index) {
    const char *text = NULL;
    int32_t kind = throng_field_at(values, index, &text);
    if (kind < 0) {
        return false;
    }
    variant *slot = gd_add_entry(dictionary, text);
    int64_t whole = 0;
    double real = 0;
    switch (kind) {
    case THRONG_FIELD_WHOLE:
        throng_get_whole_at(values, index, &whole);
        gd_put_int(slot, whole);
        break;
    case THRONG_FIELD_FLAG:
        throng_get_whole_at(values, index, &whole);
        gd_put_bool(slot, whole != 0);
        break;
    case THRONG_FIELD_REAL:
    case THRONG_FIELD_ANGLE:
        throng_get_real_at(values, index, &real);
        gd_put_float(slot, real);
        break;
    case THRONG_FIELD_TEXT:
        throng_get_text_at(values, index, &text);
        gd_put_string(slot, text);
        break;
    case THRONG_FIELD_LIST:
        put_list(slot, values, index);
        break;
    case THRONG_FIELD_BYTES:
        put_bytes(slot, values, index);
        break;
    case THRONG_FIELD_ROWS:
        put_rows(slot, values, index);
        break;
    default:
        break;
    }
    return true;
}

void fields_put_all(variant *slot, const throng_values *values) {
    gd_put_dictionary(slot);
    int32_t index = 0;
    while (values && add_field(slot, values, index)) {
        index++;
    }
}
// NOLINTEND(misc-no-recursion)

void fields_put_some(variant *slot, const throng_values *values, const int32_t *indices, int32_t count) {
    gd_put_dictionary(slot);
    for (int32_t i = 0; i < count; i++) {
        add_field(slot, values, indices[i]);
    }
}
