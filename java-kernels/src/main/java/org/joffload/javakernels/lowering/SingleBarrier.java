package org.joffload.javakernels.lowering;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.joffload.javakernels.ir.Block;
import org.joffload.javakernels.ir.Expr.Constant;
import org.joffload.javakernels.ir.Operation.Relation;
import org.joffload.javakernels.ir.Operations;
import org.joffload.javakernels.ir.Primitive;
import org.joffload.javakernels.ir.Routine;
import org.joffload.javakernels.ir.Statement.Assign;
import org.joffload.javakernels.ir.Statement.Barrier;
import org.joffload.javakernels.ir.Statement.Load;
import org.joffload.javakernels.ir.Statement.Store;
import org.joffload.javakernels.ir.Storage;
import org.joffload.javakernels.ir.Variable;

/**
 * Lets the items of a GPU's block stop together when one of them faults.
 *
 * <p>An item that just returned would leave the others at a barrier that it never reaches. So the kernel becomes a loop
 * around one barrier: each round runs the code from one of the user's barriers to the next, and an item that faults
 * raises a shared flag and goes straight to the barrier. Two flags take turns, so that a fast item cannot raise the one
 * that a slow item has yet to read.
 */
public final class SingleBarrier {
    private static final Constant FINISHED = new Constant(-1);

    private SingleBarrier() {}

    public static void lower(Routine routine) {
        Variable resume = routine.variable(Primitive.INT, "resume");
        Variable turn = routine.variable(Primitive.INT, "turn");
        Variable stopped = routine.variable(Primitive.INT, "stopped");
        Variable flags = routine.storage(
                        Storage.Space.SHARED, Primitive.INT, 2, Optional.of("stop"), MemorySegment.NULL)
                .variable();
        Block meet = routine.block(
                new Barrier(routine.start()),
                new Load(stopped, flags, turn),
                new Assign(turn, Operations.arithmetic("XOR", turn, Constant.ONE)));

        List<Block> barriers =
                routine.blocks().stream().filter(Block::isBarrier).toList();
        UnaryOperator<Block> leaveRound = stop -> {
            Block leave = routine.block(
                    new Assign(resume, stop.isBarrier() ? new Constant(barriers.indexOf(stop) + 1) : FINISHED));
            leave.jump(meet);
            return leave;
        };
        Round rounds = new Round(routine, block -> block.isBarrier() || block.equals(routine.exit()), leaveRound);
        Block dispatch = rounds.copyFrom(routine.entry());
        for (int index = barriers.size() - 1; index >= 0; index--) {
            Block round = rounds.copyFrom(barriers.get(index).successors().getFirst());
            Block test = routine.block();
            test.branch(Relation.NE.of(resume, new Constant(index + 1)), dispatch, round);
            dispatch = test;
        }
        meet.branch(
                Relation.GE.of(Operations.arithmetic("OR", resume, stopped), Constant.ZERO), dispatch, routine.exit());

        Block start = routine.block(new Assign(resume, Constant.ZERO), new Assign(turn, Constant.ZERO));
        start.jump(dispatch);
        Block raise = routine.block(new Store(flags, turn, FINISHED));
        raise.jump(meet);
        routine.enterAt(start);
        routine.afterFaultGoTo(raise);
    }
}
