package dev.throng.internal.cli.generate;

import java.util.ArrayList;
import java.util.List;

/**
 * Something that generated code needs of a server's schema, as the arguments of {@code throng_require}.
 *
 * @param field empty if only the declaration is required
 * @param column empty unless a column is required
 * @param kind of the last one named, and meaningless if that is the declaration
 */
record Requirement(Section section, String declaration, String field, String column, FieldKind kind) {
    /** A field's requirement covers its declaration, and a request's covers its reply. */
    static List<Requirement> of(Declaration declaration) {
        Section section = declaration.section();
        List<Requirement> all = new ArrayList<>();
        if (declaration.fields().isEmpty() && section != Section.INPUT && section != Section.REPLIES) {
            all.add(new Requirement(section, declaration.name(), "", "", FieldKind.WHOLE));
        }
        for (FieldModel field : declaration.fields()) {
            all.add(new Requirement(section, declaration.name(), field.name(), "", field.kind()));
            for (FieldModel column : field.columns()) {
                all.add(new Requirement(section, declaration.name(), field.name(), column.name(), column.kind()));
            }
        }
        return all;
    }

    static List<Requirement> of(GameModel game) {
        return game.declarations().stream().flatMap(each -> of(each).stream()).toList();
    }
}
