package dev.throng.internal.protocol.world;

import dev.throng.internal.protocol.world.CompiledSchema.Effect;
import dev.throng.internal.protocol.world.CompiledSchema.Event;
import dev.throng.internal.protocol.world.CompiledSchema.Kind;
import dev.throng.internal.protocol.world.CompiledSchema.Request;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Matches the parts of one schema with those of another, by name. Either may be the newer. Each method takes an index in
 * {@link #from}, and returns null if {@link #to} has no such part. It is immutable.
 */
public final class SchemaMapping {
    public record KindMapping(Kind from, Kind to, FieldMapping fields) {}

    public record EventMapping(Event from, Event to, FieldMapping fields) {}

    public record EffectMapping(Effect from, Effect to, FieldMapping fields) {}

    public record RequestMapping(Request from, Request to, FieldMapping fields, FieldMapping replyFields) {}

    public final CompiledSchema from;
    public final CompiledSchema to;
    public final FieldMapping input;

    private final @Nullable KindMapping[] kinds;
    private final @Nullable EventMapping[] events;
    private final @Nullable EffectMapping[] effects;
    private final @Nullable RequestMapping[] requests;

    public SchemaMapping(CompiledSchema from, CompiledSchema to) {
        this.from = from;
        this.to = to;
        input = new FieldMapping(from.input, to.input);
        kinds = new KindMapping[from.kinds.size()];
        events = new EventMapping[from.events.size()];
        effects = new EffectMapping[from.effects.size()];
        requests = new RequestMapping[from.requests.size()];
        match(from.kinds, to.kinds, kind -> kind.type().name(), SchemaMapping::mapKind, kinds);
        match(from.events, to.events, event -> event.type().name(), SchemaMapping::mapEvent, events);
        match(from.effects, to.effects, effect -> effect.type().name(), SchemaMapping::mapEffect, effects);
        match(from.requests, to.requests, request -> request.type().name(), SchemaMapping::mapRequest, requests);
    }

    public @Nullable KindMapping kind(int index) {
        return kinds[index];
    }

    public @Nullable EventMapping event(int index) {
        return events[index];
    }

    public @Nullable EffectMapping effect(int index) {
        return effects[index];
    }

    public @Nullable RequestMapping request(int index) {
        return requests[index];
    }

    private static KindMapping mapKind(Kind from, Kind to) {
        return new KindMapping(from, to, new FieldMapping(from.layout(), to.layout()));
    }

    private static EventMapping mapEvent(Event from, Event to) {
        return new EventMapping(from, to, new FieldMapping(from.layout(), to.layout()));
    }

    private static EffectMapping mapEffect(Effect from, Effect to) {
        return new EffectMapping(from, to, new FieldMapping(from.layout(), to.layout()));
    }

    private static RequestMapping mapRequest(Request from, Request to) {
        var fields = new FieldMapping(from.layout(), to.layout());
        return new RequestMapping(from, to, fields, new FieldMapping(from.replyLayout(), to.replyLayout()));
    }

    private static <P, M> void match(
            List<P> from, List<P> to, Function<P, String> nameOf, BiFunction<P, P, M> map, @Nullable M[] mappings) {
        Map<String, P> byName = new HashMap<>();
        to.forEach(part -> byName.put(nameOf.apply(part), part));
        for (int index = 0; index < from.size(); index++) {
            P other = byName.get(nameOf.apply(from.get(index)));
            mappings[index] = other == null ? null : map.apply(from.get(index), other);
        }
    }
}
