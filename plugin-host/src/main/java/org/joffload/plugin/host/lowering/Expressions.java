package org.joffload.plugin.host.lowering;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.joffload.cudafrontend.tokens.Declaration;
import org.joffload.cudafrontend.tokens.Keywords;
import org.joffload.cudafrontend.tokens.Range;
import org.joffload.cudafrontend.tokens.Tokens;

/** Judges what an expression of one kernel depends on, from its tokens. When in doubt, it says {@code UNKNOWN}. */
final class Expressions {
    private static final Set<String> BUILTINS = Set.of("threadIdx", "blockIdx", "blockDim", "gridDim", "warpSize");
    private static final Set<String> NEVER_ZERO = Set.of("blockDim", "gridDim", "warpSize");
    private static final Set<String> PURE_CALLS = Set.of("min", "max", "abs", "sizeof");
    private static final Set<String> ARITHMETIC = Set.of("+", "-", "*", "/", "%", ".", "(");
    private static final Set<String> IMPURE =
            Set.of("[", "->", "->*", ".*", ";", "new", "delete", "throw", "template", "operator", "__extension__");

    private final Tokens tokens;
    private final OuterNames outer;
    private final Set<String> objects = new HashSet<>();

    Expressions(Tokens tokens, OuterNames outer) {
        this.tokens = tokens;
        this.outer = outer;
    }

    /** Returns whether the specifiers can only mean a number. */
    boolean isNumber(Range specifiers) {
        return outer.isNumber(specifiers);
    }

    /** Returns whether the specifiers can only mean an integer other than {@code bool}. */
    boolean isInteger(Range specifiers) {
        return !specifiers.isEmpty() && outer.isInteger(specifiers);
    }

    /** Returns the tokens that are not inside brackets. */
    List<Integer> outermost(Range code) {
        return IntStream.iterate(code.from(), i -> i < code.to(), tokens::after)
                .boxed()
                .toList();
    }

    /** Notes a parameter or constant. If it may be of a class, only its members can be used without running code. */
    void noteConstant(Range specifiers, Declaration.Variable variable) {
        if (variable.pointers().isEmpty() && variable.suffix().isEmpty() && !isNumber(specifiers)) {
            objects.add(tokens.at(variable.name()));
        }
    }

    /** Judges an expression, given the kernel's variables that are in scope. */
    Variance varianceOf(Range expression, Map<String, Variance> locals) {
        return tokens.mentionsAny(expression, Keywords.ASSIGNMENTS)
                ? Variance.UNKNOWN
                : varianceOfOperands(expression, locals);
    }

    /** Like {@link #varianceOf}, but lets the expression assign. */
    Variance varianceOfOperands(Range expression, Map<String, Variance> locals) {
        return expression
                .indexes()
                .mapToObj(i -> varianceAt(i, expression, locals))
                .reduce(Variance.UNIFORM, Variance::or);
    }

    Variance varianceOfInitialiser(Declaration.Variable variable, Map<String, Variance> locals) {
        Range initialiser = variable.initialiser();
        Range value =
                tokens.is(initialiser.from(), "=") ? new Range(initialiser.from() + 1, initialiser.to()) : initialiser;
        return value.isEmpty() ? Variance.UNKNOWN : varianceOf(value, locals);
    }

    /** Returns whether evaluating it where the source does not could divide by zero. */
    boolean mayTrap(Range expression, Map<String, Variance> locals) {
        return expression
                .indexes()
                .anyMatch(i -> (tokens.is(i, "/") || tokens.is(i, "%")) && !isSafeDivisor(i + 1, locals));
    }

    /** Returns a form of the value in {@code int i = blockIdx.x * n + threadIdx.x} that vectorises more often. */
    Optional<String> signedIndex(Range type, Range value, Set<String> threadXNames) {
        if (!tokens.code(type).matches("(const )?int( const)?") || !tokens.mentions(value, "blockIdx")) {
            return Optional.empty();
        }
        return findTerm(value, threadXNames).map(term -> {
            String start = tokens.code(new Range(value.from(), term.from())) + " 0u "
                    + tokens.code(new Range(term.to(), value.to()));
            return "::joffload::signedIndex(" + start + ", " + tokens.code(value) + ")";
        });
    }

    /** If the expression is a sum, returns a term that is added to it and has one of the spellings. */
    private Optional<Range> findTerm(Range sum, Set<String> spellings) {
        Range term = null;
        for (int i = sum.from(); i < sum.to(); i = tokens.after(i)) {
            if (!tokens.isWord(i) && !tokens.isNumber(i) && !ARITHMETIC.contains(tokens.at(i))) {
                return Optional.empty();
            }
            Range operand = new Range(i, tokens.is(i + 1, ".") ? i + 3 : i + 1);
            boolean isAdded = i == sum.from()
                    || (tokens.is(i - 1, "+") && !Set.of("*", "/", "%", "-").contains(tokens.at(i - 2)));
            boolean endsTerm = operand.to() == sum.to() || tokens.is(operand.to(), "+") || tokens.is(operand.to(), "-");
            if (isAdded && endsTerm && spellings.contains(tokens.code(operand))) {
                term = operand;
            }
        }
        return Optional.ofNullable(term);
    }

    /** A divisor that is known when compiling is not zero, or the compiler would object. */
    private boolean isSafeDivisor(int first, Map<String, Variance> locals) {
        return NEVER_ZERO.contains(tokens.at(first))
                || (!tokens.is(tokens.after(first), "(")
                        && (tokens.isNumber(first) || tokens.isName(first) || tokens.is(first, "("))
                        && new Range(first, tokens.after(first))
                                .indexes()
                                .mapToObj(tokens::at)
                                .noneMatch(word -> locals.containsKey(word)
                                        || BUILTINS.contains(word)
                                        || outer.isSetByHost(word)
                                        || outer.isNumberType(word)));
    }

    private Variance varianceAt(int i, Range expression, Map<String, Variance> locals) {
        String text = tokens.at(i);
        if (IMPURE.contains(text) || (text.equals("{") && i != expression.from())) {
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
        boolean isObject = local == null ? outer.isObject(name) : objects.contains(name);
        if (isObject && !tokens.is(i + 1, ".")) {
            return Variance.UNKNOWN;
        }
        if (local != null) {
            return local;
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
                && !BUILTINS.contains(tokens.at(member - 2))
                && IntStream.range(member, expression.to())
                        .anyMatch(i -> tokens.at(i).endsWith(">") && tokens.is(i + 1, "("));
    }

    private boolean isCall(int parenthesis) {
        int before = parenthesis - 1;
        if (tokens.is(before, ")")) {
            return !isNumber(tokens.inside(tokens.partner(before)));
        }
        boolean isPure = PURE_CALLS.contains(tokens.at(before)) || outer.isNumberType(tokens.at(before));
        return tokens.isName(before) && (!isPure || tokens.isMember(before));
    }

    /** Tells {@code (a + 1) * b} from {@code (T) *b}. */
    private boolean endsValue(int i, Map<String, Variance> locals) {
        if (!tokens.is(i, ")")) {
            return tokens.isName(i) || tokens.isNumber(i);
        }
        int opener = tokens.partner(i);
        return PURE_CALLS.contains(tokens.at(opener - 1))
                || tokens.inside(opener)
                        .indexes()
                        .anyMatch(j -> tokens.isNumber(j) || tokens.is(j, ".") || locals.containsKey(tokens.at(j)));
    }
}
