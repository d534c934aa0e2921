package dev.throng.internal.cli.command;

import dev.throng.game.GameProvider;
import dev.throng.internal.base.SetupException;
import dev.throng.internal.cli.settings.PathParser;
import dev.throng.internal.server.GameLoader;
import java.io.File;
import java.io.IOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that add a studio's own games and bots. */
public final class ClassPathOption {
    @Option(
            names = "--game-jar",
            paramLabel = "FILE",
            description = "A jar with a game or bots of your own. Repeat it for each jar that it needs.")
    private List<Path> jars = new ArrayList<>();

    @Option(
            names = "--class-path",
            paramLabel = "PATH",
            description = "Jars and folders with games or bots of your own, separated as for java.")
    private @Nullable String path;

    /** Lets {@link ServiceLoader} find the named jars and folders, on this thread and on those that it starts. */
    public void install() {
        Stream<String> entries = Stream.ofNullable(path).flatMap(Pattern.compile(File.pathSeparator)::splitAsStream);
        URL[] urls = Stream.concat(
                        jars.stream().map(ClassPathOption::urlOfJar),
                        entries.map(entry -> urlOf(
                                "--class-path",
                                PathParser.parse("--class-path", entry).toString())))
                .toArray(URL[]::new);
        if (urls.length > 0) {
            Thread.currentThread()
                    .setContextClassLoader(new URLClassLoader(urls, ClassPathOption.class.getClassLoader()));
        }
    }

    public boolean isEmpty() {
        return jars.isEmpty() && path == null;
    }

    /** The name of the one game that is not built in. */
    public String onlyGame() {
        List<String> names = GameLoader.namesBeyond(ClassPathOption.class.getClassLoader());
        if (names.size() == 1) {
            return names.getFirst();
        }
        throw new SetupException(
                names.isEmpty() && !jars.isEmpty()
                        ? "--game-jar lists no game in META-INF/services/" + GameProvider.class.getName()
                        : "choose --game from " + GameLoader.namesBeyond(null));
    }

    private static URL urlOfJar(Path jar) {
        URL url = urlOf("--game-jar", jar.toString());
        try {
            new ZipFile(jar.toFile()).close();
            return url;
        } catch (IOException failure) {
            throw new SetupException("--game-jar names '" + jar + "', which is not a jar", failure);
        }
    }

    private static URL urlOf(String flag, String entry) {
        var file = new File(entry);
        if (!file.exists()) {
            throw new SetupException(flag + " names '" + entry + "', which does not exist");
        }
        try {
            return file.toURI().toURL();
        } catch (MalformedURLException impossible) {
            throw new IllegalStateException("every file has a URL", impossible);
        }
    }
}
