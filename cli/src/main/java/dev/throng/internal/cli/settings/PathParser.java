package dev.throng.internal.cli.settings;

import dev.throng.internal.base.SetupException;
import dev.throng.internal.os.HostOs;
import java.nio.charset.Charset;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import picocli.CommandLine.TypeConversionException;

/** Reads every path that a user gives, whether in a flag, a variable or a file. */
public final class PathParser {
    /** What Java puts in an argument or a variable for bytes that it cannot decode. */
    private static final char UNDECODED = 0xFFFD;

    private PathParser() {}

    /** Refuses an empty path, which Java would take for the current folder. */
    public static Path parse(String text) {
        if (text.isBlank()) {
            throw new TypeConversionException("the path is empty; name a file or a folder, or leave the setting out");
        }
        if (text.indexOf(UNDECODED) >= 0) {
            throw notInEncoding(text);
        }
        try {
            return Path.of(text);
        } catch (InvalidPathException wrong) {
            // On Windows, Java's command line has a question mark for each letter that the system's code page lacks.
            boolean isEncoding = HostOs.CURRENT == HostOs.WINDOWS
                    ? text.contains("?")
                    : !encoding().newEncoder().canEncode(text);
            throw isEncoding
                    ? notInEncoding(text)
                    : new TypeConversionException("'" + text + "' is not a path: " + wrong.getReason());
        }
    }

    /** The same, for a path that picocli does not convert. {@code place} says where it came from. */
    public static Path parse(String place, String text) {
        try {
            return parse(text);
        } catch (TypeConversionException wrong) {
            throw new SetupException(place + ": " + wrong.getMessage(), wrong);
        }
    }

    private static TypeConversionException notInEncoding(String text) {
        String fix = HostOs.CURRENT == HostOs.WINDOWS
                ? "rename it, or give the path in a settings file"
                : "use a UTF-8 name under a UTF-8 locale, such as LC_ALL=C.UTF-8";
        return new TypeConversionException(
                "the path '" + text + "' cannot be written in this locale's encoding, " + encoding() + "; " + fix);
    }

    private static Charset encoding() {
        return Charset.forName(System.getProperty("native.encoding"), Charset.defaultCharset());
    }
}
