package dev.throng.internal.cli;

import static dev.throng.internal.cli.PatrolSchema.CALLER;
import static dev.throng.internal.cli.PatrolSchema.CHIMES;
import static dev.throng.internal.cli.PatrolSchema.CROSSINGS;
import static dev.throng.internal.cli.PatrolSchema.LEGS;
import static dev.throng.internal.cli.PatrolSchema.RECEIPT;
import static dev.throng.internal.cli.PatrolSchema.REPLIES;
import static dev.throng.internal.cli.PatrolSchema.SCHEMA;
import static dev.throng.internal.cli.PatrolSchema.WALKER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.throng.game.Entity;
import dev.throng.game.Player;
import dev.throng.game.World;
import dev.throng.world.EntityType;
import dev.throng.world.Field;
import dev.throng.world.Pose;
import dev.throng.world.Values;
import java.util.HexFormat;
import java.util.Locale;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** One server's own account of {@link PatrolGame}, read from its scene. It leaves out other servers' entities. */
final class PatrolReport {
    private PatrolReport() {}

    /** A line for each player. */
    static String progress(World world) {
        var lines = new StringBuilder();
        for (Player player : world.players()) {
            Entity walker = world.scene().avatarOf(player);
            lines.append(String.format(
                    Locale.ROOT,
                    "caller=%s account=%s legs=%d replies=%d crossings=%d\n",
                    walker.get(CALLER),
                    new String(player.userData(), UTF_8).replace("\0", ""),
                    walker.get(LEGS),
                    walker.get(REPLIES),
                    walker.get(CROSSINGS)));
        }
        return lines.toString();
    }

    /** What the player who calls themselves this should see, in the form that {@link PatrolView} reads. */
    static String view(World world, String caller) {
        var lines = new StringBuilder();
        for (EntityType type : SCHEMA.entities()) {
            for (Entity entity : world.scene().all(type)) {
                boolean isOwn = entity.is(WALKER) && entity.get(CALLER).equals(caller);
                lines.append("entity ").append(entity.id()).append(poseOf(entity));
                lines.append(": ").append(type.name());
                type.sharedFields().forEach(field -> lines.append(entryOf(entity, field)));
                if (isOwn) {
                    type.ownerFields().forEach(field -> lines.append(entryOf(entity, field)));
                } else if (entity.is(WALKER)) {
                    lines.append(" goal_x=0.0000 goal_y=0.0000 rests=0 bag=");
                }
                lines.append('\n').append(isOwn ? totalsOf(entity) : "");
            }
        }
        return lines.toString();
    }

    private static String totalsOf(Entity walker) {
        return "avatar: " + walker.id()
                + "\nchimes: " + walker.get(CHIMES) + " " + PatrolGame.chimeLabel(walker.get(CHIMES))
                + "\nreplies: " + walker.get(REPLIES) + " " + walker.get(RECEIPT)
                + "\nfailure: " + PatrolGame.STOPPED + "\n";
    }

    private static String poseOf(Pose pose) {
        double x = pose.orientationX();
        double y = pose.orientationY();
        double z = pose.orientationZ();
        double w = pose.orientationW();
        return DoubleStream.of(
                        pose.x(),
                        pose.y(),
                        pose.z(),
                        1 - 2 * (y * y + z * z),
                        2 * (x * y + w * z),
                        2 * (x * z - w * y),
                        2 * (x * z + w * y),
                        2 * (y * z - w * x),
                        1 - 2 * (x * x + y * y))
                .mapToObj(number -> " " + textOf(number))
                .collect(joining());
    }

    private static String entryOf(Values values, Field field) {
        return " " + field.name() + "=" + textOf(values, field);
    }

    private static String textOf(Values values, Field field) {
        return switch (field) {
            case Field.Whole whole -> Long.toString(values.get(whole));
            case Field.Real real -> textOf(values.get(real));
            case Field.Flag flag -> values.get(flag) ? "1" : "0";
            case Field.Angle angle -> textOf(values.get(angle));
            case Field.Text text -> values.get(text);
            case Field.Wholes list ->
                IntStream.range(0, values.size(list))
                        .mapToObj(i -> values.get(list, i) + ";")
                        .collect(joining());
            case Field.Bytes bytes -> HexFormat.of().formatHex(values.get(bytes));
            case Field.Rows rows ->
                IntStream.range(0, values.size(rows))
                        .mapToObj(i -> rows.columns().stream()
                                .map(column -> textOf(values.row(rows, i), column))
                                .collect(joining(",", "", ";")))
                        .collect(joining());
        };
    }

    private static String textOf(double number) {
        return String.format(Locale.ROOT, "%.4f", number);
    }
}
