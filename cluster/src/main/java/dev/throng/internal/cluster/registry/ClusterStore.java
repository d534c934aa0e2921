package dev.throng.internal.cluster.registry;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The calls that a server makes of etcd. Each waits for a bounded time, and throws if etcd does not answer. */
public interface ClusterStore {
    /** A key's value, and how many times it has been written. */
    record Entry(String value, long version) {}

    /** Some keys as they were at one moment. The revision rises with every write to the store. */
    record Snapshot(long revision, Map<String, Entry> entries) {}

    sealed interface Condition {}

    /** An absent key has version 0. */
    record HasVersion(String key, long version) implements Condition {}

    record HasValue(String key, String value) implements Condition {}

    sealed interface Write {}

    /** The key is deleted when its lease ends. With a lease of 0 it stays. */
    record Put(String key, String value, long lease) implements Write {}

    record Delete(String key) implements Write {}

    /** Reads the keys that sort before this one. */
    Snapshot readBefore(String key) throws IOException;

    @Nullable
    String read(String key) throws IOException;

    /** Makes all the writes if all the conditions hold, and returns whether they did. */
    boolean commit(List<Condition> conditions, Write... writes) throws IOException;

    /** Returns a new lease. */
    long grant(Duration length) throws IOException;

    /** Also throws if the lease has run out. */
    void renew(long lease) throws IOException;
}
