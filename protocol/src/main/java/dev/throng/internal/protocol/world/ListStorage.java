package dev.throng.internal.protocol.world;

import java.util.Arrays;
import java.util.Objects;

/**
 * Keeps the {@linkplain ListLayout lists} of a {@link FieldValues} at the end of its array of words, one after another.
 * So a list takes memory only as it grows, and values with no list pay nothing. Each method takes a field's index.
 *
 * <pre>
 * header = the count, the words that are reserved for the rows, and a bit for each page that may have changed
 * </pre>
 */
public final class ListStorage {
    static final int HEADER_WORDS = 3;

    private static final int COUNT = 0;
    private static final int RESERVED = 1;
    private static final int CHANGED_PAGES = 2;

    private ListStorage() {}

    public static int count(FieldValues values, int index) {
        return (int) values.words[headerOf(values, index) + COUNT];
    }

    /** The array that has the rows, until any list of the values grows. */
    public static long[] words(FieldValues values) {
        return values.words;
    }

    /** Where the first row starts, until any list of the values grows. */
    public static int start(FieldValues values, int index) {
        int start = values.layout.wordCount;
        for (int list : values.layout.lists) {
            start += list < index ? (int) values.words[headerOf(values, list) + RESERVED] : 0;
        }
        return start;
    }

    /** The memory that all the lists of the values have taken. */
    public static int reservedBytes(FieldValues values) {
        return (end(values) - values.layout.wordCount) * Long.BYTES;
    }

    /** Returns a bit for each page that may have changed since the last call. */
    public static long takeChangedPages(FieldValues values, int index) {
        int at = headerOf(values, index) + CHANGED_PAGES;
        long pages = values.words[at];
        values.words[at] = 0;
        return pages;
    }

    /** New rows have their initial values. */
    public static void resize(FieldValues values, int index, int count) {
        int formerCount = count(values, index);
        if (count == formerCount) {
            return;
        }
        ListLayout list = values.layout.list(index);
        reserve(values, index, list.rowCount(count) * list.rowWords);
        int start = start(values, index);
        for (int row = list.rowCount(formerCount); row < list.rowCount(count); row++) {
            list.initializeRow(values.words, start + row * list.rowWords);
        }
        list.padLastRow(values.words, start, count);
        values.words[headerOf(values, index) + COUNT] = count;
        int firstRow = Math.max(0, list.rowCount(Math.min(count, formerCount)) - 1);
        onRowsChanged(values, index, firstRow, list.rowCount(Math.max(count, formerCount)) - 1);
    }

    /** How many words the values use, with all their lists. */
    static int end(FieldValues values) {
        return start(values, values.layout.fieldCount());
    }

    /** Empties every list, without reading a header. */
    static void initialize(FieldValues values) {
        for (int list : values.layout.lists) {
            Arrays.fill(values.words, headerOf(values, list), headerOf(values, list) + HEADER_WORDS, 0);
        }
    }

    static void onRowsChanged(FieldValues values, int index, int firstRow, int lastRow) {
        int pageRows = values.layout.list(index).pageRows;
        long pages = (-1L << (firstRow / pageRows)) & (-1L >>> (Long.SIZE - 1 - lastRow / pageRows));
        values.words[headerOf(values, index) + CHANGED_PAGES] |= pages;
        values.onChanged(index);
    }

    static void removeRow(FieldValues values, int index, int row) {
        int count = count(values, index);
        int rowWords = values.layout.list(index).rowWords;
        int at = start(values, index) + Objects.checkIndex(row, count) * rowWords;
        System.arraycopy(values.words, at + rowWords, values.words, at, (count - 1 - row) * rowWords);
        resize(values, index, count - 1);
        onRowsChanged(values, index, row, count - 1);
    }

    static byte[] bytes(FieldValues values, int index) {
        byte[] bytes = new byte[count(values, index)];
        int start = start(values, index);
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) (values.words[start + i / Long.BYTES] >>> (i * Byte.SIZE));
        }
        return bytes;
    }

    static void setBytes(FieldValues values, int index, byte[] bytes) {
        resize(values, index, bytes.length);
        int rowWords = values.layout.list(index).rowWords;
        int start = start(values, index);
        for (int word = 0; word * Long.BYTES < bytes.length; word++) {
            long next = 0;
            for (int i = word * Long.BYTES; i < Math.min(bytes.length, (word + 1) * Long.BYTES); i++) {
                next |= Byte.toUnsignedLong(bytes[i]) << (i * Byte.SIZE);
            }
            if (values.words[start + word] != next) {
                values.words[start + word] = next;
                onRowsChanged(values, index, word / rowWords, word / rowWords);
            }
        }
    }

    /** Copies the rows that differ, from values of the same layout. */
    static void setFrom(FieldValues values, int index, FieldValues source) {
        setFrom(values, index, source, index);
    }

    /** Copies the rows that differ, from values that have the same field at {@code sourceIndex}. */
    static void setFrom(FieldValues values, int index, FieldValues source, int sourceIndex) {
        ListLayout list = values.layout.list(index);
        resize(values, index, count(source, sourceIndex));
        int from = start(source, sourceIndex);
        int to = start(values, index);
        for (int row = 0; row < list.rowCount(count(source, sourceIndex)); row++) {
            if (!Arrays.equals(source.words, from, from + list.rowWords, values.words, to, to + list.rowWords)) {
                System.arraycopy(source.words, from, values.words, to, list.rowWords);
                onRowsChanged(values, index, row, row);
            }
            from += list.rowWords;
            to += list.rowWords;
        }
    }

    static void write(FieldValues values, int index, BitWriter out) {
        ListLayout list = values.layout.list(index);
        int count = count(values, index);
        int start = start(values, index);
        list.writeCount(count, out);
        for (int row = 0; row < list.rowCount(count); row++) {
            list.writeRow(values.words, start + row * list.rowWords, row, count, out);
        }
    }

    static void read(FieldValues values, int index, BitReader in) {
        ListLayout list = values.layout.list(index);
        int count = list.readCount(in);
        resize(values, index, count);
        for (int row = 0; row < list.rowCount(count) && !in.failed(); row++) {
            readRow(values, index, row, in);
        }
    }

    static void readRow(FieldValues values, int index, int row, BitReader in) {
        ListLayout list = values.layout.list(index);
        list.readRow(values.words, start(values, index) + row * list.rowWords, row, count(values, index), in);
        onRowsChanged(values, index, row, row);
    }

    private static void reserve(FieldValues values, int index, int wordCount) {
        int reserved = (int) values.words[headerOf(values, index) + RESERVED];
        if (wordCount <= reserved) {
            return;
        }
        ListLayout list = values.layout.list(index);
        int added = Math.clamp(2L * reserved, wordCount, list.rowCount(list.countMax) * list.rowWords) - reserved;
        int next = start(values, index) + reserved;
        int end = end(values);
        if (end + added > values.words.length) {
            values.words = Arrays.copyOf(values.words, end + added);
        }
        System.arraycopy(values.words, next, values.words, next + added, end - next);
        values.words[headerOf(values, index) + RESERVED] += added;
    }

    private static int headerOf(FieldValues values, int index) {
        return values.layout.slot(index).offset();
    }
}
