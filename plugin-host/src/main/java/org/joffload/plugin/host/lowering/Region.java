package org.joffload.plugin.host.lowering;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.joffload.cudafrontend.tokens.Declaration;
import org.joffload.cudafrontend.tokens.Declaration.Variable;
import org.joffload.cudafrontend.tokens.Keywords;
import org.joffload.cudafrontend.tokens.Range;
import org.joffload.cudafrontend.tokens.Tokens;
import org.joffload.plugin.host.lowering.ThreadScope.Kind;
import org.joffload.plugin.host.lowering.ThreadScope.Step;

/**
 * The statements between two barriers, sorted into code for the block and code for each thread.
 *
 * <p>A variable that never changes is declared once for the block if it is uniform, and computed again in each later
 * loop if it follows from the thread's index: the compiler then still sees that indexes are consecutive. Any other
 * variable that lives past the barrier gets an array with an element for each thread.
 */
final class Region {
    static final Set<String> OF_THE_BLOCK = Set.of("__shared__", "static", "constexpr", "typedef");

    private final KernelSource source;
    private final Tokens tokens;
    private final BlockVariables blockVariables;
    private final ThreadScope scope;
    private final Range afterBarrier;
    private final boolean isKernelBody;

    private final StringBuilder blockCode = new StringBuilder();
    private final List<Piece> pieces = new ArrayList<>();
    private final List<Step> laterDeclarations = new ArrayList<>();
    private final Set<String> wordsInThreadCode = new HashSet<>();
    private final StepBack stepBack;

    /** {@code afterBarrier} is the rest of the enclosing scope from the next barrier on, and empty if none follows. */
    Region(
            KernelSource source,
            BlockVariables blockVariables,
            StepBack stepBack,
            ThreadScope scope,
            Range afterBarrier,
            boolean isKernelBody) {
        this.source = source;
        this.tokens = source.tokens();
        this.blockVariables = blockVariables;
        this.stepBack = stepBack;
        this.scope = scope;
        this.afterBarrier = afterBarrier;
        this.isKernelBody = isKernelBody;
    }

    /** Returns code that goes before the loop. */
    String blockCode() {
        return blockCode.toString();
    }

    List<Piece> threadCode() {
        return pieces;
    }

    /** Returns what later loops must declare to see this region's variables. */
    List<Step> laterDeclarations() {
        return laterDeclarations;
    }

    /** Returns the {@code if} that is all of the threads' code, if its condition can be tested ahead. */
    Optional<Statement.If> soleGuard() {
        return sole(Statement.If.class).filter(this::canTestAhead);
    }

    /** Returns the stride loop that is all of the threads' code. */
    Optional<StrideLoop> soleStrideLoop() {
        return sole(Statement.For.class).flatMap(loop -> StrideLoop.of(source, loop, scope));
    }

    void add(Statement statement) {
        Unsupported.unless(
                !statement.mayLeaveBy(tokens, "break") && !statement.mayLeaveBy(tokens, "continue"),
                statement.range().from(),
                "a break or continue leaves a loop around a barrier");
        Range range = statement.range();
        if (statement instanceof Statement.Simple simple
                && simple.withoutSemicolon().isEmpty()) {
            return;
        }
        if (afterBarrier.isEmpty() && !pieces.isEmpty()) {
            add(Piece.of(tokens, statement));
        } else if (statement instanceof Statement.If guard && isEarlyReturn(guard)) {
            addEarlyReturn(guard);
        } else if (statement instanceof Statement.Simple simple && Declaration.startsAt(tokens, range)) {
            addDeclaration(simple);
        } else {
            // It would be out of scope in the next loop.
            Unsupported.unless(
                    afterBarrier.isEmpty() || !tokens.is(range.from(), "using"),
                    range.from(),
                    "a using declaration comes before a barrier");
            add(Piece.of(tokens, statement));
        }
    }

    private <T> Optional<T> sole(Class<T> kind) {
        return pieces.size() == 1 && pieces.getFirst() instanceof Piece.Written written
                ? Optional.of(written.statement()).filter(kind::isInstance).map(kind::cast)
                : Optional.empty();
    }

    private boolean isEarlyReturn(Statement.If guard) {
        List<Statement> then = guard.then().unwrapped();
        return isKernelBody
                && pieces.isEmpty()
                && guard.otherwise().isEmpty()
                && canTestAhead(guard)
                && !blockVariables.mayGoStale(guard.condition(), afterBarrier, scope)
                && !then.isEmpty()
                && !guard.then().hasLoop()
                && tokens.code(then.getLast().range()).equals("return ;");
    }

    /** The threads that return get a loop of their own, if they have anything to do first. */
    private void addEarlyReturn(Statement.If guard) {
        if (guard.then().unwrapped().size() > 1) {
            ThreadScope returning = scope.nested();
            new Guards(source, returning).add(guard.condition(), true);
            stepBack.noteEffects();
            blockCode.append(returning.loop(tokens.code(guard.then().range())));
        }
        new Guards(source, scope).add(guard.condition(), false);
    }

    private boolean canTestAhead(Statement.If guard) {
        return source.expressions().varianceOf(guard.condition(), scope.variables()) != Variance.UNKNOWN;
    }

    private void add(Piece piece) {
        pieces.add(piece);
        piece.range().indexes().filter(i -> !tokens.is(i - 1, ".")).forEach(i -> wordsInThreadCode.add(tokens.at(i)));
    }

    private void addDeclaration(Statement.Simple statement) {
        Optional<Declaration> parsed = Declaration.parse(tokens, statement.withoutSemicolon())
                .filter(declaration -> !tokens.mentions(declaration.specifiers(), "{"))
                .filter(declaration -> declaration.variables().stream()
                        .noneMatch(variable -> scope.isTaken(tokens.at(variable.name()))));
        if (parsed.isEmpty()) {
            Unsupported.unless(
                    afterBarrier.isEmpty(),
                    statement.range().from(),
                    "the declaration "
                            + tokens.spelling(new Range(
                                    statement.range().from(), statement.range().from() + 2))
                            + " ... comes before a barrier, and defines a type, hides a name or has no plain form");
            add(Piece.of(tokens, statement));
            return;
        }
        Range specifiers = parsed.get().specifiers();
        if (tokens.mentionsAny(specifiers, OF_THE_BLOCK)) {
            requireOnlyBlockNames(statement.range());
            parsed.get().variables().forEach(variable -> noteOfTheBlock(specifiers, variable));
            blockCode.append(tokens.code(statement.range())).append(' ');
        } else {
            parsed.get()
                    .variables()
                    .forEach(variable -> addVariable(new Local(source, specifiers, variable), statement.range()));
        }
    }

    /** Outside the loop, the name of a thread's variable would mean nothing, or something else. */
    private void requireOnlyBlockNames(Range code) {
        Unsupported.unless(
                code.indexes()
                        .allMatch(i -> tokens.isMember(i)
                                || scope.variables().getOrDefault(tokens.at(i), Variance.UNIFORM) == Variance.UNIFORM),
                code.from(),
                "a type or constant depends on a variable of the thread");
    }

    private void noteOfTheBlock(Range specifiers, Variable variable) {
        String name = tokens.at(variable.name());

        Unsupported.unless(
                !wordsInThreadCode.contains(name), variable.name(), name + " hides a name that is used before it");
        // A type's name is no value, and must not make (T) *p look like a product.
        if (!tokens.mentions(specifiers, "typedef")) {
            boolean isShared = tokens.mentions(specifiers, "__shared__");
            boolean isArray = tokens.is(variable.suffix().from(), "[");
            scope.variables().put(name, isShared && !isArray ? Variance.UNKNOWN : Variance.UNIFORM);
        }
    }

    private void addVariable(Local local, Range origin) {
        if (!afterBarrier.isEmpty()
                && !wordsInThreadCode.contains(local.name())
                && blockVariables.includes(local, scope)) {
            blockCode.append(blockVariables.declare(local, scope));
            return;
        }
        Variance variance = local.variance(scope);
        if (variance == Variance.UNIFORM && !canMoveAhead(local)) {
            variance = Variance.BY_THREAD;
        }
        if (variance == Variance.BY_THREAD
                && blockVariables.mayGoStale(local.variable().initialiser(), afterBarrier, scope)) {
            variance = Variance.UNKNOWN;
        }

        if (variance == Variance.UNIFORM) {
            blockCode.append(local.asConstant());
        } else if (variance == Variance.BY_THREAD) {
            addRecomputed(local, origin);
        } else if (afterBarrier.isEmpty()
                && pieces.isEmpty()
                && local.isScalar()
                && (local.variable().initialiser().isEmpty() || local.initialVariance(scope) != Variance.UNKNOWN)) {
            // Such as "float sum = 0", which should not keep the guard after it from being taken out.
            scope.add(new Step(Kind.LOOP_LOCAL_VARIABLE, local.name(), local.declared()));
        } else if (afterBarrier.isEmpty() || (local.isScalar() && diesBeforeBarrier(local))) {
            add(new Piece.Declared(local, origin, local.declared()));
        } else {
            addKept(local, origin);
        }
        local.noteIn(scope, variance);
    }

    private boolean canMoveAhead(Local local) {
        boolean mayBeSkipped = scope.hasGuard() || !pieces.isEmpty();
        return !wordsInThreadCode.contains(local.name()) && !(mayBeSkipped && local.mayTrap(scope));
    }

    private boolean diesBeforeBarrier(Local local) {
        return source.uses().of(local.name(), afterBarrier).findAny().isEmpty()
                && !source.uses().mayEscape(local.name(), local.rest());
    }

    private void addRecomputed(Local local, Range origin) {
        if (pieces.isEmpty()) {
            Optional<SignedIndex> index =
                    local.signedIndex(scope).filter(signed -> !signed.mayWrap() || canCheck(local));
            if (index.filter(SignedIndex::mayWrap).isPresent()) {
                blockCode.append(stepBack.ifIndexWraps(tokens.code(local.value()), scope));
            }
            scope.add(local.recomputed(scope, index));
        } else {
            Step step = local.recomputed(scope);
            add(new Piece.Declared(local, origin, step.code()));
            laterDeclarations.add(step);
        }
    }

    /** The check computes it for threads that may not get here. */
    private boolean canCheck(Local index) {
        return stepBack.isPossible()
                && (!scope.hasGuard() || (!index.mayTrap(scope) && scope.isCheap(tokens.code(index.value()))));
    }

    private void addKept(Local local, Range origin) {
        Range specifiers = local.specifiers();
        Variable variable = local.variable();
        int name = variable.name();
        String lives = local.name() + " lives across a barrier, and ";
        Unsupported.unless(!local.isReference(), name, lives + "is a reference");
        Unsupported.unless(!tokens.is(variable.suffix().from() + 1, "]"), name, lives + "does not give its length");
        Unsupported.unless(
                !tokens.mentionsAny(
                        new Range(specifiers.from(), variable.suffix().to()), Keywords.ATTRIBUTES),
                name,
                lives + "has an attribute");
        Unsupported.unless(
                source.assumptions().assume(Assumption.Kind.KEEPABLE, new Range(name, name + 1)),
                name,
                lives + "has a constructor, is volatile or takes more than 4 KiB");
        String type = "joffload_type_" + variable.name();
        String kept = "joffload_kept_" + variable.name();
        String initial = "joffload_initial_" + variable.name();
        blockCode.append(
                tokens.mentions(specifiers, "auto")
                        ? deducedType(local, type)
                        : spelledType(specifiers, variable, type));
        blockCode.append("static thread_local ::joffload::PerThread<" + type + "> " + kept + "; ");
        String reference = "auto& " + local.name() + " = " + kept;
        String lookUp = reference + "[" + ThreadScope.THREAD + "];";
        String first = variable.initialiser().isEmpty()
                ? lookUp
                : local.declaredAs(initial) + reference + ".put(" + ThreadScope.THREAD + ", " + initial + ");";
        add(new Piece.Kept(local.name(), lookUp, origin, first));
        laterDeclarations.add(
                new Step(local.isPlainValue() ? Kind.KEPT_VALUE : Kind.DECLARATION, local.name(), lookUp));
    }

    private String spelledType(Range specifiers, Variable variable, String alias) {
        requireOnlyBlockNames(specifiers);
        requireOnlyBlockNames(variable.suffix());
        String type = tokens.code(specifiers).replaceAll("\\bregister\\b", "") + " " + tokens.code(variable.pointers());
        return "typedef " + type + " " + alias + " " + tokens.code(variable.suffix()) + "; ";
    }

    /** The type of a lambda that repeats the code so far, and is never called. */
    private String deducedType(Local local, String alias) {
        Unsupported.unless(
                !wordsInThreadCode.contains("return"),
                local.variable().name(),
                local.name() + " is auto, follows a return and lives across a barrier");
        String code = Piece.codeOf(pieces) + local.declared() + "return " + local.name() + ";";
        return "[[maybe_unused]] auto " + alias + "_probe = " + scope.lambda(code) + "; typedef decltype(" + alias
                + "_probe(0)) " + alias + "; ";
    }
}
