package dev.throng.internal.cluster.lookup;

import dev.throng.internal.cluster.FuzzedMessages;
import java.io.IOException;

/** For Jazzer: the messages by which servers find players and instances. */
public final class LookupFuzzer {
    private LookupFuzzer() {}

    public static void fuzzerInitialize() throws IOException {
        FuzzedMessages.writeSeeds(
                LookupCodecTest.messages().stream().map(LookupCodec::write).toList());
    }

    public static void fuzzerTestOneInput(byte[] input) {
        LookupMessage message = LookupCodec.read(input);
        if (message != null) {
            FuzzedMessages.checkRoundTrip(input, LookupCodec.write(message));
        }
    }
}
