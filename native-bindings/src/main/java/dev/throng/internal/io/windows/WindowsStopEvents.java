package dev.throng.internal.io.windows;

import static dev.throng.internal.io.windows.WindowsAbi.CTRL_CLOSE_EVENT;
import static dev.throng.internal.io.windows.WindowsAbi.CTRL_C_EVENT;
import static dev.throng.internal.io.windows.WindowsAbi.CTRL_LOGOFF_EVENT;
import static dev.throng.internal.io.windows.WindowsAbi.CTRL_SHUTDOWN_EVENT;
import static dev.throng.internal.io.windows.WindowsAbi.UOI_FLAGS;
import static dev.throng.internal.io.windows.WindowsAbi.WM_CLOSE;
import static dev.throng.internal.io.windows.WindowsAbi.WM_ENDSESSION;
import static dev.throng.internal.io.windows.WindowsAbi.WSF_VISIBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.throng.internal.io.windows.WindowsAbi.MSG;
import dev.throng.internal.io.windows.WindowsAbi.USEROBJECTFLAGS;
import dev.throng.internal.io.windows.WindowsAbi.WNDCLASSA;
import dev.throng.internal.memory.NativeArena;
import dev.throng.internal.memory.RawMemory;
import dev.throng.internal.memory.Upcalls;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.invoke.MethodHandles;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * Catches Ctrl-C, a closed console, a log-off and a shutdown. Windows ends the process as soon as the handler of such an event
 * returns, so these handlers report the event and never return. Windows waits for 5 s, or 20 s for a service.
 *
 * <p>A process that has loaded user32.dll gets no console event for a log-off or a shutdown, and jvm.dll imports that
 * library. So a hidden window takes WM_ENDSESSION too, as the manual of SetConsoleCtrlHandler advises. The window has a
 * thread of its own, and Windows makes one for each console event.
 */
public final class WindowsStopEvents {
    private static final FunctionDescriptor HANDLER_ROUTINE = FunctionDescriptor.of(JAVA_INT, JAVA_INT);
    private static final FunctionDescriptor WNDPROC =
            FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_INT, JAVA_LONG, JAVA_LONG);

    private final Consumer<String> onStop;
    private final boolean isInteractive = isInteractive();

    private WindowsStopEvents(Consumer<String> onStop) {
        this.onStop = onStop;
    }

    /** Returns once the handler and the window are in place, or have failed. */
    public static void watch(Consumer<String> onStop, Consumer<String> onFailure) {
        var events = new WindowsStopEvents(onStop);
        if (!Kernel32.SetConsoleCtrlHandler(
                Upcalls.of(MethodHandles.lookup(), events, "onConsoleEvent", HANDLER_ROUTINE))) {
            onFailure.accept(
                    "Windows refused a console handler, so closing the console will end this process abruptly");
        }
        var hasWindow = new CompletableFuture<Boolean>();
        Thread.ofPlatform().name("throng-stop-events").daemon().start(() -> events.runWindow(hasWindow));
        if (!hasWindow.join()) {
            onFailure.accept(
                    "Windows refused a hidden window, so a log-off or a shutdown may end this process abruptly");
        }
    }

    /** A service's window station is not visible. */
    private static boolean isInteractive() {
        try (var arena = new NativeArena()) {
            long flags = arena.allocateRaw(USEROBJECTFLAGS.SIZE);
            return User32.GetUserObjectInformationA(
                            User32.GetProcessWindowStation(), UOI_FLAGS, flags, USEROBJECTFLAGS.SIZE)
                    && (RawMemory.getInt(flags + USEROBJECTFLAGS.dwFlags) & WSF_VISIBLE) != 0;
        }
    }

    /**
     * Returns FALSE to pass an event on, as HotSpot turns Ctrl-Break into a thread dump. Ctrl-C is not passed on. HotSpot
     * would start a thread for SIGINT just as this one ends and detaches from the JVM, which can hang the process.
     */
    int onConsoleEvent(int event) {
        if (event == CTRL_C_EVENT) {
            stopAndHold("CTRL_C_EVENT");
        } else if (event == CTRL_CLOSE_EVENT) {
            stopAndHold("CTRL_CLOSE_EVENT");
        } else if (event == CTRL_SHUTDOWN_EVENT) {
            stopAndHold("CTRL_SHUTDOWN_EVENT");
        } else if (event == CTRL_LOGOFF_EVENT && isInteractive) {
            // A service hears of every user's log-off, and must run on.
            stopAndHold("CTRL_LOGOFF_EVENT");
        }
        return 0;
    }

    /** The default procedure agrees to WM_QUERYENDSESSION. A wParam of zero says that another program has refused. */
    long onWindowMessage(long window, int message, long wParam, long lParam) {
        if (message == WM_ENDSESSION && (int) wParam != 0) {
            stopAndHold("WM_ENDSESSION");
        } else if (message == WM_CLOSE) {
            // taskkill sends this without /F. The default procedure would destroy the window and leave the process.
            onStop.accept("WM_CLOSE");
            return 0;
        }
        return User32.DefWindowProcA(window, message, wParam, lParam);
    }

    private void stopAndHold(String event) {
        onStop.accept(event);
        while (true) {
            LockSupport.park();
        }
    }

    private void runWindow(CompletableFuture<Boolean> hasWindow) {
        try {
            hasWindow.complete(tryCreateWindow());
        } finally {
            hasWindow.complete(false);
        }
        try (var arena = new NativeArena()) {
            long message = arena.allocateRaw(MSG.SIZE);
            while (hasWindow.join() && User32.GetMessageA(message)) {
                User32.DispatchMessageA(message);
            }
        }
    }

    /** The window is top-level, since a message-only window gets no broadcasts. */
    private boolean tryCreateWindow() {
        long procedure = Upcalls.of(MethodHandles.lookup(), this, "onWindowMessage", WNDPROC);
        long instance = Kernel32.GetModuleHandleW();
        try (Arena arena = Arena.ofConfined()) {
            // A class has one procedure, so each watch needs a class of its own.
            long className = arena.allocateFrom("Throng" + procedure).address();
            long title = arena.allocateFrom("Throng").address();
            long windowClass = arena.allocate(WNDCLASSA.SIZE, Long.BYTES).address();
            RawMemory.putLong(windowClass + WNDCLASSA.lpfnWndProc, procedure);
            RawMemory.putLong(windowClass + WNDCLASSA.hInstance, instance);
            RawMemory.putLong(windowClass + WNDCLASSA.lpszClassName, className);
            return User32.RegisterClassA(windowClass) && User32.CreateWindowExA(className, title, instance) != 0;
        }
    }
}
