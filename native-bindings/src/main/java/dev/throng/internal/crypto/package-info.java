/** Finds libsodium, and calls it. */
@NullMarked
package dev.throng.internal.crypto;

import org.jspecify.annotations.NullMarked;
