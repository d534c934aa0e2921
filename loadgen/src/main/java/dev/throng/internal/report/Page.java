package dev.throng.internal.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.throng.internal.io.SetupException;
import dev.throng.internal.report.chart.Html;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What every page has. A page is one file, with no script and no request. */
final class Page {
    private Page() {}

    static Html begin(String title, String badge, boolean good) {
        Html html = Html.page(title + " - Throng", styleSheet()).open("h1").text(title);
        if (!badge.isEmpty()) {
            html.element("span", badge, "class", good ? "badge" : "badge bad");
        }
        return html.close();
    }

    static void notices(Html html, List<Notice> notices) {
        for (Notice notice : notices) {
            html.open("p", "class", notice.grave() ? "notice bad" : "notice");
            html.element("b", notice.title() + ": ").text(notice.text()).close();
        }
    }

    static void note(Html html, String text) {
        html.element("p", text, "class", "note");
    }

    static void facts(Html html, Map<String, String> facts) {
        html.open("dl");
        facts.forEach((name, value) ->
                html.open("div").element("dt", name).element("dd", value).close());
        html.close();
    }

    static void origin(Html html, Origin origin) {
        html.element("pre", origin.command());
        facts(html, described(origin));
    }

    static Map<String, String> described(Origin origin) {
        Map<String, String> facts = new LinkedHashMap<>();
        facts.put("host", origin.host());
        facts.put("CPU", origin.cpu());
        facts.put("cores", Integer.toString(origin.cores()));
        facts.put("OS", origin.os());
        facts.put("Java", origin.javaVersion());
        facts.put("Throng", origin.throngVersion());
        facts.put("started", origin.start().truncatedTo(ChronoUnit.SECONDS).toString());
        return facts;
    }

    /** A folder's page must describe that folder's results, so a page about others may not take its place. */
    static void requireNoResults(Path folder) {
        if (Files.exists(folder.resolve(RunFiles.SUMMARY))) {
            throw new SetupException(folder + " has results and a page of its own; give --out another folder");
        }
    }

    static void write(Path folder, Html html) {
        RunFiles.create(folder);
        RunFiles.write(folder.resolve(RunFiles.PAGE), html.finish());
    }

    private static String styleSheet() {
        try (InputStream resource = requireNonNull(Page.class.getResourceAsStream("report.css"))) {
            return new String(resource.readAllBytes(), UTF_8);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
