package org.joffload.plugin.host.lowering;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.joffload.cudafrontend.tokens.Declaration;
import org.joffload.cudafrontend.tokens.Keywords;
import org.joffload.cudafrontend.tokens.Range;
import org.joffload.cudafrontend.tokens.Tokens;

/**
 * Writes the statements of one scope for a group of lanes.
 *
 * <p>A loop, or a branch around one, is run by the group. Where the lanes disagree on it, each has a mask, and the group
 * goes on until all masks are off. A {@code break}, {@code continue} or {@code return} turns masks off. Within a loop, a
 * branch around memory accesses is the group's too, so that it runs unmasked when all lanes take it.
 *
 * <p>What is {@link Unsupported} within a loop leaves that whole loop to each lane, as it was written.
 */
final class LaneStatements {
    private static final List<String> JUMPS = List.of("break", "continue", "return");
    private static final Set<String> NOT_FOR_A_LANE = Set.of("typedef", "extern", "thread_local", "{");

    private static final Set<String> RETURN = Set.of("return");

    private final KernelSource source;
    private final Tokens tokens;
    private final LaneCode code;
    private final ThreadScope scope;
    private final Accesses accesses;
    private Masks masks;
    private Optional<String> counterName = Optional.empty();
    private boolean isInSearch;
    private boolean hasGroupLoop;

    private LaneStatements(KernelSource source, LaneCode code, Masks masks) {
        this.source = source;
        this.tokens = source.tokens();
        this.code = code;
        this.scope = code.scope();
        this.accesses = new Accesses(source, scope);
        this.masks = masks;
    }

    /** Returns whether any loop is run by the group. */
    static boolean write(KernelSource source, List<Piece> pieces, LaneCode code) {
        LaneStatements writer = new LaneStatements(source, code, Masks.NONE);
        if (pieces.stream().anyMatch(piece -> source.tokens().mentions(piece.range(), "return"))) {
            writer.addMask("joffload_running");
        }
        writer.addAll(pieces);
        return writer.hasGroupLoop;
    }

    private LaneStatements nested(Masks around) {
        LaneStatements inner = new LaneStatements(source, new LaneCode(scope.nested()), around);
        inner.counterName = counterName;
        inner.isInSearch = isInSearch;
        return inner;
    }

    private String finish(LaneStatements inner) {
        hasGroupLoop |= inner.hasGroupLoop;
        return "{ " + inner.code.finish() + " }";
    }

    private void addAll(List<Piece> pieces) {
        for (int i = 0; i < pieces.size(); i++) {
            List<Piece> rest = pieces.subList(i, pieces.size());
            if (!needsSplitting(rest)) {
                addTogether(rest);
                return;
            }
            switch (pieces.get(i)) {
                case Piece.Written written -> add(written.statement());
                case Piece.Declared declared -> declare(declared.local());
                case Piece.Kept kept -> {
                    code.makeWayFor(kept.name());
                    Unsupported.ifMentioned(tokens, kept.range(), RETURN, "is inside a declaration");
                    addLaneCode(kept.code(), kept.range(), false);
                    scope.addDeclaration(kept.name(), kept.lookUp());
                    scope.variables().put(kept.name(), Variance.UNKNOWN);
                }
            }
        }
    }

    private boolean needsSplitting(List<Piece> pieces) {
        Range last = pieces.getLast().range();
        return Piece.statementsIn(pieces)
                .anyMatch(statement -> isTheGroups(statement)
                        || (masks.isInLoop()
                                && jumps(statement)
                                && accesses.anyIn(new Range(statement.range().to(), last.to()))));
    }

    private boolean isTheGroups(Statement statement) {
        return statement.hasLoop()
                || (masks.isInLoop()
                        && statement
                                .flattened()
                                .filter(Statement.If.class::isInstance)
                                .flatMap(branch -> branch.parts().stream())
                                .anyMatch(branch -> accesses.anyIn(branch.range())));
    }

    private void add(Statement statement) {
        if (statement instanceof Statement.Simple simple && Declaration.startsAt(tokens, simple.range())) {
            declareAll(simple.withoutSemicolon());
        } else if (!isTheGroups(statement)) {
            int first = statement.range().from();
            Unsupported.unless(!tokens.is(first, "using"), first, "a using declaration comes before a loop");
            addTogether(List.of(Piece.of(tokens, statement)));
        } else if (masks.isInLoop()) {
            code.addGroupCode(finish(forTheGroup(statement)));
        } else {
            tryForTheGroup(statement)
                    .ifPresentOrElse(
                            inner -> code.addGroupCode(finish(inner)),
                            () -> addTogether(List.of(Piece.of(tokens, statement))));
        }
    }

    private Optional<LaneStatements> tryForTheGroup(Statement statement) {
        try {
            return Optional.of(forTheGroup(statement)).filter(inner -> inner.hasGroupLoop);
        } catch (Unsupported e) {
            source.noteScalar(e);
            return Optional.empty();
        }
    }

    private LaneStatements forTheGroup(Statement statement) {
        LaneStatements inner = nested(masks);
        switch (statement) {
            case Statement.If branch -> inner.addBranch(branch);
            case Statement.Block block -> inner.addAll(Piece.inside(tokens, block));
            default -> inner.addLoop(LoopParts.of(tokens, statement));
        }
        return inner;
    }

    private void addBranch(Statement.If branch) {
        String condition = tokens.code(branch.condition());
        requireExpression(branch.condition());
        if (isUniform(branch.condition())) {
            code.addGroupCode("if (" + masks.anyLane() + ") { if (" + condition + ") " + block(branch.then(), masks)
                    + branch.otherwise()
                            .map(otherwise -> " else " + block(otherwise, masks))
                            .orElse("") + " }");
            return;
        }
        String then = "joffload_then_" + branch.range().from();
        String otherwise = "joffload_else_" + branch.range().from();
        code.addMask(then);
        code.addMask(otherwise);
        code.addLaneCode(then + " = 0; " + otherwise + " = 0;", Optional.empty(), false, false);
        addLaneCode(
                "if ( " + condition + " ) " + then + " = ::joffload::kOn; else " + otherwise + " = ::joffload::kOn;",
                branch.condition(),
                true);
        code.addGroupCode(block(branch.then(), masks.with(then)));
        branch.otherwise().ifPresent(statement -> code.addGroupCode(block(statement, masks.with(otherwise))));
    }

    private String block(Statement statement, Masks around) {
        LaneStatements inner = nested(around);
        inner.addAll(Piece.inside(tokens, statement));
        return finish(inner);
    }

    private void addLoop(LoopParts loop) {
        requireExpression(loop.condition());
        Optional<LaneCounter> counter = LaneCounter.of(source, loop, scope);
        if (counter.isEmpty() && Declaration.startsAt(tokens, loop.start())) {
            declareAll(loop.start());
        } else if (counter.isEmpty()) {
            addExpression(loop.start());
        }
        String mayEnter = masks.anyLane();
        String looping = "joffload_looping_" + loop.body().range().from();
        code.addMask(looping);
        code.addLaneCode(looping + " = " + masks.value() + " ;", Optional.empty(), false, true);

        LaneStatements round = nested(masks.enteringLoop());
        String header = counter.map(shared -> shared.header(tokens)
                        + leaveIfItWraps(shared, loop, looping)
                        + shared.declareIn(source, round.scope))
                .orElse("for (;;) {");
        round.addRound(loop, counter, looping);
        code.addGroupCode("if (" + mayEnter + ") " + header + finish(round) + " }");
        hasGroupLoop |= !runsOnce(loop);
    }

    /** Returns code for the start of a round, by which each lane finishes the loop on its own if a counter may wrap. */
    private String leaveIfItWraps(LaneCounter counter, LoopParts loop, String looping) {
        if (counter.isUniform()) {
            return "";
        }
        counter.measureRoom(tokens, code);
        LaneStatements alone = nested(masks.with(looping));
        String end = "joffload_end_" + loop.start().from();
        String rest = "::joffload::keepScalar(); for ( " + counter.resumed(tokens) + " ; "
                + tokens.code(loop.condition()) + " ; " + tokens.code(loop.step()) + " ) "
                + alone.withJumpsTo(end, loop.body(), List.of("return"));
        alone.code.addLaneCode(rest, alone.masks.current(), false, true);
        alone.code.addLabel(end);
        return "if (" + counter.mayWrap() + ") { " + finish(alone) + " break; } ";
    }

    /** As in a macro's {@code do { } while (0)}. */
    private boolean runsOnce(LoopParts loop) {
        return Set.of("0", "false").contains(tokens.code(loop.again()));
    }

    private void addRound(LoopParts loop, Optional<LaneCounter> counter, String looping) {
        boolean lanesLeave = !isUniform(loop.condition())
                || !loop.again().isEmpty()
                || loop.body().mayLeaveBy(tokens, "break")
                || loop.body().mayLeaveBy(tokens, "return");
        if (lanesLeave) {
            masks = runsOnce(loop) ? masks.with(looping) : masks.withLooping(looping);
        }
        counterName = counter.map(LaneCounter::name);
        isInSearch = accesses.isSearch(loop);
        Masks ofTheLoop = masks;
        counter.ifPresent(shared -> shared.keepForLater(code, masks));
        if (isUniform(loop.condition()) && !loop.condition().isEmpty()) {
            code.addGroupCode("if (!(" + tokens.code(loop.condition()) + ")) break;");
        } else {
            addTest(loop.condition());
        }
        masks = masks.enteringRound();
        if (loop.body().mayLeaveBy(tokens, "continue")) {
            addMask("joffload_round_" + loop.body().range().from());
        }
        scope.reserveNamesIn(tokens.code(loop.step()) + " " + tokens.code(loop.again()));
        addAll(Piece.inside(tokens, loop.body()));
        masks = ofTheLoop;
        if (counter.isEmpty()) {
            addExpression(loop.step());
        }
        addTest(loop.again());
        if (runsOnce(loop)) {
            code.addGroupCode("break;");
        } else if (lanesLeave) {
            code.addGroupCode("if (!" + masks.anyLane() + ") break;");
        }
    }

    private void addTest(Range condition) {
        if (!condition.isEmpty()) {
            addLaneCode("if (!( " + tokens.code(condition) + " )) { " + masks.leaveBy("break") + "}", condition, true);
        }
    }

    /** The lanes that get here start with it set. */
    private void addMask(String name) {
        code.addMask(name);
        code.addLaneCode(name + " = " + masks.value() + " ;", Optional.empty(), false, true);
        masks = masks.with(name);
    }

    private boolean isUniform(Range expression) {
        return source.expressions().varianceOf(expression, scope.variables()) == Variance.UNIFORM;
    }

    private void requireExpression(Range condition) {
        boolean hasInitialiser = tokens.hasOutsideBrackets(condition, "=") || tokens.hasOutsideBrackets(condition, "{");
        Unsupported.unless(
                !tokens.mentions(condition, ";") && !(hasInitialiser && Declaration.startsAt(tokens, condition)),
                condition.from(),
                "a condition in or around a loop declares a variable");
    }

    private void declareAll(Range range) {
        Declaration declaration = Declaration.parse(tokens, range)
                .orElseThrow(
                        () -> new Unsupported(range.from(), "a declaration in or before a loop has no plain form"));
        declaration.variables().forEach(variable -> declare(new Local(source, declaration.specifiers(), variable)));
    }

    private void declare(Local local) {
        String name = local.name();
        Range initialiser = local.variable().initialiser();
        Range head = new Range(local.specifiers().from(), initialiser.from());
        int at = local.variable().name();
        String subject = name + ", in or before a loop, ";
        Unsupported.unless(!scope.isTaken(name), at, subject + "hides another name");
        Unsupported.unless(!local.isReference(), at, subject + "is a reference");
        Unsupported.unless(
                !tokens.mentionsAny(local.specifiers(), NOT_FOR_A_LANE)
                        && !tokens.mentionsAny(head, Keywords.ATTRIBUTES)
                        && !tokens.is(initialiser.from() + 1, "[")
                        && !tokens.mentions(initialiser, "return")
                        && source.uses().of(name, initialiser).findAny().isEmpty(),
                at,
                subject + "is no plain variable");
        code.makeWayFor(name);
        Variance variance = local.variance(scope);
        if (variance == Variance.UNIFORM && !local.mayTrap(scope)) {
            code.addDeclaration(local.asConstant());
        } else if (variance == Variance.BY_THREAD && local.recomputed(scope).kind() == ThreadScope.Kind.DECLARATION) {
            scope.add(local.recomputed(scope));
        } else {
            variance = Variance.UNKNOWN;
            code.addVariable(name, local.declared(), source.uses().mayHaveAddress(name, local.rest()));
            if (!initialiser.isEmpty() || !local.isScalar()) {
                String start = "::joffload::start( " + name + " , joffload_initial);";
                addLaneCode(local.declaredAs("joffload_initial") + start, initialiser, false);
            }
        }
        local.noteIn(scope, variance);
    }

    private void addExpression(Range expression) {
        if (!expression.isEmpty()) {
            addLaneCode(tokens.code(expression) + ";", expression, false);
        }
    }

    /** Each lane runs the pieces from first to last, and their variables are its own. */
    private void addTogether(List<Piece> pieces) {
        Range all = Piece.rangeOf(pieces);
        String end = "joffload_end_" + all.from();
        List<Statement> statements = Piece.statementsIn(pieces).toList();
        boolean jumps = statements.stream().anyMatch(this::jumps);
        String text = pieces.stream()
                .map(piece -> piece instanceof Piece.Written written
                        ? withJumpsTo(end, written.statement(), JUMPS)
                        : piece.code())
                .collect(joining(" "));
        new Survey(source, this::requireGain).visit(statements, scope);
        code.addLaneCode(text, masks.current(), accesses.anyIn(all), jumps);
        if (jumps) {
            code.addLabel(end);
        }
    }

    private void addLaneCode(String text, Range origin, boolean setsMask) {
        requireGain(origin, scope);
        code.addLaneCode(text, masks.current(), accesses.anyIn(origin), setsMask);
    }

    private void requireGain(Range origin, ThreadScope known) {
        boolean idlingCounts = masks.someAreIdle() && !isInSearch;
        Unsupported.unless(
                !masks.isInLoop() || new Accesses(source, known).suitLanes(origin, counterName, idlingCounts),
                origin.from(),
                "a loop walks along the thread's own row or array, stores to scattered places, or ends at different times and reads arrays");
    }

    private boolean jumps(Statement statement) {
        return JUMPS.stream().anyMatch(keyword -> statement.mayLeaveBy(tokens, keyword));
    }

    /** Returns the statement's code, in which a jump out of it turns the lane's masks off and goes to the label. */
    private String withJumpsTo(String label, Statement statement, List<String> keywords) {
        Range range = statement.range();
        Optional<String> jump = keywords.stream()
                .filter(keyword -> statement.mayLeaveBy(tokens, keyword))
                .findFirst();
        if (jump.isEmpty()) {
            return tokens.code(range);
        }
        if (statement.parts().isEmpty()) {
            Unsupported.unless(
                    tokens.code(range).equals(jump.get() + " ;"),
                    range.from(),
                    "a " + jump.get() + " near a loop is part of a larger statement");
            return "{ " + masks.leaveBy(jump.get()) + "goto " + label + "; }";
        }
        List<String> leaving = statement.isLoop() ? List.of("return") : keywords;
        return statement.rewrite(tokens::code, part -> withJumpsTo(label, part, leaving));
    }
}
