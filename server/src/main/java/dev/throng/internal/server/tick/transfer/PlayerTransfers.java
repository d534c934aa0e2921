package dev.throng.internal.server.tick.transfer;

import dev.throng.internal.server.shared.transfer.RoutedLogin;
import dev.throng.internal.server.shared.transfer.TransferState;
import dev.throng.internal.server.shared.transfer.WorldAddress;
import dev.throng.internal.server.spi.ClusteredScene;
import dev.throng.internal.server.spi.ClusteredWorld;
import dev.throng.internal.server.spi.PersistentEntities;
import dev.throng.internal.server.spi.ScenePlayer;
import dev.throng.internal.server.tick.join.JoinQueue;
import dev.throng.internal.server.tick.join.WorldPlayers;
import dev.throng.internal.server.tick.player.HostedPlayer;
import dev.throng.internal.server.tick.player.WorldContext;
import dev.throng.net.EndReason;
import dev.throng.net.Ending;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Packs the state of players who leave for another world, on this server or another. This is all that a cluster sees of
 * the world. It belongs to the tick thread.
 */
public record PlayerTransfers(WorldContext world, WorldPlayers worldPlayers, JoinQueue joinQueue, GroupMembers groups)
        implements ClusteredWorld {
    private static final Ending UNSAVED = new Ending(EndReason.OVERLOADED, "the game could not save your character");

    @Override
    public WorldAddress address() {
        return world.address;
    }

    @Override
    public ClusteredScene clusteredScene() {
        return worldPlayers.replication.scene();
    }

    @Override
    public List<? extends ScenePlayer> players() {
        return worldPlayers.list();
    }

    @Override
    public boolean isFree(ScenePlayer scenePlayer) {
        HostedPlayer player = (HostedPlayer) scenePlayer;
        return player.state == HostedPlayer.State.PLAYING
                && player.isReady()
                && player.destination == null
                && !player.awaitsInstance
                && worldPlayers.saves.isFree(player)
                && worldPlayers.replication.scene().ownedBy(player).stream().allMatch(persistentEntities()::canHandOff);
    }

    @Override
    public void onSwitchRequested(ScenePlayer player) {
        worldPlayers.saves.onSwitchRequested((HostedPlayer) player);
    }

    @Override
    public boolean isDatabaseInTrouble() {
        return worldPlayers.saves.isDatabaseInTrouble();
    }

    @Override
    public PersistentEntities persistentEntities() {
        return worldPlayers.saves.entities();
    }

    @Override
    public boolean failsToSave(ScenePlayer player) {
        return worldPlayers.saves.failsToSave((HostedPlayer) player);
    }

    /** The avatar state is taken last, since the game may still look at the avatar in {@code onLeave}. */
    @Override
    public @Nullable TransferState depart(ScenePlayer scenePlayer, boolean isSameWorld, byte[] note) {
        HostedPlayer player = (HostedPlayer) scenePlayer;
        TransferState transfer = tryPack(player, isSameWorld ? player.note() : note, isSameWorld);
        if (transfer == null) {
            player.expel(UNSAVED);
            return null;
        }
        return transfer.with(worldPlayers.handOff(player, isSameWorld));
    }

    @Override
    public void arrive(long ticket, TransferState transfer) {
        joinQueue.onTransfer(ticket, transfer);
    }

    @Override
    public void arrive(long ticket, RoutedLogin login) {
        joinQueue.onForwarded(ticket, login);
    }

    @Override
    public void disconnect(long clientId, Ending ending) {
        for (HostedPlayer player : worldPlayers.list()) {
            if (player.clientId() == clientId) {
                player.disconnect(ending);
            }
        }
        worldPlayers.removeKicked();
    }

    /** Returns null, and changes nothing, if the game could not save the character. Otherwise the player must leave. */
    @Nullable
    TransferState tryPack(HostedPlayer player, byte[] note, boolean isSameWorld) {
        boolean staysOnServer = player.destination != null;
        TransferState.Save character = worldPlayers.saves.surrender(player, staysOnServer);
        if (character == null) {
            return null;
        }
        TransferState.MirrorProgress before = player.progress();
        var progress = new TransferState.MirrorProgress(
                player.viewFlags, before.world() + (isSameWorld ? 0 : 1), before.epoch() + 1, 0, 0, 0, null);
        return new TransferState(
                player.login(),
                note,
                groups.cursorsOf(player),
                worldPlayers.replication.prepareTransfer(player, progress),
                character,
                null,
                // On this server the connection stays, and its budget with it.
                staysOnServer ? List.of() : player.info.budget().debtsNs(world.nowNs));
    }
}
