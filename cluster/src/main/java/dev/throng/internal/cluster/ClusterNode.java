package dev.throng.internal.cluster;

import static java.util.Objects.requireNonNull;

import dev.throng.game.Atlas;
import dev.throng.game.GameProvider;
import dev.throng.internal.cluster.handoff.ClusterContext;
import dev.throng.internal.cluster.handoff.ClusterCounter;
import dev.throng.internal.cluster.handoff.ClusterMessages;
import dev.throng.internal.cluster.handoff.ClusterWorldHooks;
import dev.throng.internal.cluster.handoff.HandoffTokenMinter;
import dev.throng.internal.cluster.handoff.LoginRecalls;
import dev.throng.internal.cluster.handoff.SenderSchema;
import dev.throng.internal.cluster.lookup.ClusterLookups;
import dev.throng.internal.cluster.map.ClusterMember;
import dev.throng.internal.cluster.map.ClusterView;
import dev.throng.internal.cluster.map.GameRelease;
import dev.throng.internal.cluster.map.ServerChoice;
import dev.throng.internal.cluster.map.TileGrid;
import dev.throng.internal.cluster.mesh.ServerMesh;
import dev.throng.internal.cluster.proxy.ProxyAcceptor;
import dev.throng.internal.cluster.registry.LocalNode;
import dev.throng.internal.cluster.registry.ServerLease;
import dev.throng.internal.io.SocketDriver;
import dev.throng.internal.protocol.server.Login;
import dev.throng.internal.server.shared.transfer.GroupMessage;
import dev.throng.internal.server.shared.transfer.HandoffTicket;
import dev.throng.internal.server.shared.transfer.InstanceRequest;
import dev.throng.internal.server.shared.transfer.TopicMessage;
import dev.throng.internal.server.shared.transfer.WorldAddress;
import dev.throng.internal.server.spi.Cluster;
import dev.throng.internal.server.spi.ClusterHost;
import dev.throng.internal.server.spi.ClusterStatus;
import dev.throng.internal.server.spi.ClusteredWorld;
import dev.throng.internal.server.spi.EndpointOwner;
import dev.throng.internal.server.spi.InstanceListener;
import dev.throng.internal.server.spi.TokenSettings;
import dev.throng.internal.server.spi.WorldClusterHooks;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One server or proxy of a cluster, which knows the others by its registry's latest view. Any thread may call it. */
public final class ClusterNode implements Cluster, ClusterContext, LocalNode, ServerMesh.Receiver {
    /** Keeps a node's cluster view and its own member entry up to date. */
    public interface Registry {
        void start(LocalNode server, ClusterHost host);

        /** Has the member entry written again soon. */
        void hurry();

        void close();
    }

    /** The clock and the links to the rest of the cluster, which tests simulate. A proxy has no mesh. */
    public record Environment(
            long epochNs,
            LongSupplier clock,
            Registry registry,
            @Nullable ServerMesh mesh) {}

    private final ClusterConfig config;
    private final TokenSettings security;
    private final Environment env;
    private final TileGrid grid;
    private final HandoffTokenMinter minter;
    private final ServerCredentials credentials;
    private final GameRelease release;
    private final MessageDispatcher dispatcher;
    private final ClusterStatusReport report;
    private final ServerLease lease;
    private final WorldAddress shared;
    private final ServerDrain drain;
    private final Map<WorldAddress, ClusterWorldHooks> hooksByWorld = new ConcurrentHashMap<>();
    private final ClusterLookups lookups = new ClusterLookups(this);
    private final LoginRecalls recalls = new LoginRecalls(this, this::host, this::postToAllWorlds);
    private volatile @Nullable ClusterHost host;

    public ClusterNode(
            ClusterConfig config, GameProvider.Ticked game, int tickRate, TokenSettings security, Environment env) {
        this.config = config;
        this.security = security;
        this.env = env;
        grid = config.tileGridOf(requireNonNull(game.schema()), game.views());
        minter = new HandoffTokenMinter(security, config.keys());
        credentials = new ServerCredentials(security.keys(), config.keys(), config.gameSettings());
        release = ClusterCompatibility.of(game, tickRate, grid, security, config);
        shared = WorldAddress.ofZone(config.shard(), game.zones().getFirst());
        lease = new ServerLease(config.shard(), grid, config.lease(), env.clock(), this::pipeTo);
        drain = new ServerDrain(this, config.shard(), env.registry()::hurry);
        dispatcher = new MessageDispatcher(game, tickRate, lease, lookups, recalls, this::tryPost);
        report = new ClusterStatusReport(grid, config.shard());
    }

    @Override
    public boolean isCandidate() {
        return env.mesh() != null && host().admitsTokens();
    }

    @Override
    public GameRelease release() {
        return release;
    }

    @Override
    public ServerLease lease() {
        return lease;
    }

    @Override
    public void requireAgreement(ClusterMember member) {
        credentials.requireAgreement(member, release.digest());
    }

    @Override
    public ClusterMember describe(int number) {
        List<InetSocketAddress> addresses =
                security.publicAddresses().isEmpty() ? List.of(host().address()) : security.publicAddresses();
        return new ClusterMember(
                number,
                config.shard(),
                release.digest(),
                credentials.describe(),
                addresses.stream().map(ClusterMember.Address::of).toList(),
                ClusterMember.Address.of(requireNonNull(env.mesh()).address()),
                config.zones(),
                host().isDraining(),
                host().playerCounts().values().stream()
                        .mapToInt(Integer::intValue)
                        .sum(),
                sharedHooks().tilePlayers());
    }

    @Override
    public ClusterView view() {
        return lease.view();
    }

    @Override
    public long nowNs() {
        return env.clock().getAsLong();
    }

    @Override
    public TileGrid tileGrid() {
        return grid;
    }

    @Override
    public HandoffTokenMinter minter() {
        return minter;
    }

    @Override
    public ServerMesh.@Nullable Pipe pipeTo(int server) {
        return requireNonNull(env.mesh()).pipeTo(server);
    }

    @Override
    public void count(ClusterCounter counter) {
        report.count(counter);
    }

    /** Drops messages from a server that has lost its lease, since it may have been paused and now owns nothing. */
    @Override
    public boolean tryReceive(int from, byte[] message) {
        try {
            return view().hasLeft(from) || dispatcher.tryDispatch(from, message, host());
        } catch (RuntimeException cause) {
            reject(from, cause);
            return true;
        }
    }

    @Override
    public void reject(int from, RuntimeException cause) {
        count(ClusterCounter.MESSAGE_REJECTED);
        requireNonNull(env.mesh()).reject(from, cause);
    }

    private boolean tryPost(WorldAddress address, int from, byte[] message, SenderSchema sender) {
        boolean exists = host().hasWorld(address);
        ClusterWorldHooks hooks = hooksByWorld.get(address);
        // Only a player's transfer can be for a world that is not yet created, which makes the sender wait, or for a
        // world that has ended. Then any world can save the character.
        return hooks != null
                ? hooks.tryPost(from, message, sender)
                : !exists && sharedHooks().tryPost(from, message, sender);
    }

    @Override
    public void onClosed(int from) {
        sharedHooks().postClosed(from);
    }

    @Override
    public long epochNs() {
        return env.epochNs();
    }

    @Override
    public String shard() {
        return config.shard();
    }

    @Override
    public List<String> zones() {
        return config.zones();
    }

    @Override
    public void open(ClusterHost running) {
        host = running;
        lookups.open(running);
        if (env.mesh() != null) {
            env.mesh().start(this, running);
        }
        env.registry().start(this, running);
    }

    @Override
    public void setDrainTimeout(Duration timeout) {
        drain.setTimeout(timeout);
    }

    @Override
    public long drainEndNs() {
        return drain.endNs();
    }

    @Override
    public boolean isDrained() {
        return drain.isDone(host());
    }

    @Override
    public void close() {
        env.registry().close();
        if (env.mesh() != null) {
            env.mesh().close();
        }
    }

    @Override
    public int number() {
        return view().self();
    }

    @Override
    public @Nullable String unreadiness() {
        ClusterView latest = view();
        if (env.mesh() == null) {
            return latest.openMembersOf(shard()).isEmpty() ? "no server of the shard takes players" : null;
        }
        if (!latest.holdsLeaseAt(nowNs())) {
            return "it holds no lease in etcd";
        }
        return latest.map().revision() == 0 ? "the shard's tiles have no owners yet" : null;
    }

    @Override
    public boolean hasEtcd() {
        return !lease.lacksEtcd();
    }

    @Override
    public boolean lacksScenery() {
        ClusterWorldHooks hooks = hooksByWorld.get(shared);
        return hooks != null && hooks.lacksScenery();
    }

    @Override
    public boolean keepsLeaseWhenRevoked() {
        boolean keepsLease = hasEtcd();
        if (!keepsLease) {
            lease.end(number(), "the database says that another server has taken them");
        }
        return keepsLease;
    }

    @Override
    public void onTilesGivenUp(int number) {
        lease.end(number, "its lease has run out");
    }

    /** Every server of a shard has the first zone. For another zone all agree on one server. */
    @Override
    public int serverOf(WorldAddress zone) {
        if (zone.equals(shared)) {
            return number();
        }
        return zone.zone().equals(shared.zone())
                ? ServerChoice.entranceOf(zone, view())
                : ServerChoice.hostOf(zone, view());
    }

    @Override
    public int newerServerOf(WorldAddress zone) {
        ClusterView latest = view();
        int server = zone.equals(shared) ? ServerChoice.entranceOf(zone, latest) : serverOf(zone);
        return latest.isBehind(latest.self(), server) ? server : NOWHERE;
    }

    @Override
    public int leastLoaded() {
        return ServerChoice.leastLoadedTaker(shard(), view());
    }

    @Override
    public List<Atlas.Shard> shards() {
        Map<String, Integer> players = new TreeMap<>();
        view().members().values().forEach(member -> players.merge(member.shard(), member.players(), Integer::sum));
        return players.entrySet().stream()
                .map(each -> new Atlas.Shard(each.getKey(), each.getValue()))
                .toList();
    }

    @Override
    public void publish(GroupMessage groupMessage) {
        broadcast(ClusterMessages.write(groupMessage));
    }

    @Override
    public void announce(TopicMessage announcement) {
        broadcast(ClusterMessages.write(announcement));
    }

    @Override
    public void tell(long clientId, byte[] message, Consumer<Atlas.TellOutcome> onDone) {
        lookups.tell(clientId, message, onDone);
    }

    @Override
    public void reserveInstance(InstanceRequest request, InstanceListener listener) {
        lookups.reserveInstance(request, listener);
    }

    @Override
    public void onDeparting(long clientId, int server, long ticket) {
        lookups.onDeparting(clientId, server, ticket);
    }

    @Override
    public void onTick() {
        lease.poll();
        lookups.poll();
        recalls.poll();
        drain.onTick(host());
    }

    @Override
    public LoginRecalls recalls() {
        return recalls;
    }

    private void postToAllWorlds(int from, byte[] message) {
        hooksByWorld.values().forEach(hooks -> hooks.tryPost(from, message));
    }

    /** Sends to every other server that can be reached. */
    private void broadcast(byte[] message) {
        view().members().keySet().stream()
                .map(this::pipeTo)
                .filter(Objects::nonNull)
                .forEach(pipe -> pipe.send(message));
    }

    @Override
    public @Nullable HandoffTicket ticketOf(Login login) {
        return minter.read(login, number());
    }

    @Override
    public WorldClusterHooks attach(ClusteredWorld world) {
        var hooks = new ClusterWorldHooks(this, world, world.address().equals(shared), ended -> {
            if (world.address().isInstance()) {
                hooksByWorld.remove(world.address(), ended);
            }
        });
        hooksByWorld.put(world.address(), hooks);
        if (world.address().equals(shared)) {
            drain.setSharedScene(world.clusteredScene());
        }
        return hooks;
    }

    /** Any server will do, since a player crosses to the right one at once. */
    @Override
    public EndpointOwner proxy(SocketDriver driver, BooleanSupplier isAdmissionClosed, Runnable wakeUp) {
        return new ProxyAcceptor(driver, epochNs(), security.cipher(), isAdmissionClosed, wakeUp, login -> {
            List<ClusterMember> open = view().openMembersOf(shard());
            return open.isEmpty()
                    ? null
                    : minter.mintLogin(open.get(ThreadLocalRandom.current().nextInt(open.size())), login);
        });
    }

    @Override
    public ClusterStatus status() {
        return report.describe(view(), hasEtcd());
    }

    private ClusterWorldHooks sharedHooks() {
        return requireNonNull(hooksByWorld.get(shared));
    }

    private ClusterHost host() {
        return requireNonNull(host);
    }
}
