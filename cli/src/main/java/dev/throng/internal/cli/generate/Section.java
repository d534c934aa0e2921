package dev.throng.internal.cli.generate;

/** The parts of a schema, in the order of the C client's {@code THRONG_SECTION_*} numbers. */
enum Section {
    TYPES,
    INPUT,
    EVENTS,
    REQUESTS,
    REPLIES
}
