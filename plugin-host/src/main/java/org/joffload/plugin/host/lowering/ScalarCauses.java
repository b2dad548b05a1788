package org.joffload.plugin.host.lowering;

import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.joffload.cudafrontend.tokens.Range;
import org.joffload.cudafrontend.tokens.Tokens;

/** Finds, for the log, the operations of a kernel that no compiler vectorises. */
final class ScalarCauses {
    private static final Pattern SCALAR_CALL = Pattern.compile("printf|malloc|free|joffload_assert_fail"
            + "|(a?tan|atan2|a?sinh|a?cosh|atanh|asin|acos|cbrt|hypot|expm1|log1p|exp10|fmod|remainder|[lt]gamma)f?");

    private final KernelSource source;
    private final Tokens tokens;
    private final Set<String> integers = new HashSet<>();

    private ScalarCauses(KernelSource source) {
        this.source = source.forGuesses();
        this.tokens = source.tokens();
    }

    static void note(KernelSource source, Range parameters, Range body) {
        ScalarCauses causes = new ScalarCauses(source);
        ThreadScope scope = new ThreadScope();
        for (Local parameter : Local.parametersOf(causes.source, parameters)) {
            causes.noteIfInteger(parameter);
            scope.variables().put(parameter.name(), Variance.UNIFORM);
        }
        new Survey(source, causes::visit).visit(Statement.parseAll(source.tokens(), body), scope);
    }

    private void visit(Range code, ThreadScope scope) {
        for (int i = code.from(); i < code.to(); i++) {
            String word = tokens.at(i);
            if (tokens.is(i + 1, "(")
                    && (SourceFacts.canWait(word) || SCALAR_CALL.matcher(word).matches())) {
                source.noteScalar(
                        new Unsupported(i, word.replace("joffload_assert_fail", "assert") + " has no vector form"));
            } else if (dividesByVariable(i, scope)) {
                source.noteScalar(new Unsupported(i, "an integer division by a variable has no vector form"));
            }
        }
        Local.declaredBy(source, new Range(code.from(), code.to() - 1)).forEach(this::noteIfInteger);
    }

    private boolean dividesByVariable(int operator, ThreadScope scope) {
        String dividend = tokens.at(operator - 1);
        return (tokens.is(operator, "%") || (tokens.is(operator, "/") && isWholeProduct(operator - 1)))
                && integers.contains(dividend)
                && integers.contains(tokens.at(operator + 1))
                && scope.variables().get(dividend) != Variance.UNIFORM;
    }

    /** A factor or a cast before it may make it a float. */
    private boolean isWholeProduct(int name) {
        return !Set.of("*", "/", ")").contains(tokens.at(name - 1));
    }

    private void noteIfInteger(Local local) {
        boolean isLiteral = local.variable().initialiser().indexes().noneMatch(tokens::isName)
                && !local.variable().initialiser().isEmpty();
        if (source.expressions().isInteger(local.specifiers())
                && local.variable().pointers().isEmpty()
                && !isLiteral) {
            integers.add(local.name());
        }
    }
}
