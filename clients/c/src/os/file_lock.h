/* An exclusive lock on a file. It excludes other locks of this process too, and the OS frees it if the process dies. */
#pragma once

#include "common.h"

typedef intptr_t file_lock;

enum { LOCK_PATH_BYTES_MAX = 4096 }; /* With the terminating zero */
enum { FILE_LOCK_HELD = 1 };

/*
 * Locks the file at a UTF-8 path, and creates it if need be. Returns THRONG_OK, FILE_LOCK_HELD if another has the lock,
 * THRONG_ERROR_NOT_FOUND if there is no such folder, or THRONG_ERROR_SYSTEM.
 */
int32_t tg_file_try_lock(const char *path, file_lock *taken);
void tg_file_unlock(file_lock held);
