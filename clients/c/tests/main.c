/* Runs the tests that need no server: the production code, on a simulated clock and network. */
#include "suites.h"

static int passed_count;

void run(const char *name, void (*test)(void)) {
    puts(name);
    fflush(stdout);
    begin_test();
    test();
    end_test();
    passed_count++;
}

int main(int count, char **arguments) {
#ifdef _WIN32
    if (count == 2) {
        claim_account_number_and_die(arguments[1]);
    }
#endif
    if (count != 1) {
        fprintf(stderr, "usage: %s\n", arguments[0]);
        return 2;
    }
    test_vectors();
    test_field_limits();
    test_channels();
    test_address_search();
    test_connection();
    test_world();
    test_lists();
    test_motion();
    test_order();
    test_frame_time();
    test_handoff();
    test_schema();
    test_changed_fields();
    test_steps();
    test_account_number();
    printf("%d passed, 0 failed\n", passed_count); /* A failure has ended the process. */
    return 0;
}
