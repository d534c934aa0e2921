package dev.throng.internal.cli.generate;

import java.util.List;

/**
 * An entity type, the input, an event, a request or a reply.
 *
 * @param name as in the schema, so it needs no escape in a string or a comment. The input's is empty, and a reply has
 *     its request's.
 * @param fields those that a client may be sent
 * @param description one line for a comment, which is plain ASCII and safe in XML too
 */
record Declaration(Section section, String name, List<FieldModel> fields, String description) {
    Declaration {
        fields = List.copyOf(fields);
    }

    /**
     * The words of its class, such as RunnerEntity, PlayerInput, StruckEvent, BrowseRequest or BrowseReply. The last
     * word keeps it apart from the classes of the engine and of the game.
     */
    Words classWords() {
        return switch (section) {
            case TYPES -> nameWords().plus("entity");
            case INPUT -> Words.of("player input");
            case EVENTS -> nameWords().plus("event");
            case REQUESTS -> nameWords().plus("request");
            case REPLIES -> nameWords().plus("reply");
        };
    }

    /** The words of the class of a field's rows, such as HeroBagRow or BrowseReplyLotsRow. */
    Words rowClassWords(FieldModel rows) {
        return (section == Section.TYPES ? nameWords() : classWords())
                .plus(rows.name())
                .plus("row");
    }

    /** Tells this declaration from every other in a {@link NameScope}. */
    String origin() {
        return section + "/" + name;
    }

    /** Tells this field from every other in a {@link NameScope}. */
    String origin(FieldModel field) {
        return origin() + "/" + field.name();
    }

    /** A name such as "-" has no words, and its class must not be a bare Entity or Event. */
    private Words nameWords() {
        return Words.of(Words.of(name).snake());
    }

    List<FieldModel> rowFields() {
        return fields.stream().filter(field -> field.kind() == FieldKind.ROWS).toList();
    }
}
