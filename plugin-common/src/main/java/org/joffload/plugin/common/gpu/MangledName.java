package org.joffload.plugin.common.gpu;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the name in a C++ symbol: its namespaces and simple template arguments, without its parameters. */
public final class MangledName {
    private static final int MAX_DEPTH = 16;
    private static final Pattern LENGTH = Pattern.compile("[1-9]\\d{0,4}");
    private static final Pattern LITERAL = Pattern.compile("L([bahstijlmxy])(n?)(\\d{1,20})E");
    // Anonymous namespaces, and nvcc's home for what is static.
    private static final Pattern UNWRITTEN = Pattern.compile("_GLOBAL__N_.*|_INTERNAL_.*");
    private static final Map<Character, String> PRIMITIVES = Map.ofEntries(
            Map.entry('v', "void"),
            Map.entry('b', "bool"),
            Map.entry('c', "char"),
            Map.entry('a', "signed char"),
            Map.entry('h', "unsigned char"),
            Map.entry('s', "short"),
            Map.entry('t', "unsigned short"),
            Map.entry('i', "int"),
            Map.entry('j', "unsigned int"),
            Map.entry('l', "long"),
            Map.entry('m', "unsigned long"),
            Map.entry('x', "long long"),
            Map.entry('y', "unsigned long long"),
            Map.entry('f', "float"),
            Map.entry('d', "double"));

    private final String symbol;
    private int position = "_Z".length();
    private boolean understood = true;

    private MangledName(String symbol) {
        this.symbol = symbol;
    }

    /** Returns the symbol itself if it is not mangled, or uses more of the scheme than is known here. */
    public static String nameIn(String symbol) {
        if (!symbol.startsWith("_Z")) {
            return symbol;
        }
        MangledName reader = new MangledName(symbol);
        String name = reader.name(0);
        return reader.understood && !name.isEmpty() ? name : symbol;
    }

    private String name(int depth) {
        if (!accept('N')) {
            return component(depth);
        }
        List<String> components = new ArrayList<>();
        while (understood && !accept('E')) {
            components.add(component(depth));
        }
        return components.stream().filter(UNWRITTEN.asMatchPredicate().negate()).collect(joining("::"));
    }

    private String component(int depth) {
        var _ = accept('L');
        Optional<Integer> length = accept(LENGTH).map(digits -> Integer.valueOf(digits.group()));
        if (length.isEmpty() || position + length.get() > symbol.length()) {
            return giveUp();
        }
        position += length.get();
        String identifier = symbol.substring(position - length.get(), position);
        if (!accept('I')) {
            return identifier;
        }
        List<String> arguments = new ArrayList<>();
        while (understood && !accept('E')) {
            arguments.add(accept(LITERAL).map(MangledName::literal).orElseGet(() -> type(depth + 1)));
        }
        return identifier + "<" + String.join(", ", arguments) + ">";
    }

    private String type(int depth) {
        if (depth > MAX_DEPTH || position >= symbol.length()) {
            return giveUp();
        }
        if (accept('P')) {
            return type(depth + 1) + "*";
        }
        if (accept('K')) {
            return type(depth + 1) + " const";
        }
        String primitive = PRIMITIVES.get(symbol.charAt(position));
        if (primitive == null) {
            return name(depth);
        }
        position++;
        return primitive;
    }

    private static String literal(MatchResult literal) {
        if (literal.group(1).equals("b")) {
            return literal.group(3).equals("0") ? "false" : "true";
        }
        return (literal.group(2).isEmpty() ? "" : "-") + literal.group(3);
    }

    private boolean accept(char expected) {
        boolean found = position < symbol.length() && symbol.charAt(position) == expected;
        position += found ? 1 : 0;
        return found;
    }

    private Optional<MatchResult> accept(Pattern expected) {
        Matcher matcher = expected.matcher(symbol).region(position, symbol.length());
        if (!matcher.lookingAt()) {
            return Optional.empty();
        }
        position = matcher.end();
        return Optional.of(matcher);
    }

    private String giveUp() {
        understood = false;
        return "";
    }
}
