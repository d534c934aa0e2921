package dev.throng.internal.io.linux;

import static dev.throng.internal.io.linux.LinuxAbi.EACCES;
import static dev.throng.internal.io.linux.LinuxAbi.EADDRINUSE;
import static dev.throng.internal.io.linux.LinuxAbi.EADDRNOTAVAIL;
import static dev.throng.internal.io.linux.LinuxAbi.EAFNOSUPPORT;
import static dev.throng.internal.io.linux.LinuxAbi.EAGAIN;
import static dev.throng.internal.io.linux.LinuxAbi.EMFILE;
import static dev.throng.internal.io.linux.LinuxAbi.ENETUNREACH;
import static dev.throng.internal.io.linux.LinuxAbi.ENFILE;
import static dev.throng.internal.io.linux.LinuxAbi.ENOBUFS;
import static dev.throng.internal.io.linux.LinuxAbi.ENOMEM;
import static dev.throng.internal.io.linux.LinuxAbi.ENOSPC;
import static dev.throng.internal.io.linux.LinuxAbi.EPERM;

import java.io.IOException;
import java.net.BindException;

/** Turns a failed set-up call into an exception that names the call, the code and the likely fix. */
final class Errno {
    private Errno() {}

    /** Returns the result of a {@link Libc} call that worked. */
    static int check(String call, int result) throws IOException {
        if (result >= 0) {
            return result;
        }
        String message = explain(-result) + " (" + call + ", errno " + -result + ")";
        throw -result == EADDRINUSE || -result == EADDRNOTAVAIL ? new BindException(message) : new IOException(message);
    }

    private static String explain(int errno) {
        return switch (errno) {
            case EADDRINUSE -> "the port is already in use";
            case EADDRNOTAVAIL -> "the address is not one of this machine's, or its local ports are used up";
            case EACCES, EPERM -> "permission denied; a port below 1024 needs CAP_NET_BIND_SERVICE";
            case EMFILE -> "out of file descriptors; raise ulimit -n";
            case ENFILE -> "the system is out of file descriptors; raise fs.file-max";
            case ENOSPC -> "epoll is full; raise fs.epoll.max_user_watches";
            case ENOMEM, ENOBUFS -> "the kernel is out of memory";
            case EAGAIN -> "the local ports are used up; widen net.ipv4.ip_local_port_range";
            case EAFNOSUPPORT -> "this kernel has no IPv6";
            case ENETUNREACH -> "the network is unreachable";
            default -> "the kernel refused";
        };
    }
}
