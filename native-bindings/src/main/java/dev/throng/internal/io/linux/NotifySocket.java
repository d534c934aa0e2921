package dev.throng.internal.io.linux;

import static dev.throng.internal.io.linux.LinuxAbi.AF_UNIX;
import static dev.throng.internal.io.linux.LinuxAbi.MSG_NOSIGNAL;
import static dev.throng.internal.io.linux.LinuxAbi.SOCK_CLOEXEC;
import static dev.throng.internal.io.linux.LinuxAbi.SOCK_DGRAM;
import static dev.throng.internal.io.linux.LinuxAbi.SOCK_NONBLOCK;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.throng.internal.memory.NativeArena;
import java.io.IOException;
import java.lang.foreign.MemorySegment;

/**
 * Sends the datagrams of sd_notify(3), for which the JDK has no kind of socket. It stays open until the process ends.
 * Any thread may send.
 */
public final class NotifySocket {
    /** The offset and the size of sun_path in struct sockaddr_un. */
    private static final int PATH_OFFSET = 2;

    private static final int PATH_BYTES_MAX = 108;
    private static final int MESSAGE_BYTES_MAX = 64;

    private final NativeArena arena = new NativeArena();
    private final FfmLibc libc = new FfmLibc(arena);
    private final MemorySegment message = arena.allocate(MESSAGE_BYTES_MAX);
    private final MemorySegment address;
    private final int fd;

    /** Takes the value of NOTIFY_SOCKET. */
    public NotifySocket(String name) throws IOException {
        address = addressOf(name, arena);
        fd = Errno.check("socket", libc.socket(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
    }

    /** The struct sockaddr_un of an absolute path, or of a name in the abstract namespace, which begins with @. */
    public static MemorySegment addressOf(String name, NativeArena arena) throws IOException {
        byte[] path = name.getBytes(UTF_8);
        if (!name.matches("[/@].+") || path.length > PATH_BYTES_MAX) {
            throw new IOException("'" + name + "' is not the address of a Unix-domain socket");
        }
        if (path[0] == '@') {
            path[0] = 0;
        }
        MemorySegment address = arena.allocate(PATH_OFFSET + (long) path.length);
        address.set(JAVA_SHORT, 0, (short) AF_UNIX);
        MemorySegment.copy(path, 0, address, JAVA_BYTE, PATH_OFFSET, path.length);
        return address;
    }

    /** Never waits. Returns false if the receiver is gone or has no room. */
    public synchronized boolean trySend(byte[] text) {
        MemorySegment.copy(text, 0, message, JAVA_BYTE, 0, text.length);
        return libc.sendto(
                        fd, message.address(), text.length, MSG_NOSIGNAL, address.address(), (int) address.byteSize())
                >= 0;
    }
}
