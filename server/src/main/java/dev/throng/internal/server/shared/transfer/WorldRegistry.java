package dev.throng.internal.server.shared.transfer;

import static java.util.Objects.requireNonNull;

import dev.throng.internal.server.shared.transfer.InstanceRequest.ScopedKey;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Lists the server's worlds, and counts the players who hold a reservation in each. Any thread may use it. */
public final class WorldRegistry {
    private static final int INSTANCES_MAX = 1024;
    private static final byte[] NO_NOTE = new byte[0];

    public enum State {
        UNMADE,
        OPEN,

        /** An instance whose game could not be made, or kept throwing. Nobody may enter it. */
        FAILED
    }

    /** One world. Its id decides its tick thread, which makes an instance as soon as someone is to go there. */
    public static final class Entry {
        public final int id;
        public final WorldAddress address;

        /** What an instance was opened with, or empty. Nobody changes the note. */
        public final String key;

        public final byte[] note;

        /** How long an instance may be empty. It belongs to the instance's tick thread. */
        public long emptyTimeoutNs = TimeUnit.SECONDS.toNanos(10);

        public volatile int playerCount;

        /** Set by its tick thread. */
        public volatile State state = State.UNMADE;

        /** Whether a tick thread has taken the world on. If not, only {@link WorldRegistry#leave} can retire it. */
        private boolean isTaken;

        private int reservationCount;

        private Entry(int id, WorldAddress address, String key, byte[] note) {
            this.id = id;
            this.address = address;
            this.key = key;
            this.note = note;
        }
    }

    private final Map<WorldAddress, Entry> byAddress = new ConcurrentHashMap<>();
    private final Map<Integer, Entry> byId = new ConcurrentHashMap<>();
    private final Map<ScopedKey, Entry> byKey = new HashMap<>();
    private final List<Entry> zones = new ArrayList<>();
    private final int shardCount;
    private final List<String> instanceKinds;
    private final AtomicInteger arrivalCount = new AtomicInteger();
    private final AtomicLong openedCount = new AtomicLong();
    public final GroupRouter groups = new GroupRouter();
    public final TopicRouter topics = new TopicRouter();
    public final TellRouter tells = new TellRouter();
    public final LingeringClients lingering = new LingeringClients();
    public final LastShards lastShards = new LastShards();
    private int nextId;

    /** The instances that no tick thread has taken on yet. */
    private final Set<Entry> untaken = ConcurrentHashMap.newKeySet();

    /** Each shard gets each zone, and newcomers go to the first. */
    public WorldRegistry(List<String> shards, List<String> zoneNames, List<String> instanceKinds) {
        this.instanceKinds = instanceKinds;
        zoneNames.forEach(zone ->
                shards.forEach(shard -> zones.add(add(WorldAddress.ofZone(shard, zone), "", NO_NOTE))));
        shardCount = shards.size();
    }

    /** The worlds that last as long as the server. Each shard's first zone comes first. */
    public List<Entry> zones() {
        return List.copyOf(zones);
    }

    public Collection<Entry> all() {
        return Collections.unmodifiableCollection(byId.values());
    }

    public @Nullable Entry find(WorldAddress address) {
        return byAddress.get(address);
    }

    /** Gives an instance to the tick thread that is about to make it. Someone must hold a reservation there. */
    public synchronized Entry take(int id) {
        Entry world = requireNonNull(byId.get(id));
        world.isTaken = true;
        untaken.remove(world);
        return world;
    }

    public int shardCount() {
        return shardCount;
    }

    /** The first zone of the shard in which this server last had a client. A newcomer is dealt one. */
    public WorldAddress firstZoneFor(long clientId) {
        LastShards.Visit visit = shardCount == 1 ? null : lastShards.find(clientId);
        return visit == null
                ? nextFirstZone().address
                : WorldAddress.ofZone(visit.shard(), zones.getFirst().address.zone());
    }

    /** Deals newcomers to the shards in turn. */
    public Entry nextFirstZone() {
        return zones.get(Math.floorMod(arrivalCount.getAndIncrement(), shardCount));
    }

    /** A number that no other instance of this process has. */
    public long nextInstanceNumber() {
        return openedCount.incrementAndGet();
    }

    /** Takes a reservation, which keeps an instance alive. Returns null if the world is absent. */
    public synchronized @Nullable Entry tryEnter(WorldAddress address) {
        Entry world = byAddress.get(address);
        if (world != null) {
            world.reservationCount++;
        }
        return world;
    }

    /**
     * Takes a reservation in the instance that a request is for, which is added if need be. An instance that has failed
     * has lost its key. Returns null if the instance is absent and cannot be added.
     */
    public synchronized @Nullable Entry tryReserve(InstanceRequest request) {
        Entry keyed = byKey.get(request.scopedKey());
        if (keyed != null && keyed.state != State.FAILED) {
            return tryEnter(keyed.address);
        }
        WorldAddress address = request.address();
        boolean isKnownKind = address.isInstance() && instanceKinds.contains(address.zone());
        if (!request.mayCreate() || !isKnownKind) {
            return null;
        }
        if (!byAddress.containsKey(address) && byId.size() < zones.size() + INSTANCES_MAX) {
            Entry world = add(address, request.key(), request.note());
            untaken.add(world);
            if (request.hasKey()) {
                byKey.put(request.scopedKey(), world);
            }
        }
        return tryEnter(address);
    }

    public synchronized void leave(Entry world) {
        world.reservationCount--;
        if (world.address.isInstance() && !world.isTaken && tryRetire(world)) {
            untaken.remove(world);
        }
    }

    /** A player who lingers has no reservation, and one who is on the way has nothing else. */
    public synchronized boolean hasInstanceInUse() {
        return byId.values().stream()
                .anyMatch(world -> world.address.isInstance() && (world.reservationCount > 0 || world.playerCount > 0));
    }

    /** Gives a tick thread the next instance that it must make, or null. */
    public @Nullable Entry pollUnmade(int threadIndex, int threadCount) {
        if (untaken.isEmpty()) {
            return null;
        }
        synchronized (this) {
            return untaken.stream()
                    .filter(world -> world.id % threadCount == threadIndex)
                    .findAny()
                    .map(world -> take(world.id))
                    .orElse(null);
        }
    }

    /** Forgets an instance, unless someone is there or on the way. */
    public synchronized boolean tryRetire(Entry world) {
        if (world.reservationCount == 0) {
            byAddress.remove(world.address, world);
            byId.remove(world.id);
            forgetKey(world);
        }
        return world.reservationCount == 0;
    }

    /** No later request finds this instance, and its key is free for a new one. */
    public synchronized void forgetKey(Entry world) {
        byKey.remove(new ScopedKey(world.address.shard(), world.address.zone(), world.key), world);
    }

    private Entry add(WorldAddress address, String key, byte[] note) {
        var world = new Entry(nextId++, address, key, note);
        byAddress.put(address, world);
        byId.put(world.id, world);
        return world;
    }
}
