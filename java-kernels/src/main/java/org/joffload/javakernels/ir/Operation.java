package org.joffload.javakernels.ir;

import java.lang.classfile.Opcode;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.List;
import java.util.Set;

/** What an {@link Expr.Apply} computes. */
public sealed interface Operation {
    /** Returns the type of its result. */
    Primitive result();

    default Expr.Apply of(Expr... operands) {
        return new Expr.Apply(this, List.of(operands));
    }

    /** An arithmetic, conversion or three-way comparison instruction. A divisor has been checked. */
    record Bytecode(Opcode opcode, Primitive result) implements Operation {}

    /** A static method of the JDK for which devices have a function of their own. */
    record Library(ClassDesc owner, String name, MethodTypeDesc type) implements Operation {
        @Override
        public Primitive result() {
            return Primitive.of(type.returnType());
        }

        /** Returns whether rounding its double result to a float gives just what C's float function gives. */
        public boolean isSameInFloats() {
            return Set.of("sqrt", "floor", "ceil", "rint").contains(name);
        }

        /** Returns whether this is such a float function, which the JDK lacks. */
        public boolean hasOnlyDoubleForm() {
            return result() == Primitive.FLOAT && isSameInFloats();
        }
    }

    /** One of the host's own functions, in {@code lane_maths.inc}. Its operands have the type of its result. */
    record HostMaths(String name, Primitive result) implements Operation {}

    /** A comparison of two ints, which gives 1 or 0. */
    enum Relation implements Operation {
        EQ("=="),
        NE("!="),
        LT("<"),
        GE(">="),
        GT(">"),
        LE("<=");

        private final String symbol;

        Relation(String symbol) {
            this.symbol = symbol;
        }

        public String symbol() {
            return symbol;
        }

        public Relation negated() {
            return switch (this) {
                case EQ -> NE;
                case NE -> EQ;
                case LT -> GE;
                case GE -> LT;
                case GT -> LE;
                case LE -> GT;
            };
        }

        public boolean holds(int left, int right) {
            return switch (this) {
                case EQ -> left == right;
                case LT -> left < right;
                case GT -> left > right;
                case NE, GE, LE -> !negated().holds(left, right);
            };
        }

        @Override
        public Primitive result() {
            return Primitive.INT;
        }
    }

    /** Arithmetic on two ints that is known not to overflow, so that C's signed operators may do it. */
    enum NoWrap implements Operation {
        SUM(Opcode.IADD),
        DIFFERENCE(Opcode.ISUB),
        PRODUCT(Opcode.IMUL),
        QUOTIENT(Opcode.IDIV),
        REMAINDER(Opcode.IREM);

        private final Opcode opcode;

        NoWrap(Opcode opcode) {
            this.opcode = opcode;
        }

        public Opcode opcode() {
            return opcode;
        }

        @Override
        public Primitive result() {
            return Primitive.INT;
        }
    }

    /** What bytecode has no single instruction for. */
    enum Special implements Operation {
        /** The length of an array. */
        LENGTH,
        /** Whether an index lies outside a length. */
        OUTSIDE,
        /** The second operand if the first, a {@link Relation}, holds, and otherwise the third. */
        SELECT;

        @Override
        public Primitive result() {
            return Primitive.INT;
        }
    }
}
