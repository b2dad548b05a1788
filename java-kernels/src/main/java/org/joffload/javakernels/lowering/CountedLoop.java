package org.joffload.javakernels.lowering;

import static java.util.stream.Collectors.toCollection;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.joffload.javakernels.ir.Block;
import org.joffload.javakernels.ir.Expr;
import org.joffload.javakernels.ir.Expr.Apply;
import org.joffload.javakernels.ir.Expr.Constant;
import org.joffload.javakernels.ir.Graph;
import org.joffload.javakernels.ir.Operation.Relation;
import org.joffload.javakernels.ir.Operation.Special;
import org.joffload.javakernels.ir.Operations;
import org.joffload.javakernels.ir.Statement;
import org.joffload.javakernels.ir.Statement.Allocate;
import org.joffload.javakernels.ir.Statement.Assign;
import org.joffload.javakernels.ir.Statement.Atomic;
import org.joffload.javakernels.ir.Statement.Check;
import org.joffload.javakernels.ir.Statement.Line;
import org.joffload.javakernels.ir.Statement.Load;
import org.joffload.javakernels.ir.Statement.Store;
import org.joffload.javakernels.ir.Variable;

/**
 * A short innermost loop such as {@code for (k = start; k < limit; k++)}. If its range lies within the arrays that
 * {@code k} indexes, a copy without their checks runs in its place.
 *
 * @param head has the test
 * @param body the loop's other blocks
 */
record CountedLoop(Block head, List<Block> body, Variable counter, Expr limit) {
    // In a longer loop, the checks hardly count.
    private static final int MAX_STATEMENTS = 60;

    /** Changes the blocks from the entry on. */
    static void spareChecks(Block entry, Block exit) {
        Graph graph = new Graph(entry, exit);
        Set<Block> passed = new HashSet<>();
        Set<Block> heads = new HashSet<>();
        List<CountedLoop> loops = new ArrayList<>();
        for (Block block : graph.blocks()) {
            List<Block> jumpsBack = graph.predecessors(block).stream()
                    .filter(before -> !passed.contains(before))
                    .toList();
            passed.add(block);
            if (!jumpsBack.isEmpty()) {
                heads.add(block);
                List<Block> all = graph.loop(block, jumpsBack);
                of(block, all.subList(1, all.size())).ifPresent(loops::add);
            }
        }
        for (CountedLoop loop : loops) {
            boolean hasSideEntrance = loop.body.contains(entry);
            boolean isInnermost = loop.body.stream().noneMatch(heads::contains);
            if (!hasSideEntrance && isInnermost && loop.isShort() && loop.countsUpByOne() && loop.hasFixedLimit()) {
                loop.addUncheckedCopy();
            }
        }
    }

    private static Optional<CountedLoop> of(Block head, List<Block> body) {
        if (!(head.condition().orElse(null) instanceof Apply(Relation test, List<Expr> operands))
                || !(operands.getFirst() instanceof Variable counter)) {
            return Optional.empty();
        }
        boolean staysIfTrue = body.contains(head.successors().getFirst());
        boolean staysIfFalse = body.contains(head.successors().getLast());
        return staysIfTrue != staysIfFalse && (staysIfTrue ? test : test.negated()) == Relation.LT
                ? Optional.of(new CountedLoop(head, body, counter, operands.getLast()))
                : Optional.empty();
    }

    private boolean isShort() {
        return statementsOfBody().count() <= MAX_STATEMENTS;
    }

    /** A step that ends a round follows a test that the counter is under the limit, so it cannot wrap around. */
    private boolean countsUpByOne() {
        Statement step = new Assign(counter, Operations.arithmetic("ADD", counter, Constant.ONE));
        long stepsAtEnd = body.stream()
                .filter(block -> block.successors().equals(List.of(head)))
                .filter(block -> !block.statements().isEmpty()
                        && block.statements().getLast().equals(step))
                .count();
        return stepsAtEnd == written().filter(counter::equals).count();
    }

    /** Returns whether the head would do just the same in each round, so that the copy can leave it out. */
    private boolean hasFixedLimit() {
        boolean stores = statementsOfBody().anyMatch(CountedLoop::changesMemory);
        Set<Variable> changing = written().collect(toCollection(HashSet::new));
        for (Statement statement : head.statements()) {
            boolean canRepeat = switch (statement) {
                case Line _, Assign _, Check _ -> true;
                case Load _ -> !stores;
                default -> false;
            };
            Optional<Variable> target = statement.written();
            boolean isSetElsewhere =
                    target.isPresent() && written().filter(target.get()::equals).count() > 1;
            if (!canRepeat || isSetElsewhere || statement.reads().anyMatch(changing::contains)) {
                return false;
            }
            target.ifPresent(changing::remove);
        }
        return limit.variables().noneMatch(changing::contains);
    }

    private static boolean changesMemory(Statement statement) {
        return statement instanceof Store || statement instanceof Atomic || statement instanceof Allocate;
    }

    private void addUncheckedCopy() {
        List<Expr> lengths = statementsOfBody()
                .flatMap(statement -> lengthCheckedBy(statement).stream())
                .distinct()
                .toList();
        if (lengths.isEmpty()) {
            return;
        }
        Block checked =
                head.successors().stream().filter(body::contains).findFirst().orElseThrow();
        Block again = new Block(head.frame());
        Block unchecked = checked.copyUntil(block -> !body.contains(block), next -> next.equals(head) ? again : next);
        for (Block block : unchecked.reachable(next -> next.equals(again) || isExit(next))) {
            block.statements().removeIf(statement -> lengthCheckedBy(statement).isPresent());
        }
        again.endLike(head, next -> next.equals(checked) ? unchecked : next);

        Expr fits = Relation.GE.of(counter, Constant.ZERO);
        for (Expr length : lengths) {
            fits = Operations.arithmetic("AND", fits, Relation.LE.of(limit, length));
        }
        Block choose = new Block(head.frame());
        choose.branch(Relation.NE.of(fits, Constant.ZERO), unchecked, checked);
        head.endLike(head, next -> next.equals(checked) ? choose : next);
    }

    /** Returns the length, if the statement checks the counter against one that stays the same. */
    private Optional<Expr> lengthCheckedBy(Statement statement) {
        return statement instanceof Check check
                        && check.fails() instanceof Apply test
                        && test.operation() == Special.OUTSIDE
                        && test.operand(0).equals(counter)
                        && test.operand(1)
                                .variables()
                                .noneMatch(part -> written().anyMatch(part::equals))
                ? Optional.of(test.operand(1))
                : Optional.empty();
    }

    private boolean isExit(Block next) {
        return !body.contains(next)
                && body.stream().anyMatch(block -> block.successors().contains(next));
    }

    private Stream<Statement> statementsOfBody() {
        return body.stream().flatMap(block -> block.statements().stream());
    }

    private Stream<Variable> written() {
        return Stream.concat(Stream.of(head), body.stream()).flatMap(Block::written);
    }
}
