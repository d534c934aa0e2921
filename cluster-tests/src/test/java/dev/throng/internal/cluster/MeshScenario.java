package dev.throng.internal.cluster;

import static dev.throng.internal.cluster.TalkativeGame.BAG;
import static dev.throng.internal.cluster.TalkativeGame.GOLD;
import static dev.throng.internal.cluster.TalkativeGame.LABEL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.game.Atlas;
import dev.throng.game.Entity;
import dev.throng.game.Player;
import dev.throng.game.Scene;
import dev.throng.game.Transaction;
import dev.throng.game.World;
import dev.throng.internal.cluster.map.TileGrid;
import dev.throng.internal.cluster.map.TileShape;
import dev.throng.net.Channel;
import dev.throng.net.Message;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Two running servers, which a script makes send each other every kind of message. A step of the script is left out if
 * damage to earlier messages has taken what it needs.
 */
final class MeshScenario implements AutoCloseable {
    /** The x of the frontier, near a y of 0, for hexagons of the default size. */
    static final double FRONTIER = -25;

    /** This far from the frontier an entity is well inside one server's tile, and the other has a ghost of it. */
    static final double INSIDE = 12;

    /** No small change turns another player's id into one of these. The first is even and the second odd. */
    private static final long WEST_BYSTANDER_ID = 0x1234_5678_9abc_def0L;

    private static final long EAST_BYSTANDER_ID = 0x0fed_cba9_8765_4321L;
    private static final long TRAVELLER_ID = 2;
    private static final long TOURIST_ID = 4;

    final SimulatedCluster cluster;
    final SimulatedNode west;
    final SimulatedNode east;

    /** A player of each server who does nothing, and so has nothing to lose by another server's faults. */
    final List<SimulatedPlayer> bystanders;

    /** @param isMixed whether the east has a later release */
    MeshScenario(boolean isMixed) {
        var game = new TalkativeGame(false);
        cluster = new SimulatedCluster(game, TileShape.HEXAGONS, 0, 1);
        west = cluster.start("1", List.of("plains"));
        east = cluster.start(new TalkativeGame(isMixed));
        cluster.runUntil(() -> west.node.unreadiness() == null && east.node.unreadiness() == null);
        divideAt(FRONTIER);
        cluster.runTicks(20);
        bystanders = List.of(cluster.join(WEST_BYSTANDER_ID, west), cluster.join(EAST_BYSTANDER_ID, east));
    }

    static TalkativeGame gameOf(SimulatedNode server) {
        return (TalkativeGame) server.game;
    }

    /** Everything but what servers say without etcd. */
    void play() {
        LongStream.of(TRAVELLER_ID, TOURIST_ID, TalkativeGame.CITIZEN_ID).forEach(this::logIn);
        for (int round = 0; round < 3; round++) {
            playRound(west, east, -1);
            playRound(east, west, 1);
        }
        // A second login recalls the first.
        logIn(TRAVELLER_ID);
        cluster.runTicks(10);
    }

    /** The west alone learns of a new map, just before etcd goes. The east has it from the west. */
    void playWithoutEtcd() {
        east.lacksEtcd = true;
        divideAt(-FRONTIER);
        cluster.runTicks(10);
        cluster.register.stopEtcd();
        cluster.runTicks(40);
        east.lacksEtcd = false;
        cluster.register.startEtcd();
    }

    @Override
    public void close() {
        cluster.close();
    }

    private void logIn(long clientId) {
        var _ = new SimulatedPlayer(cluster, clientId, west);
    }

    /** @param side -1 for the west, and 1 for the east */
    private void playRound(SimulatedNode server, SimulatedNode other, int side) {
        TalkativeGame game = gameOf(server);
        Scene scene = server.world().scene();
        Entity horse = scene.spawn(game.horse, FRONTIER + side * INSIDE, 3);
        Entity rider = scene.spawn(game.pawn, FRONTIER + side * INSIDE, 3);
        Entity chest = scene.spawn(game.chest, FRONTIER + side * INSIDE, -3);
        rider.addRow(BAG).set(GOLD, 7).set(LABEL, "hat");
        rider.attachTo(horse, 0.5, 0, 1);
        rider.revealTo("guild");
        rider.setGroup("guild");
        chest.addRow(BAG).set(GOLD, 5);
        talk(server, rider);
        cluster.runTicks(4);

        touchGhosts(other);
        if (isOwn(rider) && isOwn(horse) && isOwn(chest)) {
            rider.addRow(BAG).set(GOLD, 8);
            horse.jumpTo(FRONTIER - side * INSIDE, 3);
            horse.travelTo(FRONTIER - side * INSIDE, 4, 0, 5);
            chest.jumpTo(FRONTIER - side * INSIDE, -3);
        }
        scene.all(game.pawn).stream()
                .filter(pawn -> pawn.owner() != null && pawn.owner().clientId() == TRAVELLER_ID)
                .forEach(avatar -> avatar.jumpTo(FRONTIER - side * INSIDE, 0));
        sendTourist(server);
        cluster.runTicks(8);

        Scene there = other.world().scene();
        Stream.of(rider, horse, chest)
                .map(entity -> there.find(entity.id()))
                .filter(entity -> entity != null && isOwn(entity) && entity.owner() == null)
                .forEach(Entity::despawn);
    }

    private static void talk(SimulatedNode server, Entity speaker) {
        TalkativeGame game = gameOf(server);
        Scene scene = server.world().scene();
        Scene.Event shout = scene.event(game.shout);
        shout.fields().set(GOLD, 3).addRow(BAG).set(LABEL, "ho");
        shout.sendToViewers(speaker);
        scene.event(game.shout).publish("guild");
        scene.event(game.spark).sendAround(FRONTIER, 0, 0, 40);
        Atlas atlas = server.world().atlas();
        atlas.publish("guild", Channel.ORDERED, Message.of(new byte[] {'h', 'i'}));
        atlas.announce("news", new byte[] {1, 2});
        atlas.tell(EAST_BYSTANDER_ID, new byte[] {3}, _ -> {});
    }

    private static void touchGhosts(SimulatedNode server) {
        TalkativeGame game = gameOf(server);
        World world = server.world();
        for (Entity ghost : world.scene().near(FRONTIER, 0, 0, 2 * INSIDE, new ArrayList<>())) {
            if (ghost.isGhost() && ghost.is(game.chest)) {
                Scene.PendingEffect gift = world.scene().effect(game.gift);
                gift.fields().set(GOLD, 9).addRow(BAG).set(GOLD, 1);
                gift.sendTo(ghost);
                world.storage().transact(List.of(), List.of(), List.of(ghost), fill(ghost), _ -> {});
            }
        }
    }

    /** A damaged update can leave a ghost with no row, and then it cannot be changed. */
    private static Consumer<Transaction> fill(Entity chest) {
        return transaction -> {
            try {
                transaction.change(chest).set(GOLD, 11);
            } catch (IllegalStateException _) {
                transaction.abort();
            }
        };
    }

    /** From the plains to the city, and from there to a cave that has a key. */
    private static void sendTourist(SimulatedNode server) {
        for (World world : server.core.worlds()) {
            for (Player player : List.copyOf(world.players())) {
                if (player.clientId() != TOURIST_ID || player.note().length > 1) {
                    continue;
                }
                try {
                    if (player.note().length == 0) {
                        world.atlas().teleport(player, "city", new byte[] {'!'}, _ -> {});
                    } else if (world.atlas().zone().equals("city")) {
                        world.atlas().openInstance(List.of(player), "cave", "key", new byte[] {4}, (_, _) -> {});
                    }
                } catch (IllegalStateException underWay) {
                    assertThat(underWay).hasMessageContaining("already");
                }
            }
        }
    }

    private static boolean isOwn(Entity entity) {
        return entity.exists() && !entity.isGhost();
    }

    /** Gives the west each tile whose centre has a lower x. */
    void divideAt(double x) {
        TileGrid grid = west.node.tileGrid();
        int[] owners = new int[grid.count()];
        Arrays.setAll(owners, tile -> {
            List<Float> corners = grid.outlineOf(tile);
            return ((corners.get(0) + corners.get(6)) / 2 < x - 1 ? west : east).node.number();
        });
        cluster.register.assignTiles("1", owners);
    }
}
