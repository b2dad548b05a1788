package org.joffload.javakernels.gpu;

import java.util.List;
import java.util.Optional;
import org.joffload.javakernels.analysis.Loop;
import org.joffload.javakernels.analysis.Loops;
import org.joffload.javakernels.ir.Effect;
import org.joffload.javakernels.ir.Expr;
import org.joffload.javakernels.ir.Expr.Apply;
import org.joffload.javakernels.ir.Expr.Constant;
import org.joffload.javakernels.ir.Operation.Relation;
import org.joffload.javakernels.ir.Routine;
import org.joffload.javakernels.ir.Statement.Atomic;
import org.joffload.javakernels.ir.Variable;

/** Marks each loop that may never end. C++ lets a compiler assume that it does, and go on with what would then hold. */
public final class EndlessLoops {
    private EndlessLoops() {}

    public static void run(Routine routine) {
        Optional<Loops> loops = Loops.of(routine.code());
        if (loops.isEmpty()) {
            // Some cycle has two ways in.
            routine.blocks().forEach(block -> block.add(new KeepLoop()));
            return;
        }
        for (Loop loop : loops.get().all()) {
            // No compiler drops a loop with an atomic or a barrier.
            boolean isKept = loop.has(Effect.SYNCHRONISES) || loop.statements().anyMatch(Atomic.class::isInstance);
            if (!isKept && !loops.get().isFinite(loop) && !isCounted(loop, loops.get())) {
                loop.latches().forEach(latch -> latch.add(new KeepLoop()));
            }
        }
    }

    /**
     * Returns whether a counter moves by one, and so comes to a value that ends the loop. This needs no range, so it also
     * serves a loop whose bounds come from an array.
     */
    private static boolean isCounted(Loop loop, Loops loops) {
        if (!(loop.head().condition().orElse(null) instanceof Apply(Relation goesOn, List<Expr> operands)
                && !loop.contains(loop.head().successors().getLast())
                && operands.getFirst() instanceof Variable counter
                && loops.inductions(loop).get(counter) instanceof Constant(Integer size)
                && operands.getLast().variables().noneMatch(loop.assignments()::containsKey))) {
            return false;
        }
        Expr bound = operands.getLast();
        return switch (goesOn) {
            case LT -> size == 1;
            case GT -> size == -1;
            case LE -> size == 1 && bound instanceof Constant(Integer limit) && limit < Integer.MAX_VALUE;
            case GE -> size == -1 && bound instanceof Constant(Integer limit) && limit > Integer.MIN_VALUE;
            case EQ, NE -> size == 1 || size == -1;
        };
    }
}
