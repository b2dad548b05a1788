package org.joffload.javakernels.ir;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** One step of a {@link Block}. */
public sealed interface Statement {
    /** Returns the variable that it assigns. */
    default Optional<Variable> written() {
        return Optional.empty();
    }

    /** Returns the values that it needs. */
    default List<Expr> inputs() {
        return List.of();
    }

    default Stream<Variable> reads() {
        return inputs().stream().flatMap(Expr::variables);
    }

    /** What follows comes from this line. Every block that was read from bytecode starts with one. */
    record Line(Place place) implements Statement {}

    /** Sets a variable. */
    record Assign(Variable target, Expr value) implements Statement {
        @Override
        public Optional<Variable> written() {
            return Optional.of(target);
        }

        @Override
        public List<Expr> inputs() {
            return List.of(value);
        }
    }

    /** Reads an element. Like the other accesses, it does not check its index. */
    record Load(Variable target, Variable array, Expr index) implements Statement {
        @Override
        public Optional<Variable> written() {
            return Optional.of(target);
        }

        @Override
        public List<Expr> inputs() {
            return List.of(array, index);
        }
    }

    /** Writes an element. */
    record Store(Variable array, Expr index, Expr value) implements Statement {
        @Override
        public List<Expr> inputs() {
            return List.of(array, index, value);
        }
    }

    /**
     * Reads an element into the target, and in the same step replaces it.
     *
     * @param name the method's name after {@code atomic}, for devices that have such a function
     * @param updated the new element, in terms of the target and the operands
     */
    record Atomic(Variable target, Variable array, Expr index, String name, List<Expr> operands, Expr updated)
            implements Statement {
        @Override
        public Optional<Variable> written() {
            return Optional.of(target);
        }

        @Override
        public List<Expr> inputs() {
            return Stream.concat(Stream.of(array, index), operands.stream()).toList();
        }
    }

    /** Points a local array's variable at its storage, and zeroes that. */
    record Allocate(Storage storage) implements Statement {
        @Override
        public Optional<Variable> written() {
            return Optional.of(storage.variable());
        }
    }

    /**
     * Ends the launch if the condition holds.
     *
     * @param site an index among the kernel's fault sites
     * @param values ints or longs to report
     */
    record Check(Expr fails, int site, List<Expr> values) implements Statement {
        @Override
        public List<Expr> inputs() {
            return Stream.concat(Stream.of(fails), values.stream()).toList();
        }
    }

    /** Waits for the block's other items. It has a {@link Block} to itself. */
    record Barrier(Place place) implements Statement {}

    /** On a CPU: keeps the current item's value of a variable for a later loop over the items. */
    record Save(Variable variable, Expr item) implements Statement {
        @Override
        public List<Expr> inputs() {
            return List.of(variable, item);
        }
    }

    /**
     * On a CPU: runs a row's items several at a time, from the current one on. It leaves {@code localX} at the first
     * that is still to run, or beyond the row.
     *
     * @param quick for {@code quickWidth} items that its probe finds alike
     * @param widestWidths at which of that width and twice it {@code quick} gains by registers of 512 bits
     * @param general for up to {@link #GENERAL_WIDTH} items
     * @param results the variables that are the same for all items, and that later code reads
     */
    record InLanes(
            Row row,
            LanePlan quick,
            int quickWidth,
            Set<Integer> widestWidths,
            Optional<LanePlan> general,
            List<Variable> results)
            implements Statement {
        public static final int GENERAL_WIDTH = 8;
    }

    /** On the JVM: copies consecutive elements of an argument to the start of a heap array, or back. */
    record Copy(Variable argument, Expr index, Expr count, Variable stage, boolean isBack) implements Statement {
        @Override
        public List<Expr> inputs() {
            return List.of(argument, index, count, stage);
        }
    }

    /** Undoes a {@link Save}. */
    record Restore(Variable variable, Expr item) implements Statement {
        @Override
        public Optional<Variable> written() {
            return Optional.of(variable);
        }

        @Override
        public List<Expr> inputs() {
            return List.of(item);
        }
    }
}
