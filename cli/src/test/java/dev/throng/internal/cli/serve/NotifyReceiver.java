package dev.throng.internal.cli.serve;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.internal.io.linux.FfmLibc;
import dev.throng.internal.io.linux.Libc;
import dev.throng.internal.io.linux.NotifySocket;
import dev.throng.internal.memory.NativeArena;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** systemd's end of the notify socket. */
public final class NotifyReceiver implements AutoCloseable {
    private static final int AF_UNIX = 1;
    private static final int SOCK_DGRAM = 2;
    private static final int MSG_DONTWAIT = 0x40;

    private final NativeArena arena = new NativeArena();
    private final Libc libc = new FfmLibc(arena);
    private final MemorySegment buffer = arena.allocate(256);
    private final int fd = libc.socket(AF_UNIX, SOCK_DGRAM, 0);

    public NotifyReceiver(String name) throws IOException {
        MemorySegment address = NotifySocket.addressOf(name, arena);
        assertThat(libc.bind(fd, address.address(), (int) address.byteSize())).isZero();
    }

    public @Nullable String poll() {
        int length = libc.recv(fd, buffer.address(), buffer.byteSize(), MSG_DONTWAIT);
        return length < 0 ? null : new String(buffer.asSlice(0, length).toArray(JAVA_BYTE), US_ASCII);
    }

    /** Takes the messages that are waiting. */
    public List<String> drain() {
        List<String> messages = new ArrayList<>();
        for (String message = poll(); message != null; message = poll()) {
            messages.add(message);
        }
        return messages;
    }

    public String take() throws InterruptedException {
        while (true) {
            String message = poll();
            if (message != null) {
                return message;
            }
            Thread.sleep(2);
        }
    }

    @Override
    public void close() {
        libc.close(fd);
        arena.close();
    }
}
