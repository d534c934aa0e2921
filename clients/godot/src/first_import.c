#include "first_import.h"

#include "variants.h"

#include <stdlib.h>
#include <string.h>

/* Calls a method and drops its result, unless `result` is a slot for it. */
static void call(const variant *object, const char *method, const void *const *arguments, int64_t count,
                 variant *result) {
    variant dropped = {{0}};
    gd_text name = gd_name(method);
    gd_call_error error;
    gd.variant_call((void *)object, &name, arguments, count, result ? result : &dropped, &error);
    gd.variant_destroy(&dropped);
    gd_free_name(&name);
}

static bool returns(const variant *object, const char *method, const char *expected) {
    variant result;
    call(object, method, NULL, 0, &result);
    char *text = gd_copy_text(&result);
    bool is_expected = text && strcmp(text, expected) == 0;
    free(text);
    gd.variant_destroy(&result);
    return is_expected;
}

static void put_singleton(variant *slot, const char *name) {
    gd_text singleton = gd_name(name);
    void *object = gd.global_get_singleton(&singleton);
    gd.get_variant_from_type_constructor(GD_OBJECT)(slot, (void *)&object);
    gd_free_name(&singleton);
}

/* An extension that Godot already knew of is loaded before there is a main loop. */
static bool is_loaded_by_headless_editor(void) {
    variant engine;
    put_singleton(&engine, "Engine");
    if (!returns(&engine, "is_editor_hint", "true") || returns(&engine, "get_main_loop", "<Object#null>")) {
        return false;
    }
    variant display;
    put_singleton(&display, "DisplayServer");
    return returns(&display, "get_name", "headless");
}

static void disconnect_for_now(const variant *manager, const variant *signal, const variant *connection) {
    variant key;
    variant connect;
    variant listener;
    gd_put_name(&key, "callable");
    gd_put_name(&connect, "connect");
    const variant *callable = gd_lookup(connection, &key);
    call(callable, "get_object", NULL, 0, &listener);
    if (returns(&listener, "get_class", "EditorNode")) {
        call(manager, "disconnect", (const void *[]){signal, callable}, 2, NULL);
        call(manager, "call_deferred", (const void *[]){&connect, signal, callable}, 3, NULL);
    }
    gd.variant_destroy(&listener);
    gd.variant_destroy(&connect);
    gd.variant_destroy(&key);
}

void first_import_avoid_crash(void) {
    if (!is_loaded_by_headless_editor()) {
        return;
    }
    variant manager;
    variant signal;
    variant connections;
    put_singleton(&manager, "GDExtensionManager");
    gd_put_name(&signal, "extensions_reloaded");
    call(&manager, "get_signal_connection_list", (const void *[]){&signal}, 1, &connections);
    for (int64_t i = 0; i < gd_size(&connections); i++) {
        disconnect_for_now(&manager, &signal, gd_element(&connections, i));
    }
    gd.variant_destroy(&connections);
    gd.variant_destroy(&signal);
}
