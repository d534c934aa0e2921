/* The public calls that get and set fields by index. */
#include "utf8.h"
#include "world/lists.h"
#include "world/motion.h"

#include <math.h>
#include <string.h>

enum {
    WHOLES = 1 << THRONG_FIELD_WHOLE | 1 << THRONG_FIELD_FLAG,
    REALS = 1 << THRONG_FIELD_REAL | 1 << THRONG_FIELD_ANGLE,
    TEXTS = 1 << THRONG_FIELD_TEXT,
    LISTS = 1 << THRONG_FIELD_LIST,
    BYTES = 1 << THRONG_FIELD_BYTES,
    ROWS = 1 << THRONG_FIELD_ROWS
};

/* Checks that there is a field at the index, and that its kind has its bit set in `kinds`. */
static int32_t check_field(const throng_values *values, int32_t index, int kinds) {
    if (!values) {
        return THRONG_ERROR_ARGUMENT;
    }
    if (index < 0 || (size_t)index >= values->layout->count) {
        return THRONG_ERROR_NOT_FOUND;
    }
    return kinds >> values->layout->fields[index].kind & 1 ? THRONG_OK : THRONG_ERROR_FIELD_KIND;
}

static bool is_in_range(const field_spec *field, int64_t value) {
    return value >= field->min && (uint64_t)value - (uint64_t)field->min <= field->word_max;
}

int32_t throng_field_at(const throng_values *values, int32_t index, const char **name) {
    if (!values || !name) {
        return THRONG_ERROR_ARGUMENT;
    }
    if (index < 0 || (size_t)index >= values->layout->count) {
        return THRONG_ERROR_NOT_FOUND;
    }
    *name = values->layout->fields[index].name;
    return values->layout->fields[index].kind;
}

int32_t throng_get_whole_at(const throng_values *values, int32_t index, int64_t *value) {
    int32_t result = value ? check_field(values, index, WHOLES) : THRONG_ERROR_ARGUMENT;
    if (result != THRONG_OK) {
        return result;
    }
    *value = values->layout->fields[index].min + (int64_t)values->words[index];
    return THRONG_OK;
}

int32_t throng_get_real_at(const throng_values *values, int32_t index, double *value) {
    int32_t result = value ? check_field(values, index, REALS) : THRONG_ERROR_ARGUMENT;
    if (result != THRONG_OK) {
        return result;
    }
    const field_spec *field = &values->layout->fields[index];
    double word = (double)values->words[index];
    *value = field->kind == THRONG_FIELD_ANGLE ? word * FULL_TURN / (double)(field->word_max + 1)
                                               : fmin(field->real_max, field->real_min + word * field->real_step);
    return THRONG_OK;
}

int32_t throng_get_text_at(const throng_values *values, int32_t index, const char **text) {
    int32_t result = text ? check_field(values, index, TEXTS) : THRONG_ERROR_ARGUMENT;
    if (result != THRONG_OK) {
        return result;
    }
    *text = (const char *)elements_of(values, &values->layout->fields[index]);
    return THRONG_OK;
}

int32_t throng_get_list_at(const throng_values *values, int32_t index, int32_t *numbers, int32_t capacity) {
    bool is_array = capacity == 0 || (numbers && capacity > 0);
    int32_t result = is_array ? check_field(values, index, LISTS) : THRONG_ERROR_ARGUMENT;
    if (result != THRONG_OK) {
        return result;
    }
    const field_spec *field = &values->layout->fields[index];
    int32_t count = (int32_t)values->words[index];
    for (int32_t i = 0; i < count && i < capacity; i++) {
        numbers[i] = (int32_t)(field->min + (int64_t)element_at(values, field, (size_t)i));
    }
    return count;
}

int32_t throng_set_whole_at(throng_values *values, int32_t index, int64_t value) {
    int32_t result = check_field(values, index, WHOLES);
    if (result != THRONG_OK) {
        return result;
    }
    const field_spec *field = &values->layout->fields[index];
    if (!is_in_range(field, value)) {
        return THRONG_ERROR_RANGE;
    }
    values->words[index] = (uint64_t)(value - field->min);
    return THRONG_OK;
}

/*
 * How far past a limit a value may be, and still count as that limit: the error that a few operations on floats leave.
 * Arithmetic that should end at a limit near zero has the error of its larger operands, so the size of the whole range
 * counts too, up to half a step.
 */
static double tolerance_at(double limit, const field_spec *field) {
    double error = 4 * (double)FLT_EPSILON;
    double largest = fmax(fabs(field->real_min), fabs(field->real_max));
    return fmax(error * fabs(limit), fmin(error * largest, field->real_step / 2));
}

int32_t throng_set_real_at(throng_values *values, int32_t index, double value) {
    int32_t result = check_field(values, index, REALS);
    if (result != THRONG_OK) {
        return result;
    }
    const field_spec *field = &values->layout->fields[index];
    double nearest = clamp(value, field->real_min, field->real_max);
    if (field->kind == THRONG_FIELD_ANGLE && is_finite(value)) {
        double parts = fmod(value, FULL_TURN) / FULL_TURN * (double)(field->word_max + 1);
        values->words[index] = (uint64_t)(int64_t)floor(parts + 0.5) & field->word_max;
    } else if (fabs(value - nearest) <= tolerance_at(nearest, field)) {
        values->words[index] = (uint64_t)llround((nearest - field->real_min) / field->real_step);
    } else {
        return THRONG_ERROR_RANGE;
    }
    return THRONG_OK;
}

int32_t throng_set_text_at(throng_values *values, int32_t index, const char *text) {
    int32_t result = text ? check_field(values, index, TEXTS) : THRONG_ERROR_ARGUMENT;
    if (result != THRONG_OK) {
        return result;
    }
    const field_spec *field = &values->layout->fields[index];
    size_t length = strlen(text);
    if (length > field->capacity) {
        return THRONG_ERROR_TOO_LONG;
    }
    if (!tg_utf8_is_valid(text, length)) {
        return THRONG_ERROR_RANGE;
    }
    memmove(elements_of(values, field), text, length + 1);
    values->words[index] = length;
    return THRONG_OK;
}

int32_t throng_set_list_at(throng_values *values, int32_t index, const int32_t *numbers, int32_t count) {
    bool is_array = count == 0 || (numbers && count > 0);
    int32_t result = is_array ? check_field(values, index, LISTS) : THRONG_ERROR_ARGUMENT;
    if (result != THRONG_OK) {
        return result;
    }
    const field_spec *field = &values->layout->fields[index];
    if ((size_t)count > field->capacity) {
        return THRONG_ERROR_TOO_LONG;
    }
    for (int32_t i = 0; i < count; i++) {
        if (!is_in_range(field, numbers[i])) {
            return THRONG_ERROR_RANGE;
        }
    }
    for (int32_t i = 0; i < count; i++) {
        set_element(values, field, (size_t)i, (uint64_t)(numbers[i] - field->min));
    }
    values->words[index] = (uint64_t)count;
    return THRONG_OK;
}

int32_t throng_get_bytes_at(const throng_values *values, int32_t index, const uint8_t **bytes) {
    int32_t result = bytes ? check_field(values, index, BYTES) : THRONG_ERROR_ARGUMENT;
    if (result != THRONG_OK) {
        return result;
    }
    *bytes = tg_list_bytes(values, (size_t)index);
    return (int32_t)values->words[index];
}

int32_t throng_set_bytes_at(throng_values *values, int32_t index, const uint8_t *bytes, int32_t length) {
    bool is_array = length == 0 || (bytes && length > 0);
    int32_t result = is_array ? check_field(values, index, BYTES) : THRONG_ERROR_ARGUMENT;
    if (result != THRONG_OK) {
        return result;
    }
    if ((size_t)length > values->layout->fields[index].capacity) {
        return THRONG_ERROR_TOO_LONG;
    }
    if (length > 0) {
        memmove(tg_list_bytes(values, (size_t)index), bytes, (size_t)length);
    }
    values->words[index] = (uint64_t)length;
    return THRONG_OK;
}

int32_t throng_row_count_at(const throng_values *values, int32_t index) {
    int32_t result = check_field(values, index, ROWS);
    return result != THRONG_OK ? result : (int32_t)values->words[index];
}

static int32_t check_row(const throng_values *values, int32_t index, int32_t row_index) {
    int32_t count = throng_row_count_at(values, index);
    if (count < 0) {
        return count;
    }
    return row_index >= 0 && row_index < count ? THRONG_OK : THRONG_ERROR_NOT_FOUND;
}

int32_t throng_get_row_at(const throng_values *values, int32_t index, int32_t row_index, const throng_values **row) {
    int32_t result = row ? check_row(values, index, row_index) : THRONG_ERROR_ARGUMENT;
    if (result == THRONG_OK) {
        *row = tg_list_row(values, (size_t)index, (size_t)row_index);
    }
    return result;
}

int32_t throng_edit_row_at(throng_values *values, int32_t index, int32_t row_index, throng_values **row) {
    int32_t result = row ? check_row(values, index, row_index) : THRONG_ERROR_ARGUMENT;
    if (result == THRONG_OK) {
        *row = tg_list_row(values, (size_t)index, (size_t)row_index);
    }
    return result;
}

int32_t throng_resize_rows_at(throng_values *values, int32_t index, int32_t count) {
    int32_t result = count >= 0 ? check_field(values, index, ROWS) : THRONG_ERROR_ARGUMENT;
    if (result != THRONG_OK) {
        return result;
    }
    if ((size_t)count > values->layout->fields[index].capacity) {
        return THRONG_ERROR_TOO_LONG;
    }
    tg_list_resize(values, (size_t)index, (size_t)count);
    return THRONG_OK;
}
