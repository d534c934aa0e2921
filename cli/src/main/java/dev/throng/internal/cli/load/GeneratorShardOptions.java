package dev.throng.internal.cli.load;

import dev.throng.internal.base.SetupException;
import dev.throng.internal.cli.command.SocketDriverOptions;
import dev.throng.internal.cli.settings.ValueParsers;
import dev.throng.internal.load.plan.GeneratorConfig;
import java.net.InetAddress;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that give a generator its share of a run, its start time and its source addresses. */
final class GeneratorShardOptions {
    private static final Pattern SHARD = Pattern.compile("(\\d{1,4})/(\\d{1,4})");

    @Option(
            names = "--source",
            paramLabel = "ADDRESS",
            description = "An address of this machine to send from. Repeat it for each.")
    private List<String> sources = new ArrayList<>();

    @Option(
            names = "--shard",
            paramLabel = "I/N",
            description = "Run one share of --clients, such as 2/4. report --merge adds the shares up.")
    @Nullable
    String shard;

    @Option(
            names = "--start-at",
            paramLabel = "TIME",
            description = "When the measured window starts: Unix seconds, or such as 2030-01-31T12:00:00Z.")
    @Nullable
    Instant startAt;

    @Option(
            names = "--first-client-id",
            paramLabel = "N",
            converter = ValueParsers.IdConverter.class,
            description =
                    "Clients count up from it, and so return to their saved characters. Default: new ones at each run.")
    @Nullable
    Long firstClientId;

    GeneratorConfig toGenerator(SocketDriverOptions driver, @Nullable Integer threads) {
        Matcher matcher = SHARD.matcher(shard == null ? "1/1" : shard);
        if (!matcher.matches()) {
            throw new SetupException("--shard must be such as 2/4, not '" + shard + "'");
        }
        List<InetAddress> addresses = sources.stream()
                .map(source -> ValueParsers.address(source, 0).getAddress())
                .distinct()
                .toList();
        int threadCount = threads == null ? 0 : ValueParsers.inRange("--threads", threads, 1, 1024);
        int index = Integer.parseInt(matcher.group(1));
        int shards = Integer.parseInt(matcher.group(2));
        return new GeneratorConfig(
                driver.kind,
                driver.zeroBuffers(),
                driver.allowsSegmentation(),
                threadCount,
                addresses,
                index,
                shards,
                firstClientId);
    }
}
