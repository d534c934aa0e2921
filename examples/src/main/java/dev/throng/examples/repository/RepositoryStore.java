package dev.throng.examples.repository;

import static java.util.Objects.requireNonNull;

import dev.throng.game.Player;
import dev.throng.game.Request;
import dev.throng.game.Scene;
import dev.throng.game.SceneGame;
import dev.throng.net.EndReason;
import dev.throng.world.Draft;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;
import java.util.stream.Stream;

/** Keeps the records in memory. The tick thread answers every request, which puts all writes in one order. */
final class RepositoryStore implements SceneGame {
    static final int RECORDS_MAX = 65_536;

    /** The most locks that one player may have, and the most subscriptions. */
    static final int CLAIMS_MAX = 256;

    /** A wait for a lock is an open request, and a player must keep room for more requests, to unlock with. */
    static final int WAITS_MAX = 32;

    private final Scene scene;
    private final Map<String, Slot> slots = new HashMap<>();
    private final Map<Player, Claims> claims = new HashMap<>();
    private int recordCount;

    /** Counts the writes to all records, so a version also tells the order between two. */
    private long revision;

    /** A record, or a name that has yet to be written and is locked or subscribed to. */
    private static final class Slot {
        final String name;
        long version;
        String value = "";
        final Set<Player> subscribers = new LinkedHashSet<>();

        /** The first player holds the lock, and the rest wait for it. */
        final SequencedMap<Player, Request> lockers = new LinkedHashMap<>();

        Slot(String name) {
            this.name = name;
        }

        boolean isHeldBy(Player player) {
            return !lockers.isEmpty() && lockers.firstEntry().getKey().equals(player);
        }
    }

    private record Claims(Set<Slot> locks, Set<Slot> subscriptions) {}

    RepositoryStore(Scene scene) {
        this.scene = scene;
    }

    @Override
    public void onJoin(Player player) {
        claims.put(player, new Claims(new LinkedHashSet<>(), new LinkedHashSet<>()));
    }

    @Override
    public void onCross(Player player, byte[] saved) {
        onJoin(player);
    }

    @Override
    public void onLeave(Player player, EndReason reason) {
        Claims own = requireNonNull(claims.remove(player));
        for (Slot slot : own.locks) {
            release(slot, player);
            tidy(slot);
        }
        for (Slot slot : own.subscriptions) {
            slot.subscribers.remove(player);
            tidy(slot);
        }
    }

    @Override
    public void onRequest(Request request) {
        Slot slot = slots.computeIfAbsent(request.fields().get(Repository.NAME), Slot::new);
        Claims own = requireNonNull(claims.get(request.player()));
        if (request.is(Repository.WRITE)) {
            write(slot, request);
        } else if (request.is(Repository.LOCK)) {
            lock(slot, request, own.locks);
        } else if (request.is(Repository.UNLOCK)) {
            unlock(slot, request, own.locks);
        } else if (request.is(Repository.SUBSCRIBE)) {
            subscribe(slot, request, own.subscriptions);
        } else if (request.is(Repository.UNSUBSCRIBE)) {
            own.subscriptions.remove(slot);
            slot.subscribers.remove(request.player());
            reply(slot, request);
        } else {
            reply(slot, request);
        }
        tidy(slot);
    }

    private void write(Slot slot, Request request) {
        if (!slot.lockers.isEmpty() && !slot.isHeldBy(request.player())) {
            request.fail("another player holds its lock");
            return;
        }
        if (slot.version == 0 && recordCount == RECORDS_MAX) {
            request.fail("the repository holds " + RECORDS_MAX + " records already");
            return;
        }
        if (slot.version == request.fields().get(Repository.VERSION)) {
            recordCount += slot.version == 0 ? 1 : 0;
            slot.version = ++revision;
            slot.value = request.fields().get(Repository.VALUE);
            Scene.Event change = scene.event(Repository.CHANGED);
            describe(slot, change.fields()).set(Repository.NAME, slot.name);
            slot.subscribers.forEach(change::sendTo);
            request.replyFields().set(Repository.WRITTEN, true);
        }
        reply(slot, request);
    }

    private static void lock(Slot slot, Request request, Set<Slot> locks) {
        Stream<Slot> awaited = locks.stream().filter(each -> !each.isHeldBy(request.player()));
        if (!slot.lockers.isEmpty() && awaited.count() == WAITS_MAX) {
            request.fail("you await " + WAITS_MAX + " locks already");
            return;
        }
        if (locks.size() == CLAIMS_MAX || !locks.add(slot)) {
            request.fail("you hold or await this lock already, or " + CLAIMS_MAX + " others");
            return;
        }
        slot.lockers.put(request.player(), request);
        if (slot.isHeldBy(request.player())) {
            reply(slot, request);
        }
    }

    private static void unlock(Slot slot, Request request, Set<Slot> locks) {
        if (!locks.remove(slot)) {
            request.fail("you do not hold its lock");
            return;
        }
        if (!slot.isHeldBy(request.player())) {
            requireNonNull(slot.lockers.get(request.player())).fail("you gave up waiting");
        }
        reply(slot, request);
        release(slot, request.player());
    }

    private static void subscribe(Slot slot, Request request, Set<Slot> subscriptions) {
        if (subscriptions.size() == CLAIMS_MAX && !subscriptions.contains(slot)) {
            request.fail("you have " + CLAIMS_MAX + " subscriptions already");
            return;
        }
        subscriptions.add(slot);
        slot.subscribers.add(request.player());
        reply(slot, request);
    }

    private static void release(Slot slot, Player player) {
        boolean wasHeld = slot.isHeldBy(player);
        slot.lockers.remove(player);
        if (wasHeld && !slot.lockers.isEmpty()) {
            reply(slot, slot.lockers.firstEntry().getValue());
        }
    }

    private void tidy(Slot slot) {
        if (slot.version == 0 && slot.lockers.isEmpty() && slot.subscribers.isEmpty()) {
            slots.remove(slot.name);
        }
    }

    private static void reply(Slot slot, Request request) {
        describe(slot, request.replyFields());
        request.reply();
    }

    private static Draft describe(Slot slot, Draft fields) {
        return fields.set(Repository.VERSION, slot.version).set(Repository.VALUE, slot.value);
    }
}
