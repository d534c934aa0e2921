package dev.throng.internal.cluster.handoff;

import dev.throng.internal.cluster.map.GameRelease;
import dev.throng.internal.protocol.world.CompiledSchema;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The {@link SenderSchema} of each release that this server has heard from. Any thread may use it. */
public final class SenderSchemas {
    /** With more releases than this, all are forgotten, and made again as they are needed. */
    private static final int RELEASES_MAX = 64;

    private final CompiledSchema own;
    private final Map<String, SenderSchema> byDigest = new ConcurrentHashMap<>();

    public SenderSchemas(CompiledSchema own) {
        this.own = own;
    }

    /** Null only if the release is. */
    public @Nullable SenderSchema find(@Nullable GameRelease release) {
        SenderSchema known = release == null ? null : byDigest.get(release.digest());
        if (release == null || known != null) {
            return known;
        }
        if (byDigest.size() >= RELEASES_MAX) {
            byDigest.clear();
        }
        var made = new SenderSchema(
                new CompiledSchema(release.schema(), own.space.tickRate()), release.saveVersion(), own);
        byDigest.put(release.digest(), made);
        return made;
    }
}
