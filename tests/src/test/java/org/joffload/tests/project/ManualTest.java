package org.joffload.tests.project;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.joffload.tests.support.Checkout;
import org.joffload.tests.support.Child;
import org.joffload.tests.support.Example;
import org.joffload.tests.support.Javac;
import org.joffload.tests.support.Target;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The manual's examples and links. An example that needs more than JOffload is quoted from a file that is tested. */
final class ManualTest {
    private static final Pattern LINK = Pattern.compile("]\\((?!\\w+://)(?<page>[^)#\\s]*)(?:#(?<anchor>[^)]+))?\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)$");

    static List<Path> pages() {
        return Stream.concat(
                        Stream.of(Checkout.ROOT.resolve("README.md")),
                        Checkout.filesUnder(Checkout.ROOT.resolve("docs"), ".md").stream())
                .toList();
    }

    static List<Named<Example>> examples() {
        List<Named<Example>> examples = new ArrayList<>();
        for (Path page : pages()) {
            int number = 0;
            for (Example example : Example.on(page)) {
                examples.add(Named.of(page.getFileName() + ", example " + ++number, example));
            }
        }
        return examples;
    }

    @ParameterizedTest
    @MethodSource("examples")
    void anExampleWorks(Example example, @TempDir Path folder) throws Exception {
        if (example.quotedFrom().isPresent()) {
            assertThat(stripped(Checkout.read(
                            Checkout.ROOT.resolve(example.quotedFrom().get()))))
                    .containsSubsequence(stripped(example.source()));
            return;
        }
        Javac.compile(folder, "App", example.source());
        ProcessBuilder java = Child.java(folder, Target.GCC.environment(), "App");
        java.environment().remove("OFFLOAD_DEVICE");
        java.command()
                .replaceAll(word ->
                        word.equals(System.getProperty("java.class.path")) ? word + File.pathSeparator + folder : word);

        assertThat(Child.run(java).succeeded().out()).isEqualTo(example.output());
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyLinkLeadsSomewhere(Path page) {
        assertThat(LINK.matcher(Checkout.read(page)).results()).allSatisfy(link -> {
            Path target = link.group("page").isEmpty() ? page : page.resolveSibling(link.group("page"));
            assertThat(target).exists();
            if (link.group("anchor") != null) {
                assertThat(anchorsOf(target)).as(link.group()).contains(link.group("anchor"));
            }
        });
    }

    @Test
    void theReadmeListsEveryPage() {
        String readme = Checkout.read(pages().getFirst());

        assertThat(pages().stream().skip(1))
                .allSatisfy(page -> assertThat(readme).contains("| [", "](docs/" + page.getFileName() + ") |"));
    }

    private static List<String> anchorsOf(Path page) {
        return HEADING.matcher(Checkout.read(page))
                .results()
                .map(heading -> heading.group(1)
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    private static List<String> stripped(String code) {
        return code.lines().map(String::strip).filter(line -> !line.isEmpty()).toList();
    }
}
