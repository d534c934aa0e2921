package dev.throng.internal.load.plan;

import dev.throng.internal.os.DriverKind;
import java.net.InetAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The generator's own set-up, and its part in the run.
 *
 * @param threads zero for as many as the rate calls for
 * @param sources the addresses that clients take turns to send from. With none, the OS chooses.
 * @param shardIndex from 1
 * @param firstClientId null for new characters at each run
 */
public record GeneratorConfig(
        DriverKind driver,
        boolean zeroBuffers,
        boolean allowsSegmentation,
        int threads,
        List<InetAddress> sources,
        int shardIndex,
        int shardCount,
        @Nullable Long firstClientId) {
    public GeneratorConfig {
        sources = List.copyOf(sources);
        LoadPlan.require(shardIndex >= 1 && shardIndex <= shardCount, "--shard counts from 1 to the number of shards");
    }

    GeneratorConfig withFirstClientId(long clientId) {
        return new GeneratorConfig(
                driver, zeroBuffers, allowsSegmentation, threads, sources, shardIndex, shardCount, clientId);
    }

    public static GeneratorConfig single(DriverKind driver, boolean zeroBuffers) {
        return new GeneratorConfig(driver, zeroBuffers, true, 1, List.of(), 1, 1, null);
    }
}
