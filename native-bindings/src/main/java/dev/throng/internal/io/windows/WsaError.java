package dev.throng.internal.io.windows;

import static dev.throng.internal.io.windows.WindowsAbi.WSAEACCES;
import static dev.throng.internal.io.windows.WindowsAbi.WSAEADDRINUSE;
import static dev.throng.internal.io.windows.WindowsAbi.WSAEADDRNOTAVAIL;
import static dev.throng.internal.io.windows.WindowsAbi.WSAEAFNOSUPPORT;
import static dev.throng.internal.io.windows.WindowsAbi.WSAEMFILE;
import static dev.throng.internal.io.windows.WindowsAbi.WSAENETUNREACH;
import static dev.throng.internal.io.windows.WindowsAbi.WSAENOBUFS;
import static dev.throng.internal.io.windows.WindowsAbi.WSAEWOULDBLOCK;
import static dev.throng.internal.io.windows.WindowsAbi.WSA_IO_PENDING;

import java.io.IOException;
import java.net.BindException;

/** Reads the results of {@link Winsock} calls. */
final class WsaError {
    private WsaError() {}

    /** Whether an overlapped call has started an operation, for which a packet will come. */
    static boolean isPosted(int result) {
        return result == 0 || result == -WSA_IO_PENDING;
    }

    /** Whether a call failed for want of kernel memory, and may work later. */
    static boolean isShortage(int result) {
        return result == -WSAENOBUFS || result == -WSAEWOULDBLOCK;
    }

    /** Returns the result of a set-up call that worked, and otherwise names the call, the code and the likely fix. */
    static long check(String call, long result) throws IOException {
        if (result >= 0) {
            return result;
        }
        int code = (int) -result;
        String message = explain(code) + " (" + call + ", error " + code + ")";
        throw code == WSAEADDRINUSE || code == WSAEACCES || code == WSAEADDRNOTAVAIL
                ? new BindException(message)
                : new IOException(message);
    }

    private static String explain(int code) {
        return switch (code) {
            case WSAEADDRINUSE -> "the port is already in use";
            case WSAEACCES -> "the port is already in use, or Windows has reserved it";
            case WSAEADDRNOTAVAIL -> "the address is not one of this machine's";
            case WSAEMFILE, WSAENOBUFS -> "Windows is out of sockets, local ports or memory";
            case WSAEAFNOSUPPORT -> "this machine has no IPv6";
            case WSAENETUNREACH -> "the network is unreachable";
            default -> "Winsock refused";
        };
    }
}
