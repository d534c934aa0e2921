package dev.throng.internal.server.shared.frame;

import static dev.throng.internal.server.shared.frame.EntityRecords.NEVER;

import dev.throng.internal.protocol.world.BitWriter;
import dev.throng.internal.protocol.world.FieldLayout;
import dev.throng.internal.protocol.world.FieldValues;
import dev.throng.internal.protocol.world.ListDelta;
import dev.throng.internal.protocol.world.ListLayout;
import dev.throng.internal.protocol.world.ListStorage;
import dev.throng.internal.protocol.world.RecordFormat;

/**
 * Reads the lists of entities' records. A list lies outside its record, in blocks that later records share. So a move
 * copies none of it, and a changed row copies one page and the directory.
 *
 * <pre>
 * in the record  the directory's address, or -1 if there is none yet, and the last tick at which the list changed
 * directory      the count, and for each page  its address, and the last tick at which any of its rows changed
 * page           for each row  the tick at which it was added or last changed, and its words
 * </pre>
 */
public final class ListRecords {
    // The words of a reference to a directory or a page.
    public static final int ADDRESS = 0;
    public static final int TICK = 1;
    public static final int REFERENCE_WORDS = 2;

    private ListRecords() {}

    /** The address of the record's reference to its first list, its second, and so on. */
    public static int referenceOf(EntityRecords records, long tag, int ordinal) {
        return records.partsOf(tag) + records.layout(tag).lists + ordinal * REFERENCE_WORDS;
    }

    /** The address of a directory's reference to a page. */
    public static int pageReference(int directory, int page) {
        return directory + 1 + page * REFERENCE_WORDS;
    }

    public static int countOf(long[] words, int directory) {
        return directory < 0 ? 0 : (int) words[directory];
    }

    /** The last tick at which a list changed that the format's reader sees. */
    public static long changedTick(EntityRecords records, long tag, RecordFormat format) {
        long tick = NEVER;
        for (int ordinal : format.lists) {
            tick = Math.max(tick, tickSeen(records, tag, ordinal, format));
        }
        return tick;
    }

    /**
     * Writes a {@link ListDelta} since a tick, or a whole one since {@link EntityRecords#NEVER}. Gives up, and returns
     * false, once the writer holds more than {@code bytesMax}.
     */
    public static boolean tryWriteDelta(
            EntityRecords records, long tag, RecordFormat format, long baseTick, int bytesMax, BitWriter out) {
        FieldLayout layout = records.layout(tag).kind.layout();
        out.flag(baseTick == NEVER);
        for (int ordinal : format.lists) {
            if (out.flag(tickSeen(records, tag, ordinal, format) > baseTick)) {
                int directory = (int) records.words[referenceOf(records, tag, ordinal) + ADDRESS];
                writeRows(records.words, directory, layout.list(layout.indexOfList(ordinal)), baseTick, bytesMax, out);
            }
        }
        return out.lengthBytes() <= bytesMax;
    }

    /** Copies one list into values of the record's layout. */
    static void read(EntityRecords records, long tag, int index, FieldValues values) {
        long[] words = records.words;
        ListLayout list = values.layout().list(index);
        int directory = (int) words[referenceOf(records, tag, values.layout().listCount(index)) + ADDRESS];
        int count = countOf(words, directory);
        ListStorage.resize(values, index, count);
        int start = ListStorage.start(values, index);
        for (int row = 0; row < list.rowCount(count); row++) {
            int page = (int) words[pageReference(directory, row / list.pageRows) + ADDRESS];
            int at = page + row % list.pageRows * (1 + list.rowWords);
            System.arraycopy(words, at + 1, ListStorage.words(values), start + row * list.rowWords, list.rowWords);
        }
    }

    /** To those outside a group, its lists have never changed. */
    private static long tickSeen(EntityRecords records, long tag, int ordinal, RecordFormat format) {
        boolean isHidden = records.layout(tag).kind.layout().indexOfList(ordinal) >= format.seenCount;
        return isHidden ? NEVER : records.words[referenceOf(records, tag, ordinal) + TICK];
    }

    private static void writeRows(
            long[] words, int directory, ListLayout list, long baseTick, int bytesMax, BitWriter out) {
        int count = countOf(words, directory);
        list.writeCount(count, out);
        int nextRow = 0;
        for (int page = 0; page < list.pageCount(count) && out.lengthBytes() <= bytesMax; page++) {
            if (words[pageReference(directory, page) + TICK] <= baseTick) {
                continue;
            }
            int at = (int) words[pageReference(directory, page) + ADDRESS];
            int endRow = Math.min(list.rowCount(count), (page + 1) * list.pageRows);
            for (int row = page * list.pageRows; row < endRow; row++, at += 1 + list.rowWords) {
                if (baseTick == NEVER ? !list.isInitialRow(words, at + 1) : words[at] > baseTick) {
                    list.writeRow(words, at + 1, row, count, out.bits(1, 1).golomb((long) row - nextRow, 0));
                    nextRow = row + 1;
                }
            }
        }
        out.flag(false);
    }
}
