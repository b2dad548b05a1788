package org.joffload.loader.launch;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.joffload.loader.values.ArgumentMismatch;
import org.joffload.loader.values.Scalars;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.ParameterInfo;
import org.joffload.spi.Scalar;
import org.jspecify.annotations.Nullable;

/** Where a kernel's arguments lie among the values of a launch. Hidden parameters come after the user's. */
final class ParameterLayout {
    private static final VarHandle SHORTS =
            MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.nativeOrder());
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.nativeOrder());
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

    private final int count;
    private final ParameterInfo[] parameters;
    private final int[] offsets;

    ParameterLayout(KernelInfo kernel) {
        count = kernel.parameters().size();
        KernelInfo compiled = kernel.asCompiled();
        parameters = compiled.parameters().toArray(new ParameterInfo[0]);
        offsets = compiled.parameterOffsets();
    }

    /** Returns the number of the user's parameters. */
    int count() {
        return count;
    }

    ParameterInfo parameter(int index) {
        return parameters[index];
    }

    byte[] newValues() {
        return new byte[offsets[parameters.length]];
    }

    /** For a scalar, or a parameter of which only the size is known. */
    void putNumber(byte[] values, int index, @Nullable Object value) throws ArgumentMismatch {
        ParameterInfo parameter = parameters[index];
        putBits(
                values,
                index,
                parameter.kind() == ParameterInfo.Kind.SCALAR
                        ? Scalars.bits(parameter.scalar().orElseThrow(), value)
                        : Scalars.unconvertedBits(parameter.size(), value));
    }

    /** Returns an integer or a boolean that has been put, widened as Java does. */
    long integerAt(byte[] values, int index) {
        int offset = offsets[index];
        return switch (parameters[index].scalar().orElseThrow()) {
            case INT8 -> values[offset];
            case BOOL, UINT8 -> Byte.toUnsignedLong(values[offset]);
            case INT16 -> (short) SHORTS.get(values, offset);
            case UINT16 -> Short.toUnsignedLong((short) SHORTS.get(values, offset));
            case INT32 -> (int) INTS.get(values, offset);
            case UINT32 -> Integer.toUnsignedLong((int) INTS.get(values, offset));
            default -> (long) LONGS.get(values, offset);
        };
    }

    /** Returns how many of the primitives that a parameter points to lie in so many bytes. */
    long elementsIn(int index, long bytes) {
        return bytes
                >> Integer.numberOfTrailingZeros(
                        parameters[index].scalar().orElse(Scalar.INT8).size());
    }

    void putStruct(byte[] values, int index, MemorySegment struct) {
        MemorySegment.ofArray(values).asSlice(offsets[index]).copyFrom(struct);
    }

    /** Writes as many of the low bytes as the parameter has. */
    void putBits(byte[] values, int index, long bits) {
        switch (parameters[index].size()) {
            case Byte.BYTES -> values[offsets[index]] = (byte) bits;
            case Short.BYTES -> SHORTS.set(values, offsets[index], (short) bits);
            case Integer.BYTES -> INTS.set(values, offsets[index], (int) bits);
            default -> LONGS.set(values, offsets[index], bits);
        }
    }
}
