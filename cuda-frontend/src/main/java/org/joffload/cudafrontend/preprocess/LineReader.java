package org.joffload.cudafrontend.preprocess;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.joffload.cudafrontend.tokens.Lexer;

/** Splits one file into logical lines of tokens, without comments and with continued lines joined. */
final class LineReader {
    private static final Pattern CONTINUATION = Pattern.compile("\\\\[ \\t]*\n");
    private static final Pattern RAW_STRING = Pattern.compile("(?:L|u8?|U)?R\"");

    private final String original;
    private final String joined;
    // From an offset in the joined text on, how much has been cut out before it.
    private final TreeMap<Integer, Integer> cut = new TreeMap<>(Map.of(0, 0));
    private String file;
    private int position;
    private int line = 1;
    private int lineStart;
    private int counted;

    LineReader(String file, String text) {
        this.file = file;
        original = text;
        Matcher continuations = CONTINUATION.matcher(text);
        int total = 0;
        while (continuations.find()) {
            total += continuations.end() - continuations.start();
            cut.put(continuations.end() - total, total);
        }
        joined = continuations.replaceAll("");
    }

    static List<Token> tokensOf(String text) {
        return new LineReader("<built in>", text).nextLine();
    }

    /** Carries out {@code #line}. */
    void renumber(int nextLine, Optional<String> name) {
        countLinesTo(position);
        line = nextLine;
        file = name.orElse(file);
    }

    /** Returns the next line that has tokens, or none at the end. */
    List<Token> nextLine() {
        List<Token> tokens = new ArrayList<>();
        boolean spaced = true;
        while (position < joined.length()) {
            int start = position;
            if (joined.charAt(start) == '\n' && !tokens.isEmpty()) {
                position++;
                break;
            } else if (skipSpaceOrComment()) {
                spaced = true;
            } else {
                position = Lexer.endOfToken(joined, start);
                tokens.add(new Token(textFrom(start), placeOf(start), spaced, Set.of()));
                spaced = false;
            }
        }
        return tokens;
    }

    private boolean skipSpaceOrComment() {
        if (joined.startsWith("//", position)) {
            int end = joined.indexOf('\n', position);
            position = end < 0 ? joined.length() : end;
        } else if (joined.startsWith("/*", position)) {
            int end = joined.indexOf("*/", position + 2);
            if (end < 0) {
                throw new SourceError(new Token("/*", placeOf(position), true, Set.of()), "this comment never ends");
            }
            position = end + 2;
        } else if (Lexer.isSpace(joined.charAt(position))) {
            position++;
        } else {
            return false;
        }
        return true;
    }

    /** In a raw string, a backslash at the end of a line is just that. */
    private String textFrom(int start) {
        String text = joined.substring(start, position);
        return text.endsWith("\"") && RAW_STRING.matcher(text).lookingAt()
                ? original.substring(inOriginal(start), inOriginal(position - 1) + 1)
                : text;
    }

    private Token.Place placeOf(int offset) {
        countLinesTo(offset);
        return new Token.Place(file, line, counted - lineStart + 1);
    }

    private void countLinesTo(int offset) {
        for (int end = inOriginal(offset); counted < end; counted++) {
            if (original.charAt(counted) == '\n') {
                line++;
                lineStart = counted + 1;
            }
        }
    }

    private int inOriginal(int offset) {
        return offset + requireNonNull(cut.floorEntry(offset)).getValue();
    }
}
