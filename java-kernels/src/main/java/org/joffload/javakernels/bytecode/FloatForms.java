package org.joffload.javakernels.bytecode;

import java.lang.classfile.Opcode;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.joffload.javakernels.ir.Expr;
import org.joffload.javakernels.ir.Expr.Apply;
import org.joffload.javakernels.ir.Expr.Constant;
import org.joffload.javakernels.ir.Operation.Library;
import org.joffload.javakernels.ir.Operations;

/** Most of {@link Math} takes and gives doubles. This finds where floats will do, as in {@code (float) Math.exp(aFloat)}. */
final class FloatForms {
    /** These give a float for floats. */
    private static final Set<String> CLOSED = Set.of("floor", "ceil", "rint", "abs", "min", "max");

    private FloatForms() {}

    /** Returns a double as a float with just the same value. */
    static Optional<Expr> exactly(Expr value) {
        return switch (value) {
            case Constant(Double number)
            when number.equals((double) number.floatValue()) -> Optional.of(new Constant(number.floatValue()));
            case Apply widened when widened.is(Opcode.F2D) -> Optional.of(widened.operand(0));
            case Apply(Library function, List<Expr> operands)
            when CLOSED.contains(function.name()) -> onFloats(function, operands);
            default -> Optional.empty();
        };
    }

    /** Returns {@code (float) value} without doubles. */
    static Optional<Expr> rounded(Expr value, Builder builder) {
        if (value instanceof Constant(Number number)) {
            return Optional.of(new Constant(number.floatValue()));
        }
        if (!(value instanceof Apply(Library function, List<Expr> operands) && function.hasFloatForm())) {
            return exactly(value);
        }
        if (function.name().equals("pow") && operands.getLast().equals(new Constant(2.0))) {
            return exactly(operands.getFirst())
                    .map(builder::temporary)
                    .map(base -> Operations.arithmetic("MUL", base, base));
        }
        return onFloats(function, operands);
    }

    /** Like {@link Builder#temporary}, but a float that has been widened still shows as one. */
    static Expr temporary(Expr value, Builder builder) {
        return value instanceof Apply widened && widened.is(Opcode.F2D)
                ? widened.withOperands(builder::temporary)
                : builder.temporary(value);
    }

    private static Optional<Expr> onFloats(Library function, List<Expr> operands) {
        Expr[] floats =
                operands.stream().flatMap(operand -> exactly(operand).stream()).toArray(Expr[]::new);
        return floats.length == operands.size()
                ? Optional.of(Operations.math(function.name(), floats))
                : Optional.empty();
    }
}
