package org.joffload.loader.headers;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Tells what the macro of an {@code #include} may come to when conditions cannot be evaluated: any definition of each
 * macro, anywhere in the texts, may be the one that holds.
 */
final class PossibleExpansions {
    private record Definition(Optional<List<String>> parameters, String body) {}

    private static final int MAX_STEPS = 1_000;
    private static final int MAX_LENGTH = 4_096;
    private static final Pattern DEFINITION =
            Pattern.compile("(?m)^[ \\t]*#[ \\t]*define[ \\t]+(\\w+)(?:\\(([^)\\n]*)\\))?(.*)");
    private static final Pattern TOKEN = Pattern.compile("\"[^\"]*\"|#*\\w+|##|.");
    private static final Pattern LITERAL_OR_COMMENT = Pattern.compile("(\"[^\"]*\")|//.*|/\\*.*?(\\*/|$)");

    private final List<String> texts;
    private final Map<String, Set<Definition>> definitions = new HashMap<>();
    private final Deque<Map<String, Definition>> choices = new ArrayDeque<>();
    private int steps;

    PossibleExpansions(List<String> texts) {
        this.texts = texts;
    }

    /** Returns nothing if there are too many. */
    Set<String> of(String use) {
        if (definitions.isEmpty()) {
            texts.forEach(text ->
                    DEFINITION.matcher(text.replace("\\\n", "")).results().forEach(this::define));
        }
        Set<String> expansions = new TreeSet<>();
        steps = 0;
        choices.add(new HashMap<>());
        while (!choices.isEmpty()) {
            expansions.add(expand(use, choices.remove(), Set.of()).strip());
        }
        return steps > MAX_STEPS ? Set.of() : expansions;
    }

    private void define(MatchResult line) {
        Optional<List<String>> parameters = Optional.ofNullable(line.group(2))
                .map(list -> List.of(list.strip().split("\\s*,\\s*", -1)));
        String body = LITERAL_OR_COMMENT.matcher(line.group(3)).replaceAll("$1").strip();
        definitions
                .computeIfAbsent(line.group(1), _ -> new LinkedHashSet<>())
                .add(new Definition(parameters, body.replaceAll("#\\s+", "#").replaceAll("\\s+##", "##")));
    }

    private String expand(String text, Map<String, Definition> chosen, Set<String> hidden) {
        steps += text.length() > MAX_LENGTH ? MAX_STEPS + 1 : 0;
        Deque<String> tokens = new ArrayDeque<>(tokensOf(text));
        StringBuilder result = new StringBuilder();
        while (!tokens.isEmpty() && steps <= MAX_STEPS) {
            String token = tokens.remove();
            Optional<Definition> macro = hidden.contains(token) ? Optional.empty() : choose(token, chosen);
            boolean isCalled = String.join("", tokens).stripLeading().startsWith("(");
            if (macro.isEmpty() || (macro.get().parameters().isPresent() && !isCalled)) {
                result.append(token);
                continue;
            }
            steps++;
            List<String> arguments = macro.get().parameters().isPresent() ? takeArguments(tokens) : List.of();
            Set<String> inside = new HashSet<>(hidden);
            inside.add(token);
            result.append(expand(substitute(macro.get(), arguments, chosen, hidden), chosen, inside));
        }
        return result.toString();
    }

    /** Takes a macro's first definition, and leaves each other one for a later round. */
    private Optional<Definition> choose(String name, Map<String, Definition> chosen) {
        if (!chosen.containsKey(name)) {
            Map<String, Definition> before = Map.copyOf(chosen);
            for (Definition definition : definitions.getOrDefault(name, Set.of())) {
                if (chosen.putIfAbsent(name, definition) != null) {
                    choices.add(new HashMap<>(before));
                    choices.getLast().put(name, definition);
                }
            }
        }
        return Optional.ofNullable(chosen.get(name));
    }

    private String substitute(
            Definition macro, List<String> arguments, Map<String, Definition> chosen, Set<String> hidden) {
        List<String> tokens = tokensOf(macro.body());
        StringBuilder result = new StringBuilder();
        for (int i = 0; i < tokens.size(); i++) {
            String token = tokens.get(i);
            String name = token.replaceFirst("^#+", "");
            int parameter = macro.parameters().orElse(List.of()).indexOf(name.equals("__VA_ARGS__") ? "..." : name);
            boolean isPasted = token.startsWith("##")
                    || (i + 1 < tokens.size() && tokens.get(i + 1).startsWith("##"));
            if (parameter < 0 || parameter >= arguments.size()) {
                result.append(name);
            } else if (token.equals("#" + name)) {
                result.append('"').append(arguments.get(parameter)).append('"');
            } else {
                result.append(isPasted ? arguments.get(parameter) : expand(arguments.get(parameter), chosen, hidden));
            }
        }
        return result.toString();
    }

    private static List<String> takeArguments(Deque<String> tokens) {
        List<String> arguments = new ArrayList<>();
        StringBuilder argument = new StringBuilder();
        int depth = 0;
        while (!tokens.isEmpty() && (depth > 0 || arguments.isEmpty())) {
            String token = tokens.remove();
            if (depth == 1 && (token.equals(",") || token.equals(")"))) {
                arguments.add(argument.toString().strip());
                argument.setLength(0);
            } else if (depth > 0) {
                argument.append(token);
            }
            depth += token.equals("(") ? 1 : token.equals(")") ? -1 : 0;
        }
        return arguments;
    }

    private static List<String> tokensOf(String text) {
        return TOKEN.matcher(text).results().map(MatchResult::group).toList();
    }
}
