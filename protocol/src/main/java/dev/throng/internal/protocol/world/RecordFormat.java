package dev.throng.internal.protocol.world;

import dev.throng.internal.protocol.world.CompiledSchema.Kind;
import dev.throng.internal.protocol.world.SchemaMapping.KindMapping;
import java.util.stream.IntStream;

/** Which parts of one kind's records a reader expects on the wire, and in what order. Nobody changes its arrays. */
public final class RecordFormat {
    /** The kind's index in the reader's schema. */
    public final int kindIndex;

    /** The index in the record of each field that the reader expects, apart from lists. */
    public final int[] fields;

    /** The ordinal among the record's lists of each list that the reader expects. */
    public final int[] lists;

    /** To this reader, the record's fields from this index on have never changed. */
    public final int seenCount;

    private RecordFormat(int kindIndex, FieldLayout layout, int[] expected, int seenCount) {
        this.kindIndex = kindIndex;
        this.seenCount = seenCount;
        fields = IntStream.of(expected).filter(index -> !layout.isList(index)).toArray();
        lists = IntStream.of(expected)
                .filter(layout::isList)
                .map(index -> layout.listCount(index))
                .toArray();
    }

    /** Takes a mapping from the server's kind to the client's, which it extends. */
    static RecordFormat forClient(KindMapping mapping, int role) {
        Kind kind = mapping.from();
        boolean isOwned = WorldProtocol.isOwned(role);
        int[] expected = IntStream.range(0, mapping.to().visibleCount(isOwned))
                .map(mapping.fields()::fromIndex)
                .toArray();
        int seenCount = role == WorldProtocol.OTHERS ? kind.publicCount() : kind.visibleCount(isOwned);
        return new RecordFormat(mapping.to().index(), kind.layout(), expected, seenCount);
    }

    /** Another server gets every field, in this server's order. */
    public static RecordFormat forServer(Kind kind) {
        int count = kind.layout().fieldCount();
        return new RecordFormat(
                kind.index(), kind.layout(), IntStream.range(0, count).toArray(), count);
    }

    /** Whether a record has a place for lists. */
    public boolean hasLists() {
        return lists.length > 0;
    }
}
