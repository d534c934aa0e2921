/** The model of a bad network, which the simulator, the test kit and the relay share. */
@NullMarked
package dev.throng.internal.protocol.network;

import org.jspecify.annotations.NullMarked;
