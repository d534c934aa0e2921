#ifdef _WIN32
#include <windows.h>
#else
#include <poll.h>
#include <pthread.h>
#endif

#include "pump_thread.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

enum { PAUSE_MS = 15 };

struct pump_thread {
    throng_client *client;
    atomic_bool is_stopping;
#ifdef _WIN32
    HANDLE thread;
#else
    pthread_t thread;
#endif
};

static bool pump(pump_thread *self) {
    return !atomic_load(&self->is_stopping) && throng_pump(self->client) == THRONG_OK;
}

#ifdef _WIN32
static DWORD WINAPI run(void *self) {
    while (pump(self)) {
        Sleep(PAUSE_MS);
    }
    return 0;
}

static bool start(pump_thread *self) {
    self->thread = CreateThread(NULL, 0, run, self, 0, NULL);
    return self->thread != NULL;
}

static void join(pump_thread *self) {
    WaitForSingleObject(self->thread, INFINITE);
    CloseHandle(self->thread);
}
#else
static void *run(void *self) {
    while (pump(self)) {
        poll(NULL, 0, PAUSE_MS);
    }
    return NULL;
}

static bool start(pump_thread *self) {
    return pthread_create(&self->thread, NULL, run, self) == 0;
}

static void join(pump_thread *self) {
    pthread_join(self->thread, NULL);
}
#endif

pump_thread *pump_thread_start(throng_client *client) {
    pump_thread *self = calloc(1, sizeof *self);
    if (!self) {
        return NULL;
    }
    self->client = client;
    atomic_init(&self->is_stopping, false);
    if (!start(self)) {
        free(self);
        return NULL;
    }
    return self;
}

void pump_thread_stop(pump_thread *self) {
    if (self) {
        atomic_store(&self->is_stopping, true);
        join(self);
        free(self);
    }
}
