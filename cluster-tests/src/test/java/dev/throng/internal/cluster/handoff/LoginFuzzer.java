package dev.throng.internal.cluster.handoff;

import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.internal.cluster.FuzzedMessages;
import dev.throng.internal.protocol.server.Login;
import dev.throng.internal.server.shared.transfer.HandoffTicket;
import dev.throng.internal.server.shared.transfer.LastShards;
import dev.throng.internal.server.shared.transfer.RoutedLogin;
import dev.throng.internal.server.shared.transfer.TopicMessage;
import dev.throng.internal.server.shared.transfer.WorldAddress;
import dev.throng.net.Message;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;

/** For Jazzer: recalls, their answers, logins that are passed on, and announcements. */
public final class LoginFuzzer {
    private LoginFuzzer() {}

    public static void fuzzerInitialize() throws IOException {
        WorldAddress zone = WorldAddress.ofZone("1", "plains");
        byte[] bytes = {-1, 0, 1};
        var held = new RoutedLogin.HeldMessage(3, Message.of(bytes));
        var login = new RoutedLogin(new Login(7, bytes, 2, false, 10), 0, true, zone, true, List.of(held, held));
        FuzzedMessages.writeSeeds(List.of(
                LoginMessages.write(new LoginMessages.Recall(1, -7)),
                LoginMessages.write(new LoginMessages.RecallAnswer(1, true, new LastShards.Visit("1", 99))),
                LoginMessages.write(new LoginMessages.Forward(new HandoffTicket(zone, 5), login)),
                ClusterMessages.write(new TopicMessage("Zoë", bytes))));
    }

    public static void fuzzerTestOneInput(byte[] input) {
        check(input, LoginMessages::readRecall, LoginMessages::write);
        check(input, LoginMessages::readRecallAnswer, LoginMessages::write);
        check(input, LoginMessages::readForward, LoginMessages::write);
        check(input, ClusterMessages::readAnnouncement, ClusterMessages::write);
    }

    private static <T> void check(byte[] input, Function<byte[], T> reader, Function<T, byte[]> writer) {
        T message;
        try {
            message = reader.apply(input);
        } catch (IllegalStateException refusal) {
            assertThat(refusal.getMessage()).endsWith("cannot be read");
            return;
        }
        FuzzedMessages.checkRoundTrip(input, writer.apply(message));
    }
}
