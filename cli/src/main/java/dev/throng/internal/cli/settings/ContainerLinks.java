package dev.throng.internal.cli.settings;

import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Recognizes the variables that Kubernetes sets for each Service, and Docker for each linked container. Their names
 * begin with that of the Service or the link, so those of a Service named throng look like Throng's own settings.
 */
final class ContainerLinks {
    private static final Pattern PORT_NAME = Pattern.compile("(.+?)_PORT(_\\d+_(TCP|UDP|SCTP))?");
    private static final Pattern PORT_URL = Pattern.compile("(tcp|udp|sctp)://\\S+:\\d+");

    /** The value of Docker's ALIAS_NAME is /container/alias. */
    private static final Pattern DOCKER_NAME = Pattern.compile("/[^/]+/([^/]+)");

    /** What follows the link's name in the variables whose values are ordinary. */
    private static final Pattern DETAIL =
            Pattern.compile("_(SERVICE_HOST|SERVICE_PORT(_.+)?|PORT_\\d+_(TCP|UDP|SCTP)_.+|ENV_.+)");

    /** The variables whose values show them to be a link's. */
    private final Set<String> evident = new HashSet<>();

    private final Set<String> linkNames = new HashSet<>();

    ContainerLinks(Map<String, String> environment) {
        environment.forEach((name, value) -> {
            Matcher port = PORT_NAME.matcher(name);
            Matcher docker = DOCKER_NAME.matcher(value);
            if (port.matches() && PORT_URL.matcher(value).matches()) {
                evident.add(name);
                linkNames.add(port.group(1));
            } else if (docker.matches()) {
                String alias = docker.group(1).toUpperCase(Locale.ROOT).replace('-', '_');
                if (name.equals(alias + "_NAME")) {
                    evident.add(name);
                    linkNames.add(alias);
                }
            }
        });
    }

    /** Whether a link has set this variable. */
    boolean hasSet(String name) {
        return evident.contains(name)
                || linkNames.stream()
                        .anyMatch(link -> name.startsWith(link)
                                && DETAIL.matcher(name.substring(link.length())).matches());
    }
}
