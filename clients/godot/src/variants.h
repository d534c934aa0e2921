/* Reads and makes Godot's Variants. A `slot` is a Variant that is nil or not yet constructed. */
#ifndef THRONG_GODOT_VARIANTS_H
#define THRONG_GODOT_VARIANTS_H

#include "gdextension.h"

#include <stdbool.h>

/* Room for a Variant of any build of Godot. All zero is nil. Godot's own may be smaller, so never copy one. */
typedef struct variant {
    uint64_t opaque[5];
} variant;

/* A String or a StringName. */
typedef struct gd_text {
    void *opaque;
} gd_text;

// NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are parts of a declaration
#define GD_MEMBER(result, name, parameters) result(*name) parameters;
typedef struct gd_interface {
    GD_FUNCTIONS(GD_MEMBER)
} gd_interface;

extern gd_interface gd;

/* Returns false if this Godot lacks one of the functions. */
bool gd_load(gd_get_proc_address get_proc_address);
void gd_start(void);
void gd_stop(void);

gd_text gd_name(const char *text);
void gd_free_name(gd_text *name);

void gd_put_bool(variant *slot, bool value);
void gd_put_int(variant *slot, int64_t value);
void gd_put_float(variant *slot, double value);
void gd_put_string(variant *slot, const char *text);
void gd_put_name(variant *slot, const char *text);
void gd_put_dictionary(variant *slot);

/* Makes an Array of `count` nils. */
void gd_put_array(variant *slot, int64_t count);

/* Makes a packed array, and returns its elements to fill in, or null if it has none. */
void *gd_put_packed(variant *slot, int32_t type, int64_t count);

/* Each of these needs a Variant of the right type. */
bool gd_bool(const variant *value);
int64_t gd_int(const variant *value);
double gd_float(const variant *value);
int64_t gd_size(const variant *container);
variant *gd_element(const variant *array, int64_t index);
const variant *gd_lookup(const variant *dictionary, const variant *key);
void gd_put_keys(variant *slot, const variant *dictionary);

/* Returns the slot for a name that the Dictionary does not have yet. */
variant *gd_add_entry(variant *dictionary, const char *name);

/* Returns a packed array's elements, or null if it has none. */
void *gd_packed(const variant *array);

bool gd_is_text(const variant *value);

/* Returns a String or a StringName as UTF-8 for the caller to free, or null if there is no memory. */
char *gd_copy_text(const variant *value);

#endif
