/** What a run is asked to do. A plan that makes no sense is refused as it is made. */
@NullMarked
package dev.throng.internal.load.plan;

import org.jspecify.annotations.NullMarked;
