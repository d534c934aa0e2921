package dev.throng.internal.cluster.handoff;

import dev.throng.internal.cluster.map.TileOwners;
import dev.throng.internal.protocol.world.BitReader;
import dev.throng.internal.protocol.world.BitWriter;
import dev.throng.internal.server.spi.ClusteredEntity;
import dev.throng.internal.server.spi.ClusteredScene;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import org.agrona.collections.Int2ObjectHashMap;
import org.agrona.collections.Long2ObjectHashMap;
import org.agrona.collections.LongArrayList;
import org.jspecify.annotations.Nullable;

/**
 * The pieces of scenery that this server answers for, by home tile: those that are its own entities, those that were
 * despawned, and those that it has just handed off. It belongs to the tick thread.
 *
 * <p>Each spawn of a piece has a <em>serial</em>, which rises with time. Of two copies of a piece the one with the lower
 * serial stays, so every server makes the same choice, and the piece keeps the state that players have given it.
 *
 * <pre>
 * in an entity's handoff = [key(63)  serial(63)]
 * </pre>
 */
final class HeldScenery {
    static final int SERIAL_BITS = Long.SIZE - 1;

    /** The serial of a piece that the game has despawned. It is the lowest, so no copy brings the piece back. */
    static final long DESPAWNED = 0;

    /** A handoff has arrived by then, or its pipe has timed out. */
    static final int TRANSIT_SECONDS = 6;

    static final class Piece {
        final long key;
        long serial;

        /** Null once the piece is despawned or handed off. */
        @Nullable
        ClusteredEntity entity;

        /** The server that the piece was handed off to. */
        int receiver = TileOwners.NOBODY;

        private long expiryTick;

        private Piece(long key, long serial, @Nullable ClusteredEntity entity) {
            this.key = key;
            this.serial = serial;
            this.entity = entity;
        }
    }

    /** The home tiles whose pieces have changed. The caller clears them. */
    final BitSet changedTiles = new BitSet();

    /** The home tiles that may have despawned pieces which have not been handed off. The caller clears them. */
    final BitSet tilesWithDespawns = new BitSet();

    private final ClusteredScene scene;
    private final int tileCount;
    private final int tickRate;
    private final Int2ObjectHashMap<Long2ObjectHashMap<Piece>> byTile = new Int2ObjectHashMap<>();
    private final Long2ObjectHashMap<Piece> byEntityId = new Long2ObjectHashMap<>();
    private final ArrayDeque<Piece> inTransit = new ArrayDeque<>();

    /** The entities that have lost to another copy, and are still in the scene. */
    private final LongArrayList surplusIds = new LongArrayList();

    HeldScenery(ClusteredScene scene, int tileCount) {
        this.scene = scene;
        this.tileCount = tileCount;
        tickRate = scene.schema().space.tickRate();
    }

    /** The serial of what a server spawns at a tick. All servers number their ticks by one clock. */
    static long serialOf(long tick, int server) {
        return (tick + 1) << Character.SIZE | (char) server;
    }

    @Nullable
    Piece find(long key) {
        Long2ObjectHashMap<Piece> pieces = byTile.get(SceneryKeys.tileOf(key));
        return pieces == null ? null : pieces.get(key);
    }

    /** Returns 0 unless the piece is an entity of this server's own. */
    long idOf(long key) {
        Piece piece = find(key);
        return piece == null || piece.entity == null ? 0 : piece.entity.id();
    }

    /** No piece may be added or dropped during a walk of the result. */
    Collection<Piece> of(int tile) {
        Long2ObjectHashMap<Piece> pieces = byTile.get(tile);
        return pieces == null ? List.of() : pieces.values();
    }

    /** Takes a piece, with no entity if it is despawned. If there is another copy here, one of them becomes surplus. */
    void add(long key, long serial, @Nullable ClusteredEntity entity) {
        Piece other = find(key);
        if (other != null && other.receiver == TileOwners.NOBODY && other.serial <= serial) {
            if (entity != null) {
                surplusIds.addLong(entity.id());
            }
            return;
        }
        if (other != null) {
            drop(other);
        }
        int tile = SceneryKeys.tileOf(key);
        var piece = new Piece(key, serial, entity);
        byTile.computeIfAbsent(tile, (int _) -> new Long2ObjectHashMap<>()).put(key, piece);
        changedTiles.set(tile);
        if (entity == null) {
            tilesWithDespawns.set(tile);
        } else {
            byEntityId.put(entity.id(), piece);
        }
    }

    /** Forgets a piece. Its entity becomes surplus. */
    void drop(Piece piece) {
        ClusteredEntity entity = piece.entity;
        if (entity != null) {
            byEntityId.remove(entity.id());
            surplusIds.addLong(entity.id());
        }
        forget(piece);
    }

    /**
     * Takes the surplus entities out of the scene. Call this before the next handoff, in which they would have no key. One
     * that a player owns stays with them, as an ordinary entity.
     */
    void removeSurplus() {
        for (int i = 0; i < surplusIds.size(); i++) {
            ClusteredEntity entity = scene.withId(surplusIds.getLong(i));
            if (entity != null && !entity.isGhost() && entity.owner() == null) {
                entity.remove(/* isDespawned= */ false);
            }
        }
        surplusIds.clear();
    }

    /** One of this server's own entities is leaving the scene. */
    void onRemoved(ClusteredEntity entity, boolean isDespawned) {
        Piece piece = byEntityId.remove(entity.id());
        if (piece != null && isDespawned) {
            piece.entity = null;
            piece.serial = DESPAWNED;
            changedTiles.set(SceneryKeys.tileOf(piece.key));
            tilesWithDespawns.set(SceneryKeys.tileOf(piece.key));
        } else if (piece != null) {
            forget(piece);
        }
    }

    void writeHandoff(ClusteredEntity entity, int receiver, BitWriter out) {
        Piece piece = byEntityId.remove(entity.id());
        out.flag(piece != null);
        if (piece != null) {
            out.bits(piece.key, SceneryKeys.BITS).bits(piece.serial, SERIAL_BITS);
            onHandedOff(piece, receiver);
        }
    }

    /** The entity is null if it is of a type that this release lacks, and is stepped over. */
    void readHandoff(@Nullable ClusteredEntity entity, BitReader in) {
        if (!in.flag()) {
            return;
        }
        long key = SceneryKeys.read(tileCount, in);
        long serial = in.bits(SERIAL_BITS);
        if (serial == DESPAWNED || (entity != null && byEntityId.containsKey(entity.id()))) {
            in.fail();
        }
        if (entity != null && !in.failed()) {
            add(key, serial, entity);
        }
    }

    /** This server answers for the piece a while longer, so that it is not taken for lost while it is on its way. */
    void onHandedOff(Piece piece, int receiver) {
        piece.entity = null;
        piece.receiver = receiver;
        // Whole seconds make one change to a tile out of many handoffs.
        piece.expiryTick = Math.ceilDiv(scene.tick(), tickRate) * tickRate + (long) TRANSIT_SECONDS * tickRate;
        inTransit.add(piece);
    }

    /** Forgets up to so many pieces that were handed off long enough ago. */
    void expire(int countMax) {
        for (int i = 0; i < countMax && !inTransit.isEmpty() && inTransit.element().expiryTick <= scene.tick(); i++) {
            forget(inTransit.remove());
        }
    }

    /** Forgets every piece, and leaves the entities in the scene. */
    void clear() {
        byTile.keySet().forEach(changedTiles::set);
        byTile.clear();
        byEntityId.clear();
        inTransit.clear();
    }

    /** Does nothing if another copy has taken the piece's place. */
    private void forget(Piece piece) {
        int tile = SceneryKeys.tileOf(piece.key);
        Long2ObjectHashMap<Piece> pieces = byTile.get(tile);
        if (pieces != null && piece.equals(pieces.get(piece.key))) {
            pieces.remove(piece.key);
            changedTiles.set(tile);
            if (pieces.isEmpty()) {
                byTile.remove(tile);
            }
        }
    }
}
