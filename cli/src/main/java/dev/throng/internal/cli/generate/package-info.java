/** The command that writes a client's typed classes from a game's schema, and a writer for each language. */
@NullMarked
package dev.throng.internal.cli.generate;

import org.jspecify.annotations.NullMarked;
