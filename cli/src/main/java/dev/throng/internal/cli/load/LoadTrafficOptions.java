package dev.throng.internal.cli.load;

import static java.util.Objects.requireNonNullElse;

import dev.throng.internal.base.SetupException;
import dev.throng.internal.cli.settings.LinkValueParsers;
import dev.throng.internal.cli.settings.ValueParsers;
import dev.throng.internal.load.plan.LoadShape;
import dev.throng.internal.load.plan.MessageSizes;
import dev.throng.internal.load.plan.TrafficConfig;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;

/** The flags that say what the clients send, and when. */
final class LoadTrafficOptions {
    static final String NO_SIZE = "is only for echo and ping; a bot sends its inputs";

    private static final Pattern SIZES = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?");
    private static final Duration BURST_LENGTH = Duration.ofMillis(100);
    private static final Duration BURST_PERIOD = Duration.ofSeconds(1);

    @Option(
            names = "--rate",
            paramLabel = "PER_CLIENT_PER_S",
            converter = ValueParsers.RateConverter.class,
            description = "Default: 10, or for bots the server's tick rate.")
    private @Nullable Double rate;

    @Option(
            names = "--size",
            paramLabel = "BYTES",
            description = "Of each message, or a range such as 32-512. Default: ${DEFAULT-VALUE}.")
    private String size = "64";

    @Option(
            names = "--shape",
            paramLabel = "NAME",
            converter = ShapeConverter.class,
            description = "constant, poisson, bursts, ramp or storm. Default: constant.")
    private @Nullable String shape;

    @Option(names = "--burst-length", paramLabel = "TIME", description = "How long each burst takes. Default: 100ms.")
    private @Nullable Duration burstLength;

    @Option(names = "--burst-period", paramLabel = "TIME", description = "From one burst to the next. Default: 1s.")
    private @Nullable Duration burstPeriod;

    @Option(
            names = "--churn",
            paramLabel = "PER_S",
            converter = ValueParsers.RateConverter.class,
            description = "So many clients leave each second, and new ones join. Default: 0.")
    private double churn;

    @Option(
            names = "--packet-loss",
            paramLabel = "SHARE",
            converter = LinkValueParsers.ShareConverter.class,
            description = "Round trips that the clients drop: 2%% is about 1%% each way. Default: 0.")
    private double packetLoss;

    @Option(
            names = "--closed-loop",
            paramLabel = "N",
            description = "For peak throughput: no schedule, but N messages in flight for each client.")
    @Nullable
    Integer inFlight;

    @Option(
            names = "--seed",
            paramLabel = "N",
            converter = ValueParsers.IdConverter.class,
            description = "Of all that is drawn at random. Default: ${DEFAULT-VALUE}.")
    private long seed = 1;

    TrafficConfig toTraffic(double defaultRate) {
        if ((burstLength != null || burstPeriod != null) && !"bursts".equals(shape)) {
            throw new SetupException("--burst-length and --burst-period need --shape bursts");
        }
        if (inFlight != null && (shape != null || rate != null)) {
            throw new SetupException("--closed-loop has no schedule, and so no --rate or --shape");
        }
        MessageSizes sizes = sizes();
        LoadShape chosen = inFlight == null ? shape() : new LoadShape.ClosedLoop(inFlight);
        return new TrafficConfig(
                requireNonNullElse(rate, defaultRate), rate == null, sizes, chosen, churn, packetLoss, seed);
    }

    private MessageSizes sizes() {
        Matcher matcher = SIZES.matcher(size);
        if (!matcher.matches()) {
            throw new SetupException("--size must be bytes such as 64, or a range such as 32-512, not '" + size + "'");
        }
        int min = Integer.parseInt(matcher.group(1));
        return new MessageSizes(min, matcher.group(2) == null ? min : Integer.parseInt(matcher.group(2)));
    }

    private LoadShape shape() {
        return switch (shape) {
            case "poisson" -> new LoadShape.Poisson();
            case "bursts" ->
                new LoadShape.Bursts(
                        requireNonNullElse(burstLength, BURST_LENGTH), requireNonNullElse(burstPeriod, BURST_PERIOD));
            case "ramp" -> new LoadShape.Ramp();
            case "storm" -> new LoadShape.Storm();
            case null, default -> new LoadShape.Constant();
        };
    }

    static final class ShapeConverter implements ITypeConverter<String> {
        @Override
        public String convert(String text) {
            return ValueParsers.choice(text, List.of("constant", "poisson", "bursts", "ramp", "storm"));
        }
    }
}
