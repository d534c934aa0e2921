package dev.throng.internal.protocol.world;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.throng.world.Field;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The place and range of one field, among values that start at some {@code base} in an array of words. A scalar is one
 * word, counted from its minimum, and its capacity is 0. A text or a list of wholes is a word for its length, and then
 * its elements, as many to a word as fit. Rows and bytes have only a header here: see {@link ListStorage}.
 *
 * <p>Each setter returns whether it changed anything.
 */
record FieldSlot(
        Field field,
        int offset,
        int capacity,
        long wordMax,
        long initialWord,
        @Nullable ListLayout list) {
    private static final int ASCII_MAX = 0x7F;

    /** The relative error that a few operations on floats leave. */
    private static final double FLOAT_ERROR = 4 * Math.ulp(1f);

    static FieldSlot of(Field field, int offset) {
        return switch (field) {
            case Field.Whole(String _, long min, long max) ->
                new FieldSlot(field, offset, 0, max - min, Math.clamp(0, min, max) - min, null);
            case Field.Real(String _, double min, double max, double step) -> {
                long initialWord = Math.round((Math.clamp(0, min, max) - min) / step);
                yield new FieldSlot(field, offset, 0, Math.round((max - min) / step), initialWord, null);
            }
            case Field.Flag _ -> new FieldSlot(field, offset, 0, 1, 0, null);
            case Field.Angle angle -> new FieldSlot(field, offset, 0, (1L << angle.bits()) - 1, 0, null);
            case Field.Text text -> new FieldSlot(field, offset, text.bytesMax(), 0xFF, 0, null);
            case Field.Wholes wholes ->
                new FieldSlot(field, offset, wholes.countMax(), (long) wholes.max() - wholes.min(), 0, null);
            case Field.Bytes bytes -> new FieldSlot(field, offset, 0, 0, 0, new ListLayout(bytes));
            case Field.Rows rows -> new FieldSlot(field, offset, 0, 0, 0, new ListLayout(rows));
        };
    }

    int bits() {
        return FieldLayout.bitsFor(wordMax);
    }

    int wordCount() {
        return list != null ? ListStorage.HEADER_WORDS : 1 + Math.ceilDiv(capacity * strideBits(), Long.SIZE);
    }

    /** The most bits that the value can take. */
    long bitsMax() {
        return list != null ? list.bitsMax() : FieldLayout.bitsFor(capacity) + (long) Math.max(1, capacity) * bits();
    }

    /** Whether {@link Field#id} made the field. */
    boolean isId() {
        return field instanceof Field.Whole whole && whole.min() == 0 && whole.max() == Long.MAX_VALUE;
    }

    void write(long[] words, int base, BitWriter out) {
        int at = base + offset;
        if (capacity == 0) {
            out.bits(words[at], bits());
            return;
        }
        int count = (int) words[at];
        out.bits(count, FieldLayout.bitsFor(capacity));
        // Elements that fill their stride, as a text's bytes do, lie in a word as they do on the wire.
        int stride = strideBits();
        int perWrite = bits() == stride ? Integer.SIZE / stride : 1;
        for (int i = 0; i < count; i += perWrite) {
            int bit = i * stride;
            out.bits(words[at + 1 + bit / Long.SIZE] >>> bit, Math.min(perWrite, count - i) * bits());
        }
    }

    /** A value outside its range fails the reader, so a game is never shown one. */
    void read(long[] words, int base, BitReader in) {
        long first = readWord(in, capacity == 0 ? wordMax : capacity);
        words[base + offset] = first;
        long allBits = 0;
        for (int i = 0; capacity > 0 && i < first; i++) {
            long element = readWord(in, wordMax);
            setElement(words, base, i, element);
            allBits |= element;
        }
        if (field instanceof Field.Text
                && allBits > ASCII_MAX
                && text(words, base).getBytes(UTF_8).length > capacity) {
            words[base + offset] = 0;
            in.fail();
        }
    }

    /** Writes the value that the field starts with. */
    void writeInitial(BitWriter out) {
        if (list != null) {
            list.writeCount(0, out);
        } else {
            out.bits(initialWord, capacity == 0 ? bits() : FieldLayout.bitsFor(capacity));
        }
    }

    /** Reads past a value, and checks only its lengths. */
    void skip(BitReader in) {
        if (list == null) {
            in.skip(capacity == 0 ? bits() : (int) readWord(in, capacity) * bits());
            return;
        }
        int count = list.readCount(in);
        FieldLayout columns = list.columns;
        if (columns == null) {
            in.skip(count * Byte.SIZE);
            return;
        }
        for (int row = 0; row < count && !in.failed(); row++) {
            for (int index = 0; index < columns.fieldCount(); index++) {
                columns.slot(index).skip(in);
            }
        }
    }

    static long readWord(BitReader in, long max) {
        long word = in.bits(FieldLayout.bitsFor(max));
        if (word > max) {
            in.fail();
        }
        return Math.min(word, max);
    }

    long whole(long[] words, int base) {
        return words[base + offset] + ((Field.Whole) field).min();
    }

    double real(long[] words, int base) {
        var real = (Field.Real) field;
        return Math.min(real.max(), real.min() + words[base + offset] * real.step());
    }

    boolean flag(long[] words, int base) {
        return words[base + offset] != 0;
    }

    double angle(long[] words, int base) {
        return words[base + offset] * Kinematics.TURN / (wordMax + 1);
    }

    int length(long[] words, int base) {
        return (int) words[base + offset];
    }

    String text(long[] words, int base) {
        byte[] utf8 = new byte[length(words, base)];
        for (int i = 0; i < utf8.length; i++) {
            utf8[i] = (byte) element(words, base, i);
        }
        return new String(utf8, UTF_8);
    }

    int wholeAt(long[] words, int base, int position) {
        Objects.checkIndex(position, length(words, base));
        return (int) (element(words, base, position) + ((Field.Wholes) field).min());
    }

    boolean setWhole(long[] words, int base, long value) {
        var own = (Field.Whole) field;
        if (value < own.min() || value > own.max()) {
            throw outside(value, own.min(), own.max());
        }
        return setWord(words, base, value - own.min());
    }

    boolean setReal(long[] words, int base, double value) {
        var own = (Field.Real) field;
        double nearest = Math.max(own.min(), Math.min(own.max(), value));
        if (!(Math.abs(value - nearest) <= toleranceAt(nearest, own))) {
            throw outside(value, own.min(), own.max());
        }
        return setWord(words, base, Math.round((nearest - own.min()) / own.step()));
    }

    boolean setAngle(long[] words, int base, double radians) {
        if (!Double.isFinite(radians)) {
            throw new IllegalArgumentException("'" + field.name() + "' cannot be " + radians);
        }
        return setWord(words, base, Math.round(radians % Kinematics.TURN / Kinematics.TURN * (wordMax + 1)) & wordMax);
    }

    /** Clears what a longer text leaves behind, so that equal texts have equal words. */
    boolean setText(long[] words, int base, String value) {
        byte[] utf8 = value.getBytes(UTF_8);
        requireRoom(field, utf8.length, capacity, "bytes");
        boolean hasChanged = false;
        for (int i = 0; i < Math.max(utf8.length, length(words, base)); i++) {
            hasChanged |= setElement(words, base, i, i < utf8.length ? Byte.toUnsignedLong(utf8[i]) : 0);
        }
        return setWord(words, base, utf8.length) || hasChanged;
    }

    boolean setWholes(long[] words, int base, int[] values) {
        requireRoom(field, values.length, capacity, "numbers");
        for (int value : values) {
            elementOf(value);
        }
        boolean hasChanged = false;
        for (int i = 0; i < values.length; i++) {
            hasChanged |= setElement(words, base, i, elementOf(values[i]));
        }
        return setWord(words, base, values.length) || hasChanged;
    }

    void append(long[] words, int base, int value) {
        int count = length(words, base) + 1;
        requireRoom(field, count, capacity, "numbers");
        setElement(words, base, count - 1, elementOf(value));
        setWord(words, base, count);
    }

    /** Both sets of values start at 0. */
    boolean setFrom(long[] words, long[] source) {
        return setFrom(words, source, 0);
    }

    /** The source has the same field {@code shift} words further on. */
    boolean setFrom(long[] words, long[] source, int shift) {
        boolean hasChanged = false;
        for (int i = 0; capacity > 0 && i < source[shift + offset]; i++) {
            hasChanged |= setElement(words, 0, i, element(source, shift, i));
        }
        return setWord(words, 0, source[shift + offset]) || hasChanged;
    }

    boolean setWord(long[] words, int base, long word) {
        boolean differs = words[base + offset] != word;
        words[base + offset] = word;
        return differs;
    }

    static void requireRoom(Field field, int count, int countMax, String unit) {
        if (count > countMax) {
            throw new IllegalArgumentException(
                    "'" + field.name() + "' holds at most " + countMax + " " + unit + ", not " + count);
        }
    }

    /** The bits that each element is stored in: a power of two, so that no element straddles two words. */
    private int strideBits() {
        return Integer.highestOneBit(2 * Math.max(1, bits()) - 1);
    }

    private long element(long[] words, int base, int position) {
        int bit = position * strideBits();
        return words[base + offset + 1 + bit / Long.SIZE] >>> bit & (1L << strideBits()) - 1;
    }

    private boolean setElement(long[] words, int base, int position, long value) {
        int bit = position * strideBits();
        long difference = element(words, base, position) ^ value;
        words[base + offset + 1 + bit / Long.SIZE] ^= difference << bit;
        return difference != 0;
    }

    private long elementOf(int value) {
        var own = (Field.Wholes) field;
        if (value < own.min() || value > own.max()) {
            throw outside(value, own.min(), own.max());
        }
        return (long) value - own.min();
    }

    /**
     * How far past a limit a value may be, and still count as that limit. Arithmetic that should end at a limit near zero
     * has the error of its larger operands, so the size of the whole range counts too, up to half a step.
     */
    private static double toleranceAt(double limit, Field.Real field) {
        double largest = Math.max(Math.abs(field.min()), Math.abs(field.max()));
        return Math.max(FLOAT_ERROR * Math.abs(limit), Math.min(FLOAT_ERROR * largest, field.step() / 2));
    }

    private IllegalArgumentException outside(Number value, Number min, Number max) {
        return new IllegalArgumentException("'" + field.name() + "' is from " + min + " to " + max + ", not " + value);
    }
}
