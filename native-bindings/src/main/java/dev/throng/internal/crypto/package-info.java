/** Calls to libsodium and to OpenSSL's libcrypto. */
@NullMarked
package dev.throng.internal.crypto;

import org.jspecify.annotations.NullMarked;
