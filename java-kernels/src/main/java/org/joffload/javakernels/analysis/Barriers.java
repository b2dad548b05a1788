package org.joffload.javakernels.analysis;

import java.util.Optional;
import org.joffload.javakernels.ir.Block;
import org.joffload.javakernels.ir.Effect;
import org.joffload.javakernels.ir.Graph;
import org.joffload.javakernels.ir.Refusal;
import org.joffload.javakernels.ir.Routine;
import org.joffload.javakernels.ir.Statement.Barrier;

/** Refuses a barrier unless all items of a block reach it together. */
public final class Barriers {
    private Barriers() {}

    public static void checkReachedByAll(Routine routine) {
        if (!routine.has(Effect.SYNCHRONISES)) {
            return;
        }
        Graph graph = new Graph(routine.entry(), routine.exit());
        Uniformity uniformity = Uniformity.withoutRaces(routine, graph);
        for (Block block : graph.blocks()) {
            Optional<Block> branch = uniformity.divergenceAt(block);
            if (block.isBarrier() && branch.isPresent()) {
                throw new Refusal(
                        ((Barrier) block.statements().getFirst()).place(),
                        "only some items of a block may reach this barrier, because the condition at "
                                + branch.get()
                                        .lastPlace()
                                        .orElse(routine.start())
                                        .trace()
                                        .getFirst()
                                + " depends on the item; move the barrier out of the condition, and do not return before it");
            }
        }
    }
}
