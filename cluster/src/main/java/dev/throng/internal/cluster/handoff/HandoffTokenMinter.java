package dev.throng.internal.cluster.handoff;

import dev.throng.internal.cluster.map.ClusterMember;
import dev.throng.internal.protocol.server.KeyRing;
import dev.throng.internal.protocol.server.Login;
import dev.throng.internal.protocol.wire.NetcodeConstants;
import dev.throng.internal.protocol.world.BitReader;
import dev.throng.internal.protocol.world.BitWriter;
import dev.throng.internal.server.shared.transfer.HandoffTicket;
import dev.throng.internal.server.shared.transfer.WorldAddress;
import dev.throng.internal.server.spi.TokenSettings;
import dev.throng.net.Message;
import dev.throng.token.ServerKey;
import dev.throng.token.TokenMinter;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Mints players' tokens for the cluster's other servers. A standby connection's token has a ticket in place of the user
 * data, signed with the cluster's key so that no backend's token can pass for one. Any thread may call it.
 *
 * <pre>
 * user data = HMAC-SHA256 of the client id and the rest(256)  server(32)  ticket(64)  world  zeros
 * </pre>
 */
public final class HandoffTokenMinter {
    private static final int TAG_BYTES = 32;
    private static final int BODY_BYTES = NetcodeConstants.USER_DATA_BYTES - TAG_BYTES;
    private static final WorldAddress NO_WORLD = WorldAddress.ofZone("", "");

    private final TokenSettings security;
    private final KeyRing clusterKeys;

    public HandoffTokenMinter(TokenSettings security, KeyRing clusterKeys) {
        this.security = security;
        this.clusterKeys = clusterKeys;
    }

    /** Mints a token with which a proxy logs a player in, as the player's own token would. */
    public byte[] mintLogin(ClusterMember server, Login login) {
        return mint(server, login, login.userData());
    }

    byte[] mintStandby(ClusterMember server, Login login, HandoffTicket ticket) {
        BitWriter out = new BitWriter().bits(server.number(), Integer.SIZE).bits(ticket.number(), Long.SIZE);
        ticket.address().write(out);
        byte[] body = Arrays.copyOf(out.message().toByteArray(), BODY_BYTES);
        ServerKey key = clusterKeys.preferredAmong(server.keys().cluster());
        byte[] userData = Arrays.copyOf(sign(key, login.clientId(), body), NetcodeConstants.USER_DATA_BYTES);
        System.arraycopy(body, 0, userData, TAG_BYTES, BODY_BYTES);
        return mint(server, login, userData);
    }

    /**
     * Null unless the login is a standby's. A ticket leads to no world if it is for an earlier server at this address,
     * or its key has been retired. Otherwise it would pass for a new login, and end the player's present connection.
     */
    public @Nullable HandoffTicket read(Login login, int self) {
        byte[] body = Arrays.copyOfRange(login.userData(), TAG_BYTES, NetcodeConstants.USER_DATA_BYTES);
        byte[] tag = Arrays.copyOf(login.userData(), TAG_BYTES);
        ServerKey signer = clusterKeys.recent().stream()
                .filter(key -> MessageDigest.isEqual(sign(key, login.clientId(), body), tag))
                .findFirst()
                .orElse(null);
        if (signer == null) {
            return null;
        }
        BitReader in = new BitReader().reset(Message.of(body));
        boolean isOurs = in.bits(Integer.SIZE) == self && clusterKeys.current().contains(signer);
        long number = in.bits(Long.SIZE);
        return new HandoffTicket(isOurs ? WorldAddress.read(in) : NO_WORLD, number);
    }

    private byte[] mint(ClusterMember server, Login login, byte[] userData) {
        ServerKey playerKey = security.keys().preferredAmong(server.keys().players());
        var addresses = server.addresses().stream().map(ClusterMember.Address::toAddress);
        return new TokenMinter(playerKey, security.protocolId(), addresses.toList())
                .withLifetime(Duration.ofSeconds(security.tokenLifetimeSeconds()))
                .withTimeout(Duration.ofSeconds(login.timeoutSeconds()))
                .mint(login.clientId(), userData);
    }

    private static byte[] sign(ServerKey key, long clientId, byte[] body) {
        return Hmac.of(
                key,
                ByteBuffer.allocate(Long.BYTES + body.length)
                        .putLong(clientId)
                        .put(body)
                        .array());
    }
}
