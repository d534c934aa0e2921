package dev.throng.internal.os;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.throng.internal.base.SetupException;
import dev.throng.internal.io.linux.LinuxThreads;
import dev.throng.internal.io.linux.NotifySocket;
import dev.throng.internal.io.windows.WindowsStopEvents;
import dev.throng.internal.io.windows.WindowsThreads;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What threads and the process need from the OS, apart from sockets. */
public enum HostOs {
    LINUX,
    WINDOWS,
    /** Anything for which we have no native bindings. */
    OTHER;

    public static final HostOs CURRENT = detect();

    /** Descriptors that a process opens after the check: logs, reports, admin requests, and what the JVM loads late. */
    private static final int SPARE_DESCRIPTORS = 160;

    private static HostOs detect() {
        String name = System.getProperty("os.name", "");
        if (!Set.of("amd64", "x86_64", "aarch64").contains(System.getProperty("os.arch", ""))) {
            return OTHER;
        }
        return name.equals("Linux") ? LINUX : name.startsWith("Windows") ? WINDOWS : OTHER;
    }

    /** Makes the calling thread's timed waits as precise as the OS allows. */
    public static void sharpenTimers() {
        if (CURRENT == LINUX) {
            LinuxThreads.sharpenTimers();
        }
    }

    /** Has the calling thread run as soon as it wakes, ahead of merely busy threads, as far as the OS permits. */
    @SuppressWarnings("ThreadPriorityCheck")
    public static void bePunctual() {
        if (CURRENT == LINUX) {
            LinuxThreads.bePunctual();
        } else {
            Thread.currentThread().setPriority(Thread.MAX_PRIORITY);
        }
    }

    /**
     * Reports the stops that the OS announces by other means than a signal: on Windows Ctrl-C, a closed console, a
     * log-off and a shutdown. The OS is then kept waiting until the process exits. Both callbacks may come on any thread.
     *
     * @param onStop takes the name of the event
     * @param onFailure takes a sentence about the events that cannot be caught
     */
    public static void watchStopEvents(Consumer<String> onStop, Consumer<String> onFailure) {
        if (CURRENT == WINDOWS) {
            WindowsStopEvents.watch(onStop, onFailure);
        }
    }

    /**
     * Opens the socket that NOTIFY_SOCKET names, through which a service reports to systemd.
     *
     * @return a function that sends a message without waiting and says if it was taken, or null if this is not Linux
     */
    public static @Nullable Predicate<byte[]> openNotifySocket(String name) throws IOException {
        return CURRENT == LINUX ? new NotifySocket(name)::trySend : null;
    }

    /** The processors that the calling thread could be pinned to, or none if this OS cannot pin. */
    public static List<Integer> allowedProcessors() {
        return switch (CURRENT) {
            case LINUX -> LinuxThreads.allowedProcessors();
            case WINDOWS -> WindowsThreads.allowedProcessors();
            case OTHER -> List.of();
        };
    }

    /** Keeps the calling thread on one of the {@link #allowedProcessors}. */
    public static boolean tryPin(int processor) {
        return switch (CURRENT) {
            case LINUX -> LinuxThreads.tryPin(processor);
            case WINDOWS -> WindowsThreads.tryPin(processor);
            case OTHER -> false;
        };
    }

    /**
     * Checks that this process may open {@code count} more descriptors.
     *
     * @param flag the setting to lower, for the message
     */
    public static void requireDescriptors(long count, String flag) {
        long needed = descriptorsWith(count);
        long limit = descriptorLimit().orElse(Long.MAX_VALUE);
        if (needed > limit) {
            throw new SetupException(needed + " file descriptors are needed, but the limit is " + limit
                    + "; raise ulimit -n or lower " + flag);
        }
    }

    /** Empty if there is no limit. */
    public static OptionalLong descriptorLimit() {
        return ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
                        && unix.getMaxFileDescriptorCount() >= 0
                ? OptionalLong.of(unix.getMaxFileDescriptorCount())
                : OptionalLong.empty();
    }

    /** How many descriptors this process needs in all, to open {@code count} more. */
    public static long descriptorsWith(long count) {
        long openCount = ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
                ? unix.getOpenFileDescriptorCount()
                : 0;
        return openCount + count + SPARE_DESCRIPTORS;
    }
}
