/*
 * Checks throng_changed_fields: an update must list exactly the fields that read differently than at the entity's
 * previous event. The checker uses only throng.h, and the Java test kit's scenarios link it too.
 */
#pragma once

#include "throng.h"

typedef struct change_checker change_checker;

change_checker *change_checker_create(void);
void change_checker_destroy(change_checker *self);

/* Takes each event that a client polls. Returns 1 if the library's answer is right, and 0 if not. */
int32_t change_checker_on_event(change_checker *self, throng_client *client, const throng_event *event);

/* The same, for a caller that has the entity's values and the list of changes. An enter has no list. */
int32_t change_checker_on_values(change_checker *self, const throng_event *event, const throng_values *values,
                                 const int32_t *changed, int32_t changed_count);

/* Returns how many changes of fields of a THRONG_FIELD_* kind there have been. */
int32_t change_checker_count(const change_checker *self, int32_t kind);
