package dev.throng.internal.cli;

import static dev.throng.internal.cli.PatrolSchema.BAG;
import static dev.throng.internal.cli.PatrolSchema.CALLER;
import static dev.throng.internal.cli.PatrolSchema.CHIME;
import static dev.throng.internal.cli.PatrolSchema.CHIMES;
import static dev.throng.internal.cli.PatrolSchema.COURSE;
import static dev.throng.internal.cli.PatrolSchema.CROSSINGS;
import static dev.throng.internal.cli.PatrolSchema.EXTENT;
import static dev.throng.internal.cli.PatrolSchema.GOAL_X;
import static dev.throng.internal.cli.PatrolSchema.GOAL_Y;
import static dev.throng.internal.cli.PatrolSchema.ITEM;
import static dev.throng.internal.cli.PatrolSchema.LABEL;
import static dev.throng.internal.cli.PatrolSchema.LEGS;
import static dev.throng.internal.cli.PatrolSchema.NOTE;
import static dev.throng.internal.cli.PatrolSchema.PAYLOAD;
import static dev.throng.internal.cli.PatrolSchema.RECEIPT;
import static dev.throng.internal.cli.PatrolSchema.REPLIES;
import static dev.throng.internal.cli.PatrolSchema.RESTS;
import static dev.throng.internal.cli.PatrolSchema.SCHEMA;
import static dev.throng.internal.cli.PatrolSchema.SERIAL;
import static dev.throng.internal.cli.PatrolSchema.WALKER;
import static dev.throng.internal.cli.PatrolSchema.WALKS;

import dev.throng.game.Entity;
import dev.throng.game.Game;
import dev.throng.game.GameProvider;
import dev.throng.game.Player;
import dev.throng.game.Request;
import dev.throng.game.Scene;
import dev.throng.game.SceneGame;
import dev.throng.game.Views;
import dev.throng.game.World;
import dev.throng.world.Field;
import dev.throng.world.Schema;
import dev.throng.world.Values;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/**
 * The game that {@link BindingsIT} plays, on one server or in a cluster. Each player steers a walker to and fro along a
 * route, among drones whose fields keep changing, until the command {@code stop}. All of its state is in fields.
 */
public final class PatrolGame implements GameProvider.Ticked {
    static final String STOPPED = "the game has stopped";

    /** In units a second. The probes predict with the same. */
    private static final double WALKING_SPEED = 8;

    private static final int CHIME_TICKS = 5;

    @Override
    public String name() {
        return "patrol";
    }

    @Override
    public Schema schema() {
        return SCHEMA;
    }

    /** Everyone sees everything, so no entity has a reason to enter twice. */
    @Override
    public Views views() {
        return new Views(4 * EXTENT);
    }

    @Override
    public Game create(World world) {
        return new Rules(world);
    }

    static String chimeLabel(long serial) {
        return "鐘 " + serial;
    }

    private static final class Rules implements SceneGame {
        private final World world;
        private final Scene scene;
        private final PatrolDrones drones;

        /** The x and y of one end, and then of the other. */
        private double[] route = {-5, 3, 6, -4};

        private boolean isStopped;

        Rules(World world) {
            this.world = world;
            scene = world.scene();
            drones = new PatrolDrones(scene);
            world.admin().command("route", "Sets the two ends of the walkers' route.", this::setRoute);
            world.admin().command("stop", "Stops everything.", this::stop);
            world.admin().command("progress", "Says what each player has done.", _ -> PatrolReport.progress(world));
            world.admin()
                    .command("view", "Lists what that caller should see.", caller -> PatrolReport.view(world, caller));
        }

        @Override
        public void onJoin(Player player) {
            Entity walker = scene.spawn(WALKER, route[0], route[1]);
            scene.setAvatar(player, walker);
        }

        @Override
        public void onCross(Player player, byte[] saved) {
            count(scene.avatarOf(player), CROSSINGS);
        }

        @Override
        public void onInput(Player player, Values input) {
            if (isStopped) {
                return;
            }
            Entity walker = scene.avatarOf(player);
            double course = input.get(COURSE);
            double speed = input.get(WALKS) ? WALKING_SPEED : 0;
            walker.setVelocity(speed * Math.cos(course), speed * Math.sin(course));
            walker.moveTo(
                    Math.clamp(walker.x() + walker.velocityX() * scene.tickSeconds(), -EXTENT, EXTENT),
                    Math.clamp(walker.y() + walker.velocityY() * scene.tickSeconds(), -EXTENT, EXTENT));
            if (input.get(WALKS)) {
                walker.setHeading(course);
            }
            int end = (int) (walker.get(LEGS) + 1) % 2 * 2;
            walker.set(GOAL_X, route[end]).set(GOAL_Y, route[end + 1]);
            if (Math.hypot(walker.x() - route[end], walker.y() - route[end + 1]) < 1) {
                count(walker, LEGS);
            }
        }

        @Override
        public void onRequest(Request request) {
            if (isStopped) {
                request.fail(STOPPED);
                return;
            }
            Entity walker = scene.avatarOf(request.player());
            Values fields = request.fields();
            walker.set(CALLER, fields.get(CALLER)).resize(BAG, fields.size(BAG));
            for (int i = 0; i < fields.size(BAG); i++) {
                Values row = fields.row(BAG, i);
                walker.row(BAG, i).set(ITEM, row.get(ITEM)).set(NOTE, row.get(NOTE));
            }
            String receipt = "№" + count(walker, REPLIES) + " " + HexFormat.of().formatHex(fields.get(PAYLOAD));
            walker.set(RECEIPT, receipt);
            request.replyFields().set(RECEIPT, receipt);
            request.reply();
        }

        @Override
        public void onTick(long tick) {
            if (isStopped) {
                // At every tick, since an entity may have been on its way from another server.
                SCHEMA.entities().forEach(type -> List.copyOf(scene.all(type)).forEach(Entity::stop));
                scene.all(WALKER).forEach(walker -> walker.set(RESTS, true));
                return;
            }
            drones.onTick();
            if (tick % CHIME_TICKS == 0) {
                world.players().forEach(this::chime);
            }
        }

        private void chime(Player player) {
            long serial = count(scene.avatarOf(player), CHIMES);
            Scene.Event chime = scene.event(CHIME);
            chime.fields().set(SERIAL, serial).set(LABEL, chimeLabel(serial));
            chime.sendTo(player);
        }

        private String setRoute(String numbers) {
            route = Stream.of(numbers.split(" ", -1))
                    .mapToDouble(Double::parseDouble)
                    .toArray();
            return "";
        }

        private String stop(String unused) {
            isStopped = true;
            return "";
        }

        private static long count(Entity walker, Field.Whole counter) {
            walker.set(counter, walker.get(counter) + 1);
            return walker.get(counter);
        }
    }
}
