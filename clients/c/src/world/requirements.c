#include "world/requirements.h"

#include "world/schema_sections.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ADVICE ": generate the client's code again"

enum { REQUIREMENTS_FIRST = 64 };

/* ---- The set ---- */

/* A null name comes first. */
static int compare_names(const char *one, const char *other) {
    return one && other ? strcmp(one, other) : (one != NULL) - (other != NULL);
}

static int compare(const requirement *one, const requirement *other) {
    int order = one->section - other->section;
    order = order != 0 ? order : compare_names(one->declaration, other->declaration);
    order = order != 0 ? order : compare_names(one->field, other->field);
    order = order != 0 ? order : compare_names(one->column, other->column);
    return order != 0 ? order : one->kind - other->kind;
}

/* Returns the index of the first requirement that does not sort before this one. */
static size_t position_of(const requirement_set *self, const requirement *needed) {
    size_t low = 0;
    for (size_t high = self->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (compare(self->sorted[middle], needed) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static size_t size_of(const char *name) {
    return name ? strlen(name) + 1 : 0;
}

static const char *append_name(char **end, const char *name) {
    const char *copy = name ? memcpy(*end, name, size_of(name)) : NULL;
    *end += size_of(name);
    return copy;
}

static requirement *copy_of(const requirement *needed) {
    size_t names_bytes = size_of(needed->declaration) + size_of(needed->field) + size_of(needed->column);
    requirement *copy = malloc(sizeof *copy + names_bytes);
    if (copy) {
        char *end = (char *)(copy + 1);
        *copy = *needed;
        copy->declaration = append_name(&end, needed->declaration);
        copy->field = append_name(&end, needed->field);
        copy->column = append_name(&end, needed->column);
    }
    return copy;
}

static bool try_reserve(requirement_set *self) {
    if (self->count < self->capacity) {
        return true;
    }
    size_t capacity = self->capacity > 0 ? 2 * self->capacity : REQUIREMENTS_FIRST;
    requirement **grown = realloc(self->sorted, capacity * sizeof(requirement *));
    if (!grown) {
        return false;
    }
    self->sorted = grown;
    self->capacity = capacity;
    return true;
}

static bool is_too_long(const char *name) {
    return size_of(name) > TEXT_BYTES_MAX + 1;
}

int32_t tg_requirements_add(requirement_set *self, const requirement *needed) {
    if (is_too_long(needed->declaration) || is_too_long(needed->field) || is_too_long(needed->column)) {
        return THRONG_ERROR_TOO_LONG;
    }
    size_t index = position_of(self, needed);
    if (index < self->count && compare(self->sorted[index], needed) == 0) {
        return THRONG_OK;
    }
    if (self->count == REQUIREMENTS_MAX) {
        return THRONG_ERROR_FULL;
    }
    requirement *copy = try_reserve(self) ? copy_of(needed) : NULL;
    if (!copy) {
        return THRONG_ERROR_MEMORY;
    }
    memmove(self->sorted + index + 1, self->sorted + index, (self->count++ - index) * sizeof(requirement *));
    self->sorted[index] = copy;
    return THRONG_OK;
}

void tg_requirements_clear(requirement_set *self) {
    for (size_t i = 0; i < self->count; i++) {
        free(self->sorted[i]);
    }
    free(self->sorted);
}

/* ---- The check ---- */

static const char *const SECTION_NOUNS[] = {"type ", "input", "event ", "request ", "reply to "};
static const char *const KIND_NOUNS[] = {"a whole", "a real", "a flag", "an angle",
                                         "a text",  "a list", "bytes",  "rows"};

/* Finds the required field or, if `column` is not null, that column. Returns null after saying what is wrong. */
static const field_spec *find_field(const requirement *needed, const field_layout *layout, const char *column,
                                    int32_t kind, mismatch_text *mismatch) {
    int32_t index = tg_layout_find(layout, column ? column : needed->field);
    if (index >= 0 && layout->fields[index].kind == kind) {
        return &layout->fields[index];
    }
    char subject[2 * TEXT_BYTES_MAX + 16];
    if (column) {
        (void)snprintf(subject, sizeof subject, "column %s in %s", column, needed->field);
    } else {
        (void)snprintf(subject, sizeof subject, "field %s", needed->field);
    }
    const char *noun = SECTION_NOUNS[needed->section];
    if (index < 0) {
        (void)snprintf(mismatch->bytes, sizeof mismatch->bytes, "the server's %s%s has no %s" ADVICE, noun,
                       needed->declaration, subject);
    } else {
        (void)snprintf(mismatch->bytes, sizeof mismatch->bytes, "the server's %s%s has the %s as %s, not %s" ADVICE,
                       noun, needed->declaration, subject, KIND_NOUNS[layout->fields[index].kind], KIND_NOUNS[kind]);
    }
    return NULL;
}

bool tg_requirement_is_met(const requirement *needed, const compiled_schema *schema, mismatch_text *mismatch) {
    throng_declaration found;
    if (tg_section_find(schema, needed->section, needed->declaration, &found) < 0) {
        (void)snprintf(mismatch->bytes, sizeof mismatch->bytes, "the server has no %s%s" ADVICE,
                       SECTION_NOUNS[needed->section], needed->declaration);
        return false;
    }
    if (!needed->field) {
        return true;
    }
    int32_t kind = needed->column ? THRONG_FIELD_ROWS : needed->kind;
    const field_spec *field = find_field(needed, found.layout, NULL, kind, mismatch);
    return field && (!needed->column || find_field(needed, field->columns, needed->column, needed->kind, mismatch));
}

bool tg_requirements_are_met(const requirement_set *self, const compiled_schema *schema, mismatch_text *mismatch) {
    for (size_t i = 0; i < self->count; i++) {
        if (!tg_requirement_is_met(self->sorted[i], schema, mismatch)) {
            return false;
        }
    }
    return true;
}
