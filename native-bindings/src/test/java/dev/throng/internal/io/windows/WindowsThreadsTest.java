package dev.throng.internal.io.windows;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;

class WindowsThreadsTest {
    private static final IntUnaryOperator TWO_GROUPS_OF_64 =
            group -> group == WindowsAbi.ALL_PROCESSOR_GROUPS ? 128 : 64;

    @Test
    void aThreadWithItsWholeGroupMayUseEveryGroup() {
        assertThat(WindowsThreads.allowedProcessors(1, -1L, TWO_GROUPS_OF_64)).hasSize(128);
    }

    @Test
    void aNarrowerMaskIsKeptAndNumberedAcrossGroups() {
        assertThat(WindowsThreads.allowedProcessors(1, 1L << 63 | 2, TWO_GROUPS_OF_64))
                .containsExactly(65, 127);
    }
}
