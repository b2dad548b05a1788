package org.joffload.plugin.host.lowering;

import java.util.Set;
import java.util.function.Predicate;
import org.joffload.cudafrontend.tokens.Declaration;
import org.joffload.cudafrontend.tokens.Keywords;
import org.joffload.cudafrontend.tokens.Range;
import org.joffload.cudafrontend.tokens.Tokens;

/** Tells whether a call can run before the rest of its statement, by the rules of C++17 and as nvcc orders what they leave open. */
record EvaluationOrder(Tokens tokens, Range statement, boolean callMayWrite) {
    // Around a call, these could skip it, or put something before it.
    private static final Set<String> ORDERING = Set.of(
            "&&",
            "||",
            "and",
            "or",
            "?",
            ",",
            "{",
            "++",
            "--",
            "sizeof",
            "decltype",
            "static",
            "constexpr",
            "noexcept",
            "new");
    // The left side of these comes first.
    private static final Set<String> LEFT_FIRST = Set.of("<<", ">>", ".*", "->*");

    /** Takes the call's name, and a test for the names of variables, which a call reads before its arguments. */
    boolean canGoFirst(int name, Predicate<String> isVariable) {
        Range before = new Range(statement.from(), name);
        Range arguments = tokens.inside(name + 1);
        Range after = new Range(arguments.to() + 1, statement.to());
        if ((tokens.isWord(name - 1) && name > statement.from())
                || tokens.mentionsAny(before, ORDERING)
                || tokens.mentionsAny(after, ORDERING)
                // The right side of an assignment comes first.
                || tokens.mentionsAny(after, Keywords.ASSIGNMENTS)) {
            return false;
        }
        int assignment = statement.from() - 1;
        for (int i = statement.from(); i < name; i = tokens.after(i)) {
            assignment = Keywords.ASSIGNMENTS.contains(tokens.at(i)) ? i : assignment;
        }
        // The variable is not there yet for a call that comes before its declaration.
        boolean usesNewVariable =
                Declaration.startsAt(tokens, statement) && tokens.mentions(arguments, tokens.at(assignment - 1));
        return !usesNewVariable
                && new Range(assignment + 1, name).indexes().allMatch(i -> canWaitFor(i, name, isVariable));
    }

    /** Takes a token on the call's side of any assignment, and before the call. */
    private boolean canWaitFor(int i, int call, Predicate<String> isVariable) {
        boolean enclosesCall = tokens.partner(i) > call;
        if (tokens.is(i, "[")) {
            return !enclosesCall;
        }
        if (Operands.opensCall(tokens, i)) {
            return enclosesCall
                    && tokens.isName(i - 1)
                    && !tokens.isMember(i - 1)
                    && !isVariable.test(tokens.at(i - 1));
        }
        if (tokens.is(i, "(") && (tokens.is(i - 1, ">") || tokens.is(i - 1, ")"))) {
            // A cast, or else a call of something that must be computed.
            return Keywords.PRIMITIVES.contains(tokens.at(i - 2)) && (tokens.is(i - 1, ")") || enclosesCall);
        }
        boolean isRead = tokens.isName(i) && !tokens.is(i + 1, "(");
        return !LEFT_FIRST.contains(tokens.at(i))
                && !Keywords.ASSIGNMENTS.contains(tokens.at(i))
                && !(isRead && callMayWrite);
    }
}
