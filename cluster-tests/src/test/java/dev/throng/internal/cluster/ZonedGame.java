package dev.throng.internal.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.game.Game;
import dev.throng.game.GameProvider;
import dev.throng.game.JoinRequest;
import dev.throng.game.PersistentGame;
import dev.throng.game.Player;
import dev.throng.game.SceneGame;
import dev.throng.game.Views;
import dev.throng.game.World;
import dev.throng.net.Channel;
import dev.throng.net.EndReason;
import dev.throng.net.Message;
import dev.throng.world.EntityType;
import dev.throng.world.Field;
import dev.throng.world.Replication;
import dev.throng.world.Schema;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** A game with zones and instances that only tests drive. A character is the list of zones that it has joined. */
final class ZonedGame implements GameProvider.Ticked {
    static final EntityType PAWN = new EntityType("pawn", new Replication.FullState());
    static final Field.Whole COLOUR = new Field.Whole("colour", 0, 999);
    static final Field.Whole SECRET = new Field.Whole("secret", 0, 999);
    static final Field.Rows CARGO = new Field.Rows("cargo", 1000, COLOUR, SECRET);
    static final Field.Bytes BRAND = new Field.Bytes("brand", 100);
    static final EntityType CRATE = new EntityType("crate", new Replication.DeadReckoning(1, 0.5))
            .withFields(COLOUR)
            .withServerFields(SECRET)
            .recycled();
    static final EntityType BEAST =
            new EntityType("beast", new Replication.Goals(1)).withFields(COLOUR).withServerFields(SECRET);
    static final EntityType CART = new EntityType("cart", new Replication.DeadReckoning(1, 0.5))
            .withFields(COLOUR, CARGO)
            .withServerFields(SECRET, BRAND)
            .recycled();

    final List<String> diary = new ArrayList<>();
    final List<String> orders = new ArrayList<>();

    /** The calls that throw, such as "onSave in city". */
    final Set<String> faults = new HashSet<>();

    /** Called as each world is made. */
    Consumer<World> onCreate = _ -> {};

    Consumer<World> onTick = _ -> {};

    BiConsumer<Player, String> onTell = (_, _) -> {};
    BiConsumer<World, Player> onJoin = (_, _) -> {};

    /** How long a character stays after a disconnect. */
    Duration stay = Duration.ZERO;

    Consumer<JoinRequest> onJoinRequest = JoinRequest::accept;
    int saveVersion = 1;
    Schema schema = new Schema(100, 0.25).withEntities(PAWN, CRATE, BEAST, CART);

    /** By client id. */
    final Map<Long, Presence> presences = new HashMap<>();

    record Presence(World world, Player player, String character) {}

    @Override
    public String name() {
        return "realm";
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
    public List<String> zones() {
        return List.of("plains", "city");
    }

    @Override
    public List<String> instances() {
        return List.of("cave");
    }

    @Override
    public int saveVersion() {
        return saveVersion;
    }

    @Override
    public Game create(World world) {
        onCreate.accept(world);
        failIfAsked("create", world);
        return saveVersion == 0 ? new Rules(world) : new SavingRules(world);
    }

    private void failIfAsked(String call, World world) {
        if (faults.contains(call + " in " + world.atlas().zone())) {
            throw new IllegalStateException("as the test asked");
        }
    }

    private final class SavingRules extends Rules implements PersistentGame {
        SavingRules(World world) {
            super(world);
        }

        @Override
        public void onJoin(Player player, byte[] saved) {
            join(player, saved);
        }

        @Override
        public byte[] onSave(Player player) {
            return save(player);
        }
    }

    private class Rules implements SceneGame {
        private final World world;
        private final Map<Player, String> characters = new HashMap<>();

        Rules(World world) {
            this.world = world;
        }

        @Override
        public void onJoinRequest(JoinRequest request) {
            onJoinRequest.accept(request);
        }

        @Override
        public void onJoin(Player player) {
            join(player, new byte[0]);
        }

        void join(Player player, byte[] saved) {
            world.scene().setAvatar(player, world.scene().spawn(PAWN, 0, 0));
            register(player, new String(saved, UTF_8) + "/" + world.atlas().zone() + new String(player.note(), UTF_8));
            onJoin.accept(world, player);
        }

        @Override
        public void onCross(Player player, byte[] saved) {
            register(player, new String(saved, UTF_8));
        }

        byte[] save(Player player) {
            failIfAsked("onSave", world);
            return characters.get(player).getBytes(UTF_8);
        }

        @Override
        public void onTick(long tick) {
            failIfAsked("onTick", world);
            onTick.accept(world);
        }

        @Override
        public void onMessage(Player player, Channel channel, Message message) {
            orders.add(new String(message.toByteArray(), UTF_8));
            player.send(channel, message);
        }

        @Override
        public void onTell(Player player, byte[] message) {
            assertThat(characters).containsKey(player);
            onTell.accept(player, new String(message, UTF_8));
        }

        @Override
        public Duration onDisconnect(Player player, EndReason reason) {
            if (stay.isPositive()) {
                diary.add(player.clientId() + " disconnected: " + reason.name());
            }
            return stay;
        }

        @Override
        public void onReconnect(Player player) {
            diary.add(player.clientId() + " reconnected");
        }

        @Override
        public void onLeave(Player player, EndReason reason) {
            characters.remove(player);
            diary.add(player.clientId() + " left " + world.atlas().zone() + ": " + reason.name());
        }

        @Override
        public void onDrain(Duration timeLeft) {
            diary.add(world.atlas().zone() + " drains in " + Math.round(timeLeft.toMillis() / 1e3) + " s");
        }

        @Override
        public void onStop() {
            diary.add(world.atlas().zone() + " ended");
        }

        private void register(Player player, String character) {
            characters.put(player, character);
            presences.put(player.clientId(), new Presence(world, player, character));
        }
    }
}
