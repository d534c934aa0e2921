/** The echo servers that Throng is compared with. Each is a program that takes a transport, and prints a ready line. */
@NullMarked
package dev.throng.internal.bench.peer;

import org.jspecify.annotations.NullMarked;
