/* Shared by the fuzzers: splits their input, and checks the invariants of everything that a game is given. */
#pragma once

#include "check.h"
#include "net/bytes.h"
#include "utf8.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Reads length(1), and then that many bytes, or as many as are left. */
static inline reader next_bytes(reader *script) {
    size_t length = (size_t)read_number(script, 1);
    length = length < script->left ? length : script->left;
    return reader_of(read_bytes(script, length), length);
}

static inline void check_pose(throng_pose pose) {
    CHECK(isfinite(pose.x + pose.y + pose.z + pose.velocity_x + pose.velocity_y + pose.velocity_z + pose.heading));
}

static inline void check_text(const char *text) {
    CHECK(tg_utf8_is_valid(text, strlen(text)));
}

static inline void check_layout(const throng_layout *layout) {
    throng_field field;
    for (int32_t i = 0; throng_layout_at(layout, i, &field) == THRONG_OK; i++) {
        check_text(field.name);
        int32_t first = throng_layout_find(layout, field.name);
        CHECK(first >= 0 && first <= i && field.whole_min <= field.whole_max && field.real_min <= field.real_max);
        CHECK((field.columns != NULL) == (field.kind == THRONG_FIELD_ROWS));
        check_layout(field.columns);
    }
}

static inline void check_row(const throng_values *values) {
    const char *name = NULL;
    for (int32_t i = 0; throng_field_at(values, i, &name) >= 0; i++) {
        const char *text = "";
        double real = 0;
        int32_t numbers[255];
        throng_get_whole(values, name, &(int64_t){0});
        throng_get_real(values, name, &real);
        throng_get_text(values, name, &text);
        CHECK(throng_get_list(values, name, numbers, 255) <= 255 && isfinite(real));
        check_text(name);
        check_text(text);
    }
}

static inline void check_values(const throng_values *values) {
    CHECK(!values || throng_declaration_index(values) >= 0);
    check_row(values);
    const char *name = NULL;
    for (int32_t i = 0; throng_field_at(values, i, &name) >= 0; i++) {
        const throng_values *row = NULL;
        for (int32_t index = 0; throng_get_row(values, name, index, &row) == THRONG_OK; index++) {
            CHECK(throng_declaration_index(row) == THRONG_ERROR_NOT_FOUND);
            check_row(row);
        }
        const uint8_t *bytes = NULL;
        int32_t length = throng_get_bytes(values, name, &bytes);
        CHECK(length <= UINT16_MAX && (length <= 0 || memchr(bytes, bytes[length - 1], (size_t)length)));
    }
}
