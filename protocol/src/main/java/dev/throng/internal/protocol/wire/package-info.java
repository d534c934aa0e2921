/** The bytes of tokens and packets. docs/reference/protocol.md specifies them. */
@NullMarked
package dev.throng.internal.protocol.wire;

import org.jspecify.annotations.NullMarked;
