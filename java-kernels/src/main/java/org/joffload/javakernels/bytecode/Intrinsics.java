package org.joffload.javakernels.bytecode;

import java.lang.classfile.Opcode;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.joffload.javakernels.ir.Expr;
import org.joffload.javakernels.ir.Expr.Apply;
import org.joffload.javakernels.ir.Operation.Library;
import org.joffload.javakernels.ir.Operations;

/**
 * The JDK's methods that become a device's own functions. Every other one is inlined from the JDK's bytecode like a
 * user's helper, so it means just what it means on this JVM.
 */
final class Intrinsics {
    private static final Set<String> EXACT =
            Set.of("abs", "min", "max", "sqrt", "fma", "floor", "ceil", "rint", "IEEEremainder");
    private static final Set<String> APPROXIMATE = Set.of(
            "sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "exp", "expm1", "log",
            "log10", "log1p", "pow", "cbrt", "hypot");
    private static final Set<String> OF_INTEGERS = Set.of("bitCount", "numberOfLeadingZeros");
    private static final Set<String> OF_FLOATS =
            Set.of("floatToRawIntBits", "intBitsToFloat", "doubleToRawLongBits", "longBitsToDouble");

    private Intrinsics() {}

    static Optional<Library> find(ClassDesc owner, String name, MethodTypeDesc type) {
        boolean isIntrinsic = switch (Classes.nameOf(owner)) {
            case "java.lang.Math" -> EXACT.contains(name) || APPROXIMATE.contains(name);
            case "java.lang.StrictMath" -> EXACT.contains(name);
            case "java.lang.Integer", "java.lang.Long" -> OF_INTEGERS.contains(name);
            case "java.lang.Float", "java.lang.Double" -> OF_FLOATS.contains(name);
            default -> false;
        };
        return isIntrinsic ? Optional.of(new Library(owner, name, type)) : Optional.empty();
    }

    /** Returns {@code (float) value} without doubles, for the likes of {@code (float) Math.sqrt(aFloat)}. */
    static Optional<Expr> inFloats(Expr value) {
        return value instanceof Apply(Library function, List<Expr> operands)
                        && function.isSameInFloats()
                        && operands.getFirst() instanceof Apply widened
                        && widened.is(Opcode.F2D)
                ? Optional.of(Operations.math(function.name(), widened.operand(0)))
                : Optional.empty();
    }
}
