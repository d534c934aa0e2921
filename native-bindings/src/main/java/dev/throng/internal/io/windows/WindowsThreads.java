package dev.throng.internal.io.windows;

import static dev.throng.internal.io.windows.WindowsAbi.ALL_PROCESSOR_GROUPS;

import dev.throng.internal.io.windows.WindowsAbi.GROUP_AFFINITY;
import dev.throng.internal.memory.NativeArena;
import dev.throng.internal.memory.RawMemory;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Pins threads. Processors are numbered across their groups, each of which holds at most 64. */
public final class WindowsThreads {
    private WindowsThreads() {}

    public static List<Integer> allowedProcessors() {
        try (var arena = new NativeArena()) {
            long affinity = arena.allocateRaw(GROUP_AFFINITY.SIZE);
            return Kernel32.GetThreadGroupAffinity(affinity)
                    ? allowedProcessors(
                            RawMemory.getUnsignedShort(affinity + GROUP_AFFINITY.Group),
                            RawMemory.getLong(affinity + GROUP_AFFINITY.Mask),
                            Kernel32::GetActiveProcessorCount)
                    : List.of();
        }
    }

    /** A thread that has the whole of its group can move to any group. A narrower mask is its operator's limit. */
    static List<Integer> allowedProcessors(int group, long mask, IntUnaryOperator groupSizes) {
        if (Long.bitCount(mask) >= groupSizes.applyAsInt(group)) {
            return IntStream.range(0, groupSizes.applyAsInt(ALL_PROCESSOR_GROUPS))
                    .boxed()
                    .toList();
        }
        int first = IntStream.range(0, group).map(groupSizes).sum();
        return BitSet.valueOf(new long[] {mask}).stream()
                .mapToObj(bit -> first + bit)
                .toList();
    }

    public static boolean tryPin(int processor) {
        int index = processor;
        for (int group = 0; ; group++) {
            int groupSize = Kernel32.GetActiveProcessorCount(group);
            if (index < groupSize) {
                return tryPin(group, index);
            }
            if (groupSize == 0) {
                return false;
            }
            index -= groupSize;
        }
    }

    private static boolean tryPin(int group, int index) {
        try (var arena = new NativeArena()) {
            long affinity = arena.allocateRaw(GROUP_AFFINITY.SIZE);
            RawMemory.putLong(affinity + GROUP_AFFINITY.Mask, 1L << index);
            RawMemory.putShort(affinity + GROUP_AFFINITY.Group, group);
            return Kernel32.SetThreadGroupAffinity(affinity);
        }
    }
}
