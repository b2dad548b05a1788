package org.joffload.plugin.opencl;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.joffload.spi.Source;

/** Puts the user's file names and lines into the log of a compiler that ignores {@code #line}, as Oclgrind's does. */
final class BuildLog {
    // What drivers call a source that came as a string.
    private static final Set<String> UNNAMED = Set.of("input.cl", "<kernel>", "<source>", "<stdin>");
    private static final Pattern LOCATION = Pattern.compile("(?:[^\\s:]*/)?([^\\s:/]+):(\\d{1,9})(?=:)");
    private static final Pattern LINE_DIRECTIVE = Pattern.compile("#line 1 \"(.*)\"");

    private BuildLog() {}

    static String withUsersLines(String log, Source source) {
        return LOCATION.matcher(log).replaceAll(location -> {
            String file = location.group(1);
            boolean isMain = UNNAMED.contains(file) && !source.name().endsWith(file);
            Optional<String> text = isMain
                    ? Optional.of(source.text())
                    : Optional.ofNullable(source.headers().get(file));
            return Matcher.quoteReplacement(text.flatMap(lines -> locate(lines, Integer.parseInt(location.group(2))))
                    .orElse(location.group()));
        });
    }

    private static Optional<String> locate(String text, int line) {
        List<String> before = text.lines().limit(Math.max(0, line - 1)).toList().reversed();
        for (int distance = 0; distance < before.size(); distance++) {
            Matcher directive = LINE_DIRECTIVE.matcher(before.get(distance));
            if (directive.matches()) {
                return Optional.of(directive.group(1).replaceAll("\\\\(.)", "$1") + ":" + (distance + 1));
            }
        }
        return Optional.empty();
    }
}
