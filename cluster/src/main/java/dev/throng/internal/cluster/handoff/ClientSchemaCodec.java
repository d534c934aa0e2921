package dev.throng.internal.cluster.handoff;

import dev.throng.internal.protocol.world.BitReader;
import dev.throng.internal.protocol.world.BitWriter;
import dev.throng.internal.protocol.world.ClientSchema;
import dev.throng.internal.protocol.world.CompiledSchema;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/**
 * Writes and reads the schema that a moving player's client has. The whole message travels, since the release that sent
 * it may have left the cluster. Players who arrive with the same schema share its mappings. It belongs to the tick thread.
 *
 * <pre>
 * client's schema = [bytes]     with no bytes if the client has the receiver's own
 * </pre>
 */
final class ClientSchemaCodec {
    /** Beyond this many, the schema that arrived first is compiled again for the next player who has it. */
    static final int CACHED_MAX = 16;

    private final CompiledSchema server;
    private final SequencedMap<ByteBuffer, ClientSchema> cached = new LinkedHashMap<>();

    ClientSchemaCodec(CompiledSchema server) {
        this.server = server;
    }

    /** @param isToSameRelease whether the receiver is known to have this server's schema */
    static void write(ClientSchema schema, boolean isToSameRelease, BitWriter out) {
        if (out.flag(!schema.isOwn || !isToSameRelease)) {
            ClusterMessages.writeBytes(schema.message, out);
        }
    }

    /** Returns null for the receiver's own. Fails the reader if this server cannot speak the schema. */
    @Nullable
    ClientSchema read(BitReader in) {
        if (!in.flag()) {
            return null;
        }
        byte[] message = ClusterMessages.readBytes(in);
        ClientSchema schema = cached.computeIfAbsent(ByteBuffer.wrap(message), _ -> ClientSchema.read(message, server));
        if (schema == null) {
            in.fail();
        } else if (cached.size() > CACHED_MAX) {
            cached.pollFirstEntry();
        }
        return schema;
    }
}
