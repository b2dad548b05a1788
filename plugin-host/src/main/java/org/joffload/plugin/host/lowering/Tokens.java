package org.joffload.plugin.host.lowering;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.joffload.plugin.host.lowering.Lexer.Token;

/** The user's part of a preprocessed source, with its brackets paired and with replacements for some tokens. */
final class Tokens {
    private static final Map<String, String> CLOSERS = Map.of("(", ")", "[", "]", "{", "}");

    private static final Pattern LINE_MARKER = Pattern.compile("# (\\d+) (\".*\")[ \\d]*\n", Pattern.UNIX_LINES);

    private final String source;
    private final List<Token> tokens;
    private final int[] partners;
    private final boolean balanced;
    private final Map<Integer, String> replacements = new HashMap<>();

    Tokens(String source, int start) {
        this.source = source;
        tokens = Lexer.tokenise(source, start);
        partners = IntStream.range(0, tokens.size()).toArray();
        balanced = pairBrackets();
    }

    Range all() {
        return new Range(0, tokens.size());
    }

    boolean isBalanced() {
        return balanced;
    }

    /** Returns a token as it was written, or nothing beyond either end. */
    String at(int index) {
        return index >= 0 && index < tokens.size() ? tokens.get(index).text() : "";
    }

    boolean is(int index, String text) {
        return at(index).equals(text);
    }

    /** Returns whether the token is an identifier or a keyword. */
    boolean isWord(int index) {
        String text = at(index);
        return !text.isEmpty() && Lexer.startsName(text.charAt(0)) && !text.endsWith("\"") && !text.endsWith("'");
    }

    boolean isName(int index) {
        return isWord(index) && !Keywords.isKeyword(at(index));
    }

    boolean isMember(int index) {
        return is(index - 1, ".") || is(index - 1, "->") || is(index - 1, "::");
    }

    boolean isNumber(int index) {
        return at(index).matches("\\.?\\d.*");
    }

    boolean inSystemHeader(int index) {
        return tokens.get(index).inSystemHeader();
    }

    /** Returns the other bracket of a pair. Any other token is its own partner. */
    int partner(int index) {
        return index >= 0 && index < partners.length ? partners[index] : index;
    }

    /** Returns the index after a token, or after the whole group that it opens. */
    int after(int index) {
        return Math.max(index, partner(index)) + 1;
    }

    Range inside(int opener) {
        return new Range(opener + 1, partner(opener));
    }

    /** Returns the index after the template arguments that start here, or the limit if they do not end before it. */
    int afterAngles(int opener, int limit) {
        int depth = 0;
        for (int i = opener; i < limit && !is(i, ";") && !is(i, "{"); i = after(i)) {
            depth += is(i, "<") ? 1 : is(i, ">") ? -1 : is(i, ">>") ? -2 : 0;
            if (depth <= 0) {
                return i + 1;
            }
        }
        return limit;
    }

    /** Returns the first such token outside brackets, or the range's end. */
    int find(Range range, String text) {
        int i = range.from();
        while (i < range.to() && !is(i, text)) {
            i = after(i);
        }
        return Math.min(i, range.to());
    }

    /** Splits at separators outside brackets. */
    List<Range> split(Range range, String separator) {
        List<Range> parts = new ArrayList<>();
        for (int from = Math.min(range.from(), range.to());
                from <= range.to();
                from = parts.getLast().to() + 1) {
            parts.add(new Range(from, find(new Range(from, range.to()), separator)));
        }
        return parts;
    }

    /** Splits at the commas that are not between template arguments. */
    List<Range> splitParameters(Range range) {
        List<Range> parts = new ArrayList<>();
        int from = range.from();
        for (int i = from; i < range.to(); i = is(i, "<") ? afterAngles(i, range.to()) : after(i)) {
            if (is(i, ",")) {
                parts.add(new Range(from, i));
                from = i + 1;
            }
        }
        parts.add(new Range(from, range.to()));
        return parts;
    }

    boolean mentions(Range range, String text) {
        return range.indexes().anyMatch(i -> is(i, text));
    }

    boolean mentionsAny(Range range, Set<String> texts) {
        return range.indexes().anyMatch(i -> texts.contains(at(i)));
    }

    void replace(int index, String text) {
        replacements.put(index, text);
    }

    /** Returns a range as code, with the replacements. */
    String code(Range range) {
        return range.indexes()
                .mapToObj(i -> replacements.getOrDefault(i, at(i)))
                .collect(joining(" "));
    }

    /** Returns a range as the user spaced it, for messages. */
    String spelling(Range range) {
        StringBuilder text = new StringBuilder();
        for (int i = range.from(); i < range.to(); i++) {
            boolean spaced = i > range.from() && tokens.get(i).offset() > endOf(i - 1);
            text.append(spaced ? " " : "").append(at(i));
        }
        return new String(text.toString().getBytes(ISO_8859_1), UTF_8);
    }

    /** Returns the whole source with the replacements, and with code added after some tokens.  */
    String rewrite(Map<Integer, String> additions) {
        StringBuilder out = new StringBuilder();
        int copied = 0;
        for (int i = 0; i < tokens.size(); i++) {
            if (replacements.containsKey(i) || additions.containsKey(i)) {
                out.append(source, copied, tokens.get(i).offset());
                out.append(replacements.getOrDefault(i, at(i))).append(additions.getOrDefault(i, ""));
                copied = endOf(i);
            }
        }
        return out.append(source, copied, source.length()).toString();
    }

    /** Returns a line marker that puts what follows it back on a token's line. */
    String lineMarker(int index) {
        int offset = tokens.get(index).offset();
        Matcher marker = LINE_MARKER.matcher(source).region(source.lastIndexOf("\n# ", offset) + 1, offset);
        boolean found = marker.lookingAt();
        long linesSince = source.substring(found ? marker.end() : 0, offset)
                .chars()
                .filter(c -> c == '\n')
                .count();
        return found
                ? "\n# " + (Long.parseLong(marker.group(1)) + linesSince) + " " + marker.group(2) + "\n"
                : "\n# " + (1 + linesSince) + "\n";
    }

    private int endOf(int index) {
        return tokens.get(index).end();
    }

    private boolean pairBrackets() {
        Deque<Integer> open = new ArrayDeque<>();
        for (int i = 0; i < tokens.size(); i++) {
            if (CLOSERS.containsKey(at(i))) {
                open.push(i);
            } else if (CLOSERS.containsValue(at(i))) {
                if (open.isEmpty() || !at(i).equals(CLOSERS.get(at(open.getFirst())))) {
                    return false;
                }
                partners[i] = open.pop();
                partners[partners[i]] = i;
            }
        }
        return open.isEmpty();
    }
}
