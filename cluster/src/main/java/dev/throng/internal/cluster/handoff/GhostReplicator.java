package dev.throng.internal.cluster.handoff;

import dev.throng.internal.cluster.handoff.NeighbourMessages.Neighbour;
import dev.throng.internal.cluster.map.TileRouter;
import dev.throng.internal.protocol.world.BitReader;
import dev.throng.internal.protocol.world.BitWriter;
import dev.throng.internal.protocol.world.CompiledSchema;
import dev.throng.internal.protocol.world.EventTranslator;
import dev.throng.internal.protocol.world.FieldValues;
import dev.throng.internal.protocol.world.Keyframe;
import dev.throng.internal.protocol.world.ListDelta;
import dev.throng.internal.protocol.world.MovementGoal;
import dev.throng.internal.protocol.world.SchemaMapping;
import dev.throng.internal.server.shared.transfer.TransferState;
import dev.throng.internal.server.spi.ClusteredEntity;
import dev.throng.internal.server.spi.ClusteredScene;
import dev.throng.internal.server.spi.Disclosure;
import dev.throng.internal.server.spi.PersistentEntities;
import dev.throng.internal.server.spi.RemoteEffectSink;
import dev.throng.internal.server.spi.SphereArea;
import dev.throng.net.Message;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.agrona.collections.IntArrayList;
import org.agrona.collections.Long2LongHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Exchanges ghosts, entities, effects and events with other servers. At a handoff it turns an entity into a ghost, or a
 * ghost into an entity. It belongs to the tick thread.
 *
 * <p>Updates from an entity's old and new servers can arrive in either order, so each handoff counts as a hop, and an
 * update with fewer hops is stale.
 */
final class GhostReplicator implements RemoteEffectSink {
    private static final int EFFECT_HOPS_MAX = 8;

    final GhostTable table;
    final GhostExporter exporter;

    private final ClusterContext context;
    private final ClusteredScene scene;
    private final CompiledSchema schema;
    private final EntityCodec codec;
    private final NeighbourMessages neighbours;
    private final Supplier<TileRouter> router;
    private final PersistentEntities persistent;
    private final TileScenery scenery;

    /** By id, for those of this server's own entities that came by a handoff. */
    private final Long2LongHashMap hopCounts = new Long2LongHashMap(0);

    private final IntArrayList servers = new IntArrayList();
    private final Keyframe keyframe = new Keyframe();
    private final EventTranslator events = new EventTranslator();

    /** Of the message that is being read. */
    private SenderSchema sender;

    GhostReplicator(
            ClusterContext context,
            ClusteredScene scene,
            EntityCodec codec,
            NeighbourMessages neighbours,
            Supplier<TileRouter> router,
            PersistentEntities persistent,
            TileScenery scenery) {
        this.scenery = scenery;
        this.persistent = persistent;
        this.context = context;
        this.scene = scene;
        this.codec = codec;
        this.neighbours = neighbours;
        this.router = router;
        schema = scene.schema();
        sender = new SenderSchema(schema, 0, schema);
        table = new GhostTable(scene);
        exporter = new GhostExporter(scene, neighbours, entity -> hopCounts.get(entity.id()), persistent);
        persistent.setListeners(exporter::markFieldsChanged, this::askToCheck);
    }

    /** Writes an entity for its next server, and leaves a ghost of it here. */
    void handOff(ClusteredEntity entity, int server, BitWriter out) {
        long hopCount = hopCounts.remove(entity.id()) + 1;
        EntityCodec.writeIdentity(entity, hopCount, out);
        codec.write(entity, out);
        persistent.writeHandoff(entity, out);
        scenery.held.writeHandoff(entity, server, out);
        exporter.onDeparted(entity);
        entity.setGhost(true);
        table.put(entity, server, hopCount, keyframe.set(scene.tick() - 1, entity, schema.space));
        table.expireAt(entity, expiryTick());
        context.count(ClusterCounter.ENTITY_SENT);
    }

    void onRemoved(ClusteredEntity entity, boolean isDespawned) {
        if (entity.isGhost()) {
            table.remove(entity);
        } else {
            if (isDespawned) {
                exporter.onDespawned(entity);
            }
            hopCounts.remove(entity.id());
            scenery.held.onRemoved(entity, isDespawned);
            exporter.onDeparted(entity);
        }
    }

    /** Call it before the first record of each message. */
    void setSender(SenderSchema next) {
        sender = next;
    }

    /** Fails the reader if the record is malformed. A ghost may then be half updated, so the sender's must go. */
    void onRecord(int kind, int from, long sentTick, BitReader in) {
        switch (kind) {
            case ClusterMessages.GHOST -> onGhost(from, sentTick, in);
            case ClusterMessages.GHOST_GONE -> onGhostGone(from, in);
            case ClusterMessages.ENTITY -> onEntity(in);
            case ClusterMessages.EFFECT -> onEffect(in);
            case ClusterMessages.EVENT -> onEvent(in);
            case ClusterMessages.VIEWER_EVENT -> onViewerEvent(sentTick, in);
            case ClusterMessages.CHECK -> onCheck(in);
            default -> scenery.onRecord(kind, from, in);
        }
    }

    void onEntity(BitReader in) {
        long id = in.id();
        SenderSchema.SentKind sent = sender.readKind(in);
        CompiledSchema.Kind kind = sent.own();
        ClusteredEntity known = scene.withId(id);
        if (kind == null) {
            skipEntity(sent, in);
            return;
        }
        if (known != null && !known.isGhost()) {
            in.fail();
        }
        if (!tryAccept(id, kind, known, in)) {
            return;
        }
        ClusteredEntity entity = known == null ? scene.add(id, kind) : known;
        // The count is 0 only in a message that cannot be read, which the caller reports.
        hopCounts.put(id, Math.max(1, in.golomb(2)));
        boolean hasJumped = table.hasJumped(entity);
        table.remove(entity);
        entity.setGhost(false);
        try {
            codec.read(entity, sent.fields(), in);
        } catch (IllegalArgumentException _) {
            in.fail();
        }
        if (hasJumped) {
            entity.markJumped();
        }
        exporter.markFieldsChanged(entity);
        persistent.readHandoff(entity, sent.sentAs(), in);
        // Removing an entity that is tied to its row would delete the row.
        boolean isTied = kind.type().isPersistent() && !in.failed();
        scenery.held.readHandoff(entity.exists() ? entity : null, in);
        if (!in.failed() || isTied) {
            context.count(ClusterCounter.ENTITY_RECEIVED);
        } else {
            entity.remove(/* isDespawned= */ false);
        }
    }

    /** Reads the entities that come with a player. If that fails, the avatar does not stay here without its player. */
    void onOwnedEntities(TransferState.AvatarState player, BitReader in) {
        ClusteredEntity known = scene.withId(player.avatarId());
        if (known != null && !known.isGhost()) {
            in.fail();
            return;
        }
        for (int i = 0; i < player.ownedIds().size() && !in.failed(); i++) {
            int start = in.position();
            if (in.id() != player.ownedIds().get(i)) {
                in.fail();
            }
            in.seek(start);
            onEntity(in);
        }
        ClusteredEntity avatar = scene.withId(player.avatarId());
        if (in.failed() && avatar != null && !avatar.isGhost()) {
            avatar.despawn();
        }
    }

    /** No server hands off a type that the receiver lacks, unless its view of the cluster is wrong. */
    private void skipEntity(SenderSchema.SentKind sent, BitReader in) {
        in.golomb(2);
        try {
            codec.skip(sent.kind(), in);
        } catch (IllegalArgumentException _) {
            in.fail();
        }
        var _ = persistent.readGhost(sent.sentAs(), in);
        scenery.held.readHandoff(null, in);
    }

    private void onGhost(int from, long sentTick, BitReader in) {
        long id = in.id();
        SenderSchema.SentKind sent = sender.readKind(in);
        CompiledSchema.Kind kind = sent.kind();
        long hopCount = in.golomb(2);
        keyframe.read(sentTick, kind, schema.space, in);
        boolean hasJumped = in.flag();
        boolean isDespawned = in.flag();
        MovementGoal attachment = codec.readAttachment(kind, in);
        FieldValues fields = in.flag() ? codec.readGhostFields(sent.fields(), isDespawned, in) : null;
        Disclosure disclosure = fields == null ? Disclosure.NONE : DisclosureCodec.read(in);
        Consumer<ClusteredEntity> tieToRow = fields == null ? _ -> {} : persistent.readGhost(sent.sentAs(), in);
        boolean hasLists = !isDespawned && kind.layout().listCount() > 0;
        boolean hasDelta = hasLists && in.flag();
        boolean hasWholeLists = !hasLists || (hasDelta && in.flag());
        ClusteredEntity ghost = scene.withId(id);
        CompiledSchema.Kind own = sent.own();
        if (own != null && !tryAccept(id, own, ghost, in)) {
            return;
        }
        boolean isUseless = ghost == null
                ? fields == null || !hasWholeLists
                : !ghost.isGhost() || hopCount < table.hopCountOf(ghost);
        if (own == null || isUseless) {
            if (hasDelta) {
                ListDelta.skip(in, kind.layout(), kind.layout().fieldCount());
            }
            return;
        }
        ghost = ghost == null ? scene.add(id, own) : ghost;
        table.put(ghost, from, hopCount, keyframe);
        ghost.setAttachment(attachment);
        if (hasDelta) {
            ghost.applyListDelta(in, sent.fields());
        }
        if (fields != null) {
            EntityCodec.updateGhostFields(ghost, sent.fields(), isDespawned, fields);
            ghost.setDisclosure(disclosure);
            tieToRow.accept(ghost);
        }
        if (hasJumped) {
            table.onJumped(ghost);
        }
        if (isDespawned) {
            table.onDespawned(ghost);
        }
    }

    /** The ghost of an entity that has only changed servers stays for a moment, until its new server updates it. */
    private void onGhostGone(int from, BitReader in) {
        ClusteredEntity ghost = scene.withId(in.id());
        boolean hasMoved = in.flag();
        if (ghost != null && ghost.isGhost() && table.sourceOf(ghost) == from) {
            table.expireAt(ghost, hasMoved ? expiryTick() : 0);
        }
    }

    /** Another server's transaction has written the entity through its ghost, or has found the ghost out of date. */
    private void onCheck(BitReader in) {
        ClusteredEntity entity = scene.withId(in.id());
        if (entity != null && !entity.isGhost()) {
            persistent.check(entity);
        }
    }

    private void onEffect(BitReader in) {
        long targetId = in.id();
        int hopCount = in.below(EFFECT_HOPS_MAX + 1, 0);
        int index = in.below(sender.mapping.from.effects.size(), 1);
        if (in.failed()) {
            return;
        }
        SchemaMapping.EffectMapping form = sender.mapping.effect(index);
        FieldValues values = form == null
                ? codec.readFields(sender.mapping.from.effects.get(index).layout(), in)
                : codec.readFields(form.fields(), in);
        if (!in.failed() && (form == null || !scene.tryAddEffect(form.to(), values, targetId, hopCount))) {
            context.count(ClusterCounter.EFFECT_LOST);
        }
    }

    private void onEvent(BitReader in) {
        var area = new SphereArea(in.real(), in.real(), in.real(), in.real());
        boolean isReliable = in.flag();
        Message message = sender.readEvent(isReliable, in, events);
        if (message != null) {
            scene.showEvent(area, isReliable, message);
        }
    }

    private void onViewerEvent(long sentTick, BitReader in) {
        ClusteredEntity entity = scene.withId(in.id());
        boolean isReliable = in.flag();
        Message message = sender.readEvent(isReliable, in, events);
        if (entity != null && message != null && !scene.tryShowToViewers(entity, sentTick, isReliable, message)) {
            context.count(ClusterCounter.EFFECT_LOST);
        }
    }

    /** An effect follows its target's handoff down the same pipe, so the effect cannot arrive first. */
    @Override
    public void sendEffect(ClusteredEntity ghost, CompiledSchema.Effect form, FieldValues values, int hopCount) {
        Neighbour owner = neighbours.find(table.sourceOf(ghost));
        if (owner == null || hopCount == EFFECT_HOPS_MAX) {
            context.count(ClusterCounter.EFFECT_LOST);
        } else {
            BitWriter out = owner.record(ClusterMessages.EFFECT).id(ghost.id());
            values.writeAll(out.golomb(hopCount + 1L, 0).golomb(form.index(), 1));
        }
    }

    @Override
    public void sendEvent(SphereArea area, boolean isReliable, Message message) {
        router.get().findWithin(area.x(), area.y(), area.radius(), servers);
        for (int i = 0; i < servers.size(); i++) {
            Neighbour neighbour = neighbours.find(servers.getInt(i));
            if (neighbour != null) {
                BitWriter out = neighbour.lateRecord(ClusterMessages.EVENT);
                out.real(area.x()).real(area.y()).real(area.z()).real(area.radius());
                out.flag(isReliable);
                ClusterMessages.writeBytes(message.toByteArray(), out);
            }
        }
    }

    /** Which servers have a ghost of one of ours is known when the tick ends. For another's, its place has to say. */
    @Override
    public void sendToViewers(ClusteredEntity entity, boolean isReliable, Message message) {
        boolean isForAll = !entity.isGhost() || entity.disclosure().isRevealed();
        if (!isForAll) {
            router.get().findAudience(entity.x(), entity.y(), servers);
            servers.addInt(table.sourceOf(entity));
        }
        for (Neighbour neighbour : neighbours.all()) {
            if (isForAll || servers.containsInt(neighbour.server)) {
                long ghostId = entity.isGhost() ? SentGhosts.NONE : entity.id();
                BitWriter out = neighbour
                        .lateRecord(ClusterMessages.VIEWER_EVENT, ghostId)
                        .id(entity.id());
                out.flag(isReliable);
                ClusterMessages.writeBytes(message, out);
            }
        }
    }

    private void askToCheck(ClusteredEntity ghost) {
        Neighbour owner = neighbours.find(table.sourceOf(ghost));
        if (owner != null) {
            owner.record(ClusterMessages.CHECK).id(ghost.id());
        }
    }

    /** Fails the reader, unless an entity can have this id and kind. Returns whether the record is sound so far. */
    private static boolean tryAccept(long id, CompiledSchema.Kind kind, @Nullable ClusteredEntity known, BitReader in) {
        if (id == 0 || (known != null && known.kind().index() != kind.index())) {
            in.fail();
        }
        return !in.failed();
    }

    private long expiryTick() {
        return scene.tick() + 2 + schema.space.tickRate() / 2;
    }
}
