package org.joffload.javakernels.lowering;

import java.lang.classfile.Opcode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.joffload.javakernels.analysis.Variance;
import org.joffload.javakernels.ir.Block;
import org.joffload.javakernels.ir.Expr;
import org.joffload.javakernels.ir.Expr.Apply;
import org.joffload.javakernels.ir.Ids;
import org.joffload.javakernels.ir.Operations;
import org.joffload.javakernels.ir.Routine;
import org.joffload.javakernels.ir.Statement.Assign;
import org.joffload.javakernels.ir.Variable;

/**
 * The varying values that follow cheaply from an item's place, such as most indexes. Computing them again in each loop
 * beats saving them, and lets a compiler see that neighbouring items touch neighbouring elements.
 *
 * <p>A variable that is assigned once, from others that are, cannot be read after those have changed: its assignment
 * would run again first.
 */
final class Recipes {
    private static final int MAX_STEPS = 16;

    private record Recipe(Expr value, int steps) {}

    private final Ids ids;
    private final Variance variance;
    private final Map<Variable, Integer> assignments = new HashMap<>();
    private final Map<Variable, Recipe> recipes = new HashMap<>();

    /** Where helpers stay methods of their own, what they compute from is out of their callers' reach. */
    Recipes(Routine routine, Variance variance, boolean helpersAreInlined) {
        this.variance = variance;
        ids = routine.ids();
        routine.blocks().stream().flatMap(Block::written).forEach(target -> assignments.merge(target, 1, Integer::sum));
        routine.blocks().stream()
                .filter(block -> helpersAreInlined || !block.frame().isPlainCall())
                .flatMap(block -> block.statements().stream())
                .forEach(statement -> {
                    if (statement instanceof Assign(Variable target, Expr value) && isFixed(target) && isCheap(value)) {
                        int steps =
                                1 + value.variables().mapToInt(this::stepsFor).sum();
                        if (steps <= MAX_STEPS) {
                            recipes.put(target, new Recipe(value, steps));
                        }
                    }
                });
    }

    Optional<Expr> of(Variable variable) {
        return Optional.ofNullable(recipes.get(variable)).map(Recipe::value);
    }

    /** Returns the variable and all that computing it again reads, which must last as long as it does. */
    Stream<Variable> withIngredients(Variable variable) {
        Stream<Variable> ingredients = variance.varies(variable)
                ? of(variable).stream().flatMap(Expr::variables).flatMap(this::withIngredients)
                : Stream.empty();
        return Stream.concat(Stream.of(variable), ingredients);
    }

    /** Returns by how much a value grows from one item of a row to the next, if that is plain. */
    Optional<Integer> strideOf(Expr value) {
        if (value.equals(ids.local(0)) || value.equals(ids.global(0))) {
            return Optional.of(1);
        }
        if (!variance.varies(value) || ids.ofItem().contains(value)) {
            return Optional.of(0);
        }
        if (!(value instanceof Apply apply)) {
            return of((Variable) value).flatMap(this::strideOf);
        }
        List<Integer> strides = apply.operands().stream()
                .flatMap(operand -> strideOf(operand).stream())
                .toList();
        if (strides.size() < apply.operands().size()) {
            return Optional.empty();
        }
        if (apply.is(Opcode.IADD) || apply.is(Opcode.ISUB)) {
            return Optional.of(strides.getFirst() + (apply.is(Opcode.IADD) ? strides.getLast() : -strides.getLast()));
        }
        return strides.stream().allMatch(stride -> stride == 0) ? Optional.of(0) : Optional.empty();
    }

    private boolean isFixed(Variable variable) {
        return assignments.getOrDefault(variable, 0) <= 1;
    }

    private int stepsFor(Variable operand) {
        if (ids.ofItem().contains(operand) || (isFixed(operand) && !variance.varies(operand))) {
            return 0;
        }
        return recipes.containsKey(operand) ? recipes.get(operand).steps() : MAX_STEPS;
    }

    private static boolean isCheap(Expr value) {
        return value.parts().noneMatch(part -> part.type().isFloating()) && !Operations.dividesByVariable(value);
    }
}
