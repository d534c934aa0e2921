package dev.throng.examples.rts;

import dev.throng.game.Game;
import dev.throng.game.GameProvider;
import dev.throng.game.Views;
import dev.throng.game.World;
import dev.throng.world.EntityType;
import dev.throng.world.Field;
import dev.throng.world.Replication;
import dev.throng.world.RequestType;
import dev.throng.world.Schema;
import java.util.List;
import java.util.Map;

/** The battle on the server. A player takes over a free army at any time, and sees only what its units do. */
public final class FogWar implements GameProvider.Ticked {
    static final double SIGHT = 40;
    static final double SCOUT_SIGHT = 80;

    static final Field.Whole SEAT = new Field.Whole("seat", 0, Battle.SEATS - 1);
    static final Field.Whole HEALTH = new Field.Whole("health", 0, 10);
    static final Field.Whole SQUAD = new Field.Whole("squad", 0, Battle.SQUADS - 1);
    static final Field.Whole X = new Field.Whole("x", 0, Battle.SIDE - 1);
    static final Field.Whole Y = new Field.Whole("y", 0, Battle.SIDE - 1);
    static final RequestType ORDER = new RequestType("order", List.of(SQUAD, X, Y), List.of());
    static final EntityType SOLDIER = unit("soldier");

    /** Each squad has one scout. */
    static final EntityType SCOUT = unit("scout");

    @Override
    public String name() {
        return "rts";
    }

    @Override
    public Schema schema() {
        return new Schema(Battle.SIDE / 2.0, 1.0 / 64)
                .withEntities(SOLDIER, SCOUT)
                .withRequests(ORDER);
    }

    @Override
    public Views views() {
        return new Views(SIGHT).withFogOfWar(Map.of(SOLDIER, SIGHT, SCOUT, SCOUT_SIGHT));
    }

    /** The battle is one object, of which each server would have its own. */
    @Override
    public boolean allowsCluster() {
        return false;
    }

    @Override
    public Game create(World world) {
        return new BattleReplicator(world);
    }

    /** Units are dead-reckoned, since replicating goals would tell an enemy where a unit has been sent. */
    private static EntityType unit(String name) {
        return new EntityType(name, new Replication.DeadReckoning(1, 1))
                .withFields(SEAT, HEALTH)
                .withOwnerFields(SQUAD);
    }
}
