package dev.throng.internal.cluster;

import static dev.throng.internal.cluster.RandomSchemas.HERO;
import static dev.throng.internal.cluster.RandomSchemas.PUSH;
import static dev.throng.internal.cluster.RandomSchemas.SERIAL;

import dev.throng.game.Entity;
import dev.throng.game.Game;
import dev.throng.game.GameProvider;
import dev.throng.game.Player;
import dev.throng.game.Request;
import dev.throng.game.SceneGame;
import dev.throng.game.Views;
import dev.throng.game.World;
import dev.throng.net.EndReason;
import dev.throng.world.Body;
import dev.throng.world.RequestType;
import dev.throng.world.Schema;
import dev.throng.world.Values;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;

/** One release of a game with any of {@link RandomSchemas}. It notes what clients send, and answers at random. */
final class MirroredGame implements GameProvider.Ticked {
    record Presence(World world, Player player) {}

    record Input(long clientId, long serial, Map<String, Object> values) {}

    record Answered(long clientId, RequestType type, Map<String, Object> values, Map<String, Object> reply) {}

    /** By client id. */
    final Map<Long, Presence> presences = new HashMap<>();

    final List<Input> inputs = new ArrayList<>();
    final List<Answered> requests = new ArrayList<>();

    private final Schema schema;
    private final RandomGenerator random;

    MirroredGame(Schema schema, RandomGenerator random) {
        this.schema = schema;
        this.random = random;
    }

    /** The rule that the server and the client's prediction share. */
    static void move(Body body, Values input, double seconds) {
        body.moveTo(Math.clamp(body.x() + (double) input.get(PUSH) * 5 * seconds, -8, 8), body.y());
    }

    @Override
    public String name() {
        return "mirrored";
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public Views views() {
        return new Views(30);
    }

    @Override
    public List<String> instances() {
        return List.of("cave");
    }

    @Override
    public Game create(World world) {
        return new SceneGame() {
            @Override
            public void onJoin(Player player) {
                world.scene().setAvatar(player, world.scene().spawn(HERO, 0, 0));
                onCross(player, new byte[0]);
            }

            @Override
            public void onCross(Player player, byte[] saved) {
                presences.put(player.clientId(), new Presence(world, player));
            }

            @Override
            public void onInput(Player player, Values input) {
                Entity avatar = world.scene().avatarOf(player);
                move(avatar, input, world.scene().tickSeconds());
                inputs.add(new Input(player.clientId(), input.get(SERIAL), AnyFields.read(input, schema.input())));
            }

            @Override
            public void onRequest(Request request) {
                RequestType type =
                        schema.requests().stream().filter(request::is).findAny().orElseThrow();
                AnyFields.randomize(request.replyFields(), type.replyFields(), random);
                requests.add(new Answered(
                        request.player().clientId(),
                        type,
                        AnyFields.read(request.fields(), type.fields()),
                        AnyFields.read(request.replyFields(), type.replyFields())));
                request.reply();
            }

            @Override
            public Duration onDisconnect(Player player, EndReason reason) {
                return Duration.ofMinutes(1);
            }

            @Override
            public void onLeave(Player player, EndReason reason) {
                presences.remove(player.clientId(), new Presence(world, player));
            }
        };
    }
}
