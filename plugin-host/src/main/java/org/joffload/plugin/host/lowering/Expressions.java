package org.joffload.plugin.host.lowering;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.joffload.cudafrontend.tokens.Declaration;
import org.joffload.cudafrontend.tokens.Keywords;
import org.joffload.cudafrontend.tokens.Range;
import org.joffload.cudafrontend.tokens.Tokens;
import org.joffload.plugin.host.lowering.Assumption.Kind;
import org.joffload.plugin.host.lowering.Assumption.Use;

/**
 * Judges what an expression of one kernel depends on. When in doubt, it says {@code UNKNOWN}.
 *
 * <p>The tokens show that it has no call, subscript or dereference. It then runs none of the user's code and reads no memory
 * that may change if its operands are numbers or pointers, and constant. That is assumed, for the compiler to check.
 */
record Expressions(Tokens tokens, OuterNames outer, Assumptions assumptions) {
    static final Set<String> PLACES = Set.of("threadIdx", "blockIdx", "blockDim", "gridDim");

    private static final Set<String> NEVER_ZERO = Set.of("blockDim", "gridDim");
    private static final Set<String> DIVISIONS = Set.of("/", "%", "/=", "%=");
    private static final Set<String> OPERATOR_WORDS =
            Set.of("and", "or", "not", "xor", "bitand", "bitor", "compl", "not_eq");
    private static final Set<String> IMPURE = Set.of(
            "[",
            "->",
            "->*",
            ".*",
            ";",
            "new",
            "delete",
            "throw",
            "template",
            "operator",
            "__extension__",
            "and_eq",
            "or_eq",
            "xor_eq");

    /** Returns whether the specifiers mean a number. */
    boolean isNumber(Range specifiers) {
        return outer.isNumber(specifiers) && assumptions.assumeAll(namedTypes(specifiers, Kind.NUMBER_TYPE));
    }

    /** Returns whether the specifiers mean an integer other than {@code bool}. */
    boolean isInteger(Range specifiers) {
        return !specifiers.isEmpty()
                && outer.isInteger(specifiers)
                && assumptions.assumeAll(namedTypes(specifiers, Kind.INTEGER_TYPE));
    }

    private List<Use> namedTypes(Range specifiers, Kind kind) {
        return specifiers
                .indexes()
                .filter(i -> tokens.isName(i) && !tokens.is(i + 1, "::"))
                .mapToObj(name -> {
                    int first = name;
                    while (first > specifiers.from()
                            && Set.of("::", "std", "enum").contains(tokens.at(first - 1))) {
                        first--;
                    }
                    return new Use(kind, new Range(first, name + 1));
                })
                .toList();
    }

    /** Returns the tokens that are not inside brackets. */
    List<Integer> outermost(Range code) {
        return IntStream.iterate(code.from(), i -> i < code.to(), tokens::after)
                .boxed()
                .toList();
    }

    /** Judges an expression, given the kernel's variables that are in scope. */
    Variance varianceOf(Range expression, Map<String, Variance> locals) {
        return tokens.mentionsAny(expression, Keywords.ASSIGNMENTS)
                ? Variance.UNKNOWN
                : varianceOfOperands(expression, locals);
    }

    /** Like {@link #varianceOf}, but lets the expression assign. */
    Variance varianceOfOperands(Range expression, Map<String, Variance> locals) {
        Variance variance = expression
                .indexes()
                .mapToObj(i -> varianceAt(i, expression, locals))
                .reduce(Variance.UNIFORM, Variance::or);
        return variance != Variance.UNKNOWN && assumptions.assumeAll(operandsOf(expression, locals))
                ? variance
                : Variance.UNKNOWN;
    }

    Variance varianceOfInitialiser(Declaration.Variable variable, Map<String, Variance> locals) {
        Range initialiser = variable.initialiser();
        Range value =
                tokens.is(initialiser.from(), "=") ? new Range(initialiser.from() + 1, initialiser.to()) : initialiser;
        return value.isEmpty() ? Variance.UNKNOWN : varianceOf(value, locals);
    }

    /** Returns whether evaluating it where the source does not could trap in a division. */
    boolean mayTrap(Range expression, Map<String, Variance> locals) {
        return expression.indexes().anyMatch(i -> DIVISIONS.contains(tokens.at(i)) && !isSafeDivisor(i, locals));
    }

    private boolean isSafeDivisor(int operator, Map<String, Variance> locals) {
        int first = operator + 1;
        Range divisor =
                new Range(first, tokens.isName(first) ? Operands.endOfName(tokens, first) : tokens.after(first));
        if (tokens.at(operator).endsWith("=") && !Set.of(";", ")").contains(tokens.at(divisor.to()))) {
            return false;
        }
        if (NEVER_ZERO.contains(tokens.at(first)) || tokens.at(first).matches("[1-9][\\d.]*[fFuUlL]*")) {
            return true;
        }
        boolean looksConstant = (tokens.isNumber(first) || isValueName(first) || tokens.is(first, "("))
                && !tokens.is(divisor.to(), "(")
                && divisor.indexes()
                        .mapToObj(tokens::at)
                        .noneMatch(word -> locals.containsKey(word)
                                || PLACES.contains(word)
                                || outer.isSetByHost(word)
                                || outer.isNumberType(word));
        return looksConstant && !isCast(first) && assumptions.assume(Kind.SAFE_DIVISOR, divisor);
    }

    /** Returns what must hold of the names and casts in an expression. */
    private List<Use> operandsOf(Range expression, Map<String, Variance> locals) {
        List<Use> uses = new ArrayList<>();
        int i = expression.from();
        while (i < expression.to()) {
            if ((tokens.is(i, "sizeof") || tokens.is(i, "alignof")) && tokens.is(i + 1, "(")) {
                i = tokens.after(i + 1);
            } else if (tokens.is(i, "static_cast")) {
                int end = tokens.afterAngles(i + 1, expression.to());
                uses.addAll(castTo(new Range(i + 2, end - 1)));
                i = end;
            } else if (isCast(i)) {
                uses.addAll(castTo(tokens.inside(i)));
                i = tokens.after(i);
            } else if (tokens.isName(i) && tokens.is(i + 1, "(")) {
                uses.addAll(outer.isNumberType(tokens.at(i)) ? castTo(new Range(i, i + 1)) : List.of());
                i++;
            } else if (isValueName(i) || tokens.is(i, "::")) {
                Range name = new Range(i, Operands.endOfName(tokens, i));
                kindOfValue(name, locals).ifPresent(kind -> uses.add(new Use(kind, name)));
                i = name.to();
            } else {
                i++;
            }
        }
        return uses;
    }

    private List<Use> castTo(Range type) {
        boolean isPlain = tokens.is(type.to() - 1, "*")
                || type.indexes().allMatch(i -> Keywords.PRIMITIVES.contains(tokens.at(i)));
        return isPlain ? List.of() : List.of(new Use(Kind.PLAIN_TYPE, type));
    }

    private Optional<Kind> kindOfValue(Range name, Map<String, Variance> locals) {
        int root = name.from();
        while (tokens.is(root, "::") || tokens.is(root + 1, "::")) {
            root++;
        }
        if (PLACES.contains(tokens.at(root)) && tokens.is(root + 1, ".")) {
            return Optional.empty();
        }
        boolean isLocal = root == name.from() && locals.containsKey(tokens.at(root));
        return Optional.of(isLocal || outer.isSetByHost(tokens.at(root)) ? Kind.PLAIN_VALUE : Kind.CONSTANT);
    }

    /** In {@code (T) - 1}, a type that is not known is taken for a value, which the compiler then refutes. */
    private boolean isCast(int opener) {
        if (!tokens.is(opener, "(") || tokens.inside(opener).isEmpty()) {
            return false;
        }
        int next = tokens.after(opener);
        return tokens.is(next - 2, "*")
                || outer.isNumber(tokens.inside(opener))
                || isValueName(next)
                || tokens.isNumber(next);
    }

    private boolean isValueName(int i) {
        return tokens.isName(i) && !OPERATOR_WORDS.contains(tokens.at(i));
    }

    private Variance varianceAt(int i, Range expression, Map<String, Variance> locals) {
        String text = tokens.at(i);
        boolean isUsersLiteral = !tokens.isWord(i) && text.contains("_");
        if (IMPURE.contains(text) || isUsersLiteral || (text.equals("{") && i != expression.from())) {
            return Variance.UNKNOWN;
        }
        if (text.equals("*")) {
            boolean inCast = tokens.is(i + 1, ")") || tokens.is(i + 1, ">");
            return inCast || (i > expression.from() && endsValue(i - 1, locals)) ? Variance.UNIFORM : Variance.UNKNOWN;
        }
        if (text.equals("(")) {
            return i > expression.from() && isCall(i) ? Variance.UNKNOWN : Variance.UNIFORM;
        }
        if (!tokens.isName(i)) {
            return Variance.UNIFORM;
        }
        if (tokens.is(i - 1, ".")) {
            return mayBeTemplateCall(i, expression) ? Variance.UNKNOWN : Variance.UNIFORM;
        }
        return varianceOfName(i, locals);
    }

    private Variance varianceOfName(int i, Map<String, Variance> locals) {
        String name = tokens.at(i);
        Variance local = tokens.is(i - 1, "::") ? null : locals.get(name);
        if (local != null) {
            return tokens.is(i + 1, "(") ? Variance.UNKNOWN : local;
        }
        boolean mayBeTemplate = tokens.is(i + 1, "<") && !name.equals("static_cast");
        if (outer.mayChange(name) || mayBeTemplate) {
            return Variance.UNKNOWN;
        }
        return name.equals("threadIdx") ? Variance.BY_THREAD : Variance.UNIFORM;
    }

    /** Tells {@code v.at<int>(i)} from {@code p.n < i}. */
    private boolean mayBeTemplateCall(int member, Range expression) {
        return tokens.is(member + 1, "<")
                && !PLACES.contains(tokens.at(member - 2))
                && IntStream.range(member, expression.to())
                        .anyMatch(i -> tokens.at(i).endsWith(">") && tokens.is(i + 1, "("));
    }

    private boolean isCall(int parenthesis) {
        int before = parenthesis - 1;
        if (tokens.is(before, ")")) {
            return !outer.isNumber(tokens.inside(tokens.partner(before)));
        }
        boolean isPure = outer.isPureFunction(tokens.at(before)) || outer.isNumberType(tokens.at(before));
        return isValueName(before) && (!isPure || tokens.isMember(before));
    }

    /** Tells {@code (a + 1) * b} from {@code (T) *b}. */
    private boolean endsValue(int i, Map<String, Variance> locals) {
        if (!tokens.is(i, ")")) {
            return isValueName(i) || tokens.isNumber(i);
        }
        int opener = tokens.partner(i);
        return tokens.is(opener - 1, "sizeof")
                || outer.isPureFunction(tokens.at(opener - 1))
                || tokens.inside(opener)
                        .indexes()
                        .anyMatch(j -> tokens.isNumber(j) || tokens.is(j, ".") || locals.containsKey(tokens.at(j)));
    }
}
