package org.joffload.plugin.cuda;

import java.util.ArrayList;
import java.util.List;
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

    private final String ptx;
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

    List<Statement> statements() {
        List<Statement> statements = new ArrayList<>();
        StringBuilder text = new StringBuilder();
        int depth = 0;
        while (position < ptx.length()) {
            if (skipComment() || skipString() || skipPragma()) {
                text.append(depth == 0 ? " " : "");
                continue;
            }
            char c = ptx.charAt(position++);
            if (depth == 0 && (c == ';' || c == '{')) {
                statements.add(new Statement(text.toString(), c == '{'));
                text.setLength(0);
            } else if (depth == 0 && c != '}') {
                text.append(c);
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
        statements.add(new Statement(text.toString(), false));
        return statements;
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
