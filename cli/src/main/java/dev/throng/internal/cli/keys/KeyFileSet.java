package dev.throng.internal.cli.keys;

import dev.throng.internal.base.SetupException;
import dev.throng.token.ServerKey;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files that together hold the keys for one purpose. Reading throws {@link SetupException} if any is wrong. */
public record KeyFileSet(List<Entry> entries) {
    public static final KeyFileSet NONE = new KeyFileSet(List.of());

    public record Entry(String flag, Path file) {}

    /** Adds the flag's file, if the flag was given. */
    public KeyFileSet with(String flag, @Nullable Path file) {
        return file == null
                ? this
                : new KeyFileSet(Stream.concat(entries.stream(), Stream.of(new Entry(flag, file)))
                        .toList());
    }

    public List<ServerKey> read() {
        return readWith(KeyFiles::read);
    }

    List<ServerKey> readAgain() {
        return readWith(KeyFiles::readAgain);
    }

    private List<ServerKey> readWith(BiFunction<String, Path, List<ServerKey>> reader) {
        return entries.stream()
                .flatMap(entry -> reader.apply(entry.flag(), entry.file()).stream())
                .distinct()
                .toList();
    }
}
