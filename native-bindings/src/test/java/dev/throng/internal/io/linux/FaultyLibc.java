package dev.throng.internal.io.linux;

import static dev.throng.internal.io.linux.LinuxAbi.SOL_SOCKET;
import static dev.throng.internal.io.linux.LinuxAbi.SO_RXQ_OVFL;
import static dev.throng.internal.io.linux.LinuxAbi.SO_TIMESTAMPNS;
import static dev.throng.internal.io.linux.LinuxAbi.UDP_SEGMENT;

import dev.throng.internal.io.DriverSettings;
import dev.throng.internal.io.SocketDriverGroup;
import dev.throng.internal.memory.NativeArena;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** The real Linux, with some calls made to fail. */
public final class FaultyLibc {
    private static final int ENOSYS = 38;
    private static final int ENOPROTOOPT = 92;

    private final Map<String, Function<Object[], Integer>> faults = new HashMap<>();
    private final Map<String, Integer> callCounts = new ConcurrentHashMap<>();

    Function<NativeArena, Libc> binding = FfmLibc::new;

    /** No SO_TIMESTAMPNS and no SO_RXQ_OVFL, as under qemu. */
    public static FaultyLibc emulator() {
        var libc = new FaultyLibc();
        libc.fail("setsockopt", arguments -> {
            int name = (int) arguments[1] == SOL_SOCKET ? (int) arguments[2] : 0;
            return name == SO_TIMESTAMPNS || name == SO_RXQ_OVFL ? ENOPROTOOPT : 0;
        });
        return libc;
    }

    /** No epoll_pwait2, and no GSO. */
    public static FaultyLibc oldKernel() {
        var libc = new FaultyLibc();
        libc.fail("epoll_pwait2", _ -> ENOSYS);
        libc.fail("getsockopt", arguments -> (int) arguments[2] == UDP_SEGMENT ? ENOPROTOOPT : 0);
        return libc;
    }

    /** Makes a call fail with the errno that the function gives for its arguments, unless that is zero. */
    void fail(String call, Function<Object[], Integer> errno) {
        faults.put(call, errno);
    }

    int callCount(String call) {
        return callCounts.getOrDefault(call, 0);
    }

    public SocketDriverGroup open(int driverCount, DriverSettings settings) throws IOException {
        return EpollDriverGroup.open(driverCount, settings, arena -> wrap(binding.apply(arena)));
    }

    private Libc wrap(Libc real) {
        return (Libc) Proxy.newProxyInstance(
                Libc.class.getClassLoader(), new Class<?>[] {Libc.class}, (_, method, arguments) -> {
                    callCounts.merge(method.getName(), 1, Integer::sum);
                    int errno = faults.getOrDefault(method.getName(), _ -> 0).apply(arguments);
                    return errno != 0 ? Integer.valueOf(-errno) : method.invoke(real, arguments);
                });
    }
}
