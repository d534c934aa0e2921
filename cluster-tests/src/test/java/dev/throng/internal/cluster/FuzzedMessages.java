package dev.throng.internal.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** What the fuzz targets for the messages between servers share. */
public final class FuzzedMessages {
    private FuzzedMessages() {}

    /** Adds valid messages to the corpus in the working directory. */
    public static void writeSeeds(List<byte[]> messages) throws IOException {
        for (int i = 0; i < messages.size(); i++) {
            Files.write(Path.of("corpus", "seed-" + i), messages.get(i));
        }
    }

    /** A message is written as it came, but for its first byte, which the readers skip, and the padding in its last. */
    public static void checkRoundTrip(byte[] input, byte[] written) {
        assertThat(written.length).isLessThanOrEqualTo(input.length);
        assertThat(Arrays.copyOfRange(written, 1, written.length - 1))
                .isEqualTo(Arrays.copyOfRange(input, 1, written.length - 1));
    }
}
