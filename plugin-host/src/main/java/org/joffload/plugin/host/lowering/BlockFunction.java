package org.joffload.plugin.host.lowering;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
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
 * Rewrites the body of a kernel so that it runs a whole block, as loops over the threads that a compiler can vectorise.
 *
 * <p>Each stretch between barriers becomes one loop. A loop or {@code if} around a barrier must be the same for
 * all threads, and runs once for the block. A bounds check such as {@code if (i < n)} is taken out of its loop. {@link
 * Stretch} decides what becomes of the variables.
 *
 * <p>This works on tokens and knows no types, so the compiler checks what it assumes: variables taken to be constant
 * are declared {@code const}, and those taken to be plain values are asserted to be. If that does not compile, or the
 * kernel is {@link Unsupported}, it runs as it was written.
 */
final class BlockFunction {
    private static final String RETURNED = "joffload_returned[" + ThreadScope.THREAD + "]";

    private final KernelSource source;
    private final Tokens tokens;
    private final Reach barriers;
    private final Expressions expressions;
    private final Uses uses;
    private final Range body;
    private final List<Statement> statements;
    private final BlockVariables blockVariables;
    private final boolean isFullEffort;
    private final boolean tracksReturns;
    private final StringBuilder out = new StringBuilder();
    private boolean returnsBeforeBarrier;

    private BlockFunction(Tokens tokens, SourceFacts facts, Range body, boolean isFullEffort, boolean tracksReturns) {
        this.source = KernelSource.of(tokens, facts);
        this.isFullEffort = isFullEffort;
        this.tokens = tokens;
        this.barriers = facts.barriers();
        this.expressions = source.expressions();
        this.uses = source.uses();
        this.body = body;
        this.statements = Statement.parseAll(tokens, body);
        this.blockVariables = new BlockVariables(source, isFullEffort ? statements : List.of());
        this.tracksReturns = tracksReturns;
    }

    /** Returns the new body, with its braces, for a function with the kernel's parameters. */
    static Optional<String> write(
            Tokens tokens, SourceFacts facts, Range parameters, Range body, boolean isFullEffort) {
        try {
            BlockFunction function = new BlockFunction(tokens, facts, body, isFullEffort, false).write(parameters);
            if (function.returnsBeforeBarrier) {
                function = new BlockFunction(tokens, facts, body, isFullEffort, true).write(parameters);
            }
            return Optional.of(function.out.toString());
        } catch (Unsupported e) {
            return Optional.empty();
        }
    }

    private BlockFunction write(Range parameters) {
        Unsupported.unless(!barriers.mayBeHiddenFrom(parameters) && !tokens.mentions(body, "goto") && !hasOwnState());
        // The types of the variables change slightly, and these would show it.
        Unsupported.unless(!tokens.mentionsAny(body, Keywords.TYPE_QUERIES));
        Unsupported.unless(!tokens.mentionsAny(body, Set.of("__func__", "__FUNCTION__", "__PRETTY_FUNCTION__")));

        List<String> names = declareParameters(parameters);
        List<String> modified =
                names.stream().filter(name -> uses.mayModify(name, body)).toList();
        // What a lambda captures by value is const.
        String captures = names.stream()
                .map(name -> modified.contains(name) ? "joffload_given_" + name + " = " + name : name)
                .collect(joining(", "));
        out.append("{ [" + captures + "]() __attribute__((always_inline)) { ");
        ThreadScope scope = new ThreadScope();
        if (tracksReturns) {
            out.append("bool joffload_returned[::joffload::kMaxBlockThreads] = {}; ");
            scope.addGuard("!" + RETURNED, Optional.empty());
        }
        names.forEach(
                name -> scope.variables().put(name, modified.contains(name) ? Variance.UNKNOWN : Variance.UNIFORM));
        modified.forEach(name -> giveEachThreadItsOwn(name, scope));
        writeStatements(statements, scope, true);
        out.append(" }(); }");
        return this;
    }

    /** A static variable would exist twice, as the original kernel still runs very wide grids. */
    private boolean hasOwnState() {
        return body.indexes()
                .filter(i -> tokens.is(i, "static"))
                .anyMatch(
                        i -> !tokens.mentionsAny(new Range(i - 1, i + 2), Set.of("__shared__", "constexpr", "const")));
    }

    private List<String> declareParameters(Range parameters) {
        List<Local> locals = Local.parametersOf(source, parameters);
        locals.forEach(local -> expressions.noteConstant(local.specifiers(), local.variable()));
        return locals.stream().map(Local::name).toList();
    }

    private void giveEachThreadItsOwn(String parameter, ThreadScope scope) {
        String given = "joffload_given_" + parameter;
        if (!barriers.isNamedIn(body)) {
            scope.add(new Step(Kind.LOOP_LOCAL_VARIABLE, parameter, "auto " + parameter + " = " + given + ";"));
            return;
        }
        String kept = "joffload_kept_" + parameter;
        out.append("static thread_local ::joffload::PerThread<::std::decay_t<decltype(" + given + ")>> " + kept + "; ");
        out.append(new ThreadScope().loop(kept + ".put(" + ThreadScope.THREAD + ", " + given + ");"));
        scope.addDeclaration(parameter, "auto& " + parameter + " = " + kept + "[" + ThreadScope.THREAD + "];");
    }

    private void writeStatements(List<Statement> statements, ThreadScope scope, boolean isKernelBody) {
        int end = statements.isEmpty() ? 0 : statements.getLast().range().to();
        int first = 0;
        for (int next = 0; next <= statements.size(); next++) {
            boolean isLast = next == statements.size();
            if (isLast || isOfTheBlock(statements.get(next), scope)) {
                Range afterBarrier =
                        new Range(isLast ? end : statements.get(next).range().from(), end);
                Stretch stretch = new Stretch(source, blockVariables, scope, afterBarrier, isKernelBody);
                statements.subList(first, next).forEach(stretch::add);
                writeStretch(stretch, scope, isKernelBody && isLast);
                if (!isLast) {
                    writeForTheBlock(statements.get(next), scope);
                }
                first = next + 1;
            }
        }
    }

    private boolean isOfTheBlock(Statement statement, ThreadScope scope) {
        return barriers.isNamedIn(statement.range()) || blockVariables.isUpdate(statement, scope);
    }

    private void writeStretch(Stretch stretch, ThreadScope scope, boolean endsKernel) {
        out.append(stretch.blockCode());
        Optional<Statement.If> guard = stretch.soleGuard();
        Optional<StrideLoop> strideLoop = stretch.soleStrideLoop();
        if (strideLoop.isPresent()) {
            List<Piece> round = Piece.inside(tokens, strideLoop.get().body());
            out.append(strideLoop.get().code(scope, inRound -> loop(round, inRound)));
        } else if (guard.isPresent()) {
            writeGuarded(guard.get().condition(), true, guard.get().then(), scope, endsKernel);
            guard.get()
                    .otherwise()
                    .ifPresent(otherwise -> writeGuarded(guard.get().condition(), false, otherwise, scope, endsKernel));
        } else {
            writeThreadLoop(stretch.threadCode(), scope, endsKernel);
        }
        stretch.laterDeclarations().forEach(scope::add);
    }

    private void writeGuarded(
            Range condition, boolean wanted, Statement branch, ThreadScope scope, boolean endsKernel) {
        ThreadScope guarded = scope.nested();
        new Guards(source, guarded).add(condition, wanted);
        if (tokens.mentionsAny(branch.range(), Stretch.OF_THE_BLOCK)) {
            writeThreadLoop(Piece.inside(tokens, branch), guarded, endsKernel);
            return;
        }
        Stretch stretch = new Stretch(source, blockVariables, guarded, new Range(0, 0), endsKernel);
        branch.unwrapped().forEach(stretch::add);
        out.append("{ ");
        writeStretch(stretch, guarded, endsKernel);
        out.append(" }");
    }

    private void writeThreadLoop(List<Piece> pieces, ThreadScope scope, boolean endsKernel) {
        if (!endsKernel && pieces.stream().anyMatch(piece -> tokens.mentions(piece.range(), "return"))) {
            returnsBeforeBarrier = true;
            // A return leaves the lambda before the flag is cleared again.
            out.append(scope.loop(RETURNED + " = true; { " + Piece.codeOf(pieces) + " } " + RETURNED + " = false;"));
        } else if (!pieces.isEmpty()) {
            out.append(loop(pieces, scope));
        }
    }

    private String loop(List<Piece> pieces, ThreadScope scope) {
        String oneThread = scope.lambda(Piece.codeOf(pieces));
        Optional<String> lanes = isFullEffort ? LaneLoops.write(source, pieces, scope) : Optional.empty();
        return scope.loopOver(lanes.map(group -> "::joffload::inLanes(" + group + ", " + oneThread + ")")
                .orElse(oneThread));
    }

    private void writeForTheBlock(Statement statement, ThreadScope scope) {
        switch (statement) {
            case Statement.Simple update
            when blockVariables.isUpdate(update, scope) -> {
                boolean mayTrap = expressions.mayTrap(update.range(), scope.variables());
                out.append(
                        (mayTrap ? scope.exitIfDeserted() : "") + uniformCode(update.withoutSemicolon(), scope) + "; ");
            }
            // The loop before it has ended, so every thread has arrived.
            case Statement.Simple simple ->
                Unsupported.unless(tokens.code(simple.range()).equals("__syncthreads ( ) ;"));
            case Statement.Block block -> writeNested(block, scope.nested());
            case Statement.If branch -> {
                Unsupported.unless(expressions.varianceOf(branch.condition(), scope.variables()) == Variance.UNIFORM);
                out.append(scope.exitIfDeserted() + " if (" + tokens.code(branch.condition()) + ") ");
                writeNested(branch.then(), scope.nested());
                branch.otherwise().ifPresent(otherwise -> {
                    out.append(" else ");
                    writeNested(otherwise, scope.nested());
                });
            }
            case Statement.For _, Statement.While _, Statement.Do _ ->
                writeLoopOfTheBlock(LoopParts.of(tokens, statement), scope);
            case Statement.Opaque _ -> throw new Unsupported();
        }
    }

    private void writeNested(Statement statement, ThreadScope scope) {
        out.append("{ ");
        writeStatements(statement.unwrapped(), scope, false);
        out.append(" }");
    }

    private void writeLoopOfTheBlock(LoopParts loop, ThreadScope outer) {
        ThreadScope scope = outer.nested();
        boolean declares = Declaration.startsAt(tokens, loop.start());
        List<String> counters = declares ? declareCounters(loop.start(), loop.body(), scope) : List.of();
        String start = declares ? tokens.code(loop.start()) : uniformCode(loop.start(), scope);
        out.append(outer.exitIfDeserted() + " for (" + start + "; " + uniformCode(loop.condition(), scope) + "; "
                + uniformCode(loop.step(), scope) + ") { ");
        counters.forEach(name -> out.append("const auto joffload_counter_" + name + " = " + name + "; "));
        out.append("{ ");
        counters.forEach(name -> out.append("const auto " + name + " = joffload_counter_" + name + "; "));
        writeNested(loop.body(), scope);
        out.append(" } " + (tracksReturns ? outer.exitIfDeserted() : ""));
        out.append(loop.again().isEmpty() ? " }" : " if (!(" + uniformCode(loop.again(), scope) + ")) break; }");
    }

    /** Only counters and the block's variables are not const, so they are all that the code can assign to. */
    private String uniformCode(Range code, ThreadScope scope) {
        Unsupported.unless(blockVariables.isUniform(code, scope));
        return blockVariables.codeOf(code, scope);
    }

    private List<String> declareCounters(Range start, Statement body, ThreadScope scope) {
        Declaration declaration = Declaration.parse(tokens, start).orElseThrow(Unsupported::new);
        Unsupported.unless(expressions.isNumber(declaration.specifiers()));
        List<String> names = new ArrayList<>();
        for (Variable counter : declaration.variables()) {
            String name = tokens.at(counter.name());
            Unsupported.unless(!scope.isTaken(name)
                    && counter.pointers().isEmpty()
                    && counter.suffix().isEmpty());
            Unsupported.unless(expressions.varianceOfInitialiser(counter, scope.variables()) == Variance.UNIFORM);
            Unsupported.unless(!uses.mayModify(name, body.range()));
            scope.variables().put(name, Variance.UNIFORM);
            names.add(name);
        }
        return names;
    }
}
