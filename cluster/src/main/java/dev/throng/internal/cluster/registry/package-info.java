/** How a server joins a cluster, and for how long it may act as a member. Nothing here has a socket, thread or clock. */
@NullMarked
package dev.throng.internal.cluster.registry;

import org.jspecify.annotations.NullMarked;
