package dev.throng.internal.server.tick.world;

import dev.throng.internal.protocol.channel.ProtocolTime;
import dev.throng.internal.server.tick.join.WorldPlayers;
import dev.throng.internal.server.tick.player.WorldContext;
import dev.throng.internal.server.tick.transfer.TeleportRouter;
import java.time.Duration;
import java.util.List;

/**
 * Tells an instance's game that its server drains, and takes the players to another server once the time is up. It is
 * made at the first drain, and belongs to the tick thread.
 */
final class InstanceDrain {
    private final WorldContext world;
    private final WorldPlayers players;
    private final TeleportRouter teleports;
    private final String firstZone;

    /** The end of the drain that the game has heard of. */
    private long toldEndNs = ProtocolTime.NEVER;

    private long overdueTickCount;

    InstanceDrain(WorldContext world, WorldPlayers players, TeleportRouter teleports, String firstZone) {
        this.world = world;
        this.players = players;
        this.teleports = teleports;
        this.firstZone = firstZone;
    }

    /** @param endNs when the players must leave, or {@link ProtocolTime#NEVER} if the drain has been called off */
    void step(long endNs) {
        if (world.nowNs < endNs) {
            overdueTickCount = 0;
            if (endNs != toldEndNs && endNs != ProtocolTime.NEVER) {
                tellGame(Duration.ofNanos(endNs - world.nowNs));
            }
            toldEndNs = endNs;
            return;
        }
        if (overdueTickCount == 0) {
            // Otherwise a game that returns players to their instance would keep sending them back here.
            world.registry.forgetKey(world.entry);
            tellGame(Duration.ZERO);
        }
        // Again each second, for those who have arrived or reconnected since, and those whose move has failed.
        if (overdueTickCount++ % world.tickRate == 0) {
            List.copyOf(players.list()).forEach(player -> teleports.sendToAnotherServer(player, firstZone));
        }
    }

    private void tellGame(Duration timeLeft) {
        players.run(() -> world.game.onDrain(timeLeft));
    }
}
