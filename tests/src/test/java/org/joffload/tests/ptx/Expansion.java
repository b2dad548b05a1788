package org.joffload.tests.ptx;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes one random text by the rules of a {@link Grammar}, and of twists that add alternatives to them. */
final class Expansion {
    private static final Pattern NEW_NAME = Pattern.compile("@(\\w+)");
    private static final Pattern PIECE = Pattern.compile(
            "\\$\\{(?<extended>\\w+): (?<addition>(?:[^{}]|\\{[^{}]*})*)}|\\$(?<rule>\\w+)|[{}]|[^${}]+");
    private static final int DEEPEST_RECURSION = 2;
    // Few as they are, these must not be lost among the grammar's own alternatives.
    private static final double SHARE_OF_TWISTS = 0.4;
    private static final double SHARE_OF_ADDITIONS = 0.3;

    private record Addition(String rule, String text) {}

    private final Grammar grammar;
    private final List<Grammar> twists;
    private final SplittableRandom random;
    private final Deque<List<Addition>> scopes = new ArrayDeque<>();
    private final Deque<String> openRules = new ArrayDeque<>();
    private final StringBuilder text = new StringBuilder();
    private final Set<String> taken = new HashSet<>();
    private int names;

    Expansion(String start, Grammar grammar, List<Grammar> twists, SplittableRandom random) {
        this.grammar = grammar;
        this.twists = twists;
        this.random = random;
        scopes.push(new ArrayList<>());
        write(start);
    }

    String text() {
        return text.toString();
    }

    boolean uses(Grammar twist) {
        return twist.rules().values().stream().flatMap(List::stream).anyMatch(taken::contains);
    }

    private void write(String alternative) {
        Matcher piece = PIECE.matcher(withNewNames(alternative));
        while (piece.find()) {
            if (piece.group("extended") != null) {
                scopes.getFirst().add(new Addition(piece.group("extended"), piece.group("addition")));
            } else if (piece.group("rule") != null) {
                expand(piece.group("rule"));
            } else {
                append(piece.group());
            }
        }
    }

    private String withNewNames(String alternative) {
        Map<String, String> chosen = new HashMap<>();
        return NEW_NAME.matcher(alternative)
                .replaceAll(name -> chosen.computeIfAbsent(name.group(1), stem -> stem + ++names));
    }

    private void expand(String rule) {
        List<String> choices = choicesFor(rule);
        if (choices.isEmpty()) {
            throw new IllegalArgumentException("there is no rule " + rule + " in " + openRules.reversed());
        }
        String alternative = choices.get(random.nextInt(choices.size()));
        taken.add(alternative);
        openRules.push(rule);
        write(alternative);
        openRules.pop();
    }

    private List<String> choicesFor(String rule) {
        List<String> own = grammar.alternatives(rule);
        if (Collections.frequency(openRules, rule) >= DEEPEST_RECURSION) {
            return List.of(own.getFirst());
        }
        List<String> twisted = twists.stream()
                .flatMap(twist -> twist.alternatives(rule).stream())
                .toList();
        if (!twisted.isEmpty() && (own.isEmpty() || random.nextDouble() < SHARE_OF_TWISTS)) {
            return twisted;
        }
        List<String> added = scopes.stream()
                .flatMap(List::stream)
                .filter(addition -> addition.rule().equals(rule))
                .map(Addition::text)
                .toList();
        return !added.isEmpty() && (own.isEmpty() || random.nextDouble() < SHARE_OF_ADDITIONS) ? added : own;
    }

    private void append(String code) {
        if (code.equals("{")) {
            scopes.push(new ArrayList<>());
        } else if (code.equals("}")) {
            scopes.pop();
        }
        text.append(code);
    }
}
