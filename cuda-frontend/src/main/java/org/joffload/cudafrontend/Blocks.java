package org.joffload.cudafrontend;

import org.joffload.cudafrontend.tokens.Tokens;

/** Finds how far a local name reaches. */
final class Blocks {
    private Blocks() {}

    /** Returns the bracket that closes the innermost pair around a token. */
    static int endOfBlock(Tokens tokens, int inside) {
        int end = inside;
        while (end < tokens.all().to() && tokens.partner(end) >= end) {
            end = tokens.after(end);
        }
        return end;
    }
}
