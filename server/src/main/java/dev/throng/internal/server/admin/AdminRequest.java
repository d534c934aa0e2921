package dev.throng.internal.server.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.net.URLDecoder;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the parts of an HTTP request, and checks their limits. The request's thread owns it. */
record AdminRequest(HttpExchange exchange) {
    private static final int BODY_BYTES_MAX = 64 << 10;

    /** HEAD is GET with no body. */
    String method() {
        return exchange.getRequestMethod().equals("HEAD") ? "GET" : exchange.getRequestMethod();
    }

    String path() {
        return Objects.requireNonNullElse(exchange.getRequestURI().getPath(), "");
    }

    @Nullable
    String header(String name) {
        return exchange.getRequestHeaders().getFirst(name);
    }

    /** Reads a whole number from the query string. */
    long number(String name, long fallback) throws AdminError {
        String text = parameter(name);
        return text == null ? fallback : parse(name, text);
    }

    /** Reads text from the query string. */
    String text(String name, String fallback) {
        return Objects.requireNonNullElse(parameter(name), fallback);
    }

    /** The JDK has already refused a query with a malformed escape. */
    private @Nullable String parameter(String name) {
        String query = Objects.requireNonNullElse(exchange.getRequestURI().getRawQuery(), "");
        for (String pair : query.split("&", -1)) {
            if (pair.startsWith(name + "=")) {
                return URLDecoder.decode(pair.substring(name.length() + 1), UTF_8);
            }
        }
        return null;
    }

    static long parse(String name, String text) throws AdminError {
        if (!text.matches("\\d{1,18}")) {
            throw new AdminError(400, name + " must be a whole number");
        }
        return Long.parseLong(text);
    }

    /** Reads the body's first bytes, or all of it if it is shorter. */
    byte[] bodyPrefix(int bytesMax) throws IOException {
        return exchange.getRequestBody().readNBytes(bytesMax);
    }

    String body() throws IOException, AdminError {
        byte[] bytes = bodyPrefix(BODY_BYTES_MAX + 1);
        if (bytes.length > BODY_BYTES_MAX) {
            throw new AdminError(413, "a body has at most " + BODY_BYTES_MAX + " bytes");
        }
        return new String(bytes, UTF_8).strip();
    }
}
