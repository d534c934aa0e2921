package dev.throng.internal.cluster.registry;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.throng.internal.base.SetupException;
import dev.throng.internal.cluster.map.ClusterMember;
import dev.throng.internal.cluster.map.TileGrid;
import dev.throng.internal.cluster.map.TileOwners;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A cluster's keys in its store, and what a snapshot of them says.
 *
 * <pre>
 * epoch            when the cluster's clock began, in ms since 1970
 * leaders/SHARD    the leader's number, under its lease
 * leases/NUMBER    that server's lease, under the lease itself
 * maps/SHARD       JSON, written only by the leader
 * members/NUMBER   JSON, which stays until that server leaves or another removes it
 * numbers          the last server's number
 * releases/NUMBER  JSON. These are long, and sort last so that a snapshot can leave them out.
 * </pre>
 */
public final class ClusterKeys {
    public static final String EPOCH = "epoch";
    public static final String MAPS = "maps/";
    static final String LEADERS = "leaders/";
    static final String LEASES = "leases/";
    static final String MEMBERS = "members/";
    static final String NUMBERS = "numbers";
    static final String RELEASES = "releases/";

    static final ObjectMapper JSON = new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    private final ClusterStore.Snapshot snapshot;
    private final SortedMap<Integer, ClusterMember> members = new TreeMap<>();

    private ClusterKeys(ClusterStore.Snapshot snapshot) {
        this.snapshot = snapshot;
    }

    /** Throws {@link SetupException} if a member's entry has no release, as in another format. */
    public static ClusterKeys read(ClusterStore store) throws IOException {
        var keys = new ClusterKeys(store.readBefore(RELEASES));
        for (Map.Entry<String, ClusterStore.Entry> each :
                keys.snapshot.entries().entrySet()) {
            if (each.getKey().startsWith(MEMBERS)) {
                JsonNode entry = JSON.readTree(each.getValue().value());
                if (!entry.hasNonNull("release")) {
                    throw new SetupException(
                            "the cluster's servers run another version of Throng; stop them, or choose another --cluster");
                }
                ClusterMember member = JSON.treeToValue(entry, ClusterMember.class);
                keys.members.put(member.number(), member);
            }
        }
        return keys;
    }

    public SortedMap<Integer, ClusterMember> members() {
        return members;
    }

    public List<ClusterMember> leasedMembers() {
        return members.values().stream()
                .filter(member -> hasLease(member.number()))
                .toList();
    }

    public boolean hasLease(int member) {
        return valueOf(LEASES + member) != null;
    }

    public @Nullable String valueOf(String key) {
        ClusterStore.Entry entry = snapshot.entries().get(key);
        return entry == null ? null : entry.value();
    }

    /** Holds for as long as nobody has written the key since this snapshot. */
    ClusterStore.HasVersion isUnchanged(String key) {
        ClusterStore.Entry entry = snapshot.entries().get(key);
        return new ClusterStore.HasVersion(key, entry == null ? 0 : entry.version());
    }

    /** Ignores a stored map that an earlier cluster with a different tile count left behind. */
    ShardState stateOf(String shard, TileGrid grid) throws IOException {
        String stored = valueOf(MAPS + shard);
        TileOwners map = stored == null ? null : JSON.readValue(stored, TileOwners.class);
        return new ShardState(
                snapshot.revision(),
                shard,
                lastNumber(),
                members,
                map == null || map.owners().length != grid.count() ? TileOwners.empty(grid) : map);
    }

    /** An earlier cluster may have left the key empty, with its version as the number. */
    private int lastNumber() {
        String stored = valueOf(NUMBERS);
        return stored == null || stored.isEmpty() ? (int) isUnchanged(NUMBERS).version() : Integer.parseInt(stored);
    }
}
