package org.joffload.javakernels.analysis;

import java.util.List;
import java.util.Optional;
import org.joffload.javakernels.ir.Block;
import org.joffload.javakernels.ir.Graph;
import org.joffload.javakernels.ir.Refusal;
import org.joffload.javakernels.ir.Routine;
import org.joffload.javakernels.ir.Statement.Barrier;

/** Where a kernel's barriers are, and which branches decide whether they are reached. */
public final class Barriers {
    private Barriers() {}

    public static boolean anyIn(Routine routine) {
        return routine.blocks().stream().anyMatch(Block::isBarrier);
    }

    /** Refuses a barrier unless all items of a block reach it together. */
    public static void checkReachedByAll(Routine routine) {
        if (!anyIn(routine)) {
            return;
        }
        Graph graph = new Graph(routine.entry(), routine.exit());
        Variance variance = Variance.withoutRaces(routine, graph);
        for (Block block : graph.blocks()) {
            Optional<Block> branch = variance.divergenceAt(block);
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

    public static List<Block> deciders(Routine routine) {
        if (!anyIn(routine)) {
            return List.of();
        }
        Graph graph = new Graph(routine.entry(), routine.exit());
        return graph.blocks().stream()
                .filter(block -> block.condition().isPresent()
                        && graph.decidedBy(block).stream().anyMatch(Block::isBarrier))
                .toList();
    }
}
