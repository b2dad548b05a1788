package org.joffload.plugin.host.lowering;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.joffload.cudafrontend.tokens.Declaration;
import org.joffload.cudafrontend.tokens.Declaration.Variable;
import org.joffload.cudafrontend.tokens.Range;
import org.joffload.cudafrontend.tokens.Tokens;

/**
 * Rewrites the body of a kernel so that it runs a whole block, as loops over the threads that a compiler can vectorise.
 *
 * <p>Each region between barriers becomes one loop. A loop or {@code if} around a barrier must be the same for
 * all threads, and runs once for the block. A bounds check such as {@code if (i < n)} is taken out of its loop. {@link
 * Region} decides what becomes of the variables.
 *
 * <p>This works on tokens and knows no types, so it must be sure or step back. The compiler checks its {@link Assumptions},
 * and that variables taken to be constant can be declared {@code const}. What depends on values is checked at run time,
 * by a {@link StepBack} or in the loop that it concerns. A kernel that is {@link Unsupported} runs as it was written.
 */
final class BlockFunction {
    private static final String RETURNED = "joffload_returned[" + ThreadScope.THREAD + "]";

    private static final String NOT_UNIFORM = "reads memory, calls a function or depends on the thread";

    private final KernelSource source;
    private final Tokens tokens;
    private final Reach barriers;
    private final Expressions expressions;
    private final Uses uses;
    private final Range body;
    private final List<Statement> statements;
    private final BlockVariables blockVariables;
    private final StepBack stepBack;
    private final boolean isFullEffort;
    private final boolean tracksReturns;
    private final StringBuilder out = new StringBuilder();
    private boolean returnsBeforeBarrier;

    private BlockFunction(KernelSource source, Range body, boolean isFullEffort, boolean tracksReturns) {
        this.source = source;
        this.isFullEffort = isFullEffort;
        this.tokens = source.tokens();
        this.barriers = source.facts().barriers();
        this.expressions = source.expressions();
        this.uses = source.uses();
        this.body = body;
        this.statements = Statement.parseAll(tokens, body);
        this.blockVariables = new BlockVariables(source, isFullEffort ? statements : List.of());
        this.stepBack = new StepBack(barriers.isNamedIn(body));
        this.tracksReturns = tracksReturns;
    }

    /** Returns the new statements, for a function with the kernel's parameters. */
    static String write(KernelSource source, Range parameters, Range body, boolean isFullEffort) {
        BlockFunction function = new BlockFunction(source, body, isFullEffort, false).write(parameters);
        if (function.returnsBeforeBarrier) {
            function = new BlockFunction(source, body, isFullEffort, true).write(parameters);
        }
        return function.out.toString();
    }

    private BlockFunction write(Range declared) {
        Parameters parameters = new Parameters(source, declared, body);
        out.append(stepBack.ifMemoryIsHuge() + parameters.lambdaHead() + "{ ");
        ThreadScope scope = new ThreadScope();
        if (tracksReturns) {
            out.append("bool joffload_returned[::joffload::kMaxBlockThreads] = {}; ");
            scope.addGuard("!" + RETURNED, Optional.empty());
        }
        out.append(parameters.declareIn(scope));
        writeStatements(statements, scope, true);
        out.append(" }();");
        return this;
    }

    private void writeStatements(List<Statement> statements, ThreadScope scope, boolean isKernelBody) {
        int end = statements.isEmpty() ? 0 : statements.getLast().range().to();
        int first = 0;
        for (int next = 0; next <= statements.size(); next++) {
            boolean isLast = next == statements.size();
            if (isLast || isOfTheBlock(statements.get(next), scope)) {
                Range afterBarrier =
                        new Range(isLast ? end : statements.get(next).range().from(), end);
                Region region = new Region(source, blockVariables, stepBack, scope, afterBarrier, isKernelBody);
                statements.subList(first, next).forEach(region::add);
                writeRegion(region, scope, isKernelBody && isLast);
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

    private void writeRegion(Region region, ThreadScope scope, boolean endsKernel) {
        out.append(region.blockCode());
        Optional<Statement.If> guard = region.soleGuard();
        Optional<StrideLoop> strideLoop = region.soleStrideLoop();
        if (strideLoop.isPresent()) {
            stepBack.noteEffects();
            List<Piece> round = Piece.inside(tokens, strideLoop.get().body());
            out.append(strideLoop.get().code(tokens, scope, inRound -> loop(round, inRound)));
        } else if (guard.isPresent()) {
            writeGuarded(guard.get().condition(), true, guard.get().then(), scope, endsKernel);
            guard.get()
                    .otherwise()
                    .ifPresent(otherwise -> writeGuarded(guard.get().condition(), false, otherwise, scope, endsKernel));
        } else {
            writeThreadLoop(region.threadCode(), scope, endsKernel);
        }
        region.laterDeclarations().forEach(scope::add);
    }

    private void writeGuarded(
            Range condition, boolean wanted, Statement branch, ThreadScope scope, boolean endsKernel) {
        ThreadScope guarded = scope.nested();
        new Guards(source, guarded).add(condition, wanted);
        if (tokens.mentionsAny(branch.range(), Region.OF_THE_BLOCK)) {
            writeThreadLoop(Piece.inside(tokens, branch), guarded, endsKernel);
            return;
        }
        Region region = new Region(source, blockVariables, stepBack, guarded, new Range(0, 0), endsKernel);
        branch.unwrapped().forEach(region::add);
        out.append("{ ");
        writeRegion(region, guarded, endsKernel);
        out.append(" }");
    }

    private void writeThreadLoop(List<Piece> pieces, ThreadScope scope, boolean endsKernel) {
        if (pieces.isEmpty()) {
            return;
        }
        stepBack.noteEffects();
        if (!endsKernel && pieces.stream().anyMatch(piece -> tokens.mentions(piece.range(), "return"))) {
            returnsBeforeBarrier = true;
            Piece.statementsIn(pieces)
                    .filter(Statement::hasLoop)
                    .forEach(loop -> source.noteScalar(new Unsupported(
                            loop.range().from(), "a loop stands beside a return that comes before a barrier")));
            // A return leaves the lambda before the flag is cleared again.
            out.append(scope.loop(RETURNED + " = true; { " + Piece.codeOf(pieces) + " } " + RETURNED + " = false;"));
        } else {
            out.append(loop(pieces, scope));
        }
    }

    private String loop(List<Piece> pieces, ThreadScope scope) {
        String oneThread = scope.lambda(Piece.codeOf(pieces));
        Optional<String> lanes = isFullEffort ? LaneLoops.write(source, body, pieces, scope) : Optional.empty();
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
                Unsupported.unless(
                        tokens.code(simple.range()).equals("__syncthreads ( ) ;"),
                        simple.range().from(),
                        "a barrier is part of a larger statement");
            case Statement.Block block -> writeNested(block, scope.nested());
            case Statement.If branch -> {
                Unsupported.unless(
                        expressions.varianceOf(branch.condition(), scope.variables()) == Variance.UNIFORM,
                        branch.range().from(),
                        "the condition of an if around a barrier " + NOT_UNIFORM);
                out.append(scope.exitIfDeserted() + " if (" + tokens.code(branch.condition()) + ") ");
                writeNested(branch.then(), scope.nested());
                branch.otherwise().ifPresent(otherwise -> {
                    out.append(" else ");
                    writeNested(otherwise, scope.nested());
                });
            }
            case Statement.For _, Statement.While _, Statement.Do _ ->
                writeLoopOfTheBlock(LoopParts.of(tokens, statement), scope);
            case Statement.Opaque opaque ->
                throw new Unsupported(opaque.range().from(), "a barrier is inside a switch or an if constexpr");
        }
    }

    private void writeNested(Statement statement, ThreadScope scope) {
        out.append("{ ");
        writeStatements(statement.unwrapped(), scope, false);
        out.append(" }");
    }

    private void writeLoopOfTheBlock(LoopParts loop, ThreadScope outer) {
        stepBack.noteEffects();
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
        Unsupported.unless(
                blockVariables.isUniform(code, scope),
                code.from(),
                "the control of a loop around a barrier " + NOT_UNIFORM);
        return blockVariables.codeOf(code, scope);
    }

    private List<String> declareCounters(Range start, Statement body, ThreadScope scope) {
        String counterOf = "the counter of a loop around a barrier ";
        Declaration declaration = Declaration.parse(tokens, start)
                .filter(parsed -> expressions.isNumber(parsed.specifiers()))
                .filter(parsed -> parsed.variables().stream()
                        .allMatch(counter ->
                                counter.pointers().isEmpty() && counter.suffix().isEmpty()))
                .orElseThrow(() -> new Unsupported(start.from(), counterOf + "is not plainly a number"));
        List<String> names = new ArrayList<>();
        for (Variable counter : declaration.variables()) {
            int at = counter.name();
            String name = tokens.at(at);
            Unsupported.unless(!scope.isTaken(name), at, counterOf + "hides another " + name);
            Unsupported.unless(
                    expressions.varianceOfInitialiser(counter, scope.variables()) == Variance.UNIFORM,
                    at,
                    counterOf + NOT_UNIFORM);
            Unsupported.unless(!uses.mayModify(name, body.range()), at, counterOf + "may change in the loop's body");
            scope.variables().put(name, Variance.UNIFORM);
            names.add(name);
        }
        return names;
    }
}
