package org.joffload.spi;

import java.util.List;
import java.util.Map;

/**
 * What a {@link Frontend} wants to know about each launch of a kernel, as a list of steps that the dispatcher works out
 * from the arguments and the grid. Each step gives a {@code long}. A step that stands for a statement holds if its value
 * is not negative.
 *
 * @param steps each uses only those before it
 * @param assumptions the step for each thing that a {@link Variant} may take for granted
 * @param overwritten by the index of a pointer parameter, the step that holds if the launch either faults or writes
 *     every element, and reads none through that parameter. It rests on no address
 */
public record LaunchFormulas(List<Step> steps, List<Integer> assumptions, Map<Integer, Integer> overwritten) {
    /** Asks nothing. */
    public static final LaunchFormulas NONE = new LaunchFormulas(List.of(), List.of(), Map.of());

    /** Copies the collections. */
    public LaunchFormulas {
        steps = List.copyOf(steps);
        assumptions = List.copyOf(assumptions);
        overwritten = Map.copyOf(overwritten);
    }

    /** One step. */
    public sealed interface Step {}

    /**
     * A number.
     *
     * @param value the number
     */
    public record Constant(long value) implements Step {}

    /**
     * A fact of the launch.
     *
     * @param quantity which fact
     * @param subject the index of the user's parameter, or of the axis
     */
    public record Input(Quantity quantity, int subject) implements Step {}

    /**
     * An operation on two earlier steps.
     *
     * @param operator the operation
     * @param left the index of a step
     * @param right the index of a step
     */
    public record Operation(Operator operator, int left, int right) implements Step {}

    /** What a step can ask of a launch. */
    public enum Quantity {
        /** An integer or boolean argument, widened as Java does. */
        ARGUMENT,
        /** A pointer's {@link KernelAbi.Role#LENGTH}. */
        LENGTH,
        /** An axis's {@link KernelAbi.Role#ITEMS}. */
        ITEMS,
        /** An axis's {@link KernelAbi.Role#BLOCK_SIZE}. */
        BLOCK_SIZE,
        /** A pointer's {@link KernelAbi.Role#OFFSET}. */
        OFFSET,
        /** The address of a pointer's first element, modulo 16. */
        MISALIGNMENT,
        /** 0 if no other argument can share a byte with this pointer's elements, and otherwise 1. */
        OVERLAPS
    }

    /** An operation on {@code long}s. It wraps around as Java's do, and a division by zero gives 0. */
    public enum Operator {
        /** {@code +} */
        ADD,
        /** {@code -} */
        SUBTRACT,
        /** {@code *} */
        MULTIPLY,
        /** {@code /} */
        DIVIDE,
        /** {@link Math#floorDiv(long, long)} */
        FLOOR_DIVIDE,
        /** {@link Math#min(long, long)}, which holds if both operands do. */
        MIN,
        /** {@link Math#max(long, long)}, which holds if either operand does. */
        MAX,
        /** Bitwise and. */
        AND,
        /** Bitwise or. */
        OR,
        /** Bitwise exclusive or. */
        XOR,
        /** A shift to the left. */
        SHIFT_LEFT,
        /** A shift to the right that keeps the sign. */
        SHIFT_RIGHT,
        /** The bitwise or, with all bits below its highest set too. */
        FILL;

        /** Returns the result. */
        public long apply(long left, long right) {
            return switch (this) {
                case ADD -> left + right;
                case SUBTRACT -> left - right;
                case MULTIPLY -> left * right;
                case DIVIDE -> right == 0 ? 0 : left / right;
                case FLOOR_DIVIDE -> right == 0 ? 0 : Math.floorDiv(left, right);
                case MIN -> Math.min(left, right);
                case MAX -> Math.max(left, right);
                case AND -> left & right;
                case OR -> left | right;
                case XOR -> left ^ right;
                case SHIFT_LEFT -> left << right;
                case SHIFT_RIGHT -> left >> right;
                case FILL -> (left | right) == 0 ? 0 : -1L >>> Long.numberOfLeadingZeros(left | right);
            };
        }
    }
}
