package dev.throng.internal.cli.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WindowNumberTest {
    @Test
    void eachOpenWindowHasItsOwnNameAndAClosedOnesNameIsUsedAgain(@TempDir Path folder) throws IOException {
        Path home = folder.resolve("home");
        WindowNumber first = WindowNumber.claim(home);
        try (first;
                WindowNumber second = WindowNumber.claim(home)) {
            assertThat(first.appendTo("you")).isEqualTo("you");
            assertThat(second.appendTo("you")).isEqualTo("you2");

            first.close();
            try (WindowNumber reopened = WindowNumber.claim(home);
                    WindowNumber third = WindowNumber.claim(home)) {
                assertThat(reopened.appendTo("you")).isEqualTo("you");
                assertThat(third.appendTo("you")).isEqualTo("you3");
            }
        }
    }
}
