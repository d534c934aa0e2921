package dev.throng.internal.report;

/**
 * What happened in the measured window.
 *
 * @param planned how many messages came due: all of the window's, unless the run ended early
 * @param late answered after the time-out, and so among the lost
 * @param skipped inputs that the server passed over, which are among the lost too
 * @param downBytes what all clients received, with IP and transport headers
 * @param entitiesInView summed over the snapshots
 * @param connects more than the clients under churn
 * @param socketDrops datagrams that the generator's own sockets dropped
 * @param clientSeconds how long each client was connected, summed
 */
public record Counts(
        long planned,
        long sent,
        long received,
        long late,
        long skipped,
        long duplicated,
        long reordered,
        long corrupt,
        long downBytes,
        long snapshots,
        long entitiesInView,
        long clientsConnected,
        long connects,
        long socketDrops,
        double clientSeconds,
        double generatorCpuSeconds,
        double measuredSeconds) {

    /** Includes the unsent, the late and the skipped. */
    public long lost() {
        return planned - received;
    }

    /** Never sent, because their client had dropped out or its server did not read. */
    public long unsent() {
        return planned - sent;
    }

    public double lossPercent() {
        return ratio(100.0 * lost(), (double) planned);
    }

    public double receivedPerSecond() {
        return ratio((double) received, measuredSeconds);
    }

    public double downKbpsPerClient() {
        return ratio(downBytes * 8.0 / 1000, clientSeconds);
    }

    public double snapshotsPerClientSecond() {
        return ratio((double) snapshots, clientSeconds);
    }

    public double meanEntitiesInView() {
        return ratio((double) entitiesInView, (double) snapshots);
    }

    public double generatorCpuCores() {
        return ratio(generatorCpuSeconds, measuredSeconds);
    }

    /** With other clients in the same window: another shard's or another thread's. */
    public Counts beside(Counts other) {
        return plus(other, clientsConnected + other.clientsConnected, Math.max(measuredSeconds, other.measuredSeconds));
    }

    /** With a repeat of the same run. */
    Counts followedBy(Counts other) {
        return plus(other, Math.min(clientsConnected, other.clientsConnected), measuredSeconds + other.measuredSeconds);
    }

    private Counts plus(Counts other, long clients, double seconds) {
        return new Counts(
                planned + other.planned,
                sent + other.sent,
                received + other.received,
                late + other.late,
                skipped + other.skipped,
                duplicated + other.duplicated,
                reordered + other.reordered,
                corrupt + other.corrupt,
                downBytes + other.downBytes,
                snapshots + other.snapshots,
                entitiesInView + other.entitiesInView,
                clients,
                connects + other.connects,
                socketDrops + other.socketDrops,
                clientSeconds + other.clientSeconds,
                generatorCpuSeconds + other.generatorCpuSeconds,
                seconds);
    }

    private static double ratio(double amount, double per) {
        return per > 0 ? amount / per : 0;
    }
}
