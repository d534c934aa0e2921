#include "world/schema_sections.h"

#include <string.h>

static const schema_list *list_of(const compiled_schema *schema, int32_t section) {
    if (section == THRONG_SECTION_TYPES) {
        return &schema->types;
    }
    return section == THRONG_SECTION_EVENTS ? &schema->events : &schema->requests;
}

static int64_t traits_of(const schema_entry *entry) {
    return (entry->is_spatial ? THRONG_TRAIT_SPATIAL : 0) | (entry->is_oriented ? THRONG_TRAIT_ORIENTED : 0) |
           (entry->is_attachable ? THRONG_TRAIT_ATTACHABLE : 0);
}

bool tg_section_at(const compiled_schema *schema, int32_t section, int32_t index, throng_declaration *declaration) {
    size_t count = section == THRONG_SECTION_INPUT ? 1 : list_of(schema, section)->count;
    if (index < 0 || (size_t)index >= count) {
        return false;
    }
    if (section == THRONG_SECTION_INPUT) {
        *declaration = (throng_declaration){.name = "", .layout = &schema->input};
    } else {
        const schema_entry *entry = &list_of(schema, section)->entries[index];
        *declaration =
            (throng_declaration){.name = entry->name,
                                 .layout = section == THRONG_SECTION_REPLIES ? &entry->reply : &entry->layout,
                                 .traits = traits_of(entry)};
    }
    return true;
}

int32_t tg_section_find(const compiled_schema *schema, int32_t section, const char *name,
                        throng_declaration *declaration) {
    for (int32_t index = 0; tg_section_at(schema, section, index, declaration); index++) {
        if (strcmp(declaration->name, name) == 0) {
            return index;
        }
    }
    return THRONG_ERROR_NOT_FOUND;
}
