package org.joffload.javakernels.ir;

import java.lang.classfile.TypeKind;
import org.joffload.spi.Scalar;

/** Java's primitive types, as the runtime names them. */
public final class Scalars {
    private Scalars() {}

    public static Scalar of(TypeKind type) {
        return switch (type) {
            case BOOLEAN -> Scalar.BOOL;
            case BYTE -> Scalar.INT8;
            case SHORT -> Scalar.INT16;
            case CHAR -> Scalar.UINT16;
            case INT -> Scalar.INT32;
            case LONG -> Scalar.INT64;
            case FLOAT -> Scalar.FLOAT;
            case DOUBLE -> Scalar.DOUBLE;
            case REFERENCE, VOID -> throw new IllegalArgumentException(type + " is not a primitive");
        };
    }

    public static int sizeOf(TypeKind type) {
        return of(type).size();
    }

    /** Returns the keyword, such as {@code float}. */
    public static String javaName(TypeKind type) {
        return type.upperBound().displayName();
    }
}
