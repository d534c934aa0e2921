#include "net/disconnect_reason.h"

#include "utf8.h"

const char TG_OUT_OF_MEMORY[] = "the client ran out of memory";

static disconnect_reason reason_of(int32_t code, const void *text, size_t length) {
    disconnect_reason self = {.code = code};
    length = length < REASON_TEXT_BYTES_MAX ? length : REASON_TEXT_BYTES_MAX;
    if (length > 0) {
        memcpy(self.text, text, length);
    }
    tg_utf8_sanitize(self.text, length);
    return self;
}

disconnect_reason tg_reason(int32_t code, const char *text) {
    return reason_of(code, text, strlen(text));
}

disconnect_reason tg_reason_for_fault(const char *fault) {
    return tg_reason(fault == TG_OUT_OF_MEMORY ? THRONG_END_OVERLOADED : THRONG_END_PROTOCOL_ERROR, fault);
}

disconnect_reason tg_reason_read(reader *in) {
    int32_t code = (int32_t)read_number(in, 1);
    bool is_known = code >= THRONG_END_LEFT && code <= THRONG_END_MOVED;
    return reason_of(is_known ? code : THRONG_END_UNKNOWN, in->at, in->left);
}

void tg_reason_write(const disconnect_reason *self, writer *out) {
    /* The protocol has no code for a wrong schema. To the server, the client has left. */
    write_number(out, (uint64_t)(self->code == THRONG_END_WRONG_SCHEMA ? THRONG_END_LEFT : self->code), 1);
    write_bytes(out, self->text, strlen(self->text));
}
