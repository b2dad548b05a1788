package org.joffload.tests.support;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A block of Java in the manual. It is a compact source file, unless a comment names the file that it is quoted from.
 * Blocks of Kotlin and Scala count only if they are quoted.
 */
public record Example(String source, Optional<String> quotedFrom) {
    private static final Pattern BLOCK = Pattern.compile(
            "(?ms)(?:^<!-- file: (?<file>\\S+) -->\\s+)?^```(?:java|(?<=-->\\n```)(?:kotlin|scala))\\n(?<code>.*?)^```");
    private static final Pattern PRINTED = Pattern.compile("IO\\.println\\(.*\\); +// (.*)");

    public static List<Example> on(Path page) {
        return BLOCK.matcher(Checkout.read(page))
                .results()
                .map(block -> new Example(block.group("code"), Optional.ofNullable(block.group("file"))))
                .toList();
    }

    public static Example ofReadme() {
        return on(Checkout.ROOT.resolve("README.md")).getFirst();
    }

    /** Returns what the comments after its {@code IO.println} calls say that it prints. */
    public String output() {
        String output = PRINTED.matcher(source)
                .results()
                .map(line -> line.group(1) + "\n")
                .collect(joining());
        assertThat(output).as("the output that the example promises").isNotEmpty();
        return output;
    }

    /** Returns it as the class {@code app.App}, since a module has no unnamed package. */
    public String inPackage() {
        int body = source.indexOf('\n', source.lastIndexOf("import "));
        return "package app;\nimport module java.base;\n%s\npublic class App {%s}\n"
                .formatted(source.substring(0, body), source.substring(body));
    }
}
