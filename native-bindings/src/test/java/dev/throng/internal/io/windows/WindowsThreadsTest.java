package dev.throng.internal.io.windows;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class WindowsThreadsTest {
    private static int twoGroupsOf64(int group) {
        return group == WindowsAbi.ALL_PROCESSOR_GROUPS ? 128 : 64;
    }

    @Test
    void aThreadWithItsWholeGroupMayUseEveryGroup() {
        assertThat(WindowsThreads.allowedProcessors(1, -1L, WindowsThreadsTest::twoGroupsOf64))
                .hasSize(128);
    }

    @Test
    void aNarrowerMaskIsKeptAndNumberedAcrossGroups() {
        assertThat(WindowsThreads.allowedProcessors(1, 1L << 63 | 2, WindowsThreadsTest::twoGroupsOf64))
                .containsExactly(65, 127);
    }
}
