/** The bits of a replicated world, for both ends. docs/reference/replication-protocol.md specifies them. */
@NullMarked
package dev.throng.internal.protocol.world;

import org.jspecify.annotations.NullMarked;
