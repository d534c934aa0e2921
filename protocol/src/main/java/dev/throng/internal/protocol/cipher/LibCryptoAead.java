package dev.throng.internal.protocol.cipher;

import static dev.throng.internal.crypto.LibCrypto.EVP_CIPHER_CTX_ctrl;
import static dev.throng.internal.crypto.LibCrypto.EVP_CTRL_AEAD_GET_TAG;
import static dev.throng.internal.crypto.LibCrypto.EVP_CTRL_AEAD_SET_TAG;
import static dev.throng.internal.crypto.LibCrypto.EVP_CipherFinal_ex;
import static dev.throng.internal.crypto.LibCrypto.EVP_CipherInit_ex;
import static dev.throng.internal.crypto.LibCrypto.EVP_CipherUpdate;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.throng.internal.crypto.LibCrypto;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.Objects;

/**
 * OpenSSL's cipher, which makes no garbage. Everything is copied through one native block, with bounds checks, so that
 * C sees no pointer but ours.
 */
final class LibCryptoAead implements Aead {
    private static final Cleaner CLEANER = Cleaner.create();

    private static final int KEY = 0;
    private static final int NONCE = KEY + KEY_BYTES;
    private static final int WRITTEN_BYTES = NONCE + NONCE_BYTES;
    private static final int AAD = 64;
    private static final int TEXT = AAD + TEXT_BYTES_MAX;

    private final MemorySegment block = Arena.ofAuto().allocate(TEXT + TEXT_BYTES_MAX + TAG_BYTES, 64);

    /** The address that the offsets above count from. */
    private final long base = block.address();

    private final long context;

    LibCryptoAead() {
        long created = LibCrypto.EVP_CIPHER_CTX_new();
        require(created != 0);
        CLEANER.register(this, () -> LibCrypto.EVP_CIPHER_CTX_free(created));
        context = created;
        require(EVP_CipherInit_ex(context, LibCrypto.EVP_chacha20_poly1305(), 0, 0, true) == 1);
    }

    @Override
    public void seal(byte[] key, byte[] nonce, byte[] aad, int aadBytes, byte[] text, int offset, int textBytes) {
        try {
            MemorySegment.copy(text, offset, block, JAVA_BYTE, TEXT, Objects.checkIndex(textBytes, TEXT_BYTES_MAX + 1));
            load(key, nonce, aad, aadBytes);
            encrypt(aadBytes, textBytes);
            MemorySegment.copy(block, JAVA_BYTE, TEXT, text, offset, textBytes + TAG_BYTES);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    @Override
    public boolean open(
            byte[] key, byte[] nonce, byte[] aad, int aadBytes, byte[] sealed, int offset, int textBytes, byte[] out) {
        try {
            Objects.checkIndex(textBytes, TEXT_BYTES_MAX + 1);
            MemorySegment.copy(sealed, offset, block, JAVA_BYTE, TEXT, textBytes + TAG_BYTES);
            load(key, nonce, aad, aadBytes);
            if (!tryDecrypt(aadBytes, textBytes)) {
                return false;
            }
            MemorySegment.copy(block, JAVA_BYTE, TEXT, out, 0, textBytes);
            return true;
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    private static void require(boolean succeeded) {
        if (!succeeded) {
            throw new IllegalStateException("libcrypto refused ChaCha20-Poly1305");
        }
    }

    private void load(byte[] key, byte[] nonce, byte[] aad, int aadBytes) {
        MemorySegment.copy(key, 0, block, JAVA_BYTE, KEY, KEY_BYTES);
        MemorySegment.copy(nonce, 0, block, JAVA_BYTE, NONCE, NONCE_BYTES);
        MemorySegment.copy(aad, 0, block, JAVA_BYTE, AAD, Objects.checkIndex(aadBytes, TEXT_BYTES_MAX + 1));
    }

    /** Encrypts the block's text in place, and writes the tag after it. */
    private void encrypt(int aadBytes, int textBytes) {
        transform(aadBytes, textBytes, true);
        long tag = base + TEXT + textBytes;
        require(EVP_CipherFinal_ex(context, tag, base + WRITTEN_BYTES) == 1
                && EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_GET_TAG, TAG_BYTES, tag) == 1);
    }

    /** Decrypts the block's text in place, and returns whether the tag after it is right. */
    private boolean tryDecrypt(int aadBytes, int textBytes) {
        transform(aadBytes, textBytes, false);
        long tag = base + TEXT + textBytes;
        require(EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_TAG, TAG_BYTES, tag) == 1);
        return EVP_CipherFinal_ex(context, tag, base + WRITTEN_BYTES) == 1;
    }

    private void transform(int aadBytes, int textBytes, boolean encrypts) {
        require(EVP_CipherInit_ex(context, 0, base + KEY, base + NONCE, encrypts) == 1
                && EVP_CipherUpdate(context, 0, base + WRITTEN_BYTES, base + AAD, aadBytes) == 1
                && EVP_CipherUpdate(context, base + TEXT, base + WRITTEN_BYTES, base + TEXT, textBytes) == 1);
    }
}
