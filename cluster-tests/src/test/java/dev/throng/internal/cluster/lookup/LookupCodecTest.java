package dev.throng.internal.cluster.lookup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.internal.server.shared.transfer.InstanceRequest;
import dev.throng.internal.server.shared.transfer.PlayerPresence;
import dev.throng.internal.server.shared.transfer.WorldAddress;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LookupCodecTest {
    static List<LookupMessage> messages() {
        var request = new InstanceRequest(new WorldAddress("1", "cave", "2.3"), "Zoë", new byte[] {-1, 2}, true);
        return List.of(
                new LookupMessage.FindPlayer(1, Long.MIN_VALUE),
                new LookupMessage.PlayerReport(2, new PlayerPresence(true, -5), new LookupMessage.Departure(9, -6)),
                new LookupMessage.Tell(3, -1, List.of(new byte[0], new byte[] {-128, 127})),
                new LookupMessage.TellReceipt(4, 1000, true),
                new LookupMessage.FindInstance(5, request),
                new LookupMessage.ReserveInstance(6, request.existingOnly()),
                new LookupMessage.InstanceReport(7, -1, "2.3"));
    }

    @ParameterizedTest
    @MethodSource("messages")
    void aMessageIsReadWholeOrNotAtAll(LookupMessage message) {
        byte[] bytes = LookupCodec.write(message);

        assertThat(LookupCodec.read(bytes)).usingRecursiveComparison().isEqualTo(message);
        for (int length = 0; length < bytes.length; length++) {
            assertThat(LookupCodec.read(Arrays.copyOf(bytes, length))).isNull();
        }
    }
}
