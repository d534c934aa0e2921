package dev.throng.internal.report;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.throng.internal.io.SetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** A value in a JSON file. One that is absent or of the wrong type is refused with its file and key. */
record Json(Path file, String key, JsonNode node) {
    private static final int FILE_BYTES_MAX = 16 << 20;

    static Json read(Path file) {
        try {
            if (Files.size(file) > FILE_BYTES_MAX) {
                throw new SetupException(file + " is larger than " + (FILE_BYTES_MAX >> 20) + " MiB");
            }
            return new Json(file, "", new ObjectMapper().readTree(Files.readAllBytes(file)));
        } catch (JsonProcessingException damage) {
            String line = damage.getLocation() == null
                    ? ""
                    : ", line " + damage.getLocation().getLineNr();
            throw new SetupException(file + line + ": it is not JSON, or is cut short", damage);
        } catch (IOException failure) {
            throw RunFiles.cannot("read", file, failure);
        }
    }

    Json get(String name) {
        return new Json(file, key.isEmpty() ? name : key + "." + name, node.path(name));
    }

    boolean isNull() {
        return node.isNull();
    }

    List<Json> list() {
        require(node.isArray(), "a list");
        return IntStream.range(0, node.size())
                .mapToObj(index -> new Json(file, key + "[" + index + "]", node.get(index)))
                .toList();
    }

    String text() {
        require(node.isTextual(), "text");
        return node.textValue();
    }

    boolean flag() {
        require(node.isBoolean(), "true or false");
        return node.booleanValue();
    }

    long signed() {
        require(node.isIntegralNumber() && node.canConvertToLong(), "a whole number");
        return node.longValue();
    }

    long count() {
        require(signed() >= 0, "0 or more");
        return node.longValue();
    }

    int smallCount() {
        require(count() <= Integer.MAX_VALUE, "at most " + Integer.MAX_VALUE);
        return node.intValue();
    }

    double number() {
        require(node.isNumber() && Double.isFinite(node.doubleValue()), "a number");
        return node.doubleValue();
    }

    Instant instant() {
        try {
            return Instant.ofEpochMilli(Instant.parse(text()).toEpochMilli());
        } catch (DateTimeParseException | ArithmeticException _) {
            throw mistake("a time such as 2030-01-31T12:00:00Z");
        }
    }

    <T> T choice(T[] choices) {
        return Arrays.stream(choices)
                .filter(choice -> choice.toString().equals(node.textValue()))
                .findFirst()
                .orElseThrow(() -> mistake("one of " + Arrays.toString(choices)));
    }

    void require(boolean condition, String expected) {
        if (!condition) {
            throw mistake(expected);
        }
    }

    SetupException mistake(String expected) {
        return new SetupException(file + ": " + key + (node.isMissingNode() ? " is missing" : " must be " + expected));
    }
}
