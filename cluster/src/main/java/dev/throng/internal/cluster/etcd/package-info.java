/** The client of a real etcd: the choice of a member, TLS and the login. */
@NullMarked
package dev.throng.internal.cluster.etcd;

import org.jspecify.annotations.NullMarked;
