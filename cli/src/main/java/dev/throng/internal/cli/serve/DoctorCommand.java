package dev.throng.internal.cli.serve;

import dev.throng.internal.cli.doctor.DoctorReport;
import dev.throng.internal.cli.settings.CommandFlags;
import dev.throng.internal.cli.settings.ValueParsers;
import dev.throng.internal.io.DriverSettings;
import dev.throng.internal.server.Server;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "doctor", description = "Checks this machine against a server's settings, and prints each fix.")
public final class DoctorCommand extends ServerSettingsCommand {
    @Option(
            names = "--self-test",
            description =
                    "Also play the driver over loopback and try the cipher, and print a verdict that you can send in.")
    private boolean runsSelfTest;

    @Override
    int run(CommandFlags flags) {
        int threadCount = ValueParsers.inRange("--io-threads", options.ioThreads, 1, ServerOptions.THREADS_MAX);
        int clientCount = ValueParsers.inRange("--max-clients", clientsMax, 1, CLIENTS_MAX);
        var sockets = new DriverSettings(
                1,
                driver.zeroBuffers(),
                ValueParsers.bytes("--udp-buffer", options.udpBuffer),
                driver.allowsSegmentation());
        var needs = new DoctorReport.Needs(
                driver.kind,
                sockets,
                security.cipherKind(),
                clientCount,
                Server.descriptorsNeeded(clientCount, threadCount, true));
        return DoctorReport.print(out(), needs, runsSelfTest);
    }
}
