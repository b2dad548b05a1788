package org.joffload.plugin.host.lowering;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.joffload.plugin.common.source.tokens.Declaration;
import org.joffload.plugin.common.source.tokens.Declaration.Variable;
import org.joffload.plugin.common.source.tokens.Keywords;
import org.joffload.plugin.common.source.tokens.Range;
import org.joffload.plugin.common.source.tokens.Tokens;

/**
 * The statements between two barriers, sorted into code for the block and code for each thread.
 *
 * <p>A variable that never changes is declared once for the block if it is uniform, and computed again in each later
 * loop if it follows from the thread's index: the compiler then still sees that indexes are consecutive. Any other
 * variable that lives past the barrier gets an array with an element for each thread.
 */
final class Stretch {
    private static final Set<String> OF_THE_BLOCK = Set.of("__shared__", "static", "constexpr", "typedef");

    private final Tokens tokens;
    private final Expressions expressions;
    private final Uses uses;
    private final ThreadScope scope;
    private final Range afterBarrier;
    private final boolean isKernelBody;

    private final StringBuilder blockCode = new StringBuilder();
    private final StringBuilder threadCode = new StringBuilder();
    private final List<String> laterDeclarations = new ArrayList<>();
    private final List<Statement> statements = new ArrayList<>();
    private final Set<String> wordsInThreadCode = new HashSet<>();

    /** {@code afterBarrier} is the rest of the enclosing scope from the next barrier on, and empty if none follows. */
    Stretch(
            Tokens tokens,
            Expressions expressions,
            Uses uses,
            ThreadScope scope,
            Range afterBarrier,
            boolean isKernelBody) {
        this.tokens = tokens;
        this.expressions = expressions;
        this.uses = uses;
        this.scope = scope;
        this.afterBarrier = afterBarrier;
        this.isKernelBody = isKernelBody;
    }

    /** Returns declarations that go before the loop. */
    String blockCode() {
        return blockCode.toString();
    }

    String threadCode() {
        return threadCode.toString();
    }

    /** Returns what later loops must declare to see this stretch's variables. */
    List<String> laterDeclarations() {
        return laterDeclarations;
    }

    boolean mayReturn() {
        return wordsInThreadCode.contains("return");
    }

    /** Returns the {@code if} that is all of the threads' code, if its condition can be tested ahead. */
    Optional<Statement.If> soleGuard() {
        return statements.size() == 1 && statements.getFirst() instanceof Statement.If guard && canTestAhead(guard)
                ? Optional.of(guard)
                : Optional.empty();
    }

    /** Returns the stride loop that is all of the threads' code. */
    Optional<StrideLoop> soleStrideLoop() {
        return statements.size() == 1 && statements.getFirst() instanceof Statement.For loop
                ? StrideLoop.of(tokens, expressions, uses, loop, scope)
                : Optional.empty();
    }

    void add(Statement statement) {
        Unsupported.unless(!leavesLoop(statement));
        Range range = statement.range();
        if (statement instanceof Statement.Simple simple
                && simple.withoutSemicolon().isEmpty()) {
            return;
        }
        if (afterBarrier.isEmpty() && !threadCode.isEmpty()) {
            addAsItIs(statement);
        } else if (statement instanceof Statement.If guard && isEarlyReturn(guard)) {
            scope.addGuard("!(" + tokens.code(guard.condition()) + ")");
        } else if (statement instanceof Statement.Simple simple && Declaration.startsAt(tokens, range)) {
            addDeclaration(simple);
        } else {
            // It would be out of scope in the next loop.
            Unsupported.unless(afterBarrier.isEmpty() || !tokens.is(range.from(), "using"));
            addAsItIs(statement);
        }
    }

    private boolean leavesLoop(Statement statement) {
        int first = statement.range().from();
        return switch (statement) {
            case Statement.Simple _ -> tokens.is(first, "break") || tokens.is(first, "continue");
            case Statement.Block block -> block.statements().stream().anyMatch(this::leavesLoop);
            case Statement.If branch ->
                leavesLoop(branch.then())
                        || branch.otherwise().filter(this::leavesLoop).isPresent();
            case Statement.For _, Statement.Opaque _ -> false;
        };
    }

    private boolean isEarlyReturn(Statement.If guard) {
        List<Statement> then = guard.then().unwrapped();
        return isKernelBody
                && threadCode.isEmpty()
                && guard.otherwise().isEmpty()
                && canTestAhead(guard)
                && then.size() == 1
                && tokens.code(then.getFirst().range()).equals("return ;");
    }

    private boolean canTestAhead(Statement.If guard) {
        return expressions.varianceOf(guard.condition(), scope.variables()) != Variance.UNKNOWN;
    }

    private void addAsItIs(Statement statement) {
        statements.add(statement);
        addThreadCode(tokens.code(statement.range()), statement.range());
    }

    private void addThreadCode(String code, Range origin) {
        threadCode.append(code).append(' ');
        origin.indexes().filter(i -> !tokens.is(i - 1, ".")).forEach(i -> wordsInThreadCode.add(tokens.at(i)));
    }

    private void addDeclaration(Statement.Simple statement) {
        Optional<Declaration> parsed = Declaration.parse(tokens, statement.withoutSemicolon())
                .filter(declaration -> !tokens.mentions(declaration.specifiers(), "{"))
                .filter(declaration ->
                        declaration.variables().stream().noneMatch(variable -> scope.isTaken(nameOf(variable))));
        if (parsed.isEmpty()) {
            Unsupported.unless(afterBarrier.isEmpty());
            addAsItIs(statement);
        } else if (tokens.mentionsAny(parsed.get().specifiers(), OF_THE_BLOCK)) {
            requireOnlyBlockNames(statement.range());
            parsed.get()
                    .variables()
                    .forEach(variable -> noteOfTheBlock(parsed.get().specifiers(), variable));
            blockCode.append(tokens.code(statement.range())).append(' ');
        } else {
            int before = threadCode.length();
            parsed.get()
                    .variables()
                    .forEach(variable -> addVariable(parsed.get().specifiers(), variable, statement));
            if (threadCode.length() > before) {
                statements.add(statement);
            }
        }
    }

    /** Outside the loop, the name of a thread's variable would mean nothing, or something else. */
    private void requireOnlyBlockNames(Range code) {
        Unsupported.unless(code.indexes()
                .allMatch(i -> tokens.isMember(i)
                        || scope.variables().getOrDefault(tokens.at(i), Variance.UNIFORM) == Variance.UNIFORM));
    }

    private void noteOfTheBlock(Range specifiers, Variable variable) {
        expressions.noteConstant(specifiers, variable);
        Unsupported.unless(!wordsInThreadCode.contains(nameOf(variable)));
        // A type's name is no value, and must not make (T) *p look like a product.
        if (!tokens.mentions(specifiers, "typedef")) {
            boolean isShared = tokens.mentions(specifiers, "__shared__");
            boolean isArray = tokens.is(variable.suffix().from(), "[");
            scope.variables().put(nameOf(variable), isShared && !isArray ? Variance.UNKNOWN : Variance.UNIFORM);
        }
    }

    private void addVariable(Range specifiers, Variable variable, Statement statement) {
        String name = nameOf(variable);
        Range rest = new Range(variable.initialiser().to(), endOfScope(variable));
        boolean isValue =
                variable.suffix().isEmpty() && !isReference(variable) && !tokens.mentions(specifiers, "volatile");
        boolean isScalar = isValue && (!variable.pointers().isEmpty() || expressions.isNumber(specifiers));
        boolean mayBeScalar = isScalar
                || (isValue
                        && tokens.mentions(specifiers, "auto")
                        && uses.of(name, rest).noneMatch(i -> tokens.is(i + 1, ".")));
        Variance initial =
                mayBeScalar ? expressions.varianceOfInitialiser(variable, scope.variables()) : Variance.UNKNOWN;
        Variance variance = uses.mayModify(name, rest) ? Variance.UNKNOWN : initial;
        if (variance == Variance.UNIFORM && !canMoveAhead(variable)) {
            variance = Variance.BY_THREAD;
        }

        if (variance == Variance.UNIFORM) {
            blockCode.append(asConstant(specifiers, variable));
        } else if (variance == Variance.BY_THREAD) {
            addRecomputed(specifiers, variable, statement);
        } else if (afterBarrier.isEmpty() && threadCode.isEmpty() && isScalar && initial != Variance.UNKNOWN) {
            // Such as "float sum = 0", which should not keep the guard after it from being taken out.
            scope.addLoopLocalVariable(declare(specifiers, variable, name));
        } else if (afterBarrier.isEmpty() || (isScalar && diesBeforeBarrier(name, rest))) {
            addThreadCode(declare(specifiers, variable, name), statement.range());
        } else {
            addKept(specifiers, variable, statement);
        }
        scope.variables().put(name, variance);
    }

    private boolean canMoveAhead(Variable variable) {
        boolean mayBeSkipped = scope.hasGuard() || !threadCode.isEmpty();
        return !wordsInThreadCode.contains(nameOf(variable))
                && !(mayBeSkipped && expressions.mayTrap(variable.initialiser(), scope.variables()));
    }

    private boolean isReference(Variable variable) {
        return tokens.mentionsAny(variable.pointers(), Set.of("&", "&&"));
    }

    private int endOfScope(Variable variable) {
        int i = variable.initialiser().to();
        while (!tokens.is(i, "}")) {
            i = tokens.after(i);
        }
        return i;
    }

    private boolean diesBeforeBarrier(String name, Range rest) {
        return uses.of(name, afterBarrier).findAny().isEmpty() && !uses.mayEscape(name, rest);
    }

    private void addRecomputed(Range specifiers, Variable variable, Statement statement) {
        String declaration = asConstant(specifiers, variable);
        if (threadCode.isEmpty()) {
            scope.addDeclaration(declaration);
        } else {
            addThreadCode(declaration, statement.range());
            laterDeclarations.add(declaration);
        }
        boolean holdsAnIndex = tokens.code(specifiers).matches("(const )?(int|unsigned|unsigned int)");
        if (holdsAnIndex && tokens.code(variable.initialiser()).equals("= threadIdx . x")) {
            scope.threadXNames().add(nameOf(variable));
        }
    }

    private void addKept(Range specifiers, Variable variable, Statement statement) {
        Unsupported.unless(!isReference(variable)
                && !tokens.mentions(specifiers, "volatile")
                && !tokens.is(variable.suffix().from() + 1, "]"));
        Unsupported.unless(!tokens.mentionsAny(
                new Range(specifiers.from(), variable.suffix().to()), Keywords.ATTRIBUTES));
        String type = "joffload_type_" + variable.name();
        String kept = "joffload_kept_" + variable.name();
        String initial = "joffload_initial_" + variable.name();
        blockCode.append(
                tokens.mentions(specifiers, "auto")
                        ? deducedType(specifiers, variable, type)
                        : spelledType(specifiers, variable, type));
        blockCode.append("static thread_local ::joffload::PerThread<" + type + "> " + kept + "; ");
        String reference = "auto& " + nameOf(variable) + " = " + kept;
        String lookUp = reference + "[" + ThreadScope.THREAD + "];";
        String first = variable.initialiser().isEmpty()
                ? lookUp
                : declare(specifiers, variable, initial) + reference + ".put(" + ThreadScope.THREAD + ", " + initial
                        + ");";
        addThreadCode(first, statement.range());
        laterDeclarations.add(lookUp);
    }

    private String spelledType(Range specifiers, Variable variable, String alias) {
        requireOnlyBlockNames(specifiers);
        requireOnlyBlockNames(variable.suffix());
        String type = tokens.code(specifiers).replaceAll("\\bregister\\b", "") + " " + tokens.code(variable.pointers());
        return "typedef " + type + " " + alias + " " + tokens.code(variable.suffix()) + "; ";
    }

    /** The type of a lambda that repeats the code so far, and is never called. */
    private String deducedType(Range specifiers, Variable variable, String alias) {
        Unsupported.unless(!mayReturn());
        String code = threadCode + declare(specifiers, variable, nameOf(variable)) + "return " + nameOf(variable) + ";";
        return "[[maybe_unused]] auto " + alias + "_probe = " + scope.lambda(code) + "; typedef decltype(" + alias
                + "_probe(0)) " + alias + "; ";
    }

    private String asConstant(Range specifiers, Variable variable) {
        Range qualifiers = variable.pointers().isEmpty() ? specifiers : new Range(lastStar(variable), variable.name());
        String name = nameOf(variable);
        String constant = (tokens.mentions(qualifiers, "const") ? "" : "const ") + name;
        Range value = new Range(
                variable.initialiser().from() + 1, variable.initialiser().to());
        String declaration = expressions
                .signedIndex(specifiers, value, scope.threadXNames())
                .filter(_ -> variable.pointers().isEmpty() && tokens.is(value.from() - 1, "="))
                .map(index -> "const int " + name + " = " + index + "; ")
                .orElseGet(() -> declare(specifiers, variable, constant));
        return declaration + "static_assert(::std::is_scalar<decltype(" + name + ")>::value); ";
    }

    private int lastStar(Variable variable) {
        return variable.pointers()
                .indexes()
                .filter(i -> tokens.is(i, "*"))
                .max()
                .orElse(variable.pointers().from());
    }

    private String declare(Range specifiers, Variable variable, String name) {
        return String.join(
                        " ",
                        tokens.code(specifiers),
                        tokens.code(variable.pointers()),
                        name,
                        tokens.code(variable.suffix()),
                        tokens.code(variable.initialiser()))
                + "; ";
    }

    private String nameOf(Variable variable) {
        return tokens.at(variable.name());
    }
}
