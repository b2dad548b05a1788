package org.joffload.javakernels.staging;

import java.util.List;
import java.util.Set;
import org.joffload.javakernels.ir.Effect;
import org.joffload.javakernels.ir.Expr;
import org.joffload.javakernels.ir.Statement;
import org.joffload.javakernels.ir.Variable;

/** Copies consecutive elements of an argument to the start of a heap array, or back. */
public record Copy(Variable argument, Expr index, Expr count, Variable stage, boolean isBack)
        implements Statement.ForTarget {
    @Override
    public List<Expr> inputs() {
        return List.of(argument, index, count, stage);
    }

    @Override
    public Set<Effect> effects() {
        return Set.of(Effect.READS, Effect.WRITES);
    }

    @Override
    public String mnemonic() {
        return isBack ? "copy.back" : "copy";
    }
}
