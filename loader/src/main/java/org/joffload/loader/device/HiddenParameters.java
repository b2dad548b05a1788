package org.joffload.loader.device;

import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.joffload.Extent;
import org.joffload.Grid;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.LaunchRequest;
import org.joffload.spi.LaunchShape;
import org.joffload.spi.ParameterInfo;
import org.joffload.spi.PluginMemory;
import org.joffload.spi.TranslatedKernel;
import org.jspecify.annotations.Nullable;

/** Fills in the parameters that {@link TranslatedKernel} adds to one kernel. */
final class HiddenParameters {
    /** What follows from the grid alone: the values with its numbers filled in, and the shape for the plugin. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record ForGrid(LaunchShape planned, byte[] values, LaunchShape launched) {}

    private static final AtomicInteger NUMBERS = new AtomicInteger();
    private static final Extent ONE = new Extent(1, 1, 1);

    private final KernelInfo kernel;
    private final TranslatedKernel translated;
    private final int[] offsets;
    // For each of the user's parameters, the size of what it points to, or 0.
    private final int[] elementBytes;
    // Odd, so never 0.
    private final int number = NUMBERS.getAndAdd(2) + 1;

    // Threads may race for it: any of theirs will do.
    private @Nullable ForGrid last;

    HiddenParameters(KernelInfo kernel) {
        this.kernel = kernel;
        translated = kernel.translated().orElseThrow();
        offsets = kernel.asCompiled().parameterOffsets();
        elementBytes = new int[kernel.parameters().size()];
        for (int index = 0; index < elementBytes.length; index++) {
            ParameterInfo parameter = kernel.parameters().get(index);
            if (parameter.kind() == ParameterInfo.Kind.POINTER
                    && parameter.scalar().isPresent()) {
                elementBytes[index] = parameter.scalar().get().size();
            }
        }
    }

    String name() {
        return kernel.name();
    }

    TranslatedKernel translated() {
        return translated;
    }

    /** Returns what stands for the kernel in a fault record. */
    int number() {
        return number;
    }

    @SuppressWarnings("ReferenceEquality")
    TranslatedLaunch complete(LaunchRequest given, byte[] givenValues, Grid grid, PluginMemory faultRecord) {
        ForGrid forGrid = last;
        // A shape is made for one grid, or for equal ones.
        if (forGrid == null || forGrid.planned() != given.shape()) {
            forGrid = forGrid(grid, given.shape());
            last = forGrid;
        }
        byte[] values = forGrid.values().clone();
        System.arraycopy(givenValues, 0, values, 0, givenValues.length);
        int next = elementBytes.length;
        for (int index = 0; index < elementBytes.length; index++) {
            if (elementBytes[index] > 0) {
                int shift = Integer.numberOfTrailingZeros(elementBytes[index]);
                long skipped = given.offset(index) - TranslatedLaunch.offsetInPointer(given, index);
                ParameterLayout.put(values, offsets[next++], Long.BYTES, skipped >> shift);
                ParameterLayout.put(values, offsets[next++], Integer.BYTES, given.byteSize(index) >> shift);
            }
        }
        ParameterLayout.put(
                values,
                offsets[faultParameter()],
                Long.BYTES,
                faultRecord.address().orElse(0));
        return new TranslatedLaunch(
                given, forGrid.launched(), MemorySegment.ofArray(values).asReadOnly(), faultParameter(), faultRecord);
    }

    private ForGrid forGrid(Grid grid, LaunchShape shape) {
        byte[] values = new byte[offsets[offsets.length - 1]];
        Extent items = grid.block().isPresent() ? shape.items() : grid.size();
        Extent block = shape.block().orElseThrow();
        long[] numbers = {items.x(), items.y(), items.z(), block.x(), block.y(), block.z(), number};
        for (int index = 0; index < numbers.length; index++) {
            ParameterLayout.put(
                    values, offsets[faultParameter() - numbers.length + index], Integer.BYTES, numbers[index]);
        }
        return new ForGrid(shape, values, translated.blockPerThread() ? threadPerBlock(shape) : shape);
    }

    private int faultParameter() {
        return offsets.length - 2;
    }

    private static LaunchShape threadPerBlock(LaunchShape shape) {
        Extent items = shape.items();
        Extent block = shape.block().orElseThrow();
        Extent blocks = new Extent(items.x() / block.x(), items.y() / block.y(), items.z() / block.z());
        return new LaunchShape(shape.dimensions(), blocks, Optional.of(ONE), 0);
    }
}
