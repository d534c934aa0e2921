package dev.throng.internal.protocol.world;

/**
 * What has changed in an entity's lists since some tick, as absolute values. So it also applies to the lists of any later
 * tick. A <em>whole</em> delta first empties every list, and leaves out the rows that have their initial values.
 *
 * <pre>
 * delta = whole(1), and for each list  [count  rows]
 * rows  = for each  1(1)  rows skipped(g 0)  row,  and then 0(1)
 * </pre>
 */
public final class ListDelta {
    /** The limit on the values of all of one entity's lists. */
    public static final int LISTS_BYTES_MAX = 128 * 1024;

    /** A row's values count as at least eight bits, and its place takes two on average. */
    public static final int BYTES_MAX = LISTS_BYTES_MAX * 3 / 2;

    /** A delta of up to this length always goes in one record. */
    public static final int SHORT_BYTES_MAX = 256;

    private ListDelta() {}

    public static boolean isWhole(byte[] delta) {
        return (delta[0] & 1) != 0;
    }

    /** Applies a delta of the lists among the first {@code fieldCount} fields. A malformed one fails the reader. */
    public static void apply(BitReader in, FieldValues values, int fieldCount) {
        FieldLayout layout = values.layout;
        boolean isWhole = in.flag();
        for (int index : layout.lists) {
            if (isWhole) {
                ListStorage.resize(values, index, 0);
            }
            if (index < fieldCount && in.flag()) {
                applyList(in, values, index);
            }
        }
    }

    /** Applies a delta of all the lists of the layout that the mapping is from. Those that the values lack are skipped. */
    public static void apply(BitReader in, FieldMapping mapping, FieldValues values) {
        boolean isWhole = in.flag();
        for (int fromIndex : mapping.from.lists) {
            int index = mapping.toIndex(fromIndex);
            if (isWhole && index != FieldMapping.ABSENT) {
                ListStorage.resize(values, index, 0);
            }
            if (!in.flag()) {
                continue;
            }
            if (index == FieldMapping.ABSENT) {
                skipList(in, mapping.from.list(fromIndex));
            } else {
                applyList(in, values, index);
            }
        }
    }

    /** Reads past a delta, and fails the reader if {@link #apply} would. */
    public static void skip(BitReader in, FieldLayout layout, int fieldCount) {
        in.flag();
        for (int index : layout.lists) {
            if (index < fieldCount && in.flag()) {
                skipList(in, layout.list(index));
            }
        }
    }

    private static void applyList(BitReader in, FieldValues values, int index) {
        int count = values.layout.list(index).readCount(in);
        int rowCount = values.layout.list(index).rowCount(count);
        ListStorage.resize(values, index, count);
        for (int row = nextRow(in, -1, rowCount); row >= 0; row = nextRow(in, row, rowCount)) {
            ListStorage.readRow(values, index, row, in);
        }
    }

    private static void skipList(BitReader in, ListLayout list) {
        int count = list.readCount(in);
        int rowCount = list.rowCount(count);
        long[] discarded = new long[list.rowWords];
        for (int row = nextRow(in, -1, rowCount); row >= 0; row = nextRow(in, row, rowCount)) {
            list.readRow(discarded, 0, row, count, in);
        }
    }

    /** Returns -1 after the last row. */
    private static int nextRow(BitReader in, int formerRow, int rowCount) {
        int row = in.flag() ? formerRow + 1 + in.below(rowCount - formerRow - 1, 0) : -1;
        return in.failed() ? -1 : row;
    }
}
