package org.joffload.javakernels.staging;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.joffload.javakernels.ir.Expr;
import org.joffload.javakernels.ir.Expr.Apply;
import org.joffload.javakernels.ir.Operation.Bytecode;
import org.joffload.javakernels.ir.Operations;
import org.joffload.javakernels.ir.Primitive;
import org.joffload.javakernels.ir.Routine;
import org.joffload.javakernels.ir.Statement;
import org.joffload.javakernels.ir.Statement.Assign;
import org.joffload.javakernels.ir.Statement.Load;
import org.joffload.javakernels.ir.Statement.Store;
import org.joffload.javakernels.ir.Storage;
import org.joffload.javakernels.ir.Variable;
import org.joffload.javakernels.ranges.Offsets;
import org.joffload.javakernels.rows.Strides;

/** One way through an item's code, as far as it has been followed. Each value on it has a variable of its own. */
final class Path {
    private final Routine routine;
    private final Strides strides;
    private final Offsets offsets;
    private final Map<Variable, Expr> current = new HashMap<>();
    private final Map<Expr, Variable> computed = new HashMap<>();

    // What differs between the items.
    private final List<Statement> steps = new ArrayList<>();

    Path(Routine routine, Strides strides, Offsets offsets) {
        this.routine = routine;
        this.offsets = offsets;
        this.strides = strides;
    }

    Path fork() {
        Path other = new Path(routine, strides, offsets);
        other.current.putAll(current);
        other.computed.putAll(computed);

        other.steps.addAll(steps);
        return other;
    }

    List<Statement> steps() {
        return steps;
    }

    Offsets offsets() {
        return offsets;
    }

    boolean hasStores() {
        return steps.stream().anyMatch(Store.class::isInstance);
    }

    /** Returns a value in terms of this path's variables, with its constant parts worked out. */
    Expr valueOf(Expr value) {
        if (!(value instanceof Apply apply)) {
            return value instanceof Variable variable ? current.getOrDefault(variable, variable) : value;
        }
        Expr[] operands = apply.operands().stream().map(this::valueOf).toArray(Expr[]::new);
        return apply.operation() instanceof Bytecode bytecode
                ? Operations.bytecode(bytecode.opcode(), bytecode.result(), operands)
                : apply.operation().of(operands);
    }

    /** What can be worked out for the first item ahead of the others is added to {@code ahead}. */
    void assign(Assign assign, List<Statement> ahead) {
        Expr value = valueOf(assign.value());
        if (!(value instanceof Apply) || computed.containsKey(value)) {
            current.put(assign.target(), value instanceof Apply ? computed.get(value) : value);
            return;
        }
        Assign own = new Assign(rename(assign.target(), strides.of(value)), value);
        computed.put(value, own.target());
        if (!strides.isVector(value)) {
            offsets.note(own);
            ahead.add(own);
        }
        if (!strides.isUniform(value)) {
            steps.add(own);
        }
    }

    /** Returns whether it can be done ahead of all stores, which may be to the same memory under another name. */
    boolean load(Load load, List<Statement> ahead) {
        Variable array = (Variable) valueOf(load.array());
        Expr index = valueOf(load.index());
        if (hasStores()) {
            return false;
        }
        if (strides.isUniform(index)) {
            ahead.add(new Load(rename(load.target(), OptionalInt.of(0)), array, index));
            return true;
        }
        steps.add(new Load(rename(load.target(), OptionalInt.empty()), array, index));
        return canCopy(array, index);
    }

    /** Returns whether it can be put off until all items have run. */
    boolean store(Store store) {
        Store own = new Store((Variable) valueOf(store.array()), valueOf(store.index()), valueOf(store.value()));
        steps.add(own);
        return canCopy(own.array(), own.index());
    }

    private boolean canCopy(Variable array, Expr index) {
        return array.space() == Storage.Space.GLOBAL
                && !array.isSegment()
                && array.element() != Primitive.BOOLEAN
                && strides.of(index).equals(OptionalInt.of(1));
    }

    private Variable rename(Variable variable, OptionalInt stride) {
        Variable own = routine.variable(variable.type());
        strides.assign(own, stride);
        current.put(variable, own);
        return own;
    }
}
