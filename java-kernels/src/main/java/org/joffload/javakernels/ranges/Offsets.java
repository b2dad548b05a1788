package org.joffload.javakernels.ranges;

import org.joffload.javakernels.ir.Expr;
import org.joffload.javakernels.ir.Routine;
import org.joffload.javakernels.ir.Statement.Assign;

/** Tells which indexes are a constant apart, in code that assigns each variable once. */
public final class Offsets {
    private final State state;
    private final Evaluator evaluator;

    public Offsets(Routine routine) {
        Atoms atoms = new Atoms();
        Start start = new Start(routine, new Scope.Item(), atoms);
        state = new State(start, start.known());
        evaluator = new Evaluator(atoms, state, _ -> {});
    }

    public void note(Assign assign) {
        if (State.follows(assign.target())) {
            state.set(assign.target(), evaluator.valueOf(assign.value()));
        }
    }

    /** Returns the part of an index that is constant. */
    public int constantOf(Expr index) {
        return (int) evaluator.valueOf(index).constant();
    }

    public boolean differByConstant(Expr first, Expr second) {
        return evaluator.valueOf(first).minus(evaluator.valueOf(second)).isConstant();
    }
}
