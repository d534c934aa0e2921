package dev.throng.internal.cli;

import static java.util.Objects.requireNonNull;

import dev.throng.internal.io.SetupException;
import dev.throng.internal.report.RunFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** A command's flags as a TOML file. Each key is a flag's name, and each path counts from the file's own folder. */
final class ScenarioFile {
    static final String READ_FLAG = "--scenario-file";
    static final String SAVE_FLAG = "--save-scenario";

    /** The key of the one argument that is no flag. */
    private static final String TARGET = "target";

    private final CommandLine command;
    private final Map<String, ArgSpec> settable = new LinkedHashMap<>();
    private final IdentityHashMap<ArgSpec, List<String>> given = new IdentityHashMap<>();
    private final List<TomlFile.Entry> used = new ArrayList<>();

    /** Takes what was typed, from a command that has parsed it. */
    ScenarioFile(CommandLine command) {
        this.command = command;
        settable.put(TARGET, command.getCommandSpec().positionalParameters().getFirst());
        for (OptionSpec option : command.getCommandSpec().options()) {
            if (!option.usageHelp() && !List.of(READ_FLAG, SAVE_FLAG).contains(option.longestName())) {
                settable.put(option.longestName().substring(2), option);
            }
        }
        for (ArgSpec typed : command.getParseResult().matchedArgs()) {
            given.put(typed, List.copyOf(typed.stringValues()));
        }
    }

    /** Sets whatever was not typed. */
    void fillFrom(Path file) {
        for (TomlFile.Entry entry : TomlFile.read(file)) {
            ArgSpec argument = settable.get(entry.key());
            if (argument == null) {
                throw entry.mistake("there is no such key; " + suggestionFor(entry.key()));
            }
            if (!argument.isMultiValue() && entry.values().size() != 1) {
                throw entry.mistake("it takes one value");
            }
            if (!given.containsKey(argument)) {
                used.add(entry);
                try {
                    given.put(argument, withPaths(argument, entry.values(), file::resolveSibling));
                    parseAgain();
                } catch (ParameterException | InvalidPathException wrong) {
                    throw entry.mistake(
                            String.valueOf(wrong.getMessage()).replaceFirst("^Invalid value for .*?: ", ""));
                }
            }
        }
    }

    /** Gives a refusal the line of the first of the file's keys that it names, or whose value it quotes. */
    <T> T locatingMistakes(Supplier<T> work) {
        try {
            return work.get();
        } catch (SetupException refusal) {
            String message = String.valueOf(refusal.getMessage());
            throw used.stream()
                    .filter(entry -> mentionOf(entry, message) < message.length())
                    .min(Comparator.comparingInt(entry -> mentionOf(entry, message)))
                    .map(entry -> entry.mistake(message))
                    .orElse(refusal);
        }
    }

    /** It replaces no file. */
    void saveTo(Path file) {
        Path folder = requireNonNull(file.toAbsolutePath().normalize().getParent());
        var text = new StringBuilder();
        settable.forEach((key, argument) -> {
            List<String> values = withPaths(
                    argument,
                    given.getOrDefault(argument, List.of()),
                    path -> path.isAbsolute()
                            ? path
                            : folder.relativize(path.toAbsolutePath().normalize()));
            if (!values.isEmpty()) {
                String literals = values.stream().map(TomlFile::literal).collect(Collectors.joining(", "));
                text.append(key + " = " + (argument.isMultiValue() ? "[" + literals + "]" : literals) + "\n");
            }
        });
        try {
            Files.writeString(file, text, StandardOpenOption.CREATE_NEW);
        } catch (IOException failure) {
            throw RunFiles.cannot("write", file, failure);
        }
    }

    private void parseAgain() {
        List<String> words = new ArrayList<>();
        given.forEach((argument, values) -> values.forEach(value ->
                words.add(argument instanceof OptionSpec option ? option.longestName() + "=" + value : value)));
        command.parseArgs(words.toArray(String[]::new));
    }

    private String suggestionFor(String key) {
        String flag = "--" + key.toLowerCase(Locale.ROOT).replace('_', '-').replaceFirst("^-+", "");
        return new UnmatchedArgumentException(command, List.of(flag))
                .getSuggestions().stream()
                        .map(known -> known.substring(2))
                        .filter(settable::containsKey)
                        .min(Comparator.comparingInt(known -> Math.abs(known.length() - key.length())))
                        .map(known -> "did you mean " + known + "?")
                        .orElse("the keys are " + TARGET + ", and the flags of load --help without their dashes");
    }

    private static int mentionOf(TomlFile.Entry entry, String message) {
        String quoted = entry.values().stream()
                .map(value -> "|" + Pattern.quote("'" + value + "'"))
                .collect(Collectors.joining());
        Matcher mention =
                Pattern.compile("--" + entry.key() + "(?![\\w-])" + quoted).matcher(message);
        return mention.find() ? mention.start() : message.length();
    }

    private static List<String> withPaths(ArgSpec argument, List<String> values, UnaryOperator<Path> move) {
        UnaryOperator<String> moveOne = path -> move.apply(Path.of(path)).toString();
        if (argument instanceof OptionSpec option && option.longestName().equals("--class-path")) {
            return values.stream()
                    .map(list -> Pattern.compile(File.pathSeparator)
                            .splitAsStream(list)
                            .map(moveOne)
                            .collect(Collectors.joining(File.pathSeparator)))
                    .toList();
        }
        return argument.type() == Path.class ? values.stream().map(moveOne).toList() : values;
    }
}
