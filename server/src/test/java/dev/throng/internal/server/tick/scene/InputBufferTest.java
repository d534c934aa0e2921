package dev.throng.internal.server.tick.scene;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.internal.protocol.world.BitReader;
import dev.throng.internal.protocol.world.BitWriter;
import dev.throng.internal.protocol.world.FieldLayout;
import dev.throng.internal.protocol.world.FieldMapping;
import dev.throng.internal.protocol.world.FieldValues;
import dev.throng.internal.server.shared.CatchUpWindow;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A player sends input n just before tick n is due, while different parts of the server stall. */
class InputBufferTest {
    private static final FieldLayout NO_FIELDS = new FieldLayout("input", List.of());
    private static final int CALM_TICKS = 10;

    private final CatchUpWindow window = new CatchUpWindow();
    private InputAllowance allowance;
    private InputBuffer buffer;
    private long tickNs;
    private long readCount;
    private long appliedCount;

    @ParameterizedTest
    @CsvSource({"20, 60", "20, 200", "60, 200", "128, 400"})
    void aStalledTickThreadAppliesTheWholeBacklogAtItsFirstTick(int tickRate, int stallMs) {
        start(tickRate);
        long resumed = CALM_TICKS + 1 + MILLISECONDS.toNanos(stallMs) / tickNs;
        readUpTo(resumed);
        tick(CALM_TICKS + 1, resumed);

        assertThat(appliedCount).isEqualTo(resumed);
    }

    /** The ticks catch up before the I/O thread has read anything. */
    @ParameterizedTest
    @ValueSource(ints = {20, 60})
    void aPausedProcessHasNoBacklogATickLater(int tickRate) {
        start(tickRate);
        long resumed = CALM_TICKS + 1L + tickRate / 5;
        tick(CALM_TICKS + 1, resumed);
        for (long due = Math.max(CALM_TICKS + 2, resumed - 4); due <= resumed; due++) {
            tick(due, resumed);
        }
        readUpTo(resumed + 1);
        tick(resumed + 1, resumed + 1);

        assertThat(appliedCount).isEqualTo(resumed + 1);
    }

    @ParameterizedTest
    @CsvSource({"true, 15", "false, 11"})
    void aGapIsMadeUpAtOnceOnlyIfItWasAnIoThreadsStall(boolean isServers, long expectedCount) {
        start(20);
        for (long due = CALM_TICKS + 1; due < 15; due++) {
            tick(due, due);
        }
        if (isServers) {
            window.onStall(4 * tickNs, 15 * tickNs - 1);
        }
        readUpTo(15);
        tick(15, 15);

        assertThat(appliedCount).isEqualTo(expectedCount);
    }

    @Test
    void aLongStallLeavesNoBacklogAndEarnsOnlyHalfASecond() {
        start(20);
        readUpTo(70);
        tick(CALM_TICKS + 1, 70);

        assertThat(appliedCount).isEqualTo(CALM_TICKS + 10);
        assertThat(buffer.consumed()).isEqualTo(69);
    }

    @Test
    void aServerThatStaysLateTakesOneInputATick() {
        start(20);
        for (long count = 1; count <= 100; count++) {
            long due = CALM_TICKS + 4 * count;
            readUpTo(due + 5);
            tick(due, due + 5);
        }

        assertThat(appliedCount - CALM_TICKS).isBetween(100L, 110L);
    }

    private void start(int tickRate) {
        tickNs = SECONDS.toNanos(1) / tickRate;
        allowance = new InputAllowance(window, tickRate);
        buffer = new InputBuffer(new FieldMapping(NO_FIELDS, NO_FIELDS), tickRate);
        for (long due = 1; due <= CALM_TICKS; due++) {
            readUpTo(due);
            tick(due, due);
        }
        assertThat(appliedCount).isEqualTo(CALM_TICKS);
    }

    private void readUpTo(long number) {
        while (readCount < number) {
            BitWriter out = new BitWriter()
                    .golomb(++readCount, 12)
                    .golomb(0, 20)
                    .golomb(0, 0)
                    .signed(0, 5);
            buffer.read(new BitReader().reset(out.message()), new FieldValues(NO_FIELDS), 0, 0);
        }
    }

    private void tick(long dueTick, long nowTick) {
        allowance.startTick(dueTick * tickNs, nowTick * tickNs + MILLISECONDS.toNanos(1));
        buffer.startTick(allowance);
        while (buffer.poll() != null) {
            appliedCount++;
        }
    }
}
