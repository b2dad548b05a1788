package org.joffload.plugin.host.lowering;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Judges expressions and the uses of variables from their tokens. When in doubt, it says {@code UNKNOWN} or "may". */
final class Expressions {
    private static final Set<String> UNIFORM_BUILTINS = Set.of("blockIdx", "blockDim", "gridDim", "warpSize");
    private static final Set<String> PURE_CALLS = Set.of("min", "max", "abs", "sizeof");
    private static final Pattern INTEGER_TYPE = Pattern.compile("size_t|ptrdiff_t|uint|u?int\\d+_t");
    private static final Set<String> ARITHMETIC = Set.of("+", "-", "*", "/", "%", ".", "(");
    private static final Set<String> IMPURE =
            Set.of("[", "->", "->*", ".*", ";", "new", "delete", "throw", "__extension__");

    private final Tokens tokens;
    private final SourceFacts facts;

    Expressions(Tokens tokens, SourceFacts facts) {
        this.tokens = tokens;
        this.facts = facts;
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

    /** Returns whether evaluating it where the source does not could divide by zero. */
    boolean mayTrap(Range expression) {
        return expression
                .indexes()
                .anyMatch(i -> (tokens.is(i, "/") || tokens.is(i, "%"))
                        && !tokens.isNumber(i + 1)
                        && !tokens.is(i + 1, "blockDim")
                        && !tokens.is(i + 1, "gridDim"));
    }

    /** Returns a form of the value in {@code int i = blockIdx.x * n + threadIdx.x} that vectorises more often. */
    Optional<String> signedIndex(Range type, Range value, Set<String> threadXNames) {
        if (!tokens.code(type).matches("(const )?int( const)?") || !tokens.mentions(value, "blockIdx")) {
            return Optional.empty();
        }
        return withoutThreadX(value, threadXNames).map(start -> "::joffload::signedIndex(" + start + ", " + tokens.code(value) + ")");
    }

    /** If the expression is a sum with {@code threadIdx.x} as one term, returns it with zero in that term's place. */
    private Optional<String> withoutThreadX(Range sum, Set<String> threadXNames) { Range term = null;
        for (int i = sum.from(); i < sum.to(); i = tokens.after(i)) {
            if (!tokens.isWord(i) && !tokens.isNumber(i) && !ARITHMETIC.contains(tokens.at(i))) {
                return Optional.empty();
            }
            boolean isAdded = i == sum.from()
                    || (tokens.is(i - 1, "+") && !Set.of("*", "/", "%", "-").contains(tokens.at(i - 2)));
            Range operand = new Range(i, tokens.is(i + 1, ".") ? i + 3 : i + 1);
boolean endsTerm = operand.to() == sum.to() || tokens.is(operand.to(), "+") || tokens.is(operand.to(), "-");
if (isAdded && endsTerm && threadXNames.contains(tokens.code(operand))) { term = operand; }
        }
        return Optional.ofNullable(term).map(x -> tokens.code(new Range(sum.from(), x.from())) + " 0u " + tokens.code(new Range(x.to(), sum.to())));
    }

    /** Returns whether the code may assign to a variable, or keep a pointer or reference to it. */
    boolean mayModify(String name, Range code) {
        return uses(name, code).anyMatch(i -> isAssigned(i) || escapes(i));
    }

    /** Returns whether the code may keep a pointer or reference to a variable, or to a part of it. */
    boolean mayEscape(String name, Range code) {
        return uses(name, code).anyMatch(i -> escapes(i) || tokens.is(i + 1, "."));
    }

    /** Returns whether the specifiers can only mean a number. */
    boolean isPlainType(Range specifiers) {
        return specifiers.indexes().allMatch(i -> (isTypeWord(i) && !tokens.is(i, "auto")) || tokens.is(i, "const"));
    }

    IntStream uses(String name, Range code) {
        return code.indexes().filter(i -> tokens.is(i, name) && !isMember(i));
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
        if (!tokens.isName(i) || tokens.is(i - 1, ".")) {
            return Variance.UNIFORM;
        }
        Variance local = tokens.is(i - 1, "::") ? null : locals.get(text);
        if (local != null) {
            return local;
        }
        boolean mayBeTemplate = tokens.is(i + 1, "<") && !text.equals("static_cast");
        if (facts.mayChange(text) || mayBeTemplate) {
            return Variance.UNKNOWN;
        }
        return text.equals("threadIdx") ? Variance.BY_THREAD : Variance.UNIFORM;
    }

    private boolean isCall(int parenthesis) {
        int before = parenthesis - 1;
        if (tokens.is(before, ")")) {
            return !tokens.inside(tokens.partner(before)).indexes().allMatch(this::isTypeWord);
        }
        return tokens.isName(before)
                && !isTypeWord(before)
                && (!PURE_CALLS.contains(tokens.at(before)) || isMember(before));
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
                        .anyMatch(j -> tokens.isNumber(j)
                                || tokens.is(j, ".")
                                || locals.containsKey(tokens.at(j))
                                || UNIFORM_BUILTINS.contains(tokens.at(j)));
    }

    private boolean isTypeWord(int i) {
        return Keywords.PRIMITIVES.contains(tokens.at(i))
                || INTEGER_TYPE.matcher(tokens.at(i)).matches();
    }

    private boolean isMember(int i) {
        return tokens.is(i - 1, ".") || tokens.is(i - 1, "->") || tokens.is(i - 1, "::");
    }

    private boolean isAssigned(int name) {
        Range use = wholeUse(name);
        String after = tokens.at(use.to());
        if (after.equals("[") || after.equals("->")) {
            // This reaches through a pointer, unless it indexes an array inside a struct.
            return tokens.is(name + 1, ".")
                    && after.equals("[")
                    && Keywords.ASSIGNMENTS.contains(tokens.at(tokens.after(use.to())));
        }
        boolean storesThrough = tokens.is(use.from() - 1, "*") && !after.equals("++") && !after.equals("--");
        return tokens.is(use.from() - 1, "++")
                || tokens.is(use.from() - 1, "--")
                || (Keywords.ASSIGNMENTS.contains(after) && !storesThrough);
    }

    private boolean escapes(int name) {
        Range use = wholeUse(name);
        int before = use.from() - 1;
        if ((tokens.is(use.to(), "[") || tokens.is(use.to(), "->")) && !tokens.is(name + 1, ".")) {
            return false;
        }
        boolean addressTaken = tokens.is(before, "&")
                && !tokens.isName(before - 1)
                && !tokens.isNumber(before - 1)
                && !tokens.is(before - 1, "]");
        boolean castToReference = tokens.is(before, ")") && tokens.is(before - 1, "&");
        boolean boundToReference =
                tokens.is(before, "=") && tokens.at(before - 2).startsWith("&");
        return addressTaken || castToReference || boundToReference || isPassedByReference(use);
    }

    private boolean isPassedByReference(Range use) {
        if (!Set.of("(", ",").contains(tokens.at(use.from() - 1))
                || !Set.of(")", ",").contains(tokens.at(use.to()))) {
            return false;
        }
        int closer = use.to();
        while (tokens.partner(closer) >= closer && closer < tokens.all().to()) {
            closer = tokens.after(closer);
        }
        int callee = tokens.partner(closer) - 1;
        return tokens.at(callee).endsWith(">") || facts.mayTakeReference(tokens.at(callee));
    }

    /** Widens a use over its members, and over the parentheses that macros put around it. */
    private Range wholeUse(int name) {
        int from = name;
        int to = name + 1;
        while (true) {
            boolean isCallOrHeader =
                    tokens.isWord(from - 2) || tokens.at(from - 2).endsWith(">");
            if (tokens.is(to, ".")) {
                to += 2;
            } else if (tokens.is(from - 1, "(") && tokens.is(to, ")") && !isCallOrHeader) {
                from--;
                to++;
            } else {
                return new Range(from, to);
            }
        }
    }
}
