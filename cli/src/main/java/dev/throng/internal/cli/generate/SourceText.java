package dev.throng.internal.cli.generate;

/** Builds a source file line by line, with indentation. Lines end with a line feed on every platform. */
final class SourceText {
    private final StringBuilder text = new StringBuilder();
    private final String indentation;
    private int depth;

    SourceText(String indentation) {
        this.indentation = indentation;
    }

    /** Adds each line of the text at the present depth. */
    SourceText line(String lines) {
        lines.lines()
                .forEach(line -> text.append(line.isEmpty() ? "" : indentation.repeat(depth) + line)
                        .append('\n'));
        return this;
    }

    SourceText blank() {
        text.append('\n');
        return this;
    }

    /** Adds a line, and indents those that follow. */
    SourceText open(String line) {
        line(line);
        depth++;
        return this;
    }

    /** Ends what {@link #open} began. */
    SourceText close() {
        depth--;
        return this;
    }

    /** Ends what {@link #open} began, with a line such as a closing brace. */
    SourceText close(String line) {
        return close().line(line);
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
