package dev.throng.internal.server.tick.scene;

import dev.throng.internal.protocol.collections.IndexedList;
import dev.throng.internal.protocol.world.ClientSchema;
import dev.throng.internal.protocol.world.WorldProtocol;
import dev.throng.internal.server.shared.frame.Viewpoint;
import dev.throng.internal.server.spi.ScenePlayer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A player's viewpoint, inputs and open requests in a scene. It belongs to the tick thread. */
final class SceneViewer extends Viewpoint implements IndexedList.Element {
    /** Owned entities are always in view, so they may take only half of a client's handles. */
    private static final int OWNED_MAX = WorldProtocol.HANDLES_MAX / 2;

    final ScenePlayer player;

    /** What the player's client was sent as it logged in, perhaps by a server of another release. */
    ClientSchema schema;

    InputBuffer inputs;

    /** The viewer's slot in its scene. */
    int slot;

    boolean hasLeft;

    final List<HostedEntity> owned = new ArrayList<>(1);

    final List<HostedRequest> openRequests = new ArrayList<>(0);

    @Nullable
    HostedEntity avatar;

    /** The tick that the player was looking at when they made their latest input. Rewinds go back to it. */
    double viewTick = Double.MAX_VALUE;

    /** The scene's list of viewers with no avatar. This viewer adds and removes itself. */
    private final IndexedList<SceneViewer> spectators;

    private int spectatorIndex = IndexedList.ABSENT;

    /** How many times the player's client has changed worlds. */
    long worldNumber;

    SceneViewer(
            ScenePlayer player,
            long worldNumber,
            ClientSchema schema,
            double focus,
            IndexedList<SceneViewer> spectators) {
        this.worldNumber = worldNumber;
        this.spectators = spectators;
        this.player = player;
        this.schema = schema;
        inputs = newInputs(schema);
        this.focus = focus;
        playerId = player.id();
        setAvatar(null);
    }

    @Override
    public int listIndex() {
        return spectatorIndex;
    }

    @Override
    public void setListIndex(int index) {
        spectatorIndex = index;
    }

    void setAvatar(@Nullable HostedEntity entity) {
        avatar = entity;
        relist();
    }

    /** Drops all that belongs to a client that has gone, since the next one counts everything from the start. */
    void forgetClient(ClientSchema nextSchema) {
        schema = nextSchema;
        inputs = newInputs(nextSchema);
        inputLog.clear();
        viewTick = Double.MAX_VALUE;
        worldNumber = 0;
        openRequests.forEach(HostedRequest::orphan);
        openRequests.clear();
    }

    void leave() {
        hasLeft = true;
        relist();
    }

    void own(HostedEntity entity) {
        if (ownedCount == OWNED_MAX) {
            throw new IllegalStateException("a player owns at most " + OWNED_MAX + " entities");
        }
        owned.add(entity);
        ownedCount++;
    }

    void disown(HostedEntity entity) {
        owned.set(owned.lastIndexOf(entity), owned.getLast());
        owned.removeLast();
        ownedCount--;
        if (entity.equals(avatar)) {
            updateViewpoint();
            setAvatar(null);
        }
    }

    /** Returns the ids of the entities that the player owned. */
    List<Long> disownAll() {
        List<Long> ids = new ArrayList<>();
        while (ownedCount > 0) {
            HostedEntity entity = owned.getLast();
            entity.setOwner(null);
            ids.add(entity.id);
        }
        return ids;
    }

    void updateViewpoint() {
        input = inputs.consumed();
        if (avatar != null) {
            x = avatar.x;
            y = avatar.y;
            z = avatar.z;
        }
    }

    private static InputBuffer newInputs(ClientSchema schema) {
        return new InputBuffer(schema.fromClient.input, schema.fromClient.to.space.tickRate());
    }

    private void relist() {
        boolean spectates = avatar == null && !hasLeft;
        if (spectates && spectatorIndex == IndexedList.ABSENT) {
            spectators.add(this);
        } else if (!spectates && spectatorIndex != IndexedList.ABSENT) {
            spectators.remove(this);
        }
    }
}
