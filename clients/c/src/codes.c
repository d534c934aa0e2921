#include "throng.h"

#include <stddef.h>

static const struct {
    int32_t code;
    const char *text;
} TEXTS[] = {
    {THRONG_OK, "no error"},
    {THRONG_ERROR_ARGUMENT, "an argument is null, or is not one that the function takes"},
    {THRONG_ERROR_MEMORY, "out of memory"},
    {THRONG_ERROR_SYSTEM, "libsodium or the system's networking could not be started, or a file could not be locked"},
    {THRONG_ERROR_STATE, "the client is not in a state for that, such as connected or with a mirror"},
    {THRONG_ERROR_NOT_FOUND, "there is no such channel, entity, declaration, field or folder"},
    {THRONG_ERROR_FIELD_KIND, "the field is of another kind"},
    {THRONG_ERROR_RANGE, "the value is outside the field's range, or the text is not UTF-8"},
    {THRONG_ERROR_TOO_LONG, "it is longer than the channel, the field or the call takes"},
    {THRONG_ERROR_FULL, "too much is waiting already; try again later"},
    {THRONG_ERROR_BAD_TOKEN, "that is not the 2,048 bytes of a connect token"},
    {THRONG_ERROR_USED_TOKEN, "that token has been tried before; get a new one for each attempt"},
    {THRONG_END_LEFT, "the client left"},
    {THRONG_END_CONNECTION_LOST, "the connection was lost"},
    {THRONG_END_TIMED_OUT, "the other end was silent for too long"},
    {THRONG_END_TOO_SLOW, "more was sent than was taken in"},
    {THRONG_END_KICKED, "the game removed the player"},
    {THRONG_END_SHUTDOWN, "the server is stopping"},
    {THRONG_END_REPLACED, "the same player has connected again"},
    {THRONG_END_PROTOCOL_ERROR, "one end broke the protocol"},
    {THRONG_END_OVERLOADED, "one end ran short of memory"},
    {THRONG_END_SERVER_FULL, "the server is full"},
    {THRONG_END_REFUSED, "the game refused the player"},
    {THRONG_END_UPDATE_REQUIRED, "the server does not accept this version of the client"},
    {THRONG_END_TOKEN_REFUSED, "the token has expired, has been used, or is not for this server"},
    {THRONG_END_NO_ANSWER, "no server answered; one with another key or protocol id does not"},
    {THRONG_END_NO_TOKEN, "the game could not get a token"},
    {THRONG_END_MOVED, "the player has gone on to another server"},
    {THRONG_END_WRONG_SCHEMA, "the server's schema lacks something that the game requires"},
    {THRONG_END_UNKNOWN, "the server gave a reason from a newer release"},
};

const char *throng_code_text(int32_t code) {
    for (size_t i = 0; i < sizeof TEXTS / sizeof TEXTS[0]; i++) {
        if (TEXTS[i].code == code) {
            return TEXTS[i].text;
        }
    }
    return "an unknown code";
}
