/* The methods that set up a connection, end it, measure it and send messages on it. */
#include "core.h"

static const char *null_if_empty(const char *text) {
    return text[0] ? text : NULL;
}

static int32_t length_of(const variant *bytes) {
    int64_t length = gd_size(bytes);
    return length < INT32_MAX ? (int32_t)length : INT32_MAX;
}

static void version(core *self, const argument *arguments, variant *result) {
    (void)self, (void)arguments;
    gd_put_int(result, throng_version());
}

static void code_text(core *self, const argument *arguments, variant *result) {
    (void)self;
    gd_put_string(result, throng_code_text(arguments[0].small));
}

static void set_option(core *self, const argument *arguments, variant *result) {
    gd_put_int(result, throng_set_option(self->client, arguments[0].small, arguments[1].small));
}

static void set_via(core *self, const argument *arguments, variant *result) {
    gd_put_int(result, throng_set_via(self->client, null_if_empty(arguments[0].text), arguments[1].small));
}

static void require(core *self, const argument *arguments, variant *result) {
    gd_put_int(result,
               throng_require(self->client, arguments[0].small, arguments[1].text, null_if_empty(arguments[2].text),
                              null_if_empty(arguments[3].text), arguments[4].small));
}

/* The result is nil past the last type, and while there is no schema. */
static void type_name(core *self, const argument *arguments, variant *result) {
    throng_declaration type;
    if (throng_schema_at(self->client, THRONG_SECTION_TYPES, arguments[0].small, &type) == THRONG_OK) {
        gd_put_string(result, type.name);
    }
}

static void claim_account_number(core *self, const argument *arguments, variant *result) {
    gd_put_int(result, throng_claim_account_number(self->client, arguments[0].text));
}

static void connect_with(core *self, const argument *arguments, variant *result) {
    const uint8_t *token = gd_packed(arguments[0].container);
    if (self->client && !self->pump) {
        self->pump = pump_thread_start(self->client);
    }
    if (!self->pump || !token) {
        gd_put_int(result, token ? THRONG_ERROR_SYSTEM : THRONG_ERROR_BAD_TOKEN);
        return;
    }
    gd_put_int(result, throng_connect(self->client, token, length_of(arguments[0].container)));
}

static void no_token(core *self, const argument *arguments, variant *result) {
    (void)arguments;
    gd_put_int(result, throng_no_token(self->client));
}

static void leave(core *self, const argument *arguments, variant *result) {
    (void)arguments;
    gd_put_int(result, throng_leave(self->client));
}

static void close_now(core *self, const argument *arguments, variant *result) {
    (void)arguments, (void)result;
    core_close(self);
}

static void gauge(core *self, const argument *arguments, variant *result) {
    gd_put_float(result, throng_gauge(self->client, arguments[0].small));
}

static void send_message(core *self, const argument *arguments, variant *result) {
    const variant *bytes = arguments[1].container;
    gd_put_int(result, throng_send(self->client, arguments[0].small, gd_packed(bytes), length_of(bytes)));
}

static void queued_bytes(core *self, const argument *arguments, variant *result) {
    gd_put_int(result, throng_queued_bytes(self->client, arguments[0].small));
}

const method CONNECTION_METHODS[] = {
    {"version", "", version},
    {"code_text", "i", code_text},
    {"set_option", "ii", set_option},
    {"set_via", "si", set_via},
    {"require", "isssi", require},
    {"type_name", "i", type_name},
    {"claim_account_number", "s", claim_account_number},
    {"connect_with", "B", connect_with},
    {"no_token", "", no_token},
    {"leave", "", leave},
    {"close", "", close_now},
    {"gauge", "i", gauge},
    {"send", "iB", send_message},
    {"queued_bytes", "i", queued_bytes},
    {NULL, NULL, NULL},
};
