package dev.throng.internal.cli;

import dev.throng.game.Entity;
import dev.throng.game.Game;
import dev.throng.game.GameProvider;
import dev.throng.game.Player;
import dev.throng.game.Request;
import dev.throng.game.Scene;
import dev.throng.game.SceneGame;
import dev.throng.game.Views;
import dev.throng.game.World;
import dev.throng.net.Channel;
import dev.throng.net.EndReason;
import dev.throng.net.Message;
import dev.throng.world.EntityType;
import dev.throng.world.EventType;
import dev.throng.world.Field;
import dev.throng.world.Replication;
import dev.throng.world.RequestType;
import dev.throng.world.Schema;
import dev.throng.world.Values;
import java.util.List;

/**
 * The game of the C# package's tests. Each player runs along x in a lane of their own, out of everyone else's view, so
 * tests can share a server. At every tick a runner gets older, and its player is sent an event. Messages are echoed.
 */
public final class TrackGame implements GameProvider.Ticked {
    private static final int LANE_WIDTH = 200;

    private static final Field.Whole PLAYER = Field.id("player");
    private static final Field.Text NAME = new Field.Text("name", 16);
    private static final Field.Whole AGE = new Field.Whole("age", 0, 1 << 30);
    private static final Field.Whole STAMINA = new Field.Whole("stamina", 0, 100_000);
    private static final Field.Text LABEL = new Field.Text("label", 8);
    private static final Field.Rows BAG = new Field.Rows("bag", 4, new Field.Whole("count", 0, 9), LABEL);
    private static final Field.Wholes NUMBERS = new Field.Wholes("numbers", 4, 0, 9);
    private static final Field.Bytes BLOB = new Field.Bytes("blob", 4);
    private static final Field.Whole COINS = new Field.Whole("coins", 1, 9);
    private static final Field.Flag RUNS = new Field.Flag("runs");
    private static final Field.Text NOTE = new Field.Text("note", 8);
    private static final Field.Text REASON = new Field.Text("reason", 32);
    private static final Field.Whole CRATE_ID = Field.id("crate");

    private static final EntityType RUNNER = new EntityType("runner", new Replication.FullState())
            .withOrientation()
            .withFields(PLAYER, NAME, AGE, NUMBERS)
            .withOwnerFields(STAMINA, BAG, BLOB);
    private static final EntityType HAT = new EntityType("hat", new Replication.FullState())
            .inThreeDimensions()
            .attachable();
    private static final EntityType CRATE = new EntityType("crate", new Replication.Goals(1)).withFields(COINS);

    private static final EventType BEAT = EventType.reliable("beat", NOTE);
    private static final EventType DEPARTED = EventType.reliable("departed", PLAYER, REASON);

    private static final RequestType SPAWN = new RequestType("spawn", List.of(), List.of(CRATE_ID));
    private static final RequestType DESPAWN = new RequestType("despawn", List.of(CRATE_ID), List.of());
    private static final RequestType IGNORE = new RequestType("ignore", List.of(), List.of());
    private static final RequestType KICK = new RequestType("kick", List.of(), List.of());
    private static final RequestType TELEPORT = new RequestType("teleport", List.of(), List.of());

    @Override
    public String name() {
        return "track";
    }

    @Override
    public int version() {
        return 2;
    }

    @Override
    public List<String> zones() {
        return List.of("main", "other");
    }

    @Override
    public Views views() {
        return new Views(LANE_WIDTH / 4.0);
    }

    @Override
    public Schema schema() {
        return new Schema(100_000, 1.0 / 32)
                .withEntities(RUNNER, HAT, CRATE)
                .withInput(RUNS, NOTE)
                .withEvents(BEAT, DEPARTED)
                .withRequests(SPAWN, DESPAWN, IGNORE, KICK, TELEPORT);
    }

    @Override
    public Game create(World world) {
        return new Rules(world);
    }

    private static final class Rules implements SceneGame {
        private final World world;
        private final Scene scene;
        private int laneCount;

        Rules(World world) {
            this.world = world;
            scene = world.scene();
        }

        @Override
        public void onJoin(Player player) {
            Entity runner = scene.spawn(RUNNER, 0, (double) LANE_WIDTH * laneCount++);
            runner.setHeading(Math.PI / 2);
            runner.set(PLAYER, player.clientId()).set(NAME, "Zoë").set(STAMINA, STAMINA.max());
            runner.set(NUMBERS, new int[] {4, 5}).set(BLOB, new byte[] {7});
            runner.resize(BAG, 2);
            runner.row(BAG, 0).set(LABEL, "torch");
            runner.row(BAG, 1).set(LABEL, "rope");
            scene.setAvatar(player, runner);
            scene.spawn(HAT, runner.x(), runner.y()).attachTo(runner, 0, 0, 2);
        }

        @Override
        public void onInput(Player player, Values input) {
            Entity runner = scene.avatarOf(player);
            if (input.get(RUNS) && runner.get(STAMINA) > 0) {
                runner.set(STAMINA, runner.get(STAMINA) - 1);
                runner.moveTo(runner.x() + 0.125, runner.y());
            }
        }

        @Override
        public void onTick(long tick) {
            scene.all(RUNNER).forEach(runner -> runner.set(AGE, runner.get(AGE) + 1));
            for (Player player : world.players()) {
                Scene.Event beat = scene.event(BEAT);
                beat.fields().set(NOTE, "steady");
                beat.sendTo(player);
            }
        }

        @Override
        public void onMessage(Player player, Channel channel, Message message) {
            player.trySend(channel, message);
        }

        @Override
        public void onRequest(Request request) {
            Player player = request.player();
            if (request.is(SPAWN)) {
                Entity runner = scene.avatarOf(player);
                request.replyFields()
                        .set(
                                CRATE_ID,
                                scene.spawn(CRATE, runner.x(), runner.y() + 1).id());
                request.reply();
            } else if (request.is(DESPAWN)) {
                despawn(request);
            } else if (request.is(KICK)) {
                player.kick("as asked");
            } else if (request.is(TELEPORT)) {
                world.atlas().teleport(player, "other", new byte[0], player::kick);
                request.reply();
            }
        }

        private void despawn(Request request) {
            Entity crate = scene.find(request.fields().get(CRATE_ID));
            if (crate == null) {
                request.fail("no such crate");
                return;
            }
            crate.set(COINS, COINS.max());
            crate.despawn();
            request.reply();
        }

        @Override
        public void onLeave(Player player, EndReason reason) {
            for (Player other : world.players()) {
                Scene.Event departed = scene.event(DEPARTED);
                departed.fields().set(PLAYER, player.clientId()).set(REASON, reason.name());
                departed.sendTo(other);
            }
        }
    }
}
