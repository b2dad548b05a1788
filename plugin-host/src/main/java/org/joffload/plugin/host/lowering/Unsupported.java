package org.joffload.plugin.host.lowering;

import java.io.Serial;
import java.util.Set;
import org.joffload.cudafrontend.tokens.Range;
import org.joffload.cudafrontend.tokens.Tokens;

/** A kernel, or a part of it, has a form that is not rewritten. It then runs as it was written. */
final class Unsupported extends RuntimeException {
    @Serial
    private static final long serialVersionUID = 1;

    private final int token;
    private final String reason;

    /** The reason is for the user, who also gets the token's line. */
    Unsupported(int token, String reason) {
        super(reason, null, false, false);
        this.token = token;
        this.reason = reason;
    }

    static void unless(boolean supported, int token, String reason) {
        if (!supported) {
            throw new Unsupported(token, reason);
        }
    }

    /** Refuses code that has any of the words. The reason goes on from the word that was found. */
    static void ifMentioned(Tokens tokens, Range code, Set<String> words, String reason) {
        for (int i = code.from(); i < code.to(); i++) {
            if (words.contains(tokens.at(i))) {
                throw new Unsupported(i, tokens.at(i) + " " + reason);
            }
        }
    }

    int token() {
        return token;
    }

    String reason() {
        return reason;
    }

    String explain(Tokens tokens) {
        return tokens.placeOf(token) + ": " + reason;
    }
}
