/** What a load run measured: its files, thresholds, comparisons, merging and pages. It knows nothing of the generator. */
@NullMarked
package dev.throng.internal.report;

import org.jspecify.annotations.NullMarked;
