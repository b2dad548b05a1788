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
    // Variables that hold integers, or point to them.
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

    static boolean hasNoVectorForm(String function) {
        return SourceFacts.canWait(function) || SCALAR_CALL.matcher(function).matches();
    }

    private void visit(Range code, ThreadScope scope) {
        for (int i = code.from(); i < code.to(); i++) {
            String word = tokens.at(i);
            if (tokens.is(i + 1, "(") && source.facts().scalarCalls().names(word)) {
                String name = word.replace("joffload_assert_fail", "assert");
                source.noteScalar(new Unsupported(
                        i, name + (hasNoVectorForm(word) ? " has" : " calls a function that has") + " no vector form"));
            } else if (dividesByVariable(i, scope)) {
                source.noteScalar(new Unsupported(i, "an integer division by a variable has no vector form"));
            }
        }
        Local.declaredBy(source, new Range(code.from(), code.to() - 1)).forEach(this::noteIfInteger);
    }

    private boolean dividesByVariable(int operator, ThreadScope scope) {
        if (!(tokens.is(operator, "%") || tokens.is(operator, "/")) || !integers.contains(tokens.at(operator + 1))) {
            return false;
        }
        int last = operator - 1;
        Range dividend = new Range(tokens.partner(last) - (tokens.is(last, "]") ? 1 : 0), operator);
        // A factor, a cast or a call before it may make it a float.
        boolean isInteger = tokens.is(operator, "%")
                || (!tokens.at(dividend.from() - 1).matches("[*/)]|\\w+")
                        && dividend.indexes()
                                .filter(i -> tokens.isWord(i) || tokens.isNumber(i))
                                .allMatch(i -> integers.contains(tokens.at(i))
                                        || tokens.at(i).matches("\\d+")));
        return isInteger && source.expressions().varianceOf(dividend, scope.variables()) != Variance.UNIFORM;
    }

    private void noteIfInteger(Local local) {
        boolean isLiteral = local.variable().initialiser().indexes().noneMatch(tokens::isName)
                && !local.variable().initialiser().isEmpty();
        if (source.expressions().isInteger(local.specifiers()) && !isLiteral) {

            integers.add(local.name());
        }
    }
}
