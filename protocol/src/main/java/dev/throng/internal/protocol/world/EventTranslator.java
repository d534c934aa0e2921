package dev.throng.internal.protocol.world;

import dev.throng.net.Message;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Encodes an event's message again, for another schema. It makes no garbage, and belongs to one thread. */
public final class EventTranslator {
    private final BitReader in = new BitReader();
    private final BitWriter out = new BitWriter();
    private final FieldValues values = new FieldValues(new FieldLayout("no event", List.of()));

    /**
     * Takes a message of the kind {@link WorldProtocol#EVENT}, with no stamp, in the schema that the mapping is from.
     * The result is valid until the next call. It is null if the other schema has no such event, or the message is
     * malformed.
     */
    public @Nullable Message translate(Message event, SchemaMapping mapping) {
        boolean isEvent = in.reset(event).bits(Byte.SIZE) == WorldProtocol.EVENT;
        int index = in.below(mapping.from.events.size(), 2);
        SchemaMapping.EventMapping form = isEvent && !in.failed() ? mapping.event(index) : null;
        if (form == null) {
            return null;
        }
        long tick = in.golomb(WorldProtocol.TICK_ORDER);
        values.reset(form.to().layout());
        form.fields().readAll(in, values);
        WorldProtocol.start(WorldProtocol.EVENT, out).golomb(form.to().index(), 2);
        values.writeAll(out.golomb(tick, WorldProtocol.TICK_ORDER));
        return in.failed() ? null : out.message();
    }
}
