package org.joffload.plugin.common.compile;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.Source;

/**
 * Finds how a kernel's parameters are written in source that has not been preprocessed. The text is only for messages,
 * so where there is doubt there is no answer.
 */
final class ParameterLists {
    private static final Pattern COMMENT_OR_LITERAL = Pattern.compile(
            "\\\\\n|//[^\n]*|/\\*.*?\\*/|\"(?:\\\\.|[^\"\\\\\n])*+\"|'(?:\\\\.|[^'\\\\\n])*+'", Pattern.DOTALL);
    private static final Pattern DEFINITION =
            Pattern.compile("\\b(?<name>\\w++)\\s*+\\((?<list>(?:[^(){};#]|\\([^(){};#]*+\\)){0,8000}+)\\)\\s*+\\{");

    private final Map<String, Set<String>> byName = new HashMap<>();

    ParameterLists(Source source) {
        Stream.concat(Stream.of(source.text()), source.headers().values().stream())
                .flatMap(text -> DEFINITION
                        .matcher(COMMENT_OR_LITERAL.matcher(text).replaceAll(" "))
                        .results())
                .forEach(match -> byName.computeIfAbsent(match.group("name"), _ -> new HashSet<>())
                        .add(match.group("list").strip().replaceAll("\\s+", " ")));
    }

    Optional<String> of(KernelInfo kernel) {
        String name = kernel.name().replaceFirst("<.*", "").replaceFirst(".*::", "");
        List<String> fitting = byName.getOrDefault(name, Set.of()).stream()
                .filter(list -> split(list).size() == kernel.parameters().size())
                .toList();
        return fitting.size() == 1 ? Optional.of(fitting.getFirst()) : Optional.empty();
    }

    /** Splits at the commas outside brackets. */
    static List<String> split(String list) {
        List<String> parts = new ArrayList<>();
        int depth = 0;
        int start = 0;
        for (int i = 0; i < list.length(); i++) {
            char c = list.charAt(i);
            depth += "(<[".indexOf(c) >= 0 ? 1 : ")>]".indexOf(c) >= 0 ? -1 : 0;
            if (c == ',' && depth == 0) {
                parts.add(list.substring(start, i).strip());
                start = i + 1;
            }
        }
        parts.add(list.substring(start).strip());
        return parts;
    }
}
