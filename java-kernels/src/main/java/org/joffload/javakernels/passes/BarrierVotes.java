package org.joffload.javakernels.passes;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import org.joffload.javakernels.analysis.Round;
import org.joffload.javakernels.analysis.Uniformity;
import org.joffload.javakernels.cleanup.InitialValues;
import org.joffload.javakernels.ir.Block;
import org.joffload.javakernels.ir.Effect;
import org.joffload.javakernels.ir.Expr;
import org.joffload.javakernels.ir.Expr.Constant;
import org.joffload.javakernels.ir.Ids;
import org.joffload.javakernels.ir.Operation.Relation;
import org.joffload.javakernels.ir.Operations;
import org.joffload.javakernels.ir.Place;
import org.joffload.javakernels.ir.Primitive;
import org.joffload.javakernels.ir.Routine;
import org.joffload.javakernels.ir.Statement.Assign;
import org.joffload.javakernels.ir.Statement.Barrier;
import org.joffload.javakernels.ir.Statement.Check;
import org.joffload.javakernels.ir.Statement.Load;
import org.joffload.javakernels.ir.Statement.Store;
import org.joffload.javakernels.ir.Storage;
import org.joffload.javakernels.ir.Variable;

/**
 * Lets a kernel run whose barriers the items of a block may reach differently, as far as the analysis can tell.
 *
 * <p>The kernel becomes a loop. In each round an item runs to its next barrier, or to its end. Then all compare where they have
 * come with where the first item has, and fault if they have parted. So the barriers that remain are reached by all.
 */
public final class BarrierVotes {
    private static final String PARTED =
            "only some items of the block reached this barrier; all of them must, so move it out of"
                    + " the condition, and do not return before it";

    private final Routine routine;
    private final List<Block> barriers;
    // A barrier's number counts from 1. Zero is the kernel's start and its end.
    private final Variable reached;
    private final Variable agreed;

    private BarrierVotes(Routine routine) {
        this.routine = routine;
        barriers = routine.blocks().stream().filter(Block::isBarrier).toList();
        reached = routine.variable(Primitive.INT, "reached");
        agreed = routine.variable(Primitive.INT, "agreed");
    }

    public static void addIfNeeded(Routine routine) {
        if (routine.has(Effect.SYNCHRONISES) && !Uniformity.allReachEachBarrier(routine)) {
            new BarrierVotes(routine).add();
        }
    }

    private void add() {
        Block vote = routine.block();
        Round rounds = new Round(routine, block -> block.isBarrier() || block.equals(routine.exit()), stop -> {
            Block leave = routine.block(new Assign(reached, new Constant(barriers.indexOf(stop) + 1)));
            leave.jump(vote);
            return leave;
        });
        Block dispatch = rounds.copyFrom(routine.entry());
        for (int index = 0; index < barriers.size(); index++) {
            Block test = routine.block();
            Block round = rounds.copyFrom(barriers.get(index).successors().getFirst());
            test.branch(Relation.NE.of(agreed, new Constant(index + 1)), dispatch, round);
            dispatch = test;
        }
        Block next = routine.block();
        compare(vote).jump(next);
        next.branch(Relation.NE.of(agreed, Constant.ZERO), dispatch, routine.exit());
        Block start = routine.block(new Assign(agreed, Constant.ZERO));
        start.jump(dispatch);
        routine.enterAt(start);
        InitialValues.add(routine);
    }

    /** Returns its last block. The second barrier keeps the first item from its next vote until all have read this one. */
    private Block compare(Block vote) {
        Variable lead = routine.storage(Storage.Space.SHARED, Primitive.INT, 1, Optional.of("lead"), MemorySegment.NULL)
                .variable();
        lead.origins().forEach(Storage::markWritten);
        Ids ids = routine.ids();
        Expr place = Operations.arithmetic("OR", ids.local(0), Operations.arithmetic("OR", ids.local(1), ids.local(2)));
        Block announce = routine.block(new Store(lead, Constant.ZERO, reached));
        Block announced = routine.block(new Barrier(routine.start()));
        Block read = routine.block(new Load(agreed, lead, Constant.ZERO));
        Block parted = routine.block();
        Block done = routine.block(new Barrier(routine.start()));
        vote.branch(Relation.EQ.of(place, Constant.ZERO), announce, announced);
        announce.jump(announced);
        announced.jump(read);
        read.branch(Relation.EQ.of(reached, agreed), done, parted);
        for (int index = 0; index < barriers.size(); index++) {
            Place line = ((Barrier) barriers.get(index).statements().getFirst()).place();
            Expr waitsHere = Relation.EQ.of(Operations.math("max", reached, agreed), new Constant(index + 1));
            parted.add(new Check(waitsHere, routine.faultAt(line, PARTED, List.of()), List.of()));
        }
        parted.jump(done);
        return done;
    }
}
