package dev.throng.internal.cli.generate;

import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A name as lower-case ASCII words, which can be spelt in any language's style. Each spelling is a well-formed
 * identifier, which never ends with an underscore, and starts with one only before a digit.
 */
record Words(List<String> parts) {
    /** An acronym that no word follows directly, or a word. Digits stay with the letters before them. */
    private static final Pattern WORD = Pattern.compile("[A-Z][A-Z0-9]*(?![a-z])|[A-Z]?[a-z0-9]+");

    Words {
        parts = List.copyOf(parts);
    }

    /** Splits at capitals and punctuation. Letters lose their accents, and those of other scripts are dropped. */
    static Words of(String name) {
        String unaccented = Normalizer.normalize(name, Normalizer.Form.NFKD).replaceAll("\\p{M}", "");
        return new Words(WORD.matcher(unaccented)
                .results()
                .map(MatchResult::group)
                .map(word -> word.toLowerCase(Locale.ROOT))
                .toList());
    }

    Words plus(String name) {
        return plus(of(name));
    }

    Words plus(Words more) {
        return new Words(Stream.concat(parts.stream(), more.parts.stream()).toList());
    }

    /** Such as hit_points. */
    String snake() {
        return identifier(bareSnake());
    }

    /** Such as HIT_POINTS. */
    String upperSnake() {
        return snake().toUpperCase(Locale.ROOT);
    }

    /** Such as HitPoints. */
    String pascal() {
        return withFirst(identifier(joined()), true);
    }

    /** Such as hitPoints. */
    String camel() {
        return withFirst(identifier(joined()), false);
    }

    /** Like {@link #snake}, but it may be empty or start with a digit. */
    String bareSnake() {
        return String.join("_", parts);
    }

    private String joined() {
        return parts.stream().map(word -> withFirst(word, true)).collect(Collectors.joining());
    }

    private static String identifier(String text) {
        return text.isEmpty() ? "unnamed" : Character.isDigit(text.charAt(0)) ? "_" + text : text;
    }

    private static String withFirst(String text, boolean isCapital) {
        char first = text.charAt(0);
        return (isCapital ? Character.toUpperCase(first) : Character.toLowerCase(first)) + text.substring(1);
    }
}
