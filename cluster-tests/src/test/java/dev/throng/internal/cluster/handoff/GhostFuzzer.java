package dev.throng.internal.cluster.handoff;

import static dev.throng.internal.cluster.handoff.LoneReplicator.BAG;
import static dev.throng.internal.cluster.handoff.LoneReplicator.GIFT;
import static dev.throng.internal.cluster.handoff.LoneReplicator.HORSE;
import static dev.throng.internal.cluster.handoff.LoneReplicator.ITEM;
import static dev.throng.internal.cluster.handoff.LoneReplicator.LABEL;
import static dev.throng.internal.cluster.handoff.LoneReplicator.NOTE;
import static dev.throng.internal.cluster.handoff.LoneReplicator.RIDER;
import static dev.throng.internal.cluster.handoff.LoneReplicator.WORN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.game.Entity;
import dev.throng.game.Scene;
import dev.throng.internal.cluster.FuzzedMessages;
import dev.throng.internal.server.spi.ClusteredEntity;
import java.io.IOException;
import java.util.List;

/**
 * For Jazzer: a neighbour's message for a world, with ghosts, their lists, attachments and disclosures, entities that
 * are handed off, effects and events. It goes to a scene that has some of that neighbour's ghosts already.
 */
public final class GhostFuzzer {
    /** The first of them makes the ghosts. */
    static final List<byte[]> VALID_MESSAGES = recordMessages();

    private GhostFuzzer() {}

    public static void fuzzerInitialize() throws IOException {
        FuzzedMessages.writeSeeds(VALID_MESSAGES);
    }

    public static void fuzzerTestOneInput(byte[] input) {
        tryApply(input);
    }

    /** Returns false if the message is refused. Otherwise the scene must go on, and write what another can read. */
    static boolean tryApply(byte[] message) {
        var receiver = new LoneReplicator(2, 1);
        assertThat(receiver.tryReceive(VALID_MESSAGES.getFirst())).isTrue();
        receiver.tick();
        if (!receiver.tryReceive(message)) {
            return false;
        }
        receiver.tick();
        receiver.tick();
        for (int slot = 0; slot < receiver.scene.slotCount(); slot++) {
            ClusteredEntity entity = receiver.scene.atSlot(slot);
            if (entity != null) {
                double farthest = Math.max(Math.max(Math.abs(entity.x()), Math.abs(entity.y())), Math.abs(entity.z()));
                assertThat(farthest).isLessThanOrEqualTo(LoneReplicator.EXTENT + LoneReplicator.STEP);
            }
        }
        assertThat(receiver.sent).allMatch(new LoneReplicator(3, 2)::tryReceive);
        return true;
    }

    private static List<byte[]> recordMessages() {
        var sender = new LoneReplicator(1, 2);
        Entity horse = sender.scene.spawn(HORSE, 1, 2);
        Entity rider = sender.scene.spawn(RIDER, 1, 2, 3);
        Entity hunter = sender.scene.spawn(RIDER, 5, 6, 7);
        rider.set(LABEL, "Zoë").set(NOTE, new byte[] {-1, 1}).resize(BAG, 40);
        rider.addRow(WORN).set(ITEM, 7).set(LABEL, "hat");
        sender.tick();

        rider.row(BAG, 30).set(ITEM, 9);
        rider.attachTo(horse, 0.5, 0, 1);
        rider.revealTo("party");
        rider.setGroup("guild");
        hunter.setOrientation(0.6, 0, 0, 0.8);
        hunter.jumpTo(9, 9, 9);
        hunter.revealToAll();
        sender.tick();

        sender.scene.event(LoneReplicator.CHEER).sendAround(1, 2, 3, 20);
        sender.scene.event(LoneReplicator.CHEER).sendToViewers(rider);
        sender.tick();

        hunter.pursue(horse, 4, 1);
        sender.handOff(hunter);
        Scene.PendingEffect gift = sender.scene.effect(GIFT);
        gift.fields().addRow(WORN).set(ITEM, 8);
        gift.sendTo(hunter);
        sender.tick();

        horse.travelTo(20, 20, 0, 5);
        sender.handOff(horse);
        sender.handOff(rider);
        sender.tick();

        Entity passer = sender.scene.spawn(RIDER, 0, 0);
        passer.addRow(WORN).set(ITEM, 1);
        sender.tick();
        passer.despawn();
        sender.tick();
        return List.copyOf(sender.sent);
    }
}
