package org.joffload.javakernels.gpu;

import static java.util.stream.Collectors.toSet;

import java.lang.classfile.Opcode;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.joffload.javakernels.analysis.Skeleton;
import org.joffload.javakernels.ir.Block;
import org.joffload.javakernels.ir.Effect;
import org.joffload.javakernels.ir.Expr;
import org.joffload.javakernels.ir.Expr.Constant;
import org.joffload.javakernels.ir.Operation.Relation;
import org.joffload.javakernels.ir.Operations;
import org.joffload.javakernels.ir.Primitive;
import org.joffload.javakernels.ir.Routine;
import org.joffload.javakernels.ir.Statement.Assign;
import org.joffload.javakernels.ir.Statement.Barrier;
import org.joffload.javakernels.ir.Statement.Check;
import org.joffload.javakernels.ir.Statement.Load;
import org.joffload.javakernels.ir.Statement.Store;
import org.joffload.javakernels.ir.Storage;
import org.joffload.javakernels.ir.Variable;
import org.joffload.spi.FaultSite;

/**
 * Lets the items of a GPU's block stop together when one of them faults.
 *
 * <p>An item that just returned would leave the others at a barrier that it never reaches. So it raises a shared flag,
 * and goes to the barrier that ends its region. All items read the flag there. Two flags take turns, so that a fast
 * item cannot raise the one that a slow item has yet to read. A region that has no check, or ends the kernel, stays as
 * it was written.
 */
public final class FaultVotes {
    private final Routine routine;
    private final Variable flags;
    private final Variable turn;
    private final Report report;
    private final Set<Block> voting = new HashSet<>();

    private FaultVotes(Routine routine) {
        this.routine = routine;
        flags = routine.storage(Storage.Space.SHARED, Primitive.INT, 2, Optional.of("stop"), MemorySegment.NULL)
                .variable();
        turn = routine.variable(Primitive.INT, "turn");
        report = new Report(
                routine.variable(Primitive.INT, "site"),
                Stream.generate(() -> routine.variable(Primitive.LONG, "shown"))
                        .limit(FaultSite.MAX_VALUES)
                        .toList());
    }

    public static void run(Routine routine) {
        if (!routine.has(Effect.FAULTS) || !routine.has(Effect.SYNCHRONISES)) {
            return;
        }
        Block start = routine.block();
        start.jump(routine.entry());
        routine.enterAt(start);
        Skeleton skeleton = Skeleton.of(routine);
        List<Block> points = routine.blocks().stream()
                .filter(block -> block.equals(start) || skeleton.contains(block))
                .toList();
        Set<Block> needVotes = points.stream()
                .flatMap(point -> point.successors().stream())
                .filter(first -> !skeleton.contains(first)
                        && !skeleton.endOfRegionAt(first).equals(routine.exit()))
                .filter(first ->
                        first.reachable(skeleton::contains).stream().anyMatch(block -> block.has(Effect.FAULTS)))
                .collect(toSet());
        if (needVotes.isEmpty()) {
            return;
        }
        FaultVotes votes = new FaultVotes(routine);
        start.add(new Assign(votes.turn, Constant.ZERO));
        Map<Block, Block> lowered = new HashMap<>();
        for (Block point : points) {
            point.endLike(
                    point,
                    first -> needVotes.contains(first)
                            ? lowered.computeIfAbsent(first, _ -> votes.lower(first, skeleton))
                            : first);
        }
        routine.blocks().stream().filter(votes.voting::contains).forEach(votes::readFlagAfter);
    }

    /** Regions can share blocks, so this works on a copy. */
    private Block lower(Block first, Skeleton skeleton) {
        Block barrier = barrierAt(skeleton.endOfRegionAt(first));
        voting.add(barrier);
        Block raise = routine.block(report, new Store(flags, turn, Constant.ONE));
        raise.jump(barrier);
        Block copy = first.copyUntil(skeleton::contains, _ -> barrier);
        copy.reachable(barrier::equals).forEach(block -> branchAtChecks(block, raise));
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

    private void branchAtChecks(Block block, Block raise) {
        for (int index = block.statements().size() - 1; index >= 0; index--) {
            if (block.statements().get(index) instanceof Check check) {
                Block rest = block.splitAt(index + 1);
                block.statements().removeLast();
                Block failed = note(check);
                failed.jump(raise);
                if (check.fails() instanceof Constant) {
                    block.jump(failed);
                } else {
                    block.branch(Relation.EQ.of(check.fails(), Constant.ZERO), rest, failed);
                }
            }
        }
    }

    private Block note(Check check) {
        Block block = routine.block(new Assign(report.site(), new Constant(check.site())));
        for (int index = 0; index < report.values().size(); index++) {
            Expr value = index < check.values().size() ? check.values().get(index) : Constant.ZERO;
            block.add(new Assign(
                    report.values().get(index),
                    value.type() == Primitive.LONG ? value : Operations.bytecode(Opcode.I2L, Primitive.LONG, value)));
        }
        return block;
    }

    private void readFlagAfter(Block barrier) {
        Variable stopped = routine.variable(Primitive.INT, "stopped");
        barrier.add(new Load(stopped, flags, turn));
        barrier.add(new Assign(turn, Operations.arithmetic("XOR", turn, Constant.ONE)));
        barrier.branch(
                Relation.EQ.of(stopped, Constant.ZERO), barrier.successors().getFirst(), routine.exit());
    }
}
