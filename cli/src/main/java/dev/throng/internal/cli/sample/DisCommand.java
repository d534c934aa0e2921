package dev.throng.internal.cli.sample;

import dev.throng.examples.dis.DisExerciseConfig;
import dev.throng.examples.dis.DisGateway;
import dev.throng.examples.dis.DisLanSocket;
import dev.throng.examples.dis.GeodeticMapping;
import dev.throng.examples.dis.Range;
import dev.throng.examples.dis.TankBots;
import dev.throng.internal.base.SetupException;
import dev.throng.internal.cli.command.SocketDriverOptions;
import dev.throng.internal.cli.serve.LocalServer;
import dev.throng.internal.cli.serve.ServerOptions;
import dev.throng.internal.cli.settings.ValueParsers;
import dev.throng.internal.load.plan.LoadTransport;
import dev.throng.lan.Lan;
import java.io.IOException;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "dis", description = "Runs a range with bots in tanks, as part of a DIS exercise.")
final class DisCommand extends LanCommand {
    private static final Pattern ORIGIN = Pattern.compile("(-?\\d{1,2}(?:\\.\\d+)?), ?(-?\\d{1,3}(?:\\.\\d+)?)");

    @Option(names = "--port", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
    private int port = 3000;

    @Option(names = "--group", paramLabel = "ADDRESS", description = "A multicast group. Default: broadcast.")
    private @Nullable String group;

    @Option(
            names = "--origin",
            paramLabel = "LAT,LON",
            description = "The range's middle, in degrees. Default: ${DEFAULT-VALUE}.")
    private String origin = "43.56,1.47";

    @Option(names = "--exercise", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
    private int exercise = 1;

    @Option(names = "--site", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
    private int site = 1;

    @Option(
            names = "--application",
            paramLabel = "N",
            description = "With the site, no other simulation's. Default: a random one.")
    private int application = ThreadLocalRandom.current().nextInt(1000, 65_000);

    @Option(names = "--bots", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
    private int botCount = 10;

    @Override
    void run(Lan lan) throws IOException, InterruptedException {
        Range range = newRange(lan);
        var driver = new SocketDriverOptions();
        try (LocalServer local = LocalServer.start(
                range, new ServerOptions(), ValueParsers.inRange("--bots", botCount, 1, 1000), driver, null)) {
            local.startBots(new TankBots(), LoadTransport.UDP, botCount, /* packetLoss= */ 0, driver);
            repeat(_ -> Thread.sleep(50), () -> describe(range.tally()));
        }
    }

    private Range newRange(Lan lan) throws IOException {
        Matcher degrees = ORIGIN.matcher(origin);
        if (!degrees.matches()) {
            throw new SetupException(
                    "--origin must be a latitude and a longitude such as 43.56,1.47, not '" + origin + "'");
        }
        try {
            var mapping =
                    new GeodeticMapping(Double.parseDouble(degrees.group(1)), Double.parseDouble(degrees.group(2)));
            var config = new DisExerciseConfig(exercise, site, application, mapping);
            int udpPort = ValueParsers.inRange("--port", port, 1, 65_535);
            return new Range(config, new DisLanSocket(lan, udpPort, group == null ? null : ipv4("--group", group)));
        } catch (IllegalArgumentException wrong) {
            throw new SetupException(String.valueOf(wrong.getMessage()), wrong);
        }
    }

    private static String describe(DisGateway.Tally tally) {
        return tally.visitors() + " visitors, " + tally.refusedVisitors() + " refused; " + tally.sent()
                + " PDUs sent; received " + tally.received().toString().toLowerCase(Locale.ROOT);
    }
}
