#include "os/file_lock.h"

#ifdef _WIN32
#include <windows.h>

int32_t tg_file_try_lock(const char *path, file_lock *taken) {
    wchar_t wide_path[LOCK_PATH_BYTES_MAX];
    if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide_path, LOCK_PATH_BYTES_MAX) == 0) {
        return THRONG_ERROR_SYSTEM;
    }
    /* The file is shared, so that a program that only has it open, such as a virus scanner, holds no lock. */
    HANDLE file = CreateFileW(wide_path, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, NULL,
                              OPEN_ALWAYS, FILE_ATTRIBUTE_NORMAL, NULL);
    if (file == INVALID_HANDLE_VALUE) {
        DWORD error = GetLastError();
        return error == ERROR_PATH_NOT_FOUND || error == ERROR_FILE_NOT_FOUND ? THRONG_ERROR_NOT_FOUND
                                                                              : THRONG_ERROR_SYSTEM;
    }
    OVERLAPPED start = {0};
    if (!LockFileEx(file, LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &start)) {
        int32_t result = GetLastError() == ERROR_LOCK_VIOLATION ? FILE_LOCK_HELD : THRONG_ERROR_SYSTEM;
        CloseHandle(file);
        return result;
    }
    *taken = (file_lock)file;
    return THRONG_OK;
}

/* Closing the file unlocks it too, but Windows does not promise how soon. */
void tg_file_unlock(file_lock held) {
    OVERLAPPED start = {0};
    UnlockFileEx((HANDLE)held, 0, 1, 0, &start);
    CloseHandle((HANDLE)held);
}

#else
#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

/* A lock by flock belongs to one opening of the file. A lock by fcntl would belong to the whole process. */
int32_t tg_file_try_lock(const char *path, file_lock *taken) {
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
    if (file < 0) {
        return errno == ENOENT || errno == ENOTDIR ? THRONG_ERROR_NOT_FOUND : THRONG_ERROR_SYSTEM;
    }
    if (flock(file, LOCK_EX | LOCK_NB) != 0) {
        int32_t result = errno == EWOULDBLOCK ? FILE_LOCK_HELD : THRONG_ERROR_SYSTEM;
        close(file);
        return result;
    }
    *taken = file;
    return THRONG_OK;
}

void tg_file_unlock(file_lock held) {
    close((int)held);
}
#endif
