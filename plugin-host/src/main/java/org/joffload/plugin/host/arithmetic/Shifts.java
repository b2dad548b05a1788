package org.joffload.plugin.host.arithmetic;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.joffload.cudafrontend.tokens.Range;
import org.joffload.cudafrontend.tokens.Tokens;

/** Finds the shifts whose counts may be too great. */
final class Shifts {
    private static final Set<String> OPERATORS = Set.of("<<", ">>", "<<=", ">>=");
    private static final Pattern BELOW_32 = Pattern.compile("([12]?\\d|3[01]|0[xX][01]?\\p{XDigit})[uUlL]*");
    private static final Set<String> AFTER_WHOLE_COUNT = Set.of(")", "]", "}", ";", ",", ":");
    private static final Set<String> TIGHTER_THAN_SHIFT = Set.of("+", "-", "*", "/", "%", "[");

    private final Syntax syntax;
    private final Tokens tokens;
    private final boolean isOverloaded;

    private Shifts(Syntax syntax) {
        this.syntax = syntax;
        tokens = syntax.tokens();
        isOverloaded = tokens.all()
                .indexes()
                .anyMatch(i -> tokens.is(i, "operator") && (tokens.is(i + 1, "<<") || tokens.is(i + 1, ">>")));
    }

    static List<Site> in(Syntax syntax) {
        Shifts shifts = new Shifts(syntax);
        return syntax.usersTokens()
                .filter(i -> shifts.isShift(i) && !shifts.hasSmallCount(i))
                .mapToObj(shifts::siteOf)
                .toList();
    }

    private boolean isShift(int index) {
        return OPERATORS.contains(tokens.at(index))
                && !syntax.closes(index)
                && index > 0
                && !tokens.is(index - 1, "operator");
    }

    private boolean hasSmallCount(int operator) {
        String next = tokens.at(operator + 2);
        return BELOW_32.matcher(tokens.at(operator + 1)).matches()
                && (isAssignment(operator) ? AFTER_WHOLE_COUNT.contains(next) : !TIGHTER_THAN_SHIFT.contains(next));
    }

    private boolean isAssignment(int operator) {
        return tokens.at(operator).endsWith("=");
    }

    private Site siteOf(int operator) {
        Range range = new Range(operator, operator + 1);
        if (tokens.is(operator - 1, "...") || tokens.is(operator + 1, "...")) {
            return new Site(range, List.of());
        }
        if (isAssignment(operator)) {
            Range target = new Range(syntax.startOfTarget(operator), operator);
            return new Site(new Range(target.from(), operator + 1), Wrap.update(tokens, target));
        }
        // As an argument, a narrow unsigned bit-field would not become an int.
        boolean mayBeBitField = isOverloaded && followsBitField(operator);
        return new Site(range, mayBeBitField ? List.of() : List.of(Wrap.shift(operator, isOverloaded)));
    }

    private boolean followsBitField(int operator) {
        int last = operator - 1;
        while (tokens.is(last, ")")) {
            last--;
        }
        return syntax.names().isBitField(last);
    }
}
