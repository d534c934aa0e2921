package dev.throng.internal.cli;
import java.util.EnumSet;

import dev.throng.world.RequestType;
import dev.throng.world.Values;
import java.util.concurrent.ConcurrentHashMap;
import dev.throng.examples.realm.RealmSchema;
import java.util.function.Consumer;
import dev.throng.client.Mirror;
import dev.throng.client.RemoteEntity;
import java.util.EnumMap;
import java.util.stream.Stream;
import java.util.Optional;
import java.util.Map;
import dev.throng.world.Draft;

/** Counts the requests that the realm has granted its bots. Any thread may read the counts. */
final class RealmDeeds {
    /** What the tests claim that bots do. */
    enum Deed {
        DROP(RealmSchema.DROP),
        /** Of a dropped item, and not of a monster's spoils. */
        PICK_UP(RealmSchema.PICK_UP),
        LETTER(RealmSchema.SEND_MAIL),
        PURCHASE(RealmSchema.BUY),
        /** The realm grants a request to enter before the bot is inside, so this counts those who leave. */
        DUNGEON_RUN(RealmSchema.LEAVE_DUNGEON);

        private final String request;

        Deed(RequestType request) {
            this.request = request.name();
        }
    }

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
                Optional<Deed> deed = Stream.of(Deed.values())
                        .filter(each -> each.request.equals(type.name()))
                        .filter(each -> each != Deed.PICK_UP || targetsADroppedItem())
                        .findAny();
                call.send(
                        onReply.andThen(_ -> deed.ifPresent(done -> counts.merge(done, 1L, Long::sum))),
                        onFailure);
            }

            private boolean targetsADroppedItem() {
                RemoteEntity target = world.find(call.fields().get(RealmSchema.TARGET));
                return target != null && target.is(RealmSchema.DROPPED);
            }
        };
    }
}
