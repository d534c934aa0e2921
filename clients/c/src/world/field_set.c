#include "world/field_set.h"

#include "world/lists.h"

#include <string.h>

/* Compares a field that is not rows or bytes. What lies past the end of a text or a list is left from older values. */
static bool is_same_field(const throng_values *one, const throng_values *other, size_t index) {
    const field_spec *field = &one->layout->fields[index];
    return one->words[index] == other->words[index] &&
           (field->capacity == 0 || memcmp(elements_of(one, field), elements_of(other, field),
                                           (size_t)one->words[index] * field->element_bytes) == 0);
}

static bool is_same_row(const throng_values *one, const throng_values *other) {
    for (size_t column = 0; column < one->layout->count; column++) {
        if (!is_same_field(one, other, column)) {
            return false;
        }
    }
    return true;
}

static bool is_same_list(const throng_values *one, const throng_values *other, size_t index) {
    size_t count = (size_t)one->words[index];
    if (count != other->words[index]) {
        return false;
    }
    if (!one->layout->fields[index].columns) {
        return memcmp(tg_list_bytes(one, index), tg_list_bytes(other, index), count) == 0;
    }
    for (size_t row = 0; row < count; row++) {
        if (!is_same_row(tg_list_row(one, index, row), tg_list_row(other, index, row))) {
            return false;
        }
    }
    return true;
}

void tg_field_set_add_differences(field_set *self, const throng_values *one, const throng_values *other,
                                  bool with_lists) {
    for (size_t i = 0; i < one->layout->count; i++) {
        bool is_same = is_list(&one->layout->fields[i]) ? !with_lists || is_same_list(one, other, i)
                                                        : is_same_field(one, other, i);
        self->bits[i / 64] |= (uint64_t)!is_same << i % 64;
    }
}

int32_t tg_field_set_list(const field_set *self, int32_t *indices, int32_t capacity) {
    int32_t count = 0;
    for (int32_t word = 0; word < FIELDS_MAX / 64; word++) {
        int32_t index = 64 * word;
        for (uint64_t rest = self->bits[word]; rest != 0; rest >>= 1, index++) {
            if (rest & 1 && count++ < capacity) {
                indices[count - 1] = index;
            }
        }
    }
    return count;
}
