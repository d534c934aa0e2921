/** HTML and inline SVG charts that need no script. They know nothing of runs. */
@NullMarked
package dev.throng.internal.report.chart;

import org.jspecify.annotations.NullMarked;
