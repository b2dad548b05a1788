package org.joffload.plugin.host.lowering;

import java.util.Set;
import java.util.stream.IntStream;
import org.joffload.cudafrontend.tokens.Keywords;
import org.joffload.cudafrontend.tokens.Range;
import org.joffload.cudafrontend.tokens.Tokens;

/** Judges what code does to a variable, from its tokens. When in doubt, it says "may". */
final class Uses {
    private static final Set<String> CASTS = Set.of("static_cast", "reinterpret_cast");

    private final Tokens tokens;
    private final References references;

    Uses(Tokens tokens, References references) {
        this.tokens = tokens;
        this.references = references;
    }

    IntStream of(String name, Range code) {
        return code.indexes().filter(i -> tokens.is(i, name) && !tokens.isMember(i));
    }

    /** Returns whether the code may assign to a variable, or keep a pointer or reference to it. */
    boolean mayModify(String name, Range code) {
        return of(name, code)
                .anyMatch(i ->
                        isAssigned(i) || escapes(i) || tokens.is(wholeUse(i).to(), "("));
    }

    /** Returns whether the code may keep a pointer or reference to a variable, or to a part of it. */
    boolean mayEscape(String name, Range code) {
        return references.inUsersCode() || of(name, code).anyMatch(i -> escapes(i) || tokens.is(i + 1, "."));
    }

    /** Like {@link #mayEscape}, for a number, a pointer or one of CUDA's vectors, which have no methods. */
    boolean mayHaveAddress(String name, Range code) {
        return of(name, code).anyMatch(i -> escapes(i) || (references.inUsersCode() && mayBeConverted(i)));
    }

    /** In {@code Holder h = v;}, a constructor may keep a reference. */
    private boolean mayBeConverted(int name) {
        Range use = wholeUse(name);
        return tokens.is(use.from() - 1, "=") && Set.of(";", ",").contains(tokens.at(use.to()));
    }

    private boolean isAssigned(int name) {
        Range use = wholeUse(name);
        String after = tokens.at(use.to());
        if (after.equals("[") || after.equals("->")) {
            // This reaches through a pointer, unless it indexes an array inside a struct.
            return tokens.is(name + 1, ".")
                    && after.equals("[")
                    && Keywords.ASSIGNMENTS.contains(tokens.at(tokens.after(use.to())));
        }
        boolean storesThrough = tokens.is(use.from() - 1, "*") && !after.equals("++") && !after.equals("--");
        return tokens.is(use.from() - 1, "++")
                || tokens.is(use.from() - 1, "--")
                || (Keywords.ASSIGNMENTS.contains(after) && !storesThrough);
    }

    private boolean escapes(int name) {
        Range use = wholeUse(name);
        int before = use.from() - 1;
        boolean hasMembers = tokens.is(name + 1, ".");
        if ((tokens.is(use.to(), "[") || tokens.is(use.to(), "->")) && !hasMembers) {
            return false;
        }

        boolean boundToReference =
                tokens.is(before, "=") && tokens.at(before - 2).startsWith("&");
        return isAddressTaken(use) || boundToReference || isCastAway(before, hasMembers) || isPassedByReference(use);
    }

    /** As in {@code &v}, or in {@code &(c ? v : w)}. */
    private boolean isAddressTaken(Range use) {
        int before = use.from() - 1;
        if (Set.of("?", ":").contains(tokens.at(before)) && Set.of(":", ")").contains(tokens.at(use.to()))) {
            int closer = closerAfter(use);
            return tokens.is(closer, ")")
                    && tokens.partner(closer) < use.from()
                    && isAddressTaken(new Range(tokens.partner(closer), closer + 1));
        }
        return tokens.is(before, "&")
                && !tokens.isName(before - 1)
                && !tokens.isNumber(before - 1)
                && !tokens.is(before - 1, "]");
    }

    /** A cast can remove the {@code const} that would show a change. A member may be an array, and so an address. */
    private boolean isCastAway(int before, boolean hasMembers) {
        int end = before;
        while (tokens.is(end, "(")) {
            end--;
        }
        return (tokens.is(end, ")") || tokens.is(end, ">"))
                && (tokens.is(end - 1, "&") || (hasMembers && tokens.is(end - 1, "*")));
    }

    private boolean isPassedByReference(Range use) {
        if (!Set.of("(", ",", "{").contains(tokens.at(use.from() - 1))
                || !Set.of(")", ",", "}").contains(tokens.at(use.to()))) {
            return false;
        }
        int opener = tokens.partner(closerAfter(use));
        return !isCast(opener) && references.mayBeTakenBy(opener);
    }

    /** Returns the end of the brackets that the use stands in. */
    private int closerAfter(Range use) {
        int closer = use.to();
        while (tokens.partner(closer) >= closer && closer < tokens.all().to()) {
            closer = tokens.after(closer);
        }
        return closer;
    }

    private boolean isCast(int opener) {
        int i = opener - 2;
        while (tokens.isWord(i) || tokens.is(i, "*") || tokens.is(i, "::")) {
            i--;
        }
        return tokens.is(opener - 1, ">") && tokens.is(i, "<") && CASTS.contains(tokens.at(i - 1));
    }

    /** Widens a use over its members, and over the parentheses that macros put around it. */
    private Range wholeUse(int name) {
        int from = name;
        int to = name + 1;
        while (true) {
            boolean isCallOrHeader =
                    tokens.isWord(from - 2) || Set.of(">", ">>", "]", "}").contains(tokens.at(from - 2));
            if (tokens.is(to, ".")) {
                to += 2;
            } else if (tokens.is(from - 1, "(") && tokens.is(to, ")") && !isCallOrHeader) {
                from--;
                to++;
            } else {
                return new Range(from, to);
            }
        }
    }
}
