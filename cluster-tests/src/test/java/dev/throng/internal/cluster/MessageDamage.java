package dev.throng.internal.cluster;

import dev.throng.internal.protocol.world.BitReader;
import dev.throng.internal.protocol.world.BitWriter;
import dev.throng.internal.protocol.world.WorldProtocol;
import dev.throng.net.Message;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Damages the messages that pass it, as a fuzzer's input says. Each edit is five bytes of the input.
 *
 * <pre>
 * edit = which message(16)  where, as a share of its bits(16)  how(8)
 * </pre>
 */
final class MessageDamage implements UnaryOperator<byte[]> {
    static final int EDIT_BYTES = 5;

    /** About as many as a {@link MeshScenario} sends. */
    private static final int MESSAGE_COUNT = 160;

    private static final double[] ODD_NUMBERS = {Double.NaN, Double.POSITIVE_INFINITY, -1e300, 1e300, -1, 1e9, 0, 1e-320
    };

    private record Edit(int place, int how) {}

    /** By the message's number. */
    private final Map<Integer, List<Edit>> edits = new HashMap<>();

    private final List<byte[]> earlier = new ArrayList<>();

    MessageDamage(ByteBuffer input) {
        while (input.remaining() >= EDIT_BYTES) {
            edits.computeIfAbsent(input.getChar() % MESSAGE_COUNT, _ -> new ArrayList<>())
                    .add(new Edit(input.getChar(), Byte.toUnsignedInt(input.get())));
        }
    }

    @Override
    public byte[] apply(byte[] message) {
        List<Edit> due = edits.getOrDefault(earlier.size() % MESSAGE_COUNT, List.of());
        earlier.add(message);
        byte[] damaged = message;
        for (Edit edit : due) {
            damaged = apply(edit, damaged);
        }
        return damaged.length == 0 ? message : damaged;
    }

    private byte[] apply(Edit edit, byte[] message) {
        BitReader in = new BitReader().reset(Message.of(message));
        var out = new BitWriter();
        copy(in, (int) (((long) edit.place() * in.remainingBits()) >>> Character.SIZE), out);
        int amount = edit.how() >>> 3;
        switch (edit.how() & 7) {
            case 0, 1, 2 -> out.flag(!in.flag());
            case 3 -> out.bits(in.bits(Byte.SIZE) + amount + 1, Byte.SIZE);
            case 4 -> replaceNumber(in, amount, out);
            case 5 -> replaceReal(in, ODD_NUMBERS[amount % ODD_NUMBERS.length], out);
            case 6 -> in.skip(amount < 16 ? amount + 1 : in.remainingBits());
            default -> {
                return earlier.get(edit.place() % earlier.size());
            }
        }
        copy(in, in.remainingBits(), out);
        return out.message().toByteArray();
    }

    /** If a Golomb number of the chosen order starts here, the rest of the message still reads as it did. */
    private static void replaceNumber(BitReader in, int amount, BitWriter out) {
        int order = new int[] {0, 2, 4, 8, 12, WorldProtocol.TICK_ORDER, 1, 4}[amount & 7];
        long number = in.golomb(order);
        out.golomb(new long[] {0, number + 1, 1L << 31, (1L << 61) - 1}[amount >>> 3], order);
    }

    /** Replaces the next 64 bits that look like a coordinate or a speed. */
    private static void replaceReal(BitReader in, double replacement, BitWriter out) {
        while (in.remainingBits() >= Long.SIZE) {
            int start = in.position();
            double value = Math.abs(in.real());
            if (value >= 0.5 && value <= 100 && value % 0.25 == 0) {
                out.real(replacement);
                return;
            }
            in.seek(start);
            out.flag(in.flag());
        }
    }

    private static void copy(BitReader in, int bitCount, BitWriter out) {
        for (int left = bitCount; left > 0; left -= Integer.SIZE) {
            int count = Math.min(left, Integer.SIZE);
            out.bits(in.bits(count), count);
        }
    }
}
