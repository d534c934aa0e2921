package dev.throng.internal.protocol.server;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.throng.internal.protocol.channel.ProtocolTime;
import dev.throng.internal.protocol.connection.ConnectionContext;
import dev.throng.internal.protocol.wire.ByteReader;
import dev.throng.internal.protocol.wire.ByteWriter;
import dev.throng.internal.protocol.wire.DisconnectReasonCodec;
import dev.throng.internal.protocol.wire.NetcodeConstants;
import dev.throng.internal.protocol.wire.PacketCodec;
import dev.throng.internal.protocol.wire.PacketTransport;
import dev.throng.internal.protocol.wire.PacketType;
import dev.throng.internal.protocol.wire.PrivateToken;
import dev.throng.internal.protocol.wire.ProtocolFault;
import dev.throng.internal.protocol.wire.SealedToken;
import dev.throng.internal.protocol.wire.WelcomePacket;
import dev.throng.net.EndReason;
import dev.throng.net.Ending;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One thread's handshakes, from a request to the response that makes a connection. Nothing is kept for a bad token. */
final class PendingHandshakes {
    static final int PENDING_MAX = 16_384;

    private static final long PENDING_NS = SECONDS.toNanos(10);

    /** Lets thousands of players behind one address in at once. */
    private static final TokenBucket PER_HOST = new TokenBucket(5000, 5000);

    private static final int HOST_BUCKETS = 4096;

    /** The rest of a challenge is zeros. */
    private static final int SECRET_BYTES = 24;

    /** The challenge is random and is kept here, so it needs no key: only a peer that received it can repeat it. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Pending(
            PacketTransport transport,
            ByteBuffer tag,
            PrivateToken token,
            byte[] key,
            TokenHistory.Entry entry,
            byte[] challenge,
            long expiryNs) {}

    private final ServerEndpoint endpoint;
    private final ConnectionContext context;
    private final PacketCodec codec;
    private final LoginPolicy policy;
    private final LinkedHashMap<PacketTransport, Pending> pending = new LinkedHashMap<>();
    private final DeferredConnectRequests deferred;
    private final long[] hostBuckets = new long[HOST_BUCKETS];

    /** Starts at random, since another thread or an earlier process may have answered the same token. */
    private long nextSequence;

    PendingHandshakes(ServerEndpoint endpoint) {
        this.endpoint = endpoint;
        context = endpoint.context;
        codec = context.codec();
        policy = endpoint.logins.policy;
        deferred = new DeferredConnectRequests(context.scheduler(), this);
        nextSequence = Long.MIN_VALUE | endpoint.random.nextLong() >>> 2;
    }

    void onRequest(PacketTransport from, MemorySegment buffer, long offset, int lengthBytes, long nowNs) {
        if (lengthBytes != SealedToken.REQUEST_BYTES) {
            context.count(ProtocolFault.BAD_PACKET);
        } else if (isWithinRate(from, nowNs)) {
            SealedToken sealed =
                    SealedToken.readRequest(buffer.asSlice(offset, lengthBytes).toArray(JAVA_BYTE));
            if (sealed == null || sealed.protocolId() != policy.protocolId()) {
                context.count(ProtocolFault.WRONG_PROTOCOL_ID);
            } else {
                onToken(from, sealed, nowNs);
            }
        }
    }

    /** Returns whether the response or hello that the codec has parsed was for a handshake. */
    boolean onResponse(PacketTransport from, long nowNs) {
        forgetExpired(nowNs);
        Pending handshake = pending.get(from);
        ByteReader body =
                handshake == null ? null : codec.open(handshake.token().terms().keys());
        if (handshake == null || body == null) {
            return false;
        }
        if (isWithinRate(from, nowNs)) {
            ProtocolFault fault = conclude(handshake, body, nowNs);
            if (fault == null) {
                pending.remove(from);
            } else {
                refuse(from, handshake.token(), fault);
            }
        }
        return true;
    }

    void forget(PacketTransport transport) {
        pending.remove(transport);
        deferred.remove(transport);
    }

    int pendingCount() {
        return pending.size();
    }

    /** A stream has a limit of its own, and ends at its first unreadable token. */
    private boolean isWithinRate(PacketTransport from, long nowNs) {
        if (from.isStream()) {
            return true;
        }
        int bucket = Math.floorMod(from.hostHash(), HOST_BUCKETS);
        long spent = PER_HOST.spend(hostBuckets[bucket], nowNs);
        if (spent == ProtocolTime.NEVER) {
            context.count(ProtocolFault.HANDSHAKE_RATE);
            return false;
        }
        hostBuckets[bucket] = spent;
        return true;
    }

    private void onToken(PacketTransport from, SealedToken sealed, long nowNs) {
        List<byte[]> keys = policy.keys().get();
        for (int i = 0; i < keys.size(); i++) {
            PrivateToken token = sealed.open(keys.get(i), context.aead());
            if (token != null) {
                if (tryAnswer(from, sealed, token, keys.get(i), nowNs)) {
                    deferred.remove(from);
                } else {
                    deferred.add(from, sealed, token, keys.get(i));
                }
                return;
            }
        }
        context.count(ProtocolFault.TOKEN_UNREADABLE);
        if (from.isStream()) {
            from.abort();
        }
    }

    /** Challenges or refuses a genuine token. Returns false if it must wait for the journal. */
    boolean tryAnswer(PacketTransport from, SealedToken sealed, PrivateToken token, byte[] key, long nowNs) {
        forgetExpired(nowNs);
        Pending known = pending.get(from);

        known = known != null && known.tag().equals(sealed.tag()) ? known : null;
        TokenHistory.Verdict verdict = endpoint.logins.judge(sealed, token, known == null);
        if (verdict.entry() == null) {
            if (verdict.fault() != null) {
                refuse(from, token, verdict.fault());
            }
            return verdict.fault() != null;
        }
        // To evict a player's handshake, a flood would have to fill the table within that player's round trip.
        if (pending.size() == PENDING_MAX && !pending.containsKey(from)) {
            context.count(ProtocolFault.HANDSHAKES_FULL);
            pending.pollFirstEntry();
        }
        if (known == null) {
            known = new Pending(
                    from.keep(), sealed.tag(), token, key, verdict.entry(), newChallenge(), nowNs + PENDING_NS);
            pending.putLast(known.transport(), known);
        }
        begin(PacketType.CHALLENGE).bytes(known.challenge());
        codec.send(token.terms().keys(), from);
        return true;
    }

    private @Nullable ProtocolFault conclude(Pending handshake, ByteReader body, long nowNs) {
        boolean isStandard = codec.type() == PacketType.RESPONSE;
        byte[] challenge = body.bytes(NetcodeConstants.CHALLENGE_BYTES);
        int wireVersion = isStandard ? WelcomePacket.WIRE_VERSION : body.u8();
        int clientVersion = isStandard ? 0 : body.i32();
        if (body.failed() || (isStandard && body.remaining() > 0) || codec.sequence() < 0) {
            return ProtocolFault.BAD_CONTENTS;
        }
        if (!MessageDigest.isEqual(challenge, handshake.challenge())) {
            return ProtocolFault.WRONG_CHALLENGE;
        }
        // The key may have been retired since the challenge.
        if (policy.keys().get().stream().noneMatch(key -> MessageDigest.isEqual(key, handshake.key()))) {
            return ProtocolFault.TOKEN_UNREADABLE;
        }
        if (wireVersion < WelcomePacket.WIRE_VERSION) {
            return ProtocolFault.WIRE_VERSION;
        }
        if (!policy.game().accepts(clientVersion)) {
            return ProtocolFault.CLIENT_VERSION;
        }
        PrivateToken token = handshake.token();
        var login = new Login(token.clientId(), token.userData(), clientVersion, isStandard, (int)
                NANOSECONDS.toSeconds(token.terms().timeoutNs()));
        return endpoint.tryAdmit(handshake.transport(), handshake.entry(), token.terms(), login, nowNs);
    }

    /** Tells why. A bad token gets no denial: netcode has none, and it could end a handshake that a copy raced. */
    private void refuse(PacketTransport to, PrivateToken token, ProtocolFault fault) {
        context.count(fault);
        Ending refusal = policy.refusalFor(fault);
        if (refusal == null) {
            return;
        }
        DisconnectReasonCodec.write(refusal, begin(PacketType.REASON));
        codec.send(token.terms().keys(), to);
        if (refusal.reason() != EndReason.TOKEN_REFUSED) {
            begin(PacketType.DENIED);
            codec.send(token.terms().keys(), to);
        }
    }

    private ByteWriter begin(int type) {
        return codec.begin(type, nextSequence++, 0);
    }

    private byte[] newChallenge() {
        byte[] secret = new byte[SECRET_BYTES];
        endpoint.random.nextBytes(secret);
        return Arrays.copyOf(secret, NetcodeConstants.CHALLENGE_BYTES);
    }

    private void forgetExpired(long nowNs) {
        while (!pending.isEmpty() && pending.firstEntry().getValue().expiryNs() <= nowNs) {
            pending.pollFirstEntry();
        }
    }
}
