/* Presents a compiled schema as the sections of declarations that throng.h describes. */
#pragma once

#include "world/schema.h"

static inline bool is_section(int32_t section) {
    return section >= THRONG_SECTION_TYPES && section <= THRONG_SECTION_REPLIES;
}

/* Returns false if the section has no such index. */
bool tg_section_at(const compiled_schema *schema, int32_t section, int32_t index, throng_declaration *declaration);

/* Returns the index and fills in the declaration, or returns THRONG_ERROR_NOT_FOUND. */
int32_t tg_section_find(const compiled_schema *schema, int32_t section, const char *name,
                        throng_declaration *declaration);
