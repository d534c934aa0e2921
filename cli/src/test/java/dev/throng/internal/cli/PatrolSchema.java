package dev.throng.internal.cli;

import dev.throng.world.EntityType;
import dev.throng.world.EventType;
import dev.throng.world.Field;
import dev.throng.world.Replication;
import dev.throng.world.RequestType;
import dev.throng.world.Schema;
import java.util.List;

/** The schema of {@link PatrolGame}, which has every kind of field and of column. */
final class PatrolSchema {
    static final double EXTENT = 32;
    static final double STEP = 1.0 / 128;

    /** How far a client's estimate may be from the server's pose, in units and in radians. */
    static final double THRESHOLD = 0.03;

    static final Field.Whole ITEM = new Field.Whole("item", -1000, 1000);
    static final Field.Real WEIGHT = new Field.Real("weight", 0, 100, 0.125);
    static final Field.Flag FRAGILE = new Field.Flag("fragile");
    static final Field.Angle TILT = new Field.Angle("tilt", 6);
    static final Field.Text NOTE = new Field.Text("note", 40);

    /** Too wide for a double to hold. */
    static final Field.Whole MILEAGE = new Field.Whole("mileage", -(1L << 61), 1L << 61);

    static final Field.Real CHARGE = new Field.Real("charge", -50, 50, 0.125);
    static final Field.Flag LIT = new Field.Flag("lit");
    static final Field.Angle BEARING = new Field.Angle("bearing", 10);
    static final Field.Text LABEL = new Field.Text("label", 40);
    static final Field.Wholes CODES = new Field.Wholes("codes", 6, -100_000, 100_000);
    static final Field.Bytes PAYLOAD = new Field.Bytes("payload", 400);
    static final Field.Rows CARGO = new Field.Rows("cargo", 5, ITEM, WEIGHT, FRAGILE, TILT, NOTE);

    static final Field.Text CALLER = new Field.Text("caller", 40);
    static final Field.Real GOAL_X = new Field.Real("goal_x", -EXTENT, EXTENT, 0.125);
    static final Field.Real GOAL_Y = new Field.Real("goal_y", -EXTENT, EXTENT, 0.125);
    static final Field.Flag RESTS = new Field.Flag("rests");
    static final Field.Rows BAG = new Field.Rows("bag", 4, ITEM, NOTE);
    static final Field.Whole SERIAL = counter("serial");
    static final Field.Text RECEIPT = new Field.Text("receipt", 100);
    static final Field.Angle COURSE = new Field.Angle("course", 12);
    static final Field.Flag WALKS = new Field.Flag("walks");

    // Only the servers have these.
    static final Field.Whole AGE = counter("age");
    static final Field.Whole LEGS = counter("legs");
    static final Field.Whole CROSSINGS = counter("crossings");
    static final Field.Whole CHIMES = counter("chimes");
    static final Field.Whole REPLIES = counter("replies");

    private static final Replication RECKONED = new Replication.DeadReckoning(THRESHOLD, THRESHOLD);

    static final EntityType WALKER = new EntityType("walker", RECKONED)
            .withFields(CALLER)
            .withOwnerFields(GOAL_X, GOAL_Y, RESTS, BAG)
            .withServerFields(LEGS, CROSSINGS, CHIMES, REPLIES, RECEIPT);
    static final EntityType DRONE = new EntityType("drone", RECKONED)
            .inThreeDimensions()
            .withOrientation()
            .withFields(MILEAGE, CHARGE, LIT, BEARING, LABEL, CODES, PAYLOAD, CARGO)
            .withServerFields(AGE);
    static final EntityType SPARK = new EntityType("spark", new Replication.Goals(THRESHOLD))
            .withFields(SERIAL)
            .withServerFields(AGE);

    static final EventType CHIME = EventType.reliable("chime", SERIAL, LABEL);
    static final RequestType STOW = new RequestType("stow", List.of(CALLER, PAYLOAD, BAG), List.of(RECEIPT));

    static final Schema SCHEMA = new Schema(EXTENT, STEP)
            .withEntities(WALKER, DRONE, SPARK)
            .withInput(COURSE, WALKS)
            .withEvents(CHIME)
            .withRequests(STOW);

    private PatrolSchema() {}

    private static Field.Whole counter(String name) {
        return new Field.Whole(name, 0, 1_000_000);
    }
}
