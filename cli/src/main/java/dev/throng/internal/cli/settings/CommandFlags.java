package dev.throng.internal.cli.settings;

import static java.util.Objects.requireNonNull;

import dev.throng.internal.base.SetupException;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.TypeConversionException;

/** A command's flags, of which those not typed can be filled in from elsewhere. A key is a flag's name without "--". */
public final class CommandFlags {
    /** The key of the positional argument. */
    private static final String TARGET = "target";

    private static final int TYPOS_MAX = 2;

    private final CommandLine command;

    /** The typed words that no flag has matched, in a command that is parsed leniently. */
    private final List<String> unmatched;

    /** Keys that are right, but mean nothing to this command. */
    private final Set<String> skipped = new TreeSet<>();

    private final Map<String, ArgSpec> settable = new LinkedHashMap<>();
    private final IdentityHashMap<ArgSpec, List<String>> given = new IdentityHashMap<>();
    private final Map<String, FileOrEnvSetting> used = new HashMap<>();

    /** The same settings by how a message mentions them: the flag, and the first word of each quoted value. */
    private final Map<String, FileOrEnvSetting> usedByWord = new HashMap<>();

    /** Takes the flags that the command has parsed. Those in {@code typedOnly} cannot be set from elsewhere. */
    public CommandFlags(CommandLine command, String... typedOnly) {
        this.command = command;
        unmatched = List.copyOf(command.getParseResult().unmatched());
        command.getCommandSpec().positionalParameters().forEach(target -> settable.put(TARGET, target));
        for (OptionSpec option : command.getCommandSpec().options()) {
            if (!option.usageHelp() && !List.of(typedOnly).contains(option.longestName())) {
                settable.put(option.longestName().substring(2), option);
            }
        }
        for (ArgSpec typed : command.getParseResult().matchedArgs()) {
            given.put(typed, List.copyOf(typed.stringValues()));
        }
    }

    /** Lets only the {@code kept} keys be set from elsewhere, and passes over any others that are {@code known}. */
    public void restrictTo(Collection<String> kept, Collection<String> known) {
        settable.keySet().retainAll(kept);
        skipped.addAll(known);
        skipped.removeAll(kept);
    }

    /**
     * Adds flags to a command that was parsed leniently, and gives them the words that were left over.
     *
     * @throws ParameterException if a word is still unknown, or a value is wrong
     */
    public void addAndRefuseUnknown(List<OptionSpec> options) {
        for (OptionSpec option : options) {
            command.getCommandSpec().addOption(option);
            settable.put(option.longestName().substring(2), option);
        }
        if (!unmatched.isEmpty()) {
            List<String> words = new ArrayList<>(givenWords());
            words.addAll(unmatched);
            command.setUnmatchedArgumentsAllowed(false);
            for (ArgSpec typed : command.parseArgs(words.toArray(String[]::new)).matchedArgs()) {
                given.putIfAbsent(typed, List.copyOf(typed.stringValues()));
            }
        }
    }

    /** The typed flags that the command lacked when it was parsed leniently. */
    public List<String> unknownKeys() {
        return unmatched.stream()
                .filter(word -> word.startsWith("--"))
                .map(word -> StringUtils.substringBefore(word.substring(2), '='))
                .toList();
    }

    /** Whether a file or a variable may have this key. */
    public boolean knows(String key) {
        return settable.containsKey(key) || skipped.contains(key);
    }

    /** Whether the command has this flag, even if it can only be typed. */
    public boolean hasFlag(String key) {
        return command.getCommandSpec().optionsMap().containsKey("--" + key);
    }

    public Map<String, ArgSpec> byKey() {
        return Collections.unmodifiableMap(settable);
    }

    /** Returns null if the argument has its default. */
    public @Nullable List<String> valuesOf(ArgSpec argument) {
        return given.get(argument);
    }

    /** Whether a flag was typed or filled in. */
    public boolean isGiven(String key) {
        return given.containsKey(settable.get(key));
    }

    /** Returns null if the flag was typed, or has its default. */
    public @Nullable FileOrEnvSetting sourceOf(String key) {
        return used.get(key);
    }

    /** Refuses the first of these flags that differs from its default, since the flag would have no effect. */
    public void refuseChanged(String why, String... keys) {
        for (String key : keys) {
            ArgSpec argument = requireNonNull(settable.get(key));
            List<String> values = given.getOrDefault(argument, List.of());
            if (!values.stream().allMatch(argument.defaultValueString()::equalsIgnoreCase)) {
                throw new SetupException("--" + key + " " + why);
            }
        }
    }

    /** Sets whatever has not been typed or set before. */
    public void fillFrom(List<FileOrEnvSetting> settings) {
        for (FileOrEnvSetting setting : settings) {
            if (skipped.contains(setting.key())) {
                continue;
            }
            ArgSpec argument = settable.get(setting.key());
            if (argument == null) {
                throw setting.mistake("there is no such key; did you mean " + nearestKey(setting.key()) + "?");
            }
            if (!argument.isMultiValue() && setting.values().size() != 1) {
                throw setting.mistake("it takes one value");
            }
            if (!given.containsKey(argument)) {
                set(argument, setting);
            }
        }
    }

    /** Prefixes a refusal with the file and line, or the variable, of the first setting that it names or quotes. */
    public <T> T locatingMistakes(Supplier<T> work) {
        try {
            return work.get();
        } catch (SetupException refusal) {
            throw located(refusal);
        }
    }

    /** As {@link #locatingMistakes}, for a refusal that has been caught. */
    public SetupException located(SetupException refusal) {
        String message = String.valueOf(refusal.getMessage());
        return wordsOf(message)
                .filter(usedByWord::containsKey)
                .findFirst()
                .map(usedByWord::get)
                .map(setting -> refusal.at(setting.place()))
                .orElse(refusal);
    }

    private static Stream<String> wordsOf(String text) {
        return Stream.of(StringUtils.split(text, ' ')).map(word -> StringUtils.stripEnd(word, ",;:.?"));
    }

    /** Prefers a key that contains all of what was typed, so that "threads" finds "io-threads". */
    public String nearestKey(String typed) {
        String key = typed.toLowerCase(Locale.ROOT).replace('_', '-').replaceFirst("^-+", "");
        return Collections.min(
                Stream.concat(settable.keySet().stream(), skipped.stream()).toList(),
                Comparator.comparing((String known) -> distance(known, key) > 1 && !known.contains(key))
                        .thenComparingInt(known -> distance(known, key)));
    }

    /** Whether an unknown key is so like a known one that it must be a slip. */
    public boolean isNearMiss(String key) {
        return distance(nearestKey(key), key) <= Math.min(TYPOS_MAX, key.length() / 3);
    }

    /** The number of typing mistakes between two words. */
    private static int distance(String one, String other) {
        return new DamerauLevenshteinDistance().apply(one, other);
    }

    public static List<String> withPaths(ArgSpec argument, List<String> values, UnaryOperator<Path> move) {
        UnaryOperator<String> moveOne =
                path -> move.apply(PathParser.parse(path)).toString();
        if (argument instanceof OptionSpec option && option.longestName().equals("--class-path")) {
            return values.stream()
                    .map(list -> Pattern.compile(File.pathSeparator)
                            .splitAsStream(list)
                            .map(moveOne)
                            .collect(Collectors.joining(File.pathSeparator)))
                    .toList();
        }
        boolean isOfPaths = argument.auxiliaryTypes()[0] == Path.class;
        return isOfPaths ? values.stream().map(moveOne).toList() : values;
    }

    private List<String> givenWords() {
        List<String> words = new ArrayList<>();
        given.forEach((each, values) -> values.forEach(
                value -> words.add(each instanceof OptionSpec option ? option.longestName() + "=" + value : value)));
        return words;
    }

    private void set(ArgSpec argument, FileOrEnvSetting setting) {
        used.put(setting.key(), setting);
        usedByWord.put("--" + setting.key(), setting);
        setting.values()
                .forEach(value -> usedByWord.putIfAbsent(
                        wordsOf("'" + value + "'").findFirst().orElseThrow(), setting));
        try {
            given.put(argument, withPaths(argument, setting.values(), setting.paths()));
            // Each value is joined to its flag, so one that starts with a dash cannot be a flag that was meant as such.
            command.setAllowOptionsAsOptionParameters(true);
            command.parseArgs(givenWords().toArray(String[]::new));
        } catch (ParameterException | TypeConversionException wrong) {
            // picocli wraps a converter's message in one that names the flag, which the setting's place already does.
            Throwable reason = wrong.getCause() instanceof TypeConversionException cause ? cause : wrong;
            throw setting.mistake(String.valueOf(reason.getMessage()));
        }
    }
}
