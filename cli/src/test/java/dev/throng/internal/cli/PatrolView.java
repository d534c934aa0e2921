package dev.throng.internal.cli;

import static java.util.stream.Collectors.toMap;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One player's view of {@link PatrolGame}, as a server or a probe prints it:
 *
 * <pre>
 * entity ID POSE: TYPE FIELD=VALUE...
 * avatar: ID
 * chimes: COUNT LAST_LABEL
 * replies: COUNT LAST_RECEIPT
 * failure: LAST_TEXT
 * </pre>
 *
 * A pose is the position, the direction forward and the direction up, each as x, y and z in the game's axes. A probe
 * that draws in two dimensions prints only the x and y of the position and of the heading's direction.
 */
record PatrolView(Map<String, Line> lines) {
    private static final Pattern LINE = Pattern.compile("(?m)^(entity \\d+|[a-z]+)((?: -?\\d+\\.\\d+)*): (.*)$");

    /** The threshold, and the rounding of a position or a rotation on the wire. */
    private static final double POSE_ERROR_MAX = PatrolSchema.THRESHOLD + 0.02;

    record Line(List<Double> pose, String text) {
        boolean agreesWith(Line other) {
            return other != null
                    && text.equals(other.text)
                    && pose.size() == other.pose.size()
                    && poseErrorFrom(other) <= POSE_ERROR_MAX;
        }

        double poseErrorFrom(Line other) {
            return IntStream.range(0, pose.size())
                    .mapToDouble(i -> Math.abs(pose.get(i) - other.pose.get(i)))
                    .max()
                    .orElse(0);
        }

        Line inTwoDimensions() {
            if (pose.isEmpty()) {
                return this;
            }
            double heading = Math.atan2(pose.get(4), pose.get(3));
            return new Line(List.of(pose.get(0), pose.get(1), Math.cos(heading), Math.sin(heading)), text);
        }
    }

    static PatrolView parse(String report) {
        return new PatrolView(LINE.matcher(report)
                .results()
                .collect(toMap(
                        line -> line.group(1),
                        line -> new Line(
                                Stream.of(line.group(2).split(" ", -1))
                                        .skip(1)
                                        .map(Double::valueOf)
                                        .toList(),
                                line.group(3)),
                        // Two servers that are asked in turn can both list an entity that is changing servers.
                        (first, second) -> new Line(List.of(), "twice: " + first + second))));
    }

    PatrolView inTwoDimensions() {
        return new PatrolView(lines.entrySet().stream()
                .collect(toMap(Map.Entry::getKey, entry -> entry.getValue().inTwoDimensions())));
    }

    List<String> differencesFrom(PatrolView truth) {
        return Stream.concat(lines.keySet().stream(), truth.lines.keySet().stream())
                .distinct()
                .filter(key -> !lines.containsKey(key) || !lines.get(key).agreesWith(truth.lines.get(key)))
                .map(key -> key + " is\n" + truth.lines.get(key) + "\nand is seen as\n" + lines.get(key) + "\n")
                .toList();
    }

    /** Only for views with no differences. */
    double poseErrorFrom(PatrolView truth) {
        return lines.entrySet().stream()
                .mapToDouble(entry -> entry.getValue().poseErrorFrom(truth.lines.get(entry.getKey())))
                .max()
                .orElseThrow();
    }
}
