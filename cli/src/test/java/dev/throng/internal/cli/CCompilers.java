package dev.throng.internal.cli;

import static dev.throng.internal.cli.Product.NATIVE;
import static dev.throng.internal.cli.Product.ROOT;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** Compiles programs that include throng.h, with many warnings and each of them an error. */
public final class CCompilers {
    public static final List<String> C11 =
            List.of("gcc", "-x", "c", "-std=c11", "-Wstrict-prototypes", "-Wmissing-prototypes");
    public static final List<String> CXX11 =
            List.of("clang++", "-x", "c++", "-std=c++11", "-Wold-style-cast", "-Wreserved-identifier");

    private static final List<String> SHARED = List.of(
            "-Wall",
            "-Wextra",
            "-Wpedantic",
            "-Wconversion",
            "-Wshadow",
            "-Wcast-qual",
            "-Werror",
            "-I" + ROOT.resolve("clients/c/include"));

    private CCompilers() {}

    public static Product start(List<String> compiler, List<String> flags, List<String> files) throws IOException {
        return new Product(
                NATIVE,
                Stream.of(compiler, SHARED, flags, files).flatMap(List::stream).toList());
    }
}
