package org.joffload.javakernels.ir;

import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.util.List;
import java.util.stream.Stream;

/** A value that takes no effect to compute, reads no memory and cannot fault. */
public sealed interface Expr extends Operand permits Expr.Constant, Expr.Apply, Variable {

    /** Returns {@code INT}, {@code LONG}, {@code FLOAT}, {@code DOUBLE}, or {@code REFERENCE} for an array. */
    TypeKind kind();

    /** Returns this expression and all that are inside it. */
    default Stream<Expr> parts() {
        return Stream.of(this);
    }

    default Stream<Variable> variables() {
        return parts().filter(Variable.class::isInstance).map(Variable.class::cast);
    }

    /** An {@code Integer}, {@code Long}, {@code Float} or {@code Double}. */
    record Constant(Number value) implements Expr {
        public static final Constant ZERO = new Constant(0);
        public static final Constant ONE = new Constant(1);

        @Override
        public TypeKind kind() {
            return switch (value) {
                case Long _ -> TypeKind.LONG;
                case Float _ -> TypeKind.FLOAT;
                case Double _ -> TypeKind.DOUBLE;
                default -> TypeKind.INT;
            };
        }
    }

    /** An operation on other values. */
    record Apply(Operation operation, List<Expr> operands) implements Expr {
        @Override
        public TypeKind kind() {
            return operation == Operation.Special.SELECT ? operands.getLast().kind() : operation.kind();
        }

        @Override
        public Stream<Expr> parts() {
            return Stream.concat(Stream.of(this), operands.stream().flatMap(Expr::parts));
        }

        public Expr operand(int index) {
            return operands.get(index);
        }

        public boolean is(Opcode opcode) {
            return operation instanceof Operation.Bytecode bytecode && bytecode.opcode() == opcode;
        }
    }
}
