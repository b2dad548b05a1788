package org.joffload.plugin.cuda;

import java.util.function.Consumer;
import org.joffload.ImageException;

/** Splits PTX into its statements at the top level, without comments, strings, bodies and initial values. */
final class PtxOutline {
    /**
     * A declaration, with any directives that stand before it.
     *
     * @param text what comes before its body or its semicolon
     * @param hasBody whether braces follow
     */
    record Statement(String text, boolean hasBody) {}

    private static final int MAX_STATEMENTS = 1 << 18;
    private static final int MAX_STATEMENT_LENGTH = 4 << 20;

    private final String ptx;
    private int statements;
    private int position;

    PtxOutline(String ptx) {
        this.ptx = ptx;
    }

    /** Returns whether the first word is the one that PTX must start with. */
    boolean startsWithVersion() {
        while (position < ptx.length() && (skipComment() || Character.isWhitespace(ptx.charAt(position)))) {
            position += position < ptx.length() && Character.isWhitespace(ptx.charAt(position)) ? 1 : 0;
        }
        return ptx.startsWith(".version", position);
    }

    /** Hands over each statement that is not blank. */
    void forEach(Consumer<Statement> action) {
        StringBuilder text = new StringBuilder();
        int depth = 0;
        while (position < ptx.length()) {
            char c = skipComment() || skipString() || skipPragma() ? ' ' : ptx.charAt(position++);
            if (depth == 0 && (c == ';' || c == '{')) {
                handOver(text, c == '{', action);
            } else if (depth == 0 && c != '}') {
                append(text, c);
            }
            depth += c == '{' ? 1 : c == '}' ? -1 : 0;
            if (depth < 0) {
                throw new ImageException(
                        "damaged PTX: the closing brace at offset " + (position - 1) + " closes nothing");
            }
        }
        if (depth > 0 || text.indexOf(".entry") >= 0) {
            throw new ImageException("damaged PTX: it ends within a function's body or parameters");
        }
        handOver(text, false, action);
    }

    private void append(StringBuilder text, char c) {
        if (c > ' ') {
            text.append(c);
        } else if (!text.isEmpty() && text.charAt(text.length() - 1) != ' ') {
            text.append(' ');
        }
        if (text.length() > MAX_STATEMENT_LENGTH) {
            throw new ImageException("damaged PTX: the declaration at offset " + position + " is longer than "
                    + MAX_STATEMENT_LENGTH + " characters");
        }
    }

    private void handOver(StringBuilder text, boolean hasBody, Consumer<Statement> action) {
        if (text.isEmpty()) {
            return;
        }
        if (++statements > MAX_STATEMENTS) {
            throw new ImageException("damaged PTX: the number of declarations is over the limit of " + MAX_STATEMENTS);
        }
        action.accept(new Statement(text.toString(), hasBody));
        text.setLength(0);
    }

    private boolean skipComment() {
        return skip("//", "\n") || skip("/*", "*/");
    }

    private boolean skipString() {
        return skip("\"", "\"");
    }

    /** One may stand between a kernel's parameters and its body. */
    private boolean skipPragma() {
        return skip(".pragma", ";");
    }

    private boolean skip(String opener, String closer) {
        if (!ptx.startsWith(opener, position)) {
            return false;
        }
        int end = ptx.indexOf(closer, position + opener.length());
        position = end < 0 ? ptx.length() : end + closer.length();
        return true;
    }
}
