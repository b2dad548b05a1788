package org.joffload.javakernels.staging;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.joffload.javakernels.ir.Block;
import org.joffload.javakernels.ir.Expr;
import org.joffload.javakernels.ir.Expr.Apply;
import org.joffload.javakernels.ir.Expr.Constant;
import org.joffload.javakernels.ir.Operation.NoWrap;
import org.joffload.javakernels.ir.Operation.Relation;
import org.joffload.javakernels.ir.Primitive;
import org.joffload.javakernels.ir.Routine;
import org.joffload.javakernels.ir.Statement;
import org.joffload.javakernels.ir.Statement.Assign;
import org.joffload.javakernels.ir.Statement.Load;
import org.joffload.javakernels.ir.Statement.Store;
import org.joffload.javakernels.ir.Storage;
import org.joffload.javakernels.ir.Variable;
import org.joffload.javakernels.jvm.support.Stages;

/** Runs a {@link Path} for some items: copies their elements to the heap, loops over them there, and copies back. */
final class StagedLoop {
    /** A heap array that starts at an argument's element, and holds {@code beyond} more elements than there are items. */
    private static final class Stage {
        private final Variable argument;
        private final Variable heap;
        private final Expr index;

        private int beyond;

        Stage(Variable argument, Variable heap, Expr index) {
            this.argument = argument;
            this.heap = heap;
            this.index = index;
        }
    }

    private final Routine routine;
    private final Path path;
    private final Variable count;
    private final Variable counter;
    private final Block copiesIn;
    private final Block copiesBack;
    private final Block body;
    private final List<Stage> loaded = new ArrayList<>();
    // The loop is a method of its own, which the JIT compiler vectorises whatever the size of the kernel's.
    private final Map<Variable, Variable> inLoop = new HashMap<>();

    private StagedLoop(Routine routine, Path path, Variable count) {
        this.path = path;
        this.routine = routine;
        this.count = count;
        counter = routine.variable(Primitive.INT);
        copiesIn = routine.block();
        copiesBack = routine.block();
        body = new Block(routine.newHelper("row"));
    }

    /** Returns the first block. The {@code consecutive} variables have the first item's values. */
    static Block of(Routine routine, Path path, List<Variable> consecutive, Variable count, Block after) {
        StagedLoop loop = new StagedLoop(routine, path, count);
        List<Statement> steps = new ArrayList<>();
        consecutive.forEach(place -> steps.add(new Assign(place, NoWrap.SUM.of(place, loop.counter))));
        steps.addAll(path.steps());
        List<Statement> needed = needed(steps);
        needed.stream()
                .flatMap(step -> step instanceof Load load ? Stream.of(load) : Stream.empty())
                .sorted(Comparator.comparingInt(load -> path.offsets().constantOf(load.index())))
                .forEach(loop::makeRoomFor);
        needed.forEach(loop::add);
        return loop.close(after);
    }

    /** Leaves out what only indexes needed. */
    private static List<Statement> needed(List<Statement> steps) {
        Set<Variable> read = new HashSet<>();
        List<Statement> needed = new ArrayList<>();
        for (Statement step : steps.reversed()) {
            if (step instanceof Store store) {
                store.value().variables().forEach(read::add);
                needed.add(step);
            } else if (read.contains(step.written().orElseThrow())) {
                if (step instanceof Assign) {
                    step.reads().forEach(read::add);
                }
                needed.add(step);
            }
        }
        return needed.reversed();
    }

    /** Neighbouring elements share one copy. Those between two that are in range lie inside the array too. */
    private void makeRoomFor(Load load) {
        Stage stage = stageWith(load.array(), load.index()).orElseGet(() -> {
            loaded.add(new Stage(load.array(), newHeapArray(load.array()), load.index()));
            return loaded.getLast();
        });
        stage.beyond = offsetIn(stage, load.index());
    }

    private Optional<Stage> stageWith(Variable argument, Expr index) {
        return loaded.stream()
                .filter(stage -> stage.argument.equals(argument)
                        && path.offsets().differByConstant(stage.index, index)
                        && Integer.compareUnsigned(offsetIn(stage, index), Stages.MAX_BEYOND) <= 0)
                .findFirst();
    }

    private int offsetIn(Stage stage, Expr index) {
        return path.offsets().constantOf(index) - path.offsets().constantOf(stage.index);
    }

    private void add(Statement step) {
        switch (step) {
            case Load(Variable target, Variable array, Expr index) -> {
                Stage stage = stageWith(array, index).orElseThrow();
                body.add(new Load(
                        own(target), stage.heap, NoWrap.SUM.of(counter, new Constant(offsetIn(stage, index)))));
            }
            case Store(Variable array, Expr index, Expr value) -> {
                Variable heap = stageWith(array, index)
                        .filter(stage -> stage.beyond == 0 && offsetIn(stage, index) == 0)
                        .map(stage -> stage.heap)
                        .orElseGet(() -> newHeapArray(array));
                body.add(new Store(heap, counter, inLoop(value)));
                copiesBack.add(new Copy(array, index, count, heap, true));
            }
            case Assign(Variable target, Expr value) -> {
                Expr computed = inLoop(value);
                body.add(new Assign(own(target), computed));
            }
            default -> throw new IllegalStateException(step + " is not on a path");
        }
    }

    private Block close(Block after) {
        for (Stage stage : loaded) {
            Expr length = NoWrap.SUM.of(count, new Constant(stage.beyond));
            copiesIn.add(new Copy(stage.argument, stage.index, length, stage.heap, false));
        }
        Block start = new Block(body.frame());
        Block test = new Block(body.frame());
        start.add(new Assign(counter, Constant.ZERO));
        body.add(new Assign(counter, NoWrap.SUM.of(counter, Constant.ONE)));
        copiesIn.jump(start);
        start.jump(test);
        test.branch(Relation.LT.of(counter, count), body, copiesBack);
        body.jump(test);
        copiesBack.jump(after);
        return copiesIn;
    }

    private Variable newHeapArray(Variable argument) {
        return routine.storage(
                        Storage.Space.STAGE, argument.element(), Stages.LENGTH, Optional.empty(), MemorySegment.NULL)
                .variable();
    }

    private Variable own(Variable variable) {
        return inLoop.computeIfAbsent(variable, _ -> routine.variable(variable.type()));
    }

    private Expr inLoop(Expr value) {
        return switch (value) {
            case Constant _ -> value;
            case Variable variable -> inLoop.getOrDefault(variable, variable);
            case Apply apply ->
                new Apply(
                        apply.operation(),
                        apply.operands().stream().map(this::inLoop).toList());
        };
    }
}
