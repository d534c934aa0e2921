package dev.throng.internal.cli;

import dev.throng.game.Entity;
import dev.throng.game.Game;
import dev.throng.game.GameProvider;
import dev.throng.game.Player;
import dev.throng.game.Request;
import dev.throng.game.Scene;
import dev.throng.game.SceneGame;
import dev.throng.game.World;
import dev.throng.net.Channel;
import dev.throng.net.EndReason;
import dev.throng.net.Message;
import dev.throng.world.Draft;
import dev.throng.world.EntityType;
import dev.throng.world.EventType;
import dev.throng.world.Field;
import dev.throng.world.Replication;
import dev.throng.world.RequestType;
import dev.throng.world.Schema;
import dev.throng.world.Values;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The game that the scripts in clients/godot/tests play. Their requests set up whatever each is about to look at. */
public final class GodotTestGame implements GameProvider.Ticked {
    private static final Field.Whole ID = Field.id("id");
    private static final Field.Whole COUNT = new Field.Whole("count", 0, 1_000_000);
    private static final Field.Whole STAMINA = new Field.Whole("stamina", 0, 1000);
    private static final Field.Text NAME = new Field.Text("name", 24);
    private static final Field.Real X = real("x");
    private static final Field.Real Y = real("y");
    private static final Field.Real Z = real("z");
    private static final Field.Real HEADING = real("heading");
    private static final Field.Real PITCH = real("pitch");
    private static final Field.Real SPEED = real("speed");
    private static final Field.Whole BIG = new Field.Whole("big", -1L << 60, 1L << 60);
    private static final Field.Flag ON = new Field.Flag("on");
    private static final Field.Angle AIM = new Field.Angle("aim", 8);
    private static final Field.Wholes NUMBERS = new Field.Wholes("numbers", 4, -100, 100);
    private static final Field.Bytes BLOB = new Field.Bytes("blob", 16);
    private static final Field.Rows ITEMS = new Field.Rows("items", 3, COUNT, NAME);
    private static final List<Field> KINDS = List.of(BIG, X, ON, AIM, NAME, NUMBERS, BLOB, ITEMS);

    private static final Replication RECKONED = new Replication.DeadReckoning(0.05, 0.02);
    private static final EntityType WALKER = new EntityType("walker", RECKONED)
            .withFields(KINDS.toArray(Field[]::new))
            .withOwnerFields(STAMINA, COUNT);
    private static final List<EntityType> PROPS = List.of(
            new EntityType("post", RECKONED).inThreeDimensions().withFields(COUNT),
            new EntityType("drone", RECKONED).withOrientation().withFields(COUNT),
            new EntityType("lantern", RECKONED).attachable().withFields(COUNT),
            new EntityType("unit", new Replication.Goals(1)).withFields(COUNT));

    private static final EventType ECHOED = new EventType("echoed", true, KINDS);
    private static final RequestType ECHO = new RequestType("echo", KINDS, KINDS);
    private static final RequestType SPAWN =
            new RequestType("spawn", List.of(NAME, X, Y, Z, HEADING, PITCH, SPEED, COUNT), List.of(ID));
    private static final RequestType DESPAWN = new RequestType("despawn", List.of(ID), List.of());
    private static final RequestType SHOVE = new RequestType("shove", List.of(Y), List.of());
    private static final RequestType RESPAWN = bare("respawn");
    private static final RequestType TRAVEL = bare("travel");
    private static final RequestType KICK = bare("kick");
    private static final RequestType REFUSE = bare("refuse");
    private static final RequestType IGNORE = bare("ignore");

    private static Field.Real real(String name) {
        return new Field.Real(name, -100, 100, 1.0 / 1024);
    }

    private static RequestType bare(String name) {
        return new RequestType(name, List.of(), List.of());
    }

    @Override
    public String name() {
        return "godot-test";
    }

    @Override
    public List<String> zones() {
        return List.of("main", "cave");
    }

    @Override
    public Schema schema() {
        var types = new ArrayList<>(PROPS);
        types.add(WALKER);
        return new Schema(10_000, 1.0 / 256)
                .withEntities(types.toArray(EntityType[]::new))
                .withInput(SPEED, ON)
                .withEvents(ECHOED)
                .withRequests(ECHO, SPAWN, DESPAWN, SHOVE, RESPAWN, TRAVEL, KICK, REFUSE, IGNORE);
    }

    @Override
    public Game create(World world) {
        return new Rules(world, world.scene(), new HashMap<>());
    }

    private record Rules(World world, Scene scene, Map<Player, List<Entity>> props) implements SceneGame {
        @Override
        public void onJoin(Player player) {
            Entity walker = scene.spawn(WALKER, 0, 0);
            walker.set(NAME, new String(player.userData(), StandardCharsets.UTF_8).trim())
                    .set(STAMINA, STAMINA.max());
            scene.setAvatar(player, walker);
            props.put(player, new ArrayList<>());
        }

        @Override
        public void onLeave(Player player, EndReason reason) {
            props.remove(player).stream().filter(Entity::exists).forEach(Entity::despawn);
        }

        /** An input with a speed moves the walker and costs stamina. One that is on is counted. */
        @Override
        public void onInput(Player player, Values input) {
            Entity walker = scene.avatarOf(player);
            double speed = input.get(SPEED);
            walker.setVelocity(speed, 0);
            walker.moveTo(walker.x() + speed * scene.tickSeconds(), walker.y());
            walker.set(STAMINA, Math.max(0, walker.get(STAMINA) - (speed == 0 ? 0 : 1)));
            walker.set(COUNT, walker.get(COUNT) + (input.get(ON) ? 1 : 0));
        }

        @Override
        public void onTick(long tick) {
            for (List<Entity> owned : props.values()) {
                for (Entity prop : owned) {
                    if (prop.exists() && prop.velocityX() != 0) {
                        prop.moveTo(prop.x() + prop.velocityX() * scene.tickSeconds(), prop.y(), prop.z());
                    }
                }
            }
        }

        @Override
        public void onMessage(Player player, Channel channel, Message message) {
            player.send(channel, message);
        }

        @Override
        public void onRequest(Request request) {
            Player player = request.player();
            Entity walker = scene.avatarOf(player);
            Values fields = request.fields();
            if (request.is(IGNORE)) {
                return;
            } else if (request.is(REFUSE)) {
                request.fail("no");
                return;
            } else if (request.is(ECHO)) {
                Scene.Event event = scene.event(ECHOED);
                List.of(walker, event.fields(), request.replyFields()).forEach(to -> copy(fields, to));
                event.sendTo(player);
            } else if (request.is(SPAWN)) {
                for (long i = 0; i < Math.max(1, fields.get(COUNT)); i++) {
                    request.replyFields().set(ID, spawn(player, fields).id());
                }
            } else if (request.is(DESPAWN)) {
                Entity prop = scene.get(fields.get(ID));
                prop.set(COUNT, 99);
                prop.despawn();
            } else if (request.is(SHOVE)) {
                walker.jumpTo(walker.x(), fields.get(Y));
            } else if (request.is(RESPAWN)) {
                scene.setAvatar(player, scene.spawn(WALKER, 0, 0));
                props.get(player).add(walker);
            } else if (request.is(TRAVEL)) {
                world.atlas().teleport(player, "cave", new byte[0], player::kick);
            } else {
                player.kick("out you go");
                return;
            }
            request.reply();
        }

        private Entity spawn(Player player, Values fields) {
            EntityType type = PROPS.stream()
                    .filter(each -> each.name().equals(fields.get(NAME)))
                    .findFirst()
                    .orElseThrow();
            Entity prop = scene.spawn(type, fields.get(X), fields.get(Y), fields.get(Z));
            if (type.hasOrientation()) {
                // A turn about the negative y axis raises the nose.
                prop.setOrientation(0, -Math.sin(fields.get(PITCH) / 2), 0, Math.cos(fields.get(PITCH) / 2));
            }
            prop.setHeading(fields.get(HEADING));
            prop.setVelocity(fields.get(SPEED), 0);
            if (type.isAttachable()) {
                prop.attachTo(scene.avatarOf(player), fields.get(X), fields.get(Y), 0);
            }
            props.get(player).add(prop);
            return prop;
        }

        private static void copy(Values from, Draft to) {
            to.set(BIG, from.get(BIG)).set(X, from.get(X)).set(ON, from.get(ON)).set(AIM, from.get(AIM));
            to.set(NAME, from.get(NAME)).set(BLOB, from.get(BLOB)).resize(ITEMS, from.size(ITEMS));
            to.set(
                    NUMBERS,
                    IntStream.range(0, from.size(NUMBERS))
                            .map(i -> from.get(NUMBERS, i))
                            .toArray());
            for (int i = 0; i < from.size(ITEMS); i++) {
                Values row = from.row(ITEMS, i);
                to.row(ITEMS, i).set(COUNT, row.get(COUNT)).set(NAME, row.get(NAME));
            }
        }
    }
}
