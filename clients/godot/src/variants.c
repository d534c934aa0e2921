#include "variants.h"

#include <stdlib.h>

gd_interface gd;

static gd_converter constructors[GD_PACKED_FLOAT64_ARRAY + 1];
static gd_getter getters[GD_PACKED_FLOAT64_ARRAY + 1];
static gd_destructor free_string;
static gd_destructor free_name;
static gd_text size_name;
static gd_text resize_name;
static gd_text keys_name;

bool gd_load(gd_get_proc_address get_proc_address) {
    bool has_all = true;
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parts of a type
#define GD_LOAD(result, name, parameters)                                                                              \
    gd.name = (result(*) parameters)get_proc_address(#name);                                                           \
    has_all &= gd.name != NULL;
    // NOLINTEND(bugprone-macro-parentheses)
    GD_FUNCTIONS(GD_LOAD)
    return has_all;
}

void gd_start(void) {
    for (int32_t type = GD_BOOL; type <= GD_PACKED_FLOAT64_ARRAY; type++) {
        constructors[type] = gd.get_variant_from_type_constructor(type);
        getters[type] = gd.variant_get_ptr_internal_getter(type);
    }
    free_string = gd.variant_get_ptr_destructor(GD_STRING);
    free_name = gd.variant_get_ptr_destructor(GD_STRING_NAME);
    size_name = gd_name("size");
    resize_name = gd_name("resize");
    keys_name = gd_name("keys");
}

void gd_stop(void) {
    gd_free_name(&size_name);
    gd_free_name(&resize_name);
    gd_free_name(&keys_name);
}

gd_text gd_name(const char *text) {
    gd_text name;
    gd.string_name_new_with_utf8_chars(&name, text);
    return name;
}

void gd_free_name(gd_text *name) {
    free_name(name);
}

static void *contents_of(const variant *value, int32_t type) {
    return getters[type]((void *)value);
}

void gd_put_bool(variant *slot, bool value) {
    uint8_t byte = value;
    constructors[GD_BOOL](slot, &byte);
}

void gd_put_int(variant *slot, int64_t value) {
    constructors[GD_INT](slot, &value);
}

void gd_put_float(variant *slot, double value) {
    constructors[GD_FLOAT](slot, &value);
}

void gd_put_string(variant *slot, const char *text) {
    gd_text string;
    gd.string_new_with_utf8_chars(&string, text);
    constructors[GD_STRING](slot, &string);
    free_string(&string);
}

void gd_put_name(variant *slot, const char *text) {
    gd_text name = gd_name(text);
    constructors[GD_STRING_NAME](slot, &name);
    gd_free_name(&name);
}

static void put_container(variant *slot, int32_t type, int64_t count) {
    gd_call_error error;
    gd.variant_construct(type, slot, NULL, 0, &error);
    if (count > 0) {
        variant size;
        variant result;
        gd_put_int(&size, count);
        gd.variant_call(slot, &resize_name, (const void *[]){&size}, 1, &result, &error);
    }
}

void gd_put_dictionary(variant *slot) {
    put_container(slot, GD_DICTIONARY, 0);
}

void gd_put_array(variant *slot, int64_t count) {
    put_container(slot, GD_ARRAY, count);
}

void *gd_put_packed(variant *slot, int32_t type, int64_t count) {
    put_container(slot, type, count);
    return gd_packed(slot);
}

bool gd_bool(const variant *value) {
    return *(const uint8_t *)contents_of(value, GD_BOOL) != 0;
}

int64_t gd_int(const variant *value) {
    return *(const int64_t *)contents_of(value, GD_INT);
}

double gd_float(const variant *value) {
    return *(const double *)contents_of(value, GD_FLOAT);
}

int64_t gd_size(const variant *container) {
    variant size;
    gd_call_error error;
    gd.variant_call((void *)container, &size_name, NULL, 0, &size, &error);
    return gd_int(&size);
}

variant *gd_element(const variant *array, int64_t index) {
    return gd.array_operator_index(contents_of(array, GD_ARRAY), index);
}

const variant *gd_lookup(const variant *dictionary, const variant *key) {
    return gd.dictionary_operator_index_const(contents_of(dictionary, GD_DICTIONARY), key);
}

void gd_put_keys(variant *slot, const variant *dictionary) {
    gd_call_error error;
    gd.variant_call((void *)dictionary, &keys_name, NULL, 0, slot, &error);
}

variant *gd_add_entry(variant *dictionary, const char *name) {
    variant key;
    gd_put_name(&key, name);
    variant *slot = gd.dictionary_operator_index(contents_of(dictionary, GD_DICTIONARY), &key);
    gd.variant_destroy(&key);
    return slot;
}

void *gd_packed(const variant *array) {
    if (gd_size(array) == 0) {
        return NULL;
    }
    int32_t type = gd.variant_get_type(array);
    void *contents = contents_of(array, type);
    switch (type) {
    case GD_PACKED_BYTE_ARRAY:
        return gd.packed_byte_array_operator_index(contents, 0);
    case GD_PACKED_INT32_ARRAY:
        return gd.packed_int32_array_operator_index(contents, 0);
    case GD_PACKED_INT64_ARRAY:
        return gd.packed_int64_array_operator_index(contents, 0);
    default:
        return gd.packed_float64_array_operator_index(contents, 0);
    }
}

bool gd_is_text(const variant *value) {
    int32_t type = gd.variant_get_type(value);
    return type == GD_STRING || type == GD_STRING_NAME;
}

char *gd_copy_text(const variant *value) {
    gd_text string;
    gd.string_new_with_utf8_chars(&string, "");
    gd.variant_stringify(value, &string);
    int64_t length = gd.string_to_utf8_chars(&string, NULL, 0);
    char *text = calloc((size_t)length + 1, 1);
    if (text) {
        gd.string_to_utf8_chars(&string, text, length);
    }
    free_string(&string);
    return text;
}
