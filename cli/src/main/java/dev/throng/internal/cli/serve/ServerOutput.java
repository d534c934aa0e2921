package dev.throng.internal.cli.serve;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import dev.throng.game.GameProvider;
import dev.throng.internal.io.SocketAddressBuffer;
import dev.throng.internal.report.render.PercentileTable;
import dev.throng.internal.server.Server;
import dev.throng.internal.server.ServerConfig;
import dev.throng.internal.server.ServerStats;
import dev.throng.internal.server.admin.AdminServer;
import java.io.PrintWriter;

/** What the commands print about a server. */
public final class ServerOutput {
    private ServerOutput() {}

    /** Scripts wait for this line. */
    public static void printReady(ServerConfig config, Server server, AdminServer admin, PrintWriter out) {
        boolean ticked = config.game() instanceof GameProvider.Ticked;
        out.println("ready game=" + config.game().name()
                + " address=" + SocketAddressBuffer.of(server.binding.address())
                + " io=" + config.driver()
                + " io-threads=" + config.ioThreadCount()
                + (ticked ? " tick-rate=" + config.tickRate() + " worlds=" + config.worldCount() : "")
                + " cipher="
                + (config.security() == null ? "none" : config.security().cipher())
                + " max-clients=" + config.clientsMax()
                + " socket-buffers=" + (config.zeroBuffers() ? "zero" : "system")
                + " udp-segmentation=" + (server.binding.segmentsSends() ? "on" : "off")
                + " dev-login=" + devLoginUrlOf(admin)
                + " admin=" + urlOf(admin));
    }

    private static String devLoginUrlOf(AdminServer admin) {
        String path = admin.devLoginPath();
        return path == null ? "off" : "http://" + SocketAddressBuffer.of(admin.address()) + path;
    }

    public static String urlOf(AdminServer admin) {
        return "http://" + SocketAddressBuffer.of(admin.address()) + "/";
    }

    static PercentileTable addTickTimes(ServerStats stats, PercentileTable table) {
        return table.add("tick lateness", stats.tickLatenessUs(), MICROSECONDS)
                .add("tick duration", stats.tickDurationUs(), MICROSECONDS);
    }

    public static void printDrops(ServerStats stats, PrintWriter out) {
        if (!stats.drops().isEmpty()) {
            out.println("the server dropped: " + stats.drops());
        }
    }
}
