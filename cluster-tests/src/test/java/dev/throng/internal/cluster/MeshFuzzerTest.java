package dev.throng.internal.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Keeps {@link MeshFuzzer} able to find things. */
@Tag("slow")
class MeshFuzzerTest {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theScriptSendsEveryKindOfMessageAndNoneIsRejected(boolean isMixed) {
        Set<Integer> kinds = new TreeSet<>();
        try (var scenario = new MeshScenario(isMixed)) {
            scenario.cluster.tap = message -> {
                kinds.add((int) message[0]);
                return message;
            };

            scenario.play();
            scenario.playWithoutEtcd();

            assertThat(kinds).containsExactly(0, 1, 2, 3, 4, 5, 6, 7, 8);
            assertThat(MeshScenario.gameOf(scenario.east).heard)
                    .contains("announcement", "crossing", "effect", "join of city", "join of city!", "tell");
            assertThat(scenario.east.node.view().map().revision())
                    .as("the map that came in a grant of grace")
                    .isEqualTo(scenario.west.node.view().map().revision());
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3})
    void randomDamageIsRejectedAndTheClusterRecovers(int seed) {
        var damage = new MessageDamage(ByteBuffer.wrap(MeshFuzzer.randomInput(seed)));

        assertThat(MeshFuzzer.check(seed % 2 == 0, damage)).isPositive();
    }
}
