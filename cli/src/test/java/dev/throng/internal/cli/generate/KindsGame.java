package dev.throng.internal.cli.generate;

import dev.throng.game.Entity;
import dev.throng.game.Game;
import dev.throng.game.GameProvider;
import dev.throng.game.Player;
import dev.throng.game.Request;
import dev.throng.game.Scene;
import dev.throng.game.SceneGame;
import dev.throng.game.Setting;
import dev.throng.game.World;
import dev.throng.world.Draft;
import dev.throng.world.EntityType;
import dev.throng.world.EventType;
import dev.throng.world.Field;
import dev.throng.world.Replication;
import dev.throng.world.RequestType;
import dev.throng.world.Schema;
import dev.throng.world.Values;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The game "kinds", which has every kind of field and awkward names. Generate code from it as it is, and play that code
 * against its presets: "grown" has more of everything in the reverse order, and "mismatched" has a real for the
 * player's "big".
 *
 * <ul>
 *   <li>The world has one "node", whose fields in {@link #AWKWARD} hold 1, 2, 3 and so on. The preset "grown" also has
 *       an entity of a new type, and sends a new event.
 *   <li>The avatar is a "player", which starts with a "big" of 2^40 and the "label" "new".
 *   <li>An input whose "on" is true is copied to the avatar.
 *   <li>The request "echo" is copied to the avatar, to the event "echoed" and to its reply.
 *   <li>The request "free" sends the event "ready" and has an empty reply. The request "refuse" fails with "no".
 * </ul>
 */
public final class KindsGame implements GameProvider.Ticked {
    public static final List<String> AWKWARD = List.of(
            "class", "errno", "linux", "hitPoints", "hit_points", "2d", "-", "id", "position", "a.b-c", "int", "Node");

    private static final Field.Whole BIG = new Field.Whole("big", -1L << 50, 1L << 50);
    private static final Field.Real RATIO = new Field.Real("ratio", -10, 10, 0.25);
    private static final Field.Flag ON = new Field.Flag("on");
    private static final Field.Angle AIM = new Field.Angle("aim", 8);
    private static final Field.Text LABEL = new Field.Text("label", 24);
    private static final Field.Wholes NUMBERS = new Field.Wholes("numbers", 4, -100, 100);
    private static final Field.Bytes BLOB = new Field.Bytes("blob", 16);
    private static final Field.Whole EXTRA = new Field.Whole("extra", 7, 9);

    private enum Release {
        FIRST,
        GROWN,
        MISMATCHED
    }

    private final Release release;
    private final List<Field> inputKinds = List.of(BIG, RATIO, ON, AIM, LABEL, NUMBERS);
    private final List<Field> allKinds;
    private final EntityType player;
    private final EntityType node;
    private final EntityType newcomer = new EntityType("newcomer", new Replication.FullState()).withFields(EXTRA);
    private final EventType echoed;
    private final EventType ready;
    private final EventType novelty = EventType.reliable("novelty", EXTRA);
    private final RequestType echo;
    private final RequestType free;

    public KindsGame() {
        this(Release.FIRST);
    }

    private KindsGame(Release release) {
        this.release = release;
        var items = new Field.Rows("items", 3, grown(List.of(BIG, RATIO, ON, AIM, LABEL), EXTRA));
        allKinds = Stream.concat(inputKinds.stream(), Stream.of(BLOB, items)).toList();
        List<Field> fields = grown(allKinds, EXTRA);
        player = new EntityType("player", new Replication.DeadReckoning(0.25, 0.2))
                .withOwnerFields(fields.stream()
                        .map(field -> release == Release.MISMATCHED && field.equals(BIG)
                                ? new Field.Real(BIG.name(), 0, 1, 0.5)
                                : field)
                        .toArray(Field[]::new))
                .withServerFields(new Field.Flag("serverSecret"));
        node = new EntityType("node", new Replication.FullState())
                .inThreeDimensions()
                .withFields(grown(AWKWARD.stream().map(KindsGame::small).toList(), EXTRA)
                        .toArray(Field[]::new));
        echoed = new EventType("echoed", true, fields);
        ready = new EventType("ready", true, grown(List.of(), EXTRA));
        echo = new RequestType("echo", fields, fields);
        free = new RequestType("free", grown(List.of(), EXTRA), grown(List.of(), EXTRA));
    }

    /** Lists the game as a service in a folder, and returns a value for {@code --class-path}. */
    public static String install(Path folder) throws IOException {
        Path services = Files.createDirectories(folder.resolve("kinds/META-INF/services"));
        Files.writeString(services.resolve(GameProvider.class.getName()), KindsGame.class.getName());
        try {
            return folder.resolve("kinds")
                    + File.pathSeparator
                    + Path.of(KindsGame.class
                            .getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI());
        } catch (URISyntaxException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    @Override
    public String name() {
        return "kinds";
    }

    @Override
    public int version() {
        return 3;
    }

    @Override
    public Map<String, Ticked> presets() {
        return Map.of("grown", new KindsGame(Release.GROWN), "mismatched", new KindsGame(Release.MISMATCHED));
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(
                Setting.whole("trees", 7, 0, 10, "Has no effect."),
                Setting.text("lang", "en", "Has the name of a flag of generate."));
    }

    @Override
    public Schema schema() {
        var refuse = new RequestType("refuse", List.of(), List.of());
        var another = new RequestType("another", List.of(), List.of());
        return new Schema(100, 1.0 / 32)
                .withEntities(grown(List.of(player, node), newcomer).toArray(EntityType[]::new))
                .withInput(grown(inputKinds, EXTRA).toArray(Field[]::new))
                .withEvents(grown(List.of(echoed, ready), novelty).toArray(EventType[]::new))
                .withRequests(grown(List.of(echo, free, refuse), another).toArray(RequestType[]::new));
    }

    @Override
    public Game create(World world) {
        Scene scene = world.scene();
        Entity landmark = scene.spawn(node, 1, 2, 3);
        for (int i = 0; i < AWKWARD.size(); i++) {
            landmark.set(small(AWKWARD.get(i)), i + 1);
        }
        if (release == Release.GROWN) {
            scene.spawn(newcomer, 0, 0);
        }
        return new SceneGame() {
            @Override
            public void onJoin(Player joined) {
                Entity avatar = scene.spawn(player, 0, 0);
                scene.setAvatar(joined, avatar);
                if (release != Release.MISMATCHED) {
                    avatar.set(BIG, 1L << 40).set(LABEL, "new");
                }
                if (release == Release.GROWN) {
                    scene.event(novelty).sendTo(joined);
                }
            }

            @Override
            public void onInput(Player sender, Values input) {
                if (input.get(ON)) {
                    copy(inputKinds, input, scene.avatarOf(sender));
                }
            }

            @Override
            public void onRequest(Request request) {
                if (request.is(echo)) {
                    copy(allKinds, request.fields(), scene.avatarOf(request.player()));
                    Scene.Event event = scene.event(echoed);
                    copy(allKinds, request.fields(), event.fields());
                    event.sendTo(request.player());
                    copy(allKinds, request.fields(), request.replyFields());
                    request.reply();
                } else if (request.is(free)) {
                    scene.event(ready).sendTo(request.player());
                    request.reply();
                } else {
                    request.fail("no");
                }
            }
        };
    }

    /** The parts as this release has them. Growing moves every one of them to another index. */
    private <T> List<T> grown(List<? extends T> parts, T added) {
        List<T> all = new ArrayList<>(parts);
        if (release == Release.GROWN) {
            all = new ArrayList<>(all.reversed());
            all.add(all.size() % 2 == 0 ? all.size() : 0, added);
        }
        return List.copyOf(all);
    }

    private static Field.Whole small(String name) {
        return new Field.Whole(name, 0, 100);
    }

    private static void copy(List<Field> fields, Values from, Draft to) {
        for (Field field : fields) {
            switch (field) {
                case Field.Whole whole -> to.set(whole, from.get(whole));
                case Field.Real real -> to.set(real, from.get(real));
                case Field.Flag flag -> to.set(flag, from.get(flag));
                case Field.Angle angle -> to.set(angle, from.get(angle));
                case Field.Text text -> to.set(text, from.get(text));
                case Field.Wholes list ->
                    to.set(
                            list,
                            IntStream.range(0, from.size(list))
                                    .map(index -> from.get(list, index))
                                    .toArray());
                case Field.Bytes bytes -> to.set(bytes, from.get(bytes));
                case Field.Rows rows -> {
                    to.resize(rows, from.size(rows));
                    for (int index = 0; index < from.size(rows); index++) {
                        copy(rows.columns(), from.row(rows, index), to.row(rows, index));
                    }
                }
            }
        }
    }
}
