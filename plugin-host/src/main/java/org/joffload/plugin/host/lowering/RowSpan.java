package org.joffload.plugin.host.lowering;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.joffload.plugin.common.source.tokens.Range;
import org.joffload.plugin.common.source.tokens.Tokens;
import org.joffload.plugin.host.lowering.ThreadScope.Kind;
import org.joffload.plugin.host.lowering.ThreadScope.Step;

/**
 * Solves a guard such as {@code i < n && y > 0} for {@code threadIdx.x}, so that a row of threads need not be tested one
 * by one. The result is C++ for a {@code Span}; see {@code spans.h}.
 */
record RowSpan(KernelSource source, ThreadScope scope) {
    private static final Set<String> LOOSER_THAN_LOGIC = Set.of("?", ",", "or", "and");
    private static final Set<String> LOOSER_THAN_COMPARISON = Set.of("&", "|", "^", "bitand", "bitor", "xor", "not_eq");
    private static final Map<String, String> RELATIONS =
            Map.of("<", "less", "<=", "atMost", ">", "greater", ">=", "atLeast", "==", "equal", "!=", "unequal");
    private static final Map<String, String> MIRRORED = Map.of("<", ">", "<=", ">=", ">", "<", ">=", "<=");

    /** Adds a guard to the scope, which a thread passes if the condition has the wanted value. */
    void addGuard(Range condition, boolean wanted) {
        String code = source.tokens().code(condition);
        // Every part is evaluated, even one that the source would skip.
        boolean isSafe = !source.expressions().mayTrap(condition, scope.variables())
                && scope.neededBy(code).stream().map(Step::kind).noneMatch(Kind.COSTLY_DECLARATION::equals);
        Optional<String> span = isSafe ? solve(condition) : Optional.empty();
        scope.addGuard(wanted ? code : "!(" + code + ")", span.map(solved -> wanted ? solved : "~" + solved));
    }

    private Optional<String> solve(Range condition) {
        Tokens tokens = source.tokens();
        if (Slope.of(source, condition, scope).equals(Slope.FLAT)) {
            return Optional.of("::joffload::spanIf(" + lambda("bool(" + tokens.code(condition) + ")") + "())");
        }
        if (!outermost(condition, LOOSER_THAN_LOGIC).isEmpty()) {
            return Optional.empty();
        }
        for (String operator : List.of("||", "&&")) {
            int at = tokens.find(condition, operator);
            if (at < condition.to()) {
                return solve(new Range(condition.from(), at))
                        .flatMap(left -> solve(new Range(at + 1, condition.to()))
                                .map(right -> "(" + left + " " + operator.charAt(0) + " " + right + ")"));
            }
        }
        boolean isNegated = tokens.is(condition.from(), "!");
        int opener = condition.from() + (isNegated ? 1 : 0);
        return tokens.is(opener, "(") && tokens.after(opener) == condition.to()
                ? solve(tokens.inside(opener)).map(inner -> isNegated ? "~" + inner : inner)
                : solveComparison(condition);
    }

    private Optional<String> solveComparison(Range comparison) {
        List<Integer> operators = outermost(comparison, RELATIONS.keySet());
        if (operators.size() != 1
                || !outermost(comparison, LOOSER_THAN_COMPARISON).isEmpty()) {
            return Optional.empty();
        }
        String operator = source.tokens().at(operators.getFirst());
        Range left = new Range(comparison.from(), operators.getFirst());
        Range right = new Range(operators.getFirst() + 1, comparison.to());
        return solveComparison(left, operator, right)
                .or(() -> solveComparison(right, MIRRORED.getOrDefault(operator, operator), left));
    }

    private Optional<String> solveComparison(Range index, String operator, Range limit) {
        if (!(Slope.of(source, index, scope) instanceof Slope.Unit unit)
                || !Slope.of(source, limit, scope).equals(Slope.FLAT)) {
            return Optional.empty();
        }
        String sides = "::joffload::sidesOf<" + unit.types().stream().collect(joining(", ")) + ">("
                + source.tokens().code(index) + ", " + source.tokens().code(limit) + ")";
        return Optional.of("::joffload::cut(" + lambda(sides) + ")." + RELATIONS.get(operator) + "()");
    }

    private String lambda(String value) {
        return "[&]()" + ThreadScope.INLINE + "{ " + ThreadScope.codeOf(scope.neededBy(value)) + " return " + value
                + "; }";
    }

    private List<Integer> outermost(Range code, Set<String> operators) {
        return source.expressions().outermost(code).stream()
                .filter(i -> operators.contains(source.tokens().at(i)))
                .toList();
    }
}
