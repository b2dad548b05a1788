package org.joffload.javakernels.lowering;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.joffload.javakernels.analysis.Liveness;
import org.joffload.javakernels.analysis.Variance;
import org.joffload.javakernels.ir.Block;
import org.joffload.javakernels.ir.Expr;
import org.joffload.javakernels.ir.Expr.Constant;
import org.joffload.javakernels.ir.Operation.Relation;
import org.joffload.javakernels.ir.Operation.Special;
import org.joffload.javakernels.ir.Routine;
import org.joffload.javakernels.ir.Statement;
import org.joffload.javakernels.ir.Statement.Assign;
import org.joffload.javakernels.ir.Statement.Check;
import org.joffload.javakernels.ir.Statement.Load;
import org.joffload.javakernels.ir.Statement.Restore;
import org.joffload.javakernels.ir.Statement.Save;
import org.joffload.javakernels.ir.Statement.Store;
import org.joffload.javakernels.ir.Variable;
import org.joffload.javakernels.lanes.Vectoriser;
import org.joffload.javakernels.rows.Row;
import org.joffload.javakernels.staging.StagedRow;

/** The code that each item runs between two points of the skeleton; see {@link ItemLoops}. */
final class Stretch {
    /** What the stretches of a kernel have in common. */
    record Context(
            Routine routine,
            Liveness liveness,
            Variance variance,
            Recipes recipes,
            LoopNest nest,
            Predicate<Block> isEnd,
            ItemLoops.Runner runner) {}

    private final Context context;
    private final Routine routine;
    private final Block start;
    private final Block end;
    private final Set<Variable> written;
    private final Set<Variable> provided = new HashSet<>();
    private final List<Statement> beforeLoops = new ArrayList<>();
    private final List<Statement> beforeItem = new ArrayList<>();
    private final List<Statement> afterItem = new ArrayList<>();

    Stretch(Context context, Block start) {
        this.context = context;
        this.start = start;
        routine = context.routine();
        List<Block> blocks = start.reachable(context.isEnd());
        end = blocks.stream()
                .flatMap(block -> block.successors().stream())
                .filter(context.isEnd())
                .findFirst()
                .orElse(routine.exit());
        written = blocks.stream().flatMap(Block::written).collect(toSet());
        Set<Variable> read = blocks.stream().flatMap(Block::reads).collect(toSet());
        context.liveness().atStartOf(start).stream()
                .filter(live -> read.contains(live) || written.contains(live))
                .forEach(this::provide);
        for (Variable live : context.liveness().atStartOf(end)) {
            if (written.contains(live)
                    && context.variance().varies(live)
                    && context.recipes().of(live).isEmpty()) {
                afterItem.add(new Save(live, context.nest().item()));
            }
        }
    }

    /** Returns the point of the skeleton that follows. */
    Block end() {
        return end;
    }

    Block asLoops(Block after) {
        Block first = routine.block(beforeLoops.toArray(Statement[]::new));
        first.jump(context.nest().overRows(this::row, after));
        return first;
    }

    /** Gives a variable its value at the start of each item. */
    private void provide(Variable variable) {
        if (!provided.add(variable) || routine.ids().ofItem().contains(variable)) {
            return;
        }
        Optional<Expr> recipe = context.recipes().of(variable);
        if (!context.variance().varies(variable)) {
            if (written.contains(variable)) {
                // Each item changes it in the same way, from the same start.
                Variable initial = routine.variable(variable.type());
                initial.origins().addAll(variable.origins());
                beforeLoops.add(new Assign(initial, variable));
                beforeItem.add(new Assign(variable, initial));
            }
        } else if (recipe.isPresent()) {
            recipe.get().variables().forEach(this::provide);
            beforeItem.add(new Assign(variable, recipe.get()));
        } else {
            beforeItem.add(new Restore(variable, context.nest().item()));
        }
    }

    private Block row(Block after) {
        return context.nest()
                .alongRowInGroups((again, alone) -> together(again, alone, after), next -> item(next, true), after)
                .orElseGet(() -> oneByOne(after));
    }

    private Optional<Block> together(Block again, Block alone, Block after) {
        Block last = routine.block(afterItem.toArray(Statement[]::new));
        Row row = context.nest().row();
        List<Variable> results = context.liveness().atStartOf(end).stream()
                .flatMap(context.recipes()::withIngredients)
                .distinct()
                .filter(live -> written.contains(live) && !context.variance().varies(live))
                .toList();
        return switch (context.runner()) {
            case NATIVE ->
                Vectoriser.of(routine, copyOfCode(last), last, row, results).map(lanes -> {
                    Block block = routine.block(lanes);
                    block.jump(context.nest().nextItem(alone, after));
                    return block;
                });
            case JVM ->
                results.isEmpty() && afterItem.isEmpty()
                        ? StagedRow.of(routine, copyOfCode(last), last, row, again, alone)
                        : Optional.empty();
            case DEBUGGED_JVM -> Optional.empty();
        };
    }

    private Block oneByOne(Block after) {
        Block checked = context.nest().alongRow(next -> item(next, true), after);
        if (context.runner() != ItemLoops.Runner.NATIVE) {
            return checked;
        }
        Block trialEnd = routine.block();
        Optional<TrialRun> trial = TrialRun.of(routine, copyOfCode(trialEnd), trialEnd);
        if (trial.isEmpty()) {
            return checked;
        }
        Variable wouldFail = trial.get().wouldFail();
        Block choose = routine.block();
        choose.branch(
                Relation.EQ.of(wouldFail, Constant.ZERO),
                context.nest().alongRow(next -> item(next, false), after),
                checked);
        Block first = routine.block(new Assign(wouldFail, Constant.ZERO));
        first.jump(context.nest()
                .alongRow(
                        next -> {
                            trialEnd.jump(next);
                            return trial.get().start();
                        },
                        choose));
        return first;
    }

    private Block item(Block next, boolean withChecks) {
        Block last = routine.block(afterItem.toArray(Statement[]::new));
        Block first = copyOfCode(last);
        if (withChecks && context.runner() == ItemLoops.Runner.NATIVE) {
            CountedLoop.spareChecks(first, last);
        }
        for (Block block : first.reachable(_ -> false)) {
            if (!withChecks) {
                block.statements().removeIf(Check.class::isInstance);
                // What was a throw; the trial run has shown that no item gets there.
                if (block.successors().isEmpty()) {
                    block.jump(next);
                }
            }
            if (context.runner() == ItemLoops.Runner.NATIVE) {
                block.statements().replaceAll(this::withPlainStride);
            }
        }
        last.jump(next);
        return first;
    }

    private Block copyOfCode(Block last) {
        Block first = routine.block(beforeItem.toArray(Statement[]::new));
        first.jump(start.copyUntil(context.isEnd(), _ -> last));
        return first;
    }

    /** An index that wraps around as Java's ints do hides from a C compiler that the accesses are consecutive. */
    private Statement withPlainStride(Statement statement) {
        return switch (statement) {
            case Load(Variable target, Variable array, Expr index) -> new Load(target, array, widened(index));
            case Store(Variable array, Expr index, Expr value) -> new Store(array, widened(index), value);
            default -> statement;
        };
    }

    private Expr widened(Expr index) {
        return context.recipes().strideOf(index).equals(Optional.of(1))
                ? Special.ALONG_ROW.of(index, routine.ids().local(0))
                : index;
    }
}
