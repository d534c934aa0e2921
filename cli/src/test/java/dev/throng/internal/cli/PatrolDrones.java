package dev.throng.internal.cli;

import static dev.throng.internal.cli.PatrolSchema.AGE;
import static dev.throng.internal.cli.PatrolSchema.DRONE;
import static dev.throng.internal.cli.PatrolSchema.SERIAL;
import static dev.throng.internal.cli.PatrolSchema.SPARK;

import dev.throng.game.Entity;
import dev.throng.game.Scene;
import dev.throng.world.Draft;
import dev.throng.world.Field;
import java.util.List;
import java.util.Random;

/** The drones of {@link PatrolGame}. They tumble along curves, change one field at a time, and drop sparks. */
final class PatrolDrones {
    private static final int DRONE_COUNT = 10;
    private static final int SPARK_PERIOD_TICKS = 40;
    private static final int SPARK_LIFE_TICKS = 25;
    private static final List<String> TEXTS = List.of("", "plain", "naïve café", "Привет", "日本語", "🦊 %s {0} \\n");

    private final Scene scene;
    private final Random random = new Random(1);

    PatrolDrones(Scene scene) {
        this.scene = scene;
        for (int i = 0; i < DRONE_COUNT; i++) {
            Entity drone = scene.spawn(DRONE, 0, 0, 0);
            drone.set(AGE, i * 1004L);
            fly(drone);
            DRONE.sharedFields().forEach(field -> change(drone, field));
        }
    }

    void onTick() {
        for (Entity drone : List.copyOf(scene.all(DRONE))) {
            drone.set(AGE, drone.get(AGE) + 1);
            fly(drone);
            List<Field> fields = DRONE.sharedFields();
            if (random.nextInt(3) == 0) {
                change(drone, fields.get(random.nextInt(fields.size())));
            }
            if (drone.get(AGE) % SPARK_PERIOD_TICKS == 0) {
                Entity spark = scene.spawn(SPARK, drone.x(), drone.y());
                spark.set(SERIAL, drone.get(AGE));
                spark.travelTo(drone.y(), -drone.x(), 0, 6);
            }
        }
        for (Entity spark : List.copyOf(scene.all(SPARK))) {
            spark.set(AGE, spark.get(AGE) + 1);
            if (spark.get(AGE) == SPARK_LIFE_TICKS) {
                spark.despawn();
            }
        }
    }

    private void fly(Entity drone) {
        double seconds = drone.get(AGE) * scene.tickSeconds();
        drone.moveTo(28 * Math.sin(0.3 * seconds), 28 * Math.cos(0.4 * seconds), 5 * Math.sin(seconds));
        drone.setVelocity(8.4 * Math.cos(0.3 * seconds), -11.2 * Math.sin(0.4 * seconds), 5 * Math.cos(seconds));
        // A turn about an axis that is near z, so that the nose never points straight up and the heading stays exact.
        double sine = Math.sin(seconds / 2);
        drone.setOrientation(sine * 2 / 7, sine * 3 / 7, sine * 6 / 7, Math.cos(seconds / 2));
    }

    private void change(Draft values, Field field) {
        switch (field) {
            case Field.Whole whole -> values.set(whole, random.nextLong(whole.min(), whole.max()));
            case Field.Real real -> values.set(real, random.nextDouble(real.min(), real.max()));
            case Field.Flag flag -> values.set(flag, random.nextBoolean());
            case Field.Angle angle -> values.set(angle, random.nextDouble(Math.TAU));
            case Field.Text text -> values.set(text, TEXTS.get(random.nextInt(TEXTS.size())));
            case Field.Wholes list ->
                values.set(
                        list,
                        random.ints(random.nextInt(list.countMax() + 1), list.min(), list.max())
                                .toArray());
            case Field.Bytes bytes -> {
                byte[] value = new byte[random.nextInt(bytes.bytesMax() + 1)];
                random.nextBytes(value);
                values.set(bytes, value);
            }
            case Field.Rows rows -> changeRows(values, rows);
        }
    }

    /** Changes one column of one row, or else the whole list. */
    private void changeRows(Draft values, Field.Rows rows) {
        List<Field> columns = rows.columns();
        if (values.size(rows) > 0 && random.nextBoolean()) {
            change(values.row(rows, random.nextInt(values.size(rows))), columns.get(random.nextInt(columns.size())));
            return;
        }
        values.resize(rows, 0);
        for (int left = random.nextInt(rows.countMax() + 1); left > 0; left--) {
            Draft row = values.addRow(rows);
            columns.forEach(column -> change(row, column));
        }
    }
}
