package dev.throng.internal.server.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Decides who may use the admin port, on any request thread. With no token, whoever can reach loopback may, except a
 * web page in their browser. Such a page is recognised by its origin headers, and by the host name that it used.
 */
final class AdminAccessControl {
    private static final Pattern LOOPBACK =
            Pattern.compile("(?i)(localhost|127(\\.\\d{1,3}){3}|\\[(::1|0:0:0:0:0:0:0:1)])(:\\d+)?");
    private static final String BEARER = "Bearer ";
    private static final List<String> WATCHED_PATHS = List.of("/stalls", "/server");

    /** A browser sends an origin with every POST, and a page can remove neither header. */
    private static final List<String> BROWSER_HEADERS = List.of("Origin", "Sec-Fetch-Site");

    private static final Pattern PROXY_HEADER = Pattern.compile("(?i)forwarded|via|x-forwarded-.*|x-real-ip");

    private final byte @Nullable [] token;

    /** Opens only {@link #WATCHED_PATHS}, so that it can be left in a file for a load generator. */
    final String watchToken = UUID.randomUUID().toString();

    AdminAccessControl(@Nullable String token) {
        this.token = token == null ? null : token.getBytes(UTF_8);
    }

    /** Applies to every request. */
    void checkOrigin(AdminRequest request) throws AdminError {
        String host = request.header("Host");
        if (token == null && host != null && !LOOPBACK.matcher(host).matches()) {
            throw new AdminError(403, "with no token, this port answers only to localhost and to loopback addresses");
        }
        String origin = request.header("Origin");
        String site = request.header("Sec-Fetch-Site");
        boolean isSameOrigin = origin == null
                || origin.equalsIgnoreCase("http://" + host)
                || origin.equalsIgnoreCase("https://" + host);
        boolean isForeign = site == null ? !isSameOrigin : !site.equals("same-origin") && !site.equals("none");
        boolean followsLink = request.method().equals("GET") && request.path().equals("/");
        if (isForeign && !followsLink) {
            throw new AdminError(403, "a page of another origin cannot use this port");
        }
    }

    /** Applies to every request but those for the dashboard's own files, which hold no data. */
    void checkToken(AdminRequest request) throws AdminError {
        String given = Objects.requireNonNullElse(request.header("Authorization"), "");
        boolean mayWatch = WATCHED_PATHS.contains(request.path()) && bears(given, watchToken.getBytes(UTF_8));
        if (token != null && !mayWatch && !bears(given, token)) {
            request.exchange().getResponseHeaders().set("WWW-Authenticate", "Bearer");
            throw new AdminError(401, "send the admin token, as Authorization: Bearer TOKEN");
        }
    }

    /** Applies to the development login, with or without a token. No page may use it, not even the dashboard. */
    static void checkLocalProgram(AdminRequest request) throws AdminError {
        if (BROWSER_HEADERS.stream().anyMatch(name -> request.header(name) != null)) {
            throw new AdminError(403, "a web page cannot use the development login");
        }
        String host = request.header("Host");
        boolean isForwarded =
                request.exchange().getRequestHeaders().keySet().stream().anyMatch(PROXY_HEADER.asMatchPredicate());
        if (isForwarded || host == null || !LOOPBACK.matcher(host).matches()) {
            throw new AdminError(403, "call the development login at localhost or a loopback address, with no proxy");
        }
    }

    private static boolean bears(String header, byte[] wanted) {
        return header.regionMatches(true, 0, BEARER, 0, BEARER.length())
                && MessageDigest.isEqual(
                        header.substring(BEARER.length()).strip().getBytes(UTF_8), wanted);
    }
}
