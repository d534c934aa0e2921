package dev.throng.internal.cli.settings;

import static java.util.stream.Collectors.toSet;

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
    /** Both set a variable of this name for each port, with a URL as its value. */
    private static final Pattern PORT_NAME = Pattern.compile("(.+)_PORT_\\d+_(TCP|UDP|SCTP)");

    private static final Pattern PORT_URL = Pattern.compile("(tcp|udp|sctp)://\\S+:\\d+");

    /** What follows the link's name in the other variables that describe its ports. */
    private static final Pattern PORT_DETAIL =
            Pattern.compile("_(SERVICE_HOST|SERVICE_PORT(_.+)?|PORT_\\d+_(TCP|UDP|SCTP)(_.+)?)");

    /** The value of Docker's ALIAS_NAME is /container/alias. */
    private static final Pattern DOCKER_NAME = Pattern.compile("/[^/]+/([^/]+)");

    private ContainerLinks() {}

    /** The names of the variables that a link has set. */
    static Set<String> variablesIn(Map<String, String> environment) {
        Set<String> linksWithPorts = new HashSet<>();
        Set<String> dockerLinks = new HashSet<>();
        environment.forEach((name, value) -> {
            Matcher port = PORT_NAME.matcher(name);
            Matcher docker = DOCKER_NAME.matcher(value);
            if (port.matches() && PORT_URL.matcher(value).matches()) {
                linksWithPorts.add(port.group(1));
            } else if (docker.matches()) {
                String alias = docker.group(1).toUpperCase(Locale.ROOT).replace('-', '_');
                if (name.equals(alias + "_NAME")) {
                    dockerLinks.add(alias);
                }
            }
        });
        return environment.entrySet().stream()
                .filter(variable -> linksWithPorts.stream().anyMatch(link -> describesPort(link, variable))
                        || dockerLinks.stream().anyMatch(link -> describesContainer(link, variable.getKey())))
                .map(Map.Entry::getKey)
                .collect(toSet());
    }

    /** A number in LINK_PORT is the user's own, which has replaced the link's URL. */
    private static boolean describesPort(String link, Map.Entry<String, String> variable) {
        String name = variable.getKey();
        return name.equals(link + "_PORT")
                ? PORT_URL.matcher(variable.getValue()).matches()
                : name.startsWith(link)
                        && PORT_DETAIL.matcher(name.substring(link.length())).matches();
    }

    private static boolean describesContainer(String link, String name) {
        return name.equals(link + "_NAME") || name.startsWith(link + "_ENV_");
    }
}
