package dev.throng.internal.cli.doctor;

import dev.throng.internal.protocol.cipher.Aead;
import dev.throng.internal.protocol.cipher.CipherKind;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;

/** Compares a cipher with the JDK's, and times it. */
final class CipherCheck {
    private static final int LENGTH_STEP = 7;
    private static final int TIMED_BYTES = 340;
    private static final int BATCH_COUNT = 20;
    private static final int BATCH_PACKETS = 1000;

    private final byte[] key = new byte[Aead.KEY_BYTES];
    private final byte[] nonce = new byte[Aead.NONCE_BYTES];
    private final byte[] aad = new byte[13];
    private final Random random = new Random(1);
    private final Aead cipher;

    private CipherCheck(Aead cipher) {
        this.cipher = cipher;
    }

    static CheckResult run(Aead cipher) {
        var check = new CipherCheck(cipher);
        for (int length = 0; length <= Aead.TEXT_BYTES_MAX; length += LENGTH_STEP) {
            if (!check.agreesAt(length)) {
                return CheckResult.ofTest(
                        false, "wrong for a packet of " + length + " bytes", "serve with --cipher jdk");
            }
        }
        return CheckResult.ok("agrees with the JDK's cipher and refuses forgeries; " + check.measureSealNs()
                + " ns for " + TIMED_BYTES + " bytes");
    }

    private boolean agreesAt(int length) {
        byte[] plain = new byte[length];
        random.nextBytes(plain);
        random.nextBytes(key);
        random.nextBytes(nonce);
        byte[] sealed = Arrays.copyOf(plain, length + Aead.TAG_BYTES);
        byte[] expected = sealed.clone();
        cipher.seal(key, nonce, aad, aad.length, sealed, 0, length);
        CipherKind.JDK.create().seal(key, nonce, aad, aad.length, expected, 0, length);
        byte[] opened = new byte[length];
        boolean agrees = Arrays.equals(sealed, expected)
                && cipher.open(key, nonce, aad, aad.length, sealed, 0, length, opened)
                && Arrays.equals(opened, plain);
        sealed[random.nextInt(sealed.length)] ^= 1;
        return agrees && !cipher.open(key, nonce, aad, aad.length, sealed, 0, length, opened);
    }

    /** Takes the fastest batch, since the first ones run before the JIT has compiled the code. */
    private long measureSealNs() {
        byte[] packet = new byte[TIMED_BYTES + Aead.TAG_BYTES];
        ByteBuffer counter = ByteBuffer.wrap(nonce);
        long fastestNs = Long.MAX_VALUE;
        for (int batch = 0; batch < BATCH_COUNT; batch++) {
            long startNs = System.nanoTime();
            for (int i = 0; i < BATCH_PACKETS; i++) {
                counter.putInt(0, batch * BATCH_PACKETS + i);
                cipher.seal(key, nonce, aad, aad.length, packet, 0, TIMED_BYTES);
            }
            fastestNs = Math.min(fastestNs, System.nanoTime() - startNs);
        }
        return fastestNs / BATCH_PACKETS;
    }
}
