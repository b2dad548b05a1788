package org.joffload.javakernels.lowering;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.joffload.javakernels.analysis.Barriers;
import org.joffload.javakernels.analysis.Liveness;
import org.joffload.javakernels.analysis.Variance;
import org.joffload.javakernels.ir.Block;
import org.joffload.javakernels.ir.Effect;
import org.joffload.javakernels.ir.Expr;
import org.joffload.javakernels.ir.Expr.Constant;
import org.joffload.javakernels.ir.Graph;
import org.joffload.javakernels.ir.Routine;
import org.joffload.javakernels.ir.Statement.Assign;
import org.joffload.javakernels.ir.Statement.Line;
import org.joffload.javakernels.ir.Statement.Restore;
import org.joffload.javakernels.ir.Variable;

/**
 * Turns the code of one item into the code of a whole block, for a CPU.
 *
 * <p>The barriers, and the branches that decide whether a barrier is reached, are the same for all items. They stay as
 * a skeleton that runs once. Each stretch of code between them becomes a loop over the items, and has one way out. A
 * variable that lives from one stretch to the next is kept once if it is the same for all items, computed again if that
 * is cheap, and otherwise saved for each item.
 */
public final class ItemLoops {
    /** What runs the loops. */
    public enum Runner {
        NATIVE,
        JVM,
        /** Each item has to go through the user's lines and methods. */
        DEBUGGED_JVM
    }

    private final Routine routine;
    private final Set<Block> deciders = new HashSet<>();
    private final Variance variance;
    private final Stretch.Context context;
    private final Map<Block, Block> lowered = new HashMap<>();
    private final Deque<Block> pending = new ArrayDeque<>();

    private ItemLoops(Routine routine, Runner runner) {
        this.routine = routine;
        Barriers.deciders(routine).forEach(block -> deciders.add(splitOffBranch(block)));
        variance = Variance.evenWithRaces(routine, new Graph(routine.entry(), routine.exit()), deciders);
        context = new Stretch.Context(
                routine,
                new Liveness(routine),
                variance,
                new Recipes(routine, variance, runner == Runner.NATIVE),
                new LoopNest(routine),
                this::endsStretch,
                runner);
    }

    public static void lower(Routine routine, Runner runner) {
        ItemLoops loops = new ItemLoops(routine, runner);
        Block start = loops.context.nest().setUp();
        start.jump(loops.loweredFormOf(routine.entry()));
        while (!loops.pending.isEmpty()) {
            loops.fillIn(loops.pending.remove());
        }
        routine.enterAt(start);
    }

    private static Block splitOffBranch(Block block) {
        Block branch = new Block(block.frame());
        block.lastPlace().ifPresent(place -> branch.add(new Line(place)));
        branch.endLike(block, next -> next);
        block.jump(branch);
        return branch;
    }

    private boolean endsStretch(Block block) {
        return block.equals(routine.exit()) || block.isBarrier() || deciders.contains(block);
    }

    private Block loweredFormOf(Block block) {
        return block.equals(routine.exit())
                ? block
                : lowered.computeIfAbsent(block, _ -> {
                    pending.add(block);
                    return routine.block();
                });
    }

    private void fillIn(Block block) {
        Block result = requireNonNull(lowered.get(block));
        if (block.isBarrier()) {
            result.endLike(block, this::loweredFormOf);
        } else if (deciders.contains(block) || isSameForAll(block)) {
            // Items can disagree here only if they race. The first then decides.
            block.reads().distinct().forEach(read -> provideAsInFirstItem(read, result));
            result.statements().addAll(block.statements());
            result.endLike(block, this::loweredFormOf);
        } else {
            Stretch stretch = new Stretch(context, block);
            result.jump(stretch.asLoops(loweredFormOf(stretch.end())));
        }
    }

    private void provideAsInFirstItem(Variable variable, Block into) {
        if (!variance.varies(variable)) {
            return;
        }
        Optional<Expr> recipe = context.recipes().of(variable);
        if (recipe.isPresent()) {
            recipe.get().variables().forEach(operand -> provideAsInFirstItem(operand, into));
            into.add(new Assign(variable, recipe.get()));
        } else {
            into.add(new Restore(variable, Constant.ZERO));
        }
    }

    private boolean isSameForAll(Block block) {
        return block.condition().isEmpty()
                && !block.frame().isPlainCall()
                && block.statements().stream().noneMatch(statement -> statement.has(Effect.WRITES))
                && Stream.concat(block.reads(), block.written()).noneMatch(variance::varies);
    }
}
