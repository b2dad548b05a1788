package org.joffload.plugin.host.lowering;

import java.util.Set;
import org.joffload.cudafrontend.tokens.Tokens;

/** Finds where an operand starts and ends, from a token within it. */
final class Operands {
    private static final Set<String> PREFIXES = Set.of("&", "*", "++", "--");
    private static final Set<String> SELECTORS = Set.of(".", "->", "::");

    private Operands() {}

    /** Goes back from the last name of {@code a.b[i]->c} to its first token. */
    static int startOf(Tokens tokens, int name) {
        int first = name;
        while (SELECTORS.contains(tokens.at(first - 1))) {
            int before = first - 2;
            while ((tokens.is(before, "]") || tokens.is(before, ")"))
                    && (tokens.isName(tokens.partner(before) - 1) || tokens.is(tokens.partner(before) - 1, "]"))) {
                before = tokens.partner(before) - 1;
            }
            if (!tokens.isName(before) && !tokens.is(before, "this") && !tokens.is(before, ")")) {
                return tokens.is(first - 1, "::") && !tokens.at(before).endsWith(">") ? first - 1 : first;
            }
            first = tokens.partner(before);
        }
        return first;
    }

    /** Returns the index after a name such as {@code ::a::b.c.d}, from its first token. */
    static int endOfName(Tokens tokens, int first) {
        int end = first + (tokens.is(first, "::") ? 2 : 1);
        while ((tokens.is(end, "::") || tokens.is(end, ".")) && tokens.isName(end + 1)) {
            end += 2;
        }
        return end;
    }

    /** Returns whether the parenthesis starts the arguments of a call. */
    static boolean opensCall(Tokens tokens, int opener) {
        return tokens.is(opener, "(") && (tokens.isName(opener - 1) || tokens.is(opener - 1, "]"));
    }

    /** Returns the last token of what a cast applies to, from the first. */
    static int endOf(Tokens tokens, int first) {
        int i = first;
        while (PREFIXES.contains(tokens.at(i))) {
            i++;
        }
        do {
            i = SELECTORS.contains(tokens.at(i)) ? i + 2 : tokens.after(i);
        } while (tokens.is(i, "[")
                || tokens.is(i, "(")
                || SELECTORS.contains(tokens.at(i))
                || (tokens.is(i - 1, ")") && tokens.isName(i)));
        return i - 1;
    }
}
