package org.joffload.plugin.host.lowering;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.joffload.cudafrontend.tokens.Declaration.Variable;
import org.joffload.cudafrontend.tokens.Range;
import org.joffload.cudafrontend.tokens.Tokens;

/** How a value changes from a thread to its neighbour along {@code x}. */
sealed interface Slope {
    Slope FLAT = new Flat();
    Slope OTHER = new Other();

    /** It stays the same. */
    record Flat() implements Slope {}

    /**
     * It is {@code threadIdx.x} plus something flat, so it goes up by one, unless it wraps or is rounded.
     *
     * @param types the types that it passes through on its way, as C++
     */
    record Unit(List<String> types) implements Slope {}

    record Other() implements Slope {}

    static Slope of(KernelSource source, Range expression, ThreadScope scope) {
        Tokens tokens = source.tokens();
        if (expression.isEmpty()
                || source.expressions().varianceOf(expression, scope.variables()) == Variance.UNKNOWN) {
            return OTHER;
        }
        int[] moving = expression.indexes().filter(i -> moves(tokens, i, scope)).toArray();
        if (moving.length != 1) {
            return moving.length == 0 ? FLAT : OTHER;
        }
        if (!isAdded(source, moving[0], expression)) {
            return OTHER;
        }
        if (tokens.is(moving[0], "threadIdx")) {
            return tokens.is(moving[0] + 1, ".") ? new Unit(List.of()) : OTHER;
        }
        return scope.slopes().getOrDefault(tokens.at(moving[0]), OTHER);
    }

    /** Returns the slope of a variable that never changes. */
    static Slope of(KernelSource source, Variable variable, ThreadScope scope) {
        Tokens tokens = source.tokens();
        Range initialiser = variable.initialiser();
        if (!tokens.is(initialiser.from(), "=") || tokens.mentions(initialiser, "{")) {
            return OTHER;
        }
        Range value = new Range(initialiser.from() + 1, initialiser.to());
        Slope slope = of(source, value, scope);
        if (!(slope instanceof Unit unit)) {
            return slope;
        }
        List<String> types = new ArrayList<>(unit.types());
        types.add("decltype(" + tokens.code(value) + ")");
        types.add("decltype(" + tokens.at(variable.name()) + ")");
        return new Unit(types);
    }

    private static boolean moves(Tokens tokens, int i, ThreadScope scope) {
        if (tokens.is(i, "threadIdx")) {
            return !tokens.is(i + 1, ".") || tokens.is(i + 2, "x");
        }
        return !tokens.isMember(i)
                && scope.variables().get(tokens.at(i)) == Variance.BY_THREAD
                && !FLAT.equals(scope.slopes().get(tokens.at(i)));
    }

    /** Returns whether the expression is a sum, and the name is all of a term that is added. */
    private static boolean isAdded(KernelSource source, int name, Range sum) {
        Tokens tokens = source.tokens();
        int start = sum.from();
        Range term = sum;
        for (int i = start; i <= sum.to(); i = tokens.after(i)) {
            boolean isSign = tokens.is(i, "+") || tokens.is(i, "-");
            if (i == sum.to() || (isSign && i > start && endsOperand(source, i - 1))) {
                term = start <= name && name < i ? new Range(start, i) : term;
                start = i + 1;
            } else if (!isSign && !isInTerm(tokens, i)) {
                return false;
            }
        }
        if (term.from() > sum.from() && tokens.is(term.from() - 1, "-")) {
            return false;
        }
        int first = term.from();
        if (tokens.is(first, "(") && tokens.after(first) == term.to()) {
            return isAdded(source, name, tokens.inside(first));
        }
        boolean isCast = tokens.is(first, "(") && source.expressions().isInteger(tokens.inside(first));
        return name == (isCast ? tokens.after(first) : first)
                && term.to() == name + (tokens.is(name, "threadIdx") ? 3 : 1);
    }

    private static boolean isInTerm(Tokens tokens, int i) {
        return tokens.isWord(i)
                ? !tokens.at(i).matches("(bit|x)?(and|or)|not_eq")
                : tokens.isNumber(i) || Set.of("*", "/", "%", ".", "(", "::").contains(tokens.at(i));
    }

    private static boolean endsOperand(KernelSource source, int i) {
        Tokens tokens = source.tokens();
        return tokens.is(i, ")")
                ? !source.expressions().isNumber(tokens.inside(tokens.partner(i)))
                : tokens.isName(i) || tokens.isNumber(i);
    }
}
