package dev.throng.internal.crypto;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.throng.internal.memory.Downcalls;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.Optional;

/** The few calls of OpenSSL 1.1 or 3 that ChaCha20-Poly1305 needs. Each returns 1 for success, or a pointer. */
public final class LibCrypto {
    public static final int EVP_CTRL_AEAD_GET_TAG = 0x10;
    public static final int EVP_CTRL_AEAD_SET_TAG = 0x11;

    private static final Optional<SymbolLookup> LIBRARY =
            NativeLibraries.find("EVP_chacha20_poly1305", windowsName(), "libcrypto.so.3", "libcrypto.so.1.1");

    private LibCrypto() {}

    /** OpenSSL names its DLL after the processor. */
    private static String windowsName() {
        return System.getProperty("os.arch", "").equals("aarch64") ? "libcrypto-3-arm64.dll" : "libcrypto-3-x64.dll";
    }

    /** Whether the other methods may be called. */
    public static boolean isPresent() {
        return LIBRARY.isPresent();
    }

    public static long EVP_chacha20_poly1305() {
        return Downcalls.call(LIBRARY.orElseThrow(), "EVP_chacha20_poly1305", JAVA_LONG);
    }

    public static long EVP_CIPHER_CTX_new() {
        return Downcalls.call(LIBRARY.orElseThrow(), "EVP_CIPHER_CTX_new", JAVA_LONG);
    }

    public static void EVP_CIPHER_CTX_free(long context) {
        try {
            Handles.FREE.invokeExact(context);
        } catch (Throwable cause) {
            throw Downcalls.failed(cause);
        }
    }

    /** Uses no engine. A zero for the cipher, the key or the nonce leaves that part as it was. */
    public static int EVP_CipherInit_ex(long context, long cipher, long key, long nonce, boolean encrypts) {
        try {
            return (int) Handles.INIT.invokeExact(context, cipher, 0L, key, nonce, encrypts ? 1 : 0);
        } catch (Throwable cause) {
            throw Downcalls.failed(cause);
        }
    }

    /** A zero for the output marks the input as associated data. */
    public static int EVP_CipherUpdate(long context, long output, long outputLength, long input, int inputBytes) {
        try {
            return (int) Handles.UPDATE.invokeExact(context, output, outputLength, input, inputBytes);
        } catch (Throwable cause) {
            throw Downcalls.failed(cause);
        }
    }

    public static int EVP_CipherFinal_ex(long context, long output, long outputLength) {
        try {
            return (int) Handles.FINAL.invokeExact(context, output, outputLength);
        } catch (Throwable cause) {
            throw Downcalls.failed(cause);
        }
    }

    public static int EVP_CIPHER_CTX_ctrl(long context, int type, int argument, long pointer) {
        try {
            return (int) Handles.CTRL.invokeExact(context, type, argument, pointer);
        } catch (Throwable cause) {
            throw Downcalls.failed(cause);
        }
    }

    /** A separate class, so that the functions are linked only if the library is present. */
    private static final class Handles {
        static final MethodHandle FREE =
                Downcalls.of(LIBRARY.orElseThrow(), "EVP_CIPHER_CTX_free", FunctionDescriptor.ofVoid(JAVA_LONG));
        static final MethodHandle INIT =
                link("EVP_CipherInit_ex", JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_INT);
        static final MethodHandle UPDATE =
                link("EVP_CipherUpdate", JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_INT);
        static final MethodHandle FINAL = link("EVP_CipherFinal_ex", JAVA_LONG, JAVA_LONG, JAVA_LONG);
        static final MethodHandle CTRL = link("EVP_CIPHER_CTX_ctrl", JAVA_LONG, JAVA_INT, JAVA_INT, JAVA_LONG);

        private static MethodHandle link(String name, ValueLayout... arguments) {
            return Downcalls.of(LIBRARY.orElseThrow(), name, JAVA_INT, arguments);
        }
    }
}
