package dev.throng.internal.io.windows;

import dev.throng.internal.io.HeaderCheck;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("full")
class WindowsAbiTest {
    @Test
    void matchesMingwHeaders() throws Exception {
        new HeaderCheck("winsock2.h", "ws2tcpip.h", "mswsock.h", "mstcpip.h", "windows.h", "ntstatus.h")
                .preamble("""
                        #define _WIN32_WINNT 0x0A00
                        #define WIN32_NO_STATUS
                        #include <winsock2.h>
                        #undef WIN32_NO_STATUS
                        """)
                // mingw-w64 10 lacks these, so only newer headers check them.
                .ifDefined(
                        "SIO_UDP_NETRESET",
                        "SO_PORT_SCALABILITY",
                        "SIO_CPU_AFFINITY",
                        "UDP_SEND_MSG_SIZE",
                        "CREATE_WAITABLE_TIMER_HIGH_RESOLUTION")
                .abi(WindowsAbi.class, name -> name)
                .socketStructs("WSACMSGHDR")
                .equal("SOMAXCONN", Integer.MAX_VALUE)
                .equal("sizeof(SOCKET)", Long.BYTES)
                .compileWith("x86_64-w64-mingw32-gcc");
    }
}
