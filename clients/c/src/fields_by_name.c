/*
 * The public calls that get and set fields by name. Each finds the field's index, and calls its namesake that takes
 * one. That checks the other arguments first, and takes the negative index of an unknown name as not found.
 */
#include "throng.h"

static int32_t index_of(const throng_values *values, const char *name) {
    return throng_layout_find(throng_layout_of(values), name);
}

int32_t throng_get_whole(const throng_values *values, const char *name, int64_t *value) {
    return name ? throng_get_whole_at(values, index_of(values, name), value) : THRONG_ERROR_ARGUMENT;
}

int32_t throng_get_real(const throng_values *values, const char *name, double *value) {
    return name ? throng_get_real_at(values, index_of(values, name), value) : THRONG_ERROR_ARGUMENT;
}

int32_t throng_get_text(const throng_values *values, const char *name, const char **text) {
    return name ? throng_get_text_at(values, index_of(values, name), text) : THRONG_ERROR_ARGUMENT;
}

int32_t throng_get_list(const throng_values *values, const char *name, int32_t *numbers, int32_t capacity) {
    return name ? throng_get_list_at(values, index_of(values, name), numbers, capacity) : THRONG_ERROR_ARGUMENT;
}

int32_t throng_get_bytes(const throng_values *values, const char *name, const uint8_t **bytes) {
    return name ? throng_get_bytes_at(values, index_of(values, name), bytes) : THRONG_ERROR_ARGUMENT;
}

int32_t throng_row_count(const throng_values *values, const char *name) {
    return name ? throng_row_count_at(values, index_of(values, name)) : THRONG_ERROR_ARGUMENT;
}

int32_t throng_get_row(const throng_values *values, const char *name, int32_t index, const throng_values **row) {
    return name ? throng_get_row_at(values, index_of(values, name), index, row) : THRONG_ERROR_ARGUMENT;
}

int32_t throng_set_whole(throng_values *values, const char *name, int64_t value) {
    return name ? throng_set_whole_at(values, index_of(values, name), value) : THRONG_ERROR_ARGUMENT;
}

int32_t throng_set_real(throng_values *values, const char *name, double value) {
    return name ? throng_set_real_at(values, index_of(values, name), value) : THRONG_ERROR_ARGUMENT;
}

int32_t throng_set_text(throng_values *values, const char *name, const char *text) {
    return name ? throng_set_text_at(values, index_of(values, name), text) : THRONG_ERROR_ARGUMENT;
}

int32_t throng_set_list(throng_values *values, const char *name, const int32_t *numbers, int32_t count) {
    return name ? throng_set_list_at(values, index_of(values, name), numbers, count) : THRONG_ERROR_ARGUMENT;
}

int32_t throng_set_bytes(throng_values *values, const char *name, const uint8_t *bytes, int32_t length) {
    return name ? throng_set_bytes_at(values, index_of(values, name), bytes, length) : THRONG_ERROR_ARGUMENT;
}

int32_t throng_resize_rows(throng_values *values, const char *name, int32_t count) {
    return name ? throng_resize_rows_at(values, index_of(values, name), count) : THRONG_ERROR_ARGUMENT;
}

int32_t throng_edit_row(throng_values *values, const char *name, int32_t index, throng_values **row) {
    return name ? throng_edit_row_at(values, index_of(values, name), index, row) : THRONG_ERROR_ARGUMENT;
}
