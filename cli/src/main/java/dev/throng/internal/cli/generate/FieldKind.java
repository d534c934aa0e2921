package dev.throng.internal.cli.generate;

/** The kinds of field, in the order of the C client's {@code THRONG_FIELD_*} numbers. */
enum FieldKind {
    WHOLE,
    REAL,
    FLAG,
    ANGLE,
    TEXT,
    LIST,
    BYTES,
    ROWS
}
