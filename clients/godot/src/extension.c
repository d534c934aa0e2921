/* Registers ThrongCore with Godot, makes and frees its instances, and checks the arguments of each call. */
#include "core.h"
#include "first_import.h"

#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED __attribute__((visibility("default")))
#endif

static gd_text class_name;
static gd_text parent_name;

void core_close(core *self) {
    pump_thread_stop(self->pump);
    throng_destroy(self->client);
    free(self->followed);
    self->pump = NULL;
    self->client = NULL;
    self->followed = NULL;
    self->followed_count = self->followed_capacity = 0;
    self->has_step = false;
}

static void notify_postinitialize(void *object) {
    gd_text owner = gd_name("Object");
    gd_text name = gd_name("notification");
    const void *bind = gd.classdb_get_method_bind(&owner, &name, GD_OBJECT_NOTIFICATION_HASH);
    if (bind) {
        gd.object_method_bind_ptrcall(bind, object, (const void *[]){&(int64_t){0}, &(uint8_t){0}}, NULL);
    }
    gd_free_name(&owner);
    gd_free_name(&name);
}

static void *create_instance(void *userdata, uint8_t notifies) {
    (void)userdata;
    core *self = calloc(1, sizeof *self);
    if (!self || throng_create(&self->client) != THRONG_OK) {
        free(self);
        return NULL;
    }
    atomic_init(&self->is_in_call, false);
    void *object = gd.classdb_construct_object2(&parent_name);
    gd.object_set_instance(object, &class_name, self);
    if (notifies) {
        notify_postinitialize(object);
    }
    return object;
}

static void free_instance(void *userdata, void *instance) {
    (void)userdata;
    core_close(instance);
    free(instance);
}

static int32_t type_of_parameter(char letter) {
    static const char LETTERS[] = "ilfbsDBF";
    static const int32_t TYPES[] = {
        GD_INT, GD_INT, GD_FLOAT, GD_BOOL, GD_STRING, GD_DICTIONARY, GD_PACKED_BYTE_ARRAY, GD_PACKED_FLOAT64_ARRAY};
    return TYPES[strchr(LETTERS, letter) - LETTERS];
}

static bool read_argument(char letter, const variant *value, argument *out) {
    if (letter == 's') {
        out->text = gd_is_text(value) ? gd_copy_text(value) : NULL;
        return out->text != NULL;
    }
    if (gd.variant_get_type(value) != type_of_parameter(letter)) {
        return false;
    }
    if (letter == 'i') {
        /* No call accepts INT32_MIN, so a number that does not fit is refused and never wraps. */
        int64_t whole = gd_int(value);
        out->small = whole < INT32_MIN || whole > INT32_MAX ? INT32_MIN : (int32_t)whole;
    } else if (letter == 'l') {
        out->whole = gd_int(value);
    } else if (letter == 'f') {
        out->real = gd_float(value);
    } else if (letter == 'b') {
        out->flag = gd_bool(value);
    } else {
        out->container = value;
    }
    return true;
}

/* A call that overlaps another thread's does nothing, and returns nil. */
static void call_method(void *userdata, void *instance, const void *const *values, int64_t count, void *result,
                        gd_call_error *error) {
    const method *called = userdata;
    core *self = instance;
    int32_t wanted = (int32_t)strlen(called->parameters);
    if (count != wanted) {
        *error = (gd_call_error){count < wanted ? GD_CALL_TOO_FEW_ARGUMENTS : GD_CALL_TOO_MANY_ARGUMENTS, 0, wanted};
        return;
    }
    argument arguments[ARGUMENTS_MAX] = {{0}};
    int32_t read = 0;
    while (read < wanted && read_argument(called->parameters[read], values[read], &arguments[read])) {
        read++;
    }
    if (read < wanted) {
        *error = (gd_call_error){GD_CALL_INVALID_ARGUMENT, read, type_of_parameter(called->parameters[read])};
    } else if (!atomic_exchange(&self->is_in_call, true)) {
        called->call(self, arguments, result);
        atomic_store(&self->is_in_call, false);
    }
    for (int32_t i = 0; i < read; i++) {
        if (called->parameters[i] == 's') {
            free(arguments[i].text);
        }
    }
}

/* Godot always passes Variants to a method with a variable number of arguments, so call_method sees every type. */
static void register_methods(void *library, const method *methods) {
    gd_text empty = {NULL};
    gd_property_info any = {GD_NIL, &empty, &empty, 0, &empty, GD_USAGE_NIL_IS_VARIANT};
    for (const method *each = methods; each->name; each++) {
        gd_text name = gd_name(each->name);
        gd_method_info info = {.name = &name,
                               .method_userdata = (void *)each,
                               .call_func = call_method,
                               .method_flags = GD_METHOD_NORMAL | GD_METHOD_VARARG,
                               .has_return_value = true,
                               .return_value_info = &any};
        gd.classdb_register_extension_class_method(library, &class_name, &info);
        gd_free_name(&name);
    }
}

static void initialize(void *library, int32_t level) {
    if (level != GD_LEVEL_SCENE) {
        return;
    }
    gd_start();
    class_name = gd_name("ThrongCore");
    parent_name = gd_name("RefCounted");
    gd_class_info info = {
        .is_exposed = true, .create_instance_func = create_instance, .free_instance_func = free_instance};
    gd.classdb_register_extension_class4(library, &class_name, &parent_name, &info);
    register_methods(library, CONNECTION_METHODS);
    register_methods(library, EVENT_METHODS);
    register_methods(library, POSE_METHODS);
    register_methods(library, FOLLOW_METHODS);
    register_methods(library, ACTION_METHODS);
    first_import_avoid_crash();
}

static void deinitialize(void *library, int32_t level) {
    if (level == GD_LEVEL_SCENE) {
        gd.classdb_unregister_extension_class(library, &class_name);
        gd_free_name(&class_name);
        gd_free_name(&parent_name);
        gd_stop();
    }
}

EXPORTED uint8_t throng_godot_init(gd_get_proc_address get_proc_address, void *library, gd_initialization *out);

uint8_t throng_godot_init(gd_get_proc_address get_proc_address, void *library, gd_initialization *out) {
    *out = (gd_initialization){GD_LEVEL_SCENE, library, initialize, deinitialize};
    return gd_load(get_proc_address);
}
