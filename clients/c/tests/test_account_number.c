/* Account numbers, with real files in a temporary folder whose name is not ASCII. */
#include "os/file_lock.h"
#include "suites.h"

enum { NUMBER_MAX = 1024, FOLDER_BYTES_MAX = 1024 };

#define FOLDER_PREFIX "throng-Zo\xc3\xab \xe5\x90\x8d-"

static char folder[FOLDER_BYTES_MAX];

#ifdef _WIN32
#include <process.h>
#include <windows.h>

static const wchar_t *wide(const char *path) {
    static wchar_t converted[LOCK_PATH_BYTES_MAX];
    CHECK(MultiByteToWideChar(CP_UTF8, 0, path, -1, converted, LOCK_PATH_BYTES_MAX) > 0);
    return converted;
}

static void name_folder(unsigned long process_id) {
    wchar_t temporary[MAX_PATH + 1];
    CHECK(GetTempPathW(MAX_PATH + 1, temporary) > 0);
    int length = WideCharToMultiByte(CP_UTF8, 0, temporary, -1, folder, sizeof folder, NULL, NULL) - 1;
    snprintf(folder + length, sizeof folder - (size_t)length, FOLDER_PREFIX "%lu", process_id);
}

static void make_folder(void) {
    name_folder(GetCurrentProcessId());
    CHECK(CreateDirectoryW(wide(folder), NULL) || GetLastError() == ERROR_ALREADY_EXISTS);
}

static bool remove_path(const char *path) {
    return DeleteFileW(wide(path)) || RemoveDirectoryW(wide(path));
}

static void allow_many_open_files(void) {}

void claim_account_number_and_die(const char *parent_id) {
    name_folder(strtoul(parent_id, NULL, 10));
    begin_test();
    TerminateProcess(GetCurrentProcess(), (UINT)throng_claim_account_number(client, folder));
}

static int number_of_another_process(void) {
    wchar_t program[MAX_PATH];
    char id[16];
    CHECK(GetModuleFileNameW(NULL, program, MAX_PATH) > 0);
    snprintf(id, sizeof id, "%lu", GetCurrentProcessId());
    return (int)_wspawnl(_P_WAIT, program, L"throng_tests", wide(id), NULL);
}

#else
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void make_folder(void) {
    const char *temporary = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/" FOLDER_PREFIX "XXXXXX", temporary ? temporary : "/tmp");
    CHECK(mkdtemp(folder) != NULL);
}

static bool remove_path(const char *path) {
    return remove(path) == 0;
}

static void allow_many_open_files(void) {
    struct rlimit limit;
    CHECK(getrlimit(RLIMIT_NOFILE, &limit) == 0);
    limit.rlim_cur = limit.rlim_cur < 2 * NUMBER_MAX ? 2 * NUMBER_MAX : limit.rlim_cur;
    CHECK(setrlimit(RLIMIT_NOFILE, &limit) == 0);
}

static int number_of_another_process(void) {
    pid_t child = fork();
    if (child == 0) {
        throng_client *own = NULL;
        throng_create(&own);
        _exit(throng_claim_account_number(own, folder));
    }
    int status = 0;
    CHECK(waitpid(child, &status, 0) == child && WIFEXITED(status));
    return WEXITSTATUS(status);
}
#endif

static const char *file_of(int number) {
    static char path[LOCK_PATH_BYTES_MAX];
    snprintf(path, sizeof path, "%s/account-%d.lock", folder, number);
    return path;
}

static throng_client *client_with_number(int32_t number) {
    throng_client *created = NULL;
    CHECK(throng_create(&created) == THRONG_OK && throng_claim_account_number(created, folder) == number);
    return created;
}

static void each_client_holds_the_lowest_free_number_until_it_is_destroyed(void) {
    throng_client *first = client_with_number(1);
    throng_client *second = client_with_number(2);
    CHECK(throng_claim_account_number(client, folder) == 3);
    throng_destroy(first);
    CHECK(throng_claim_account_number(second, folder) == 2 && throng_claim_account_number(client, "elsewhere") == 3);
    first = client_with_number(1);
    throng_destroy(client_with_number(4));
    throng_destroy(first);
    throng_destroy(second);
}

static void another_process_gets_another_number_and_frees_it_by_dying(void) {
    CHECK(throng_claim_account_number(client, folder) == 1 && number_of_another_process() == 2);
    throng_destroy(client_with_number(2));
}

static void a_claim_fails_while_every_number_is_held(void) {
    static file_lock locks[NUMBER_MAX];
    allow_many_open_files();
    for (int number = 1; number <= NUMBER_MAX; number++) {
        CHECK(tg_file_try_lock(file_of(number), &locks[number - 1]) == THRONG_OK);
    }
    CHECK(throng_claim_account_number(client, folder) == THRONG_ERROR_FULL);
    tg_file_unlock(locks[NUMBER_MAX - 1]);
    CHECK(throng_claim_account_number(client, folder) == NUMBER_MAX);
    for (int number = 1; number < NUMBER_MAX; number++) {
        tg_file_unlock(locks[number - 1]);
    }
}

static void a_bad_folder_is_refused_and_claims_nothing(void) {
    char long_path[LOCK_PATH_BYTES_MAX] = {0};
    memset(long_path, 'n', sizeof long_path - 1);
    CHECK(throng_claim_account_number(NULL, folder) == THRONG_ERROR_ARGUMENT);
    CHECK(throng_claim_account_number(client, NULL) == THRONG_ERROR_ARGUMENT);
    CHECK(throng_claim_account_number(client, "") == THRONG_ERROR_ARGUMENT);
    CHECK(throng_claim_account_number(client, "\xff") == THRONG_ERROR_RANGE);
    CHECK(throng_claim_account_number(client, long_path) == THRONG_ERROR_TOO_LONG);
    CHECK(throng_claim_account_number(client, file_of(0)) == THRONG_ERROR_NOT_FOUND);
    throng_destroy(client_with_number(1));
    CHECK(throng_claim_account_number(client, file_of(1)) == THRONG_ERROR_NOT_FOUND);
    CHECK(throng_claim_account_number(client, folder) == 1);
}

void test_account_number(void) {
    make_folder();
    RUN(each_client_holds_the_lowest_free_number_until_it_is_destroyed);
    RUN(another_process_gets_another_number_and_frees_it_by_dying);
    RUN(a_claim_fails_while_every_number_is_held);
    RUN(a_bad_folder_is_refused_and_claims_nothing);
    for (int number = 1; number <= NUMBER_MAX; number++) {
        CHECK(remove_path(file_of(number)));
    }
    CHECK(remove_path(folder));
}
