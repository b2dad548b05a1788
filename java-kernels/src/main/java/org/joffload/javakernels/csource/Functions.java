package org.joffload.javakernels.csource;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The C functions that give Java's operations their meaning. A source gets those that it calls. */
final class Functions {
    private static final Pattern NAME = Pattern.compile("\\bj_\\w+(?=[(>])");
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{(\\w+)}");
    private static final List<Map<String, String>> INTEGERS = List.of(
            Map.of("i", "i", "int", "int", "uint", "juint", "bits", "32"),
            Map.of("i", "l", "int", "jlong", "uint", "julong", "bits", "64"));
    private static final List<Map<String, String>> FLOATS = List.of(
            Map.of("f", "f", "float", "float", "raw", "int", "width", "32"),
            Map.of("f", "d", "float", "double", "raw", "jlong", "width", "64"));

    /** By name, with each before its callers. */
    private static final SequencedMap<String, String> DEFINITIONS = read();

    private Functions() {}

    static String calledBy(String code) {
        Set<String> needed = new HashSet<>(namesIn(code));
        Deque<String> definitions = new ArrayDeque<>();
        DEFINITIONS.reversed().forEach((name, definition) -> {
            if (needed.contains(name)) {
                needed.addAll(namesIn(definition));
                definitions.addFirst(definition);
            }
        });
        return String.join("", definitions);
    }

    private static List<String> namesIn(String code) {
        return NAME.matcher(code).results().map(MatchResult::group).toList();
    }

    private static SequencedMap<String, String> read() {
        SequencedMap<String, String> definitions = new LinkedHashMap<>();
        Flavour.resource("functions.inc")
                .lines()
                .filter(line -> !line.isBlank() && !line.startsWith("//"))
                .flatMap(line -> instances(line, "${i}", INTEGERS))
                .flatMap(line -> instances(line, "${f}", FLOATS))
                .forEach(line -> definitions.put(namesIn(line).getFirst(), "J_FUNCTION " + line + "\n"));
        return definitions;
    }

    private static Stream<String> instances(String line, String mark, List<Map<String, String>> types) {
        if (!line.contains(mark)) {
            return Stream.of(line);
        }
        return types.stream()
                .map(words -> PLACEHOLDER
                        .matcher(line)
                        .replaceAll(
                                found -> Matcher.quoteReplacement(words.getOrDefault(found.group(1), found.group()))));
    }
}
