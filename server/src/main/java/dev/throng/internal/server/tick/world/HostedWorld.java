package dev.throng.internal.server.tick.world;

import dev.throng.game.Atlas;
import dev.throng.game.Effect;
import dev.throng.game.Entity;
import dev.throng.game.Player;
import dev.throng.game.Request;
import dev.throng.game.Scene;
import dev.throng.game.Setting;
import dev.throng.game.Storage;
import dev.throng.game.World;
import dev.throng.internal.base.Counters;
import dev.throng.internal.protocol.channel.ProtocolTime;
import dev.throng.internal.server.db.DatabaseWorker;
import dev.throng.internal.server.shared.DropReason;
import dev.throng.internal.server.shared.ServerContext;
import dev.throng.internal.server.shared.frame.FramePublisher;
import dev.throng.internal.server.shared.frame.ViewSettings;
import dev.throng.internal.server.shared.transfer.RoutedLogin;
import dev.throng.internal.server.shared.transfer.WorldRegistry;
import dev.throng.internal.server.spi.Cluster;
import dev.throng.internal.server.spi.GameSettings;
import dev.throng.internal.server.spi.WorldClusterHooks;
import dev.throng.internal.server.tick.join.JoinQueue;
import dev.throng.internal.server.tick.join.WorldPlayers;
import dev.throng.internal.server.tick.player.HostedPlayer;
import dev.throng.internal.server.tick.player.PendingWork;
import dev.throng.internal.server.tick.player.WorldContext;
import dev.throng.internal.server.tick.save.CharacterSaves;
import dev.throng.internal.server.tick.save.WorldSaves;
import dev.throng.internal.server.tick.scene.SceneHost;
import dev.throng.internal.server.tick.scene.SceneReplication;
import dev.throng.internal.server.tick.scene.WorldReplication;
import dev.throng.internal.server.tick.transfer.GroupMembers;
import dev.throng.internal.server.tick.transfer.HostedAtlas;
import dev.throng.internal.server.tick.transfer.LocalTeleports;
import dev.throng.internal.server.tick.transfer.PlayerTransfers;
import dev.throng.internal.server.tick.transfer.TeleportRouter;
import dev.throng.internal.server.tick.transfer.WorldTells;
import dev.throng.internal.server.tick.transfer.WorldTopics;
import dev.throng.internal.server.tick.world.TickPhaseTimer.Phase;
import dev.throng.net.Channel;
import dev.throng.net.EndReason;
import dev.throng.net.Ending;
import dev.throng.net.Message;
import dev.throng.world.Values;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One world: its game, and the parts that serve it. It has no thread or clock of its own. A tick thread calls {@link
 * #advanceTo}, passes it the players' records, and then calls {@link #step}. A thread may have a thousand worlds, each
 * out of the cache by its turn, so a tick visits only the parts that have {@link PendingWork}.
 */
public final class HostedWorld implements World, SceneHost {
    private static final Ending SHUTDOWN = new Ending(EndReason.SHUTDOWN);

    /** The same as the context's owner. Every setter of an entity checks it, and this copy saves each a load. */
    private volatile Thread owner = Thread.currentThread();

    final WorldContext context;
    private final TickPhaseTimer phaseTimer;
    private final WorldReplication replication;
    private final WorldSaves saves;
    private final WorldPlayers players;
    private final List<HostedPlayer> playerList;
    private final Consumer<Runnable> taskRunner;
    private final List<Player> playersView;
    private final HostedAdmin admin;
    private final JoinQueue joinQueue;
    private final GroupMembers groups;
    private final LocalTeleports teleports;
    private final HostedAtlas atlas;
    private final WorldHealth health;
    private final GameSettings settings;
    private final boolean isInstance;

    /** Whether other servers run the same world, so that its ticks must have the same numbers as theirs. */
    private final boolean isShared;

    private @Nullable InstanceDrain drain;
    private long tick;
    private long emptySinceNs = ProtocolTime.NEVER;
    private boolean isStopping;
    private boolean isRetired;
    private boolean hasStopped;

    public HostedWorld(
            WorldRegistry.Entry entry,
            WorldSetup setup,
            ServerContext server,
            Counters<DropReason> drops,
            LongSupplier playerIds,
            LongSupplier clock,
            TickPhaseTimer phaseTimer) {
        this.phaseTimer = phaseTimer;
        settings = setup.settings();
        isInstance = entry.address.isInstance();
        Cluster cluster = setup.cluster();
        String firstZone = setup.zoneConfig().zones().getFirst();
        ViewSettings viewSettings = setup.viewSettings();
        FramePublisher publisher = viewSettings == null ? null : new FramePublisher(entry.id, viewSettings);
        context = new WorldContext(entry, server, cluster, setup.tickRate(), setup.offloader(), drops);
        replication = publisher == null
                ? WorldReplication.NONE
                : new SceneReplication(this, publisher, server.catchUp(), clock);
        DatabaseWorker database = setup.database();
        saves = database == null
                ? WorldSaves.none(context.game)
                : new CharacterSaves(context, database, publisher == null ? null : replication.scene());
        players = new WorldPlayers(context, saves, replication);
        playerList = players.list();
        playersView = Collections.unmodifiableList(playerList);
        admin = new HostedAdmin(context, publisher);
        joinQueue = new JoinQueue(
                context,
                players,
                setup.zoneConfig().zones(),
                server.timeouts().join().toNanos(),
                transfer -> HostedPlayer.withoutClient(
                        playerIds.getAsLong(), context, setup.zoneConfig().channelsWithScene(), transfer));
        groups = new GroupMembers(context, replication);
        var transfers = new PlayerTransfers(context, players, joinQueue, groups);
        teleports = new LocalTeleports(context, transfers, players);
        var tells = new WorldTells(context);
        var router = new TeleportRouter(context, teleports);
        atlas = new HostedAtlas(context, setup.zoneConfig(), router, groups, tells, new WorldTopics(context));
        health = new WorldHealth(this, firstZone);
        List.of(groups, admin, tells, teleports).forEach(players::addListener);
        taskRunner = task -> players.run(() -> context.game.run(task));
        createGame(setup);
        saves.onGameCreated(playerList);
        context.clusterHooks = cluster == null ? WorldClusterHooks.NONE : cluster.attach(transfers);
        isShared = cluster != null && context.address.zone().equals(firstZone);
    }

    @Override
    public int id() {
        return context.id;
    }

    @Override
    public int tickRate() {
        return context.tickRate;
    }

    @Override
    public long timeNs() {
        return context.nowNs;
    }

    @Override
    public List<Player> players() {
        return playersView;
    }

    @Override
    public Scene scene() {
        return replication.scene();
    }

    @Override
    public Storage storage() {
        return saves.storage();
    }

    @Override
    public <T> T setting(Setting<T> setting) {
        return settings.get(setting);
    }

    @Override
    public HostedAdmin admin() {
        return admin;
    }

    @Override
    public Atlas atlas() {
        return atlas;
    }

    @Override
    public boolean post(Runnable task) {
        return context.taskQueue.tryPost(task);
    }

    @Override
    public <T> boolean offload(Callable<T> work, Consumer<T> onResult, Consumer<Throwable> onFailure) {
        requireOwnThread();
        return context.taskQueue.tryOffload(work, onResult, onFailure);
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public void requireOwnThread() {
        if (Thread.currentThread() != owner) {
            throw context.wrongThread();
        }
    }

    @Override
    public void publish(String group, Channel channel, Message message) {
        groups.publish(group, channel, message);
    }

    @Override
    public void onInput(Player player, Values input) {
        if (((HostedPlayer) player).state == HostedPlayer.State.PLAYING) {
            context.game.onInput(player, input);
        }
    }

    @Override
    public void onEffect(Entity target, Effect effect) {
        context.game.onEffect(target, effect);
    }

    @Override
    public boolean onRequest(Request request) {
        return context.game.onRequest(request);
    }

    /** Gives the world to the calling thread. */
    public void start() {
        owner = Thread.currentThread();
        context.giveToCurrentThread();
    }

    /** Sets the time for the coming records and step. */
    public void advanceTo(long tickNs) {
        context.nowNs = tickNs;
        tick = isShared ? Math.max(tick, Math.round(tickNs / 1e9 * tickRate())) : tick;
        replication.startTick(tick, tickNs);
        context.clusterHooks.beforeRecords();
        if (context.has(PendingWork.HANDOFFS)) {
            players.dismissHandedOff();
        }
    }

    /** Runs one tick. */
    public void step() {
        context.taskQueue.run(taskRunner);
        removeKicked();
        context.clusterHooks.beforeTick();
        endPhase(Phase.TASKS);
        if (context.has(PendingWork.JOINS)) {
            joinQueue.decideAll();
        }
        if (context.has(PendingWork.LINGERING)) {
            players.expireLingering();
        }
        if (isInstance && context.cluster != null) {
            followDrain(context.cluster.drainEndNs());
        }
        endPhase(Phase.JOINS);
        replication.applyInputs();
        endPhase(Phase.INPUTS);
        tickGame();
        endPhase(Phase.GAME);
        saves.step(playerList);
        endPhase(Phase.SAVES);
        replication.finishTick(context.nowNs);
        removeKicked();
        context.clusterHooks.afterTick();
        endPhase(Phase.FRAME);
        phaseTimer.onWorldDone(context.id);
    }

    void onArrival(HostedPlayer player, @Nullable RoutedLogin routed) {
        if (isStopping) {
            player.dismiss(SHUTDOWN, null);
        } else {
            players.run(() -> joinQueue.onArrival(player, routed));
        }
    }

    void onMessage(HostedPlayer player, Channel channel, Message message, long arrivalNs) {
        if (player.state == HostedPlayer.State.JOINING) {
            joinQueue.onMessage(player, channel, message);
        } else {
            players.onMessage(player, channel, message, arrivalNs);
        }
    }

    void onPaused(HostedPlayer player) {
        players.run(() -> teleports.onPaused(player));
    }

    void onDeparture(HostedPlayer player, EndReason reason) {
        if (player.state == HostedPlayer.State.JOINING) {
            joinQueue.onDeparture(player, reason);
        } else if (isStopping || reason == EndReason.SHUTDOWN) {
            players.run(() -> player.expel(new Ending(reason)));
        } else {
            players.run(() -> player.disconnect(new Ending(reason)));
        }
    }

    /** Removes everyone. Then {@link #tryFinish} takes the place of the tick. */
    public void shutDown() {
        isStopping = true;
        players.dismissHandedOff();
        players.run(joinQueue::shutDown);
        List.copyOf(playerList).reversed().forEach(player -> onDeparture(player, EndReason.SHUTDOWN));
    }

    /** Shuts down an instance that has failed or has stayed empty. Returns whether the world has had its last tick. */
    public boolean tryRetire() {
        if (isInstance && !isRetired) {
            emptySinceNs = context.entry.playerCount == 0 ? Math.min(emptySinceNs, timeNs()) : ProtocolTime.NEVER;
            long waitNs = context.entry.state == WorldRegistry.State.FAILED ? 0 : context.entry.emptyTimeoutNs;
            isRetired = emptySinceNs <= timeNs() - waitNs && context.registry.tryRetire(context.entry);
            if (isRetired) {
                shutDown();
            }
        }
        return isRetired;
    }

    /** Takes the database's answers, stops the game once its players have left, and returns whether all is done. */
    public boolean tryFinish() {
        if (saves.needsTasksAtStop()) {
            context.taskQueue.run(taskRunner);
        }
        // A player who is still here waits for a trade, or was in a call that never returned and must not hold up the
        // rest.
        if (!hasStopped && !saves.awaitsTrade()) {
            hasStopped = true;
            context.clusterHooks.close();
            atlas.topics().close();
            context.game.onStop();
        }
        return hasStopped && saves.tryFinish();
    }

    /** Whether the game has stopped, after its last saves. The database's thread knows whether they were stored. */
    public boolean hasStopped() {
        return hasStopped;
    }

    /** If a zone's game cannot be made, the server does not start. For an instance, only the teleports to it fail. */
    private void createGame(WorldSetup setup) {
        if (!isInstance) {
            context.game.attach(setup.games().apply(this));
        } else if (!context.game.tryCreate(() -> setup.games().apply(this))) {
            isStopping = true;
            saves.closeRecords();
            atlas.topics().close();
        }
        context.entry.state = isStopping ? WorldRegistry.State.FAILED : WorldRegistry.State.OPEN;
    }

    private void followDrain(long endNs) {
        if (drain == null && endNs != ProtocolTime.NEVER) {
            drain = new InstanceDrain(
                    context, players, atlas.teleports(), atlas.config().zones().getFirst());
        }
        if (drain != null) {
            drain.step(endNs);
        }
    }

    private void endPhase(Phase phase) {
        removeKicked();
        phaseTimer.lap(phase);
    }

    private void removeKicked() {
        if (context.has(PendingWork.KICKS)) {
            players.removeKicked();
        }
    }

    private void tickGame() {
        // A game that saw half its scenery might replace the rest. But a player who has crossed early must not wait.
        boolean hasReturned = context.has(PendingWork.FIRST_LOAD)
                || (context.clusterHooks.awaitsScenery() && players().isEmpty())
                || (context.entry.state != WorldRegistry.State.FAILED && context.game.onTick(tick));
        if (!hasReturned || context.has(PendingWork.HEALTH)) {
            health.onTicked(hasReturned);
        }
        tick++;
        replication.applyEffects();
        if (context.has(PendingWork.TELEPORTS)) {
            teleports.step();
        }
    }
}
