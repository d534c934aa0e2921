/* What the game has said that it needs of a server's schema, and the check of a schema against that. */
#pragma once

#include "world/schema.h"

enum { REQUIREMENTS_MAX = 1 << 16 };

/* The arguments of throng_require. */
typedef struct requirement {
    int32_t section;
    int32_t kind;
    const char *declaration;
    const char *field;
    const char *column;
} requirement;

/* A zeroed struct is empty. */
typedef struct requirement_set {
    requirement **sorted; /* Each is one allocation with its names */
    size_t count;
    size_t capacity;
} requirement_set;

/* Says what a schema lacks. It has room for three names at their longest. */
typedef struct mismatch_text {
    char bytes[4 * (TEXT_BYTES_MAX + 1)];
} mismatch_text;

/* Adds a copy, unless the set has an equal requirement. Returns THRONG_OK or an error. */
int32_t tg_requirements_add(requirement_set *self, const requirement *needed);
void tg_requirements_clear(requirement_set *self);

/* These two fill in the text when they return false. */
bool tg_requirement_is_met(const requirement *needed, const compiled_schema *schema, mismatch_text *mismatch);
bool tg_requirements_are_met(const requirement_set *self, const compiled_schema *schema, mismatch_text *mismatch);
