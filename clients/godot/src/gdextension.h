/*
 * The few parts of Godot 4.4's GDExtension interface that the extension uses, so that it builds without Godot.
 * tests/interface_check.c compares them with the header that Godot itself writes.
 */
#ifndef THRONG_GODOT_GDEXTENSION_H
#define THRONG_GODOT_GDEXTENSION_H

#include <stdint.h>

enum {
    GD_NIL = 0,
    GD_BOOL = 1,
    GD_INT = 2,
    GD_FLOAT = 3,
    GD_STRING = 4,
    GD_STRING_NAME = 21,
    GD_OBJECT = 24,
    GD_DICTIONARY = 27,
    GD_ARRAY = 28,
    GD_PACKED_BYTE_ARRAY = 29,
    GD_PACKED_INT32_ARRAY = 30,
    GD_PACKED_INT64_ARRAY = 31,
    GD_PACKED_FLOAT64_ARRAY = 33
};

enum { GD_CALL_INVALID_ARGUMENT = 2, GD_CALL_TOO_MANY_ARGUMENTS = 3, GD_CALL_TOO_FEW_ARGUMENTS = 4 };

enum { GD_LEVEL_SCENE = 2, GD_METHOD_NORMAL = 1, GD_METHOD_VARARG = 16 };

/* A constant and a method hash from extension_api.json. */
enum { GD_USAGE_NIL_IS_VARIANT = 131072 };
#define GD_OBJECT_NOTIFICATION_HASH INT64_C(4023243586)

typedef struct gd_call_error {
    int32_t error;
    int32_t argument;
    int32_t expected;
} gd_call_error;

typedef struct gd_initialization {
    int32_t minimum_initialization_level;
    void *userdata;
    void (*initialize)(void *userdata, int32_t level);
    void (*deinitialize)(void *userdata, int32_t level);
} gd_initialization;

typedef struct gd_property_info {
    int32_t type;
    void *name;
    void *class_name;
    uint32_t hint;
    void *hint_string;
    uint32_t usage;
} gd_property_info;

typedef struct gd_method_info {
    void *name;
    void *method_userdata;
    void (*call_func)(void *userdata, void *instance, const void *const *arguments, int64_t count, void *result,
                      gd_call_error *error);
    void *ptrcall_func;
    uint32_t method_flags;
    uint8_t has_return_value;
    gd_property_info *return_value_info;
    int32_t return_value_metadata;
    uint32_t argument_count;
    void *arguments_info;
    void *arguments_metadata;
    uint32_t default_argument_count;
    void *default_arguments;
} gd_method_info;

typedef struct gd_class_info {
    uint8_t is_virtual;
    uint8_t is_abstract;
    uint8_t is_exposed;
    uint8_t is_runtime;
    void *unused_before[12];
    void *(*create_instance_func)(void *userdata, uint8_t notifies);
    void (*free_instance_func)(void *userdata, void *instance);
    void *unused_after[5];
} gd_class_info;

typedef void (*gd_function)(void);
typedef gd_function (*gd_get_proc_address)(const char *name);
typedef void (*gd_converter)(void *to, void *from);
typedef void (*gd_destructor)(void *value);
typedef void *(*gd_getter)(void *variant);

/* Each entry is the function's result, its name, and its parameters. */
#define GD_FUNCTIONS(X)                                                                                                \
    X(void, variant_destroy, (void *))                                                                                 \
    X(int32_t, variant_get_type, (const void *))                                                                       \
    X(void, variant_construct, (int32_t, void *, const void *const *, int32_t, gd_call_error *))                       \
    X(void, variant_call, (void *, const void *, const void *const *, int64_t, void *, gd_call_error *))               \
    X(void, variant_stringify, (const void *, void *))                                                                 \
    X(gd_converter, get_variant_from_type_constructor, (int32_t))                                                      \
    X(gd_getter, variant_get_ptr_internal_getter, (int32_t))                                                           \
    X(gd_destructor, variant_get_ptr_destructor, (int32_t))                                                            \
    X(void, string_new_with_utf8_chars, (void *, const char *))                                                        \
    X(int64_t, string_to_utf8_chars, (const void *, char *, int64_t))                                                  \
    X(void, string_name_new_with_utf8_chars, (void *, const char *))                                                   \
    X(void *, array_operator_index, (void *, int64_t))                                                                 \
    X(void *, dictionary_operator_index, (void *, const void *))                                                       \
    X(void *, dictionary_operator_index_const, (const void *, const void *))                                           \
    X(uint8_t *, packed_byte_array_operator_index, (void *, int64_t))                                                  \
    X(int32_t *, packed_int32_array_operator_index, (void *, int64_t))                                                 \
    X(int64_t *, packed_int64_array_operator_index, (void *, int64_t))                                                 \
    X(double *, packed_float64_array_operator_index, (void *, int64_t))                                                \
    X(void *, global_get_singleton, (const void *))                                                                    \
    X(void *, classdb_construct_object2, (const void *))                                                               \
    X(const void *, classdb_get_method_bind, (const void *, const void *, int64_t))                                    \
    X(void, object_method_bind_ptrcall, (const void *, void *, const void *const *, void *))                           \
    X(void, object_set_instance, (void *, const void *, void *))                                                       \
    X(void, classdb_register_extension_class4, (void *, const void *, const void *, const gd_class_info *))            \
    X(void, classdb_register_extension_class_method, (void *, const void *, const gd_method_info *))                   \
    X(void, classdb_unregister_extension_class, (void *, const void *))

#endif
