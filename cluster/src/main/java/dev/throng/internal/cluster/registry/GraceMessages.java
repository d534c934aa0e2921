package dev.throng.internal.cluster.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.throng.internal.cluster.handoff.ClusterMessages;
import dev.throng.internal.cluster.map.ClusterMember;
import dev.throng.internal.protocol.world.BitReader;
import dev.throng.internal.protocol.world.BitWriter;
import java.io.IOException;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The messages by which servers without etcd ask each other for grace. The time is the asker's own, so no two clocks are
 * compared.
 *
 * <pre>
 * request = 7(8)  asked(64)  shard(text)  revision(64)
 * answer  = 8(8)  asked(64)  granted(1)  [the answerer's state, as bytes of JSON]
 * </pre>
 */
final class GraceMessages {
    record Request(long askedNs, String shard, long revision) {}

    record Answer(long askedNs, boolean isGranted, @Nullable ShardState state) {}

    private static final ObjectReader STATE = ClusterKeys.JSON
            .copy()
            .setDefaultSetterInfo(JsonSetter.Value.forContentNulls(Nulls.FAIL))
            .readerFor(ShardState.class)
            .with(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES);

    private GraceMessages() {}

    static byte[] write(Request request) {
        return start(ClusterMessages.GRACE_REQUEST, request.askedNs())
                .text(request.shard())
                .bits(request.revision(), Long.SIZE)
                .message()
                .toByteArray();
    }

    static Request readRequest(byte[] message) {
        BitReader in = ClusterMessages.open(message, new BitReader());
        return ClusterMessages.checked(new Request(in.bits(Long.SIZE), in.text(), in.bits(Long.SIZE)), in);
    }

    static byte[] write(Answer answer) {
        BitWriter out = start(ClusterMessages.GRACE_ANSWER, answer.askedNs());
        out.flag(answer.isGranted());
        out.flag(answer.state() != null);
        if (answer.state() != null) {
            ClusterMessages.writeBytes(
                    ClusterKeys.JSON.valueToTree(answer.state()).toString().getBytes(UTF_8), out);
        }
        return out.message().toByteArray();
    }

    static Answer readAnswer(byte[] message) {
        BitReader in = ClusterMessages.open(message, new BitReader());
        return ClusterMessages.checked(new Answer(in.bits(Long.SIZE), in.flag(), in.flag() ? readState(in) : null), in);
    }

    private static @Nullable ShardState readState(BitReader in) {
        try {
            ShardState state = STATE.readValue(ClusterMessages.readBytes(in));
            if (state != null && state.members().entrySet().stream().allMatch(each -> isSound(each, state))) {
                return state;
            }
        } catch (IOException | IllegalArgumentException _) {
            // It is not JSON, or a member has an address that is none.
        }
        in.fail();
        return null;
    }

    /** Throws {@link IllegalArgumentException} for a malformed address. */
    private static boolean isSound(Map.Entry<Integer, ClusterMember> entry, ShardState state) {
        ClusterMember member = entry.getValue();
        int tileCount = state.map().owners().length;
        return member.number() == entry.getKey()
                && !member.addresses().isEmpty()
                && Stream.concat(member.addresses().stream(), Stream.of(member.link()))
                        .allMatch(address -> address.toAddress().getPort() > 0)
                && member.tilePlayers().keySet().stream().allMatch(tile -> tile >= 0 && tile < tileCount);
    }

    private static BitWriter start(int kind, long askedNs) {
        return new BitWriter().bits(kind, Byte.SIZE).bits(askedNs, Long.SIZE);
    }
}
