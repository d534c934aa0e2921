package dev.throng.internal.server.tick.scene;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.throng.game.Entity;
import dev.throng.internal.protocol.world.BitReader;
import dev.throng.internal.protocol.world.BitWriter;
import dev.throng.internal.protocol.world.ClientSchema;
import dev.throng.internal.protocol.world.CompiledSchema;
import dev.throng.internal.protocol.world.FieldValues;
import dev.throng.internal.protocol.world.SchemaMapping;
import dev.throng.internal.protocol.world.WorldProtocol;
import dev.throng.internal.server.shared.CatchUpWindow;
import dev.throng.internal.server.shared.frame.FramePublisher;
import dev.throng.internal.server.shared.frame.ViewpointLocator;
import dev.throng.internal.server.shared.transfer.TransferState;
import dev.throng.internal.server.spi.ScenePlayer;
import dev.throng.net.Channel;
import dev.throng.net.Message;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Runs a scene's part of each tick, and brings in players, inputs and requests. It belongs to the tick thread. */
public final class SceneReplication implements WorldReplication {
    private final HostedScene scene;
    private final LongSupplier clock;
    private final FieldValues spareInput;
    private final BitReader reader = new BitReader();
    private final InputAllowance allowance;
    private long tickStartNs;

    public SceneReplication(SceneHost host, FramePublisher publisher, CatchUpWindow catchUp, LongSupplier clock) {
        this.clock = clock;
        scene = new HostedScene(host, publisher, clock);
        CompiledSchema schema = publisher.settings.schema;
        allowance = new InputAllowance(catchUp, schema.space.tickRate());
        spareInput = new FieldValues(schema.input);
    }

    @Override
    public HostedScene scene() {
        return scene;
    }

    @Override
    public void startTick(long tick, long dueNs) {
        scene.tick = tick;
        tickStartNs = clock.getAsLong();
        allowance.startTick(dueNs, tickStartNs);
    }

    @Override
    public void applyInputs() {
        for (int slot = 0; slot < scene.viewers.span(); slot++) {
            SceneViewer viewer = scene.viewers.get(slot);
            if (viewer != null) {
                applyInputs(viewer);
            }
        }
    }

    @Override
    public void applyEffects() {
        scene.effects.apply();
    }

    @Override
    public void finishTick(long dueNs) {
        scene.finishTick(dueNs);
    }

    @Override
    public ViewpointLocator add(ScenePlayer player, TransferState.MirrorProgress progress) {
        ClientSchema clientSchema = requireNonNullElse(progress.schema(), scene.settings.clientSchema);
        var viewer = new SceneViewer(
                player, progress.world(), clientSchema, scene.settings.views.focus(), scene.recipients.spectators);
        viewer.slot = scene.viewers.add(viewer);
        player.setSceneSlot(viewer.slot);
        return new ViewpointLocator(
                scene.publisher, player.sceneSlot(), player.id(), progress.world(), progress.epoch(), clientSchema);
    }

    @Override
    public void disconnect(ScenePlayer player) {
        scene.viewerOf(player).forgetClient(scene.settings.clientSchema);
    }

    @Override
    public ViewpointLocator reconnect(ScenePlayer player) {
        scene.viewerOf(player).orderedCount = 0;
        return new ViewpointLocator(
                scene.publisher, player.sceneSlot(), player.id(), 0, 0, scene.settings.clientSchema);
    }

    @Override
    public void remove(ScenePlayer player) {
        SceneViewer viewer = scene.viewerOf(player);
        if (viewer.avatar != null) {
            viewer.avatar.despawn();
        }
        viewer.leave();
        viewer.disownAll();
        scene.viewers.remove(viewer.slot);
    }

    @Override
    public void sendEvent(ScenePlayer player, Channel channel, Message event) {
        scene.recipients.send(scene.viewerOf(player), channel, event);
    }

    @Override
    public boolean tryReadInputs(ScenePlayer player, Message message, long arrivalNs) {
        reader.reset(message).bits(Byte.SIZE);
        scene.viewerOf(player).inputs.read(reader, spareInput, arrivalNs, tickStartNs);
        return !reader.failed();
    }

    @Override
    public boolean tryReadRequest(ScenePlayer player, Message message) {
        SceneViewer viewer = scene.viewerOf(player);
        SchemaMapping fromClient = viewer.schema.fromClient;
        if (fromClient.from.requests.isEmpty()) {
            return false;
        }
        reader.reset(message).bits(Byte.SIZE);
        long number = reader.golomb(4);
        int index = reader.below(fromClient.from.requests.size(), 2);
        var request = new HostedRequest(scene, viewer, requireNonNull(fromClient.request(index)), number, reader);
        if (reader.failed()) {
            return false;
        }
        if (viewer.openRequests.size() > WorldProtocol.OPEN_REQUESTS_MAX) {
            request.fail(WorldProtocol.OPEN_REQUESTS_MAX + " requests are waiting for answers");
        } else if (!scene.host.onRequest(request) && !request.isAnswered()) {
            request.fail("the game could not answer");
        }
        return true;
    }

    @Override
    public TransferState.MirrorProgress prepareTransfer(ScenePlayer player, TransferState.MirrorProgress progress) {
        SceneViewer viewer = scene.viewerOf(player);
        List.copyOf(viewer.openRequests).forEach(HostedRequest::failForTransfer);
        return new TransferState.MirrorProgress(
                progress.viewFlags(),
                progress.world(),
                progress.epoch(),
                viewer.inputs.consumed(),
                viewer.inputLog.appliedCount(),
                viewer.inputs.creditSinceNs(tickStartNs),
                viewer.schema);
    }

    @Override
    public TransferState.AvatarState takeAvatarState(ScenePlayer player) {
        SceneViewer viewer = scene.viewerOf(player);
        viewer.updateViewpoint();
        long avatarId = viewer.avatar == null ? 0 : viewer.avatar.id();
        return new TransferState.AvatarState(avatarId, viewer.disownAll(), viewer.x, viewer.y, viewer.z, viewer.focus);
    }

    @Override
    public void onAdmitted(ScenePlayer player, @Nullable TransferState transfer) {
        if (transfer == null) {
            player.sendSystem(WorldProtocol.ORDERED, scene.settings.clientSchema.message);
            return;
        }
        SceneViewer viewer = scene.viewerOf(player);
        BitWriter out = WorldProtocol.start(WorldProtocol.ARRIVED, scene.writer);
        player.sendSystem(
                WorldProtocol.ORDERED,
                out.golomb(viewer.worldNumber, 0)
                        .golomb(transfer.progress().epoch(), 0)
                        .message());
        // The last messages of the player's former server may wait for this one's snapshots.
        viewer.messageTick = scene.tick;
        viewer.inputs.resume(transfer.progress().input(), transfer.progress().creditSinceNs(), tickStartNs);
        viewer.inputLog.resume(transfer.progress().appliedCount());
        TransferState.AvatarState avatarState = transfer.avatarState();
        if (avatarState == null) {
            return;
        }
        scene.lookFrom(player, avatarState.x(), avatarState.y(), avatarState.z());
        viewer.focus = avatarState.focus();
        for (long id : avatarState.ownedIds()) {
            HostedEntity entity = scene.entities.find(id);
            if (entity != null && !entity.isGhost() && id == avatarState.avatarId()) {
                scene.setAvatar(player, entity);
            } else if (entity != null && !entity.isGhost()) {
                entity.setOwner(player);
            }
        }
    }

    @Override
    public boolean canResume(TransferState transfer) {
        return transfer.avatarState() == null || transfer.avatarState().avatarId() == 0 || avatarOf(transfer) != null;
    }

    @Override
    public void abandon(TransferState transfer) {
        Entity avatar = avatarOf(transfer);
        if (avatar != null) {
            avatar.despawn();
        }
    }

    private void applyInputs(SceneViewer viewer) {
        viewer.inputs.startTick(allowance);
        for (InputBuffer.Input input = viewer.inputs.poll(); input != null; input = viewer.inputs.poll()) {
            viewer.viewTick = input.viewTick;
            viewer.inputLog.onApplied(input.number, input.arrivedNs, input.takenNs, tickStartNs);
            scene.host.onInput(viewer.player, input);
        }
    }

    private @Nullable Entity avatarOf(TransferState transfer) {
        TransferState.AvatarState state = transfer.avatarState();
        Entity avatar = state == null ? null : scene.find(state.avatarId());
        return avatar == null || avatar.isGhost() ? null : avatar;
    }
}
