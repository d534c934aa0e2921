/** What {@code throng doctor} checks: the machine's limits, and in its self-test the driver and the cipher. */
@NullMarked
package dev.throng.internal.cli.doctor;

import org.jspecify.annotations.NullMarked;
