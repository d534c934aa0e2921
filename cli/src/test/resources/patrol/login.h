#ifndef LOGIN_H
#define LOGIN_H

#include <throng.h>

/* Gets a token from the development login at http://127.0.0.1:PORT/PATH. Returns 1, or else prints why not. */
int fetch_token(const char *url, const char *account, uint8_t token[THRONG_TOKEN_BYTES]);

#endif
