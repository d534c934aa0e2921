/* Loads the byte-level examples in the protocol docs, which the Java tests read too. */
#pragma once

#include "net/bytes.h"

typedef struct blob {
    size_t length;
    uint8_t bytes[2304];
} blob;

/* Parses hex digits, up to the first character that is not one. */
blob hex(const char *digits);

/* Returns the bytes of the code block with that name in protocol.md or replication-protocol.md, in docs/reference. */
blob example(const char *name);

blob blob_of(const void *bytes, size_t length);
blob joined(blob first, blob second);
bool same(blob one, blob other);
