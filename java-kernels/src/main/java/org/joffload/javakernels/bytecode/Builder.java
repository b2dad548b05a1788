package org.joffload.javakernels.bytecode;

import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.joffload.javakernels.ir.Block;
import org.joffload.javakernels.ir.Expr;
import org.joffload.javakernels.ir.Expr.Apply;
import org.joffload.javakernels.ir.Expr.Constant;
import org.joffload.javakernels.ir.Operation.Special;
import org.joffload.javakernels.ir.Operations;
import org.joffload.javakernels.ir.Place;
import org.joffload.javakernels.ir.Primitive;
import org.joffload.javakernels.ir.Refusal;
import org.joffload.javakernels.ir.Routine;
import org.joffload.javakernels.ir.Statement;
import org.joffload.javakernels.ir.Statement.Assign;
import org.joffload.javakernels.ir.Statement.Check;
import org.joffload.javakernels.ir.Statement.Line;
import org.joffload.javakernels.ir.Storage;
import org.joffload.javakernels.ir.Type;
import org.joffload.javakernels.ir.Variable;
import org.joffload.spi.FaultSite;
import org.joffload.spi.Scalar;

/** Appends to a kernel's code, and knows the line that is being read. */
final class Builder {
    private static final int MAX_INSTRUCTIONS = 200_000;

    private final Routine routine;
    private final boolean checksIndexes;
    private final Map<Variable, Integer> knownLengths = new HashMap<>();
    private final Set<Variable> temporaries = new HashSet<>();
    // The arrays and indexes that this block has checked, and that have not been assigned since.
    private final Set<List<Expr>> checkedPairs = new HashSet<>();
    private final Set<Block> unreached = new HashSet<>();
    private final StringBuilders stringBuilders = new StringBuilders(this);
    private Block block;
    private Place place;
    private int instructions;

    Builder(Routine routine, boolean checksIndexes) {
        this.routine = routine;
        this.checksIndexes = checksIndexes;
        block = routine.entry();
        place = routine.start();
    }

    Routine routine() {
        return routine;
    }

    StringBuilders stringBuilders() {
        return stringBuilders;
    }

    Block block() {
        return block;
    }

    Place place() {
        return place;
    }

    Refusal refusal(String problem) {
        return new Refusal(place, problem);
    }

    void continueIn(Block next, Place at) {
        if (!next.equals(block)) {
            checkedPairs.clear();
        }
        block = next;
        place = at;
        add(new Line(at));
    }

    /** Notes that a block follows a call which never returns. */
    void markUnreached(Block afterCall) {
        unreached.add(afterCall);
    }

    boolean isUnreached() {
        return unreached.contains(block);
    }

    /** Notes that an instruction of that line comes next. */
    void moveTo(Place at) {
        if (!at.equals(place)) {
            continueIn(block, at);
        }
        if (++instructions > MAX_INSTRUCTIONS) {
            throw refusal("with its calls inlined, the kernel has more than " + MAX_INSTRUCTIONS + " instructions");
        }
    }

    void add(Statement statement) {
        statement.written().ifPresent(target -> checkedPairs.removeIf(pair -> pair.contains(target)));
        block.add(statement);
    }

    /** Returns the value in a form that is cheap to repeat, and that no later assignment changes. */
    Expr temporary(Expr value) {
        if (value instanceof Constant || (value instanceof Variable variable && temporaries.contains(variable))) {
            return value;
        }
        Variable copy = newTemporary(value.type());
        assignOnce(copy, value);
        return copy;
    }

    Variable newTemporary(Type type) {
        Variable variable = routine.variable(type);
        temporaries.add(variable);
        return variable;
    }

    /** For a variable that has no other assignment. */
    void assignOnce(Variable target, Expr value) {
        add(new Assign(target, value));
        copyLength(value, target);
    }

    /** Notes that a variable only ever holds this value, in case that is an array of a known length. */
    void copyLength(Expr value, Variable target) {
        if (value instanceof Variable array && knownLengths.containsKey(array)) {
            knownLengths.put(target, knownLengths.get(array));
        }
    }

    Storage storage(Storage.Space space, Primitive element, Expr length, Optional<String> name, MemorySegment content) {
        if (!(length instanceof Constant(Integer count))) {
            throw refusal("the length of " + space.description() + " must be a constant");
        }
        if (count < 0) {
            throw refusal("the length of " + space.description() + " is " + count);
        }
        Storage storage = routine.storage(space, element, count, name, content);
        storage.madeAt(place);
        knownLengths.put(storage.variable(), count);
        return storage;
    }

    Expr lengthOf(Variable array) {
        Integer known = knownLengths.get(array);
        return known != null ? new Constant(known) : Special.LENGTH.of(array);
    }

    /** Checks an index, and returns it in a form that is cheap to repeat. */
    Expr checked(Variable array, Expr index) {
        Expr simple = index instanceof Apply ? temporary(index) : index;
        Expr length = lengthOf(array);
        boolean isInside = simple instanceof Constant(Integer at)
                && length instanceof Constant(Integer count)
                && at >= 0
                && at < count;
        if (checksIndexes && !isInside && checkedPairs.add(List.of(array, simple))) {
            String message = "java.lang.ArrayIndexOutOfBoundsException: Index " + FaultSite.VALUE
                    + " out of bounds for length " + FaultSite.VALUE;
            int site = routine.faultAt(place, message, List.of(Scalar.INT32, Scalar.INT32));
            add(new Check(Special.OUTSIDE.of(simple, length), site, List.of(simple, length)));
        }
        return simple;
    }

    /** Like {@link #checked}, for an integer divisor. */
    Expr nonZero(Expr divisor) {
        if (divisor instanceof Constant(Number value) && value.longValue() != 0) {
            return divisor;
        }
        Expr simple = divisor instanceof Variable ? divisor : newCopy(divisor);
        Expr zero = divisor.type() == Primitive.INT ? Constant.ZERO : new Constant(0L);
        int site = routine.faultAt(place, "java.lang.ArithmeticException: / by zero", List.of());
        add(new Check(Operations.equal(simple, zero), site, List.of()));
        return simple;
    }

    // Also for a constant: compilers may refuse a division by a literal zero.
    private Variable newCopy(Expr value) {
        Variable copy = newTemporary(value.type());
        add(new Assign(copy, value));
        return copy;
    }
}
