package dev.throng.internal.cli.command;

import dev.throng.internal.cli.settings.ValueParsers;
import dev.throng.internal.load.plan.GeneratorConfig;
import dev.throng.internal.os.DriverKind;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;

/** The flags that choose and set up a driver. */
public final class SocketDriverOptions {
    @Option(
            names = "--io",
            paramLabel = "DRIVER",
            description = "auto, epoll, epoll-jnr, iocp or nio. Default: auto, the best that this OS has.")
    public DriverKind kind = DriverKind.best();

    @Option(
            names = "--socket-buffers",
            paramLabel = "zero|system",
            converter = BuffersConverter.class,
            description = "With zero, Winsock sends from Throng's memory and receives TCP into it."
                    + " Default: zero on iocp, and system elsewhere.")
    private @Nullable String buffers;

    @Option(
            names = "--udp-segmentation",
            paramLabel = "on|off",
            converter = SwitchConverter.class,
            description = "With on, a run of datagrams to one peer leaves in one send, where the OS has GSO or USO."
                    + " Turn it off if a network driver loses such sends. Default: ${DEFAULT-VALUE}.")
    private String segmentation = "on";

    public boolean allowsSegmentation() {
        return segmentation.equals("on");
    }

    /** A generator of one thread on this driver. */
    public GeneratorConfig toSingleGenerator() {
        return new GeneratorConfig(kind, zeroBuffers(), allowsSegmentation(), 1, List.of(), 1, 1, null);
    }

    public boolean zeroBuffers() {
        return buffers == null ? kind.supportsZeroBuffers() : buffers.equals("zero");
    }

    static final class SwitchConverter implements ITypeConverter<String> {
        @Override
        public String convert(String text) {
            return ValueParsers.choice(text, List.of("on", "off"));
        }
    }

    static final class BuffersConverter implements ITypeConverter<String> {
        @Override
        public String convert(String text) {
            return ValueParsers.choice(text, List.of("zero", "system"));
        }
    }
}
