/* Hashes what a game can read through throng.h, so that tests can compare it with what they read at another time. */
#pragma once

#include "check.h"
#include "throng.h"

#include <string.h>

#define DIGEST_START UINT64_C(0xcbf29ce484222325)

/* FNV-1a */
static inline uint64_t digest_bytes(uint64_t digest, const void *bytes, size_t length) {
    for (size_t i = 0; i < length; i++) {
        digest = (digest ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001b3);
    }
    return digest;
}

static inline uint64_t digest_counted(uint64_t digest, const void *elements, int32_t count, size_t element_bytes) {
    CHECK(count >= 0);
    return digest_bytes(digest_bytes(digest, &count, sizeof count), elements, (size_t)count * element_bytes);
}

static inline uint64_t digest_values(uint64_t digest, const throng_values *values);

static inline uint64_t digest_field(uint64_t digest, const throng_values *values, int32_t index) {
    int64_t whole = 0;
    double real = 0;
    const char *text = NULL;
    const uint8_t *bytes = NULL;
    int32_t numbers[UINT8_MAX];
    int32_t count = 0;
    if (throng_get_whole_at(values, index, &whole) == THRONG_OK) {
        return digest_bytes(digest, &whole, sizeof whole);
    }
    if (throng_get_real_at(values, index, &real) == THRONG_OK) {
        return digest_bytes(digest, &real, sizeof real);
    }
    if (throng_get_text_at(values, index, &text) == THRONG_OK) {
        return digest_bytes(digest, text, strlen(text) + 1);
    }
    if ((count = throng_get_list_at(values, index, numbers, UINT8_MAX)) >= 0) {
        return digest_counted(digest, numbers, count, sizeof numbers[0]);
    }
    if ((count = throng_get_bytes_at(values, index, &bytes)) >= 0) {
        return digest_counted(digest, bytes, count, 1);
    }
    digest = digest_counted(digest, NULL, throng_row_count_at(values, index), 0);
    const throng_values *row = NULL;
    for (int32_t i = 0; throng_get_row_at(values, index, i, &row) == THRONG_OK; i++) {
        digest = digest_values(digest, row);
    }
    return digest;
}

/* Null values add nothing. */
static inline uint64_t digest_values(uint64_t digest, const throng_values *values) {
    throng_field field;
    for (int32_t i = 0; throng_layout_at(throng_layout_of(values), i, &field) == THRONG_OK; i++) {
        digest = digest_field(digest, values, i);
    }
    return digest;
}
