package org.joffload.javakernels.staging;

import java.lang.classfile.Opcode;
import java.util.HashMap;
import java.util.Map;
import org.joffload.javakernels.ir.Expr;
import org.joffload.javakernels.ir.Expr.Apply;
import org.joffload.javakernels.ir.Expr.Constant;
import org.joffload.javakernels.ir.Variable;

/**
 * An int as a sum, which shows when two indexes are a constant apart.
 *
 * @param terms how often each value is added
 */
record Sum(Map<Expr, Integer> terms, int constant) {
    /** Takes the sums that variables stand for. */
    static Sum of(Expr value, Map<Variable, Sum> variables) {
        if (value instanceof Constant(Integer constant)) {
            return new Sum(Map.of(), constant);
        }
        if (value instanceof Apply apply && (apply.is(Opcode.IADD) || apply.is(Opcode.ISUB))) {
            return of(apply.operand(0), variables)
                    .plus(of(apply.operand(1), variables), apply.is(Opcode.IADD) ? 1 : -1);
        }
        Sum opaque = new Sum(Map.of(value, 1), 0);
        return value instanceof Variable variable ? variables.getOrDefault(variable, opaque) : opaque;
    }

    private Sum plus(Sum other, int sign) {
        Map<Expr, Integer> all = new HashMap<>(terms);
        other.terms.forEach((term, times) -> all.merge(term, sign * times, Integer::sum));
        return new Sum(all, constant + sign * other.constant);
    }
}
