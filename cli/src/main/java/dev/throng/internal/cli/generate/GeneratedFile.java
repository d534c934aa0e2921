package dev.throng.internal.cli.generate;

/**
 * A file that a writer has made.
 *
 * @param name with no folder
 * @param text starts with a line that holds {@link GameModel#notice}
 */
record GeneratedFile(String name, String text) {
    GeneratedFile {
        if (!isMarked(text)) {
            throw new IllegalArgumentException(name + " lacks the notice, so it could never be written again");
        }
    }

    /** Whether the start of a file shows that the command wrote it. */
    static boolean isMarked(String start) {
        return start.lines().findFirst().orElse("").contains(GameModel.MARK);
    }
}
