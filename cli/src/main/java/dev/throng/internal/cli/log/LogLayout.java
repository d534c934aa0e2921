package dev.throng.internal.cli.log;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.LayoutBase;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Formats an event as text or as a line of JSON. Quoted text cannot forge another event, and secrets are blanked. */
final class LogLayout extends LayoutBase<ILoggingEvent> {
    private static final Pattern CONTROLS = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

    /** One secret may be a part of another. */
    private static final Comparator<String> LONGEST_FIRST =
            Comparator.comparingInt(String::length).reversed().thenComparing(Comparator.naturalOrder());

    private final boolean json;
    private final Map<String, Pattern> secrets = new ConcurrentSkipListMap<>(LONGEST_FIRST);

    LogLayout(boolean json, List<String> secrets) {
        this.json = json;
        secrets.forEach(this::hide);
    }

    /** Any thread may call it. */
    void hide(String secret) {
        if (!secret.isEmpty()) {
            secrets.computeIfAbsent(secret, _ -> Pattern.compile(secret, Pattern.LITERAL | Pattern.CASE_INSENSITIVE));
        }
    }

    @Override
    public String doLayout(ILoggingEvent event) {
        String time = Instant.ofEpochMilli(event.getTimeStamp()).toString();
        String message = blanked(event.getFormattedMessage());
        String stack = blanked(ThrowableProxyUtil.asString(event.getThrowableProxy()));
        Map<String, String> extras = new LinkedHashMap<>();
        Stream.ofNullable(event.getKeyValuePairs())
                .flatMap(List::stream)
                .forEach(pair -> extras.put(pair.key, blanked(pair.value)));
        if (json) {
            ObjectNode line = JsonNodeFactory.instance.objectNode();
            line.put("time", time).put("level", event.getLevel().toString()).put("logger", event.getLoggerName());
            line.put("thread", event.getThreadName()).put("message", message);
            extras.forEach((key, value) -> line.putIfAbsent(key, line.textNode(value)));
            return (stack.isEmpty() ? line : line.put("stack", stack)) + "\n";
        }
        var text = new StringBuilder(
                plain(time + " " + event.getLevel() + " " + message + (extras.isEmpty() ? "" : " " + extras)));
        stack.lines().forEach(line -> text.append("\n    ").append(plain(line.replace("\t", "    "))));
        return text.append('\n').toString();
    }

    private String blanked(@Nullable Object value) {
        String text = String.valueOf(value);
        for (Pattern secret : secrets.values()) {
            text = secret.matcher(text).replaceAll("(secret)");
        }
        return text;
    }

    private static String plain(String text) {
        return CONTROLS.matcher(text).replaceAll("?");
    }
}
