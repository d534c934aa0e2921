package dev.throng.internal.cli.command;

import dev.throng.internal.os.HostOs;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/**
 * Turns every stop that the OS announces into one event. A shutdown hook would not do: it cannot choose the exit code
 * without halting, which skips other hooks such as the flight recorder's.
 */
public final class StopSignal {
    /** After any other, the OS waits only briefly. */
    private static final List<String> PATIENT_STOPS = List.of("TERM", "INT", "HUP", "CTRL_C_EVENT");

    private StopSignal() {}

    /**
     * Takes over the signals and Windows's events, and returns a future that completes with the name of the first. The
     * caller must then exit the process, since Windows is kept waiting for that.
     */
    public static CompletableFuture<String> install() {
        return install(_ -> {});
    }

    /**
     * The same, for a process whose stop can be slow.
     *
     * @param onHaste takes the name of each stop that follows the first, and of one for which the OS waits only briefly
     */
    public static CompletableFuture<String> install(Consumer<String> onHaste) {
        var received = new CompletableFuture<String>();
        Consumer<String> onStop = name -> {
            if (!PATIENT_STOPS.contains(name) || !received.complete(name)) {
                onHaste.accept(name);
                received.complete(name);
            }
        };
        for (String name : signalNames()) {
            handle(name, () -> onStop.accept(name));
        }
        HostOs.watchStopEvents(onStop, LoggerFactory.getLogger("throng")::warn);
        return received;
    }

    /**
     * The JVM leaves TERM, INT and HUP ignored if they were so at its start, which is how nohup works. XCPU warns that
     * the limit on CPU time is about to kill the process, and PWR that the power fails.
     */
    private static List<String> signalNames() {
        String os = System.getProperty("os.name", "");
        if (os.startsWith("Windows")) {
            return List.of("TERM", "INT");
        }
        return os.equals("Linux")
                ? List.of("TERM", "INT", "HUP", "XCPU", "PWR")
                : List.of("TERM", "INT", "HUP", "XCPU");
    }

    /** Uses sun.misc.Signal, which the JDK keeps for this, by reflection, since javac's warning cannot be silenced. */
    private static void handle(String name, Runnable action) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            MethodHandle run = MethodHandles.publicLookup()
                    .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                    .bindTo(action);
            signal.getMethod("handle", signal, handler)
                    .invoke(
                            null,
                            signal.getConstructor(String.class).newInstance(name),
                            MethodHandleProxies.asInterfaceInstance(
                                    handler, MethodHandles.dropArguments(run, 0, signal)));
        } catch (ReflectiveOperationException unavailable) {
            LoggerFactory.getLogger("throng")
                    .warn("SIG{} cannot be caught in this JVM, and will end it abruptly", name);
        }
    }
}
