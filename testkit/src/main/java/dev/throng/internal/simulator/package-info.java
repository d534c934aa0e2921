/** A cluster on simulated time, behind the test kit and the cluster's own tests. */
@NullMarked
package dev.throng.internal.simulator;

import org.jspecify.annotations.NullMarked;
