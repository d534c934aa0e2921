/* The public calls that list the schema, and that say what the game requires of it. */
#include "client.h"
#include "world/schema_sections.h"

int32_t throng_schema_at(throng_client *client, int32_t section, int32_t index, throng_declaration *declaration) {
    int32_t result = check_mirror(client, declaration && is_section(section));
    if (result != THRONG_OK) {
        return result;
    }
    return tg_section_at(&client->mirror->schema, section, index, declaration) ? THRONG_OK : THRONG_ERROR_NOT_FOUND;
}

int32_t throng_schema_find(throng_client *client, int32_t section, const char *name) {
    int32_t result = check_mirror(client, name && is_section(section));
    throng_declaration found;
    return result == THRONG_OK ? tg_section_find(&client->mirror->schema, section, name, &found) : result;
}

static throng_field describe(const field_spec *spec) {
    throng_field field = {.name = spec->name,
                          .columns = spec->columns,
                          .kind = spec->kind,
                          .is_owner_only = spec->is_owner_only,
                          .capacity = (int64_t)spec->capacity,
                          .real_min = spec->real_min,
                          .real_max = spec->real_max,
                          .real_step = spec->real_step};
    if (spec->kind == THRONG_FIELD_WHOLE || spec->kind == THRONG_FIELD_FLAG || spec->kind == THRONG_FIELD_LIST) {
        field.whole_min = spec->min;
        field.whole_max = spec->min + (int64_t)spec->word_max;
    } else if (spec->kind == THRONG_FIELD_ANGLE) {
        field.real_step = FULL_TURN / (double)(spec->word_max + 1);
        field.real_max = (double)spec->word_max * field.real_step;
    }
    return field;
}

int32_t throng_layout_at(const throng_layout *layout, int32_t index, throng_field *field) {
    if (!layout || !field) {
        return THRONG_ERROR_ARGUMENT;
    }
    if (index < 0 || (size_t)index >= layout->count) {
        return THRONG_ERROR_NOT_FOUND;
    }
    *field = describe(&layout->fields[index]);
    return THRONG_OK;
}

int32_t throng_layout_find(const throng_layout *layout, const char *name) {
    return layout && name ? tg_layout_find(layout, name) : THRONG_ERROR_ARGUMENT;
}

const throng_layout *throng_layout_of(const throng_values *values) {
    return values ? values->layout : NULL;
}

int32_t throng_declaration_index(const throng_values *values) {
    return values ? values->layout->declaration_index : THRONG_ERROR_ARGUMENT;
}

int32_t throng_require(throng_client *client, int32_t section, const char *declaration, const char *field,
                       const char *column, int32_t kind) {
    bool is_kind = kind >= THRONG_FIELD_WHOLE && kind <= THRONG_FIELD_ROWS;
    if (!client || !is_section(section) || !declaration || (field ? !is_kind : column != NULL)) {
        return THRONG_ERROR_ARGUMENT;
    }
    if (section == THRONG_SECTION_INPUT && declaration[0] != '\0') {
        return THRONG_ERROR_ARGUMENT;
    }
    requirement needed = {
        .section = section, .kind = field ? kind : 0, .declaration = declaration, .field = field, .column = column};
    int32_t result = tg_requirements_add(&client->requirements, &needed);
    mismatch_text mismatch;
    if (result == THRONG_OK && client->mirror && !tg_requirement_is_met(&needed, &client->mirror->schema, &mismatch)) {
        tg_client_fail(client, tg_reason(THRONG_END_WRONG_SCHEMA, mismatch.bytes));
    }
    return result;
}
