/* A set of the indices of an entity's fields, and the comparison that finds which fields have changed. */
#pragma once

#include "world/field_values.h"

/* A zeroed struct is empty. */
typedef struct field_set {
    uint64_t bits[FIELDS_MAX / 64];
} field_set;

/* Adds each field that differs between two values of one layout. Rows and bytes are skipped unless `with_lists`. */
void tg_field_set_add_differences(field_set *self, const throng_values *one, const throng_values *other,
                                  bool with_lists);

/* Returns the size of the set, and copies at most `capacity` of its indices in ascending order. */
int32_t tg_field_set_list(const field_set *self, int32_t *indices, int32_t capacity);
