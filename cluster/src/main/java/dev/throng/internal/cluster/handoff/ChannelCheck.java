package dev.throng.internal.cluster.handoff;

import dev.throng.internal.protocol.channel.MessageBuffer;
import dev.throng.internal.protocol.wire.ChannelTable;
import dev.throng.internal.protocol.world.WorldProtocol;
import dev.throng.internal.server.shared.transfer.GroupMessage;
import dev.throng.net.Channel;
import dev.throng.net.Message;
import java.util.List;
import java.util.stream.Stream;

/** Refuses a message for or from a player that its channel could not carry, or that names no channel. It is immutable. */
public final class ChannelCheck {
    private final ChannelTable channels;

    /** @param gameChannels those that the game declares */
    public ChannelCheck(List<Channel> gameChannels) {
        channels = new ChannelTable(
                Stream.concat(gameChannels.stream(), Stream.of(WorldProtocol.ORDERED, WorldProtocol.UNRELIABLE))
                        .toList());
    }

    /** Throws {@link MalformedMessageException} if the message does not pass. */
    public GroupMessage readGroupMessage(byte[] bytes) {
        GroupMessage message = ClusterMessages.readGroupMessage(bytes);
        if (!fits(message.channel(), message.message())
                || message.message().length() > MessageBuffer.POOLED_BYTES_MAX) {
            throw new MalformedMessageException();
        }
        return message;
    }

    /** Throws {@link MalformedMessageException} if this is a login that is passed on, and what it has sent does not pass. */
    public void checkIfLogin(byte[] bytes) {
        if (bytes[0] == ClusterMessages.LOGIN
                && !LoginMessages.readForward(bytes).login().messages().stream()
                        .allMatch(held -> fits(held.channel(), held.message()))) {
            throw new MalformedMessageException();
        }
    }

    private boolean fits(int channelId, Message message) {
        Channel channel = channels.find(channelId);
        return channel != null && message.length() <= channel.delivery().messageBytesMax();
    }
}
