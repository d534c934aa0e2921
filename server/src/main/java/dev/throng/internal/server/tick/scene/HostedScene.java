package dev.throng.internal.server.tick.scene;

import static dev.throng.internal.server.tick.scene.EventRecipients.channelOf;

import dev.throng.game.Entity;
import dev.throng.game.Player;
import dev.throng.game.Scene;
import dev.throng.game.Views;
import dev.throng.internal.io.common.SlotTable;
import dev.throng.internal.protocol.world.BitWriter;
import dev.throng.internal.protocol.world.CompiledSchema;
import dev.throng.internal.protocol.world.FieldValues;
import dev.throng.internal.protocol.world.Kinematics;
import dev.throng.internal.protocol.world.WorldProtocol;
import dev.throng.internal.server.shared.frame.FramePublisher;
import dev.throng.internal.server.shared.frame.ViewSettings;
import dev.throng.internal.server.shared.frame.WorldFrame;
import dev.throng.internal.server.spi.ClusteredEntity;
import dev.throng.internal.server.spi.ClusteredScene;
import dev.throng.internal.server.spi.EntityChangeListener;
import dev.throng.internal.server.spi.RemoteEffectSink;
import dev.throng.internal.server.spi.ScenePlayer;
import dev.throng.internal.server.spi.SphereArea;
import dev.throng.net.Channel;
import dev.throng.net.Message;
import dev.throng.world.EffectType;
import dev.throng.world.EntityType;
import dev.throng.world.EventType;
import dev.throng.world.Pose;
import java.util.List;
import java.util.function.LongSupplier;
import jdk.jfr.Event;
import org.jspecify.annotations.Nullable;

/**
 * A world's entities and viewers, for its game and the cluster. {@link SceneReplication} drives it, and it belongs to
 * the tick thread.
 */
public final class HostedScene implements Scene, ClusteredScene {
    final SceneHost host;
    final FramePublisher publisher;
    final ViewSettings settings;
    final EntityTable entities;
    final ChangeTracker changes;
    final SlotTable<SceneViewer> viewers = new SlotTable<>();
    final EventRecipients recipients = new EventRecipients(this);
    final EffectQueue effects = new EffectQueue(this);
    final BitWriter writer = new BitWriter();

    private final BitWriter stamp = new BitWriter();
    private final LongSupplier clock;
    private final CompiledSchema schema;
    final Kinematics scratch = new Kinematics();

    /** How many entities have an owner. */
    int ownedCount;

    RemoteEffectSink remoteSink = RemoteEffectSink.NOTHING;
    private @Nullable HostedEvent event;

    // These two are made when the game first needs them.
    @Nullable
    SceneAudiences audiences;

    private @Nullable ViewerEventLog viewerEvents;

    /** The tick that is being simulated, with which changes are stamped. */
    long tick;

    HostedScene(SceneHost host, FramePublisher publisher, LongSupplier clock) {
        this.clock = clock;
        this.host = host;
        this.publisher = publisher;
        settings = publisher.settings;
        schema = settings.schema;
        entities = new EntityTable(this, publisher);
        changes = new ChangeTracker(settings, entities);
    }

    /** Moves the entities that have a goal, and publishes the frame. */
    void finishTick(long dueNs) {
        publish(dueNs);
        entities.recycleDespawned();
        tick++;
    }

    @Override
    public double tickSeconds() {
        return 1.0 / schema.space.tickRate();
    }

    @Override
    public Entity spawn(EntityType type, double x, double y, double z) {
        requireOwnThread();
        CompiledSchema.Kind kind = schema.kind(type);
        requireInside(kind, x, y, z);
        HostedEntity entity = entities.add(kind, x, y, z, 0);
        if (changes.persistence != null && kind.type().isPersistent()) {
            changes.persistence.onSpawned(entity);
        }
        return entity;
    }

    @Override
    public @Nullable Entity find(long id) {
        requireOwnThread();
        return entities.find(id);
    }

    @Override
    public Entity get(long id) {
        Entity entity = find(id);
        if (entity == null) {
            throw new IllegalArgumentException(
                    "entity " + id + " has been despawned, or was never in this world; find() allows for that");
        }
        return entity;
    }

    @Override
    public int ownEntityCount() {
        return schema.kinds.stream()
                .mapToInt(kind -> entities.of(kind).view.size())
                .sum();
    }

    @Override
    public List<Entity> all(EntityType type) {
        requireOwnThread();
        return entities.of(schema.kind(type)).view;
    }

    @Override
    public List<Entity> near(double x, double y, double z, double radius, List<Entity> found) {
        requireOwnThread();
        found.clear();
        entities.collect(x, y, z, radius, found);
        return found;
    }

    @Override
    public List<Entity> nearAsSeenBy(Player player, double x, double y, double z, double radius, List<Entity> found) {
        SceneViewer viewer = viewerOf(player);
        near(x, y, z, radius + changes.movers.history.displacementMax(), found);
        int keptCount = 0;
        for (int i = 0; i < found.size(); i++) {
            Pose pose = ((HostedEntity) found.get(i)).rewind(viewer, scratch);
            if (isWithin(pose.x() - x, pose.y() - y, pose.z() - z, radius)) {
                found.set(keptCount++, found.get(i));
            }
        }
        while (found.size() > keptCount) {
            found.removeLast();
        }
        return found;
    }

    @Override
    public void setAvatar(Player player, Entity avatar) {
        HostedEntity entity = requireOwn(avatar);
        if (entity.kind().type().isPersistent()) {
            throw new IllegalArgumentException("an avatar leaves with its player, so its type cannot be persistent");
        }
        entity.setOwner(player);
        viewerOf(player).setAvatar(entity);
    }

    @Override
    public Entity avatarOf(Player player) {
        Entity avatar = viewerOf(player).avatar;
        if (avatar == null) {
            throw new IllegalStateException(player + " has no avatar");
        }
        return avatar;
    }

    @Override
    public void lookFrom(Player player, double x, double y, double z) {
        SceneViewer viewer = viewerOf(player);
        if (!Double.isFinite(x + y + z)) {
            throw new IllegalArgumentException("cannot look from (" + x + ", " + y + ", " + z + ")");
        }
        viewer.setAvatar(null);
        viewer.x = x;
        viewer.y = y;
        viewer.z = z;
    }

    @Override
    public void setFocus(Player player, double radius) {
        viewerOf(player).focus = new Views(radius).focus();
    }

    @Override
    public Event event(EventType type) {
        requireOwnThread();
        CompiledSchema.Event form = schema.event(type);
        event = event == null ? new HostedEvent(this, form) : event.reset(form);
        return event;
    }

    @Override
    public PendingEffect effect(EffectType type) {
        requireOwnThread();
        return effects.start(schema.effect(type));
    }

    @Override
    public Group newGroup() {
        return new HostedGroup(this);
    }

    static boolean isWithin(double dx, double dy, double dz, double radius) {
        return radius >= 0 && dx * dx + dy * dy + dz * dz <= radius * radius;
    }

    @Override
    public CompiledSchema schema() {
        return schema;
    }

    @Override
    public double sightRadius() {
        return (settings.views.focus() + settings.nimbusMax) * ViewSettings.VIEW_HYSTERESIS;
    }

    @Override
    public long tick() {
        return tick;
    }

    @Override
    public void setRemoteSink(RemoteEffectSink sink) {
        remoteSink = sink;
    }

    @Override
    public void setChangeListener(EntityChangeListener listener) {
        changes.listener = listener;
    }

    @Override
    public void setOrigin(int origin) {
        entities.origin = origin;
    }

    @Override
    public int slotCount() {
        return entities.slotCount();
    }

    @Override
    public @Nullable ClusteredEntity atSlot(int slot) {
        changes.visitCount++;
        return entities.atSlot(slot);
    }

    @Override
    public @Nullable ClusteredEntity withId(long id) {
        return entities.find(id);
    }

    @Override
    public ClusteredEntity add(long id, CompiledSchema.Kind kind) {
        HostedEntity entity = entities.add(kind, 0, 0, 0, id);
        entity.setGhost(id != 0);
        if (changes.attachments != null) {
            changes.attachments.onArrived(entity);
        }
        return entity;
    }

    @Override
    public double viewX(ScenePlayer player) {
        return viewerOf(player).x;
    }

    @Override
    public double viewY(ScenePlayer player) {
        return viewerOf(player).y;
    }

    @Override
    public boolean tryAddEffect(CompiledSchema.Effect form, FieldValues values, long targetId, int hopCount) {
        return effects.tryAdd(form, values, targetId, hopCount);
    }

    @Override
    public void showEvent(SphereArea area, boolean isReliable, Message message) {
        recipients.sendAround(area.x(), area.y(), area.z(), area.radius(), channelOf(isReliable), message);
    }

    @Override
    public boolean tryShowToViewers(ClusteredEntity subject, long sentTick, boolean isReliable, Message message) {
        HostedEntity entity = (HostedEntity) subject;
        if (viewers.size() == 0 || !(entity.exists() || changes.isDespawning(entity))) {
            return true;
        }
        viewerEvents = viewerEvents == null ? new ViewerEventLog(publisher, changes.memory) : viewerEvents;
        // A new record makes the entity's viewers look at it, and nobody else.
        changes.markDirty(entity);
        return viewerEvents.tryAdd(entity.localId(), tick, sentTick, isReliable, message);
    }

    /** Whether one more entity fits. If need be, it takes a despawned entity's slot early, as adding one would. */
    public boolean tryMakeRoom() {
        changes.freeSlotEarly();
        return !entities.isFull();
    }

    public void setPersistenceListener(PersistenceListener listener) {
        changes.persistence = listener;
    }

    /** Checks an entity that the game has passed in, which may have been despawned. */
    public ClusteredEntity requireOfScene(Entity entity) {
        if (entity instanceof HostedEntity hosted && equals(hosted.scene())) {
            return hosted;
        }
        throw new IllegalArgumentException(entity + " is in another world");
    }

    public List<? extends ClusteredEntity> ownedBy(ScenePlayer player) {
        return viewerOf(player).owned;
    }

    /** How many times an entity has been looked at, by the end of a tick, the cluster or a game's query. */
    public long visitCount() {
        return changes.visitCount + entities.queriedCount;
    }

    /**
     * Sends an event or an answer with a stamp: the player's world, and the tick whose frame it belongs to. Their
     * snapshots then say when the client has all of that frame.
     */
    void send(SceneViewer viewer, Channel channel, Message message) {
        stamp.rewind(0).golomb(viewer.worldNumber, 0).golomb(tick, WorldProtocol.TICK_ORDER);
        viewer.player.sendSystem(channel, message, stamp.message());
        viewer.messageTick = tick;
        if (channel.delivery().isReliable()) {
            viewer.orderedCount++;
        } else {
            viewer.unreliableTick = tick;
        }
    }

    SceneAudiences audiences() {
        audiences = audiences == null ? new SceneAudiences(this) : audiences;
        return audiences;
    }

    void requireOwnThread() {
        host.requireOwnThread();
    }

    @Nullable
    SceneViewer findViewer(Player player) {
        requireOwnThread();
        SceneViewer viewer = player instanceof ScenePlayer scenePlayer && scenePlayer.sceneSlot() < viewers.span()
                ? viewers.get(scenePlayer.sceneSlot())
                : null;
        return viewer != null && viewer.player.equals(player) ? viewer : null;
    }

    SceneViewer viewerOf(Player player) {
        SceneViewer viewer = findViewer(player);
        if (viewer == null) {
            throw new IllegalArgumentException(player + " has left, or is in another world");
        }
        return viewer;
    }

    HostedEntity requireOwn(Entity entity) {
        if (entity instanceof HostedEntity hosted && equals(hosted.scene()) && hosted.exists()) {
            return hosted;
        }
        throw new IllegalArgumentException(entity + " has been despawned, or is in another world");
    }

    public void requireInside(CompiledSchema.Kind kind, double x, double y, double z) {
        double extent = schema.space.extent();
        if (!(Math.abs(x) <= extent && Math.abs(y) <= extent && Math.abs(z) <= (kind.dimensions() == 3 ? extent : 0))) {
            throw new IllegalArgumentException("a " + kind.type() + " cannot be at (" + x + ", " + y + ", " + z
                    + "): it has " + kind.dimensions() + " dimensions, each from " + -extent + " to " + extent);
        }
    }

    private void publish(long dueNs) {
        WorldFrame frame = publisher.spare();
        frame.tick = tick;
        frame.originMs = Math.max(0, Math.round(dueNs / 1e6 - tick * 1e3 / schema.space.tickRate()));
        if (viewerEvents != null) {
            viewerEvents.fill(frame);
        }
        changes.fill(
                frame, ownedCount + (audiences == null ? 0 : audiences.revealedCount()), publisher.reclaimableCount());
        frame.setViewpointCount(viewers.span());
        long nowNs = clock.getAsLong();
        for (int slot = 0; slot < viewers.span(); slot++) {
            SceneViewer viewer = viewers.get(slot);
            if (viewer == null) {
                frame.clearViewpoint(slot);
            } else {
                viewer.updateViewpoint();
                viewer.inputLog.onPublished(nowNs);
                changes.addOwned(frame, viewer);
                frame.setViewpoint(slot, viewer);
            }
        }
        if (audiences != null) {
            audiences.fill(frame);
        }
        publisher.publish(frame);
    }
}
