#pragma once

#include "fake_server.h"

#define RUN(test) run(#test, test)

/* Each test has a new client, and must leave no socket open. */
void run(const char *name, void (*test)(void));

void test_vectors(void);
void test_field_limits(void);
void test_channels(void);
void test_address_search(void);
void test_connection(void);
void test_world(void);
void test_lists(void);
void test_motion(void);
void test_order(void);
void test_frame_time(void);
void test_handoff(void);
void test_schema(void);
void test_changed_fields(void);
void test_steps(void);
void test_account_number(void);

#ifdef _WIN32
/* Windows has no fork, so a test starts this program again, with its process id as the argument. */
void claim_account_number_and_die(const char *parent_id);
#endif
