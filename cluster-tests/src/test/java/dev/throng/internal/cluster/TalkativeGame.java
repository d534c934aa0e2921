package dev.throng.internal.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.game.Effect;
import dev.throng.game.Entity;
import dev.throng.game.Game;
import dev.throng.game.GameProvider;
import dev.throng.game.JoinRequest;
import dev.throng.game.PersistentGame;
import dev.throng.game.Player;
import dev.throng.game.SceneGame;
import dev.throng.game.Views;
import dev.throng.game.World;
import dev.throng.world.EffectType;
import dev.throng.world.EntityType;
import dev.throng.world.EventType;
import dev.throng.world.Field;
import dev.throng.world.Replication;
import dev.throng.world.Schema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** A game with some of everything that servers send each other, in two releases. It takes any bytes for a character. */
final class TalkativeGame implements GameProvider.Ticked {
    /** The game sends this client's login on to the city. */
    static final long CITIZEN_ID = 50;

    static final Field.Whole GOLD = new Field.Whole("gold", 0, 1000);
    static final Field.Text LABEL = new Field.Text("label", 9);
    static final Field.Rows BAG = new Field.Rows("bag", 6, GOLD, LABEL);
    private static final Field.Whole MANA = new Field.Whole("mana", 0, 77);

    final EntityType pawn;
    final EntityType horse;
    final EntityType chest;
    final EventType shout;
    final EventType spark = EventType.unreliable("spark", GOLD);
    final EffectType gift;

    /** What has reached this release's servers. */
    final Set<String> heard = new TreeSet<>();

    /** Whether one of this release's worlds has had an entity of one type, and later one of another with the same id. */
    boolean hasSeenIdReused;

    /** Only the patch has this type. */
    private final EntityType wisp = new EntityType("wisp", new Replication.FullState()).withFields(MANA);

    private final boolean isPatched;

    TalkativeGame(boolean isPatched) {
        this.isPatched = isPatched;
        Field[] fields = isPatched ? new Field[] {MANA, BAG, GOLD} : new Field[] {GOLD, BAG};
        pawn = new EntityType("pawn", new Replication.DeadReckoning(0.5, 0.2))
                .withOrientation()
                .attachable()
                .withFields(fields)
                .withGroupFields(LABEL);
        horse = new EntityType("horse", new Replication.Goals(0.5)).withFields(GOLD);
        chest = new EntityType("chest", new Replication.FullState())
                .withFields(fields)
                .persistent();
        shout = EventType.reliable("shout", fields);
        gift = new EffectType("gift", fields);
    }

    @Override
    public String name() {
        return "talkative";
    }

    @Override
    public Schema schema() {
        var space = new Schema(100, 0.25).withEffects(gift);
        return isPatched
                ? space.withEntities(wisp, chest, horse, pawn).withEvents(spark, shout)
                : space.withEntities(pawn, horse, chest).withEvents(shout, spark);
    }

    @Override
    public Views views() {
        return new Views(30);
    }

    @Override
    public List<String> zones() {
        return List.of("plains", "city");
    }

    @Override
    public List<String> instances() {
        return List.of("cave");
    }

    @Override
    public int saveVersion() {
        return isPatched ? 2 : 1;
    }

    @Override
    public Game create(World world) {
        for (int x = -40; x <= 0; x += 10) {
            world.scene().spawn(horse, x, 20);
        }
        if (isPatched) {
            world.scene().spawn(wisp, -20, 0);
        }
        world.atlas().listen("news", _ -> heard.add("announcement"));
        return new Rules(world);
    }

    private final class Rules implements SceneGame, PersistentGame {
        private final World world;
        private final Map<Long, List<Boolean>> typesById = new HashMap<>();

        Rules(World world) {
            this.world = world;
        }

        @Override
        public void onJoinRequest(JoinRequest request) {
            if (request.clientId() == CITIZEN_ID) {
                request.accept(request.shard(), "city");
            } else {
                request.accept();
            }
        }

        @Override
        public void onJoin(Player player, byte[] saved) {
            Entity avatar = world.scene().spawn(pawn, world.atlas().zone().equals("plains") ? startOf(player) : 0, 0);
            world.scene().setAvatar(player, avatar);
            world.atlas().subscribe(player, "guild");
            heard.add("join of " + world.atlas().zone() + new String(player.note(), UTF_8));
        }

        @Override
        public void onCross(Player player, byte[] saved) {
            heard.add("crossing");
        }

        @Override
        public void onEffect(Entity target, Effect effect) {
            target.set(GOLD, effect.fields().get(GOLD));
            heard.add("effect");
        }

        @Override
        public void onTell(Player player, byte[] message) {
            heard.add("tell");
        }

        /** Reads all that a game can see, ghosts included. */
        @Override
        public void onTick(long tick) {
            for (Entity entity : world.scene().near(0, 0, 0, 500, new ArrayList<>())) {
                assertThat(entity.x() + entity.y() + entity.z() + entity.heading())
                        .isFinite();
                assertThat(entity.parent()).isNotEqualTo(entity);
                List<Boolean> type = List.of(entity.is(pawn), entity.is(horse), entity.is(chest));
                hasSeenIdReused |=
                        !typesById.computeIfAbsent(entity.id(), _ -> type).equals(type);
            }
        }

        @Override
        public byte[] upgradeCharacter(int fromVersion, byte[] saved) {
            return saved;
        }

        @Override
        public byte[] onSave(Player player) {
            return new byte[] {1, 2, 3};
        }

        /** Odd client ids start in the east. */
        private static double startOf(Player player) {
            return MeshScenario.FRONTIER + (player.clientId() % 2 == 0 ? -1 : 1) * MeshScenario.INSIDE;
        }
    }
}
