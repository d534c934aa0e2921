package dev.throng.internal.io.windows;

import static dev.throng.internal.io.windows.WindowsAbi.TIMER_ALL_ACCESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.throng.internal.memory.Downcalls;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;

/** The calls for timers, processors and the console, which any thread may make. */
final class Kernel32 {
    private static final SymbolLookup LIBRARY = Downcalls.library("kernel32");
    private static final MethodHandle SET_TIMER = Downcalls.of(
            LIBRARY, "SetWaitableTimer", JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_INT);
    private static final MethodHandle WAIT =
            Downcalls.of(LIBRARY, "WaitForSingleObject", JAVA_INT, JAVA_LONG, JAVA_INT);
    private static final MethodHandle CLOSE =
            Downcalls.of(LIBRARY, "CloseHandle", FunctionDescriptor.ofVoid(JAVA_LONG));

    /** What GetCurrentThread always returns. */
    private static final long CURRENT_THREAD = -2;

    private Kernel32() {}

    /** Returns zero if it fails. */
    static long CreateWaitableTimerExW(int flags) {
        return Downcalls.call(LIBRARY, "CreateWaitableTimerExW", JAVA_LONG, 0L, 0L, flags, TIMER_ALL_ACCESS);
    }

    static boolean SetWaitableTimer(long timer, long dueTime) {
        try {
            return (int) SET_TIMER.invokeExact(timer, dueTime, 0, 0L, 0L, 0) != 0;
        } catch (Throwable cause) {
            throw Downcalls.failed(cause);
        }
    }

    /** Returns whether the object was signalled. */
    static boolean WaitForSingleObject(long handle, int timeoutMs) {
        try {
            return (int) WAIT.invokeExact(handle, timeoutMs) == 0;
        } catch (Throwable cause) {
            throw Downcalls.failed(cause);
        }
    }

    static boolean SetThreadGroupAffinity(long affinity) {
        return Downcalls.call(LIBRARY, "SetThreadGroupAffinity", JAVA_INT, CURRENT_THREAD, affinity, 0L) != 0;
    }

    static boolean GetThreadGroupAffinity(long affinity) {
        return Downcalls.call(LIBRARY, "GetThreadGroupAffinity", JAVA_INT, CURRENT_THREAD, affinity) != 0;
    }

    /** Returns zero for a group that does not exist. */
    static int GetActiveProcessorCount(int group) {
        return (int) Downcalls.call(LIBRARY, "GetActiveProcessorCount", JAVA_INT, (short) group);
    }

    /** Adds a handler, which Windows calls before those that were added earlier. */
    static boolean SetConsoleCtrlHandler(long handler) {
        return Downcalls.call(LIBRARY, "SetConsoleCtrlHandler", JAVA_INT, handler, 1) != 0;
    }

    /** Returns the handle of the process's own executable. */
    static long GetModuleHandleW() {
        return Downcalls.call(LIBRARY, "GetModuleHandleW", JAVA_LONG, 0L);
    }

    static void CloseHandle(long handle) {
        try {
            CLOSE.invokeExact(handle);
        } catch (Throwable cause) {
            throw Downcalls.failed(cause);
        }
    }
}
