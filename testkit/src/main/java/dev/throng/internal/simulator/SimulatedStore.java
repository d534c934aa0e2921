package dev.throng.internal.simulator;

import dev.throng.internal.cluster.registry.ClusterStore;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A model of etcd on simulated time: keys with versions, leases, and transactions. */
final class SimulatedStore implements ClusterStore {
    private record Lease(long lengthNs, long endNs) {}

    private final LongSupplier clock;
    private final NavigableMap<String, Entry> entries = new TreeMap<>();
    private final Map<String, Long> leasesByKey = new HashMap<>();
    private final Map<Long, Lease> leases = new HashMap<>();
    private long revision;
    private long lastLease;

    SimulatedStore(LongSupplier clock) {
        this.clock = clock;
    }

    /** Gives every lease its whole length again, as etcd does when it has elected a leader. */
    void extendLeases() {
        leases.replaceAll((_, lease) -> leaseOf(lease.lengthNs()));
    }

    void erase() {
        entries.clear();
        leasesByKey.clear();
        leases.clear();
        revision = 0;
    }

    @Override
    public Snapshot readBefore(String key) {
        expire();
        return new Snapshot(revision, Map.copyOf(entries.headMap(key)));
    }

    @Override
    public @Nullable String read(String key) {
        expire();
        Entry entry = entries.get(key);
        return entry == null ? null : entry.value();
    }

    @Override
    public boolean commit(List<Condition> conditions, Write... writes) throws IOException {
        expire();
        if (!conditions.stream().allMatch(this::holds)) {
            return false;
        }
        for (Write write : writes) {
            if (write instanceof Put put && put.lease() != 0) {
                find(put.lease());
            }
        }
        Stream.of(writes).forEach(this::apply);
        return true;
    }

    @Override
    public long grant(Duration length) {
        leases.put(++lastLease, leaseOf(length.toNanos()));
        return lastLease;
    }

    @Override
    public void renew(long lease) throws IOException {
        expire();
        leases.put(lease, leaseOf(find(lease).lengthNs()));
    }

    void apply(Write write) {
        revision++;
        switch (write) {
            case Put(String key, String value, long lease) -> {
                entries.put(key, new Entry(value, versionOf(key) + 1));
                leasesByKey.put(key, lease);
            }
            case Delete(String key) -> {
                entries.remove(key);
                leasesByKey.remove(key);
            }
        }
    }

    private boolean holds(Condition condition) {
        return switch (condition) {
            case HasVersion(String key, long version) -> versionOf(key) == version;
            case HasValue(String key, String value) -> value.equals(read(key));
        };
    }

    private long versionOf(String key) {
        Entry entry = entries.get(key);
        return entry == null ? 0 : entry.version();
    }

    private Lease find(long lease) throws IOException {
        Lease found = leases.get(lease);
        if (found == null) {
            throw new IOException("the lease has run out");
        }
        return found;
    }

    private Lease leaseOf(long lengthNs) {
        return new Lease(lengthNs, clock.getAsLong() + lengthNs);
    }

    private void expire() {
        leases.values().removeIf(lease -> lease.endNs() <= clock.getAsLong());
        Map.copyOf(leasesByKey).forEach((key, lease) -> {
            if (lease != 0 && !leases.containsKey(lease)) {
                apply(new Delete(key));
            }
        });
    }
}
