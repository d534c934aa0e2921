package dev.throng.examples.dis;

import dev.throng.game.Entity;
import dev.throng.game.Game;
import dev.throng.game.GameProvider;
import dev.throng.game.Scene;
import dev.throng.game.Views;
import dev.throng.game.World;
import dev.throng.net.Message;
import dev.throng.world.EntityType;
import dev.throng.world.EventType;
import dev.throng.world.Field;
import dev.throng.world.Replication;
import dev.throng.world.Schema;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.commons.math3.geometry.euclidean.threed.Vector3D;
import org.jspecify.annotations.Nullable;

/** An 8 km firing range, where players drive tanks among an exercise's entities. Served only if given a network. */
public final class Range implements GameProvider.Ticked {
    static final double EXTENT = 4000;
    private static final double FOCUS = 1000;

    static final Field.Text MARKING = new Field.Text("marking", 11);
    static final Field.Whole FORCE = new Field.Whole("force", 0, 255);
    static final EntityType TANK = vehicle("tank");
    static final EntityType VISITOR = vehicle("visitor");

    static final Field.Whole STEER = new Field.Whole("steer", -1, 1);
    static final Field.Flag TRIGGER = new Field.Flag("trigger");

    static final Field.Whole SOURCE = Field.id("source");
    static final Field.Whole TARGET = Field.id("target");
    static final Field.Real X = new Field.Real("x", -EXTENT, EXTENT, 0.125);
    static final Field.Real Y = new Field.Real("y", -EXTENT, EXTENT, 0.125);
    static final EventType FIRE = EventType.unreliable("fire", SOURCE, TARGET, X, Y);
    static final EventType DETONATION = EventType.unreliable("detonation", SOURCE, TARGET, X, Y);
    static final EventType COLLISION = EventType.unreliable("collision", SOURCE, TARGET, X, Y);

    private final DisExerciseConfig exercise;
    private final Wire wire;
    private volatile DisGateway.Tally tally = new DisGateway.Tally(0, 0, 0, Map.of());

    /** The exercise's network. Both calls come on the tick, and must not block. */
    public interface Wire {
        void send(Message pdu);

        /** Passes on the datagrams that have come. */
        void poll(Consumer<Message> receiver);
    }

    public Range(DisExerciseConfig exercise, Wire wire) {
        this.exercise = exercise;
        this.wire = wire;
    }

    @Override
    public String name() {
        return "dis";
    }

    @Override
    public Schema schema() {
        return new Schema(EXTENT, 1.0 / 16)
                .withEntities(TANK, VISITOR)
                .withInput(STEER, TRIGGER)
                .withEvents(FIRE, DETONATION, COLLISION);
    }

    @Override
    public Views views() {
        return new Views(FOCUS);
    }

    /** Each server would have its own gateway, and its own copy of every visitor. */
    @Override
    public boolean allowsCluster() {
        return false;
    }

    @Override
    public Game create(World world) {
        var gateway = new DisGateway(world.scene(), exercise, wire::send);
        return new TankRules(world.scene(), gateway, () -> {
            gateway.advance();
            wire.poll(gateway::onDatagram);
            tally = gateway.tally();
        });
    }

    public DisGateway.Tally tally() {
        return tally;
    }

    /** Sends an event to the players near a place, if it is on the range. An entity outside the scene has id 0. */
    static void announce(
            Scene scene, EventType type, @Nullable Entity source, @Nullable Entity target, Vector3D place) {
        if (place.getNormInf() <= EXTENT) {
            Scene.Event event = scene.event(type);
            event.fields()
                    .set(SOURCE, source == null ? 0 : source.id())
                    .set(TARGET, target == null ? 0 : target.id())
                    .set(X, place.getX())
                    .set(Y, place.getY());
            event.sendAround(place.getX(), place.getY(), place.getZ(), FOCUS);
        }
    }

    private static EntityType vehicle(String name) {
        return new EntityType(name, new Replication.DeadReckoning(0.5, 0.1))
                .inThreeDimensions()
                .withFields(MARKING, FORCE);
    }
}
