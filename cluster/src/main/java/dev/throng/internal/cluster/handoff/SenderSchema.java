package dev.throng.internal.cluster.handoff;

import dev.throng.internal.protocol.world.BitReader;
import dev.throng.internal.protocol.world.CompiledSchema;
import dev.throng.internal.protocol.world.EventTranslator;
import dev.throng.internal.protocol.world.FieldMapping;
import dev.throng.internal.protocol.world.SchemaMapping;
import dev.throng.internal.protocol.world.WorldProtocol;
import dev.throng.internal.server.shared.transfer.GroupMessage;
import dev.throng.internal.server.spi.PersistentEntities.SentAs;
import dev.throng.net.Channel;
import dev.throng.net.Message;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How this server reads what the servers of one release send. A sender always writes in its own schema, and the receiver
 * matches the parts by name. It is immutable.
 */
public final class SenderSchema {
    /**
     * One of the sender's entity types.
     *
     * @param own null if this server has no such type. The fields are then mapped to themselves, to be read and dropped.
     */
    record SentKind(CompiledSchema.Kind kind, CompiledSchema.@Nullable Kind own, FieldMapping fields, SentAs sentAs) {}

    final SchemaMapping mapping;

    /** From the sender's schema to itself. */
    private final SchemaMapping unchanged;

    private final List<SentKind> kinds;
    private final boolean hasSameEvents;

    SenderSchema(CompiledSchema theirs, int saveVersion, CompiledSchema own) {
        mapping = new SchemaMapping(theirs, own);
        unchanged = new SchemaMapping(theirs, theirs);
        kinds = theirs.kinds.stream().map(kind -> match(kind, saveVersion)).toList();
        hasSameEvents = theirs.schema.events().equals(own.schema.events());
    }

    /**
     * A message that the game has made itself stays as it is. Returns null for an event that this server lacks, and throws
     * {@link MalformedMessageException} for a malformed one.
     */
    public @Nullable GroupMessage translate(GroupMessage sent) {
        if (sent.channel() < WorldProtocol.ORDERED.id()) {
            return sent;
        }
        var translator = new EventTranslator();
        if (!isSound(sent.message(), sent.channel() == WorldProtocol.ORDERED.id(), translator)) {
            throw new MalformedMessageException();
        }
        Message event = translate(sent.message(), translator);
        return event == null ? null : new GroupMessage(sent.group(), sent.channel(), Message.of(event.toByteArray()));
    }

    /**
     * Null for an event that this server lacks, or that fails the reader. The result is valid until the translator's next
     * call.
     */
    @Nullable
    Message readEvent(boolean isReliable, BitReader in, EventTranslator translator) {
        Message event = Message.of(ClusterMessages.readBytes(in));
        if (!isSound(event, isReliable, translator)) {
            in.fail();
        }
        return in.failed() ? null : translate(event, translator);
    }

    SentKind readKind(BitReader in) {
        return kinds.get(in.below(kinds.size(), 1));
    }

    private @Nullable Message translate(Message event, EventTranslator translator) {
        return hasSameEvents ? event : translator.translate(event, mapping);
    }

    /** An event goes to clients as it is, and a client that cannot read one leaves. */
    private boolean isSound(Message event, boolean isReliable, EventTranslator translator) {
        Channel channel = isReliable ? WorldProtocol.ORDERED : WorldProtocol.UNRELIABLE;
        Message written = translator.translate(event, unchanged);
        return written != null
                && written.length() == event.length()
                && event.length() <= channel.delivery().messageBytesMax();
    }

    private SentKind match(CompiledSchema.Kind kind, int saveVersion) {
        SchemaMapping.KindMapping match = mapping.kind(kind.index());
        if (match == null) {
            var same = new FieldMapping(kind.layout(), kind.layout());
            return new SentKind(kind, null, same, new SentAs(kind.type(), saveVersion));
        }
        return new SentKind(kind, match.to(), match.fields(), new SentAs(kind.type(), saveVersion));
    }
}
