package org.joffload.javakernels.csource;

import java.util.List;
import java.util.Optional;
import org.joffload.javakernels.ir.Block;
import org.joffload.javakernels.ir.Expr;
import org.joffload.javakernels.ir.Expr.Apply;
import org.joffload.javakernels.ir.LanePlan;
import org.joffload.javakernels.ir.Operation.Relation;
import org.joffload.javakernels.ir.Probe;
import org.joffload.javakernels.ir.Statement;
import org.joffload.javakernels.ir.Statement.Assign;
import org.joffload.javakernels.ir.Statement.Check;
import org.joffload.javakernels.ir.Strides;

/** Writes a {@link Probe}. It lowers the C variable {@code alike} to the number of items that its answers hold for. */
final class ProbeBody {
    private final Statements code;
    private final Expressions values;
    private final List<Block> order;
    private final Probe probe;
    private final Strides strides;
    private final String prefix;

    /** The prefix starts its labels. */
    ProbeBody(Statements code, LanePlan plan, String prefix) {
        this.code = code;
        this.prefix = prefix;
        values = code.values();
        order = plan.order();
        probe = plan.probe();
        strides = plan.strides();
    }

    void write() {
        code.line(jumpTo(probe.resumesAt(order.getFirst())));
        order.stream().filter(probe::covers).forEach(this::write);
        code.label(prefix + "_end");
    }

    private void write(Block block) {
        code.label(prefix + "_" + order.indexOf(block));
        for (Statement statement : block.statements()) {
            if (statement instanceof Assign assign && probe.knows(assign.target())) {
                code.write(assign);
            } else if (statement instanceof Check check && probe.settles(block, check)) {
                check(check.fails());
            }
        }
        List<Block> next = block.successors();
        if (probe.follows(block)) {
            Apply test = (Apply) block.condition().orElseThrow();
            guard(test);
            code.line("if (" + values.bare(test) + ") " + jumpTo(probe.resumesAt(next.getFirst())));
            code.line(jumpTo(probe.resumesAt(next.getLast())));
        } else {
            code.line(jumpTo(probe.resumesAfter(block)));
        }
    }

    private void check(Expr fails) {
        code.line("if (" + values.bare(fails) + ") { alike = 0; " + jumpTo(Optional.empty()) + " }");
        if (!strides.isUniform(fails)) {
            Expr index = ((Apply) fails).operand(0);
            code.line("alike = j_imin(alike, "
                    + LaneExpressions.call(
                            "itemsInside",
                            values.bare(index),
                            strides.of(index).getAsInt(),
                            values.bare(((Apply) fails).operand(1)))
                    + ");");
        }
    }

    private void guard(Apply test) {
        if (strides.isUniform(test)) {
            return;
        }
        boolean isLeft = strides.isUniform(test.operand(1));
        Expr moving = test.operand(isLeft ? 0 : 1);
        String bound = values.bare(test.operand(isLeft ? 1 : 0));
        Relation relation = (Relation) test.operation();
        boolean isEquality = relation == Relation.EQ || relation == Relation.NE;
        boolean changesBelowBound = (relation == Relation.LT || relation == Relation.GE) == isLeft;
        if (isEquality || changesBelowBound) {
            stopAtStep(moving, "j_isub(" + bound + ", 1)");
        }
        if (isEquality || !changesBelowBound) {
            stopAtStep(moving, bound);
        }
        if (!isEquality) {
            stopAtStep(moving, Expressions.literal(Integer.MAX_VALUE));
        }
    }

    /** An answer may change between {@code below} and the int after it. */
    private void stopAtStep(Expr moving, String below) {
        code.line("alike = "
                + LaneExpressions.call(
                        "itemsBefore",
                        "alike",
                        values.bare(moving),
                        strides.of(moving).getAsInt(),
                        below)
                + ";");
    }

    private String jumpTo(Optional<Block> block) {
        return "goto " + prefix + "_"
                + block.map(each -> "" + order.indexOf(each)).orElse("end") + ";";
    }
}
