package dev.throng.internal.server.tick.scene;

import dev.throng.game.Entity;
import dev.throng.internal.protocol.collections.IndexedList;
import dev.throng.internal.protocol.world.EventTranslator;
import dev.throng.internal.protocol.world.WorldProtocol;
import dev.throng.net.Channel;
import dev.throng.net.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.agrona.collections.ObjectHashSet;
import org.jspecify.annotations.Nullable;

/** Sends an event to players, each in their client's schema. It belongs to the tick thread. */
final class EventRecipients {
    private final HostedScene scene;
    private final List<Entity> found = new ArrayList<>();
    private final Set<SceneViewer> told = new ObjectHashSet<>();

    /** The viewers who have no avatar, and so are not found by a search for entities. */
    final IndexedList<SceneViewer> spectators = new IndexedList<>();

    /** Null until an event is sent to a client of another release. */
    private @Nullable EventTranslator translator;

    EventRecipients(HostedScene scene) {
        this.scene = scene;
    }

    static Channel channelOf(boolean isReliable) {
        return isReliable ? WorldProtocol.ORDERED : WorldProtocol.UNRELIABLE;
    }

    /** A client whose schema lacks the event is sent nothing, and does not wait for it. */
    void send(SceneViewer viewer, Channel channel, Message event) {
        Message message = viewer.schema.isOwn ? event : translator().translate(event, viewer.schema.toClient);
        if (message != null) {
            scene.send(viewer, channel, message);
        }
    }

    /** Sends once to each player whose avatar is in the area or, in fog of war, who owns a sighted entity there. */
    void sendAround(double x, double y, double z, double radius, Channel channel, Message message) {
        boolean hasFog = scene.settings.hasFog;
        scene.near(x, y, z, radius, found);
        for (int i = 0; i < found.size(); i++) {
            HostedEntity entity = (HostedEntity) found.get(i);
            SceneViewer owner = entity.ownerViewer();
            if (owner != null && (hasFog ? hasSight(entity) && told.add(owner) : entity.equals(owner.avatar))) {
                send(owner, channel, message);
            }
        }
        found.clear();
        told.clear();
        for (int i = 0; !hasFog && i < spectators.size(); i++) {
            SceneViewer viewer = spectators.get(i);
            if (HostedScene.isWithin(viewer.x - x, viewer.y - y, viewer.z - z, radius)) {
                send(viewer, channel, message);
            }
        }
    }

    private EventTranslator translator() {
        translator = translator == null ? new EventTranslator() : translator;
        return translator;
    }

    private boolean hasSight(HostedEntity entity) {
        return scene.settings.sights[entity.kind().index()] > 0;
    }
}
