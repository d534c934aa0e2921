/** The clients of each scenario, on the drivers. Each belongs to one thread. */
@NullMarked
package dev.throng.internal.load.client;

import org.jspecify.annotations.NullMarked;
