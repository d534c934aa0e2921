package dev.throng.internal.crypto;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.throng.internal.memory.Downcalls;
import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.Collections;
import java.util.Optional;

/** libsodium's ChaCha20 and Poly1305. Each call returns 0 for success. */
public final class LibSodium {
    private static final String CHACHA20_NAME = "crypto_stream_chacha20_ietf_xor";
    private static final Search SEARCH = search();
    private static final Optional<SymbolLookup> LIBRARY = SEARCH.library();

    private record Search(Optional<SymbolLookup> library, String origin) {}

    private LibSodium() {}

    /** An installed copy comes first, since it gets the system's updates. */
    private static Search search() {
        if (!NativeLibraries.mayLoad()) {
            return new Search(Optional.empty(), "libsodium needs a 64-bit JVM with --enable-native-access");
        }
        Optional<SymbolLookup> installed =
                NativeLibraries.find(CHACHA20_NAME, "libsodium.dll", "libsodium.so.26", "libsodium.so.23");
        if (installed.isPresent()) {
            return new Search(installed, "the system's copy");
        }
        try {
            return new Search(Optional.of(BundledLibSodium.load()), "Throng's own copy");
        } catch (IOException failure) {
            return new Search(Optional.empty(), String.valueOf(failure.getMessage()));
        }
    }

    /** Says which copy is loaded, or why none is. It names no path. */
    public static String origin() {
        return SEARCH.origin();
    }

    /** Whether the other methods may be called. */
    public static boolean isPresent() {
        return LIBRARY.isPresent();
    }

    /** Chooses the code for this processor. Returns 1 if that has been done before, and -1 on failure. */
    public static int sodium_init() {
        return (int) Downcalls.call(LIBRARY.orElseThrow(), "sodium_init", JAVA_INT);
    }

    /** XORs the input with the key stream of RFC 8439, from block 0. */
    public static int chacha20Xor(long output, long input, long lengthBytes, long nonce, long key) {
        try {
            return (int) Handles.CHACHA20_XOR.invokeExact(output, input, lengthBytes, nonce, key);
        } catch (Throwable cause) {
            throw Downcalls.failed(cause);
        }
    }

    /** Writes the input's tag. */
    public static int poly1305(long tag, long input, long lengthBytes, long key) {
        try {
            return (int) Handles.POLY1305.invokeExact(tag, input, lengthBytes, key);
        } catch (Throwable cause) {
            throw Downcalls.failed(cause);
        }
    }

    /** Compares a tag with the input's, in constant time. */
    public static int poly1305Verify(long tag, long input, long lengthBytes, long key) {
        try {
            return (int) Handles.POLY1305_VERIFY.invokeExact(tag, input, lengthBytes, key);
        } catch (Throwable cause) {
            throw Downcalls.failed(cause);
        }
    }

    /** A separate class, so that the functions are linked only if the library is present. */
    private static final class Handles {
        static final MethodHandle CHACHA20_XOR = link(CHACHA20_NAME, 5);
        static final MethodHandle POLY1305 = link("crypto_onetimeauth_poly1305", 4);
        static final MethodHandle POLY1305_VERIFY = link("crypto_onetimeauth_poly1305_verify", 4);

        /** Every argument is a pointer or a 64-bit length. A call takes under a microsecond, so it can be critical. */
        private static MethodHandle link(String name, int count) {
            ValueLayout[] arguments = Collections.nCopies(count, JAVA_LONG).toArray(ValueLayout[]::new);
            return Downcalls.of(
                    LIBRARY.orElseThrow(),
                    name,
                    FunctionDescriptor.of(JAVA_INT, arguments),
                    Linker.Option.critical(false));
        }
    }
}
