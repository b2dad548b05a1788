package org.joffload.javakernels;

import java.util.ArrayList;
import java.util.List;
import org.joffload.spi.LaunchFormulas;
import org.joffload.spi.LaunchFormulas.Operator;
import org.joffload.spi.LaunchFormulas.Quantity;

/**
 * A launch as its formulas see it.
 *
 * @param arguments an array's is its length
 */
public record Launch(List<Integer> items, List<Integer> block, List<Long> arguments) {
    /** Returns the value of each step. Its arrays lie apart, and are aligned. */
    public long[] valuesOf(List<LaunchFormulas.Step> steps) {
        long[] values = new long[steps.size()];
        for (int index = 0; index < values.length; index++) {
            values[index] = switch (steps.get(index)) {
                case LaunchFormulas.Constant constant -> constant.value();
                case LaunchFormulas.Operation(Operator operator, int left, int right) ->
                    operator.apply(values[left], values[right]);
                case LaunchFormulas.Input(Quantity quantity, int subject) ->
                    switch (quantity) {
                        case ARGUMENT, LENGTH -> arguments.get(subject);
                        case ITEMS -> itemsAlong(subject);
                        case BLOCK_SIZE -> blockAlong(subject);
                        case OFFSET, MISALIGNMENT, OVERLAPS -> 0;
                    };
            };
        }
        return values;
    }

    public int itemsAlong(int axis) {
        return axis < items.size() ? items.get(axis) : 1;
    }

    public int blockAlong(int axis) {
        return axis < block.size() ? block.get(axis) : 1;
    }

    public Launch with(int parameter, long value) {
        List<Long> changed = new ArrayList<>(arguments);
        changed.set(parameter, value);
        return new Launch(items, block, changed);
    }
}
