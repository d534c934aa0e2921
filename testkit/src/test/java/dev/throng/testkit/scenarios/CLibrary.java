package dev.throng.testkit.scenarios;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.throng.world.Field;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.OS;

/**
 * The C client as a shared library, with {@code tests/jvm_os.c} for its OS. It is compiled once for each JVM, and used
 * by one thread at a time. Calls are made by name, and take their signature from their arguments.
 */
final class CLibrary {
    /** The clock and the sockets of the client that is being called. An exception from these would end the JVM. */
    interface Os {
        long nowUs();

        void send(int port, MemorySegment bytes);

        int receive(int port, MemorySegment buffer, MemorySegment ageUs);
    }

    private static final Path ROOT = Path.of(System.getProperty("throng.root"));
    private static final Path SOURCES = ROOT.resolve("clients/c");
    private static final Path OUTPUT = ROOT.resolve("testkit/target/libthrong-scenarios.so");
    private static final Linker LINKER = Linker.nativeLinker();

    private static CLibrary instance;
    private static Boolean canCompile;

    private final SymbolLookup symbols = SymbolLookup.libraryLookup(OUTPUT, Arena.global());
    private final Map<String, MethodHandle> functions = new HashMap<>();
    private final Map<String, MemorySegment> strings = new HashMap<>();
    private Os os;

    /** A {@code throng_predictor} that moves the avatar as {@link ScenarioGame#run} does. Its context is the client. */
    final MemorySegment runningPredictor =
            upcall("predictRunning", FunctionDescriptor.ofVoid(ADDRESS, ADDRESS, ADDRESS, JAVA_DOUBLE));

    /** A {@code throng_entity_predictor} that changes the avatar as {@link ScenarioGame#fly} does. */
    final MemorySegment flyingPredictor = upcall(
            "predictFlying", FunctionDescriptor.ofVoid(ADDRESS, ADDRESS, ADDRESS, ADDRESS, ADDRESS, JAVA_DOUBLE));

    private final MemorySegment whole = Arena.global().allocate(JAVA_LONG);

    private CLibrary() {
        call(
                null,
                null,
                "jvm_os_attach",
                upcall("nowUs", FunctionDescriptor.of(JAVA_LONG)),
                upcall("send", FunctionDescriptor.ofVoid(JAVA_INT, ADDRESS, JAVA_LONG)),
                upcall("receive", FunctionDescriptor.of(JAVA_INT, JAVA_INT, ADDRESS, JAVA_LONG, ADDRESS)));
    }

    /** Skips the test on a machine that lacks a C compiler or libsodium, unless the whole suite was asked for. */
    static CLibrary load() {
        if (canCompile == null) {
            canCompile = Boolean.getBoolean("throng.all") || hasTools();
        }
        assumeTrue(canCompile, "the C client's scenarios need Linux, cc and libsodium's headers");
        if (instance == null) {
            compile();
            instance = new CLibrary();
        }
        return instance;
    }

    /**
     * Calls a function for a client. Each argument is an Integer, a Long, a MemorySegment or a String.
     *
     * @param result null for a function that returns nothing
     */
    Object call(Os caller, ValueLayout result, String name, Object... arguments) {
        os = caller;
        for (int i = 0; i < arguments.length; i++) {
            if (arguments[i] instanceof String text) {
                arguments[i] = strings.computeIfAbsent(text, Arena.global()::allocateFrom);
            }
        }
        MethodHandle function = functions.computeIfAbsent(name, _ -> link(result, name, arguments));
        try {
            return (Object) function.invokeExact(arguments);
        } catch (Throwable cause) {
            throw new IllegalStateException("the call to " + name + " failed", cause);
        }
    }

    long getWhole(MemorySegment values, Field.Whole field) {
        int result = (int) call(os, JAVA_INT, "throng_get_whole", values, field.name(), whole);
        if (result < 0) {
            throw new IllegalStateException("throng_get_whole gave " + result + " for " + field.name());
        }
        return whole.get(JAVA_LONG, 0);
    }

    private MethodHandle link(ValueLayout result, String name, Object[] arguments) {
        MemoryLayout[] layouts = Stream.of(arguments)
                .map(argument -> switch (argument) {
                    case Integer _ -> JAVA_INT;
                    case Long _ -> JAVA_LONG;
                    default -> ADDRESS;
                })
                .toArray(MemoryLayout[]::new);
        var descriptor = result == null ? FunctionDescriptor.ofVoid(layouts) : FunctionDescriptor.of(result, layouts);
        return LINKER.downcallHandle(symbols.findOrThrow(name), descriptor)
                .asSpreader(Object[].class, layouts.length)
                .asType(MethodType.methodType(Object.class, Object[].class));
    }

    private MemorySegment upcall(String name, FunctionDescriptor descriptor) {
        try {
            MethodHandle target = MethodHandles.lookup().bind(this, name, descriptor.toMethodType());
            return LINKER.upcallStub(target, descriptor, Arena.global());
        } catch (ReflectiveOperationException cause) {
            throw new LinkageError("there is no method " + name, cause);
        }
    }

    long nowUs() {
        return os.nowUs();
    }

    void send(int port, MemorySegment bytes, long length) {
        os.send(port, bytes.reinterpret(length));
    }

    int receive(int port, MemorySegment bytes, long capacity, MemorySegment ageUs) {
        return os.receive(port, bytes.reinterpret(capacity), ageUs.reinterpret(Long.BYTES));
    }

    void predictRunning(MemorySegment client, MemorySegment body, MemorySegment input, double seconds) {
        MemorySegment pose = body.reinterpret(CClient.POSE_BYTES);
        double speed = (double) getWhole(input, ScenarioGame.SPEED);
        pose.set(JAVA_DOUBLE, CClient.POSE_VELOCITY_X, speed);
        pose.set(JAVA_DOUBLE, CClient.POSE_X, pose.get(JAVA_DOUBLE, CClient.POSE_X) + speed * seconds);
        double blink = (double) getWhole(input, ScenarioGame.BLINK);
        if (blink != 0) {
            pose.set(JAVA_DOUBLE, CClient.POSE_Y, pose.get(JAVA_DOUBLE, CClient.POSE_Y) + blink);
            call(os, JAVA_INT, "throng_mark_jump", client);
        }
    }

    void predictFlying(
            MemorySegment client,
            MemorySegment body,
            MemorySegment orientation,
            MemorySegment fields,
            MemorySegment input,
            double seconds) {
        long stamina = getWhole(fields, ScenarioGame.STAMINA);
        double speed = stamina > 0 ? (double) getWhole(input, ScenarioGame.SPEED) : 0;
        call(os, JAVA_INT, "throng_set_whole", fields, ScenarioGame.STAMINA.name(), stamina - (speed != 0 ? 1 : 0));
        MemorySegment pose = body.reinterpret(CClient.POSE_BYTES);
        pose.set(JAVA_DOUBLE, CClient.POSE_VELOCITY_X, speed);
        pose.set(JAVA_DOUBLE, CClient.POSE_X, pose.get(JAVA_DOUBLE, CClient.POSE_X) + speed * seconds);
        MemorySegment numbers = orientation.reinterpret(4 * Double.BYTES);
        Orientation roll = Orientation.about(1, 0, 0, (double) getWhole(input, ScenarioGame.BLINK) * seconds);
        Orientation rolled = orientationIn(numbers).then(roll);
        numbers.copyFrom(MemorySegment.ofArray(new double[] {rolled.x(), rolled.y(), rolled.z(), rolled.w()}));
    }

    /** Reads a {@code throng_orientation}. */
    static Orientation orientationIn(MemorySegment struct) {
        double[] numbers = struct.asSlice(0, 4 * Double.BYTES).toArray(JAVA_DOUBLE);
        return new Orientation(numbers[0], numbers[1], numbers[2], numbers[3]);
    }

    private static boolean hasTools() {
        try {
            runCompiler(List.of("-fsyntax-only", "-include", "sodium.h", "-x", "c", "/dev/null"));
            return OS.LINUX.isCurrentOs();
        } catch (IOException missing) {
            return false;
        }
    }

    private static void compile() {
        var arguments = new ArrayList<>(List.of("-std=c11", "-D_DEFAULT_SOURCE", "-shared", "-fPIC", "-pthread"));
        arguments.addAll(List.of("-Iinclude", "-Isrc", "-Wl,--no-undefined", "-o", OUTPUT.toString()));
        try (Stream<Path> files = Files.walk(SOURCES.resolve("src"))) {
            files.filter(file -> file.toString().endsWith(".c") && !file.endsWith("os/os.c"))
                    .forEach(file -> arguments.add(file.toString()));
            arguments.addAll(List.of("tests/jvm_os.c", "tests/change_checker.c", "-lsodium", "-lm"));
            runCompiler(arguments);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static void runCompiler(List<String> arguments) throws IOException {
        var builder = new ProcessBuilder("cc").directory(SOURCES.toFile()).redirectErrorStream(true);
        builder.command().addAll(arguments);
        Process compiler = builder.start();
        String output = new String(compiler.getInputStream().readAllBytes(), UTF_8);
        if (compiler.onExit().join().exitValue() != 0) {
            throw new IOException(output);
        }
    }
}
