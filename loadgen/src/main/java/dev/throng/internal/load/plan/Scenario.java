package dev.throng.internal.load.plan;

import dev.throng.client.BotProvider;
import dev.throng.internal.io.UdpSocket;
import dev.throng.net.Channel;
import dev.throng.token.TokenMinter;
import java.util.List;

/** What the clients do. */
public sealed interface Scenario {
    String name();

    int messageBytesMax(Transport transport);

    /** Bare bytes, to any RFC 862 server. */
    record Echo() implements Scenario {
        @Override
        public String name() {
            return "echo";
        }

        @Override
        public int messageBytesMax(Transport transport) {
            return transport == Transport.UDP ? UdpSocket.DATAGRAM_BYTES_MAX : Sizes.BYTES_MAX;
        }
    }

    /** One whose clients log in. */
    sealed interface Secure extends Scenario {
        TokenMinter minter();
    }

    /** Bots in a game with a scene. A message is an input, whose size is the game's affair. */
    record Bots(TokenMinter minter, BotProvider bots) implements Secure {
        @Override
        public String name() {
            return bots.name();
        }

        @Override
        public int messageBytesMax(Transport transport) {
            return Sizes.BYTES_MAX;
        }
    }

    /** The same bytes as an echo's inside real connections, on one channel. */
    record Ping(TokenMinter minter, Channel channel) implements Secure {
        /** In the order of their ids. */
        public static final List<String> CHANNEL_NAMES =
                List.of("unreliable", "sequenced", "reliable", "ordered", "bulk");

        @Override
        public String name() {
            return "ping";
        }

        @Override
        public int messageBytesMax(Transport transport) {
            return Math.min(channel.delivery().messageBytesMax(), Sizes.BYTES_MAX);
        }
    }
}
