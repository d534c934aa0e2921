/*
 * Godot 4.5 and 4.6 crash as a headless editor quits, if that run was the first to find a GDExtension, as in a fresh
 * checkout's `--import` or `--export-release`. On `extensions_reloaded` the editor rebuilds its help on a thread, whose
 * last step runs after the help has been freed. See https://github.com/godotengine/godot/issues/111048.
 */
#ifndef THRONG_GODOT_FIRST_IMPORT_H
#define THRONG_GODOT_FIRST_IMPORT_H

/* In a headless editor, which shows no help, keeps that one signal from the editor. Elsewhere it does nothing. */
void first_import_avoid_crash(void);

#endif
