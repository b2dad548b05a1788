package org.joffload.loader.launch;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.joffload.loader.mapping.MappedData;
import org.joffload.loader.memory.DeviceMemory;
import org.joffload.loader.memory.Span;
import org.joffload.spi.ParameterInfo;
import org.joffload.spi.TranslatedKernel;
import org.jspecify.annotations.Nullable;

/**
 * The native segments of one {@code run} that its kernel reads where they lie, on a device that can.
 *
 * <p>The kernel must not be able to tell them from private copies. So it has to be one that stays inside its memory and
 * writes only where its signature says, and nothing that it writes may overlap them.
 */
final class InPlaceInputs {
    // Holding an arena open takes about as long as copying half of this.
    private static final long LEAST_BYTES = 32 << 10;

    private final DeviceMemory memory;
    private final List<MappedData> data;
    private final BitSet candidates;
    private final List<Span> taken = new ArrayList<>();

    private InPlaceInputs(DeviceMemory memory, List<MappedData> data, BitSet candidates) {
        this.memory = memory;
        this.data = data;
        this.candidates = candidates;
    }

    /**
     * Returns null if all of the data needs its copy.
     *
     * @param copies for each piece of the host data that no region holds, the copy that it would get
     */
    static @Nullable InPlaceInputs find(LoadedKernel kernel, Arguments arguments, @Nullable PrivateCopy[] copies) {
        BitSet candidates = null;
        for (int piece = 0; piece < copies.length; piece++) {
            PrivateCopy copy = copies[piece];
            if (copy != null
                    && copy.bytes() >= LEAST_BYTES
                    && isTrusted(kernel)
                    && holdsOnlyInputs(copy, arguments, copies)) {
                candidates = candidates == null ? new BitSet() : candidates;
                candidates.set(piece);
            }
        }
        return candidates == null ? null : new InPlaceInputs(kernel.home().memory(), arguments.hostData(), candidates);
    }

    /** Returns null if the piece needs its copy after all. Otherwise it needs a {@link #release}. */
    @Nullable
    Span take(int piece) {
        Span span = candidates.get(piece)
                ? memory.readInPlace(data.get(piece).range().segment()).orElse(null)
                : null;
        if (span != null) {
            taken.add(span);
        }
        return span;
    }

    /** The launch has ended, or was never queued. */
    void release() {
        taken.forEach(span -> span.memory().release());
    }

    /** C can cast a {@code const} away, and an unchecked index can reach whatever lies beside the segment. */
    private static boolean isTrusted(LoadedKernel kernel) {
        return kernel.info()
                .translated()
                .filter(TranslatedKernel::checksIndexes)
                .isPresent();
    }

    /** Pieces that overlap share a copy, and so see each other's writes. */
    private static boolean holdsOnlyInputs(PrivateCopy copy, Arguments arguments, @Nullable PrivateCopy[] copies) {
        for (int piece = 0; piece < copies.length; piece++) {
            if (copy.equals(copies[piece]) && !isInput(piece, arguments)) {
                return false;
            }
        }
        return true;
    }

    private static boolean isInput(int piece, Arguments arguments) {
        MappedData data = arguments.hostData().get(piece);
        MemorySegment segment = data.range().segment();
        ParameterInfo parameter = arguments.parameterOfData(piece);
        return segment.isNative()
                && parameter.readOnly()
                && data.copiesIn()
                && !data.copiesOut()
                && segment.maxByteAlignment() >= parameter.pointeeAlignment()
                && !arguments.writesTo(data.range());
    }
}
