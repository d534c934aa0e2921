package dev.throng.internal.cluster.handoff;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeSet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SlotSetTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 64, 65, 300, 1 << 20})
    void aWalkFindsEachSlotInOrderWhileSlotsAreRemoved(int slotCount) {
        var random = new SplittableRandom(slotCount);
        var set = new SlotSet();
        var expected = new TreeSet<Integer>();
        for (int round = 0; round < 20; round++) {
            random.ints(100, 0, slotCount).peek(set::add).forEach(expected::add);
            random.ints(30, 0, 2 * slotCount)
                    .forEach(slot -> assertThat(set.remove(slot)).isEqualTo(expected.remove(slot)));
            List<Integer> present = List.copyOf(expected);

            List<Integer> walked = new ArrayList<>();
            for (int slot = set.first(); slot != SlotSet.END; slot = set.after(slot)) {
                walked.add(slot);
                if (random.nextBoolean()) {
                    assertThat(set.remove(slot)).isEqualTo(expected.remove(slot));
                }
            }

            assertThat(walked).isEqualTo(present);
        }
    }
}
