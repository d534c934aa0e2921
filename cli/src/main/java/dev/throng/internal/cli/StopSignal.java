package dev.throng.internal.cli;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.slf4j.LoggerFactory;

/**
 * SIGTERM and Ctrl-C as an event. A shutdown hook would not do: it cannot choose the exit code without halting, which
 * skips other hooks such as the flight recorder's.
 */
public final class StopSignal {
    private StopSignal() {}

    /** Takes over both signals, and returns a future that completes on the first. */
    public static CompletableFuture<String> install() {
        var received = new CompletableFuture<String>();
        for (String name : List.of("TERM", "INT")) {
            handle(name, () -> received.complete(name));
        }
        return received;
    }

    /** The JDK keeps sun.misc.Signal for this purpose, but javac cannot be told not to warn of it. */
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
