package org.joffload.loader.device;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.ParameterInfo;
import org.jspecify.annotations.Nullable;

/** Where a kernel's arguments lie among the values of a launch. */
final class ParameterLayout {
    private final ParameterInfo[] parameters;
    private final int[] offsets;

    ParameterLayout(KernelInfo kernel) {
        parameters = kernel.parameters().toArray(new ParameterInfo[0]);
        offsets = kernel.parameterOffsets();
    }

    int count() {
        return parameters.length;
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

    void putStruct(byte[] values, int index, MemorySegment struct) {
        MemorySegment.ofArray(values).asSlice(offsets[index]).copyFrom(struct);
    }

    void putBits(byte[] values, int index, long bits) {
        put(values, offsets[index], Math.min(parameters[index].size(), Long.BYTES), bits);
    }

    /** Writes the low 1, 2, 4 or 8 bytes. A buffer needs none of the set-up that a segment's access does at start-up. */
    static void put(byte[] values, int offset, int bytes, long bits) {
        ByteBuffer buffer = ByteBuffer.wrap(values).order(ByteOrder.nativeOrder());
        switch (bytes) {
            case Byte.BYTES -> buffer.put(offset, (byte) bits);
            case Short.BYTES -> buffer.putShort(offset, (short) bits);
            case Integer.BYTES -> buffer.putInt(offset, (int) bits);
            default -> buffer.putLong(offset, bits);
        }
    }
}
