package dev.throng.internal.cluster.handoff;

import static dev.throng.internal.cluster.handoff.LoneReplicator.GRID;
import static dev.throng.internal.cluster.handoff.LoneReplicator.HORSE;
import static dev.throng.internal.cluster.handoff.LoneReplicator.ITEM;
import static dev.throng.internal.cluster.handoff.LoneReplicator.RIDER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.game.Entity;
import dev.throng.game.Scene;
import dev.throng.internal.cluster.FuzzedMessages;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/**
 * For Jazzer: a neighbour's watches, reports, and pieces of scenery that it hands off or wants dropped. They go to a server
 * that has taken every tile from that neighbour, and has spawned its own copies.
 */
public final class SceneryFuzzer {
    static final List<byte[]> VALID_MESSAGES = recordMessages();

    private SceneryFuzzer() {}

    public static void fuzzerInitialize() throws IOException {
        FuzzedMessages.writeSeeds(VALID_MESSAGES);
    }

    public static void fuzzerTestOneInput(byte[] input) {
        tryApply(input);
    }

    /** Returns false if the message is refused. Otherwise the scene must go on, and write what another can read. */
    static boolean tryApply(byte[] message) {
        LoneReplicator receiver = startAlone(2, 1);
        boolean isAccepted = receiver.tryReceive(message);
        if (isAccepted) {
            receiver.tick();
            receiver.scenery.follow(2, allTilesTo(1));
            receiver.tick();
            assertThat(receiver.sent).allMatch(new LoneReplicator(3, 2)::tryReceive);
        }
        return isAccepted;
    }

    private static List<byte[]> recordMessages() {
        LoneReplicator sender = startAlone(1, 2);
        LoneReplicator receiver = startAlone(2, 1);
        // Each hears of the other's copies, and the sender's are the older.
        for (int round = 0; round < 2; round++) {
            List.copyOf(sender.sent).forEach(receiver::tryReceive);
            sender.tick();
            receiver.scenery.follow(2, allTilesTo(round == 0 ? 1 : 2));
            receiver.tick();
            receiver.sent.forEach(sender::tryReceive);
            sender.tick();
        }
        sender.scene.all(HORSE).getLast().despawn();
        sender.tick();
        sender.scenery.follow(1, allTilesTo(2));
        sender.handOff(sender.scene.all(HORSE).getFirst());
        sender.handOff(sender.scene.all(RIDER).getFirst());
        sender.tick();
        return List.copyOf(sender.sent);
    }

    /** A server that has every tile, and spawns all the scenery before it hears of its neighbour. */
    private static LoneReplicator startAlone(int self, int neighbour) {
        var server = new LoneReplicator(self, neighbour, SceneryFuzzer::create);
        server.scenery.claims.setHolders(List.of());
        server.scenery.follow(self, allTilesTo(self));
        server.tick();
        server.scenery.claims.setHolders(List.of(neighbour));
        server.tick();
        return server;
    }

    private static void create(Scene scene) {
        Entity horse = scene.spawn(HORSE, 1, 2);
        scene.spawn(RIDER, 0, 0).attachTo(horse, 0.5, 0, 1);
        scene.spawn(HORSE, 90, 90).set(ITEM, 3);
        scene.spawn(HORSE, 90, 90).set(ITEM, 3);
    }

    private static int[] allTilesTo(int server) {
        int[] owners = new int[GRID.count()];
        Arrays.fill(owners, server);
        return owners;
    }
}
