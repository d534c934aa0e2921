/** The files in which a server records each second of its life. */
@NullMarked
package dev.throng.internal.server.log;

import org.jspecify.annotations.NullMarked;
