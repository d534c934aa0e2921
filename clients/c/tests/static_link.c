/* A program that links the static library beside a libsodium of its own, and has names that the library's files use. */
#include <sodium.h>
#include <stdio.h>
#include <throng.h>

const char TG_OUT_OF_MEMORY[] = "the program's own";
static int own_call_count;

int tg_os_start(void) {
    return ++own_call_count;
}

#ifdef HAS_SODIUM_INSIDE
int throng_sodium_runtime_has_avx2(void);
#endif

static int fail(const char *fault) {
    puts(fault);
    return 1;
}

int main(void) {
    throng_client *client = NULL;
    if (throng_create(&client) != THRONG_OK) {
        return fail("no client was created");
    }
    throng_destroy(client);
    if (own_call_count != 0) {
        return fail("the library called the program's function");
    }
#ifdef HAS_SODIUM_INSIDE
    if (sodium_init() != 0) {
        return fail("the library started the program's libsodium");
    }
    if (throng_sodium_runtime_has_avx2() != sodium_runtime_has_avx2()) {
        return fail("the two copies of libsodium disagree on whether the CPU has AVX2");
    }
#endif
    return 0;
}
