package dev.throng.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;

/** The code blocks of docs/start/tutorial.md. */
final class Tutorial {
    /** The search path that the tutorial assumes, which has the launcher on it. */
    static final String PATH = Product.ROOT + ":" + System.getenv("PATH");

    private Tutorial() {}

    /** The one block that contains this text. */
    static String blockWith(String text) throws IOException {
        List<String> blocks = Product.codeBlocks("docs/start/tutorial.md").stream()
                .filter(block -> block.contains(text))
                .toList();
        assertThat(blocks).as("the tutorial's blocks with '%s'", text).hasSize(1);
        return blocks.getFirst();
    }
}
