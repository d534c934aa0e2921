/* A thread that keeps a client's connection alive while the main thread is busy, or stopped in the debugger. */
#ifndef THRONG_GODOT_PUMP_THREAD_H
#define THRONG_GODOT_PUMP_THREAD_H

#include <throng.h>

typedef struct pump_thread pump_thread;

/* Returns null if the OS gives no thread. */
pump_thread *pump_thread_start(throng_client *client);

/* Waits for the thread to end, which takes at most one pause between pumps. It accepts null. */
void pump_thread_stop(pump_thread *self);

#endif
