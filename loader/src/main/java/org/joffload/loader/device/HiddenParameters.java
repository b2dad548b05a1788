package org.joffload.loader.device;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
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

/** Fills in the parameters that {@link TranslatedKernel} adds to one kernel. */
final class HiddenParameters {
    private static final AtomicInteger NUMBERS = new AtomicInteger();
    private static final Extent ONE = new Extent(1, 1, 1);

    private final KernelInfo kernel;
    private final TranslatedKernel translated;
    private final int[] offsets;
    // For each of the user's parameters, the size of what it points to, or 0.
    private final int[] elementBytes;
    // Odd, so never 0.
    private final int number = NUMBERS.getAndAdd(2) + 1;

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

    TranslatedLaunch complete(LaunchRequest given, byte[] givenValues, Grid grid, PluginMemory faultRecord) {
        byte[] values = Arrays.copyOf(givenValues, offsets[offsets.length - 1]);
        int next = elementBytes.length;
        for (int index = 0; index < elementBytes.length; index++) {
            int size = elementBytes[index];
            if (size > 0) {
                long skipped = given.offset(index) - TranslatedLaunch.offsetInPointer(given, index);
                ParameterLayout.put(values, offsets[next++], Long.BYTES, skipped / size);
                ParameterLayout.put(values, offsets[next++], Integer.BYTES, given.byteSize(index) / size);
            }
        }
        LaunchShape shape = given.shape();
        Extent items = grid.block().isPresent() ? shape.items() : grid.size();
        Extent block = shape.block().orElseThrow();
        for (long value : new long[] {items.x(), items.y(), items.z(), block.x(), block.y(), block.z(), number}) {
            ParameterLayout.put(values, offsets[next++], Integer.BYTES, value);
        }
        ParameterLayout.put(
                values, offsets[next], Long.BYTES, faultRecord.address().orElse(0));
        return new TranslatedLaunch(
                given,
                translated.blockPerThread() ? threadPerBlock(shape) : shape,
                MemorySegment.ofArray(values).asReadOnly(),
                next,
                faultRecord);
    }

    private static LaunchShape threadPerBlock(LaunchShape shape) {
        Extent items = shape.items();
        Extent block = shape.block().orElseThrow();
        Extent blocks = new Extent(items.x() / block.x(), items.y() / block.y(), items.z() / block.z());
        return new LaunchShape(shape.dimensions(), blocks, Optional.of(ONE), 0);
    }
}
