/** A UDP relay that makes a good network behave like a bad one. */
@NullMarked
package dev.throng.internal.impair;

import org.jspecify.annotations.NullMarked;
