package dev.throng.internal.cli.load;

import dev.throng.internal.base.SetupException;
import dev.throng.internal.cli.command.ExitCode;
import dev.throng.internal.cli.command.SocketDriverCommand;
import dev.throng.internal.cli.command.StopSignal;
import dev.throng.internal.cli.settings.LinkValueParsers;
import dev.throng.internal.cli.settings.ValueParsers;
import dev.throng.internal.impair.ImpairingRelay;
import dev.throng.internal.impair.Impairment;
import dev.throng.internal.impair.RelayConfig;
import dev.throng.internal.io.SocketAddressBuffer;
import dev.throng.internal.protocol.network.LinkConditions;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "impair",
        description = {
            "Relays UDP to a server over a bad network, until SIGTERM or Ctrl-C.",
            "Delay, jitter and shares are for the ROUND TRIP, and are split between the two ways. So with --delay 50ms"
                    + " --loss 2%%, throng load reads 50 ms and 2%%."
        })
public final class ImpairCommand extends SocketDriverCommand {
    @Parameters(paramLabel = "HOST:PORT", description = "The server, such as 127.0.0.1:7777 or [::1]:7777.")
    private String target = "";

    @Option(names = "--bind", paramLabel = "HOST", description = "Where clients dial. Default: ${DEFAULT-VALUE}.")
    private String host = "127.0.0.1";

    @Option(names = "--port", paramLabel = "N", description = "0 picks a free one. Default: ${DEFAULT-VALUE}.")
    private int port = 8777;

    @Mixin
    final ImpairOptions options = new ImpairOptions();

    @Option(
            names = "--seed",
            paramLabel = "N",
            converter = ValueParsers.IdConverter.class,
            description = "For all that is random. Default: a new one, which is printed.")
    private long seed = ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE);

    @Option(
            names = "--max-clients",
            paramLabel = "N",
            description = "Each takes a socket to the server. Default: ${DEFAULT-VALUE}.")
    private int clientsMax = 16_000;

    @Override
    public Integer call() {
        RelayConfig config = toConfig();
        try (ImpairingRelay relay = ImpairingRelay.open(config)) {
            CompletableFuture<String> stop = StopSignal.install();
            if (!config.address().getAddress().isLoopbackAddress()) {
                LoggerFactory.getLogger("throng")
                        .warn("whoever reaches this relay reaches the server; keep this port off the internet");
            }
            relay.bufferShortfall().ifPresent(LoggerFactory.getLogger("throng")::warn);
            printReady(config, relay.address());
            relay.run(stop::isDone);
            out().println("up:   " + relay.up());
            out().println("down: " + relay.down());
            out().println("events: " + relay.events());
        }
        out().println("stopped");
        return ExitCode.OK;
    }

    private RelayConfig toConfig() {
        InetSocketAddress server = ValueParsers.endpoint(target);
        if (server.getAddress().isAnyLocalAddress() || server.getAddress().isMulticastAddress()) {
            throw new SetupException(
                    "cannot relay to " + SocketAddressBuffer.of(server) + "; name the address of one server");
        }
        return new RelayConfig(
                ValueParsers.address(host, ValueParsers.inRange("--port", port, 0, 65_535)),
                server,
                options.toImpairment(),
                seed,
                ValueParsers.inRange("--max-clients", clientsMax, 1, CLIENTS_MAX),
                driver.kind,
                driver.zeroBuffers(),
                driver.allowsSegmentation());
    }

    /** Scripts wait for the first line. */
    private void printReady(RelayConfig config, InetSocketAddress address) {
        Impairment impairment = config.impairment();
        out().println("ready address=" + SocketAddressBuffer.of(address)
                + " server=" + SocketAddressBuffer.of(config.server())
                + " round-trip-delay="
                + LinkValueParsers.millis(impairment.delay().toNanos())
                + " round-trip-jitter="
                + LinkValueParsers.millis(impairment.jitter().toNanos())
                + " round-trip-loss=" + LinkValueParsers.percent(impairment.totalLoss())
                + " io=" + config.driver()
                + " seed=" + Long.toUnsignedString(config.seed()));
        out().println("up:   " + describe(impairment.up()));
        out().println("down: " + describe(impairment.down()));
        out().println("for an encrypted game, give load --token-address " + SocketAddressBuffer.of(config.server()));
    }

    private static String describe(LinkConditions way) {
        return "delay=" + LinkValueParsers.millis(way.delayNs)
                + " jitter=" + LinkValueParsers.millis(way.jitterNs)
                + " loss=" + LinkValueParsers.percent(way.loss)
                + " burst=" + LinkValueParsers.percent(way.bursts)
                + (way.bursts == 0 ? "" : " burst-length=" + LinkValueParsers.millis(way.burstNs))
                + " reorder=" + LinkValueParsers.percent(way.stragglers)
                + " duplicate=" + LinkValueParsers.percent(way.duplicates)
                + " bandwidth=" + LinkValueParsers.bandwidth(way.bitsPerSecond)
                + (way.bitsPerSecond == LinkConditions.UNLIMITED
                        ? ""
                        : " queue=" + LinkValueParsers.millis(way.queueNs));
    }
}
