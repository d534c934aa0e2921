package dev.throng.internal.protocol.world;

import java.util.stream.IntStream;

/**
 * Matches the fields of two layouts. Fields match if they have the same name, kind and range, so that a value has the
 * same bits in both. It is immutable.
 */
public final class FieldMapping {
    public static final int ABSENT = -1;

    public final FieldLayout from;
    public final FieldLayout to;

    private final int[] toIndexes;
    private final int[] fromIndexes;

    public FieldMapping(FieldLayout from, FieldLayout to) {
        this.from = from;
        this.to = to;
        toIndexes = matches(from, to);
        fromIndexes = matches(to, from);
    }

    /** Where a field of {@link #from} is in {@link #to}, or {@link #ABSENT}. */
    public int toIndex(int fromIndex) {
        return toIndexes[fromIndex];
    }

    /** Where a field of {@link #to} is in {@link #from}, or {@link #ABSENT}. */
    public int fromIndex(int toIndex) {
        return fromIndexes[toIndex];
    }

    /** Copies the fields that both layouts have, and tells the target of each that changes. Its others are left alone. */
    public void copy(FieldValues source, FieldValues target) {
        for (int index = 0; index < toIndexes.length; index++) {
            copyField(index, source, target);
        }
    }

    /** Does what {@link #copy} does, for one field of {@link #from}. */
    public void copyField(int fromIndex, FieldValues source, FieldValues target) {
        int toIndex = toIndexes[fromIndex];
        if (toIndex == ABSENT) {
            return;
        }
        if (to.isList(toIndex)) {
            ListStorage.setFrom(target, toIndex, source, fromIndex);
            return;
        }
        FieldSlot slot = to.slot(toIndex);
        if (slot.setFrom(target.words, source.words, from.slot(fromIndex).offset() - slot.offset())) {
            target.onChanged(toIndex);
        }
    }

    /** Reads all the values of {@link #from} into a target of {@link #to}. Its other fields are left alone. */
    public void readAll(BitReader in, FieldValues target) {
        for (int index = 0; index < toIndexes.length; index++) {
            read(index, in, target);
        }
    }

    /** Reads one field of {@link #from} into a target of {@link #to}, or steps over it if that has no such field. */
    public void read(int fromIndex, BitReader in, FieldValues target) {
        if (toIndexes[fromIndex] == ABSENT) {
            from.slot(fromIndex).skip(in);
        } else {
            target.read(toIndexes[fromIndex], in);
        }
    }

    /** Writes a source of {@link #from} as all the values of {@link #to}. A field that it lacks has its initial value. */
    public void writeAll(FieldValues source, BitWriter out) {
        for (int index = 0; index < fromIndexes.length; index++) {
            if (fromIndexes[index] == ABSENT) {
                to.slot(index).writeInitial(out);
            } else {
                source.write(fromIndexes[index], out);
            }
        }
    }

    private static int[] matches(FieldLayout fields, FieldLayout others) {
        return IntStream.range(0, fields.fieldCount())
                .mapToObj(index -> fields.slot(index).field())
                .mapToInt(field -> {
                    int index = others.find(field);
                    return index >= 0 && others.slot(index).field().equals(field) ? index : ABSENT;
                })
                .toArray();
    }
}
