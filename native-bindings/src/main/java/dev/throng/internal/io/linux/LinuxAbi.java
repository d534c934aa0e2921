package dev.throng.internal.io.linux;

/**
 * Constants and struct offsets, the same on x86-64 and aarch64. Each has its name from C, which is how a test checks
 * every one against the headers.
 */
final class LinuxAbi {
    static final int AF_UNIX = 1;
    static final int AF_INET6 = 10;
    static final int SOCK_STREAM = 1;
    static final int SOCK_DGRAM = 2;
    static final int SOCK_NONBLOCK = 0x800;
    static final int SOCK_CLOEXEC = 0x80000;
    static final int SHUT_WR = 1;
    static final int MSG_TRUNC = 0x20;
    static final int MSG_NOSIGNAL = 0x4000;

    static final int SOL_SOCKET = 1;
    static final int SO_REUSEADDR = 2;
    static final int SO_ERROR = 4;
    static final int SO_BROADCAST = 6;
    static final int SO_SNDBUF = 7;
    static final int SO_RCVBUF = 8;
    static final int SO_LINGER = 13;
    static final int SO_REUSEPORT = 15;
    static final int SO_SNDBUFFORCE = 32;
    static final int SO_RCVBUFFORCE = 33;
    static final int SO_TIMESTAMPNS = 35;
    static final int SO_RXQ_OVFL = 40;

    static final int IPPROTO_IP = 0;
    static final int IP_PKTINFO = 8;
    static final int IP_MULTICAST_IF = 32;
    static final int IP_ADD_MEMBERSHIP = 35;
    static final int IP_DROP_MEMBERSHIP = 36;
    static final int IP_MULTICAST_ALL = 49;
    static final int IPPROTO_IPV6 = 41;
    static final int IPV6_V6ONLY = 26;
    static final int IPV6_RECVPKTINFO = 49;
    static final int IPV6_PKTINFO = 50;
    static final int IPPROTO_TCP = 6;
    static final int TCP_NODELAY = 1;
    static final int IPPROTO_UDP = 17;
    static final int UDP_SEGMENT = 103;

    static final int EPOLLIN = 1;
    static final int EPOLLOUT = 4;
    static final int EPOLLERR = 8;
    static final int EPOLLHUP = 0x10;
    static final int EPOLLET = 0x8000_0000;
    static final int EPOLL_CTL_ADD = 1;
    static final int EPOLL_CTL_DEL = 2;
    static final int EPOLL_CTL_MOD = 3;
    static final int O_NONBLOCK = 0x800;
    static final int O_CLOEXEC = 0x80000;
    static final long SYS_epoll_pwait2 = 441L;

    static final int CLOCK_REALTIME = 0;
    static final int CLOCK_MONOTONIC = 1;
    static final int PR_SET_TIMERSLACK = 29;

    static final int EPERM = 1;
    static final int EINTR = 4;
    static final int EIO = 5;
    static final int EAGAIN = 11;
    static final int ENOMEM = 12;
    static final int EACCES = 13;
    static final int EINVAL = 22;
    static final int ENFILE = 23;
    static final int EMFILE = 24;
    static final int ENOSPC = 28;
    static final int EMSGSIZE = 90;
    static final int EAFNOSUPPORT = 97;
    static final int EADDRINUSE = 98;
    static final int EADDRNOTAVAIL = 99;
    static final int ENETUNREACH = 101;
    static final int ENOBUFS = 105;
    static final int ECONNREFUSED = 111;
    static final int EINPROGRESS = 115;

    interface iovec {
        int SIZE = 16;
        int iov_base = 0;
        int iov_len = 8;
    }

    interface msghdr {
        int SIZE = 56;
        int msg_name = 0;
        int msg_namelen = 8;
        int msg_iov = 16;
        int msg_iovlen = 24;
        int msg_control = 32;
        int msg_controllen = 40;
        int msg_flags = 48;
    }

    interface mmsghdr {
        int SIZE = 64;
        int msg_len = 56;
    }

    interface in_pktinfo {
        int SIZE = 12;
        int ipi_spec_dst = 4;
    }

    interface in6_pktinfo {
        int SIZE = 20;
        int ipi6_addr = 0;
    }

    interface linger {
        int SIZE = 8;
        int l_onoff = 0;
        int l_linger = 4;
    }

    interface timespec {
        int SIZE = 16;
        int tv_sec = 0;
        int tv_nsec = 8;
    }

    interface itimerspec {
        int SIZE = 32;
        int it_value = 16;
    }

    interface cpu_set_t {
        int SIZE = 128;
    }

    private LinuxAbi() {}
}
