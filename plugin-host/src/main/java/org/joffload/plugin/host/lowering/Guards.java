package org.joffload.plugin.host.lowering;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.joffload.cudafrontend.tokens.Range;
import org.joffload.cudafrontend.tokens.Tokens;

/**
 * Works out where along a row of threads a guard such as {@code i < n && y > 0} may change its value, so that only one
 * thread of each run need be tested. It writes calls of the functions in {@code guards.h}.
 */
record Guards(KernelSource source, ThreadScope scope) {
    private static final Set<String> LOOSER_THAN_LOGIC = Set.of("?", ",", "or", "and");
    private static final Set<String> LOOSER_THAN_COMPARISON = Set.of("&", "|", "^", "bitand", "bitor", "xor", "not_eq");
    private static final Map<String, String> CHANGES =
            Map.of("<", "kAt", ">=", "kAt", "<=", "kAfter", ">", "kAfter", "==", "kAtAndAfter", "!=", "kAtAndAfter");
    private static final Map<String, String> MIRRORED = Map.of("<", ">", "<=", ">=", ">", "<", ">=", "<=");

    /** Adds a guard to the scope, which a thread passes if the condition has the wanted value. */
    void add(Range condition, boolean wanted) {
        String code = source.tokens().code(condition);
        scope.addGuard(wanted ? code : "!(" + code + ")", solve(condition));
    }

    /** Returns statements that end a run of threads where the condition may change. */
    private Optional<String> solve(Range condition) {
        Tokens tokens = source.tokens();
        if (Slope.of(source, condition, scope).equals(Slope.FLAT)) {
            return Optional.of("");
        }
        if (!outermost(condition, LOOSER_THAN_LOGIC).isEmpty()) {
            return Optional.empty();
        }
        List<Integer> logic = outermost(condition, Set.of("||", "&&"));
        if (!logic.isEmpty()) {
            return solve(new Range(condition.from(), logic.getFirst()))
                    .flatMap(left -> solve(new Range(logic.getFirst() + 1, condition.to()))
                            .map(left::concat));
        }
        int opener = condition.from() + (tokens.is(condition.from(), "!") ? 1 : 0);
        return tokens.is(opener, "(") && tokens.after(opener) == condition.to()
                ? solve(tokens.inside(opener))
                : solveComparison(condition);
    }

    private Optional<String> solveComparison(Range comparison) {
        List<Integer> operators = outermost(comparison, CHANGES.keySet());
        if (operators.size() != 1
                || !outermost(comparison, LOOSER_THAN_COMPARISON).isEmpty()
                || mayTrap(comparison)) {
            return Optional.empty();
        }
        String operator = source.tokens().at(operators.getFirst());
        Range left = new Range(comparison.from(), operators.getFirst());
        Range right = new Range(operators.getFirst() + 1, comparison.to());
        return solveComparison(left, operator, right)
                .or(() -> solveComparison(right, MIRRORED.getOrDefault(operator, operator), left));
    }

    /** It is evaluated even where the source would skip it. */
    private boolean mayTrap(Range comparison) {
        return source.expressions().mayTrap(comparison, scope.variables())
                || !scope.isCheap(source.tokens().code(comparison));
    }

    private Optional<String> solveComparison(Range index, String operator, Range limit) {
        if (!(Slope.of(source, index, scope) instanceof Slope.Unit unit)
                || !Slope.of(source, limit, scope).equals(Slope.FLAT)) {
            return Optional.empty();
        }
        String sides = "::joffload::sidesOf<" + String.join(", ", unit.types()) + ">("
                + source.tokens().code(index) + ", " + source.tokens().code(limit) + ")";
        return Optional.of("::joffload::shorten<::joffload::" + CHANGES.get(operator) + ">(joffload_run, [&]()"
                + ThreadScope.INLINE + "{ " + ThreadScope.codeOf(scope.neededBy(sides)) + " return " + sides
                + "; }); ");
    }

    private List<Integer> outermost(Range code, Set<String> operators) {
        return source.expressions().outermost(code).stream()
                .filter(i -> operators.contains(source.tokens().at(i)))
                .toList();
    }
}
