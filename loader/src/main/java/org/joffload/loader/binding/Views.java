package org.joffload.loader.binding;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.List;
import org.joffload.DeviceBuffer;
import org.joffload.Mapping;
import org.joffload.loader.launch.ArgumentMessages;
import org.joffload.loader.mapping.HostRange;
import org.joffload.spi.Binding.Input;
import org.joffload.spi.Binding.View;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.ParameterInfo;
import org.jspecify.annotations.Nullable;

/** Turns the values that one call has read into the arguments of its kernel. */
final class Views {
    private Views() {}

    /** Returns the host data in a mapping, or else the value itself. */
    static @Nullable Object dataOf(@Nullable Object value) {
        return value instanceof Mapping mapping ? mapping.hostData() : value;
    }

    /** Changes the values in place. It leaves the arrays that have to be packed. */
    @SuppressWarnings("EnumOrdinal") // A guard names the constants in their order.
    static void apply(KernelInfo kernel, @Nullable Object[] values) {
        List<Input> inputs = kernel.binding().inputs();
        for (int index = 0; index < values.length; index++) {
            Object value = values[index];
            values[index] = switch (inputs.get(index).view()) {
                case ORDINAL -> ((Enum<?>) requireNonNull(value)).ordinal();
                case LENGTH -> ((Object[]) requireNonNull(dataOf(value))).length;
                case BYTE_SIZE -> byteSizeOf(kernel, index, dataOf(value));
                case BYTES -> checkedSegment(kernel, index, value);
                case VALUE, COLUMN, ONLY_STORED, LONGEST_ROW, CHECKED -> value;
            };
        }
    }

    static boolean isPacked(View view) {
        return view == View.COLUMN || view == View.ONLY_STORED || view == View.LONGEST_ROW || view == View.CHECKED;
    }

    static IllegalArgumentException refusal(KernelInfo kernel, int parameter, String reason) {
        return new IllegalArgumentException(ArgumentMessages.where(kernel, parameter) + reason);
    }

    private static long byteSizeOf(KernelInfo kernel, int parameter, @Nullable Object data) {
        if (data instanceof DeviceBuffer buffer) {
            return buffer.byteSize();
        }
        if (data == null || !HostRange.isHostData(data)) {
            throw refusal(
                    kernel,
                    parameter,
                    "got " + (data == null ? "null" : data.getClass().getSimpleName())
                            + "; pass a MemorySegment or a buffer");
        }
        return data instanceof MemorySegment segment
                ? segment.byteSize()
                : HostRange.of(data).bytes();
    }

    /** In Java, a write to a read-only segment throws, and so does an access at an address that does not suit its layout. */
    private static @Nullable Object checkedSegment(KernelInfo kernel, int parameter, @Nullable Object value) {
        var _ = byteSizeOf(kernel, parameter, dataOf(value));
        ParameterInfo wanted = kernel.parameters().get(parameter);
        if (value instanceof MemorySegment segment && segment.isReadOnly() && !wanted.readOnly()) {
            throw refusal(kernel, parameter, "the segment is read-only, and the kernel writes to it");
        }
        if (dataOf(value) instanceof MemorySegment segment && segment.address() % wanted.pointeeAlignment() != 0) {
            throw refusal(
                    kernel,
                    parameter,
                    "the segment does not start at a multiple of " + wanted.pointeeAlignment()
                            + " bytes, as the kernel's layouts"
                            + " need; pass the whole and slice it in the kernel, or use unaligned layouts");
        }
        return value;
    }
}
