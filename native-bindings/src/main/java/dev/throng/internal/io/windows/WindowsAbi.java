package dev.throng.internal.io.windows;

/**
 * Constants and struct offsets of 64-bit Windows. Each has its name from C, which is how a test checks them against
 * the headers.
 */
final class WindowsAbi {
    static final int AF_INET6 = 23;
    static final int SOCK_STREAM = 1;
    static final int SOCK_DGRAM = 2;
    static final int WSA_FLAG_OVERLAPPED = 1;
    static final int WSA_FLAG_NO_HANDLE_INHERIT = 0x80;
    static final int SD_SEND = 1;
    static final int MSG_PUSH_IMMEDIATE = 0x20;

    static final int SOL_SOCKET = 0xFFFF;
    static final int SO_REUSEADDR = 4;
    static final int SO_BROADCAST = 0x20;
    static final int SO_LINGER = 0x80;
    static final int SO_SNDBUF = 0x1001;
    static final int SO_RCVBUF = 0x1002;
    static final int SO_PORT_SCALABILITY = 0x3006;
    static final int SO_EXCLUSIVEADDRUSE = -5;
    static final int SO_UPDATE_ACCEPT_CONTEXT = 0x700B;
    static final int SO_UPDATE_CONNECT_CONTEXT = 0x7010;

    static final int IPPROTO_IP = 0;
    static final int IP_MULTICAST_IF = 9;
    static final int IP_ADD_MEMBERSHIP = 12;
    static final int IP_DROP_MEMBERSHIP = 13;
    static final int IP_PKTINFO = 19;
    static final int IPPROTO_IPV6 = 41;
    static final int IPV6_PKTINFO = 19;
    static final int IPV6_V6ONLY = 27;
    static final int IPPROTO_TCP = 6;
    static final int TCP_NODELAY = 1;
    static final int IPPROTO_UDP = 17;
    static final int UDP_SEND_MSG_SIZE = 2;

    static final int SIO_GET_EXTENSION_FUNCTION_POINTER = 0xC800_0006;
    static final int SIO_UDP_CONNRESET = 0x9800_000C;
    static final int SIO_UDP_NETRESET = 0x9800_000F;
    static final int SIO_CPU_AFFINITY = 0x9800_0015;

    static final int INFINITE = -1;
    static final int ALL_PROCESSOR_GROUPS = 0xFFFF;
    static final int TIMER_ALL_ACCESS = 0x1F_0003;
    static final int CREATE_WAITABLE_TIMER_HIGH_RESOLUTION = 2;

    static final int WAIT_TIMEOUT = 258;
    static final int WSA_IO_PENDING = 997;
    static final int WSAEACCES = 10013;
    static final int WSAEINVAL = 10022;
    static final int WSAEMFILE = 10024;
    static final int WSAEWOULDBLOCK = 10035;
    static final int WSAEMSGSIZE = 10040;
    static final int WSAEOPNOTSUPP = 10045;
    static final int WSAEAFNOSUPPORT = 10047;
    static final int WSAEADDRINUSE = 10048;
    static final int WSAEADDRNOTAVAIL = 10049;
    static final int WSAENETUNREACH = 10051;
    static final int WSAENETRESET = 10052;
    static final int WSAECONNABORTED = 10053;
    static final int WSAECONNRESET = 10054;
    static final int WSAENOBUFS = 10055;
    static final int WSAECONNREFUSED = 10061;
    static final int WSAEHOSTUNREACH = 10065;

    // A completion carries an NTSTATUS, not one of the codes above.
    static final int STATUS_SUCCESS = 0;
    static final int STATUS_BUFFER_OVERFLOW = 0x8000_0005;
    static final int STATUS_INVALID_PARAMETER = 0xC000_000D;
    static final int STATUS_NOT_SUPPORTED = 0xC000_00BB;
    static final int STATUS_LOCAL_DISCONNECT = 0xC000_013B;
    static final int STATUS_REMOTE_DISCONNECT = 0xC000_013C;
    static final int STATUS_INVALID_BUFFER_SIZE = 0xC000_0206;
    static final int STATUS_CONNECTION_ABORTED = 0xC000_0241;
    static final int STATUS_CONNECTION_RESET = 0xC000_020D;
    static final int STATUS_CONNECTION_REFUSED = 0xC000_0236;
    static final int STATUS_NETWORK_UNREACHABLE = 0xC000_023C;
    static final int STATUS_HOST_UNREACHABLE = 0xC000_023D;
    static final int STATUS_PROTOCOL_UNREACHABLE = 0xC000_023E;
    static final int STATUS_PORT_UNREACHABLE = 0xC000_023F;
    static final int STATUS_HOPLIMIT_EXCEEDED = 0xC000_A012;

    static final int CTRL_C_EVENT = 0;
    static final int CTRL_CLOSE_EVENT = 2;
    static final int CTRL_LOGOFF_EVENT = 5;
    static final int CTRL_SHUTDOWN_EVENT = 6;
    static final int WM_CLOSE = 0x10;
    static final int WM_ENDSESSION = 0x16;
    static final int UOI_FLAGS = 1;
    static final int WSF_VISIBLE = 1;

    interface WSABUF {
        int SIZE = 16;
        int len = 0;
        int buf = 8;
    }

    interface OVERLAPPED {
        int SIZE = 32;
        int Internal = 0;
    }

    interface OVERLAPPED_ENTRY {
        int SIZE = 32;
        int lpOverlapped = 8;
        int dwNumberOfBytesTransferred = 24;
    }

    interface WSAMSG {
        int SIZE = 56;
        int name = 0;
        int namelen = 8;
        int lpBuffers = 16;
        int dwBufferCount = 24;
        int Control = 32;
        int dwFlags = 48;
    }

    interface IN_PKTINFO {
        int SIZE = 8;
        int ipi_addr = 0;
    }

    interface IN6_PKTINFO {
        int SIZE = 20;
        int ipi6_addr = 0;
    }

    interface LINGER {
        int SIZE = 4;
        int l_onoff = 0;
        int l_linger = 2;
    }

    interface GROUP_AFFINITY {
        int SIZE = 16;
        int Mask = 0;
        int Group = 8;
    }

    interface WSADATA {
        int SIZE = 408;
    }

    interface WNDCLASSA {
        int SIZE = 72;
        int lpfnWndProc = 8;
        int hInstance = 24;
        int lpszClassName = 64;
    }

    interface MSG {
        int SIZE = 48;
    }

    interface USEROBJECTFLAGS {
        int SIZE = 12;
        int dwFlags = 8;
    }

    private WindowsAbi() {}
}
