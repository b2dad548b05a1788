package org.joffload.javakernels.jvm.support;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Array;

/** Reads what a kernel on the JVM starts with: its packed arguments, and its tables. */
public final class Inputs {
    private Inputs() {}

    /** Returns a value of 1, 2, 4 or 8 bytes, with its sign extended. */
    public static long bits(MemorySegment values, int offset, int size) {
        return switch (size) {
            case Byte.BYTES -> values.get(JAVA_BYTE, offset);
            case Short.BYTES -> values.get(JAVA_SHORT_UNALIGNED, offset);
            case Integer.BYTES -> values.get(JAVA_INT_UNALIGNED, offset);
            default -> values.get(JAVA_LONG_UNALIGNED, offset);
        };
    }

    public static NativeArray array(MemorySegment values, int pointerOffset, int lengthOffset) {
        return new NativeArray(
                values.get(JAVA_LONG_UNALIGNED, pointerOffset), values.get(JAVA_INT_UNALIGNED, lengthOffset));
    }

    /** Fills an array from a resource. */
    public static void table(Object array, String resource, ValueLayout element) throws IOException {
        try (InputStream in = requireNonNull(Inputs.class.getClassLoader().getResourceAsStream(resource))) {
            MemorySegment.copy(
                    MemorySegment.ofArray(in.readAllBytes()),
                    element.withByteAlignment(1),
                    0,
                    array,
                    0,
                    Array.getLength(array));
        }
    }
}
