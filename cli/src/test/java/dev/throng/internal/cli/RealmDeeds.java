package dev.throng.internal.cli;

import dev.throng.client.Mirror;
import dev.throng.client.RemoteEntity;
import dev.throng.examples.realm.RealmSchema;
import dev.throng.world.Draft;
import dev.throng.world.RequestType;
import dev.throng.world.Values;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Counts the requests that the realm has granted its bots. Any thread may read the counts. */
final class RealmDeeds {
    /** What the tests claim that bots do. */
    enum Deed {
        DROP,
        /** Of a dropped item, and not of a monster's spoils. */
        PICK_UP,
        LETTER,
        PURCHASE,
        /** The realm grants a request to enter before the bot is inside, so this counts those who leave. */
        DUNGEON_RUN
    }

    private static final Map<RequestType, Deed> DEEDS = Map.of(
            RealmSchema.DROP, Deed.DROP,
            RealmSchema.PICK_UP, Deed.PICK_UP,
            RealmSchema.SEND_MAIL, Deed.LETTER,
            RealmSchema.BUY, Deed.PURCHASE,
            RealmSchema.LEAVE_DUNGEON, Deed.DUNGEON_RUN);

    private final Map<Deed, Long> counts = new ConcurrentHashMap<>();

    /** The same mirror, whose requests are counted. */
    Mirror watch(Mirror world) {
        return Interceptors.around(
                Mirror.class, world, "request", arguments -> watch(world, (RequestType) arguments[0]));
    }

    Map<Deed, Long> counts() {
        Map<Deed, Long> all = new EnumMap<>(Deed.class);
        EnumSet.allOf(Deed.class).forEach(deed -> all.put(deed, counts.getOrDefault(deed, 0L)));
        return all;
    }

    /** How many of the deeds were transactions. */
    long tradeCount() {
        Map<Deed, Long> all = counts();
        all.remove(Deed.DUNGEON_RUN);
        return all.values().stream().mapToLong(Long::longValue).sum();
    }

    private Mirror.Call watch(Mirror world, RequestType type) {
        Mirror.Call call = world.request(type);
        return new Mirror.Call() {
            @Override
            public Draft fields() {
                return call.fields();
            }

            @Override
            public void send(Consumer<Values> onReply, Consumer<String> onFailure) {
                Deed deed = DEEDS.get(type);
                boolean isCounted = deed != null && (deed != Deed.PICK_UP || targetsADroppedItem());
                call.send(isCounted ? onReply.andThen(_ -> counts.merge(deed, 1L, Long::sum)) : onReply, onFailure);
            }

            private boolean targetsADroppedItem() {
                RemoteEntity target = world.find(call.fields().get(RealmSchema.TARGET));
                return target != null && target.is(RealmSchema.DROPPED);
            }
        };
    }
}
