package org.joffload.javakernels.lowering;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.joffload.javakernels.ir.Block;
import org.joffload.javakernels.ir.Expr;
import org.joffload.javakernels.ir.Expr.Apply;
import org.joffload.javakernels.ir.Expr.Constant;
import org.joffload.javakernels.ir.Graph;
import org.joffload.javakernels.ir.Operation.Relation;
import org.joffload.javakernels.ir.Operations;
import org.joffload.javakernels.ir.Primitive;
import org.joffload.javakernels.ir.Routine;
import org.joffload.javakernels.ir.Statement;
import org.joffload.javakernels.ir.Statement.Assign;
import org.joffload.javakernels.ir.Statement.Check;
import org.joffload.javakernels.ir.Statement.Restore;
import org.joffload.javakernels.ir.Variable;

/**
 * An item's code, cut down to what its checks need. It touches no array and only notes whether a check would fail.
 *
 * <p>A loop that can stop at a failed check cannot be vectorised. So a row runs this first, which can be, and then a
 * copy of the code with no checks if none would fail. That works if no check depends on what the stretch reads from an
 * array.
 */
final class TrialRun {
    private final Routine routine;
    private final Block end;
    private final Graph graph;
    private final Variable wouldFail;
    private final Set<Variable> unknown = new HashSet<>();
    private final Set<Block> skippedBranches = new HashSet<>();
    private final Set<Block> skipped = new HashSet<>();

    private TrialRun(Routine routine, Block start, Block end) {
        this.routine = routine;
        this.end = end;
        graph = new Graph(start, end);
        wouldFail = routine.variable(Primitive.INT, "wouldFail");
    }

    /** Changes the blocks from start to end. Returns nothing if there is no check, or one that cannot be foreseen. */
    static Optional<TrialRun> of(Routine routine, Block start, Block end) {
        if (start.reachable(_ -> false).stream()
                .allMatch(block -> checksIn(block).isEmpty())) {
            return Optional.empty();
        }
        TrialRun trial = new TrialRun(routine, start, end);
        trial.findUnknowns();
        if (!trial.graph.blocks().stream().allMatch(trial::canForesee)) {
            return Optional.empty();
        }
        trial.cutDown();
        return Optional.of(trial);
    }

    Block start() {
        return graph.blocks().getFirst();
    }

    /** It is set if a check would fail, and never cleared. */
    Variable wouldFail() {
        return wouldFail;
    }

    private static List<Check> checksIn(Block block) {
        return block.statements().stream()
                .filter(Check.class::isInstance)
                .map(Check.class::cast)
                .toList();
    }

    private void findUnknowns() {
        graph.blocks().stream().filter(this::endsLongLoop).forEach(this::skipBranch);
        for (int known = -1; known != unknown.size() + skipped.size(); ) {
            known = unknown.size() + skipped.size();
            for (Block block : graph.blocks()) {
                for (Statement statement : block.statements()) {
                    boolean isKnown =
                            statement instanceof Assign assign ? isKnown(assign.value()) : statement instanceof Restore;
                    if (!isKnown || skipped.contains(block)) {
                        statement.written().ifPresent(unknown::add);
                    }
                }
                if (block.condition().isPresent() && !isKnown(block.condition().get())) {
                    skipBranch(block);
                }
            }
        }
    }

    /** A loop up to a constant is likely to be unrolled. Running any other twice costs more than its checks. */
    private boolean endsLongLoop(Block block) {
        return block.condition().orElse(null) instanceof Apply test
                && !(test.operands().getLast() instanceof Constant)
                && graph.decidedBy(block).contains(block);
    }

    private void skipBranch(Block block) {
        if (skippedBranches.add(block)) {
            skipped.addAll(graph.decidedBy(block));
        }
    }

    /** The trial goes on after a check has failed, so it must not divide by what that check guarded. */
    private boolean isKnown(Expr value) {
        return value.variables().noneMatch(unknown::contains) && !Operations.dividesByVariable(value);
    }

    private boolean canForesee(Block block) {
        return checksIn(block).stream().allMatch(check -> !skipped.contains(block) && isKnown(check.fails()));
    }

    private void cutDown() {
        Set<Block> passed = new HashSet<>();
        for (Block block : graph.blocks()) {
            passed.add(block);
            List<Statement> kept = block.statements().stream()
                    .flatMap(statement -> trialOf(statement).stream())
                    .toList();
            block.statements().clear();
            block.statements().addAll(kept);
            if (skippedBranches.contains(block) || (block.successors().isEmpty() && !block.equals(end))) {
                block.jump(graph.join(block).orElse(end));
            }
            block.endLike(
                    block,
                    next -> passed.contains(pastSkipped(next)) ? unlessFailed(pastSkipped(next)) : pastSkipped(next));
        }
    }

    private Optional<Statement> trialOf(Statement statement) {
        if (statement instanceof Check check) {
            return Optional.of(new Assign(wouldFail, Operations.arithmetic("OR", wouldFail, check.fails())));
        }
        return Optional.of(statement)
                .filter(_ -> statement
                        .written()
                        .filter(target -> !unknown.contains(target))
                        .isPresent());
    }

    private Block pastSkipped(Block block) {
        Block next = block;
        while (skipped.contains(next) && !next.equals(end)) {
            next = graph.join(next).orElse(end);
        }
        return next;
    }

    /** A loop may have no other end than a failed check. */
    private Block unlessFailed(Block loopStart) {
        if (loopStart.equals(end)) {
            return end;
        }
        Block test = routine.block();
        test.branch(Relation.EQ.of(wouldFail, Constant.ZERO), loopStart, end);
        return test;
    }
}
