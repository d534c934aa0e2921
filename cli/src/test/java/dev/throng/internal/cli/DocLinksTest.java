package dev.throng.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.commonmark.ext.heading.anchor.IdGenerator;
import org.commonmark.node.AbstractVisitor;
import org.commonmark.node.Heading;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.text.TextContentRenderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The relative links, images and anchors of the manual lead somewhere, and its index lists every page. */
class DocLinksTest {
    @Test
    void noLinkIsBroken() throws IOException {
        assertThat(new Manual(Product.ROOT).brokenLinks()).isEmpty();
    }

    @Test
    void theIndexListsEveryPage() throws IOException {
        assertThat(new Manual(Product.ROOT).unlistedPages()).isEmpty();
    }

    @Test
    void eachKindOfFaultIsFound(@TempDir Path root) throws IOException {
        Files.createDirectories(root.resolve("docs/game"));
        Files.writeString(root.resolve("README.md"), "![picture](docs/gone.png) [site](https://example.com/a#b)");
        Files.writeString(root.resolve("CHANGELOG.md"), "# Changes\n[good](#changes) [bad](#gone) `[code](gone.md)`");
        Files.writeString(root.resolve("docs/README.md"), "[first](game/a.md#the-apijson) [second](game/a.md#b-1)");
        Files.writeString(root.resolve("docs/game/a.md"), "# The `api.json`\n# B\n# B\n[up](../gone.md) [top](..)");
        Files.writeString(root.resolve("docs/game/b.md"), "| Page |\n|---|\n| [a](a.md#b-2) |");

        var manual = new Manual(root);

        assertThat(manual.brokenLinks())
                .containsExactlyInAnyOrder(
                        "README.md: docs/gone.png",
                        "CHANGELOG.md: #gone",
                        "docs/game/a.md: ../gone.md",
                        "docs/game/b.md: a.md#b-2");
        assertThat(manual.unlistedPages()).containsExactly(root.resolve("docs/game/b.md"));
    }

    /** README.md, CHANGELOG.md and the pages under docs/. */
    private static final class Manual {
        private final Path root;
        private final Path docs;
        private final Map<Path, Page> pages = new HashMap<>();

        Manual(Path checkout) throws IOException {
            root = checkout.toAbsolutePath().normalize();
            docs = root.resolve("docs");
            var files = new ArrayList<>(List.of(root.resolve("README.md"), root.resolve("CHANGELOG.md")));
            try (Stream<Path> tree = Files.walk(docs)) {
                tree.filter(file -> file.toString().endsWith(".md")).forEach(files::add);
            }
            for (Path file : files) {
                pages.put(file, Page.read(file));
            }
        }

        List<String> brokenLinks() throws IOException {
            var broken = new ArrayList<String>();
            for (Page page : pages.values()) {
                for (String link : page.relativeLinks) {
                    if (!leadsSomewhere(page, link)) {
                        broken.add(root.relativize(page.file).toString().replace('\\', '/') + ": " + link);
                    }
                }
            }
            return broken;
        }

        Set<Path> unlistedPages() throws IOException {
            Page index = Page.read(docs.resolve("README.md"));
            var unlisted = new HashSet<>(pages.keySet());
            unlisted.removeIf(file -> !file.startsWith(docs) || file.equals(index.file));
            index.relativeLinks.forEach(link -> unlisted.remove(index.target(link)));
            return unlisted;
        }

        private boolean leadsSomewhere(Page from, String link) throws IOException {
            Path target = from.target(link);
            int hash = link.indexOf('#');
            if (hash < 0 || !Files.isRegularFile(target)) {
                return Files.exists(target);
            }
            Page page = pages.get(target);
            return (page != null ? page : Page.read(target)).anchors.contains(link.substring(hash + 1));
        }
    }

    /** The links of one Markdown file, and the anchors that GitHub gives its headings. */
    private static final class Page extends AbstractVisitor {
        private static final Parser PARSER = Parser.builder().build();
        private static final TextContentRenderer PLAIN_TEXT =
                TextContentRenderer.builder().build();

        private final Path file;
        private final List<String> relativeLinks = new ArrayList<>();
        private final Set<String> anchors = new HashSet<>();
        private final IdGenerator anchorNames = IdGenerator.builder().build();

        private Page(Path file) {
            this.file = file;
        }

        static Page read(Path file) throws IOException {
            var page = new Page(file);
            PARSER.parse(Files.readString(file)).accept(page);
            return page;
        }

        Path target(String link) {
            String path = link.split("#", 2)[0];
            return path.isEmpty() ? file : file.resolveSibling(path).normalize();
        }

        @Override
        public void visit(Heading heading) {
            // The renderer puts code in quotes, which an anchor leaves out like any other punctuation.
            anchors.add(anchorNames.generateId(PLAIN_TEXT.render(heading).strip()));
            visitChildren(heading);
        }

        @Override
        public void visit(Link link) {
            addIfRelative(link.getDestination());
            visitChildren(link);
        }

        @Override
        public void visit(Image image) {
            addIfRelative(image.getDestination());
        }

        private void addIfRelative(String destination) {
            if (!destination.matches("[a-z]+:.*")) {
                relativeLinks.add(destination);
            }
        }
    }
}
