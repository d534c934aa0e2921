#include "change_checker.h"

#include "digest.h"

enum { BUCKET_COUNT = 256, FIELD_COUNT_MAX = 512 };

/* An entity's fields at its latest event. */
typedef struct seen_entity {
    struct seen_entity *next;
    int64_t id;
    uint64_t digests[FIELD_COUNT_MAX];
} seen_entity;

struct change_checker {
    seen_entity *buckets[BUCKET_COUNT];
    int32_t counts[THRONG_FIELD_ROWS + 1];
};

change_checker *change_checker_create(void) {
    change_checker *self = calloc(1, sizeof *self);
    CHECK(self != NULL);
    return self;
}

static void forget(seen_entity **link) {
    seen_entity *seen = *link;
    *link = seen->next;
    free(seen);
}

void change_checker_destroy(change_checker *self) {
    for (size_t i = 0; i < BUCKET_COUNT; i++) {
        while (self->buckets[i]) {
            forget(&self->buckets[i]);
        }
    }
    free(self);
}

static seen_entity **link_to(change_checker *self, int64_t id) {
    seen_entity **link = &self->buckets[(uint64_t)id % BUCKET_COUNT];
    while (*link && (*link)->id != id) {
        link = &(*link)->next;
    }
    return link;
}

int32_t change_checker_on_values(change_checker *self, const throng_event *event, const throng_values *values,
                                 const int32_t *changed, int32_t changed_count) {
    seen_entity **link = link_to(self, event->entity);
    if (event->kind == THRONG_EVENT_ENTERED && !*link) {
        CHECK((*link = calloc(1, sizeof **link)) != NULL);
        (*link)->id = event->entity;
    } else if (event->kind == THRONG_EVENT_LEFT && *link) {
        forget(link);
        return 1;
    } else if (event->kind != THRONG_EVENT_UPDATED || !*link) {
        return event->kind < THRONG_EVENT_ENTERED || event->kind > THRONG_EVENT_LEFT;
    }
    bool is_right = true;
    int32_t count = 0;
    throng_field field;
    for (int32_t i = 0; throng_layout_at(throng_layout_of(values), i, &field) == THRONG_OK; i++) {
        uint64_t digest = digest_field(DIGEST_START, values, i);
        if (event->kind == THRONG_EVENT_UPDATED && digest != (*link)->digests[i]) {
            is_right = is_right && count < changed_count && changed[count] == i;
            count++;
            self->counts[field.kind]++;
        }
        (*link)->digests[i] = digest;
    }
    return event->kind == THRONG_EVENT_ENTERED || (is_right && count == changed_count);
}

int32_t change_checker_on_event(change_checker *self, throng_client *client, const throng_event *event) {
    int32_t changed[FIELD_COUNT_MAX];
    int32_t count = throng_changed_fields(client, changed, FIELD_COUNT_MAX);
    throng_entity entity = {0};
    throng_find_entity(client, event->entity, &entity);
    return (event->kind == THRONG_EVENT_UPDATED || count == THRONG_ERROR_STATE) &&
           change_checker_on_values(self, event, entity.values, changed, count);
}

int32_t change_checker_count(const change_checker *self, int32_t kind) {
    return self->counts[kind];
}
