package org.joffload.plugin.host.arithmetic;

import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.joffload.plugin.host.text.HostText;

/**
 * A source in which each of the user's tokens has a line to itself, so that a compiler's messages name tokens. The user's
 * lines would not do: one may come many times, and g++ stops counting columns in a long one.
 */
final class TokenLines {
    private final StringBuilder text = new StringBuilder();
    private final NavigableMap<Integer, Integer> tokenByLine = new TreeMap<>();
    private int line = 1;

    void add(String code) {
        text.append(code);
        line += (int) code.chars().filter(c -> c == '\n').count();
    }

    void addToken(int token, String code) {
        add("\n");
        tokenByLine.put(line, token);
        add(code);
    }

    /** Undoes the line markers so far. */
    void returnToOwnLines() {
        add("\n# " + (line + 2) + " \"" + HostText.FILE + "\"");
    }

    Optional<Integer> tokenOn(String lineNumber) {
        return Optional.ofNullable(tokenByLine.floorEntry(Integer.valueOf(lineNumber)))
                .map(Map.Entry::getValue);
    }

    String text() {
        return text + "\n";
    }
}
