/* Compiles only if src/gdextension.h agrees with the header that `godot --dump-gdextension-interface` writes. */
#include "../src/gdextension.h"

#include <gdextension_interface.h>
#include <stddef.h>

#define SAME(ours, theirs) _Static_assert((int)(ours) == (int)(theirs), #ours)
#define TYPE(name) SAME(GD_##name, GDEXTENSION_VARIANT_TYPE_##name)
#define CALL(name) SAME(GD_CALL_##name, GDEXTENSION_CALL_ERROR_##name)
#define MEMBER(ours, theirs, name)                                                                                     \
    SAME(sizeof(ours), sizeof(theirs));                                                                                \
    SAME(offsetof(ours, name), offsetof(theirs, name));                                                                \
    SAME(sizeof(((ours *)0)->name), sizeof(((theirs *)0)->name))

TYPE(NIL);
TYPE(BOOL);
TYPE(INT);
TYPE(FLOAT);
TYPE(STRING);
TYPE(STRING_NAME);
TYPE(OBJECT);
TYPE(DICTIONARY);
TYPE(ARRAY);
TYPE(PACKED_BYTE_ARRAY);
TYPE(PACKED_INT32_ARRAY);
TYPE(PACKED_INT64_ARRAY);
TYPE(PACKED_FLOAT64_ARRAY);
CALL(INVALID_ARGUMENT);
CALL(TOO_MANY_ARGUMENTS);
CALL(TOO_FEW_ARGUMENTS);
SAME(GD_LEVEL_SCENE, GDEXTENSION_INITIALIZATION_SCENE);
SAME(GD_METHOD_NORMAL, GDEXTENSION_METHOD_FLAG_NORMAL);
SAME(GD_METHOD_VARARG, GDEXTENSION_METHOD_FLAG_VARARG);

MEMBER(gd_call_error, GDExtensionCallError, error);
MEMBER(gd_call_error, GDExtensionCallError, argument);
MEMBER(gd_call_error, GDExtensionCallError, expected);
MEMBER(gd_initialization, GDExtensionInitialization, minimum_initialization_level);
MEMBER(gd_initialization, GDExtensionInitialization, userdata);
MEMBER(gd_initialization, GDExtensionInitialization, initialize);
MEMBER(gd_initialization, GDExtensionInitialization, deinitialize);
MEMBER(gd_property_info, GDExtensionPropertyInfo, type);
MEMBER(gd_property_info, GDExtensionPropertyInfo, name);
MEMBER(gd_property_info, GDExtensionPropertyInfo, class_name);
MEMBER(gd_property_info, GDExtensionPropertyInfo, hint);
MEMBER(gd_property_info, GDExtensionPropertyInfo, hint_string);
MEMBER(gd_property_info, GDExtensionPropertyInfo, usage);
MEMBER(gd_method_info, GDExtensionClassMethodInfo, name);
MEMBER(gd_method_info, GDExtensionClassMethodInfo, method_userdata);
MEMBER(gd_method_info, GDExtensionClassMethodInfo, call_func);
MEMBER(gd_method_info, GDExtensionClassMethodInfo, method_flags);
MEMBER(gd_method_info, GDExtensionClassMethodInfo, has_return_value);
MEMBER(gd_method_info, GDExtensionClassMethodInfo, return_value_info);
MEMBER(gd_class_info, GDExtensionClassCreationInfo4, is_exposed);
MEMBER(gd_class_info, GDExtensionClassCreationInfo4, create_instance_func);
MEMBER(gd_class_info, GDExtensionClassCreationInfo4, free_instance_func);

/* The cast is an error under -Wcast-function-type unless the parameters and the result are passed alike. */
#define FUNCTION(result, name, parameters)                                                                             \
    result(*name(void)) parameters {                                                                                   \
        return (result(*) parameters)(GODOT_##name)(gd_function)0;                                                     \
    }
#include <function_types.h>
GD_FUNCTIONS(FUNCTION)
