package dev.throng.testkit;

import static java.util.Objects.requireNonNull;

import dev.throng.client.BotProvider;
import dev.throng.client.ClientListener;
import java.time.Duration;

/** A player who is about to log in to a simulated server. Each client that it starts has a new token. */
public final class SimulatedLogin {
    private static final Duration JOIN_TIMEOUT = Duration.ofSeconds(60);

    final LoginTarget server;
    final long clientId;
    private byte[] userData = new byte[0];
    private int clientVersion;
    private Network network = Network.CLEAN;
    private ClientListener listener = new ClientListener() {};

    SimulatedLogin(LoginTarget server, long clientId) {
        this.server = server;
        this.clientId = clientId;
        clientVersion = server.game().version();
    }

    /** What a login service would put in the token: up to 256 bytes, which the game sees padded with zeros. */
    public SimulatedLogin userData(byte[] bytes) {
        userData = bytes.clone();
        return this;
    }

    /** By default, the game's own version. */
    public SimulatedLogin clientVersion(int version) {
        clientVersion = version;
        return this;
    }

    /** By default, {@link Network#CLEAN}. */
    public SimulatedLogin network(Network conditions) {
        network = requireNonNull(conditions);
        return this;
    }

    public SimulatedLogin listener(ClientListener clientListener) {
        listener = requireNonNull(clientListener);
        return this;
    }

    /** Starts a client, which joins or is refused as time passes. */
    public SimulatedClient connect() {
        return connectWith(userData);
    }

    /**
     * Starts a client, and runs until it has joined and, if there is a scene, has had its first snapshot. Throws {@link
     * IllegalStateException} if it is refused.
     */
    public SimulatedClient join() {
        SimulatedClient client = connect();
        boolean hasScene = server.game().schema() != null;
        server.runUntil(JOIN_TIMEOUT, () -> client.hasJoined(hasScene) || client.ending() != null);
        if (client.ending() != null) {
            throw new IllegalStateException("the client could not join: " + client.ending());
        }
        return client;
    }

    /** Starts a client that the bot of this index plays, with that bot's user data and an input at every tick. */
    public SimulatedClient play(BotProvider bots, int index) {
        SimulatedClient client = connectWith(bots.userData(index));
        client.play(bots.create(index, server.clients().random.split()), server.tickLengthNs());
        return client;
    }

    private SimulatedClient connectWith(byte[] data) {
        return new SimulatedClient(server, server.mint(clientId, data), clientVersion, network, listener);
    }
}
