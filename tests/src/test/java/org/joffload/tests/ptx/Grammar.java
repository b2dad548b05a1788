package org.joffload.tests.ptx;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Rules for random code, from a file in the resource folder {@code random}.
 *
 * <p>A rule is a line with its name and a colon, and then its alternatives. Each starts with {@code |}, after a weight if
 * that is not 1. The first one must not lead back to the rule. A line that starts with {@code ==} begins another grammar,
 * and one that starts with {@code #} is a comment. In an alternative:
 *
 * <ul>
 *   <li>{@code $rule} stands for one of that rule's alternatives;
 *   <li>{@code @name} is a new identifier, the same one throughout the alternative;
 *   <li><code>${rule: text}</code> gives the rule another alternative, until the braces around it close.
 * </ul>
 *
 * @param rules the alternatives by the rule's name, each as often as its weight says
 */
public record Grammar(Map<String, List<String>> rules) {
    private static final Pattern RULE = Pattern.compile("(?m)^(\\w+):\\n((?: .*\\n)+)");
    private static final Pattern ALTERNATIVE = Pattern.compile("(?m)^ +(\\d*)\\|(.*\\n(?: {6}.*\\n)*)");

    public static List<Grammar> readAll(String file) {
        try (InputStream in = Grammar.class.getResourceAsStream("random/" + file)) {
            return Stream.of(new String(in.readAllBytes(), UTF_8).split("(?m)^==.*", -1))
                    .map(Grammar::parse)
                    .filter(grammar -> !grammar.rules.isEmpty())
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public List<String> alternatives(String rule) {
        return rules.getOrDefault(rule, List.of());
    }

    /** Returns a grammar with the alternatives of both, and this one's first. */
    public Grammar and(Grammar other) {
        Map<String, List<String>> both = new HashMap<>(rules);
        other.rules.forEach((rule, added) -> both.put(
                rule, Stream.concat(alternatives(rule).stream(), added.stream()).toList()));
        return new Grammar(both);
    }

    /** Returns the text with each rule in it replaced at random. */
    public String expand(String text, SplittableRandom random) {
        return new Expansion(text, this, List.of(), random).text();
    }

    private static Grammar parse(String text) {
        Map<String, List<String>> rules = new HashMap<>();
        RULE.matcher(text).results().forEach(rule -> rules.put(rule.group(1), parseAlternatives(rule.group(2))));
        return new Grammar(rules);
    }

    private static List<String> parseAlternatives(String text) {
        List<String> alternatives = new ArrayList<>();
        Matcher found = ALTERNATIVE.matcher(text);
        while (found.find()) {
            int weight = found.group(1).isEmpty() ? 1 : Integer.parseInt(found.group(1));
            alternatives.addAll(Collections.nCopies(weight, found.group(2).strip()));
        }
        return alternatives;
    }
}
