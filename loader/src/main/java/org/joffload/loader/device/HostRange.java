package org.joffload.loader.device;

import java.lang.foreign.MemorySegment;
import java.util.Optional;
import org.joffload.spi.Scalar;
import org.jspecify.annotations.Nullable;

/**
 * Host data as a range of bytes.
 *
 * @param segment the bytes
 * @param scalar the element of an array; a segment has none
 */
record HostRange(MemorySegment segment, Optional<Scalar> scalar) {
    static boolean isHostData(Object value) {
        return segmentOf(value) != null;
    }

    static HostRange of(Object hostData) {
        MemorySegment segment = segmentOf(hostData);
        if (segment == null) {
            throw new IllegalArgumentException(
                    "host data is a MemorySegment or a primitive array other than boolean[]; got "
                            + hostData.getClass().getSimpleName());
        }
        checkAccessible(segment);
        return new HostRange(
                segment,
                Optional.ofNullable(hostData.getClass().componentType()).flatMap(Scalars::ofCarrier));
    }

    static void checkAccessible(MemorySegment segment) {
        if (!segment.scope().isAlive()) {
            throw new IllegalStateException("the segment's arena is closed");
        }
        if (!segment.isAccessibleBy(Thread.currentThread())) {
            throw new IllegalArgumentException("the segment is confined to another thread; use a shared arena");
        }
    }

    static void checkWritable(MemorySegment segment) {
        if (segment.isReadOnly()) {
            throw new IllegalArgumentException("cannot copy from the device into a read-only segment");
        }
    }

    private static @Nullable MemorySegment segmentOf(Object hostData) {
        return switch (hostData) {
            case MemorySegment segment -> segment;
            case float[] array -> MemorySegment.ofArray(array);
            case int[] array -> MemorySegment.ofArray(array);
            case double[] array -> MemorySegment.ofArray(array);
            case byte[] array -> MemorySegment.ofArray(array);
            case long[] array -> MemorySegment.ofArray(array);
            case short[] array -> MemorySegment.ofArray(array);
            case char[] array -> MemorySegment.ofArray(array);
            default -> null;
        };
    }

    /** Returns the address of native memory, or the offset into an array. */
    long start() {
        return segment.address();
    }

    long end() {
        return start() + bytes();
    }

    long bytes() {
        return segment.byteSize();
    }

    /** Works for read-only heap segments too, which do not tell their array. */
    boolean overlaps(HostRange other) {
        return segment.asOverlappingSlice(other.segment).isPresent();
    }

    /** The ranges must overlap. */
    boolean contains(HostRange other) {
        return start() <= other.start() && other.end() <= end();
    }

    @Override
    public String toString() {
        if (scalar.isPresent()) {
            return Scalars.javaName(scalar.get()) + "[" + bytes() / scalar.get().size() + "] (bytes 0 to " + end()
                    + ")";
        }
        return segment.isNative()
                ? "a segment at 0x" + Long.toHexString(start()) + " to 0x" + Long.toHexString(end())
                : "a segment at bytes " + start() + " to " + end() + " of an array";
    }
}
