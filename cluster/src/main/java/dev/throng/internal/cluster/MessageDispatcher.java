package dev.throng.internal.cluster;

import static java.util.Objects.requireNonNull;

import dev.throng.game.GameProvider;
import dev.throng.internal.cluster.handoff.ChannelCheck;
import dev.throng.internal.cluster.handoff.ClusterMessages;
import dev.throng.internal.cluster.handoff.LoginRecalls;
import dev.throng.internal.cluster.handoff.SenderSchema;
import dev.throng.internal.cluster.handoff.SenderSchemas;
import dev.throng.internal.cluster.lookup.ClusterLookups;
import dev.throng.internal.cluster.registry.ServerLease;
import dev.throng.internal.protocol.world.CompiledSchema;
import dev.throng.internal.server.shared.transfer.GroupMessage;
import dev.throng.internal.server.shared.transfer.WorldAddress;
import dev.throng.internal.server.spi.ClusterHost;

/** Passes each message from another server to the part of this one that it is for. It belongs to the mesh thread. */
final class MessageDispatcher {
    /** The worlds of this server. */
    interface Worlds {
        /** Returns false to be offered the message again later. */
        boolean tryPost(WorldAddress world, int from, byte[] message, SenderSchema sender);
    }

    private final SenderSchemas senders;
    private final ChannelCheck channels;
    private final ServerLease lease;
    private final ClusterLookups lookups;
    private final LoginRecalls recalls;
    private final Worlds worlds;

    MessageDispatcher(
            GameProvider.Ticked game,
            int tickRate,
            ServerLease lease,
            ClusterLookups lookups,
            LoginRecalls recalls,
            Worlds worlds) {
        this.lease = lease;
        this.lookups = lookups;
        this.recalls = recalls;
        this.worlds = worlds;
        channels = new ChannelCheck(game.channels());
        senders = new SenderSchemas(new CompiledSchema(requireNonNull(game.schema()), tickRate));
    }

    /** Returns false to be offered the message again later, and throws if it is malformed. */
    boolean tryDispatch(int from, byte[] message, ClusterHost host) {
        SenderSchema sender = senders.find(lease.view().releaseOf(from));
        if (sender == null) {
            // The sender has joined since the view was read, and waits for the next.
            return false;
        }
        switch (message[0]) {
            case ClusterMessages.GROUP -> {
                GroupMessage translated = sender.translate(channels.readGroupMessage(message));
                if (translated != null) {
                    host.deliver(translated);
                }
            }
            case ClusterMessages.ANNOUNCEMENT -> host.deliver(ClusterMessages.readAnnouncement(message));
            case ClusterMessages.LOOKUP -> lookups.onMessage(from, message);
            case ClusterMessages.RECALL -> recalls.onRecall(from, message);
            case ClusterMessages.RECALL_ANSWER -> recalls.onAnswer(from, message);
            case ClusterMessages.GRACE_REQUEST -> lease.onRequest(from, message);
            case ClusterMessages.GRACE_ANSWER -> lease.onAnswer(from, message);
            default -> {
                channels.checkIfLogin(message);
                return worlds.tryPost(ClusterMessages.worldOf(message), from, message, sender);
            }
        }
        return true;
    }
}
