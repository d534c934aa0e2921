package dev.throng.internal.server.tick.scene;

import dev.throng.game.Entity;
import dev.throng.game.Player;
import dev.throng.game.Scene;
import dev.throng.internal.protocol.world.BitWriter;
import dev.throng.internal.protocol.world.CompiledSchema;
import dev.throng.internal.protocol.world.FieldValues;
import dev.throng.internal.protocol.world.WorldProtocol;
import dev.throng.internal.server.spi.RemoteEffectSink;
import dev.throng.internal.server.spi.SphereArea;
import dev.throng.net.Channel;
import dev.throng.net.Message;
import dev.throng.world.Draft;

/** A scene's only event object, which is refilled for each event. It belongs to the tick thread. */
final class HostedEvent implements Scene.Event {
    private final HostedScene scene;
    private final FieldValues fields;
    private CompiledSchema.Event form;

    HostedEvent(HostedScene scene, CompiledSchema.Event form) {
        this.scene = scene;
        this.form = form;
        fields = new FieldValues(form.layout());
    }

    HostedEvent reset(CompiledSchema.Event next) {
        form = next;
        fields.reset(next.layout());
        return this;
    }

    @Override
    public Draft fields() {
        return fields;
    }

    @Override
    public void sendTo(Player player) {
        Message message = encode();
        SceneViewer viewer = scene.findViewer(player);
        if (viewer != null) {
            scene.recipients.send(viewer, channel(), message);
        }
    }

    @Override
    public void sendTo(Scene.Group group) {
        Message message = encode();
        for (SceneViewer viewer : ((HostedGroup) group).membersIn(scene)) {
            scene.recipients.send(viewer, channel(), message);
        }
    }

    @Override
    public void sendToViewers(Entity entity) {
        Message message = encode();
        if (!(entity instanceof HostedEntity hosted) || !scene.equals(hosted.scene())) {
            throw new IllegalArgumentException(entity + " is in another world");
        }
        if (!scene.tryShowToViewers(hosted, scene.tick(), form.type().reliable(), message)) {
            throw ViewerEventLog.overflow();
        }
        scene.remoteSink.sendToViewers(hosted, form.type().reliable(), message);
    }

    @Override
    public void sendAround(double x, double y, double z, double radius) {
        Message message = encode();
        scene.recipients.sendAround(x, y, z, radius, channel(), message);
        if (!scene.remoteSink.equals(RemoteEffectSink.NOTHING)) {
            scene.remoteSink.sendEvent(
                    new SphereArea(x, y, z, radius), form.type().reliable(), message);
        }
    }

    @Override
    public void publish(String group) {
        scene.host.publish(group, channel(), encode());
    }

    private Message encode() {
        scene.requireOwnThread();
        BitWriter out = WorldProtocol.start(WorldProtocol.EVENT, scene.writer)
                .golomb(form.index(), 2)
                .golomb(scene.tick(), WorldProtocol.TICK_ORDER);
        fields.writeAll(out);
        return out.message();
    }

    private Channel channel() {
        return EventRecipients.channelOf(form.type().reliable());
    }
}
