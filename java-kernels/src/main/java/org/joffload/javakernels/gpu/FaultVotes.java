package org.joffload.javakernels.gpu;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.joffload.javakernels.analysis.Skeleton;
import org.joffload.javakernels.ir.Block;
import org.joffload.javakernels.ir.Effect;
import org.joffload.javakernels.ir.Expr.Constant;
import org.joffload.javakernels.ir.Operation.Relation;
import org.joffload.javakernels.ir.Routine;
import org.joffload.javakernels.ir.Statement.Barrier;
import org.joffload.javakernels.ir.Variable;

/**
 * Lets the items of a GPU's block stop together when one of them faults.
 *
 * <p>An item that just returned would leave the others at a barrier that it never reaches. So it raises a shared flag,
 * and goes to the barrier that ends its region. All items read the flag there. A region that has no check, or ends the
 * kernel, stays as it was written.
 */
public final class FaultVotes {
    private final Routine routine;
    private final Skeleton skeleton;
    private final FaultBranches faults;
    private final Set<Block> voting = new HashSet<>();

    private FaultVotes(Routine routine, Skeleton skeleton) {
        this.routine = routine;
        this.skeleton = skeleton;
        faults = new FaultBranches(routine, routine.entry());
    }

    public static void run(Routine routine) {
        if (!areNeededIn(routine)) {
            return;
        }
        Block start = routine.block();
        start.jump(routine.entry());
        routine.enterAt(start);
        Skeleton skeleton = Skeleton.of(routine);
        FaultVotes votes = new FaultVotes(routine, skeleton);
        Map<Block, Block> lowered = new HashMap<>();
        for (Block point : routine.blocks()) {
            if (point.equals(start) || skeleton.contains(point)) {
                point.endLike(point, first -> lowered.computeIfAbsent(first, votes::lower));
            }
        }
        routine.blocks().stream().filter(votes.voting::contains).forEach(votes::stopAfter);
    }

    /** Returns whether an item can fault while others go on to a barrier. */
    static boolean areNeededIn(Routine routine) {
        if (!routine.has(Effect.FAULTS) || !routine.has(Effect.SYNCHRONISES)) {
            return false;
        }
        Skeleton skeleton = Skeleton.of(routine.copy());
        return skeleton.regionStarts().stream().anyMatch(first -> needsVote(first, skeleton));
    }

    private static boolean needsVote(Block first, Skeleton skeleton) {
        return !skeleton.contains(first)
                && !skeleton.endsKernel(first)
                && first.reachable(skeleton::contains).stream().anyMatch(block -> block.has(Effect.FAULTS));
    }

    /** Returns the first block of a region as it is to run. Regions can share blocks, so this changes a copy. */
    private Block lower(Block first) {
        if (!needsVote(first, skeleton)) {
            return first;
        }
        Block barrier = barrierAt(skeleton.endOfRegionAt(first));
        voting.add(barrier);
        Block copy = first.copyUntil(skeleton::contains, _ -> barrier);
        faults.lower(copy.reachable(barrier::equals), barrier);
        return copy;
    }

    /** An item that has faulted lacks the values to take a branch with the others, so they meet before it. */
    private Block barrierAt(Block end) {
        if (end.isBarrier()) {
            return end;
        }
        Block barrier = routine.block(new Barrier(end.lastPlace().orElse(routine.start())));
        barrier.jump(end);
        return barrier;
    }

    private void stopAfter(Block barrier) {
        Variable stopped = faults.readFlagIn(barrier);
        barrier.branch(
                Relation.EQ.of(stopped, Constant.ZERO), barrier.successors().getFirst(), routine.exit());
    }
}
