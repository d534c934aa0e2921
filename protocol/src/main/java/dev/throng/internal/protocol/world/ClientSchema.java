package dev.throng.internal.protocol.world;

import static java.util.Objects.requireNonNull;

import dev.throng.net.Message;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The schema that a client was sent as it logged in, and how this server's maps to it. It is the server's own, unless the
 * player has come from a server of another release. The server's schema always extends it. It is immutable.
 */
public final class ClientSchema {
    private static final int ROLE_COUNT = WorldProtocol.MEMBER + 1;

    /** The message that the client was sent. Nobody changes its bytes. */
    public final Message message;

    public final SchemaMapping toClient;
    public final SchemaMapping fromClient;

    /** Whether this server sends its own logins the same message. */
    public final boolean isOwn;

    /** By the server's index of the kind, and then by role. */
    private final @Nullable RecordFormat[] formats;

    private ClientSchema(byte[] bytes, CompiledSchema server, CompiledSchema client, boolean isOwn) {
        this.isOwn = isOwn;
        message = Message.of(bytes);
        toClient = new SchemaMapping(server, client);
        fromClient = isOwn ? toClient : new SchemaMapping(client, server);
        formats = new RecordFormat[server.kinds.size() * ROLE_COUNT];
        for (int at = 0; at < formats.length; at++) {
            SchemaMapping.KindMapping kind = toClient.kind(at / ROLE_COUNT);
            formats[at] = kind == null ? null : RecordFormat.forClient(kind, at % ROLE_COUNT);
        }
    }

    /** For the clients that log in at a server with this schema. */
    public static ClientSchema own(CompiledSchema server) {
        return new ClientSchema(messageOf(server), server, server, /* isOwn= */ true);
    }

    /**
     * For a client that another server has sent this message. Returns null if the message is malformed, or this server's
     * schema does not extend the one in it.
     */
    public static @Nullable ClientSchema read(byte[] message, CompiledSchema server) {
        byte[] ownMessage = messageOf(server);
        if (Arrays.equals(message, ownMessage)) {
            return own(server);
        }
        CompiledSchema client = decode(message);
        CompiledSchema published = requireNonNull(decode(ownMessage));
        if (client == null
                || client.space.tickRate() != server.space.tickRate()
                || SchemaExtension.findFault(client.schema, published.schema) != null) {
            return null;
        }
        return new ClientSchema(messageOf(client), server, client, /* isOwn= */ false);
    }

    /** Whether the client has the server's kind of this index. An entity of any other is never in its view. */
    public boolean hasKind(int kindIndex) {
        return formats[kindIndex * ROLE_COUNT] != null;
    }

    /** Only for a kind that the client has. */
    public RecordFormat formatOf(int kindIndex, int role) {
        return requireNonNull(formats[kindIndex * ROLE_COUNT + role]);
    }

    private static byte[] messageOf(CompiledSchema schema) {
        BitWriter out = WorldProtocol.start(WorldProtocol.SCHEMA, new BitWriter());
        SchemaCodec.write(schema, out);
        return out.message().toByteArray();
    }

    private static @Nullable CompiledSchema decode(byte[] message) {
        BitReader in = new BitReader().reset(Message.of(message));
        boolean isSchema = in.bits(Byte.SIZE) == WorldProtocol.SCHEMA && in.bits(Byte.SIZE) == SchemaCodec.VERSION;
        return isSchema ? SchemaCodec.read(in) : null;
    }
}
