package org.joffload.javakernels.bytecode;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.joffload.javakernels.ir.Expr;
import org.joffload.javakernels.ir.Expr.Constant;
import org.joffload.javakernels.ir.Operand;
import org.joffload.javakernels.ir.Refusal;
import org.joffload.javakernels.ir.Statement.Assign;
import org.joffload.javakernels.ir.Variable;

/** The local variables of one call. */
final class Locals {
    private final Builder builder;
    private final MethodCode code;
    // What a load gives: a variable, the constant that is its only value, or an object that has no variable.
    private final Map<Integer, Operand> byWeb = new HashMap<>();

    Locals(Builder builder, MethodCode code) {
        this.builder = builder;
        this.code = code;
    }

    void setParameters(List<Operand> arguments) {
        int slot = 0;
        for (Operand argument : arguments) {
            Optional<String> name = code.nameOf(slot, 0);
            code.webs().ofParameter(slot).ifPresent(web -> assign(web, name, argument));
            slot += argument instanceof Expr value ? value.type().kind().slotSize() : 1;
        }
    }

    Operand load(int index) {
        return requireNonNull(byWeb.get(code.webs().at(index)));
    }

    void store(int index, int slot, Operand value) {
        assign(code.webs().at(index), code.nameOf(slot, index + 1), value);
    }

    private void assign(int web, Optional<String> name, Operand operand) {
        if (!(operand instanceof Expr value)) {
            if (!byWeb.computeIfAbsent(web, _ -> operand).equals(operand)) {
                throw choiceOfObjects(builder);
            }
        } else if (code.webs().isAssignedOnce(web) && isKernelParameter(value)) {
            byWeb.put(web, value);
        } else if (code.webs().isAssignedOnce(web)) {
            Variable variable = builder.routine().variable(value.type(), name);
            builder.assignOnce(variable, value);
            byWeb.put(web, value instanceof Constant ? value : variable);
        } else if (byWeb.computeIfAbsent(web, _ -> builder.routine().variable(value.type(), name))
                instanceof Variable variable) {
            builder.add(new Assign(variable, value));
        } else {
            throw choiceOfObjects(builder);
        }
    }

    /** Nothing assigns those, so the kernel's own method can use them with no copy. */
    private boolean isKernelParameter(Expr value) {
        return builder.place().frame().caller().isEmpty()
                && builder.routine().parameters().stream()
                        .anyMatch(parameter -> parameter.variable().equals(value));
    }

    static Refusal choiceOfObjects(Builder builder) {
        return builder.refusal("a choice between strings or other objects is not supported");
    }
}
