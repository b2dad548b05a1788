package org.joffload.javakernels.staging;

import static java.lang.constant.ConstantDescs.CD_int;

import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.joffload.javakernels.ir.Block;
import org.joffload.javakernels.ir.Expr;
import org.joffload.javakernels.ir.Expr.Apply;
import org.joffload.javakernels.ir.Expr.Constant;
import org.joffload.javakernels.ir.Operation.Library;
import org.joffload.javakernels.ir.Operation.NoWrap;
import org.joffload.javakernels.ir.Operation.Relation;
import org.joffload.javakernels.ir.Operation.Special;
import org.joffload.javakernels.ir.Operations;
import org.joffload.javakernels.ir.Primitive;
import org.joffload.javakernels.ir.Routine;
import org.joffload.javakernels.ir.Statement;
import org.joffload.javakernels.ir.Statement.Assign;
import org.joffload.javakernels.ir.Statement.Check;
import org.joffload.javakernels.ir.Statement.Line;
import org.joffload.javakernels.ir.Statement.Load;
import org.joffload.javakernels.ir.Statement.Store;
import org.joffload.javakernels.ir.Storage;
import org.joffload.javakernels.ir.Variable;
import org.joffload.javakernels.jvm.support.Stages;
import org.joffload.javakernels.ranges.Offsets;
import org.joffload.javakernels.rows.Bound;
import org.joffload.javakernels.rows.Row;
import org.joffload.javakernels.rows.Strides;

/**
 * Runs pieces of a row on the JVM as plain loops over heap arrays. The JIT compiler vectorises those, and no loop over
 * native memory that has floats or a store.
 *
 * <p>That takes code whose branches and indexes follow from the item's place, the arguments and elements that all items
 * read. Each way through it is written out, with loops of constant length unrolled. A piece starts by finding the way
 * of its first item, and how many items take that way . The checks that differ between items must have been removed.
 */
public final class StagedRow {
    private static final int FEWEST_ITEMS = 16;
    // The JIT compiler leaves a method of more than 8,000 bytes alone.
    private static final int MAX_STATEMENTS = 500;
    private static final int MAX_CHECKS_AND_BRANCHES = 48;
    private static final Library ITEMS_BEFORE = new Library(
            ClassDesc.of(Stages.class.getName()),
            "itemsBefore",
            MethodTypeDesc.of(CD_int, CD_int, CD_int, CD_int, CD_int));

    private final Routine routine;
    private final Block exit;
    private final Block alone;
    private final Variable alike;
    private final Strides strides = new Strides();
    private final Map<Block, Path> ends = new LinkedHashMap<>();
    private int statements;
    private int tests;
    private int accesses;

    private StagedRow(Routine routine, Block exit, Block alone) {
        this.routine = routine;
        this.exit = exit;
        this.alone = alone;
        alike = routine.variable(Primitive.INT);
        accesses = routine.storages(Storage.Space.STAGE).size();
    }

    /**
     * Returns code that runs some items from the current one on, or nothing if the code is not of that kind.
     *
     * @param again where to go with {@code localX} after those items
     * @param alone where to go if the current item has to run by itself
     */
    public static Optional<Block> of(Routine routine, Block entry, Block exit, Row row, Block again, Block alone) {
        StagedRow staged = new StagedRow(routine, exit, alone);
        Variable local = routine.ids().local(0);
        List<Variable> consecutive = row.consecutive(routine.ids());
        consecutive.forEach(place -> staged.strides.assign(place, OptionalInt.of(1)));
        Block first = routine.block();
        if (!staged.follow(entry, new Path(routine, staged.strides, new Offsets(routine)), first)) {
            return Optional.empty();
        }
        Block advance = routine.block(new Assign(local, NoWrap.SUM.of(local, staged.alike)));
        advance.jump(again);
        staged.ends.forEach((end, path) -> {
            if (path.hasStores()) {
                staged.unlessFew(end, StagedLoop.of(routine, path, consecutive, staged.alike, advance));
            } else {
                end.jump(advance);
            }
        });
        Block start = routine.block(new Assign(
                staged.alike,
                Operations.math(
                        "min", Operations.arithmetic("SUB", row.count(), local), new Constant(Stages.MAX_ITEMS))));
        staged.unlessFew(start, first);
        return Optional.of(start);
    }

    private void unlessFew(Block from, Block next) {
        from.branch(Relation.GE.of(alike, new Constant(FEWEST_ITEMS)), next, alone);
    }

    /** Writes what is worked out ahead for the rest of a path, and returns whether all of it can be staged. */
    private boolean follow(Block start, Path path, Block into) {
        Block ahead = into;
        for (Block block = start; !block.equals(exit); ) {
            if (block.successors().isEmpty()) {
                ahead.jump(alone);
                return true;
            }
            for (Statement statement : block.statements()) {
                if (statement instanceof Check check) {
                    Expr fails = path.valueOf(check.fails());
                    if (!strides.isUniform(fails)) {
                        return false;
                    }
                    ahead = pass(fails, ahead);
                } else if (!take(statement, path, ahead)) {
                    return false;
                }
            }
            if (++statements > MAX_STATEMENTS || tests > MAX_CHECKS_AND_BRANCHES || accesses > Stages.MAX_ARRAYS) {
                return false;
            }
            List<Block> next = block.successors();
            Expr test = block.condition().map(path::valueOf).orElse(Relation.EQ.of(Constant.ZERO, Constant.ZERO));
            if (!(test instanceof Apply(Relation relation, List<Expr> operands)
                    && operands.getFirst() instanceof Constant(Integer left)
                    && operands.getLast() instanceof Constant(Integer right))) {
                return isBounded(test) && fork(test, next, path, ahead);
            }
            block = relation.holds(left, right) ? next.getFirst() : next.getLast();
        }
        ends.put(ahead, path);
        accesses += (int)
                path.steps().stream().filter(step -> !(step instanceof Assign)).count();
        return accesses <= Stages.MAX_ARRAYS;
    }

    private boolean take(Statement statement, Path path, Block ahead) {
        statements += statement.inputs().stream()
                .mapToInt(input -> (int) input.parts().count() / 2)
                .sum();
        return switch (statement) {
            case Line _ -> true;
            case Assign assign -> {
                path.assign(assign, ahead.statements());
                yield true;
            }
            case Load load -> path.load(load, ahead.statements());
            case Store store -> path.store(store);
            default -> false;
        };
    }

    private boolean isBounded(Expr condition) {
        return condition instanceof Apply test
                && test.operands().stream().noneMatch(strides::isVector)
                && test.operands().stream().anyMatch(strides::isUniform);
    }

    /** An item that fails runs alone, and so reports its fault. */
    private Block pass(Expr fails, Block ahead) {
        Block passed = routine.block();
        Apply test = (Apply) fails;
        if (test.operation() == Special.OUTSIDE) {
            Block notNegative = routine.block();
            ahead.branch(Relation.GE.of(test.operand(0), Constant.ZERO), notNegative, alone);
            notNegative.branch(Relation.LT.of(test.operand(0), test.operand(1)), passed, alone);
        } else {
            ahead.branch(fails, alone, passed);
        }
        tests++;
        return passed;
    }

    private boolean fork(Expr test, List<Block> next, Path path, Block ahead) {
        Block ifTrue = routine.block();
        Block ifFalse = routine.block();
        stopAtBounds(test, ahead);
        ahead.branch(test, ifTrue, ifFalse);
        return follow(next.getLast(), path.fork(), ifFalse) && follow(next.getFirst(), path, ifTrue);
    }

    private void stopAtBounds(Expr test, Block ahead) {
        tests++;
        for (Bound bound : Bound.of(test, strides)) {
            ahead.add(new Assign(
                    alike, ITEMS_BEFORE.of(alike, bound.value(), new Constant(bound.stride()), bound.below())));
        }
    }
}
