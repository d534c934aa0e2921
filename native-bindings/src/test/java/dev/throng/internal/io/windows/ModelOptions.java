package dev.throng.internal.io.windows;

import static dev.throng.internal.io.windows.WindowsAbi.IPPROTO_IP;
import static dev.throng.internal.io.windows.WindowsAbi.IPPROTO_IPV6;
import static dev.throng.internal.io.windows.WindowsAbi.IPPROTO_UDP;
import static dev.throng.internal.io.windows.WindowsAbi.IPV6_V6ONLY;
import static dev.throng.internal.io.windows.WindowsAbi.IP_ADD_MEMBERSHIP;
import static dev.throng.internal.io.windows.WindowsAbi.IP_DROP_MEMBERSHIP;
import static dev.throng.internal.io.windows.WindowsAbi.SIO_CPU_AFFINITY;
import static dev.throng.internal.io.windows.WindowsAbi.SOL_SOCKET;
import static dev.throng.internal.io.windows.WindowsAbi.SO_EXCLUSIVEADDRUSE;
import static dev.throng.internal.io.windows.WindowsAbi.SO_LINGER;
import static dev.throng.internal.io.windows.WindowsAbi.SO_PORT_SCALABILITY;
import static dev.throng.internal.io.windows.WindowsAbi.SO_RCVBUF;
import static dev.throng.internal.io.windows.WindowsAbi.SO_REUSEADDR;
import static dev.throng.internal.io.windows.WindowsAbi.SO_SNDBUF;
import static dev.throng.internal.io.windows.WindowsAbi.SO_UPDATE_ACCEPT_CONTEXT;
import static dev.throng.internal.io.windows.WindowsAbi.SO_UPDATE_CONNECT_CONTEXT;
import static dev.throng.internal.io.windows.WindowsAbi.WSAEADDRNOTAVAIL;
import static dev.throng.internal.io.windows.WindowsAbi.WSAEINVAL;
import static dev.throng.internal.io.windows.WindowsAbi.WSAEOPNOTSUPP;
import static dev.throng.internal.io.windows.WinsockModel.require;

import dev.throng.internal.memory.RawMemory;
import java.util.Set;

/** Socket options and ioctls in the model: their sizes, and when each may be set. */
final class ModelOptions {
    private static final int WSAENOTCONN = 10057;

    private static final Set<ModelSocket.Option> BEFORE_BIND = Set.of(
            new ModelSocket.Option(IPPROTO_IPV6, IPV6_V6ONLY),
            new ModelSocket.Option(SOL_SOCKET, SO_EXCLUSIVEADDRUSE),
            new ModelSocket.Option(SOL_SOCKET, SO_PORT_SCALABILITY),
            new ModelSocket.Option(SOL_SOCKET, SO_REUSEADDR));

    private final WinsockModel model;

    ModelOptions(WinsockModel model) {
        this.model = model;
    }

    int set(ModelSocket socket, int level, int name, long value, int valueBytes) {
        if (level == SOL_SOCKET && (name == SO_UPDATE_ACCEPT_CONTEXT || name == SO_UPDATE_CONNECT_CONTEXT)) {
            updateContext(socket, name, value, valueBytes);
            return 0;
        }
        if (socket.contextOption != 0 && name == SO_LINGER) {
            // An abort can come before the driver has heard that the connect completed.
            return -WSAENOTCONN;
        }
        if (level == IPPROTO_IP && (name == IP_ADD_MEMBERSHIP || name == IP_DROP_MEMBERSHIP)) {
            require(valueBytes == 8 && socket.local != null, "a membership is an ip_mreq, after bind");
            int group = Integer.reverseBytes(RawMemory.getInt(value));
            boolean changed = name == IP_ADD_MEMBERSHIP ? socket.groups.add(group) : socket.groups.remove(group);
            return changed ? 0 : -WSAEADDRNOTAVAIL;
        }
        var option = new ModelSocket.Option(level, name);
        socket.requireContext();
        require(valueBytes == Integer.BYTES, "an option of the wrong size");
        require(socket.local == null || !BEFORE_BIND.contains(option), "an option of the bind was set after it");
        socket.options.put(option, RawMemory.getInt(value));
        socket.tunesBuffers &= level != SOL_SOCKET || (name != SO_SNDBUF && name != SO_RCVBUF);
        return 0;
    }

    int get(ModelSocket socket, int level, int name, long value) {
        socket.requireContext();
        RawMemory.putInt(value, socket.option(level, name));
        return level == IPPROTO_UDP && !model.hasModernUdp ? -WSAEINVAL : 0;
    }

    int ioctl(ModelSocket socket, int code, long in, int inBytes) {
        if (!model.hasModernUdp) {
            return -WSAEOPNOTSUPP;
        }
        if (code == SIO_CPU_AFFINITY) {
            require(socket.local == null && inBytes == Short.BYTES, "SIO_CPU_AFFINITY takes 16 bits, before bind");
            socket.processor = RawMemory.getUnsignedShort(in);
        } else if (RawMemory.getInt(in) == 0) {
            socket.ioctlsTurnedOff.add(code);
        }
        return 0;
    }

    /** An accepted socket takes the listener's options, over any that it had. */
    private void updateContext(ModelSocket socket, int name, long value, int valueBytes) {
        require(socket.contextOption == name, "a context was updated out of turn");
        require(valueBytes == (name == SO_UPDATE_ACCEPT_CONTEXT ? Long.BYTES : 0), "a context of the wrong size");
        if (name == SO_UPDATE_ACCEPT_CONTEXT) {
            ModelSocket listener = model.socket(RawMemory.getLong(value));
            require(listener.listening, "not the listener");
            socket.options.putAll(listener.options);
            socket.tunesBuffers = listener.tunesBuffers;
        }
        socket.contextOption = 0;
    }
}
