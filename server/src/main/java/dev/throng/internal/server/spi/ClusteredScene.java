package dev.throng.internal.server.spi;

import dev.throng.internal.protocol.world.CompiledSchema;
import dev.throng.internal.protocol.world.FieldValues;
import dev.throng.net.Message;
import org.jspecify.annotations.Nullable;

/** A scene, as the cluster uses it to exchange entities with other servers. It belongs to the world's tick thread. */
public interface ClusteredScene {
    CompiledSchema schema();

    /** The greatest distance at which a player with the default focus can have an entity in view. */
    double sightRadius();

    /** The tick that is being simulated or, once its frame is published, the next tick. */
    long tick();

    void setRemoteSink(RemoteEffectSink sink);

    void setChangeListener(EntityChangeListener listener);

    /** Puts this number into the id of each entity spawned from now on, so that no two servers make the same id. */
    void setOrigin(int origin);

    int slotCount();

    /** Leaves out ghosts. */
    int ownEntityCount();

    /** Each call counts as a visit to an entity. */
    @Nullable
    ClusteredEntity atSlot(int slot);

    @Nullable
    ClusteredEntity withId(long id);

    /** Adds a ghost with another server's id or, if the id is 0, a new entity of this server's own. */
    ClusteredEntity add(long id, CompiledSchema.Kind kind);

    /** The x of the point that a player looks from. */
    double viewX(ScenePlayer player);

    double viewY(ScenePlayer player);

    /** Returns false if too many effects are waiting. */
    boolean tryAddEffect(CompiledSchema.Effect form, FieldValues values, long targetId, int hopCount);

    /** Sends an event to this server's players in an area, and not on to other servers. */
    void showEvent(SphereArea area, boolean isReliable, Message message);

    /** The same for those who have an entity in view. Returns false if the scene has no room for the event. */
    boolean tryShowToViewers(ClusteredEntity entity, long sentTick, boolean isReliable, Message message);
}
