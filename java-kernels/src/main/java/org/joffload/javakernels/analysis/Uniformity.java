package org.joffload.javakernels.analysis;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.joffload.javakernels.ir.Block;
import org.joffload.javakernels.ir.Effect;
import org.joffload.javakernels.ir.Expr;
import org.joffload.javakernels.ir.Graph;
import org.joffload.javakernels.ir.Routine;
import org.joffload.javakernels.ir.Statement;
import org.joffload.javakernels.ir.Statement.Load;
import org.joffload.javakernels.ir.Storage;
import org.joffload.javakernels.ir.Variable;

/**
 * Which values, and which paths, can differ between the items of a block. A value varies if it comes from an item's
 * place, an atomic or a local array, or if it is assigned on a path that only some items take.
 */
public final class Uniformity {
    private final Graph graph;
    private final Set<Block> trustedBranches;
    private final boolean trustsWrittenArrays;
    private final Set<Variable> varying = new HashSet<>();
    private final Set<Block> varyingBranches = new HashSet<>();
    // Each block that only some items reach, with a branch that makes it so.
    private final Map<Block, Block> divergent = new HashMap<>();

    private Uniformity(Routine routine, Graph graph, Set<Block> trustedBranches, boolean trustsWrittenArrays) {
        this.graph = graph;
        this.trustedBranches = trustedBranches;
        this.trustsWrittenArrays = trustsWrittenArrays;
        varying.addAll(routine.ids().ofItem());
        for (int known = -1; known != varying.size() + divergent.size(); ) {
            known = varying.size() + divergent.size();
            graph.blocks().forEach(this::visit);
        }
    }

    /** Takes it that items which read the same element get the same value, as they do unless they race. */
    static Uniformity withoutRaces(Routine routine, Graph graph) {
        return new Uniformity(routine, graph, Set.of(), true);
    }

    /** Lets each item keep what it has read from an array that the kernel writes. All items take the given branches alike. */
    public static Uniformity evenWithRaces(Routine routine, Graph graph, Set<Block> trustedBranches) {
        return new Uniformity(routine, graph, trustedBranches, false);
    }

    public boolean varies(Expr value) {
        return value.variables().anyMatch(varying::contains);
    }

    /** Returns a branch because of which only some items reach the block. */
    Optional<Block> divergenceAt(Block block) {
        return Optional.ofNullable(divergent.get(block));
    }

    private void visit(Block block) {
        for (Statement statement : block.statements()) {
            if (statement.written().isPresent() && (divergent.containsKey(block) || givesVaryingValue(statement))) {
                varying.add(statement.written().get());
            }
        }
        if (block.condition().filter(this::varies).isPresent()
                && !trustedBranches.contains(block)
                && varyingBranches.add(block)) {
            graph.decidedBy(block).forEach(decided -> divergent.putIfAbsent(decided, block));
        }
    }

    private boolean givesVaryingValue(Statement statement) {
        return switch (statement) {
            case Load load when !trustsWrittenArrays && mayBeWritten(load.array()) -> true;
            default -> statement.has(Effect.VARIES) || statement.reads().anyMatch(varying::contains);
        };
    }

    private static boolean mayBeWritten(Variable array) {
        return array.origins().stream().anyMatch(Storage::isWritten);
    }
}
