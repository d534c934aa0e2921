package dev.throng.testkit;

import dev.throng.game.GameProvider;
import dev.throng.game.World;
import dev.throng.internal.cluster.map.ClusterView;
import dev.throng.internal.protocol.wire.ConnectToken;
import dev.throng.internal.simulator.ClusterSimulator;
import dev.throng.internal.simulator.NodeSimulator;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** One server of a {@link SimulatedCluster}. Once it has crashed or stopped, it never runs again. */
public final class ClusterServer {
    final NodeSimulator simulator;
    private final ClusterSimulator cluster;
    private final SimulatedClients clients;

    ClusterServer(ClusterSimulator cluster, NodeSimulator simulator, SimulatedClients clients) {
        this.cluster = cluster;
        this.simulator = simulator;
        this.clients = clients;
    }

    /** This server's part of the shared world, which is the first zone's. Its scene has ghosts of its neighbours' entities. */
    public World world() {
        requireRunning();
        return simulator.world();
    }

    /** The zones, and then the instances that have yet to end. */
    public List<World> worlds() {
        requireRunning();
        return simulator.core.worlds();
    }

    /** Describes a login at this server. A player whose avatar is in another server's tile then crosses to that one. */
    public SimulatedLogin login(long clientId) {
        return new SimulatedLogin(new Target(), clientId);
    }

    /** Runs an admin command of the shared world, as {@link #command(World, String, String)} does. */
    public String command(String name, String body) {
        return command(world(), name, body);
    }

    /**
     * Runs one tick, which begins with an admin command of one of this server's worlds, and returns the command's reply.
     * Throws what the command throws, or {@link IllegalArgumentException} if the world has no such command.
     */
    public String command(World world, String name, String body) {
        return AdminCommands.run(world, name, body, () -> cluster.runTicks(1));
    }

    /** How many tiles it owns, as far as it knows. */
    public int tileCount() {
        ClusterView view = simulator.node.view();
        return holdsLease()
                ? (int) IntStream.of(view.map().owners())
                        .filter(owner -> owner == view.self())
                        .count()
                : 0;
    }

    public boolean isRunning() {
        return !simulator.isDead;
    }

    /** Has the server refuse logins, and give its tiles and players to the others. It runs on until {@link #stop}. */
    public void drain() {
        requireRunning();
        simulator.drain();
    }

    /**
     * Stops the server as SIGTERM would, and runs until it has ended. It drains first. Players whom no other server takes
     * are saved and told.
     */
    public void stop() {
        requireRunning();
        simulator.stop();
        simulator.core.disownWorlds();
    }

    /**
     * Ends the server as kill -9 would. Its game is told nothing, and its clients time out. As time passes its lease runs
     * out, and the others take its tiles.
     */
    public void crash() {
        requireRunning();
        simulator.isDead = true;
        simulator.core.disownWorlds();
    }

    /** Cuts the server off from etcd and the other servers, or ends that. Its players and the database still reach it. */
    public void setCutOff(boolean isCutOff) {
        simulator.isCutOff = isCutOff;
    }

    @Override
    public String toString() {
        return "simulated server " + (cluster.nodes().indexOf(simulator) + 1);
    }

    boolean holdsLease() {
        return isRunning() && simulator.node.view().holdsLeaseAt(cluster.clock.nowNs());
    }

    private void requireRunning() {
        if (!isRunning()) {
            throw new IllegalStateException(this + " has crashed or stopped");
        }
    }

    private final class Target implements LoginTarget {
        @Override
        public SimulatedClients clients() {
            return clients;
        }

        @Override
        public GameProvider.Ticked game() {
            return simulator.game;
        }

        @Override
        public long tickLengthNs() {
            return cluster.tickLengthNs();
        }

        @Override
        public ConnectToken mint(long clientId, byte[] userData) {
            return simulator.core.mint(clientId, userData);
        }

        @Override
        public Consumer<byte[]> openSocket(InetSocketAddress address, Consumer<byte[]> downLink) {
            NodeSimulator server = cluster.nodeAt(address);
            server.sockets.add(downLink);
            int port = server.sockets.size();
            return datagram -> server.receive(port, datagram);
        }

        @Override
        public void runUntil(Duration timeout, BooleanSupplier done) {
            cluster.runUntil(timeout, done);
        }
    }
}
