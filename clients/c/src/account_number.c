/* Gives each client on one machine a different number, by a lock on one file for each number. */
#include "client.h"
#include "utf8.h"

#include <stdio.h>

enum { ACCOUNT_NUMBER_MAX = 1024, FILE_NAME_BYTES_MAX = sizeof "/account-1024.lock" };

int32_t throng_claim_account_number(throng_client *client, const char *folder) {
    if (!client || !folder || folder[0] == '\0') {
        return THRONG_ERROR_ARGUMENT;
    }
    if (client->account_number != 0) {
        return client->account_number;
    }
    size_t length = strlen(folder);
    if (length > LOCK_PATH_BYTES_MAX - FILE_NAME_BYTES_MAX) {
        return THRONG_ERROR_TOO_LONG;
    }
    if (!tg_utf8_is_valid(folder, length)) {
        return THRONG_ERROR_RANGE;
    }
    /* The files are never deleted, because two clients could then lock two different files of one name. */
    for (int number = 1; number <= ACCOUNT_NUMBER_MAX; number++) {
        char path[LOCK_PATH_BYTES_MAX];
        (void)snprintf(path, sizeof path, "%s/account-%d.lock", folder, number);
        int32_t result = tg_file_try_lock(path, &client->account_lock);
        if (result == THRONG_OK) {
            client->account_number = number;
            return number;
        }
        if (result != FILE_LOCK_HELD) {
            return result;
        }
    }
    return THRONG_ERROR_FULL;
}
