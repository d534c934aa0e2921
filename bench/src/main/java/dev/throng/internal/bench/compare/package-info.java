/** Puts Throng and its peers under one load in turn, and tabulates what each costs. */
@NullMarked
package dev.throng.internal.bench.compare;

import org.jspecify.annotations.NullMarked;
