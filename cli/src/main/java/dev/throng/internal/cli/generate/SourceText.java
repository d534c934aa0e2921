package dev.throng.internal.cli.generate;

import java.util.List;

/** Builds a source file line by line, with indentation. Lines end with a line feed on every platform. */
final class SourceText {
    private static final int WIDTH = 120;
    private static final int INDENTATION_WIDTH = 4;

    private final StringBuilder text = new StringBuilder();
    private final String indentation;
    private int depth;
    private int blockStart;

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

    /** Adds a blank line, unless one has just been added or a block has just begun. */
    SourceText paragraph() {
        boolean isAtStart =
                text.length() == blockStart || (text.length() > 1 && text.charAt(text.length() - 2) == '\n');
        return isAtStart ? this : blank();
    }

    /** Adds items with commas between them: on one line if that is short enough, and otherwise on a line each. */
    SourceText list(String before, List<String> items, String after) {
        String whole = before + String.join(", ", items) + after;
        if (items.isEmpty() || depth * INDENTATION_WIDTH + whole.length() <= WIDTH) {
            return line(whole);
        }
        return open(before).line(String.join(",\n", items)).close(after);
    }

    /** Indents the lines that follow, until {@link #close}. */
    SourceText indent() {
        depth++;
        blockStart = text.length();
        return this;
    }

    /** Adds a line, and indents those that follow. */
    SourceText open(String line) {
        return line(line).indent();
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
