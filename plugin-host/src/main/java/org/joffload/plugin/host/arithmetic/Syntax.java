package org.joffload.plugin.host.arithmetic;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.Set;
import java.util.stream.IntStream;
import org.joffload.cudafrontend.tokens.Keywords;
import org.joffload.cudafrontend.tokens.Range;
import org.joffload.cudafrontend.tokens.Tokens;

/** The structure of the user's code: its angle brackets, its templates, and where its expressions start and end. */
final class Syntax {
    private static final Set<String> CONTROL = Set.of("if", "constexpr", "for", "while", "switch");
    private static final Set<String> BEFORE_EXPRESSION = Set.of("return", "else", "do", "case", "__extension__");
    private static final Set<String> SEPARATORS = Set.of(",", ";", "...");

    private final Tokens tokens;
    private final Names names;
    /** As {@link Tokens#partner}, and also for the angle brackets of templates. A {@code >>} has the outer one. */
    private final int[] partners;
    /** The opener of the innermost parenthesis, bracket or brace, or -1. */
    private final int[] enclosing;

    private final BitSet inTemplates = new BitSet();

    Syntax(Tokens tokens) {
        this.tokens = tokens;
        names = new Names(tokens);
        partners = tokens.all().indexes().map(tokens::partner).toArray();
        enclosing = new int[partners.length];
        pairAngles();
        usersTokens().filter(this::startsTemplate).forEach(i -> inTemplates.set(i, endOfDefinition(i)));
    }

    Tokens tokens() {
        return tokens;
    }

    Names names() {
        return names;
    }

    IntStream usersTokens() {
        return tokens.all().indexes().filter(i -> !tokens.inSystemHeader(i));
    }

    int partner(int index) {
        return index >= 0 && index < partners.length ? partners[index] : index;
    }

    int after(int index) {
        return Math.max(index, partner(index)) + 1;
    }

    boolean opens(int index) {
        return partner(index) > index;
    }

    boolean closes(int index) {
        return partner(index) < index;
    }

    boolean isInTemplate(int index) {
        return inTemplates.get(index);
    }

    /** Returns whether the token stands right in parentheses, other than those of an {@code if} or a loop. */
    boolean isInList(int index) {
        return tokens.is(enclosing[index], "(") && !CONTROL.contains(tokens.at(enclosing[index] - 1));
    }

    /** Returns whether an operand may come next, as opposed to an operator, arguments or a declarator. */
    boolean precedesOperand(int index) {
        if (tokens.isWord(index)) {
            return BEFORE_EXPRESSION.contains(tokens.at(index));
        }
        if (closes(index)) {
            return tokens.is(index, "}") || endsControl(index);
        }
        return !tokens.is(index - 1, "operator") && !tokens.isMember(index + 1) && !tokens.is(index, "...");
    }

    /** Returns where the left operand of an assignment starts. */
    int startOfTarget(int operator) {
        int start = operator;
        while (!startsClause(start) && !tokens.is(start - 1, "?") && !tokens.is(start - 1, ":")) {
            start = partner(start - 1);
        }
        return start;
    }

    /** Returns the whole argument, initialiser, returned value or right operand of an assignment around a range. */
    Range clauseAround(Range range) {
        int from = range.from();
        while (!startsClause(from)) {
            from = partner(from - 1);
        }
        return new Range(from, endOfClause(range.to()));
    }

    int endOfClause(int from) {
        int to = from;
        while (to < partners.length && !closes(to) && !SEPARATORS.contains(tokens.at(to))) {
            to = after(to);
        }
        return to;
    }

    private boolean startsClause(int index) {
        String before = tokens.at(index - 1);
        return index == 0
                || opens(index - 1)
                || SEPARATORS.contains(before)
                || BEFORE_EXPRESSION.contains(before)
                || (before.endsWith("=") && Keywords.ASSIGNMENTS.contains(before))
                || endsControl(index - 1)
                || (before.equals("}") && precedesBlock(partner(index - 1) - 1));
    }

    private boolean precedesBlock(int index) {
        return !tokens.isName(index) && !tokens.is(index, ">");
    }

    private boolean endsControl(int index) {
        return tokens.is(index, ")") && CONTROL.contains(tokens.at(partner(index) - 1));
    }

    private void pairAngles() {
        Deque<Integer> brackets = new ArrayDeque<>();
        Deque<Integer> angles = new ArrayDeque<>();
        for (int i = 0; i < partners.length; i++) {
            int level = brackets.isEmpty() ? -1 : brackets.getFirst();
            enclosing[i] = level;
            if (tokens.partner(i) > i) {
                brackets.push(i);
            } else if (tokens.partner(i) < i || tokens.is(i, ";")) {
                angles.removeIf(angle -> angle > level);
                brackets.remove(tokens.partner(i));
            } else if (tokens.is(i, "<") && names.isTemplate(i - 1)) {
                angles.push(i);
            } else if (tokens.is(i, ">") || tokens.is(i, ">>")) {
                closeAngles(i, angles);
            }
        }
    }

    private void closeAngles(int closer, Deque<Integer> open) {
        int count = tokens.at(closer).length();
        if (open.stream().filter(angle -> angle > enclosing[closer]).count() >= count) {
            for (int each = 0; each < count; each++) {
                partners[closer] = open.pop();
                partners[partners[closer]] = closer;
            }
        }
    }

    private boolean startsTemplate(int index) {
        return (tokens.is(index, "template") && tokens.is(index + 1, "<"))
                || (tokens.is(index, "auto") && isInList(index));
    }

    private int endOfDefinition(int start) {
        int i = start;
        while (i < partners.length && !tokens.is(i, ";")) {
            int next = tokens.after(i);
            // Braces that a comma or more braces follow initialise a member.
            if (tokens.is(i, "{") && !tokens.is(next, ",") && !tokens.is(next, "{")) {
                return next;
            }
            i = next;
        }
        return i;
    }
}
