package dev.throng.internal.load.plan;

import dev.throng.internal.base.SetupException;
import dev.throng.internal.io.SocketAddressBuffer;
import dev.throng.internal.report.model.NumberFormats;
import dev.throng.internal.report.model.RunSettings;
import java.net.Inet6Address;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Everything that one run is asked to do. A plan that cannot be run is refused with a {@link SetupException}.
 *
 * @param clients the number of clients of all shards together
 */
public record LoadPlan(
        LoadScenario scenario,
        InetSocketAddress target,
        LoadTransport transport,
        int clients,
        TrafficConfig traffic,
        PhaseDurations timing,
        GeneratorConfig generator) {
    private static final double TOTAL_RATE_MAX = 10_000_000;
    private static final double SECURE_RATE_PER_THREAD = 25_000;
    private static final double ECHO_RATE_PER_THREAD = 50_000;

    public LoadPlan {
        MessageSizes sizes = traffic.sizes();
        int bytesMax = scenario.messageBytesMax(transport);
        require(
                sizes.min() >= MessageSizes.BYTES_MIN && sizes.min() <= sizes.max() && sizes.max() <= bytesMax,
                "--size must be from " + MessageSizes.BYTES_MIN + " to " + bytesMax
                        + (scenario instanceof LoadScenario.Ping ? " on this channel" : " over " + transport) + ", not "
                        + sizes);
        require(
                traffic.rate() > 0 && traffic.rate() * clients <= TOTAL_RATE_MAX,
                "--rate must be above 0, and --clients times --rate at most " + (long) TOTAL_RATE_MAX);
        require(
                Math.round(traffic.rate() * clients * timing.duration().toNanos() / 1e9) > 0,
                "no message falls within --duration; raise it, --rate or --clients");
        require(traffic.churn() <= clients, "--churn must be at most --clients a second");
        require(traffic.packetLoss() < 1, "--packet-loss must be below 100%, or no client could connect");
        require(
                traffic.packetLoss() == 0 || transport == LoadTransport.UDP,
                "--packet-loss needs --transport udp, since only the kernel sees TCP's packets");
        require(
                !(scenario instanceof LoadScenario.Bots && traffic.shape() instanceof LoadShape.ClosedLoop),
                "--closed-loop is for echo and ping; a game takes one input a tick, however fast it answers");
        require(clients >= generator.shardCount(), "--shard has more shards than there are --clients");
    }

    public LoadPlan withClients(int count) {
        return new LoadPlan(scenario, target, transport, count, traffic, timing, generator);
    }

    public LoadPlan withFirstClientId(long clientId) {
        return new LoadPlan(
                scenario, target, transport, clients, traffic, timing, generator.withFirstClientId(clientId));
    }

    /** Returns a plan whose rate is settled. */
    public LoadPlan withRate(double rate) {
        var settled = new TrafficConfig(
                rate, false, traffic.sizes(), traffic.shape(), traffic.churn(), traffic.packetLoss(), traffic.seed());
        return new LoadPlan(scenario, target, transport, clients, settled, timing, generator);
    }

    public boolean followsTickRate() {
        return scenario instanceof LoadScenario.Bots && traffic.isRateDefault();
    }

    /** Messages a second from all clients of all shards. */
    public double totalRate() {
        return traffic.rate() * clients;
    }

    public boolean isClosedLoop() {
        return traffic.shape() instanceof LoadShape.ClosedLoop;
    }

    /** How many of the clients are this shard's. */
    public int ownClients() {
        return ClientSubset.of(generator.shardIndex() - 1, generator.shardCount(), clients)
                .count();
    }

    /** The clients of each of this shard's threads. */
    public List<ClientSubset> shares() {
        int threads = Math.min(generator.threads() > 0 ? generator.threads() : threadsForRate(), ownClients());
        int first = generator.shardIndex() - 1;
        int stride = generator.shardCount();
        return IntStream.range(0, threads)
                .mapToObj(thread -> ClientSubset.of(first + thread * stride, threads * stride, clients))
                .toList();
    }

    /** How many more sockets than clients may be open at once, since leaving clients wait for their last answers. */
    public int spareSockets() {
        double waitSeconds = timing.timeout().toSeconds() + 2.0;
        return (int) Math.ceil(traffic.churn() * waitSeconds / generator.shardCount());
    }

    /** A generator that is the same for the same seed, purpose and index, and otherwise unrelated. */
    public SplittableRandom random(RandomStream purpose, long index) {
        long runSeed = new SplittableRandom(traffic.seed()).nextLong();
        long streamSeed = new SplittableRandom(runSeed + purpose.name().hashCode()).nextLong();
        return new SplittableRandom(streamSeed + index);
    }

    public int wireBytes(int lengthBytes) {
        return transport.wireBytes(lengthBytes, target.getAddress() instanceof Inet6Address);
    }

    public RunSettings settings() {
        String churn = traffic.churn() == 0 ? "" : ", churn of " + NumberFormats.exact(traffic.churn()) + "/s";
        String loss = traffic.packetLoss() == 0
                ? ""
                : ", packet loss of " + NumberFormats.percent(100 * traffic.packetLoss());
        String channel = scenario instanceof LoadScenario.Ping ping
                ? ", on the "
                        + LoadScenario.Ping.CHANNEL_NAMES.get(ping.channel().id()) + " channel"
                : "";
        return new RunSettings(
                scenario.name(),
                SocketAddressBuffer.of(target).toString(),
                transport.toString(),
                generator.driver().toString(),
                ownClients(),
                clients,
                traffic.rate(),
                scenario instanceof LoadScenario.Bots ? null : traffic.sizes().toString(),
                traffic.shape().describe() + churn + loss + channel,
                isClosedLoop(),
                traffic.seed(),
                timing.warmup().toNanos() / 1e9,
                timing.duration().toNanos() / 1e9,
                timing.timeout().toNanos() / 1e9,
                shares().size(),
                generator.shardIndex(),
                generator.shardCount(),
                timing.startAt());
    }

    /**
     * Gives each thread about half a core's work. A closed loop takes all that it can get, so it gets half the cores.
     */
    private int threadsForRate() {
        int coreCount = Runtime.getRuntime().availableProcessors();
        double threadRate = scenario instanceof LoadScenario.Secure ? SECURE_RATE_PER_THREAD : ECHO_RATE_PER_THREAD;
        return isClosedLoop()
                ? Math.max(1, coreCount / 2)
                : Math.clamp((long) Math.ceil(traffic.rate() * ownClients() / threadRate), 1, coreCount);
    }

    static void require(boolean condition, String message) {
        if (!condition) {
            throw new SetupException(message);
        }
    }
}
